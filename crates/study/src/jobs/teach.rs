//! A small strategy from a solved game of dominoes.

use std::path::PathBuf;

use parlour_agents::{read_strategy, strategy_file};
use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use parlour_equilibrium::{Strategy, teach};
use parlour_jobs::stored::{Checkpoint, Layout, Manifest, Restored, RunFolder, Sources};
use parlour_jobs::{Context, decode, encode};
use parlour_net::Net;
use parlour_report::{Cell, Section};
use parlour_storage::envelope::Envelope;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::equilibrium::read_net;
use super::exploit::two_handed;
use crate::output::Headline;
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry, StepRole};

const ENVELOPE: Envelope = Envelope { name: "lesson", version: 1 };
const LAYOUT: Layout = Layout { writes: |_| true, refusal: Error::usage, older: None };
const MAX_MEGABYTES: f64 = 200.0;

const EXAMPLES: &str = "\
Examples:
  parlour equilibrium dominoes:hand=4 --out runs/four --gap 0.0005
  parlour train dominoes:hand=4 --out runs/net --seconds 60
  parlour teach dominoes:hand=4 --solution runs/four --net runs/net/latest.safetensors --megabytes 3 --out runs/small";

/// Make a small dominoes strategy from a net and a solved game
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[command(after_help = EXAMPLES)]
pub struct TeachSpec {
    /// Dominoes for two, with up to five tiles
    pub game: String,
    /// The table that `parlour equilibrium` made of it: the run's folder or its strategy file
    #[arg(long, value_name = "DIR")]
    pub solution: PathBuf,
    /// The net whose worst moves are corrected: a weights file, or a strategy that has a net
    #[arg(long, value_name = "FILE")]
    pub net: PathBuf,
    /// The most that the strategy's file may take, in millions of bytes
    #[arg(long, value_name = "N")]
    pub megabytes: f64,
    /// The folder of the strategy
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

/// A strategy that has been taught.
pub struct TeachResult {
    game: String,
    strategy: PathBuf,
    lesson: Lesson,
}

#[derive(Serialize, Deserialize)]
struct Lesson {
    bytes: u64,
    corrections: u64,
    saved: f64,
}

impl Job for TeachSpec {
    type Result = TeachResult;
    const NAME: &str = "teach";
    const STEP: StepRole = StepRole {
        player_file: Some(Strategy::FILE),
        reference_keys: &["solution", "net"],
        ..StepRole::PLAIN
    };

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<TeachResult>> {
        let game = two_handed(&self.game, games)?;
        if !(0.0..=MAX_MEGABYTES).contains(&self.megabytes) {
            let reason = format!("megabytes must be from 0 to {MAX_MEGABYTES}, not {}", self.megabytes);
            return Err(Error::usage(reason).about("megabytes"));
        }
        let (net_file, net) = read_net(&game, &self.net, context).map_err(|error| error.about("net"))?;
        let spec = Self { game: game.to_string(), ..self.clone() };
        let sources = Sources::default().and_files([strategy_file(&self.solution, context), net_file]);
        Ok(Prepared::reading(sources.clone(), move |context| spec.work(&game, &net, &sources, context)))
    }
}

impl TeachSpec {
    fn work(&self, game: &Dominoes, net: &Net, sources: &Sources, context: &Context) -> Result<TeachResult> {
        let manifest = Manifest::of("lesson", self, &["out"]).reading(sources, context)?;
        let folder = RunFolder::open(&self.out, &LAYOUT, manifest, context)?;
        let (mut checkpoint, restored) = Checkpoint::open(&folder, ENVELOPE, &[Strategy::FILE])?;
        let strategy = folder.path().join(Strategy::FILE);
        let lesson = match restored {
            Restored::State(state) if strategy.exists() => decode(&state)?,
            _ => {
                let (_, solution) =
                    read_strategy(game, &self.solution, context).map_err(|error| error.about("solution"))?;
                let is_net = || {
                    Error::usage(format!("{} holds a net, not a table", self.solution.display()))
                        .about("solution")
                };
                let mut table = solution.into_table(game).ok_or_else(is_net)?;
                let taught = teach(&mut table, net, (self.megabytes * 1e6) as usize, context)?;
                let lesson = Lesson {
                    bytes: taught.file.len() as u64,
                    corrections: taught.corrections as u64,
                    saved: taught.saved,
                };
                checkpoint.save(encode(&lesson)?, &[(Strategy::FILE, &taught.file)])?;
                lesson
            }
        };
        Ok(TeachResult { game: self.game.clone(), strategy, lesson })
    }
}

impl Present for TeachResult {
    fn output(&self) -> Output {
        const SAVED: &str = "Score that they save";
        let Lesson { bytes, corrections, saved } = self.lesson;
        let section = Section::new(format!("A strategy taught from the solution of {}", self.game))
            .figure("Corrections of the net", Cell::count(corrections))
            .figure(SAVED, Cell::percent_to(saved, 3))
            .figure("Bytes", Cell::count(bytes));
        let strategy = self.strategy.to_string_lossy();
        let json = json!({ "game": self.game, "corrections": corrections, "saved": saved, "bytes": bytes, "strategy": strategy });
        let mut output = Output::of(json, vec![section]).with_headline(Headline::share(SAVED, saved));
        output.text += &format!("\nStrategy: {strategy}");
        output
    }
}
