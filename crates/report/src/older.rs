//! Sections as release 0.1.0 stored them in an experiment's finished runs: in postcard, which goes by position,
//! and with no qualifications.

use serde::Deserialize;

use crate::cell::Content;
use crate::{Axis, Block, Categories, Cell, Estimate, HeatMap, Lines, Plot, Section, Table};

/// A [`Section`] of release 0.1.0, which `into()` brings up to date.
#[derive(Deserialize)]
pub struct OlderSection {
    title: String,
    blocks: Vec<OlderBlock>,
}

/// A [`Cell`] of release 0.1.0, which `into()` brings up to date.
#[derive(Deserialize)]
pub struct OlderCell(OlderContent);

#[derive(Deserialize)]
enum OlderContent {
    Text(String),
    Count(u64),
    Number(Estimate, usize),
    Percent(Estimate, usize),
}

#[derive(Deserialize)]
enum OlderBlock {
    Paragraph(String),
    Figure { label: String, value: String },
    Table { title: String, columns: Vec<String>, rows: Vec<Vec<OlderCell>> },
    Plot(OlderPlot),
}

type Points<X> = Vec<(X, Estimate)>;
type References = Vec<(f64, String)>;

#[derive(Deserialize)]
enum OlderPlot {
    Lines { title: String, x: Axis, y: Axis, series: Vec<(String, Points<f64>)>, references: References },
    Categories { title: String, axis: Axis, bars: bool, rows: Points<String>, references: References },
    HeatMap { title: String, rows: Vec<String>, columns: Vec<String>, shares: Vec<Vec<Option<f64>>> },
}

impl From<OlderSection> for Section {
    fn from(older: OlderSection) -> Self {
        Self { title: older.title, blocks: older.blocks.into_iter().map(Into::into).collect() }
    }
}

impl From<OlderCell> for Cell {
    fn from(older: OlderCell) -> Self {
        Self(match older.0 {
            OlderContent::Text(text) => Content::Text(text),
            OlderContent::Count(count) => Content::Count(count),
            OlderContent::Number(estimate, decimals) => Content::Number(estimate.into(), decimals),
            OlderContent::Percent(estimate, decimals) => Content::Percent(estimate.into(), decimals),
        })
    }
}

impl From<OlderBlock> for Block {
    fn from(older: OlderBlock) -> Self {
        match older {
            OlderBlock::Paragraph(text) => Self::Paragraph(text),
            OlderBlock::Figure { label, value } => Self::Figure(label, value.into()),
            OlderBlock::Table { title, columns, rows } => {
                let mut table = Table::new(title, columns);
                rows.into_iter().for_each(|row| table.row(row.into_iter().map(Into::into)));
                Self::Table(table)
            }
            OlderBlock::Plot(plot) => Self::Plot(plot.into()),
        }
    }
}

impl From<OlderPlot> for Plot {
    fn from(older: OlderPlot) -> Self {
        match older {
            OlderPlot::Lines { title, x, y, series, references } => {
                let plot = Lines { references, ..Lines::new(title, x, y) };
                series.into_iter().fold(plot, |plot, (name, points)| plot.series(name, points)).into()
            }
            OlderPlot::Categories { title, axis, bars, rows, references } => {
                let plot = match bars {
                    true => Categories::bars(title, axis, rows),
                    false => Categories::points(title, axis, rows),
                };
                references.into_iter().fold(plot, |plot, (value, label)| plot.reference(value, label)).into()
            }
            OlderPlot::HeatMap { title, rows, columns, shares } => {
                HeatMap::new(title, &rows, &columns, |row, column| *shares.get(row)?.get(column)?).into()
            }
        }
    }
}
