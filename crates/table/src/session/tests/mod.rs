//! Each law is broken here, and its penalty seen.

mod dominoes;
mod draughts;
mod drawing;
mod series;

use parlour_core::Result;
use parlour_jobs::Context;

use super::config::{Participant, SessionConfig, game_named};
use super::state::Session;
use crate::action::Action;
use crate::agent::AnyAgent;
use crate::game::TableGame;
use crate::snapshot::{Board, DominoesBoard, DraughtsBoard};

/// Levels stand for a quick agent here.
fn make_agent(game: TableGame, name: &str) -> Result<AnyAgent> {
    AnyAgent::new(
        game,
        if crate::agent::level(name).is_some() { "mcts:sims=20" } else { name },
        &Context::default(),
    )
}

/// `players` names people with a capital letter and agents without.
fn config(game: &str, players: &str, laws: bool) -> SessionConfig {
    let participant = |name: &str| match name.starts_with(char::is_uppercase) {
        true => Participant { name: name.into(), ..Participant::default() },
        false => Participant { agent: Some(name.into()), ..Participant::default() },
    };
    let players = players.split(' ').map(participant).collect();
    SessionConfig {
        game: game_named(game, laws).unwrap(),
        players,
        laws,
        consent: false,
        expose: 0,
        target: None,
    }
}

fn dealt(config: SessionConfig, seed: u64) -> Session {
    Session::new(config, seed, &make_agent).unwrap()
}

/// A table with the players in their order at a given position or deal.
fn set(game: &str, players: &str, laws: bool, start: &str) -> Session {
    let mut session = dealt(config(game, players, laws), 0);
    session.set_up(start, &[]).unwrap();
    session
}

impl Session {
    #[track_caller]
    fn does(&mut self, player: usize, action: Action) {
        self.act(Some(player), &action).unwrap();
        if action == Action::Hint {
            self.let_agents_move();
        }
    }

    /// The reason for a refusal, which must have changed nothing.
    #[track_caller]
    fn refuses(&mut self, player: usize, action: Action) -> String {
        let before = self.seen();
        let refusal = self.act(Some(player), &action).expect_err("a refusal");
        assert_eq!(self.seen(), before);
        refusal.to_string()
    }

    /// Plays each move for whichever person is to move.
    #[track_caller]
    fn plays(&mut self, moves: &str) {
        moves.split(' ').for_each(|text| self.does(self.snapshot().turn.unwrap(), Action::play(text)));
    }

    fn let_agents_move(&mut self) {
        while let Some(search) = self.due_search().unwrap() {
            self.apply(search.run()).unwrap();
        }
    }

    /// All that a screen is sent.
    fn seen(&self) -> String {
        serde_json::to_string(&self.snapshot()).unwrap()
    }

    fn ruling(&self) -> String {
        self.snapshot().notices.last().map(ToString::to_string).unwrap_or_default()
    }

    fn history(&self) -> String {
        self.snapshot().moves.iter().map(|ply| ply.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn scores(&self) -> Vec<f64> {
        self.snapshot().players.iter().map(|player| player.score).collect()
    }

    fn tiles(&self) -> DominoesBoard {
        let Board::Dominoes(board) = self.snapshot().board else { panic!("this is draughts") };
        board
    }

    fn men(&self) -> DraughtsBoard {
        let Board::Draughts(board) = self.snapshot().board else { panic!("this is dominoes") };
        board
    }
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "`{part}` is not in: {}", text.as_ref());
}
