//! The three kinds of plot.

mod axis;
mod categories;
mod chart;
mod heat_map;
mod labels;
mod lines;
mod scale;

pub use axis::Axis;
pub use categories::Categories;
pub use heat_map::HeatMap;
pub use lines::{Lines, Series};
use serde::{Deserialize, Serialize};

use crate::{Qualifications, Table};

/// Any plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, derive_more::From)]
#[non_exhaustive]
pub enum Plot {
    /// Curves.
    Lines(Lines),
    /// A point or a bar for each name.
    Categories(Categories),
    /// A grid of coloured cells.
    HeatMap(HeatMap),
}

impl Plot {
    /// Its heading, which also names its files.
    pub fn title(&self) -> &str {
        match self {
            Self::Lines(plot) => &plot.title,
            Self::Categories(plot) => &plot.title,
            Self::HeatMap(plot) => &plot.title,
        }
    }

    /// Gives it another heading.
    pub fn set_title(&mut self, title: String) {
        match self {
            Self::Lines(plot) => plot.title = title,
            Self::Categories(plot) => plot.title = title,
            Self::HeatMap(plot) => plot.title = title,
        }
    }

    /// Adds `qualifications` to each of its figures.
    pub(crate) fn qualify(&mut self, qualifications: &Qualifications) {
        match self {
            Self::Lines(plot) => {
                let points = plot.series.iter_mut().flat_map(|series| &mut series.points);
                points.for_each(|(_, figure)| figure.qualifications.merge(qualifications));
            }
            Self::Categories(plot) => {
                plot.rows.iter_mut().for_each(|(_, figure)| figure.qualifications.merge(qualifications));
            }
            Self::HeatMap(plot) => plot.qualifications.merge(qualifications),
        }
    }

    /// The picture, as an SVG document.
    pub fn svg(&self) -> String {
        self.svg_of_width(860.0)
    }

    /// The picture laid out for a `width` in pixels. Only a grid whose values would not fit comes out wider.
    pub(crate) fn svg_of_width(&self, width: f64) -> String {
        match self {
            Self::Lines(plot) => plot.svg(width),
            Self::Categories(plot) => plot.svg(width),
            Self::HeatMap(plot) => plot.svg(width),
        }
    }

    /// The numbers behind the picture.
    pub(crate) fn table(&self) -> Table {
        match self {
            Self::Lines(plot) => plot.table(),
            Self::Categories(plot) => plot.table(),
            Self::HeatMap(plot) => plot.table(),
        }
    }
}
