//! What the `net` agents of all games share: the weights, and the options of the tree search.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parlour_core::{Budget, Encode, Error, Player, Result, Spec};
use parlour_jobs::Context;
use parlour_mcts::{Searcher, Tuning};
use parlour_net::{LARGEST_FILE, Net, NetEvaluator, QuantisedNet};

use crate::{Roster, options};

pub(crate) const DEFAULT_SIMS: u32 = 800;

/// The contents of the weights file at `path`.
pub fn read_weights(path: &Path, context: &Context) -> Result<Vec<u8>> {
    if path.is_dir() && !context.files.contains_key(path) {
        let (folder, file) = (path.display(), path.join("latest.safetensors"));
        return Err(Error::usage(format!("{folder} is a folder; a run's weights are {}", file.display())));
    }
    context.read(path, LARGEST_FILE)
}

/// The net in the file at `path`, if it can play `game`.
pub fn read_net<G: Encode>(game: &G, path: &Path, context: &Context) -> Result<Net> {
    let net =
        Net::from_bytes(&read_weights(path, context)?).and_then(|net| net.check_game(game).map(|()| net));
    net.map_err(|error| error.at(path.display()))
}

pub(crate) struct NetOptions {
    pub net: Arc<QuantisedNet>,
    budget: Budget,
    files: Vec<PathBuf>,
    /// The game that the net learnt, if that is not the one that it plays.
    pub other_game: Option<String>,
    tuning: Tuning,
    stop: Arc<AtomicBool>,
}

impl NetOptions {
    /// Reads the options of `net`, among which may also be the game's `own_keys`.
    pub fn read<G: Roster>(game: &G, spec: &Spec, own_keys: &[&str], context: &Context) -> Result<Self> {
        spec.allow(&[&["path", "sims", "ms", "tc"], own_keys, &options::TUNING].concat())?;
        let budget = options::budget(game, spec, "sims", 0..=options::MAX_SIMS)?
            .unwrap_or(Budget::Count(DEFAULT_SIMS));
        let tuning = options::tuning(game, spec, Tuning::NET, context)?;
        let path = spec.text("path").map(PathBuf::from);
        let net = path.as_ref().map_or_else(|| game.built_in_net(), |path| read_net(game, path, context))?;
        Ok(Self {
            net: QuantisedNet::new(&net),
            budget,
            files: path.into_iter().collect(),
            other_game: (!net.has_learnt(game)).then_some(net.origin.game),
            tuning,
            stop: context.stop.clone(),
        })
    }

    /// The player that uses the tree search.
    pub fn player<G: Encode>(&self, name: &str) -> Player<G> {
        let Self { budget, tuning, .. } = *self;
        let (net, stop) = (self.net.clone(), self.stop.clone());
        let agent =
            move || Searcher::new(NetEvaluator::new(net.clone()), tuning, budget).stopped_by(stop.clone());
        self.described(Player::new(name, agent), if budget == Budget::Count(0) { "none" } else { "tree" })
    }

    /// `player`, with what results must say of its net and its `search`.
    pub fn described<G: Encode>(&self, player: Player<G>, search: &'static str) -> Player<G> {
        let player = player.with_files(self.files.clone()).with_search(search);
        match &self.other_game {
            Some(learnt) => player.with_stand_in(learnt),
            None => player,
        }
    }
}
