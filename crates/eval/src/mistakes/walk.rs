//! Going back and forth in a game, and finding what its positions are worth.

use parlour_core::random::{Rng, stream};
use parlour_core::{Agent, Error, Game, Playing, Result, Seat, Turn};
use serde::Serialize;

/// The choices for which a move that looks better is played out.
const TRIAL_TURNS: usize = 3;
/// The plies of the line that is given for a move that was played.
const MAX_LINE: usize = 24;

/// An agent with its random numbers.
pub(super) struct Judge<G: Game> {
    agent: Box<dyn Agent<G>>,
    rng: Rng,
}

impl<G: Game> Judge<G> {
    pub fn new(agent: Box<dyn Agent<G>>) -> Self {
        Self { agent, rng: stream(0, 0, 0) }
    }

    /// Forgets all that it has seen, so that it knows only the position. Each `round` has other random numbers.
    pub fn start_afresh(&mut self, ply: usize, round: u64) {
        self.agent.reset();
        self.rng = stream(0, ply as u64, round);
    }
}

/// A move, with its value for the seat that makes it.
#[derive(Clone, Debug, Serialize)]
pub struct Choice<M> {
    /// From -1, a sure loss, to 1.
    pub value: f32,
    /// The moves that are expected, from this one on.
    pub line: Vec<M>,
}

/// What a position is worth to one seat in a game of two sides, and the best line from it.
#[derive(Clone)]
pub(super) struct Worth<M> {
    pub seat: Seat,
    pub value: f32,
    pub line: Vec<M>,
}

impl<M: Copy> Worth<M> {
    pub fn of(seat: Seat, best: &Choice<M>) -> Self {
        Self { seat, value: best.value, line: best.line.clone() }
    }

    pub fn to(&self, game: &impl Game, seat: Seat) -> f32 {
        if game.side(seat) == game.side(self.seat) { self.value } else { -self.value }
    }

    /// The choice of the move `first`, by which `seat` reaches this position.
    pub fn reached_by(&self, game: &impl Game, seat: Seat, first: M) -> Choice<M> {
        let line = std::iter::once(first).chain(self.line.iter().copied()).take(MAX_LINE).collect();
        Choice { value: self.to(game, seat), line }
    }
}

/// The moves to the position that is being looked at.
pub(super) struct Walk<G: Game> {
    pub game: G,
    history: Vec<G::Move>,
    /// Before and after each move.
    states: Vec<G::State>,
    /// The plies at which the parts of the game begin.
    origins: Vec<usize>,
}

impl<G: Game> Walk<G> {
    /// At the end of a game, each of whose `parts` starts where the last one ended.
    pub fn to_end(game: &G, parts: &[Playing<G>]) -> Self {
        let mut walk =
            Self { game: game.clone(), history: Vec::new(), states: Vec::new(), origins: Vec::new() };
        for part in parts {
            walk.states.truncate(walk.ply());
            walk.states.push(part.start().clone());
            walk.origins.push(walk.ply());
            part.history().iter().for_each(|&chosen| walk.play(chosen));
        }
        walk
    }

    pub fn ply(&self) -> usize {
        self.history.len()
    }

    pub fn state(&self) -> &G::State {
        &self.states[self.ply()]
    }

    pub fn to_move(&self) -> Seat {
        self.game.to_move(self.state())
    }

    pub fn moves(&self) -> Vec<G::Move> {
        self.game.moves(self.state())
    }

    fn play(&mut self, chosen: G::Move) {
        let mut state = self.state().clone();
        self.game.play(&mut state, chosen);
        self.states.push(state);
        self.history.push(chosen);
    }

    pub fn take_back(&mut self) -> Option<G::Move> {
        let chosen = self.history.pop()?;
        self.states.pop();
        self.origins.pop_if(|origin| *origin > self.history.len());
        Some(chosen)
    }

