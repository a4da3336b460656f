//! Whatever chooses moves.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::random::Rng;
use crate::{Clock, Game, Result, TimeControl, Turn};

/// How much an agent may think about one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// So many of the agent's own units: simulations, plies of depth or sampled deals.
    Count(u32),
    /// So much time.
    Time(Duration),
}

/// What an agent thinks of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion<M> {
    /// The move.
    pub choice: M,
    /// From -1, a sure loss for the seat to move, to +1, a sure win. In a game for points, the points that it
    /// expects over the game's [`payoff_scale`](Game::payoff_scale). `None` if the agent has no figure.
    pub value: Option<f32>,
    /// The simulations, nodes or deals spent on it.
    pub visits: u64,
}

/// What an agent thinks of a turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis<M> {
    /// The move that it would play.
    pub best: M,
    /// One opinion for each legal move, in the order of [`Turn::legal`].
    pub moves: Vec<Opinion<M>>,
}

/// What an agent says of the move that it has just chosen.
#[derive(Clone, Debug, Default)]
pub struct MoveInfo {
    /// For the seat that moved, in the agent's own units.
    pub score: Option<f64>,
    /// How deep it searched.
    pub depth: Option<u64>,
    /// The moves that it expects.
    pub line: Vec<String>,
    /// The time to take from its clock, if that is not all the time that choosing took.
    pub time: Option<Duration>,
}

/// Chooses moves. One agent may serve several seats and many games, one game at a time.
pub trait Agent<G: Game>: Send {
    /// Forgets earlier games, so that a game's moves depend on its own random numbers alone.
    fn reset(&mut self) {}

    /// Picks one of `turn.legal`. An error [may forfeit](crate::Error::is_forfeit) the game.
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move>;

    /// The move that it had come to prefer when its last [choice](Self::choose), for `turn`, was interrupted.
    fn best_so_far(&mut self, _turn: &Turn<'_, G>) -> Option<G::Move> {
        None
    }

    /// Tells the agent of a player with a [time control](Player::time_control) how long its next move may take.
    fn set_clock(&mut self, _clock: &Clock) {}

    /// What a record should say of its last move. An agent whose games a seed repeats says nothing.
    fn move_info(&mut self) -> Option<MoveInfo> {
        None
    }

    /// Weighs every legal move, even a forced one.
    fn analyse(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<Analysis<G::Move>> {
        let best = self.choose(turn, rng)?;
        let opinion = |&choice| Opinion { choice, value: None, visits: u64::from(choice == best) };
        Ok(Analysis { best, moves: turn.legal.iter().map(opinion).collect() })
    }

    /// The moves that it expects after `first`, beginning with that one, from its last [analysis](Self::analyse) of `turn`.
    fn line(&mut self, _turn: &Turn<'_, G>, first: G::Move) -> Vec<G::Move> {
        vec![first]
    }

    /// The exact chance that it picks each of `turn.legal`, if it can tell. Then it can for every turn.
    fn chances(&mut self, _turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        None
    }

    /// An unbiased estimate of its [chances](Self::chances), if one is cheap for this turn. A match uses it to
    /// take luck out of the score. Whether there is one must depend on the turn alone.
    fn estimate_chances(&mut self, turn: &Turn<'_, G>, _rng: &mut Rng) -> Option<Vec<f64>> {
        self.chances(turn)
    }

    /// Whether it is to get the [open view](Game::open_view). Reports must say so.
    fn sees_all(&self) -> bool {
        false
    }
}

/// A named source of agents, one for each thread that needs one.
#[derive(Clone)]
pub struct Player<G: Game> {
    name: String,
    spec: String,
    time_control: Option<TimeControl>,
    search: Option<&'static str>,
    stand_in: Option<String>,
    files: Vec<PathBuf>,
    local_files: Vec<PathBuf>,
    batching: Option<Arc<Batching>>,
    make: Arc<dyn Fn() -> Box<dyn Agent<G>> + Send + Sync>,
}

/// What a job must know of a player whose net answers in batches.
pub struct Batching {
    /// The games that each thread is to keep in progress.
    pub games: usize,
    /// Sums up the net's answers to some fixed turns, which is all that can tell it from another.
    pub fingerprint: Box<dyn Fn() -> Result<String> + Send + Sync>,
}

impl<G: Game> Player<G> {
    /// A player called `name`, whose agents come from `make`.
    pub fn new<A: Agent<G> + 'static>(name: &str, make: impl Fn() -> A + Send + Sync + 'static) -> Self {
        Self::boxed(name, move || Box::new(make()))
    }

    /// A player whose agents are boxed already.
    pub fn boxed(name: &str, make: impl Fn() -> Box<dyn Agent<G>> + Send + Sync + 'static) -> Self {
        Self {
            name: name.to_owned(),
            spec: name.to_owned(),
            time_control: None,
            search: None,
            stand_in: None,
            files: Vec::new(),
            local_files: Vec::new(),
            batching: None,
            make: Arc::new(make),
        }
    }

    /// Notes that its net answers in batches.
    #[must_use]
    pub fn with_batching(self, batching: Batching) -> Self {
        Self { batching: Some(batching.into()), ..self }
    }

    /// See [`with_batching`](Self::with_batching).
    pub fn batching(&self) -> Option<&Batching> {
        self.batching.as_deref()
    }

    /// The games that each thread is to keep in progress between the `players`.
    pub fn games_at_once(players: &[Self]) -> usize {
        players.iter().filter_map(|player| Some(player.batching()?.games)).max().unwrap_or(1)
    }

    /// Notes the files that its name refers to, which another machine must be sent.
    #[must_use]
    pub fn with_files(self, files: Vec<PathBuf>) -> Self {
        Self { files, ..self }
    }

    /// Notes other files and folders that decide how it plays, such as a program or endgame tables. They are
    /// never sent: each machine has its own.
    #[must_use]
    pub fn with_local_files(self, local_files: Vec<PathBuf>) -> Self {
        Self { local_files, ..self }
    }

    /// The same player under another name, which leaves its [`spec`](Self::spec) as it was.
    #[must_use]
    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The same player, with a clock in matches.
    #[must_use]
    pub fn with_time_control(self, time_control: Option<TimeControl>) -> Self {
        Self { time_control, ..self }
    }

    /// Its clock in matches, if it has one.
    pub fn time_control(&self) -> Option<TimeControl> {
        self.time_control
    }

    /// Notes which search it uses, where its name leaves that open.
    #[must_use]
    pub fn with_search(self, search: &'static str) -> Self {
        Self { search: Some(search), ..self }
    }

    /// `alphabeta`, `tree` or `none` for a net.
    pub fn search(&self) -> Option<&'static str> {
        self.search
    }

    /// Notes that it plays with the `net` of this name, which was made for other rules. Its figures then say so.
    #[must_use]
    pub fn with_stand_in(self, net: &str) -> Self {
        Self { stand_in: Some(net.to_owned()), ..self }
    }

    /// See [`with_stand_in`](Self::with_stand_in).
    pub fn stand_in(&self) -> Option<&str> {
        self.stand_in.as_deref()
    }

    /// The text that it was made from, with all its options.
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// Its name in results: its option `name`, or else all that was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The files that its name refers to.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// See [`with_local_files`](Self::with_local_files).
    pub fn local_files(&self) -> &[PathBuf] {
        &self.local_files
    }

    /// A new agent.
    pub fn agent(&self) -> Box<dyn Agent<G>> {
        (self.make)()
    }
}
