//! The exact best response of one seat to known ways of playing, over a list of the states that it may be in.

use parlour_core::{Game, Seat};

/// One state that a seat cannot tell from the others in its list.
#[derive(Clone)]
pub struct World<S> {
    /// The state.
    pub state: S,
    /// Its chance, on any scale.
    pub weight: f64,
}

/// For each of `moves`, the weighted sum of the values that `seat`, which is to move, gets by playing it and then
/// playing as well as its knowledge allows. With no `moves`, the one sum for whoever is to move.
///
/// `chances` gets another seat's state, the history and the legal moves, and appends the chance of each.
pub fn response_values<G: Game>(
    game: &G,
    seat: Seat,
    worlds: &[World<G::State>],
    history: &[G::Move],
    moves: Option<&[G::Move]>,
    chances: impl FnMut(&G::State, &[G::Move], &[G::Move], &mut Vec<f32>),
) -> Vec<f64> {
    let mut response =
        Response { game, seat, history: history.to_vec(), chances, moves: Vec::new(), shares: Vec::new() };
    match moves {
        Some(moves) => moves.iter().map(|&chosen| response.after(worlds.to_vec(), chosen)).collect(),
        None => vec![response.value(worlds.to_vec())],
    }
}

struct Response<'a, G: Game, F> {
    game: &'a G,
    seat: Seat,
    history: Vec<G::Move>,
    chances: F,
    moves: Vec<G::Move>,
    shares: Vec<f32>,
}

type Worlds<G> = Vec<World<<G as Game>::State>>;

impl<G: Game, F: FnMut(&G::State, &[G::Move], &[G::Move], &mut Vec<f32>)> Response<'_, G, F> {
    fn after(&mut self, mut worlds: Worlds<G>, chosen: G::Move) -> f64 {
        worlds.iter_mut().for_each(|world| self.game.play(&mut world.state, chosen));
        self.history.push(chosen);
        let value = self.value(worlds);
        self.history.pop();
        value
    }

    fn value(&mut self, mut worlds: Worlds<G>) -> f64 {
        let mut ended = 0.0;
        worlds.retain(|world| {
            let outcome = self.game.outcome(&world.state);
            let value =
                outcome.map_or(0.0, |outcome| self.game.scaled_payoff(&world.state, outcome, self.seat));
            ended += world.weight * f64::from(value);
            outcome.is_none()
        });
        ended
            + match worlds.first() {
                None => 0.0,
                Some(world) if self.game.to_move(&world.state) == self.seat => self.choose(worlds),
                Some(_) => {
                    self.split(worlds).into_iter().map(|(chosen, group)| self.after(group, chosen)).sum()
                }
            }
    }

    /// The seat makes its best move, which may differ between worlds that it has learnt to tell apart.
    fn choose(&mut self, mut worlds: Worlds<G>) -> f64 {
        let (game, seat) = (self.game, self.seat);
        let knowledge = |world: &World<G::State>| game.private_knowledge(&world.state, seat);
        if !worlds.is_sorted_by_key(knowledge) {
            worlds.sort_by_key(knowledge);
        }
        let best = |alike: &[World<G::State>]| {
            let moves = game.moves(&alike[0].state).into_iter();
            moves.map(|chosen| self.after(alike.to_vec(), chosen)).fold(f64::MIN, f64::max)
        };
        worlds.chunk_by(|a, b| knowledge(a) == knowledge(b)).map(best).sum()
    }

    /// Sorts the worlds by the move that another seat makes in them.
    fn split(&mut self, worlds: Worlds<G>) -> Vec<(G::Move, Worlds<G>)> {
        let mut groups: Vec<(G::Move, Worlds<G>)> = Vec::new();
        for World { state, weight } in worlds {
            self.game.legal_moves(&state, &mut self.moves);
            self.shares.clear();
            match self.moves.len() {
                1 => self.shares.push(1.0),
                _ => (self.chances)(&state, &self.history, &self.moves, &mut self.shares),
            }
            for (&chosen, &share) in self.moves.iter().zip(&self.shares).filter(|(_, share)| **share > 0.0) {
                let world = World { state: state.clone(), weight: weight * f64::from(share) };
                match groups.iter_mut().find(|(known, _)| *known == chosen) {
                    Some((_, group)) => group.push(world),
                    None => groups.push((chosen, vec![world])),
                }
            }
        }
        groups
    }
}
