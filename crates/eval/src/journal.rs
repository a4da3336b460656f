//! The file of finished pairs from which a contest goes on.
//!
//! After a line with the format's version come frames: a length and a CRC-32, both little-endian `u32`, and that
//! many bytes of postcard. The first frame says what is being played, and each later one holds the next pairs.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parlour_core::{Context, Error, Game, Result, files, text};
use serde::{Deserialize, Serialize};

use crate::cluster::{encode, read_files};
use crate::contest::{Contest, Plan};
use crate::pair::{Fingerprint, Pair};

const FILE_NAME: &str = "games.journal";
const FIRST_LINE: &[u8] = b"parlour journal 1\n";
/// A killed process loses nothing that was written. This bounds what a power cut loses.
const SYNC_EVERY: Duration = Duration::from_secs(10);

#[derive(Serialize, Deserialize)]
struct Header {
    plan: Plan,
    /// Of the players' files: a net that has been trained further is another player.
    files: u64,
}

impl Header {
    fn conflict(&self, asked: &Self) -> Option<String> {
        let (kept, plan) = (&self.plan, &asked.plan);
        let conflicts = [
            (kept.game != plan.game, format!("of {}", kept.game)),
            (kept.players != plan.players, format!("between {}", text::list(&kept.players))),
            (kept.pairings != plan.pairings, "with other pairings".into()),
            (kept.seed != plan.seed, format!("with the seed {}", kept.seed)),
            (kept.openings != plan.openings, format!("from other openings ({})", kept.openings.name())),
            (kept.adjusted_pairs != plan.adjusted_pairs, "with the other setting of `plain`".into()),
            (plan.keep_moves && !kept.keep_moves, "whose moves were not kept for a record".into()),
            (self.files != asked.files, "played before an agent's file changed".into()),
        ];
        conflicts.into_iter().find_map(|(differs, how)| differs.then_some(how))
    }
}

pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    synced: Instant,
}

impl Journal {
    /// Opens the journal of `contest` in `folder`, or starts one. That of another contest is left as it is.
    pub(crate) fn open<G: Game>(folder: &Path, contest: &mut Contest<G>, context: &Context) -> Result<Self> {
        let mut fingerprint = Fingerprint::default();
        read_files(&contest.players, context)?.values().for_each(|bytes| bytes.hash(&mut fingerprint));
        let header = Header { plan: contest.plan.clone(), files: fingerprint.finish() };
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            files::write(&path, [FIRST_LINE, &frame(&encode(&header)?)].concat())?;
        }
        let file = File::options().read(true).write(true).open(&path);
        let mut file = file.map_err(|cause| Error::file("open", &path, cause))?;
        let mut first_line = [0; FIRST_LINE.len()];
        let known = file.read_exact(&mut first_line).is_ok() && first_line == FIRST_LINE;
        let kept = known.then(|| read_frame(&mut file).ok().flatten()).flatten();
        let Some(kept) = kept.and_then(|bytes| postcard::from_bytes::<Header>(&bytes).ok()) else {
            return Err(Error::file("go on from", &path, "it is damaged, or of another version of parlour"));
        };
        if let Some(how) = kept.conflict(&header) {
            let folder = folder.display();
            return Err(Error::usage(format!(
                "{folder} holds games {how}; give the same settings or a new folder"
            )));
        }
        // So that a later call can still have the whole record.
        contest.plan.keep_moves = kept.plan.keep_moves;
        Ok(Self { file, path, synced: Instant::now() })
    }

    /// The next pairs. At the end, cuts off what a killed process left half written.
    pub(crate) fn read(&mut self) -> Result<Option<Vec<Pair>>> {
        let read = |file: &mut File| {
            let whole = file.stream_position()?;
            let pairs = read_frame(file)?.and_then(|bytes| postcard::from_bytes(&bytes).ok());
            if pairs.is_none() {
                file.set_len(whole)?;
                file.seek(SeekFrom::Start(whole))?;
            }
            Ok(pairs)
        };
        read(&mut self.file).map_err(|cause: io::Error| Error::file("read", &self.path, cause))
    }

    pub(crate) fn append(&mut self, pairs: &[Pair]) -> Result<()> {
        let unwritable = |cause| Error::file("write", &self.path, cause);
        self.file.write_all(&frame(&encode(pairs)?)).map_err(unwritable)?;
        if self.synced.elapsed() > SYNC_EVERY {
            self.file.sync_data().map_err(unwritable)?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}

/// Refuses a folder whose files a report could replace, such as a training run's.
pub(crate) fn check_folder(folder: &Path) -> Result<()> {
    let holds = |name| folder.join(name).exists();
    if ["report.html", "result.json", "latest.safetensors"].into_iter().any(holds) && !holds(FILE_NAME) {
        return Err(Error::usage(format!(
            "{} holds the results of other work; give a new folder",
            folder.display()
        )));
    }
    Ok(())
}

fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), &crc32fast::hash(bytes).to_le_bytes(), bytes].concat()
}

/// `None` if the file ends, or the frame is not whole.
fn read_frame(file: &mut File) -> io::Result<Option<Vec<u8>>> {
    let next = |length: u32| {
        let mut bytes = Vec::new();
        Read::take(&*file, length.into()).read_to_end(&mut bytes).map(|_| bytes)
    };
    let (Ok(length), Ok(check)) = (next(4)?.try_into(), next(4)?.try_into()) else { return Ok(None) };
    let bytes = next(u32::from_le_bytes(length))?;
    Ok((crc32fast::hash(&bytes) == u32::from_le_bytes(check)).then_some(bytes))
}
