//! What a run is to do.

use std::path::{Path, PathBuf};

use parlour_agents::Roster;
use parlour_core::{Encode, Error, Game, Player, Result, text};
use parlour_net::{Net, Shape};
use parlour_report::metrics::EARLIER_SELF;

use crate::{SelfPlay, Totals};

/// The budget of a run, however often it is resumed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// Games of self-play. The weights then depend on nothing but the seed and the settings.
    Games(u64),
    /// Seconds on the clock.
    Seconds(f64),
}

impl Length {
    /// The work done and the whole of it, in one unit.
    pub(crate) fn progress(self, totals: &Totals) -> (u64, u64) {
        match self {
            Self::Games(games) => (totals.games, games),
            Self::Seconds(seconds) => ((totals.seconds * 1000.0) as u64, (seconds * 1000.0) as u64),
        }
    }
}

/// What a new run starts from, if not from random weights.
pub enum Start {
    /// Another net.
    Weights {
        /// That net.
        net: Box<Net>,
        /// The CRC-32 of its file, by which the run knows it.
        checksum: u32,
    },
    /// A file of games, whose moves and results it learns first.
    Records(PathBuf),
}

impl Start {
    /// The net in the `bytes` of a weights file, if it can be trained on `game`.
    pub fn from_weights(bytes: &[u8], game: &impl Encode) -> Result<Self> {
        let net = Net::from_bytes(bytes)?;
        net.check_shape(game)?;
        Ok(Self::Weights { net: net.into(), checksum: crc32fast::hash(bytes) })
    }
}

/// What to train.
#[non_exhaustive]
pub struct Plan<G: Game> {
    /// The game, the settings and the seed.
    pub selfplay: SelfPlay<G>,
    /// The run's folder.
    pub folder: PathBuf,
    /// Its budget.
    pub length: Length,
    /// With none, a new run starts from random weights, and a stored one resumes whatever it started from.
    pub start: Option<Start>,
    /// The fixed players to be measured against.
    pub opponents: Vec<Player<G>>,
    /// Whether to write TensorBoard's event files into the folder.
    pub tensorboard: bool,
}

impl<G: Roster> Plan<G> {
    /// A run from random weights that is measured only against itself.
    pub fn new(selfplay: SelfPlay<G>, folder: &Path, length: Length) -> Self {
        Self {
            selfplay,
            folder: folder.into(),
            length,
            start: None,
            opponents: Vec::new(),
            tensorboard: false,
        }
    }

    /// Refuses what can be known to be wrong before any work.
    pub fn check(&self) -> Result<()> {
        let SelfPlay { game, settings, .. } = &self.selfplay;
        settings.check()?;
        settings.check_net(game)?;
        settings.check_teacher(game)?;
        let mut names = vec![EARLIER_SELF];
        for name in self.opponents.iter().map(Player::name) {
            if names.contains(&name) {
                let refusal =
                    format!("two opponents are called {}; give one another `name`", text::quote(name));
                return Err(Error::usage(refusal).about("settings.opponents"));
            }
            names.push(name);
        }
        match &self.start {
            Some(Start::Weights { net, .. }) => self.check_start(net).map_err(|error| error.about("from")),
            _ => Ok(()),
        }
    }

    fn check_start(&self, net: &Net) -> Result<()> {
        let SelfPlay { game, settings, .. } = &self.selfplay;
        net.check_shape(game)?;
        let Shape { hidden, head, .. } = net.shape();
        let needs = if net.shape().has_afterstates() != settings.afterstates {
            format!("afterstates = {}", !settings.afterstates)
        } else if hidden > settings.hidden || head > settings.head {
            format!("hidden = {hidden} and head = {head}, or more")
        } else if net.phases().count() > 1 && *net.phases() != settings.phases(game)? {
            format!("phases = {}", serde_json::json!(net.phases().lists()))
        } else if net.layers() > settings.layers {
            format!("layers = {} or more", net.layers())
        } else {
            return Ok(());
        };
        Err(Error::usage(format!("the net to start from needs {needs}")))
    }
}
