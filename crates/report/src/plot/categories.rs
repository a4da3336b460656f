//! A point or a bar for each of several names.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::chart::{AXIS_HEIGHT, Canvas, GRID, INK, MUTED, PALETTE, units};
use super::labels::{LINE_HEIGHT, widest, wrap, wrap_apart};
use super::scale::{ENDS, Scale};
use crate::{Cell, Estimate, Figure, Qualifications, Table};

/// One row for each name, from the top down, with whiskers for its interval and its value in the margin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Categories {
    pub(super) title: String,
    axis: Axis,
    bars: bool,
    pub(super) rows: Vec<(String, Figure)>,
    references: Vec<(f64, String)>,
}

impl Categories {
    /// Points, for values such as ratings that have no natural zero.
    pub fn points(
        title: impl Into<String>,
        axis: Axis,
        rows: impl IntoIterator<Item = (impl Into<String>, impl Into<Figure>)>,
    ) -> Self {
        let rows = rows.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { title: title.into(), axis, bars: false, rows, references: Vec::new() }
    }

    /// Bars that start from zero.
    pub fn bars(
        title: impl Into<String>,
        axis: Axis,
        rows: impl IntoIterator<Item = (impl Into<String>, impl Into<Figure>)>,
    ) -> Self {
        Self { bars: true, ..Self::points(title, axis, rows) }
    }

    /// Adds a dashed upright line, with a short label above it.
    #[must_use]
    pub fn reference(mut self, value: f64, label: impl Into<String>) -> Self {
        self.references.push((value, label.into()));
        self
    }

    pub(super) fn table(&self) -> Table {
        let mut table = Table::new(&self.title, ["Name", &self.axis.label]);
        for (name, figure) in &self.rows {
            table.row([name.into(), Cell::number(figure.clone(), 0)]);
        }
        table
    }

    pub(super) fn svg(&self, width: f64) -> String {
        let marks = self.references.iter().map(|&(value, _)| value).chain(self.bars.then_some(0.0));
        let numbers = self.rows.iter().flat_map(|row| row.1.estimate.numbers()).chain(marks);
        let scale = Scale::fit(&self.axis, numbers, width - 230.0);
        let mut notes: Vec<_> = self.rows.iter().map(|(_, figure)| figure.qualifications.clone()).collect();
        let title = Qualifications::take_shared(&mut notes).after(&self.title);
        let names: Vec<_> = self.rows.iter().zip(&notes).map(|((name, _), note)| note.after(name)).collect();
        let max_lines = if notes.iter().all(Qualifications::is_empty) { 4 } else { 10 };
        let names = wrap_apart(&names, width * 0.35, max_lines);
        let values: Vec<_> = self.rows.iter().map(|(_, figure)| scale.show(figure.estimate.value)).collect();
        let row_height = 11.0 + LINE_HEIGHT * names.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let left = widest(names.iter().flatten()) + 12.0;
        let right = widest(&values).min(120.0) + 16.0;
        let above = if self.references.is_empty() { 4.0 } else { 20.0 };
        let count = self.rows.len() as f64;
        let canvas = Canvas { width, height: row_height * count, left, right, above, below: AXIS_HEIGHT };

        canvas.svg(&title, [scale, Scale::between(count - 0.5, -0.5)], |chart| {
            for (index, (_, figure)) in self.rows.iter().enumerate() {
                let Estimate { value, interval } = figure.estimate;
                let (y, across) = (index as f64, ENDS.map(|x| (x, index as f64)));
                chart.text(&names[index], chart.at(across[0], (-12.0, 0.0)), HPos::Right, INK)?;
                chart.text(&values[index..=index], chart.at(across[1], (right, 0.0)), HPos::Right, INK)?;
                let bar = [(0.0, y - 9.0 / row_height), (value, y + 9.0 / row_height)];
                match self.bars {
                    _ if value.is_nan() => continue,
                    true => chart.area.draw(&Rectangle::new(bar, PALETTE[0].mix(0.65).filled()))?,
                    false => chart.area.draw(&PathElement::new(across, GRID.stroke_width(units(0.5))))?,
                }
                let Some(ends) = interval.or((!self.bars).then_some([value; 2])) else { continue };
                let style = if self.bars { INK } else { PALETTE[0] }.filled().stroke_width(units(1.5));
                // An infinite end runs to the edge, with no cap.
                let [low, high] = ends.map(|end| if end.is_finite() { end } else { value });
                chart.area.draw(&PathElement::new(ends.map(|end| (end, y)), style))?;
                chart.area.draw(&ErrorBar::new_horizontal(y, low, value, high, style, units(9.0)))?;
            }
            self.references.iter().try_for_each(|(value, label)| {
                chart.reference([(*value, -0.5), (*value, count)])?;
                chart.text(
                    &wrap(label, width, 1),
                    chart.at((*value, -0.5), (0.0, -10.0)),
                    HPos::Center,
                    MUTED,
                )
            })
        })
    }
}
