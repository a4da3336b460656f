//! Curves with bands.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor};
use serde::{Deserialize, Serialize};

use super::Axis;
use super::canvas::{
    Canvas, GRID, INK, LINE_HEIGHT, MARGIN, MUTED, PALETTE, Point, WIDTH, picture, text_width, widest, wrap,
};
use crate::{Cell, Estimate, Table};

const PLOT_HEIGHT: f64 = 330.0;
const SWATCH_WIDTH: f64 = 32.0;
/// A curve with more points than this has markers on only a few.
const MAX_MARKERS: usize = 30;
/// A curve is thinned to about this many points, which is more than the picture is wide.
const MAX_POINTS: usize = 1000;

/// Curves over one pair of axes, with a band where the points have intervals. The legend is below them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    /// Its heading.
    pub title: String,
    /// What runs across.
    pub x: Axis,
    /// What runs upwards.
    pub y: Axis,
    /// The curves.
    pub series: Vec<Series>,
    /// The height and the label of each dashed level line.
    pub references: Vec<(f64, String)>,
}

/// One curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Its name in the legend, which leaves it out if the name is empty.
    pub name: String,
    /// Its points, from left to right. Those with no finite value are not drawn.
    pub points: Vec<(f64, Estimate)>,
}

impl Lines {
    /// A plot with no curves yet.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, series: Vec::new(), references: Vec::new() }
    }

    /// Adds a curve.
    #[must_use]
    pub fn series(
        mut self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = (f64, impl Into<Estimate>)>,
    ) -> Self {
        let points = points.into_iter().map(|(x, y)| (x, y.into())).collect();
        self.series.push(Series { name: name.into(), points });
        self
    }

    /// Adds a dashed level line, with a short label in the margin.
    #[must_use]
    pub fn reference(mut self, height: f64, label: impl Into<String>) -> Self {
        self.references.push((height, label.into()));
        self
    }

    pub(super) fn table(&self) -> Table {
        let mut table = Table::new(&self.title, ["Series", &self.x.label, &self.y.label]);
        for series in &self.series {
            for &(x, y) in &series.points {
                table.row([series.name.as_str().into(), Cell::number(x, 0), Cell::number(y, 0)]);
            }
        }
        table
    }

    pub(super) fn svg(&self) -> String {
        let points = || self.series.iter().flat_map(Series::finite);
        let x_scale = self.x.fit(points().map(|(x, _)| x));
        let levels = self.references.iter().map(|&(height, _)| height);
        let y_scale = self.y.fit(points().flat_map(|(_, y)| y.numbers()).chain(levels));
        let margin_labels: Vec<_> = self.references.iter().map(|(_, label)| wrap(label, 110.0, 2)).collect();
        let left = MARGIN + 34.0 + widest(y_scale.ticks.iter().map(|(_, label)| label));
        let right = WIDTH - MARGIN - (widest(margin_labels.iter().flatten()) + 6.0).max(16.0);
        let (top, bottom) = (6.0, 6.0 + PLOT_HEIGHT);
        let across = |x| x_scale.place(x, [left, right]);
        let up = |y| y_scale.place(y, [bottom, top]);
        let (legend, height) = self.legend(left, bottom + 64.0);

        picture(&self.title, height, |canvas| {
            for (tick, label) in &y_scale.ticks {
                canvas.line([(left, up(*tick)), (right, up(*tick))], GRID, 1.0);
                canvas.text(label, (left - 7.0, up(*tick)), HPos::Right, MUTED);
            }
            for (tick, label) in &x_scale.ticks {
                canvas.line([(across(*tick), bottom), (across(*tick), bottom + 5.0)], MUTED, 1.0);
                canvas.text(label, (across(*tick), bottom + 16.0), HPos::Center, MUTED);
            }
            canvas.line([(left, bottom), (right, bottom)], MUTED, 1.0);
            canvas.text(&self.x.label, ((left + right) / 2.0, bottom + 38.0), HPos::Center, INK);
            canvas.upright_text(&self.y.label, (MARGIN + 7.0, (top + bottom) / 2.0));
            for ((height, _), label) in self.references.iter().zip(&margin_labels) {
                canvas.dashed_line([(left, up(*height)), (right, up(*height))], MUTED, 1.0);
                canvas.lines(label, (right + 6.0, up(*height)), HPos::Left);
            }
            let place = |x, y| (across(x), up(y));
            // Every band goes under every curve.
            self.series.iter().enumerate().for_each(|(index, series)| series.draw_band(canvas, index, place));
            self.series
                .iter()
                .enumerate()
                .for_each(|(index, series)| series.draw_curve(canvas, index, place));
            for (index, (x, y), lines) in legend {
                stroke(canvas, index, [(x, y), (x + SWATCH_WIDTH - 8.0, y)]);
                canvas.marker(index, (x + SWATCH_WIDTH / 2.0 - 4.0, y), 3.5, colour(index));
                let middle = y + LINE_HEIGHT * (lines.len() - 1) as f64 / 2.0;
                canvas.lines(&lines, (x + SWATCH_WIDTH, middle), HPos::Left);
            }
        })
    }

    /// The number, place and name of each named series, in even columns, and the height at which they end.
    fn legend(&self, left: f64, top: f64) -> (Vec<(usize, Point, Vec<String>)>, f64) {
        let room = WIDTH - MARGIN - left;
        let named: Vec<_> =
            self.series.iter().enumerate().filter(|(_, series)| !series.name.is_empty()).collect();
        let longest = named.iter().map(|(_, series)| text_width(&series.name)).fold(0.0, f64::max);
        let column_width = (SWATCH_WIDTH + longest + 20.0).min(room);
        let (mut entries, mut y) = (Vec::new(), top);
        for row in named.chunks((room / column_width) as usize) {
            let mut tallest = 1;
            for (column, (index, series)) in row.iter().enumerate() {
                let lines = wrap(&series.name, room - SWATCH_WIDTH, 2);
                tallest = tallest.max(lines.len());
                entries.push((*index, (left + column_width * column as f64, y), lines));
            }
            y += LINE_HEIGHT * tallest as f64 + 3.0;
        }
        (entries, y - 4.0)
    }
}

