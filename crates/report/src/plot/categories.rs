//! A point or a bar for each of several names.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::Axis;
use super::canvas::{GRID, INK, LINE_HEIGHT, MARGIN, MUTED, PALETTE, WIDTH, picture, widest, wrap};
use crate::{Cell, Estimate, Table};

/// One row for each name, from the top down, with whiskers for its interval and its value in the margin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Categories {
    pub(super) title: String,
    axis: Axis,
    bars: bool,
    rows: Vec<(String, Estimate)>,
    references: Vec<(f64, String)>,
}

impl Categories {
    /// Points, for values such as ratings that have no natural zero.
    pub fn points(
        title: impl Into<String>,
        axis: Axis,
        rows: impl IntoIterator<Item = (impl Into<String>, impl Into<Estimate>)>,
    ) -> Self {
        let rows = rows.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { title: title.into(), axis, bars: false, rows, references: Vec::new() }
    }

    /// Bars that start from zero.
    pub fn bars(
        title: impl Into<String>,
        axis: Axis,
        rows: impl IntoIterator<Item = (impl Into<String>, impl Into<Estimate>)>,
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
        self.rows.iter().for_each(|(name, value)| table.row([name.as_str().into(), Cell::number(*value, 0)]));
        table
    }

    pub(super) fn svg(&self) -> String {
        let marks = self.references.iter().map(|&(value, _)| value).chain(self.bars.then_some(0.0));
        let scale = self.axis.fit(self.rows.iter().flat_map(|(_, value)| value.numbers()).chain(marks));
        let names: Vec<_> = self.rows.iter().map(|(name, _)| wrap(name, 300.0, 2)).collect();
        let values: Vec<_> = self.rows.iter().map(|(_, estimate)| scale.show(estimate.value)).collect();
        let row_height = 11.0 + LINE_HEIGHT * names.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let left = MARGIN + widest(names.iter().flatten()) + 12.0;
        let right = WIDTH - MARGIN - widest(&values).min(120.0) - 16.0;
        let top = if self.references.is_empty() { 4.0 } else { 20.0 };
        let bottom = top + row_height * self.rows.len() as f64;
        let across = |value| scale.place(value, [left, right]);

        picture(&self.title, bottom + 52.0, |canvas| {
            for (tick, label) in &scale.ticks {
                canvas.line([(across(*tick), top), (across(*tick), bottom)], GRID, 1.0);
                canvas.text(label, (across(*tick), bottom + 14.0), HPos::Center, MUTED);
            }
            canvas.line([(left, bottom), (right, bottom)], MUTED, 1.0);
            canvas.text(&self.axis.label, ((left + right) / 2.0, bottom + 36.0), HPos::Center, INK);
            for (index, (_, estimate)) in self.rows.iter().enumerate() {
                let (x, y) = (across(estimate.value), top + row_height * (index as f64 + 0.5));
                canvas.lines(&names[index], (left - 12.0, y), HPos::Right);
                canvas.text(&values[index], (WIDTH - MARGIN, y), HPos::Right, INK);
                match self.bars {
                    _ if estimate.value.is_nan() => continue,
                    true => canvas.rectangle((across(0.0), y - 9.0), (x, y + 9.0), PALETTE[0].mix(0.65)),
                    false => {
                        canvas.line([(left, y), (right, y)], GRID, 0.5);
                        canvas.marker(0, (x, y), 4.5, PALETTE[0]);
                    }
                }
                let Some(ends) = estimate.interval else { continue };
                let colour = if self.bars { INK } else { PALETTE[0] };
                canvas.line(ends.map(|end| (across(end), y)), colour, 1.5);
                for end in ends.into_iter().filter(|end| end.is_finite()) {
                    canvas.line([(across(end), y - 5.0), (across(end), y + 5.0)], colour, 1.5);
                }
            }
            for (value, label) in &self.references {
                canvas.dashed_line([(across(*value), top), (across(*value), bottom)], MUTED, 1.0);
                canvas.text(label, (across(*value), top - 10.0), HPos::Center, MUTED);
            }
        })
    }
}
