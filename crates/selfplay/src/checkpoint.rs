//! The checkpoint file: a line of JSON that says what the run is, the trainer in postcard, and a CRC-32 of both.

use std::io::Write;
use std::path::Path;

use parlour_core::{Error, Result};
use parlour_net::{PhaseLearner, Samples, SamplesFormat1};
use parlour_storage::files::{self, PendingFile};
use serde::{Deserialize, Serialize};

use crate::choices::ChoiceCount;
use crate::{Measurement, Settings, Trainer};

/// Format 2 has the setting `layers`, and packs samples with any number of inputs. Format 3 has phases.
const FORMAT: u32 = 3;
const LARGEST_FILE: u64 = 8 << 30;

/// What a run is, and what it has found so far.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    format: u32,
    pub game: String,
    pub seed: u64,
    pub settings: Settings,
    /// The checksum of the weights that it started from, unless those were random.
    pub start: Option<u32>,
    pub measurements: Vec<Measurement>,
    #[serde(rename = "habits")]
    pub choices: Vec<ChoiceCount>,
    /// The games behind each of the nets that it has kept.
    pub marks: Vec<u64>,
    /// The checksum of the weights file as it was before this checkpoint, which a crash may leave in place.
    pub replaces: Option<u32>,
}

impl Header {
    pub fn new(game: String, seed: u64, settings: Settings, start: Option<u32>) -> Self {
        Self {
            format: FORMAT,
            game,
            seed,
            settings,
            start,
            measurements: Vec::new(),
            choices: Vec::new(),
            marks: Vec::new(),
            replaces: None,
        }
    }
}

pub(crate) fn save(path: &Path, header: &Header, trainer: &Trainer) -> Result<()> {
    let mut bytes = serde_json::to_vec(header).map_err(|cause| Error::file("write", path, cause))?;
    bytes.push(b'\n');
    let bytes = postcard::to_extend(trainer, bytes).map_err(|cause| Error::file("write", path, cause))?;
    let mut file = PendingFile::create(path)?;
    let written =
        file.write_all(&bytes).and_then(|()| file.write_all(&crc32fast::hash(&bytes).to_le_bytes()));
    written.map_err(|cause| Error::file("write", path, cause))?;
    file.commit()
}

pub(crate) fn load(path: &Path) -> Result<(Header, Trainer)> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::failure(format!(
            "{} is damaged ({cause}); to continue from the run's weights, start a new run with --from",
            path.display()
        ))
    };
    let bytes = files::read(path, LARGEST_FILE)?;
    let whole = bytes.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
    let (body, _) = whole.ok_or_else(|| damaged(&"its checksum does not match"))?;
    let (header, trainer) =
        body.split_at(body.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let Versioned { format } = serde_json::from_slice(header).map_err(|cause| damaged(&cause))?;
    if !(1..=FORMAT).contains(&format) {
        return Err(Error::file(
            "read",
            path,
            format_args!("it has format {format}, and this parlour reads 1 to {FORMAT}"),
        ));
    }
    let header =
        Header { format: FORMAT, ..serde_json::from_slice(header).map_err(|cause| damaged(&cause))? };
    let trainer = match format {
        1 => read_older::<SamplesFormat1>(trainer),
        2 => read_older::<Samples>(trainer),
        _ => postcard::from_bytes(trainer),
    };
    Ok((header, trainer.map_err(|cause| damaged(&cause))?))
}

fn read_older<'a, Round: Deserialize<'a> + Into<Samples>>(bytes: &'a [u8]) -> postcard::Result<Trainer> {
    let (learner, rounds, totals): (PhaseLearner, Vec<Round>, _) = postcard::from_bytes(bytes)?;
    let buffer = rounds.into_iter().map(Into::into).collect();
    Ok(Trainer { learner: learner.into(), buffer, totals, ahead: None })
}
