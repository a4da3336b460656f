//! Rating the players of recorded games.

mod reading;
mod result;
mod seen;

use std::path::PathBuf;

use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;

use self::reading::Reading;
pub use self::result::RateResult;
use super::tournament::one_or_several;
use crate::prepared::Prepared;
use crate::{Job, Registry};

/// Rate the players of recorded games
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RateSpec {
    /// PDN or JSON Lines files of one game, gzipped or not, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Fix this player's rating at ELO, or at 0; give it once for each such player [default: the mean rating is 0]
    #[arg(long, value_name = "NAME[=ELO]")]
    #[serde(default, with = "one_or_several")]
    pub anchor: Vec<String>,
}

impl Job for RateSpec {
    type Result = RateResult;
    const NAME: &str = "rate";

    fn prepare(&self, games: &Registry, _context: &Context) -> Result<Prepared<RateResult>> {
        if self.files.is_empty() {
            return Err(Error::usage("rate needs a file of games").about("files"));
        }
        let (spec, games) = (self.clone(), games.clone());
        Ok(Prepared::reading(Sources::default().and_files(&self.files), move |context| {
            let mut reading = Reading::default();
            spec.files.iter().try_for_each(|path| reading.add_file(path, &games, context))?;
            reading.rate(&spec.anchor, context)
        }))
    }
}
