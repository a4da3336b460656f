//! The verdicts on the disk, from which they are mapped. docs/endgames.md gives the format.

use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use parlour_core::{Error, Result, Verdict};

use super::Compressed;
use super::layout::{Material, Place};
use super::runs::{self, BLOCK};
use crate::file::Kind;

const KIND: Kind = Kind { magic: b"parlour verdicts", version: 1 };
/// The counts of wins, draws and losses.
const COUNTS: usize = 3 * 8;

pub(super) fn path(folder: &Path, [black, white]: [u32; 2]) -> PathBuf {
    folder.join(format!("pieces-{}-{black}v{white}.table", black + white))
}

/// What the header has in place of a number of pieces.
fn label([black, white]: [u32; 2]) -> u32 {
    10 * black + white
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
    KIND.write(&path(folder, sides), label(sides), &bytes)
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
        let path = path(folder, sides);
        // Safety: parlour replaces a table by renaming, so the bytes that it has mapped never change.
        #[allow(unsafe_code)]
        let bytes = File::open(&path).and_then(|file| unsafe { Mmap::map(&file) });
        let bytes = bytes.map_err(|cause| Error::file("read", &path, cause))?;
        let body = KIND.body(&path, &bytes, label(sides), None)?;
        let (mut offsets, mut at) = ([[0; 2]; 24], bytes.len() - body.len() + COUNTS);
        for material in Material::all(sides) {
            for offset in &mut offsets[material.code()][..material.movers()] {
                *offset = at;
                at += 4 * material.words().div_ceil(BLOCK);
            }
        }
        if bytes.len() < at + 4 {
            return Err(Error::file("read", &path, "it is too short"));
        }
        let counts = [0, 1, 2].map(|verdict| u64::from_le_bytes(body.as_chunks().0[verdict]));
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
