//! Samples of self-play, for training a net elsewhere.

use std::path::PathBuf;

use parlour_agents::{Batcher, MAX_BATCH, Roster, read_net};
use parlour_core::text::thousands;
use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_selfplay::{Exported, Guide, SelfPlay, Settings, Trainer};
use serde_json::{Map, Value};

use crate::game_job::GameJob;
use crate::prepared::Prepared;
use crate::{Job, Registry};

const MAX_GAMES: u64 = 100_000;

/// What training would learn from some games of self-play.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[non_exhaustive]
pub struct SamplesSpec {
    /// The game, with its options.
    pub game: String,
    /// The number of games.
    pub games: u64,
    /// The weights file that plays, if not the built-in net. A game that has none begins with random weights.
    pub net: Option<PathBuf>,
    /// The name of the context's net that plays, instead of a weights file.
    pub function: Option<String>,
    /// The games that each thread keeps in progress for that net. The default is 512.
    pub batch: Option<usize>,
    /// Changes to the default settings of training.
    pub settings: Map<String, Value>,
    /// The seed.
    pub seed: u64,
}

impl Job for SamplesSpec {
    type Result = Exported;
    const NAME: &str = "samples";

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Self::Result>> {
        games.game(&self.game)?.prepare(self, context)
    }
}

impl GameJob for SamplesSpec {
    type Part = Prepared<Exported>;

    fn prepare_for<G: Roster>(&self, game: &G, context: &Context) -> Result<Self::Part> {
        let games = self.games;
        if !(1..=MAX_GAMES).contains(&games) {
            let most = thousands(MAX_GAMES);
            return Err(Error::usage(format!(
                "`games` must be from 1 to {most}, not {games}; for more, call again with another seed"
            )));
        }
        // A function can guide the generic teachers alone, and a game's own would give it other targets.
        let teacher = Settings::generic(game).to_map()["teacher"].take();
        // Samples describe turns, so the settings of a net that looks at afterstates do not suit them.
        let named = Map::from_iter([("teacher".into(), teacher), ("afterstates".into(), false.into())]);
        let named = named.into_iter().chain(self.settings.clone()).collect();
        let mut settings = Settings::defaults(game, &named, context)?;
        self.settings.iter().try_for_each(|(name, value)| settings.set(name, value, context))?;
        let selfplay = SelfPlay::for_game(game, settings, self.seed)?;
        let untrained = |_| Trainer::new(&selfplay, None).net(&selfplay);
        let guide = match (&self.function, &self.net, self.batch.unwrap_or(512)) {
            (Some(name), _, batch @ 1..=MAX_BATCH) => {
                Guide::Batched { batcher: Batcher::new(game, name, context)?, games_at_once: batch }
            }
            (Some(_), _, batch) => {
                return Err(Error::usage(format!("`batch` must be from 1 to {MAX_BATCH}, not {batch}")));
            }
            (None, Some(path), _) => Guide::Net(read_net(game, path, context)?),
            (None, None, _) => Guide::Net(game.built_in_net().unwrap_or_else(untrained)),
        };
        Ok(Prepared::reading(Sources::of(game, []).and_files(&self.net), move |context| {
            selfplay.export(&guide, games, context)
        }))
    }
}
