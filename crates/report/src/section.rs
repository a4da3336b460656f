//! What a command has to show.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::printable;
use crate::{Cell, Plot, Qualifications, Table};

/// One part of a [`Section`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Block {
    /// Plain text.
    Paragraph(String),
    /// A headline figure: what it measures, and its value.
    Figure(String, Cell),
    /// A table.
    Table(Table),
    /// A plot.
    Plot(Plot),
}

/// A titled part of a report. `Display` writes it for a terminal, without its plots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// Its heading.
    pub title: String,
    /// Its contents, in order.
    pub blocks: Vec<Block>,
}

impl Section {
    /// A section with nothing in it yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Adds plain text.
    #[must_use]
    pub fn paragraph(self, text: impl Into<String>) -> Self {
        self.with(Block::Paragraph(text.into()))
    }

    /// Adds a headline figure. An experiment's summary repeats the first of each step.
    #[must_use]
    pub fn figure(self, label: impl Into<String>, value: impl Into<Cell>) -> Self {
        self.with(Block::Figure(label.into(), value.into()))
    }

    /// Adds a table.
    #[must_use]
    pub fn table(self, table: Table) -> Self {
        self.with(Block::Table(table))
    }

    /// Adds a plot.
    #[must_use]
    pub fn plot(self, plot: impl Into<Plot>) -> Self {
        self.with(Block::Plot(plot.into()))
    }

    /// Adds `qualifications` to every figure that it holds so far, in its headlines, tables and plots.
    #[must_use]
    pub fn qualified(mut self, qualifications: &Qualifications) -> Self {
        for block in &mut self.blocks {
            match block {
                Block::Paragraph(_) => {}
                Block::Figure(_, cell) => cell.qualify(qualifications),
                Block::Table(table) => table.qualify(qualifications),
                Block::Plot(plot) => plot.qualify(qualifications),
            }
        }
        self
    }

    fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    /// The blocks in order, with neighbouring figures together and every other block alone.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &[Block]> {
        self.blocks.chunk_by(|a, b| matches!((a, b), (Block::Figure(..), Block::Figure(..))))
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.title))?;
        for group in self.groups() {
            match group {
                [Block::Plot(_)] => {}
                [Block::Paragraph(text)] => writeln!(f, "\n{}", printable(text))?,
                [Block::Table(table)] => write!(f, "\n{table}")?,
                figures => {
                    let mut table = Table::new("", ["", ""]);
                    for figure in figures {
                        if let Block::Figure(label, value) = figure {
                            table.row([label.as_str().into(), value.to_string().into()]);
                        }
                    }
                    // The empty header is the blank line above the figures.
                    write!(f, "{table}")?;
                }
            }
        }
        Ok(())
    }
}
