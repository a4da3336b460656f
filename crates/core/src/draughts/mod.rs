//! English draughts, and the household rules with the huff.

mod encode;
mod fen;
mod moves;
mod notation;
mod perft;
mod playout;
mod position;
mod square;
mod state;

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use serde_json::{Map, Value};

pub use moves::{Move, MoveKind};
pub use notation::{WrittenMove, joined_leaps};
pub use position::{Colour, Piece, Position};
pub use square::Square;
pub use state::{QUIET_LIMIT, State};

use crate::random::Rng;
use crate::{Game, Outcome, Result, Seat, Spec, Turn};

/// The game of draughts. Black is seat 0 and White seat 1, whoever moves first from a given position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draughts {
    /// A capture must be made and completed.
    English,
    /// A capture may be neglected or cut short, and the opponent answers: huff, compel or stand.
    Household,
}

impl Draughts {
    /// The rules that the options of a name such as `draughts:rules=household` ask for.
    pub fn from_spec(spec: &Spec) -> Result<Self> {
        spec.allow(&["rules"])?;
        let rules = spec.choice("rules", &[("english", Self::English), ("household", Self::Household)])?;
        Ok(rules.unwrap_or(Self::English))
    }
}

impl fmt::Display for Draughts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::English => "draughts",
            Self::Household => "draughts:rules=household",
        })
    }
}

impl Game for Draughts {
    type State = State;
    type View = State;
    type Move = Move;

    fn has_hidden_information(&self) -> bool {
        false
    }

    fn start(&self, _rng: &mut Rng) -> State {
        State::default()
    }

    #[inline(always)]
    fn to_move(&self, state: &State) -> Seat {
        state.position().turn() as Seat
    }

    #[inline(always)]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        state.outcome()
    }

    #[inline(always)]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        state.each_move(*self, |found| moves.push(found));
    }

    #[inline(always)]
    fn play(&self, state: &mut State, chosen: Move) {
        state.play(*self, chosen);
    }

    #[inline(always)]
    fn view<'a>(&self, state: &'a State, _seat: Seat) -> Cow<'a, State> {
        Cow::Borrowed(state)
    }

    fn sampler(&self, view: &State) -> impl Fn(&mut Rng) -> State {
        |_| view.clone()
    }

    #[inline(always)]
    fn is_repetition(&self, state: &State) -> bool {
        state.repeats() > 0 && state.offence().is_none() && !state.is_compelled()
    }

    #[inline(always)]
    fn is_tactical(&self, state: &State) -> bool {
        state.position().can_capture() || state.position().passed().can_capture()
    }

    #[inline(always)]
    fn has_plain_choice(&self, state: &State) -> bool {
        state.has_choice_of_steps()
    }

    /// The count of quiet plies keeps a line that repeats a position from repeating its key.
    #[inline(always)]
    fn transposition_key(&self, state: &State) -> Option<u64> {
        let is_plain = state.offence().is_none() && !state.is_compelled();
        is_plain.then(|| state.position().key().wrapping_add(state.quiet_plies() as u64))
    }

    fn write_start(&self, state: &State) -> String {
        state.position().to_string()
    }

    fn read_start(&self, text: &str) -> Result<State> {
        text.parse().map(State::new)
    }

    fn read_move(&self, written: &str, legal: &[Move]) -> Result<Move> {
        notation::read_move(written, legal)
    }

    fn split_moves(&self, written: &str) -> Vec<String> {
        notation::split_moves(written)
    }

    fn playout(&self, state: &State, rng: &mut Rng) -> Outcome {
        playout::playout(*self, state.clone(), rng)
    }

    /// English rules, so that no household game opens with a neglected capture.
    fn ballot(&self) -> Option<(&'static [&'static str], Self)> {
        /// The 156 openings that the American Checker Federation's three-move ballot allows.
        static DECK: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("three_move.txt").lines().collect());
        Some((&DECK, Self::English))
    }

    fn describe(&self, turn: &Turn<'_, Self>, request: &mut Map<String, Value>) {
        let start = turn.start.position();
        let start = if *start == Position::START { "B:W21-32:B1-12".to_owned() } else { start.to_string() };
        request.insert("start".into(), start.into());
        request.insert("position".into(), turn.view.position().to_string().into());
    }
}
