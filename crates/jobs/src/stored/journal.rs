//! A file of finished units, from which a job resumes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parlour_core::{Error, Result};
use parlour_storage::envelope::{Envelope, frame, read_frame};
use parlour_storage::files::{self, PendingFile};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder::RunFolder;
use super::likeness::spread;
use super::manifest::{FIRST_RELEASE, RELEASE};
use super::older::older_journal_frames;
use crate::{Context, Stop, Work, encode};

const ENVELOPE: Envelope = Envelope { name: "journal", version: 2 };
/// A killed process loses nothing that was written. This bounds what a power cut loses.
const SYNC_EVERY: Duration = Duration::from_secs(10);

/// What each frame begins with.
#[derive(Serialize, Deserialize)]
enum Entry {
    /// The first: the identity of the folder's manifest, and the journal's name.
    Header { identity: String, name: String },
    /// The release that did the units that follow.
    Release(String),
    /// The results of these units follow, in the same frame.
    Units(Range<u64>),
}

struct Frame {
    /// The number after that of its last unit.
    end: u64,
    /// Its place in the file.
    offset: u64,
}

/// The results, each a `T`, of the numbered units that a job has done in its [`RunFolder`].
pub struct Journal<T> {
    file: File,
    path: PathBuf,
    /// By the number of their first unit.
    frames: BTreeMap<u64, Frame>,
    release: Option<String>,
    /// Whether this release may add to it, if the job has found that out in its own way.
    verdict: Option<Result<()>>,
    refusal: fn(String) -> Error,
    synced: Instant,
    unit: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Journal<T> {
    /// Opens or starts the journal called `name`. What follows a frame that is not whole will be done again.
    pub fn open(folder: &RunFolder, name: &str) -> Result<Self> {
        let path = folder.path().join(name);
        let beginning = beginning(folder, name)?;
        if !path.exists() {
            files::write(&path, &beginning)?;
        }
        let file = File::options().read(true).write(true).open(&path);
        let file = file.map_err(|cause| Error::file("open", &path, cause))?;
        let mut found = vec![0; beginning.len()];
        if (&file).read_exact(&mut found).is_err() || found != beginning {
            return Err(Error::file(
                "resume from",
                &path,
                "it is damaged, or of another run; choose another folder",
            ));
        }
        let mut journal = Self {
            file,
            path,
            frames: BTreeMap::new(),
            release: None,
            verdict: None,
            refusal: folder.refusal,
            synced: Instant::now(),
            unit: PhantomData,
        };
        journal.index(beginning.len() as u64).map_err(|cause| Error::file("read", &journal.path, cause))?;
        Ok(journal)
    }

    /// Rewrites the journal called `name` in the present version, if release 0.1.0 wrote it. `convert` makes the next
    /// units from each of its frames, given the number of the first.
    pub fn upgrade<Old: DeserializeOwned>(
        folder: &RunFolder,
        name: &str,
        mut convert: impl FnMut(u64, Old) -> Vec<T>,
    ) -> Result<()> {
        let path = folder.path().join(name);
        let frames = older_journal_frames(&path).filter(|_| folder.manifest.release == FIRST_RELEASE);
        let Some(frames) = frames else { return Ok(()) };
        let mut file = PendingFile::create(&path)?;
        let mut write =
            |bytes: Vec<u8>| file.write_all(&bytes).map_err(|cause| Error::file("write", &path, cause));
        write(beginning(folder, name)?)?;
        write(frame(&encode(&Entry::Release(FIRST_RELEASE.into()))?)?)?;
        let mut first = 0;
        for bytes in frames.skip(1) {
            let old = postcard::from_bytes(&bytes).map_err(|cause| Error::file("read", &path, cause))?;
            let units = convert(first, old);
            write(frame_of(first, &units)?)?;
            first += units.len() as u64;
        }
        file.commit()
    }

    /// How many units it holds from the first on, with no gap.
    pub fn done(&self) -> u64 {
        let follows = |done: u64, (&first, frame): (&u64, &Frame)| {
            if first <= done { done.max(frame.end) } else { done }
        };
        self.frames.iter().fold(0, follows)
    }

    /// The numbers of all the units that it holds, in order.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        let mut next = 0;
        // A unit that finished ahead is written again with those around it.
        self.frames.iter().flat_map(move |(&first, frame)| {
            let first = first.max(next);
            next = next.max(frame.end);
            first..frame.end
        })
    }

