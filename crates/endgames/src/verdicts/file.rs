//! The verdicts on the disk, from which they are mapped.
//!
//! First come the counts of wins, draws and losses, in eight bytes each. Then comes a four-byte offset into the
//! [runs] for the start of each block and for the end of the last, and then the runs. Numbers are little-endian.
//! Blocks are in the order of [`Material::all`], each material with Black and then with White to move.

use std::fs::File;
use std::path::Path;

use memmap2::Mmap;
use parlour_core::{Error, Result, Verdict};

use super::Compressed;
use super::layout::{Material, Place};
use super::runs::{self, BLOCK};
use crate::file::TableFile;

/// The counts of wins, draws and losses.
const COUNTS: usize = 3 * 8;

pub(super) fn of([black, white]: [u32; 2]) -> TableFile {
    TableFile::Verdicts { black, white }
}

pub(super) fn write(folder: &Path, sides: [u32; 2], parts: &[Compressed]) -> Result<()> {
    let counts =
        [0, 1, 2].map(|verdict| parts.iter().map(|part| part.counts[verdict]).sum::<u64>().to_le_bytes());
    let (mut bytes, mut start) = ([counts.as_flattened(), &[0; 4]].concat(), 0);
    for part in parts {
        bytes.extend(part.ends.iter().flat_map(|end| (start + end).to_le_bytes()));
        start += part.runs.len() as u32;
    }
    parts.iter().for_each(|part| bytes.extend(&part.runs));
    of(sides).write(folder, &mut bytes)
}

pub(super) struct Mapped {
    bytes: Mmap,
    pub counts: [u64; 3],
    /// By a material's code and the mover, where in the file the offsets of its blocks begin.
    offsets: [[usize; 2]; 24],
    /// Where the runs begin.
    runs: usize,
}

impl Mapped {
    pub fn open(folder: &Path, sides: [u32; 2]) -> Result<Self> {
        let path = of(sides).path(folder);
        // Safety: parlour replaces a table by renaming, so the bytes that it has mapped never change.
        #[allow(unsafe_code)]
        let bytes = File::open(&path).and_then(|file| unsafe { Mmap::map(&file) });
        let bytes = bytes.map_err(|cause| Error::file("read", &path, cause))?;
        let contents = of(sides).contents(folder, &bytes)?;
        let (mut offsets, mut at) = ([[0; 2]; 24], contents.start + COUNTS);
        for material in Material::all(sides) {
            for offset in &mut offsets[material.code()][..material.movers()] {
                *offset = at;
                at += 4 * material.words().div_ceil(BLOCK);
            }
        }
        if contents.end < at + 4 {
            return Err(Error::file("read", &path, "it is too short"));
        }
        let counts =
            [0, 1, 2].map(|verdict| u64::from_le_bytes(bytes[contents.start..].as_chunks().0[verdict]));
        Ok(Self { bytes, counts, offsets, runs: at + 4 })
    }

    #[inline]
    pub fn verdict(&self, place: &Place) -> Verdict {
        let at = self.offsets[place.material.code()][place.mover] + 4 * (place.word / BLOCK);
        let [start, end] =
            [0, 1].map(|next| u32::from_le_bytes(self.bytes[at..].as_chunks().0[next]) as usize);
        let block = self.bytes[self.runs..].get(start..end).unwrap_or_default();
        runs::decode(block, 32 * (place.word % BLOCK) + place.lane as usize)
    }
}
