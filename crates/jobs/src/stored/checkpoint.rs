//! The state of a job that goes on from where it was, such as a learner.
//!
//! The checkpoint is the truth. Its products, such as weights, are written after it and checked against it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parlour_core::{Error, Result};
use parlour_storage::envelope::Envelope;
use parlour_storage::files;
use serde::{Deserialize, Serialize};

use super::folder::RunFolder;
use super::manifest::FIRST_RELEASE;
use crate::encode;

const MAX_FILE: u64 = 8 << 30;

/// The checkpoint of a [`RunFolder`].
pub struct Checkpoint {
    folder: PathBuf,
    envelope: Envelope,
    identity: String,
    /// The checksum of each product as it is on the disk.
    on_disk: BTreeMap<String, u32>,
}

/// What a folder's checkpoint held.
pub enum Restored {
    /// There is none, and no product either.
    Nothing,
    /// The state that was saved. It is this job's, and the products that are there are its own.
    State(Vec<u8>),
    /// A whole file of release 0.1.0, which the job must read and check against its products.
    Older(Vec<u8>),
}

/// Follows the state, so that a large state is never copied. Its length comes last, as a little-endian `u32`.
#[derive(Serialize, Deserialize)]
struct Trailer {
    identity: String,
    /// A product's checksum, and that of the file that it replaces, which a crash may leave in place.
    products: Vec<(String, u32)>,
}

impl Checkpoint {
    /// Its file's name.
    pub const FILE: &str = "checkpoint.bin";

    /// Refuses a checkpoint that is damaged or another run's, and any of the `products` that is not made from it.
    /// A product that is missing is for the job to write again.
    pub fn open(folder: &RunFolder, envelope: Envelope, products: &[&str]) -> Result<(Self, Restored)> {
        let identity = folder.manifest.identity();
        let (place, path) = (folder.path().display(), folder.path().join(Self::FILE));
        let mut on_disk = BTreeMap::new();
        for &name in products.iter().filter(|name| folder.path().join(name).exists()) {
            on_disk
                .insert(name.to_owned(), crc32fast::hash(&files::read(&folder.path().join(name), MAX_FILE)?));
        }
        let checkpoint = Self { folder: folder.path().to_owned(), envelope, identity, on_disk };
        if !path.exists() {
            return match checkpoint.on_disk.keys().next() {
                None => Ok((checkpoint, Restored::Nothing)),
                Some(name) => Err(Error::failure(format!(
                    "{place} holds {name} but no {}; choose another folder",
                    Self::FILE
                ))),
            };
        }
        let bytes = files::read(&path, MAX_FILE)?;
        if folder.manifest.release == FIRST_RELEASE && !envelope.begins(&bytes) {
            return Ok((checkpoint, Restored::Older(bytes)));
        }
        let (state, trailer) =
            split(envelope, bytes).map_err(|cause| Error::file("resume from", &path, cause))?;
        if trailer.identity != checkpoint.identity {
            return Err(Error::file("resume from", &path, "it is of another run; choose another folder"));
        }
        for (name, &sum) in &checkpoint.on_disk {
            if !trailer.products.contains(&(name.clone(), sum)) {
                return Err(Error::failure(format!(
                    "{} is damaged, or it and {} are from different runs; move it away, and it will be written \
                     again from the checkpoint",
                    folder.path().join(name).display(),
                    Self::FILE
                )));
            }
        }
        Ok((checkpoint, Restored::State(state)))
    }

    /// What the checkpoint in `folder` holds, with no lock and no check but its checksum.
    pub fn peek(folder: &Path, envelope: Envelope) -> Result<Restored> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            return Ok(Restored::Nothing);
        }
        let bytes = files::read(&path, MAX_FILE)?;
        if !envelope.begins(&bytes) {
            return Ok(Restored::Older(bytes));
        }
        let (state, _) = split(envelope, bytes).map_err(|cause| Error::file("read", &path, cause))?;
        Ok(Restored::State(state))
    }

    /// Writes the checkpoint, and then the `products`, each a name with its contents. Any other stays as it is.
    pub fn save(&mut self, mut state: Vec<u8>, products: &[(&str, &[u8])]) -> Result<()> {
        let sums: Vec<_> =
            products.iter().map(|&(name, bytes)| (name.to_owned(), crc32fast::hash(bytes))).collect();
        let accepted = self.on_disk.clone().into_iter().chain(sums.clone()).collect();
        let trailer = encode(&Trailer { identity: self.identity.clone(), products: accepted })?;
        state.extend_from_slice(&trailer);
        state.extend((trailer.len() as u32).to_le_bytes());
        self.envelope.write(&self.folder.join(Self::FILE), &state)?;
        for (&(name, bytes), sum) in products.iter().zip(sums) {
            files::write(&self.folder.join(name), bytes)?;
            self.on_disk.extend([sum]);
        }
        Ok(())
    }
}

fn split(envelope: Envelope, mut bytes: Vec<u8>) -> Result<(Vec<u8>, Trailer)> {
    let damaged = || Error::failure("it is damaged");
    let body = envelope.open(&bytes)?;
    let (rest, &length) = body.split_last_chunk().ok_or_else(damaged)?;
    let state_length = rest.len().checked_sub(u32::from_le_bytes(length) as usize).ok_or_else(damaged)?;
    let trailer = postcard::from_bytes(&rest[state_length..]).map_err(|_| damaged())?;
    bytes.drain(..bytes.len() - body.len());
    bytes.truncate(state_length);
    Ok((bytes, trailer))
}