    /// The result of one unit, if it holds that.
    pub fn get(&self, number: u64) -> Result<Option<T>> {
        let holder = self.frames.range(..=number).rfind(|(_, frame)| frame.end > number);
        let Some((&first, frame)) = holder else { return Ok(None) };
        Ok(self.read(frame.offset)?.into_iter().nth((number - first) as usize))
    }

    /// The release that did its last units, if that is not this one. A result must say so.
    pub fn earlier_release(&self) -> Option<&str> {
        self.release.as_deref().filter(|&release| release != RELEASE && !self.frames.is_empty())
    }

    /// Says whether [`resume`](super::resume) may add to it. Otherwise that does a spread of an earlier release's
    /// units again, and goes on only if each gives the same bytes.
    pub fn set_verdict(&mut self, verdict: Result<()>) {
        self.verdict = Some(verdict);
    }

    /// The error for adding to the work of an earlier release, where `cause` says what has changed since.
    pub fn not_extended(&self, cause: &str) -> Error {
        let folder = self.path.parent().unwrap_or(&self.path).display();
        let release = self.release.as_deref().unwrap_or(RELEASE);
        (self.refusal)(format!(
            "{folder} holds work of parlour {release}, and {cause}; what it holds still opens, but to do more, choose \
             another folder"
        ))
    }

    /// The units before `total` with their numbers, a frame at a time. A unit may come twice.
    pub(super) fn batches(&self, total: u64) -> impl Iterator<Item = Result<Vec<(u64, T)>>> {
        self.frames.range(..total).map(move |(&first, frame)| {
            Ok((first..frame.end.min(total)).zip(self.read(frame.offset)?).collect())
        })
    }

    fn index(&mut self, mut offset: u64) -> io::Result<()> {
        let mut reader = BufReader::new(&self.file);
        while let Some(bytes) = read_frame(&mut reader)? {
            match postcard::from_bytes(&bytes) {
                Ok(Entry::Release(release)) => self.release = Some(release),
                Ok(Entry::Units(units)) => {
                    self.frames.insert(units.start, Frame { end: units.end, offset });
                }
                _ => break,
            }
            offset = reader.stream_position()?;
        }
        self.file.set_len(offset)
    }

    fn read(&self, offset: u64) -> Result<Vec<T>> {
        let mut file = &self.file;
        let bytes = file.seek(SeekFrom::Start(offset)).and_then(|_| read_frame(file));
        let bytes = bytes.map_err(|cause| Error::file("read", &self.path, cause))?.unwrap_or_default();
        let (_, units): (Entry, _) =
            postcard::from_bytes(&bytes).map_err(|_| Error::file("read", &self.path, "it is damaged"))?;
        Ok(units)
    }

    pub(super) fn append(&mut self, first: u64, units: &[T]) -> Result<()> {
        if self.release.as_deref() != Some(RELEASE) {
            self.write(&frame(&encode(&Entry::Release(RELEASE.into()))?)?)?;
            self.release = Some(RELEASE.into());
        }
        let offset = self.write(&frame_of(first, units)?)?;
        self.frames.insert(first, Frame { end: first + units.len() as u64, offset });
        Ok(())
    }

    /// Returns where the bytes begin.
    fn write(&mut self, bytes: &[u8]) -> Result<u64> {
        let unwritable = |cause| Error::file("write", &self.path, cause);
        let offset = self.file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        self.file.write_all(bytes).map_err(unwritable)?;
        if self.synced.elapsed() > SYNC_EVERY {
            self.file.sync_data().map_err(unwritable)?;
            self.synced = Instant::now();
        }
        Ok(offset)
    }

    /// Refuses to let `work` add to units that it would not have given itself.
    pub(super) fn check_extension(&self, work: &impl Work<Output = Vec<T>>, context: &Context) -> Result<()> {
        if let Some(verdict) = &self.verdict {
            return verdict.clone();
        } else if self.earlier_release().is_none() {
            return Ok(());
        }
        let mut worker = work.worker();
        let stop = Stop::new(context);
        for number in spread(self.done(), 4) {
            let again = worker(number..number + 1, &stop)?.pop();
            if encode(&again)? != encode(&self.get(number)?)? {
                return Err(self.not_extended("this release gives other results"));
            }
        }
        Ok(())
    }
}

fn beginning(folder: &RunFolder, name: &str) -> Result<Vec<u8>> {
    ENVELOPE.seal(&encode(&Entry::Header { identity: folder.manifest.identity(), name: name.to_owned() })?)
}

fn frame_of<T: Serialize>(first: u64, units: &[T]) -> Result<Vec<u8>> {
    frame(&encode(&(Entry::Units(first..first + units.len() as u64), units))?)
}
