//! The rules of both games, against known answers and in seeded random play.

mod dominoes;
mod draughts;
mod drawing;
mod household;
mod typing;

use parlour_core::random::{self, Rng};
use parlour_core::{Game, Playing};

/// Calls `look` at every turn of so many random games, and at their ends.
fn in_random_games<G: Game>(game: &G, games: u64, mut look: impl FnMut(&Playing<G>, &mut Rng)) {
    for number in 0..games {
        let rng = &mut random::stream(7, number, 0);
        let mut playing = Playing::new(game, game.start(rng));
        look(&playing, rng);
        while playing.outcome().is_none() {
            playing.play(playing.legal()[random::below(rng, playing.legal().len())]);
            look(&playing, rng);
        }
    }
}

fn after<G: Game>(game: &G, start: &str, moves: &str) -> G::State {
    let mut state = game.read_start(start).unwrap();
    game.play_written(&mut state, moves).unwrap();
    state
}

fn listed<G: Game>(game: &G, state: &G::State) -> String {
    game.moves(state).iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
