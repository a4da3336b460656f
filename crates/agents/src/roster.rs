//! What a game brings to the workbench besides its rules.

use std::path::Path;
use std::sync::Arc;

use parlour_core::{Agent, Encode, Error, Game, Player, Result, Seat, Spec, Turn, Verdict, random};
use parlour_jobs::Context;
use parlour_net::{Net, QuantisedNet};
use serde_json::{Map, Value};

/// Knows how some states end under best play: the verdict for the seat to move, and the plies to go.
pub type Oracle<G> = Arc<dyn Fn(&<G as Game>::State) -> Option<(Verdict, u32)> + Send + Sync>;

/// Makes an agent that searches with a net, given a depth and a number of nodes. With 0 nodes it searches to that depth
/// and its analysis values every move. Otherwise its analysis values only the best.
pub type DepthSearch<G> = fn(Arc<QuantisedNet>, u32, u64) -> Box<dyn Agent<G>>;

/// Some situations, and the choices that can be made in each.
pub struct Situations<G: Game> {
    /// Each situation's name, with the names of its choices.
    pub names: &'static [(&'static str, &'static [&'static str])],
    /// The situation and the choice that a move is, if it is one.
    pub classify: Classifier<G>,
}

type Classifier<G> = fn(&<G as Game>::State, <G as Game>::Move) -> Option<(usize, usize)>;

/// What one seat knows of a game.
pub enum Known<G: Game> {
    /// It is the seat's turn.
    Turn {
        /// Its view before the first move.
        start: G::View,
        /// Its view now.
        view: G::View,
        /// The moves between.
        history: Vec<G::Move>,
        /// Its legal moves.
        legal: Vec<G::Move>,
    },
    /// It is the turn of this other seat.
    Waiting(Seat),
    /// The game is over.
    Over {
        /// The seat's verdict, if it can tell that.
        verdict: Option<Verdict>,
        /// What to tell someone who may not expect the end.
        note: Option<String>,
    },
}

/// What the seat to move has been told of a game.
#[derive(Clone)]
pub struct Told<G: Game> {
    /// Its view before the first move.
    pub start: G::View,
    /// Its view now.
    pub view: G::View,
    /// The moves between.
    pub history: Vec<G::Move>,
}

impl<G: Game> Told<G> {
    /// That seat, and its legal moves in the rules' order. There are none if the game is over.
    pub fn choices(&self, game: &G) -> (Seat, Vec<G::Move>) {
        let (state, mut legal) = (game.sampler(&self.view)(&mut random::stream(0, 0, 0)), Vec::new());
        if game.outcome(&state).is_none() {
            game.legal_moves(&state, &mut legal);
            game.name_moves(&state, &mut legal);
        }
        (game.to_move(&state), legal)
    }

    /// Its turn.
    pub fn turn<'a>(&'a self, game: &'a G, seat: Seat, legal: &'a [G::Move]) -> Turn<'a, G> {
        Turn { game, seat, view: &self.view, start: &self.start, history: &self.history, legal }
    }
}

/// A game's own agents and built-in net. Every item has a default, so `impl Roster for MyGame {}` is enough to get the
/// agents `random`, `mcts`, `net:path=FILE` and `engine`.
pub trait Roster: Encode {
    /// The names of the agents that [`own_player`](Self::own_player) adds.
    fn own_agents(&self) -> &[&str] {
        &[]
    }

    /// The agents that a training run is measured against, unless its settings name others.
    fn opponents(&self) -> &[&str] {
        &["random", "mcts:sims=32"]
    }

    /// The settings in which a new training run departs from the usual defaults, by name.
    fn training_settings(&self) -> Map<String, Value> {
        Map::new()
    }

    /// The agent that finds the mistakes in recorded games, unless another is named.
    fn annotator(&self) -> &str {
        "mcts:sims=10000"
    }

    /// The agent that `analyse` asks, unless another is named. It has no budget in time, so that a seed repeats it.
    fn analyser(&self) -> &str {
        "net"
    }

    /// Under a clock, a seat shares what time it has left among so many moves.
    fn clock_horizon(&self) -> u32 {
        16
    }

    /// Whether a position can stand twice.
    fn can_repeat(&self) -> bool {
        true
    }

    /// The game's own search for the teacher `alphabeta`, if it has one.
    fn depth_search(&self) -> Option<DepthSearch<Self>> {
        None
    }

    /// The player that `name` stands for, if the game has its own of that name. `spec` is the name, parsed.
    fn own_player(&self, _name: &str, _spec: &Spec, _context: &Context) -> Result<Option<Player<Self>>> {
        Ok(None)
    }

    /// The net that ships for this game, or for the one nearest to it.
    fn built_in_net(&self) -> Result<Net> {
        Err(Error::usage(format!("{self} has no built-in net; train one, and name it as net:path=FILE")))
    }

    /// What a request of the engine protocol tells the seat to move. Its `history` is given as a list of moves.
    fn read_request(&self, request: &Map<String, Value>, history: &str) -> Result<Told<Self>> {
        let written = request.get("start").or(request.get("position").filter(|_| history.is_empty()));
        if written.is_none() && self.has_hidden_information() {
            return Err(Error::usage(format!(
                "a request does not tell enough of {self}, which hides something"
            )));
        }
        let not_text = || Error::usage("the request's `start` and `position` must be text");
        let written = written.map(|written| written.as_str().ok_or_else(not_text)).transpose()?;
        let start = self.read_position(written, &Context::default())?;
        let mut state = start.clone();
        let history = self.play_written(&mut state, history)?;
        let view = |of: &Self::State| self.view(of, self.to_move(&state)).into_owned();
        Ok(Told { start: view(&start), view: view(&state), history })
    }

    /// Reads the position that a user typed, or makes the usual one.
    fn read_position(&self, typed: Option<&str>, _context: &Context) -> Result<Self::State> {
        match typed {
            Some(typed) => self.read_start(typed),
            None if self.has_hidden_information() => {
                Err(Error::usage(format!("{self} needs a deal as its --position")))
            }
            None => Ok(self.start(&mut random::stream(0, 0, 0))),
        }
    }

    /// The strongest agent that tells the chances of its moves, and so is quick enough to play many games on.
    fn playout_agent(&self) -> &'static str {
        "net:sims=0"
    }

    /// The seat that was dealt `hand`, which the moves show unless it is given, and what it knows after them.
    fn read_hand(&self, _hand: &str, _moves: &str, _seat: Option<Seat>) -> Result<(Seat, Known<Self>)> {
        Err(Error::usage(format!("--hand is for dominoes; {self} takes --position")))
    }

    /// The number of move sequences of `depth` plies, if the game counts them in its own way, with no draw rules.
    fn own_perft(&self, _state: &Self::State, _depth: u32) -> Option<u64> {
        None
    }

    /// What the endgame tables in `folder` know, for a game that has any.
    fn oracle(&self, _folder: &Path) -> Result<Oracle<Self>> {
        Err(Error::usage(format!("{self} has no endgame tables")))
    }

    /// The situations in which a learning net's choices are worth counting.
    fn situations(&self) -> Option<Situations<Self>> {
        None
    }

    /// `player`, bound never to neglect a capture.
    fn without_neglect(&self, _player: Player<Self>, _context: &Context) -> Result<Player<Self>> {
        Err(Error::usage(format!("`neglect` is an option for draughts, not for {self}")))
    }
}
