//! Making the tables, one number of pieces after another.

use std::path::Path;

use parlour_core::draughts::Position;
use parlour_core::{Error, Result, Verdict};
use parlour_jobs::Context;
use parlour_storage::files::FolderLock;

use crate::file::TableFile;
use crate::index::{slices, table_len};
use crate::tables::FEWEST_PIECES;
use crate::verdicts::{Smaller, Verdicts};
use crate::{MAX_PIECES, MAX_VERDICT_PIECES, Tables, file, retrograde};

impl Tables {
    /// Solves every position with up to `pieces`, on rayon's threads, and writes nothing.
    pub fn solve(pieces: u32, context: &Context) -> Result<Self> {
        let mut solved = Self { tables: Vec::new(), verdicts: None };
        for _ in sizes(pieces, MAX_PIECES)? {
            solved.solve_next(context)?;
        }
        Ok(solved)
    }

    /// Solves and saves in `folder` the tables up to `pieces`, but for those that it holds already.
    pub fn build(folder: &Path, pieces: u32, context: &Context) -> Result<Self> {
        let sizes = sizes(pieces, MAX_VERDICT_PIECES)?;
        let mut built = Self { tables: Vec::new(), verdicts: None };
        let _lock = FolderLock::acquire(folder)?;
        for pieces in sizes {
            let file = TableFile::Distances { pieces };
            match file.if_sound(folder, || file::read(folder, pieces), context) {
                Some(table) => built.tables.push(table),
                None => file.write(folder, built.solve_next(context)?)?,
            }
        }
        if pieces > MAX_PIECES {
            built.verdicts = Some(Verdicts::build(folder, &built, context)?);
        }
        Ok(built)
    }

    /// Adds the table for one more piece.
    fn solve_next(&mut self, context: &Context) -> Result<&mut Vec<u8>> {
        let (pieces, last) = (self.pieces() + 1, self.tables.len());
        let job = format!("{pieces} pieces");
        let size = table_len(pieces);
        let mut done = 0;
        self.tables.push(vec![0; size]);
        // A crowning leads to a slice with fewer men, which must come first.
        let mut pairs: Vec<_> =
            slices(pieces).filter(|slice| slice.counts <= slice.mirror().counts).collect();
        pairs.sort_by_key(|slice| slice.counts[0] + slice.counts[2]);
        for slice in pairs {
            context.progress(&job, done, size as u64);
            let bytes = retrograde::solve(slice, self, context)?;
            let mirror = slice.mirror();
            for (slice, part) in
                [(slice, &bytes[..slice.len()]), (mirror, &bytes[bytes.len() - mirror.len()..])]
            {
                self.tables[last][slice.offset as usize..][..part.len()].copy_from_slice(part);
            }
            done += bytes.len() as u64;
        }
        context.progress(&job, done, size as u64);
        Ok(&mut self.tables[last])
    }
}

impl Smaller for Tables {
    fn pieces(&self) -> u32 {
        self.pieces()
    }

    #[inline(always)]
    fn verdict(&self, position: &Position) -> Verdict {
        self.value_of(position).verdict
    }
}

/// The tables of distances that `pieces` asks for.
fn sizes(pieces: u32, most: u32) -> Result<std::ops::RangeInclusive<u32>> {
    if (FEWEST_PIECES..=most).contains(&pieces) {
        return Ok(FEWEST_PIECES..=pieces.min(MAX_PIECES));
    }
    Err(Error::usage(format!("tables can have {FEWEST_PIECES} to {most} pieces, not {pieces}")))
}

#[cfg(test)]
mod tests {
    use parlour_core::random::stream;

    use super::*;

    /// The same code solves four pieces, for which the distances are known.
    #[test]
    fn verdicts_agree_with_the_distances_and_a_damaged_file_is_built_again() {
        let (folder, context) = (tempfile::tempdir().unwrap(), &Context::default());
        let (folder, four) = (folder.path(), Tables::solve(4, context).unwrap());
        let three = Tables::build(folder, 3, context).unwrap();
        Verdicts::build(folder, &three, context).unwrap();
        let path = folder.join("pieces-4-3v1.table");
        let whole = std::fs::read(&path).unwrap();
        std::fs::write(&path, &whole[..whole.len() - 1]).unwrap();
        assert!(Tables::open(folder, 4).is_err_and(|error| error.to_string().contains("damaged")));
        Verdicts::build(folder, &three, context).unwrap();

        assert_agree(&Tables::open(folder, 4).unwrap(), &four);
    }

    #[test]
    fn a_file_of_version_1_still_opens() {
        let (context, folder) =
            (&Context::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verdicts-1"));
        let mut tables = Tables::solve(2, context).unwrap();
        tables.verdicts = Verdicts::open(&folder, 3).unwrap();
        assert_agree(&tables, &Tables::solve(3, context).unwrap());
    }

    fn assert_agree(verdicts: &Tables, distances: &Tables) {
        let counts =
            |tables: &Tables| tables.summaries().iter().map(|summary| summary.counts).collect::<Vec<_>>();
        assert_eq!(counts(verdicts), counts(distances));
        let rng = &mut stream(1, 0, 0);
        for _ in 0..30_000 {
            let black = verdicts.sample(verdicts.pieces(), rng).unwrap();
            for position in [black, black.passed()] {
                let [found, known] = [verdicts, distances].map(|tables| tables.probe(&position).unwrap());
                assert!(
                    found == known || (found.verdict, found.plies) == (known.verdict, None),
                    "{position}"
                );
            }
        }
    }
}
