//! A table in files: whole for a checkpoint, or only the chances that it plays for a strategy.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use flate2::Compression;
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use parlour_jobs::encode;
use parlour_storage::envelope::{Envelope, frame, read_frame};
use parlour_storage::files::PendingFile;
use rayon::prelude::*;

use super::Table;
use super::lanes::LANES;
use super::plan::Plan;
use super::sets::{Precision, Sets};
use crate::packing::{compress, damaged, decompress_into};

/// Its first frame names the game and the iterations. Three follow for the trunk, and for each part.
const REGRETS: Envelope = Envelope { name: "regrets", version: 1 };

impl Table {
    fn blank(game: &Dominoes, precision: Precision, has_regrets: bool) -> Self {
        let plan = Plan::new(game);
        let trunk = Sets::blank(plan.trunk.each_node(|_, _| ()), 1, precision.widened(), has_regrets);
        let extents: Vec<_> = plan.patterns.par_iter().map(|pattern| pattern.each_node(|_, _| ())).collect();
        let parts =
            plan.parts.iter().map(|part| Sets::blank(extents[part.pattern], LANES, precision, has_regrets));
        Self { parts: parts.collect(), plan, trunk }
    }

    pub(crate) fn precision(&self) -> Precision {
        self.parts.first().unwrap_or(&self.trunk).precision
    }

    fn header(&self, iterations: u64) -> Result<Vec<u8>> {
        REGRETS.seal(&encode(&(self.game().to_string(), self.precision(), iterations))?)
    }

    /// Writes all that is needed to go on after so many `iterations`, a part at a time.
    pub fn save(&self, path: &Path, iterations: u64) -> Result<()> {
        let mut file = PendingFile::create(path)?;
        let mut write =
            |bytes: &[u8]| file.write_all(bytes).map_err(|cause| Error::file("write", path, cause));
        write(&self.header(iterations)?)?;
        for sets in [&self.trunk].into_iter().chain(&self.parts) {
            [&sets.played, &sets.current, &sets.sizes]
                .into_iter()
                .try_for_each(|rows| write(&frame(rows)?))?;
        }
        file.commit()
    }

    /// Reads what [`save`](Self::save) wrote, if that was of `game` after so many `iterations`.
    pub fn load(path: &Path, game: &Dominoes, iterations: u64) -> Result<Self> {
        let refusal = |cause: &dyn std::fmt::Display| Error::file("resume from", path, cause);
        let mut file = BufReader::new(File::open(path).map_err(|cause| refusal(&cause))?);
        let mut table = Self::blank(game, Precision::of(game), true);
        let expected = table.header(iterations)?;
        let mut header = vec![0; expected.len()];
        if file.read_exact(&mut header).is_err() || header != expected {
            return Err(refusal(&"it is damaged, or of another run"));
        }
        for sets in [&mut table.trunk].into_iter().chain(&mut table.parts) {
            for rows in [&mut sets.played, &mut sets.current, &mut sets.sizes] {
                let stored = read_frame(&mut file).map_err(|cause| refusal(&cause))?;
                let stored = stored.filter(|stored| stored.len() == rows.len());
                rows.copy_from_slice(&stored.ok_or_else(|| refusal(&"it is damaged"))?);
            }
        }
        Ok(table)
    }

    /// The chances that are played in the trunk and in each part, compressed apart so that threads share the work.
    pub(crate) fn packed(&self) -> Vec<Vec<u8>> {
        let all = [&self.trunk].into_par_iter().chain(&self.parts);
        let is_large = self.game().hand_size() > 3;
        all.map(|sets| {
            compress(&sets.played, if is_large { Compression::fast() } else { Compression::best() })
        })
        .collect()
    }

    /// A table that plays what was [`packed`](Self::packed), and cannot go on learning.
    pub(crate) fn unpacked(game: &Dominoes, precision: Precision, packed: &[&[u8]]) -> Result<Self> {
        if game.hand_size() > Self::MAX_HAND {
            return Err(damaged());
        }
        let mut table = Self::blank(game, precision, false);
        if packed.len() != 1 + table.parts.len() {
            return Err(damaged());
        }
        let all = [&mut table.trunk].into_par_iter().chain(&mut table.parts);
        all.zip(packed).try_for_each(|(sets, packed)| decompress_into(packed, &mut sets.played))?;
        Ok(table)
    }
}
