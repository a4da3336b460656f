//! Tables, as terminal text and as CSV.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Qualifications;
use crate::cell::{Cell, Content, Shown};
use crate::text::printable;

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
        let padded = cells.into_iter().chain(std::iter::repeat("".into()));
        self.rows.push(padded.take(self.columns.len()).collect());
    }

    /// The table as CSV, in which no text can be taken for a formula.
    pub fn csv(&self) -> String {
        let columns: Vec<_> = (0..self.columns.len()).flat_map(|column| self.csv_columns(column)).collect();
        let mut writer = csv::Writer::from_writer(Vec::new());
        for line in 0..=self.rows.len() {
            writer.write_record(columns.iter().map(|column| &column[line])).expect("memory takes any write");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }

    /// The heading and the values of a column, and then those of its intervals' ends and its qualifications, if any.
    fn csv_columns(&self, column: usize) -> Vec<Vec<String>> {
        let part = |suffix: &str, text: fn(&Cell) -> String| {
            let heading = inert(&format!("{}{suffix}", self.columns[column]));
            [heading].into_iter().chain(self.rows.iter().map(|row| text(&row[column]))).collect()
        };
        let mut parts = vec![part("", |cell| match &cell.0 {
            Content::Text(text) => inert(text),
            Content::Count(count) => count.to_string(),
            Content::Number(figure, _) | Content::Percent(figure, _) => exact(Some(figure.estimate.value)),
        })];
        if self.has_intervals(column) {
            parts.push(part(" low", |cell| exact(interval(cell).map(|[low, _]| low))));
            parts.push(part(" high", |cell| exact(interval(cell).map(|[_, high]| high))));
        }
        if self.rows.iter().any(|row| !row[column].qualifications().is_empty()) {
            parts.push(part(" qualifications", |cell| inert(&cell.qualifications().to_string())));
        }
        parts
    }

    /// Adds `qualifications` to each of its figures.
    pub(crate) fn qualify(&mut self, qualifications: &Qualifications) {
        self.rows.iter_mut().flatten().for_each(|cell| cell.qualify(qualifications));
    }

    /// The table as people see it, with a last column for what qualifies only some rows, and a line to go below it
    /// for what qualifies them all.
    pub(crate) fn annotated(&self) -> (Self, Option<String>) {
        let of_row = |row: &Vec<Cell>| -> Qualifications {
            row.iter()
                .filter_map(Cell::figure)
                .flat_map(|figure| figure.qualifications.iter().cloned())
                .collect()
        };
        let mut notes: Vec<_> = self.rows.iter().map(of_row).collect();
        let shared = Qualifications::take_shared(&mut notes);
        let mut table = self.clone();
        if notes.iter().any(|note| !note.is_empty()) {
            table.columns.push("Note".into());
            table.rows.iter_mut().zip(notes).for_each(|(row, note)| row.push(note.to_string().into()));
        }
        (table, (!shared.is_empty()).then(|| printable(&format!("In every row: {shared}."))))
    }

    pub(crate) fn has_intervals(&self, column: usize) -> bool {
        self.rows.iter().any(|row| interval(&row[column]).is_some())
    }

    pub(crate) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| !matches!(row[column].0, Content::Text(_)))
    }

    /// The heading and the cells of a column, padded to one width.
    fn aligned(&self, column: usize) -> Vec<String> {
        let shown: Vec<_> = self.rows.iter().map(|row| row[column].shown()).collect();
        let interval_width = widest(shown.iter().map(|cell| &cell.interval));
        let mut lines = vec![printable(&self.columns[column])];
        lines.extend(shown.into_iter().map(|Shown { value, interval }| match interval_width {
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
        let (table, footnote) = self.annotated();
        let columns: Vec<_> = (0..table.columns.len()).map(|column| table.aligned(column)).collect();
        for line in 0..=table.rows.len() {
            let cells: Vec<_> = columns.iter().map(|column| column[line].as_str()).collect();
            writeln!(f, "{}", cells.join("  ").trim_end())?;
        }
        footnote.map_or(Ok(()), |footnote| writeln!(f, "{footnote}"))
    }
}

fn interval(cell: &Cell) -> Option<[f64; 2]> {
    cell.figure()?.estimate.interval
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.chars().count()).max().unwrap_or(0)
}

fn exact(number: Option<f64>) -> String {
    number.filter(|number| number.is_finite()).map(|number| number.to_string()).unwrap_or_default()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(text: &str) -> String {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if formula { format!("'{text}") } else { text.to_owned() }
}
