//! A grid of coloured cells, each with its value written in it.

use plotters::style::text_anchor::HPos;
use plotters::style::{RGBColor, WHITE};
use serde::{Deserialize, Serialize};

use super::canvas::{GRID, INK, LINE_HEIGHT, MARGIN, PALETTE, WIDTH, picture, text_width, widest, wrap};
use crate::{Cell, Table};

/// Shares from 0 to 1 in a grid: blue above a half, orange below. Column names that do not fit become
/// numbers, which the rows repeat if they have the same names, and a key explains otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    pub(super) title: String,
    rows: Vec<String>,
    columns: Vec<String>,
    shares: Vec<Vec<Option<f64>>>,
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
        }
    }

    pub(super) fn table(&self) -> Table {
        let mut table =
            Table::new(&self.title, ["Name"].into_iter().chain(self.columns.iter().map(String::as_str)));
        for (name, shares) in self.rows.iter().zip(&self.shares) {
            let cells = shares.iter().map(|share| Cell::percent(share.unwrap_or(f64::NAN)));
            table.row([name.as_str().into()].into_iter().chain(cells));
        }
        table
    }

    pub(super) fn svg(&self) -> String {
        let numbered = |(index, name): (usize, &String)| format!("{name} ({})", index + 1);
        let left = MARGIN + (widest(&self.rows) + 34.0).min(280.0) + 10.0;
        let width = ((WIDTH - MARGIN - left) / self.columns.len().max(1) as f64).min(130.0);
        let names_fit = widest(&self.columns) <= width - 4.0;
        let (rows, key): (Vec<_>, Vec<_>) = match names_fit {
            true => (self.rows.clone(), Vec::new()),
            false if self.rows == self.columns => {
                (self.rows.iter().enumerate().map(numbered).collect(), Vec::new())
            }
            false => (self.rows.clone(), self.columns.iter().enumerate().map(numbered).collect()),
        };
        let rows: Vec<_> = rows.iter().map(|name| wrap(name, 280.0, 2)).collect();
        let (top, height) = (24.0, if self.rows.len() > 12 { 36.0 } else { 42.0 });
        let bottom = top + height * rows.len() as f64;
        // The colours span the shares that there are, since in dominoes all of them are near a half.
        let reach =
            self.shares.iter().flatten().flatten().map(|share| (share - 0.5).abs()).fold(0.05, f64::max);

        picture(&self.title, bottom + MARGIN + LINE_HEIGHT * key.len() as f64, |canvas| {
            for (column, name) in self.columns.iter().enumerate() {
                let heading = if names_fit { name.clone() } else { format!("({})", column + 1) };
                canvas.text(&heading, (left + width * (column as f64 + 0.5), top - 12.0), HPos::Center, INK);
            }
            for (row, shares) in self.shares.iter().enumerate() {
                let y = top + height * row as f64;
                canvas.lines(&rows[row], (left - 10.0, y + height / 2.0), HPos::Right);
                for (column, share) in shares.iter().enumerate() {
                    let x = left + width * column as f64;
                    let lean = share.map(|share| (share - 0.5) / reach);
                    let colour = lean.map_or(GRID, shade);
                    canvas.rectangle((x + 1.0, y + 1.0), (x + width - 1.0, y + height - 1.0), colour.into());
                    let Some(share) = *share else { continue };
                    let labels = [format!("{:.1}%", share * 100.0), format!("{:.0}", share * 100.0)];
                    let label = &labels[usize::from(text_width("100.0%") > width - 2.0)];
                    let ink = if lean.is_some_and(|lean| lean > 0.78) { WHITE } else { INK };
                    canvas.text(label, (x + width / 2.0, y + height / 2.0), HPos::Center, ink);
                }
            }
            for (index, line) in key.iter().enumerate() {
                let at = (MARGIN, bottom + MARGIN + LINE_HEIGHT * index as f64);
                canvas.lines(&wrap(line, WIDTH - 2.0 * MARGIN, 1), at, HPos::Left);
            }
        })
    }
}

/// From orange at -1, through nearly white, to blue at +1.
fn shade(lean: f64) -> RGBColor {
    let RGBColor(red, green, blue) = if lean < 0.0 { RGBColor(0xe6, 0x80, 0x2b) } else { PALETTE[0] };
    let mix = |full: u8| (248.0 + (f64::from(full) - 248.0) * lean.abs()) as u8;
    RGBColor(mix(red), mix(green), mix(blue))
}
