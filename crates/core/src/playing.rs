//! A game in progress, with the history that agents are told.

use std::ops::ControlFlow;

use crate::random::Rng;
use crate::{Agent, Error, Game, Outcome, Result, Seat, Turn, text};

/// A game from its start to the present.
#[derive(Clone)]
pub struct Playing<G: Game> {
    game: G,
    start: G::State,
    state: G::State,
    history: Vec<G::Move>,
    legal: Vec<G::Move>,
    outcome: Option<Outcome>,
}

impl<G: Game> Playing<G> {
    /// A game that begins at `start`.
    pub fn new(game: &G, start: G::State) -> Self {
        let (history, legal) = (Vec::with_capacity(32), Vec::with_capacity(16));
        let mut playing =
            Self { game: game.clone(), state: start.clone(), start, history, legal, outcome: None };
        playing.look_ahead();
        playing
    }

    /// A game that begins at `start`, after a written list of moves.
    pub fn after(game: &G, start: G::State, moves: &str) -> Result<Self> {
        let mut playing = Self::new(game, start.clone());
        game.play_written(&mut { start }, moves)?.into_iter().for_each(|chosen| playing.play(chosen));
        Ok(playing)
    }

    /// The state before the first move.
    pub fn start(&self) -> &G::State {
        &self.start
    }

    /// The present state.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The moves so far.
    pub fn history(&self) -> &[G::Move] {
        &self.history
    }

    /// The legal moves: none once the game has ended.
    pub fn legal(&self) -> &[G::Move] {
        &self.legal
    }

    /// The seat whose turn it is.
    pub fn to_move(&self) -> Seat {
        self.game.to_move(&self.state)
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Plays one of the legal moves.
    pub fn play(&mut self, chosen: G::Move) {
        self.game.play(&mut self.state, chosen);
        self.history.push(chosen);
        self.look_ahead();
    }

    /// Shows `look` the present turn of a game that has not ended, with nothing hidden if `sees_all`.
    pub fn with_turn<T>(&self, sees_all: bool, look: impl FnOnce(&Turn<'_, G>) -> T) -> T {
        let (game, seat) = (&self.game, self.to_move());
        let view_of = |state| if sees_all { game.open_view(state, seat) } else { game.view(state, seat) };
        let (view, start) = (view_of(&self.state), view_of(&self.start));
        look(&Turn { game, seat, view: &view, start: &start, history: &self.history, legal: &self.legal })
    }

    /// Asks `agent` for its move, without playing it.
    pub fn ask(&self, agent: &mut dyn Agent<G>, rng: &mut Rng) -> Result<G::Move> {
        let chosen = self.with_turn(agent.sees_all(), |turn| agent.choose(turn, rng));
        self.check_rules()?;
        chosen
    }

    /// Asks `agent` for its move, and returns that move's place among the legal ones. An illegal move is an error.
    pub fn ask_place(&self, agent: &mut dyn Agent<G>, rng: &mut Rng) -> Result<usize> {
        let chosen = self.ask(agent, rng)?;
        let illegal = || Error::failure(format!("the agent chose the illegal move {chosen}"));
        self.legal.iter().position(|&legal| legal == chosen).ok_or_else(illegal)
    }

    /// Plays the game to its outcome. `next` is shown each turn, forced ones too. It continues with a legal move, or
    /// breaks to end the game before the rules do, as by a forfeit, a resignation or an adjudication.
    #[inline]
    pub fn play_out<T>(
        &mut self,
        mut next: impl FnMut(&Self) -> Result<ControlFlow<T, G::Move>>,
    ) -> Result<ControlFlow<T, Outcome>> {
        let ending = loop {
            if let Some(outcome) = self.outcome {
                break ControlFlow::Continue(outcome);
            }
            match next(self)? {
                ControlFlow::Continue(chosen) => self.play(chosen),
                ControlFlow::Break(why) => break ControlFlow::Break(why),
            }
        };
        self.check_rules()?;
        Ok(ending)
    }

    /// A [failure of the rules](Game::failure) is no agent's fault, so it is fatal.
    fn check_rules(&self) -> Result<()> {
        let Some(cause) = self.game.failure() else { return Ok(()) };
        let moves = text::list(&self.history);
        Err(Error::fatal(format!("the rules of {} failed after the moves [{moves}]: {cause}", self.game)))
    }

    fn look_ahead(&mut self) {
        self.outcome = self.game.outcome(&self.state);
        match self.outcome {
            Some(_) => self.legal.clear(),
            None => {
                self.game.legal_moves(&self.state, &mut self.legal);
                self.game.name_moves(&self.state, &mut self.legal);
            }
        }
    }
}
