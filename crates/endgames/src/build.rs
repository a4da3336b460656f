//! Making the tables, one number of pieces after another.

use std::path::Path;

use parlour_core::files::FolderLock;
use parlour_core::{Context, Error, Result};

use crate::index::{slices, table_len};
use crate::tables::FEWEST_PIECES;
use crate::{MAX_PIECES, Tables, file, retrograde};

impl Tables {
    /// Solves every position with up to `pieces`, on rayon's threads, and writes nothing.
    pub fn solve(pieces: u32, context: &Context) -> Result<Self> {
        let mut solved = Self { tables: Vec::new() };
        for _ in sizes(pieces)? {
            solved.solve_next(context)?;
        }
        Ok(solved)
    }

    /// Solves and saves in `folder` the tables up to `pieces`, but for those that it holds already.
    pub fn build(folder: &Path, pieces: u32, context: &Context) -> Result<Self> {
        let (sizes, mut built) = (sizes(pieces)?, Self { tables: Vec::new() });
        let _lock = FolderLock::acquire(folder)?;
        for pieces in sizes {
            match file::path(folder, pieces).exists().then(|| file::read(folder, pieces)) {
                Some(Ok(table)) => built.tables.push(table),
                unusable => {
                    if let Some(Err(error)) = unusable {
                        context.warn(&format!("{error}; building it again"));
                    }
                    file::write(folder, pieces, built.solve_next(context)?)?;
                }
            }
        }
        Ok(built)
    }

    /// Adds the table for one more piece.
    fn solve_next(&mut self, context: &Context) -> Result<&[u8]> {
        let (pieces, last) = (self.pieces() + 1, self.tables.len());
        let (job, size, mut done) = (format!("{pieces} pieces"), table_len(pieces), 0);
        self.tables.push(vec![0; size]);
        // A crowning leads to a slice with fewer men, which must come first.
        let mut pairs: Vec<_> =
            slices(pieces).filter(|slice| slice.counts <= slice.mirror().counts).collect();
        pairs.sort_by_key(|slice| slice.counts[0] + slice.counts[2]);
        for slice in pairs {
            context.progress(&job, done, size as u64);
            let (bytes, mirror) = (retrograde::solve(slice, self, context)?, slice.mirror());
            for (slice, part) in
                [(slice, &bytes[..slice.len()]), (mirror, &bytes[bytes.len() - mirror.len()..])]
            {
                self.tables[last][slice.offset as usize..][..part.len()].copy_from_slice(part);
            }
            done += bytes.len() as u64;
        }
        context.progress(&job, done, size as u64);
        Ok(&self.tables[last])
    }
}

fn sizes(pieces: u32) -> Result<std::ops::RangeInclusive<u32>> {
    match pieces {
        FEWEST_PIECES..=MAX_PIECES => Ok(FEWEST_PIECES..=pieces),
        _ => {
            Err(Error::usage(format!("tables can have {FEWEST_PIECES} to {MAX_PIECES} pieces, not {pieces}")))
        }
    }
}
