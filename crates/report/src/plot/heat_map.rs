//! A grid of coloured cells, each with its value written in it.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::chart::{Canvas, GRID, INK, MARGIN, PALETTE, units};
use super::labels::{LINE_HEIGHT, text_width, widest, wrap, wrap_apart};
use super::scale::Scale;
use crate::{Cell, Figure, Qualifications, Table};

/// Room for the value 100.
const MIN_CELL_WIDTH: f64 = 22.0;

/// Shares from 0 to 1 in a grid: blue above a half, orange below. Column names that do not fit become
/// numbers, which the rows repeat if they have the same names, and a key explains otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    pub(super) title: String,
    rows: Vec<String>,
    columns: Vec<String>,
    shares: Vec<Vec<Option<f64>>>,
    pub(super) qualifications: Qualifications,
}

/// What is written around the cells.
struct Labels {
    rows: Vec<String>,
    headings: Vec<String>,
    /// The lines below the grid.
    key: Vec<String>,
}

impl HeatMap {
    /// Asks `share` for the cell of each row and column. `None` leaves it blank.
    pub fn new(
        title: impl Into<String>,
        rows: &[impl AsRef<str>],
        columns: &[impl AsRef<str>],
        share: impl Fn(usize, usize) -> Option<f64>,
    ) -> Self {
        let row =
            |row| (0..columns.len()).map(|column| share(row, column).filter(|s| s.is_finite())).collect();
        Self {
            title: title.into(),
            rows: rows.iter().map(|name| name.as_ref().to_owned()).collect(),
            columns: columns.iter().map(|name| name.as_ref().to_owned()).collect(),
            shares: (0..rows.len()).map(row).collect(),
            qualifications: Qualifications::default(),
        }
    }

    /// Adds `qualifications` that hold of the whole grid. They are written below it.
    #[must_use]
    pub fn qualified(mut self, qualifications: &Qualifications) -> Self {
        self.qualifications.merge(qualifications);
        self
    }

    pub(super) fn table(&self) -> Table {
        let mut table =
            Table::new(&self.title, ["Name"].into_iter().chain(self.columns.iter().map(String::as_str)));
        for (name, shares) in self.rows.iter().zip(&self.shares) {
            let figure = |share| Figure::new(share, &self.qualifications);
            let cells = shares.iter().map(|share| Cell::percent(share.map_or(f64::NAN.into(), figure)));
            table.row([name.as_str().into()].into_iter().chain(cells));
        }
        table
    }

    fn labels(&self, width: f64) -> Labels {
        let cell_width = (width - 2.0 * MARGIN - margin(&self.rows, width)) / self.columns.len() as f64;
        let (rows, columns) = (self.rows.clone(), &self.columns);
        let numbers: Vec<_> = (1..=columns.len()).map(|number| number.to_string()).collect();
        let numbered = columns.iter().zip(1..).map(|(name, number)| format!("{name} ({number})")).collect();
        // A name such as "2 doubles" has a number already, and another one would confuse.
        let own_number = |name: &String| Some(name.split_once(' ')?.0.parse::<u8>().ok()?.to_string());
        match columns.iter().map(own_number).collect() {
            _ if widest(columns) <= cell_width.min(130.0) - 2.0 => {
                Labels { rows, headings: columns.clone(), key: Vec::new() }
            }
            _ if rows == *columns && cell_width < 28.0 => {
                Labels { rows: numbers.clone(), headings: numbers, key: numbered }
            }
            _ if rows == *columns => Labels { rows: numbered, headings: numbers, key: Vec::new() },
            Some(own) => {
                Labels { rows, headings: own, key: vec![format!("Columns: {}", columns.join(", "))] }
            }
            None => Labels { rows, headings: numbers, key: numbered },
        }
    }

    pub(super) fn svg(&self, width: f64) -> String {
        let Labels { rows, headings, mut key } = self.labels(width);
        key.extend(self.qualifications.iter().map(|qualification| format!("Note: {qualification}.")));
        let (across, down) = (headings.len() as f64, rows.len() as f64);
        let left = margin(&rows, width);
        let cell_width = ((width - 2.0 * MARGIN - left) / across).clamp(MIN_CELL_WIDTH, 130.0);
        let width = width.max(2.0 * MARGIN + left + cell_width * across).round();
        let key: Vec<_> = key.iter().flat_map(|line| wrap(line, width - 2.0 * MARGIN, 3)).collect();
        // The colours span the shares that there are, since in dominoes all of them are near a half.
        let reach =
            self.shares.iter().flatten().flatten().map(|share| (share - 0.5).abs()).fold(0.05, f64::max);
        let height = down * if down > 12.0 { 36.0 } else { 42.0 };
        let below = LINE_HEIGHT * key.len() as f64;
        let right = width - 2.0 * MARGIN - left - cell_width * across;
        let scales = [Scale::between(-0.5, across - 0.5), Scale::between(down - 0.5, -0.5)];

        Canvas { width, height, left, right, above: 24.0, below }.svg(&self.title, scales, |chart| {
            for (heading, x) in headings.into_iter().zip((0..).map(f64::from)) {
                chart.text(&[heading], chart.at((x, -0.5), (0.0, -12.0)), HPos::Center, INK)?;
            }
            let names = wrap_apart(&rows, left - 9.0, 2);
            for ((name, shares), y) in names.iter().zip(&self.shares).zip((0..).map(f64::from)) {
                chart.text(name, chart.at((-0.5, y), (-10.0, 0.0)), HPos::Right, INK)?;
                for (share, x) in shares.iter().zip((0..).map(f64::from)) {
                    let lean = share.map(|share| (share - 0.5) / reach);
                    let corners = [(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)];
                    let mut cell = Rectangle::new(corners, lean.map_or(GRID, shade).filled());
                    cell.set_margin(units(1.0), units(1.0), units(1.0), units(1.0));
                    chart.area.draw(&cell)?;
                    let Some(percent) = share.map(|share| share * 100.0) else { continue };
                    let fits = text_width("100.0%") <= cell_width - 2.0;
                    let label = if fits { format!("{percent:.1}%") } else { format!("{percent:.0}") };
                    let ink = if lean > Some(0.78) { WHITE } else { INK };
                    chart.text(&[label], chart.at((x, y), (0.0, 0.0)), HPos::Center, ink)?;
                }
            }
            chart.text(&key, chart.at((-0.5, down), (-left, 6.0 + below / 2.0)), HPos::Left, INK)
        })
    }
}

/// The room to the left of the cells.
fn margin(rows: &[String], width: f64) -> f64 {
    widest(rows).min(width / 3.0) + 10.0
}

/// From orange at -1, through nearly white, to blue at +1.
fn shade(lean: f64) -> RGBColor {
    let RGBColor(red, green, blue) = if lean < 0.0 { RGBColor(0xe6, 0x80, 0x2b) } else { PALETTE[0] };
    let mix = |full: u8| (248.0 + (f64::from(full) - 248.0) * lean.abs()) as u8;
    RGBColor(mix(red), mix(green), mix(blue))
}
