//! What the players agree on before a series.

use parlour_core::draughts::Draughts;
use parlour_core::{Error, Result, Series, Spec, text};
use serde::{Deserialize, Serialize};

use crate::agent;
use crate::game::TableGame;

const MAX_NAME_CHARS: usize = 40;

/// A person, or an agent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Participant {
    /// Left empty, it is made up.
    pub name: String,
    /// A level or an agent's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The player's own seed for the shuffle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shuffle: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SessionConfig {
    /// The game as the series began, which law 7 may since have changed.
    #[serde(rename = "series")]
    pub game: TableGame,
    /// In the order of their seats in the first game, unless a law seats them.
    pub players: Vec<Participant>,
    pub laws: bool,
    /// Whether each game starts with consent to advice.
    pub consent: bool,
    /// How many tiles each shuffle exposes.
    pub expose: usize,
    /// The score that ends the series, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
}

/// The score that a series of `game` is played to, unless the players agree on another.
pub(crate) fn usual_target(game: TableGame) -> Option<u32> {
    matches!(game, TableGame::Dominoes(game) if game.for_points()).then_some(100)
}

/// The game that `name` stands for. The laws bring the huff with them, unless the name chooses its rules.
pub(crate) fn game_named(name: &str, laws: bool) -> Result<TableGame> {
    let game: TableGame = name.parse()?;
    let huff = laws && !game.is_dominoes() && name.parse::<Spec>()?.text("rules").is_none();
    Ok(if huff { TableGame::Draughts(Draughts::Household) } else { game })
}

impl SessionConfig {
    pub fn seats(&self) -> usize {
        self.game.seats()
    }

    pub fn is_dominoes(&self) -> bool {
        self.game.is_dominoes()
    }

    pub fn people(&self) -> Vec<usize> {
        (0..self.players.len()).filter(|&player| self.players[player].agent.is_none()).collect()
    }

    /// The same configuration, checked, with a printable name of its own for every player.
    pub(super) fn checked(mut self) -> Result<Self> {
        let game = self.game;
        let seats = game.seats();
        let given = self.players.len();
        if given != seats {
            return Err(Error::usage(format!("{game} has {seats} seats, and there are {given} players")));
        }
        let shuffled = self.players.iter().any(|player| player.shuffle.is_some());
        if !self.is_dominoes() && (self.expose > 0 || shuffled) {
            return Err(Error::usage("draughts has no tiles to shuffle or expose"));
        }
        if self.expose > 28 {
            return Err(Error::usage(format!("0 to 28 tiles can be exposed, not {}", self.expose)));
        }
        self.target.map(Series::check_target).transpose()?;
        for index in 0..seats {
            let name = printable(&self.name_for(index), MAX_NAME_CHARS);
            let is_taken =
                self.players[..index].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&name));
            if is_taken && self.players[index].agent.is_none() {
                return Err(Error::usage(format!("two players are called {}", text::quote(&name))));
            }
            self.players[index].name = name;
        }
        Ok(self)
    }

    /// The name that a player was given, or else one that tells it from the others.
    fn name_for(&self, index: usize) -> String {
        let Participant { name, agent, .. } = &self.players[index];
        let has_twin = self.players.iter().filter(|other| other.agent == *agent).count() > 1;
        let number = index + 1;
        match (agent, has_twin) {
            _ if !name.trim().is_empty() => name.trim().to_owned(),
            (None, false) => "You".into(),
            (None, true) => format!("Player {number}"),
            (Some(level), false) if agent::level(level).is_some() => format!("Parlour ({level})"),
            (Some(level), true) if agent::level(level).is_some() => format!("Parlour {number} ({level})"),
            (Some(agent), false) => agent.clone(),
            (Some(agent), true) => format!("{} #{number}", printable(agent, MAX_NAME_CHARS - 3)),
        }
    }
}

/// A name may come from a file, and must not steer a terminal.
pub(super) fn printable(name: &str, longest: usize) -> String {
    name.chars().take(longest).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}
