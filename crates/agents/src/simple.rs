//! Agents that follow a rule of thumb.

use parlour_core::dominoes::{self, Dominoes};
use parlour_core::draughts::{self, Draughts};
use parlour_core::random::{Rng, below};
use parlour_core::{Agent, Game, Result, Turn};

/// Plays the move that its function ranks highest, and picks among equals at random.
#[derive(Clone, Copy)]
pub(crate) struct Preference<F>(pub F);

impl<F> Preference<F> {
    fn favourites<G: Game>(&self, turn: &Turn<'_, G>) -> impl Iterator<Item = G::Move> + Clone
    where
        F: Fn(&Turn<'_, G>, G::Move) -> i32,
    {
        let best = turn.legal.iter().map(|&choice| self.0(turn, choice)).max();
        turn.legal.iter().copied().filter(move |&choice| Some(self.0(turn, choice)) == best)
    }
}

impl<G: Game, F: Fn(&Turn<'_, G>, G::Move) -> i32 + Send> Agent<G> for Preference<F> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        let mut favourites = self.favourites(turn);
        let picked = below(rng, favourites.clone().count());
        Ok(favourites.nth(picked).unwrap_or(turn.legal[0]))
    }

    fn chances(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        let favourites: Vec<_> = self.favourites(turn).collect();
        let chance = |choice| if favourites.contains(choice) { 1.0 / favourites.len() as f64 } else { 0.0 };
        Some(turn.legal.iter().map(chance).collect())
    }
}

pub(crate) fn indifferent<G: Game>(_turn: &Turn<'_, G>, _choice: G::Move) -> i32 {
    0
}

/// The mover's lead in material after the move, with a man worth 2 and a king 3.
pub(crate) fn material(turn: &Turn<'_, Draughts>, choice: draughts::Move) -> i32 {
    let mut state = turn.view.clone();
    turn.game.play(&mut state, choice);
    let (position, mover) = (state.position(), turn.view.position().turn());
    let worth = |pieces: u32| (2 * pieces.count_ones() + (pieces & position.kings()).count_ones()) as i32;
    worth(position.pieces(mover)) - worth(position.pieces(mover.other()))
}

/// The heaviest tile; of equals, the one with the higher number, laid so as to cover the higher end.
pub(crate) fn heaviest(_turn: &Turn<'_, Dominoes>, choice: dominoes::Move) -> i32 {
    match choice {
        dominoes::Move::Pass | dominoes::Move::Draw => 0,
        dominoes::Move::Lay { touching, open } => {
            dominoes::Tile::new(touching, open).weight() as i32 * 8 + i32::from(touching)
        }
    }
}

/// The heaviest double that fits, or else the heaviest tile.
pub(crate) fn doubles_first(turn: &Turn<'_, Dominoes>, choice: dominoes::Move) -> i32 {
    const ABOVE_ANY_WEIGHT: i32 = 1000;
    heaviest(turn, choice)
        + if choice.tile().is_some_and(dominoes::Tile::is_double) { ABOVE_ANY_WEIGHT } else { 0 }
}