    /// The moves that the judge has a value for, with its own choice first. There is at least one. It sees only what
    /// the seat to move saw.
    pub fn weigh(&self, judge: &mut Judge<G>) -> Result<Vec<Choice<G::Move>>> {
        let (game, seat) = (&self.game, self.to_move());
        let origin = self.origins[self.origins.len() - 1];
        let mut legal = Vec::new();
        game.legal_moves(self.state(), &mut legal);
        game.name_moves(self.state(), &mut legal);
        let view = game.view(self.state(), seat);
        let start = game.view(&self.states[origin], seat);
        let turn =
            Turn { game, seat, view: &view, start: &start, history: &self.history[origin..], legal: &legal };
        let mut analysis = judge.agent.analyse(&turn, &mut judge.rng)?;
        analysis.moves.sort_by_key(|opinion| opinion.choice != analysis.best);
        let valued = analysis.moves.iter().filter_map(|opinion| Some((opinion.choice, opinion.value?)));
        let choices: Vec<_> =
            valued.map(|(first, value)| Choice { value, line: judge.agent.line(&turn, first) }).collect();
        if choices.is_empty() {
            let cause = "this agent gives its moves no values, so it cannot judge any; use one that searches";
            return Err(Error::usage(cause));
        }
        Ok(choices)
    }

    /// The choices, best first, given the move whose value is `known` from what came of it. Another that looks better
    /// by `margin` is played out before it is believed.
    pub fn weigh_against(
        &mut self,
        judge: &mut Judge<G>,
        known: Choice<G::Move>,
        margin: f32,
    ) -> Result<Vec<Choice<G::Move>>> {
        let doubted_from = known.value + margin;
        let mut believed = vec![known.line[0]];
        let mut choices = self.weigh(judge)?;
        choices.retain(|choice| choice.line[0] != known.line[0]);
        choices.insert(0, known);
        loop {
            best_first(&mut choices);
            let first = choices[0].line[0];
            if choices[0].value < doubted_from || believed.contains(&first) {
                return Ok(choices);
            }
            choices[0] = self.follow(judge, first, TRIAL_TURNS)?;
            believed.push(first);
        }
    }

    /// The value of the first move of `line`, when the line is played and then gone through backward.
    pub fn value_along(
        &mut self,
        judge: &mut Judge<G>,
        line: &[G::Move],
        margin: f32,
    ) -> Result<Choice<G::Move>> {
        let seat = self.to_move();
        self.play(line[0]);
        let moves = self.moves();
        let worth = match line.get(1).filter(|next| moves.contains(next)) {
            None => self.play_out(judge, 1),
            Some(_) => self.value_along(judge, &line[1..], margin).and_then(|next| {
                let choices =
                    if moves.len() == 1 { vec![next] } else { self.weigh_against(judge, next, margin)? };
                Ok(Worth::of(self.to_move(), &choices[0]))
            }),
        };
        self.take_back();
        Ok(worth?.reached_by(&self.game, seat, line[0]))
    }

    /// The move `first`, when it is played out for so many `turns`.
    fn follow(&mut self, judge: &mut Judge<G>, first: G::Move, turns: usize) -> Result<Choice<G::Move>> {
        self.play(first);
        let worth = self.play_out(judge, turns);
        self.take_back();
        Ok(worth?.reached_by(&self.game, self.to_move(), first))
    }

    /// What the position is worth when the judge's choices are followed for so many `turns`.
    pub fn play_out(&mut self, judge: &mut Judge<G>, turns: usize) -> Result<Worth<G::Move>> {
        let seat = self.to_move();
        if let Some(outcome) = self.game.outcome(self.state()) {
            let value = self.game.scaled_payoff(self.state(), outcome, seat);
            return Ok(Worth { seat, value, line: Vec::new() });
        } else if let [only] = self.moves()[..] {
            return Ok(Worth::of(seat, &self.follow(judge, only, turns)?));
        }
        let mut choices = self.weigh(judge)?;
        if turns > 1 && choices[0].value.abs() < 1.0 {
            choices[0] = self.follow(judge, choices[0].line[0], turns - 1)?;
            best_first(&mut choices);
        }
        Ok(Worth::of(seat, &choices[0]))
    }
}

pub(super) fn best_first<M>(choices: &mut [Choice<M>]) {
    choices.sort_by(|a, b| b.value.total_cmp(&a.value));
}
