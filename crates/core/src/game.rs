//! What search, training and matches need to know of a game.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde_json::{Map, Value, json};

use crate::random::{Rng, below};
use crate::{Error, Outcome, Result, Seat, text};

/// The rules of a game, options included. `Display` writes its name as users type it.
///
/// Chance acts only in [`start`](Game::start), though a seat may [learn](Game::private_knowledge) of it later. Any seat
/// may move next, the same one again too. Every game ends, and until it does the seat to move has at least one legal
/// move.
pub trait Game: Clone + Display + Send + Sync + 'static {
    /// Everything about a game in progress, hidden or not.
    type State: Clone + Send + Sync;
    /// What one seat knows of a [`State`](Game::State). The state itself, if nothing is hidden.
    type View: Clone + Send + Sync;
    /// One ply. `Display` writes it in the game's notation, and `Ord` is the order in which people see lists.
    type Move: Copy + Ord + Hash + Debug + Display + Send + Sync;

    /// Whether a view holds less than the state.
    fn has_hidden_information(&self) -> bool;

    /// The error of a rule that has failed, as one that is written in Python may. From then on the game calls every
    /// state ended, so that searches return at once and pay nothing for the check. [`Playing`](crate::Playing) asks
    /// after each turn, and the error ends the job.
    #[inline(always)]
    fn failure(&self) -> Option<Error> {
        None
    }

    /// If the rules are a script of the user's, as in Python, a digest of it. Stored work is then refused once that has
    /// changed. Since an interpreter runs one thread at a time, and slowly, only one thread plays the games, and
    /// matches spend no playouts on measuring luck.
    fn script_fingerprint(&self) -> Option<&str> {
        None
    }

    /// The number of seats, at most [`MAX_SEATS`](crate::MAX_SEATS).
    fn seats(&self) -> usize {
        2
    }

    /// The number of sides. Seat `s` plays for side `s % sides`.
    fn sides(&self) -> usize {
        self.seats()
    }

    /// The side that `seat` plays for.
    fn side(&self, seat: Seat) -> usize {
        seat % self.sides()
    }

    /// Sets up or deals a new game.
    fn start(&self, rng: &mut Rng) -> Self::State;

    /// The seat whose turn it is.
    fn to_move(&self, state: &Self::State) -> Seat;

    /// How the game ended, if it has.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// What `seat` has won in a game that has ended, or lost if that is negative. Partners get the same. A game that is
    /// played for points gives them here, and has a [`payoff_scale`](Game::payoff_scale). Any other pays +1, 0 or -1.
    fn payoff(&self, state: &Self::State, seat: Seat) -> f64 {
        self.outcome(state).map_or(0.0, |outcome| outcome.verdict(seat).value().into())
    }

    /// If the game is played for points, the payoff that searches and nets count as a value of 1. Few games should pay
    /// more, since a net's values end there. It is also what a forfeit costs in a match.
    #[inline(always)]
    fn payoff_scale(&self) -> Option<f32> {
        None
    }

    /// The payoff of `seat` as a value, in a `state` that has ended with `outcome`.
    #[inline(always)]
    fn scaled_payoff(&self, state: &Self::State, outcome: Outcome, seat: Seat) -> f32 {
        match self.payoff_scale() {
            None => outcome.verdict(seat).value(),
            Some(scale) => self.payoff(state, seat) as f32 / scale,
        }
    }

    /// Replaces the contents of `moves` with the legal moves of a game that has not ended. The list and its
    /// order depend only on what the seat to move knows.
    fn legal_moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    /// Completes the notation of the legal `moves`, in a game where that depends on the state and would slow a search.
    /// Whatever shows moves to people calls it.
    #[inline(always)]
    fn name_moves(&self, _state: &Self::State, _moves: &mut [Self::Move]) {}

    /// Plays a legal move.
    fn play(&self, state: &mut Self::State, chosen: Self::Move);

    /// What `seat` knows.
    fn view<'a>(&self, state: &'a Self::State, seat: Seat) -> Cow<'a, Self::View>;

    /// The view of `seat` with nothing hidden, for agents that [see all](crate::Agent::sees_all).
    fn open_view<'a>(&self, state: &'a Self::State, seat: Seat) -> Cow<'a, Self::View> {
        self.view(state, seat)
    }

    /// A number for what `seat` has learnt since the start that the moves do not tell, such as the tiles that it drew.
    /// Where one view at the start and one list of moves can lead to two views, their numbers must differ, or a search
    /// would take them for one position.
    #[inline(always)]
    fn private_knowledge(&self, _state: &Self::State, _seat: Seat) -> u64 {
        0
    }

    /// A source of states that fit `view`, each equally likely.
    fn sampler(&self, view: &Self::View) -> impl Fn(&mut Rng) -> Self::State;

    /// Writes a starting state, such as a FEN or a deal.
    fn write_start(&self, state: &Self::State) -> String;

    /// Reads what [`write_start`](Game::write_start) wrote.
    fn read_start(&self, text: &str) -> Result<Self::State>;

    /// The starting state from which `history` led to `state`. With it, a search can weigh hidden states by
    /// how well they explain the moves so far.
    fn rewind(&self, _state: &Self::State, _history: &[Self::Move]) -> Option<Self::State> {
        None
    }

    /// Whether this position has stood before. A search may then score it as a draw.
    fn is_repetition(&self, _state: &Self::State) -> bool {
        false
    }

    /// Whether a move or two may change the balance, as when a capture is threatened. An evaluator judges such a
    /// state badly, so a net's search of a game with nothing hidden looks past it at once.
    fn is_tactical(&self, _state: &Self::State) -> bool {
        false
    }

    /// Whether it is plain at a glance that the game goes on with two legal moves or more. A search then lists them
    /// only if it comes back. False is always right.
    #[inline(always)]
    fn has_plain_choice(&self, _state: &Self::State) -> bool {
        false
    }

    /// A hash that lets a search see when two lines of play meet, in a game with nothing hidden. States with the same
    /// key must have the same moves in the same order and the same prospects, and no line may reach a key twice.
    fn transposition_key(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// The legal moves in a new, sorted list, which is empty once the game has ended.
    fn moves(&self, state: &Self::State) -> Vec<Self::Move> {
        let mut moves = Vec::new();
        if self.outcome(state).is_none() {
            self.legal_moves(state, &mut moves);
            self.name_moves(state, &mut moves);
        }
        moves.sort();
        moves
    }

    /// Finds the one of `legal` that `written` names, or says why there is none. Letter case counts only where it
    /// tells two moves apart.
    fn read_move(&self, written: &str, legal: &[Self::Move]) -> Result<Self::Move> {
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let typed = spaced(written);
        let find = |fits: fn(&str, &str) -> bool| {
            legal.iter().find(|known| fits(&spaced(&known.to_string()), &typed))
        };
        let named = find(str::eq).or_else(|| find(str::eq_ignore_ascii_case));
        named.copied().ok_or_else(|| illegal_move(written, legal))
    }

    /// Splits a list of moves as a person types it.
    fn split_moves(&self, written: &str) -> Vec<String> {
        written.split_whitespace().map(str::to_owned).collect()
    }

    /// Plays a written list of moves on `state` and returns them. An error gives the move's place in the list.
    fn play_written(&self, state: &mut Self::State, written: &str) -> Result<Vec<Self::Move>> {
        let mut history = Vec::new();
        for (index, word) in self.split_moves(written).iter().enumerate() {
            let chosen = self.read_move(word, &self.moves(state));
            let chosen = chosen.map_err(|error| error.at(format_args!("move {}", index + 1)))?;
            self.play(state, chosen);
            history.push(chosen);
        }
        Ok(history)
    }

    /// Plays uniformly random moves to the end.
    fn playout(&self, state: &Self::State, rng: &mut Rng) -> Outcome {
        play_randomly(self, &mut state.clone(), rng)
    }

    /// The [scaled payoff](Game::scaled_payoff) of `seat` after uniformly random moves to the end.
    #[inline]
    fn playout_payoff(&self, state: &Self::State, seat: Seat, rng: &mut Rng) -> f32 {
        if self.payoff_scale().is_none() {
            return self.playout(state, rng).verdict(seat).value();
        }
        let mut state = state.clone();
        let outcome = play_randomly(self, &mut state, rng);
        self.scaled_payoff(&state, outcome, seat)
    }

    /// The openings from which tournaments of this game are played, one list of moves to a line, and the rules
    /// under which random moves are added to them.
    fn ballot(&self) -> Option<(&'static [&'static str], Self)> {
        None
    }

    /// The rules of the games after the first, if this game is dealt and is played in [series](crate::Series).
    fn later_in_series(&self) -> Option<Self> {
        None
    }

    /// Adds the game's own keys to a request of the engine protocol. It may give its own `history`.
    fn describe(&self, _turn: &Turn<'_, Self>, _request: &mut Map<String, Value>) {}
}

