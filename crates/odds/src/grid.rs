//! The chance of winning by bands of pips and by doubles.

use std::ops::RangeInclusive;

use ndarray::Array2;
use parlour_report::HeatMap;

use crate::By;
use crate::odds::Results;
use crate::traits::Traits;

const MAX_BANDS: u32 = 11;
/// A sampled cell with fewer games could be ten points out, and is left blank.
const LEAST_GAMES: f64 = 100.0;

#[derive(Debug)]
pub(crate) struct Grid {
    bands: Vec<RangeInclusive<u32>>,
    doubles: Vec<u32>,
    wins: Array2<Option<f64>>,
}

impl Grid {
    pub fn new(results: &Results) -> Self {
        let range = |by| {
            let counts = || results.groups.iter().map(move |group| group.traits.count(by));
            counts().min().unwrap_or(0)..=counts().max().unwrap_or(0)
        };
        let (pips, doubles) = (range(By::Pips), range(By::Doubles).collect::<Vec<_>>());
        let (width, most) = ((pips.end() - pips.start() + 1).div_ceil(MAX_BANDS), *pips.end());
        let bands: Vec<_> = pips.step_by(width as usize).map(|low| low..=most.min(low + width - 1)).collect();
        let win = |band: &RangeInclusive<u32>, doubles| {
            let inside = |traits: Traits| {
                band.contains(&traits.count(By::Pips)) && traits.count(By::Doubles) == doubles
            };
            let odds = results.such_that(inside)?;
            odds.sample.is_none_or(|games| games >= LEAST_GAMES).then(|| odds.win())
        };
        let wins = Array2::from_shape_fn((bands.len(), doubles.len()), |(row, column)| {
            win(&bands[row], doubles[column])
        });
        Self { bands, doubles, wins }
    }

    pub fn heat_map(&self, title: String) -> HeatMap {
        let band_name = |band: &RangeInclusive<u32>| match (band.start(), band.end()) {
            (low, high) if low == high => format!("{low} pips"),
            (low, high) => format!("{low} to {high} pips"),
        };
        let column_name = |&count: &u32| format!("{count} double{}", if count == 1 { "" } else { "s" });
        let rows: Vec<_> = self.bands.iter().map(band_name).collect();
        let columns: Vec<_> = self.doubles.iter().map(column_name).collect();
        HeatMap::new(title, &rows, &columns, |row, column| self.wins[[row, column]])
    }
}
