//! Luck.
use parlour_core::{Agent, Game, Playing, random::Rng};
pub(crate) type Luck = [f32; 2];
pub(crate) fn measure<G: Game>(_: &G, _: &[Playing<G>], _: [&mut dyn Agent<G>; 2], _: &mut Rng) -> Luck {
    [0.0; 2]
}