/// All that an agent is told when it must move. It holds views, never a state, so an agent cannot cheat.
pub struct Turn<'a, G: Game> {
    /// The rules.
    pub game: &'a G,
    /// The seat to move.
    pub seat: Seat,
    /// What the seat knows now.
    pub view: &'a G::View,
    /// What it knew before the first move of `history`.
    pub start: &'a G::View,
    /// Every move since `start`, by any seat.
    pub history: &'a [G::Move],
    /// The moves to choose from: never empty, and fewer than the rules allow when a law of the table binds.
    pub legal: &'a [G::Move],
}

impl<G: Game> Turn<'_, G> {
    /// This turn as a request of the engine protocol, without `ms`.
    pub fn request(&self) -> Map<String, Value> {
        let written = |moves: &[G::Move]| moves.iter().map(ToString::to_string).collect::<Value>();
        let mut request = Map::new();
        request.insert("game".into(), json!(self.game.to_string()));
        request.insert("seat".into(), json!(self.seat));
        self.game.describe(self, &mut request);
        request.entry("history").or_insert_with(|| written(self.history));
        let mut legal = self.legal.to_vec();
        legal.sort();
        request.insert("legal".into(), written(&legal));
        request
    }
}

pub(crate) fn play_randomly<G: Game>(game: &G, state: &mut G::State, rng: &mut Rng) -> Outcome {
    let mut moves = Vec::with_capacity(32);
    loop {
        if let Some(outcome) = game.outcome(state) {
            return outcome;
        }
        game.legal_moves(state, &mut moves);
        game.play(state, moves[below(rng, moves.len())]);
    }
}

pub(crate) fn illegal_move(written: &str, legal: &[impl Display + Ord]) -> Error {
    let mut legal: Vec<_> = legal.iter().collect();
    legal.sort();
    let written = text::quote(written);
    Error::usage(if legal.is_empty() {
        format!("{written} comes after the end of the game")
    } else {
        format!("{written} is not legal here; the legal moves are {}", text::list(legal))
    })
}