impl Series {
    fn finite(&self) -> impl Iterator<Item = (f64, Estimate)> {
        self.points.iter().copied().filter(|(x, y)| x.is_finite() && y.value.is_finite())
    }

    fn thinned(&self) -> Vec<(f64, Estimate)> {
        let count = self.finite().count();
        let kept = |index: usize| index.is_multiple_of(count.div_ceil(MAX_POINTS)) || index + 1 == count;
        self.finite().enumerate().filter(|&(index, _)| kept(index)).map(|(_, point)| point).collect()
    }

    fn draw_band(&self, canvas: &Canvas<'_>, index: usize, place: impl Fn(f64, f64) -> Point) {
        let points = self.thinned();
        if points.iter().all(|(_, y)| y.interval.is_none()) {
            return;
        }
        let end =
            |end: usize, &(x, y): &(f64, Estimate)| place(x, y.interval.map_or(y.value, |ends| ends[end]));
        let lows = points.iter().map(|point| end(0, point));
        let outline = lows.chain(points.iter().rev().map(|point| end(1, point)));
        match points.len() {
            1 => canvas.line(outline, colour(index), 1.5),
            _ => canvas.polygon(outline, colour(index).mix(0.17)),
        }
    }

    fn draw_curve(&self, canvas: &Canvas<'_>, index: usize, place: impl Fn(f64, f64) -> Point) {
        let points: Vec<_> = self.thinned().into_iter().map(|(x, y)| place(x, y.value)).collect();
        stroke(canvas, index, points.iter().copied());
        let spacing = if points.len() <= MAX_MARKERS { 1 } else { points.len() / 8 };
        points.iter().step_by(spacing).for_each(|&point| canvas.marker(index, point, 3.0, colour(index)));
    }
}

fn colour(series: usize) -> RGBColor {
    PALETTE[series % PALETTE.len()]
}

/// Curves are dashed when the colours come round a second time.
fn stroke(canvas: &Canvas<'_>, series: usize, points: impl IntoIterator<Item = Point>) {
    match series / PALETTE.len() % 2 {
        0 => canvas.line(points, colour(series), 2.0),
        _ => canvas.dashed_line(points, colour(series), 2.0),
    }
}
