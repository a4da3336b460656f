//! Each law is broken here, and its penalty seen.

mod dominoes;
mod draughts;
mod series;

use parlour_core::{AnyGame, Context, Result};

use super::{Entrant, Table, Terms, game_named};
use crate::action::Action;
use crate::mind::Mind;
use crate::scene::{Board, DominoesBoard, DraughtsBoard};

/// Levels stand for a quick agent here.
fn hire(game: AnyGame, name: &str) -> Result<Mind> {
    Mind::new(
        game,
        if crate::mind::level(name).is_some() { "mcts:sims=20" } else { name },
        &Context::default(),
    )
}

/// `players` names people with a capital letter and agents without.
fn terms(game: &str, players: &str, laws: bool) -> Terms {
    let entrant = |name: &str| match name.starts_with(char::is_uppercase) {
        true => Entrant { name: name.into(), ..Entrant::default() },
        false => Entrant { agent: Some(name.into()), ..Entrant::default() },
    };
    let players = players.split(' ').map(entrant).collect();
    Terms { game: game_named(game, laws).unwrap(), players, laws, consent: false, expose: 0 }
}

fn dealt(terms: Terms, seed: u64) -> Table {
    Table::new(terms, seed, &hire).unwrap()
}

/// A table with the players in their order at a given position or deal.
fn set(game: &str, players: &str, laws: bool, start: &str) -> Table {
    let mut table = dealt(terms(game, players, laws), 0);
    table.set_up(start, &[]).unwrap();
    table
}

impl Table {
    #[track_caller]
    fn does(&mut self, player: usize, action: Action) {
        if let Some(thought) = self.act(Some(player), &action).unwrap() {
            self.conclude(thought.think()).unwrap();
        }
    }

    /// The reason for a refusal, which must have changed nothing.
    #[track_caller]
    fn refuses(&mut self, player: usize, action: Action) -> String {
        let before = self.seen();
        let refusal = self.act(Some(player), &action).err().expect("a refusal");
        assert_eq!(self.seen(), before);
        refusal.to_string()
    }

    /// Plays each move for whichever person is to move.
    #[track_caller]
    fn plays(&mut self, moves: &str) {
        moves.split(' ').for_each(|text| self.does(self.scene().turn.unwrap(), Action::play(text)));
    }

    fn let_agents_move(&mut self) {
        while let Some(thought) = self.agents_thought().unwrap() {
            self.conclude(thought.think()).unwrap();
        }
    }

    /// All that a screen is sent.
    fn seen(&self) -> String {
        serde_json::to_string(&self.scene()).unwrap()
    }

    fn ruling(&self) -> String {
        self.scene().notices.last().map(ToString::to_string).unwrap_or_default()
    }

    fn history(&self) -> String {
        self.scene().moves.iter().map(|ply| ply.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn scores(&self) -> Vec<f64> {
        self.scene().players.iter().map(|player| player.score).collect()
    }

    fn tiles(&self) -> DominoesBoard {
        let Board::Dominoes(board) = self.scene().board else { panic!("this is draughts") };
        board
    }

    fn men(&self) -> DraughtsBoard {
        let Board::Draughts(board) = self.scene().board else { panic!("this is dominoes") };
        board
    }
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "`{part}` is not in: {}", text.as_ref());
}
