//! For tests: a game with more than 512 inputs, and samples of any game.

use std::borrow::Cow;

use parlour_core::random::{self, Rng};
use parlour_core::{Encode, Encoding, Game, Inputs, Outcome, Playing, Result, Seat};

use crate::Samples;

/// The seats take from one to three counters by turns, and whoever takes the last wins.
#[derive(Clone)]
pub struct WideGame;

impl std::fmt::Display for WideGame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("wide")
    }
}

impl Game for WideGame {
    /// The counters left, and the seat to move.
    type State = (usize, Seat);
    type View = Self::State;
    type Move = usize;
    fn has_hidden_information(&self) -> bool {
        false
    }

    fn start(&self, _rng: &mut Rng) -> Self::State {
        (30, 0)
    }

    fn to_move(&self, state: &Self::State) -> Seat {
        state.1
    }

    fn outcome(&self, &(left, seat): &Self::State) -> Option<Outcome> {
        (left == 0).then(|| Outcome::won_by(1 - seat))
    }

    fn legal_moves(&self, state: &Self::State, moves: &mut Vec<usize>) {
        *moves = (1..=state.0.min(3)).collect();
    }

    fn play(&self, state: &mut Self::State, taken: usize) {
        *state = (state.0 - taken, 1 - state.1);
    }

    fn view<'a>(&self, state: &'a Self::State, _seat: Seat) -> Cow<'a, Self::State> {
        Cow::Borrowed(state)
    }

    fn sampler(&self, view: &Self::State) -> impl Fn(&mut Rng) -> Self::State {
        move |_| *view
    }

    fn write_start(&self, _state: &Self::State) -> String {
        String::new()
    }

    fn read_start(&self, _text: &str) -> Result<Self::State> {
        Ok((30, 0))
    }
}

impl Encode for WideGame {
    fn encoding(&self) -> Encoding {
        Encoding { inputs: 700, move_features: 4, features_per_move: 1 }
    }

    fn encode(&self, view: &Self::State, moves: &[usize], inputs: &mut Inputs<'_>, features: &mut Vec<u16>) {
        features.extend(moves.iter().map(|&taken| taken as u16));
        for input in [511 * view.1, 512 + 6 * view.0, 699] {
            inputs.set(input);
        }
    }
}

/// Turns of random play, with arbitrary targets that depend on the inputs.
pub fn samples<G: Encode>(game: &G, count: usize) -> Samples {
    let (rng, mut samples) = (&mut random::stream(3, 0, 0), Samples::default());
    let mut playing = Playing::new(game, game.start(rng));
    for index in 0..count {
        if playing.outcome().is_some() {
            playing = Playing::new(game, game.start(rng));
        }
        let mut policy: Vec<_> = (0..playing.legal().len()).map(|at| at as f32 * random::unit(rng)).collect();
        parlour_mcts::softmax(&mut policy);
        playing.with_turn(false, |turn| samples.push(game, turn.view, turn.legal, &policy, 0.0));
        let sum: usize = samples.get(index).inputs.iter().sum();
        samples.set_value(index, (sum % 7) as f32 / 7.0);
        playing.play(playing.legal()[random::below(rng, policy.len())]);
    }
    samples
}

#[test]
fn the_check_of_rules_takes_a_game_of_700_inputs() {
    parlour_core::check_rules(&WideGame, 5).unwrap();
}

#[test]
fn samples_hold_all_their_inputs_when_joined_and_stored() {
    let parts = [samples(&WideGame, 2), Samples::default(), samples(&WideGame, 3)];
    let joined = Samples::joined(parts.iter());
    assert_eq!(Vec::from_iter(joined.get(2).inputs.iter()), [0, 692, 699]);
    assert_eq!(format!("{:?}", joined.get(4)), format!("{:?}", parts[2].get(2)));
    assert_eq!(postcard::from_bytes::<Samples>(&postcard::to_stdvec(&joined).unwrap()).unwrap(), joined);
}
