//! The files that the terminal writes: the record of a series, and saved games.

use std::path::{Path, PathBuf};
use std::time::Instant;

use parlour_core::{Error, Result};
use parlour_records::{Format, Record, Writer};

/// Between two writes of a growing record, play gets this many times as long as the last write took.
const PLAY_PER_WRITE: u32 = 20;

pub(super) fn check_new(path: &Path) -> Result<()> {
    match path.exists() {
        true => Err(Error::usage(format!("{} exists already; choose another name", path.display()))),
        false => Ok(()),
    }
}

pub(super) fn write_records<'a>(path: &Path, records: impl IntoIterator<Item = &'a Record>) -> Result<()> {
    let mut writer = Writer::create(path)?;
    records.into_iter().try_for_each(|record| writer.write(record))?;
    writer.finish_replacing()
}

/// The record of a series. It is replaced whole each time, so that it is never found half written.
pub(super) struct Recorder {
    path: PathBuf,
    pub finished: Vec<Record>,
    next_write: Instant,
}

impl Recorder {
    pub fn new(path: &Path, game: &str) -> Result<Self> {
        Format::for_file(path, game)?;
        check_new(path)?;
        Ok(Self { path: path.to_owned(), finished: Vec::new(), next_write: Instant::now() })
    }

    /// Whether writing now keeps the time spent on writing in proportion to the time spent on play.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_write
    }

    pub fn write(&mut self, current: &Record) -> Result<()> {
        let began = Instant::now();
        write_records(&self.path, self.finished.iter().chain([current]))?;
        self.next_write = Instant::now() + PLAY_PER_WRITE * began.elapsed();
        Ok(())
    }
}
