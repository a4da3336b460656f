//! Tables of win, draw and loss alone, for one more piece than the tables of distances have.

mod file;
mod layout;
mod runs;
mod solve;

use std::path::Path;

use parlour_core::draughts::Position;
use parlour_core::{Result, Verdict};
use parlour_jobs::Context;

use self::file::Mapped;
use self::layout::Place;

/// The tables of all positions with fewer pieces. It is a trait because those tables hold the verdicts in turn.
pub(crate) trait Smaller: Sync {
    fn pieces(&self) -> u32;
    fn verdict(&self, position: &Position) -> Verdict;
}

/// A file for each way to share the pieces between the sides, by the pieces of the side that has fewer.
pub(crate) struct Verdicts(Vec<Mapped>);

impl Verdicts {
    /// Maps the files for so many `pieces`, if `folder` has them all.
    pub fn open(folder: &Path, pieces: u32) -> Result<Option<Self>> {
        let is_whole = shares(pieces).all(|sides| file::of(sides).path(folder).exists());
        is_whole
            .then(|| shares(pieces).map(|sides| Mapped::open(folder, sides)).collect::<Result<_>>().map(Self))
            .transpose()
    }

    /// Solves and saves the files that `folder` lacks, for one more piece than `smaller` has.
    pub fn build(folder: &Path, smaller: &impl Smaller, context: &Context) -> Result<Self> {
        let build = |sides| {
            if let Some(mapped) = file::of(sides).if_sound(folder, || Mapped::open(folder, sides), context) {
                return Ok(mapped);
            }
            file::write(folder, sides, &solve::solve(sides, smaller, context)?)?;
            Mapped::open(folder, sides)
        };
        shares(smaller.pieces() + 1).map(build).collect::<Result<_>>().map(Self)
    }

    /// The verdict of a position in which both sides have pieces, and the mover has no capture.
    #[inline]
    pub fn probe(&self, position: &Position) -> Verdict {
        let place = Place::of(position);
        self.0[place.material.sides()[1] as usize - 1].verdict(&place)
    }

    /// The positions that the mover wins, draws and loses.
    pub fn counts(&self) -> [u64; 3] {
        [0, 1, 2].map(|verdict| self.0.iter().map(|file| file.counts[verdict]).sum())
    }
}

/// Black's and White's pieces, where Black has no fewer.
fn shares(pieces: u32) -> impl Iterator<Item = [u32; 2]> {
    (1..=pieces / 2).map(move |fewer| [pieces - fewer, fewer])
}

/// The positions of one material with one side to move, as a file holds them.
struct Compressed {
    /// For each block, where its runs end.
    ends: Vec<u32>,
    runs: Vec<u8>,
    counts: [u64; 3],
}
