//! The checkpoints of release 0.1.0: a line of JSON, the trainer in postcard, and a CRC-32 of both.

use std::path::Path;

use parlour_core::{Error, Result};
use parlour_jobs::stored::Checkpoint;
use parlour_net::older::{NarrowSamples, PhasedLearner, PlainLearner};
use parlour_net::{Learner, Samples};
use parlour_report::Qualification;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::checkpoint::{Header, damaged, split};
use crate::{Totals, Trainer};

/// A checkpoint whose checksum matches.
pub(crate) struct OlderCheckpoint<'a> {
    pub header: Header,
    /// The checksum of the weights file as it was before this checkpoint, which a crash may have left in place.
    replaces: Option<u32>,
    format: u32,
    trainer: &'a [u8],
}

impl<'a> OlderCheckpoint<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Line {
            format: u32,
            replaces: Option<u32>,
            #[serde(flatten)]
            rest: serde_json::Map<String, Value>,
        }
        let whole =
            bytes.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
        let (line, trainer) = split(whole.ok_or_else(|| damaged("its checksum does not match"))?.0);
        let Line { format, replaces, mut rest } = serde_json::from_slice(line).map_err(damaged)?;
        if let Some(Value::Object(settings)) = rest.get_mut("settings") {
            // These came after format 1, and have no effect at these values.
            for (name, value) in [
                ("layers", json!(1)),
                ("phases", json!([])),
                ("nodes", json!(0)),
                ("deviation", json!(0.125)),
                ("deviation_loss", json!(0.375)),
                ("resign", json!(1.0)),
                ("horizon", json!(0)),
                ("temperature", json!(1.0)),
            ] {
                settings.entry(name).or_insert(value);
            }
            // That release's rollouts never deviated, whatever the setting said.
            if settings.get("teacher").is_some_and(|teacher| teacher == "rollouts") {
                settings["deviation"] = json!(0.0);
            }
        }
        let mut header = Header::deserialize(Value::Object(rest)).map_err(damaged)?;
        for measured in &mut header.measurements {
            measured.qualifications.add(Qualification::EarlierRelease("0.1.0".into()));
        }
        Ok(Self { header, replaces, format, trainer })
    }

    /// Refuses the `weights` at `path`, which are not this checkpoint's, unless they are those that it replaced.
    pub fn check_replaces(&self, path: &Path, weights: Option<&[u8]>) -> Result<()> {
        if weights.is_none_or(|bytes| self.replaces == Some(crc32fast::hash(bytes))) {
            return Ok(());
        }
        Err(Error::failure(format!(
            "{} is damaged, or it and {} are from different runs; move it away, and it will be written again from \
             the checkpoint",
            path.display(),
            Checkpoint::FILE
        )))
    }

    pub fn trainer(&self) -> Result<Trainer> {
        match self.format {
            1 => self.read::<PlainLearner, NarrowSamples>(),
            2 => self.read::<PlainLearner, Samples>(),
            3 => self.read::<PhasedLearner, Samples>(),
            other => Err(damaged(format_args!("no release wrote format {other}"))),
        }
    }

    fn read<L, R>(&self) -> Result<Trainer>
    where
        L: DeserializeOwned + TryInto<Learner, Error = Error>,
        R: Deserialize<'a> + Into<Samples>,
    {
        let (learner, rounds, totals): (L, Vec<R>, Totals) =
            postcard::from_bytes(self.trainer).map_err(damaged)?;
        let (learner, settings): (Learner, _) = (learner.try_into()?, &self.header.settings);
        Ok(Trainer {
            earned: totals.samples as f64 * f64::from(settings.reuse),
            drawn: learner.steps() * settings.batch as u64,
            buffer: rounds.into_iter().map(Into::into).collect(),
            learner,
            totals,
            ahead: None,
        })
    }
}
