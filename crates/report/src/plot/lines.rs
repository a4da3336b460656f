//! Curves with bands.

use std::collections::BTreeMap;

use plotters::coord::ranged1d::ValueFormatter;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::chart::{AXIS_HEIGHT, Canvas, Chart, Drawn, INK, MARGIN, PALETTE, units};
use super::labels::{LINE_HEIGHT, text_width, widest, wrap, wrap_apart};
use super::scale::{ENDS, Scale};
use crate::qualification::bracketed;
use crate::{Cell, Estimate, Figure, Qualification, Table};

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
    pub points: Vec<(f64, Figure)>,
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
        points: impl IntoIterator<Item = (f64, impl Into<Figure>)>,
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
            for (x, y) in &series.points {
                table.row([series.name.as_str().into(), Cell::number(*x, 0), Cell::number(y.clone(), 0)]);
            }
        }
        table
    }

    pub(super) fn svg(&self, width: f64) -> String {
        let curves: Vec<_> = self.series.iter().map(Series::drawn_points).collect();
        let levels = self.references.iter().map(|&(height, _)| height);
        let x = Scale::fit(&self.x, curves.iter().flatten().map(|point| point.0), width - 100.0);
        let heights = curves.iter().flatten().flat_map(|point| point.1.numbers());
        let y = Scale::fit(&self.y, heights.chain(levels), width);
        let margin_labels: Vec<_> =
            self.references.iter().map(|(_, label)| wrap(label, 30.0 + width / 8.0, 3)).collect();
        let left =
            34.0 + y.ticks.iter().map(|tick| text_width(&y.format_ext(tick))).fold(0.0, f64::max).min(120.0);
        let right = (widest(margin_labels.iter().flatten()) + 6.0).max(16.0);

        // The legend is in even columns.
        let room = width - 2.0 * MARGIN;
        let names: Vec<_> = self.series.iter().map(Series::legend).collect();
        let wrapped = wrap_apart(&names, room - SWATCH_WIDTH, 6).into_iter().enumerate();
        let legend: Vec<_> = wrapped.filter(|&(index, _)| !names[index].is_empty()).collect();
        let column_width = (SWATCH_WIDTH + widest(legend.iter().flat_map(|entry| &entry.1)) + 20.0).min(room);
        let row_height =
            3.0 + LINE_HEIGHT * legend.iter().map(|entry| entry.1.len()).max().unwrap_or(0) as f64;
        let columns = (room / column_width) as usize;
        let below = AXIS_HEIGHT + row_height * legend.len().div_ceil(columns) as f64;

        let canvas = Canvas { width, height: width.min(500.0) * 0.66, left, right, above: 6.0, below };
        canvas.svg(&self.title, [x, y], |chart| {
            for (&(height, _), label) in self.references.iter().zip(&margin_labels) {
                chart.reference(ENDS.map(|x| (x, height)))?;
                chart.text(label, chart.at((ENDS[1], height), (6.0, 0.0)), HPos::Left, INK)?;
            }
            // Every band goes under every curve.
            curves.iter().enumerate().try_for_each(|(index, points)| draw_band(chart, index, points))?;
            for (index, points) in curves.iter().enumerate() {
                let path: Vec<_> = points.iter().map(|&(x, y)| chart.at((x, y.value), (0.0, 0.0))).collect();
                let spacing = if path.len() <= MAX_MARKERS { 1 } else { path.len() / 8 };
                draw_curve(chart, index, &path, path.iter().copied().step_by(spacing))?;
            }
            legend.iter().enumerate().try_for_each(|(place, (index, name))| {
                let across = column_width * (place % columns) as f64 - left;
                let down = AXIS_HEIGHT + 6.0 + row_height * ((place / columns) as f64 + 0.5);
                let at = |right: f64| chart.at((ENDS[0], ENDS[0]), (across + right, down));
                draw_curve(chart, *index, &[at(0.0), at(24.0)], [at(12.0)])?;
                chart.text(name, at(SWATCH_WIDTH), HPos::Left, INK)
            })
        })
    }
}

impl Series {
    /// Its name, with what qualifies its points.
    fn legend(&self) -> String {
        let mut counts = BTreeMap::new();
        for (_, figure) in &self.points {
            for words in figure.qualifications.iter().map(Qualification::brief) {
                *counts.entry(words).or_insert(0) += 1;
            }
        }
        let note = |(words, count): (String, usize)| match count < self.points.len() {
            true => format!("{words} at {count} of {} points", self.points.len()),
            false => words,
        };
        bracketed(&self.name, &counts.into_iter().map(note).collect::<Vec<_>>().join("; "))
    }

    fn drawn_points(&self) -> Vec<(f64, Estimate)> {
        let finite = self
            .points
            .iter()
            .map(|(x, y)| (*x, y.estimate))
            .filter(|(x, y)| x.is_finite() && y.value.is_finite());
        let count = finite.clone().count();
        let kept = |index: usize| index.is_multiple_of(count.div_ceil(MAX_POINTS)) || index + 1 == count;
        finite.enumerate().filter(|&(index, _)| kept(index)).map(|(_, point)| point).collect()
    }
}

fn draw_band(chart: &Chart<'_>, series: usize, points: &[(f64, Estimate)]) -> Drawn {
    let edge =
        |end: usize| points.iter().map(move |&(x, y)| (x, y.interval.map_or(y.value, |ends| ends[end])));
    let outline: Vec<_> = edge(0).chain(edge(1).rev()).collect();
    let colour = PALETTE[series % PALETTE.len()];
    match points.len() {
        _ if points.iter().all(|(_, y)| y.interval.is_none()) => Ok(()),
        1 => chart.area.draw(&PathElement::new(outline, colour.stroke_width(units(1.5)))),
        _ => chart.area.draw(&Polygon::new(outline, colour.mix(0.17))),
    }
}

/// Markers come in four shapes, so that colour is not all that tells series apart. Curves are dashed when the
/// colours come round a second time.
fn draw_curve(
    chart: &Chart<'_>,
    series: usize,
    path: &[(i32, i32)],
    markers: impl IntoIterator<Item = (i32, i32)>,
) -> Drawn {
    let root = &chart.root;
    let colour = PALETTE[series % PALETTE.len()];
    let (stroke, fill) = (colour.stroke_width(units(2.0)), colour.filled());
    let size = units(3.0) as i32;
    let tip = size * 4 / 3;
    match series / PALETTE.len() % 2 {
        0 => root.draw(&PathElement::new(path, stroke))?,
        _ => root.draw(&DashedPathElement::new(path.to_vec(), units(6.0), units(4.0), stroke))?,
    }
    markers.into_iter().try_for_each(|(x, y)| match series % 4 {
        0 => root.draw(&Circle::new((x, y), size, fill)),
        1 => root.draw(&Rectangle::new([(x - size, y - size), (x + size, y + size)], fill)),
        2 => root.draw(&TriangleMarker::new((x, y), tip, fill)),
        _ => root.draw(&Polygon::new([(x, y - tip), (x + tip, y), (x, y + tip), (x - tip, y)], fill)),
    })
}
