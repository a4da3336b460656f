//! Tables, as terminal text and as CSV.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cell::Content;
use crate::{Cell, printable};

/// Rows under named columns. `Display` aligns it for a terminal, without its title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Its caption, which also names its CSV file.
    pub title: String,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { title: title.into(), columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row, whose missing cells are left blank.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows
            .push(cells.into_iter().chain(std::iter::repeat("".into())).take(self.columns.len()).collect());
    }

    /// The table as CSV, in which no text can be taken for a formula.
    pub fn csv(&self) -> String {
        let split: Vec<bool> = (0..self.columns.len()).map(|column| self.has_intervals(column)).collect();
        let mut header = Vec::new();
        for (name, &split) in self.columns.iter().zip(&split) {
            header.push(inert(name));
            header
                .extend(["low", "high"].iter().filter(|_| split).map(|end| inert(&format!("{name} {end}"))));
        }
        let records = self.rows.iter().map(|row| {
            let mut record = Vec::new();
            for (cell, &split) in row.iter().zip(&split) {
                record.push(match &cell.0 {
                    Content::Text(text) => inert(text),
                    Content::Count(count) => count.to_string(),
                    Content::Number(estimate, _) | Content::Percent(estimate, _) => exact(estimate.value),
                });
                record.extend(
                    cell.interval().unwrap_or([f64::NAN; 2]).into_iter().filter(|_| split).map(exact),
                );
            }
            record
        });
        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in [header].into_iter().chain(records) {
            writer.write_record(record).expect("rows are as long as the header, and memory takes any write");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }

    pub(crate) fn has_intervals(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].interval().is_some())
    }

    pub(crate) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| !matches!(row[column].0, Content::Text(_)))
    }

    /// The heading and the cells of a column, padded to one width.
    fn aligned(&self, column: usize) -> Vec<String> {
        let shown: Vec<_> = self.rows.iter().map(|row| row[column].shown()).collect();
        let interval_width = widest(shown.iter().map(|(_, interval)| interval));
        let mut lines = vec![printable(&self.columns[column])];
        lines.extend(shown.into_iter().map(|(value, interval)| match interval_width {
            0 => value,
            width => format!("{value} {interval:width$}"),
        }));
        let (width, numeric) = (widest(&lines), self.is_numeric(column));
        let pad = |line: &String| {
            let padding = " ".repeat(width - line.chars().count());
            if numeric { padding + line } else { format!("{line}{padding}") }
        };
        lines.iter().map(pad).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns: Vec<_> = (0..self.columns.len()).map(|column| self.aligned(column)).collect();
        (0..=self.rows.len()).try_for_each(|line| {
            let cells: Vec<_> = columns.iter().map(|column| column[line].as_str()).collect();
            writeln!(f, "{}", cells.join("  ").trim_end())
        })
    }
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.chars().count()).max().unwrap_or(0)
}

fn exact(number: f64) -> String {
    if number.is_finite() { number.to_string() } else { String::new() }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(text: &str) -> String {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if formula { format!("'{text}") } else { text.to_owned() }
}
