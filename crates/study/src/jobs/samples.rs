//! Samples of self-play, for training a net elsewhere.

use std::path::PathBuf;

use parlour_agents::{Roster, read_net};
use parlour_core::text::thousands;
use parlour_core::{Context, Error, Result};
use parlour_net::Samples;
use parlour_selfplay::{SelfPlay, Settings};
use serde_json::{Map, Value};

use crate::prepared::Prepared;

const MAX_GAMES: u64 = 100_000;

/// What training would learn from some games of self-play.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[non_exhaustive]
pub struct SamplesSpec {
    /// The game, with its options.
    pub game: String,
    /// The number of games.
    pub games: u64,
    /// The weights file that plays, if not the built-in net.
    pub net: Option<PathBuf>,
    /// Changes to the default settings of training.
    pub settings: Map<String, Value>,
    /// The seed.
    pub seed: u64,
}

/// Samples, with the sizes of their game's encoding.
#[non_exhaustive]
pub struct SamplesResult {
    /// One for each turn that had a choice.
    pub samples: Samples,
    /// The game's inputs.
    pub inputs: usize,
    /// The features that describe each move.
    pub features_per_move: usize,
}

impl SamplesSpec {
    pub(crate) fn prepare_for<G: Roster>(
        &self,
        game: &G,
        context: &Context,
    ) -> Result<Prepared<SamplesResult>> {
        let games = self.games;
        if !(1..=MAX_GAMES).contains(&games) {
            let most = thousands(MAX_GAMES);
            return Err(Error::usage(format!(
                "`games` must be from 1 to {most}, not {games}; for more, call again with another seed"
            )));
        }
        let net =
            self.net.as_ref().map_or_else(|| game.built_in_net(), |path| read_net(game, path, context))?;
        let mut settings = Settings::defaults::<G>();
        self.settings.iter().try_for_each(|(name, value)| settings.set(name, value))?;
        let selfplay = SelfPlay::for_game(game, settings, self.seed)?;
        Ok(Prepared::new([Vec::from_iter(self.net.clone()), Vec::new()], move |context| {
            let (samples, _) = selfplay.play(&net, 0..games, context)?;
            Ok(SamplesResult { samples, inputs: G::INPUTS, features_per_move: G::FEATURES_PER_MOVE })
        }))
    }
}
