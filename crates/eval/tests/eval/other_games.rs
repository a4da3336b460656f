//! A game that is not built in gets matches, tournaments and plots.

use std::borrow::Cow;
use std::fmt;

use crate::common::{match_of, named, player, round_robin};
use parlour_core::random::Rng;
use parlour_core::{Game, Outcome, Result, Seat};
use parlour_eval::Conditions;
use serde_json::json;

/// Rock, paper and scissors as 0, 1 and 2. The seats throw in turn, so many times each, and the last throws count.
#[derive(Clone)]
struct Throws(usize);

impl fmt::Display for Throws {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("throws")
    }
}

impl Game for Throws {
    type State = Vec<u8>;
    type View = Vec<u8>;
    type Move = u8;
    fn has_hidden_information(&self) -> bool {
        false
    }

    fn start(&self, _: &mut Rng) -> Vec<u8> {
        Vec::new()
    }

    fn to_move(&self, state: &Vec<u8>) -> Seat {
        state.len() % 2
    }

    fn outcome(&self, state: &Vec<u8>) -> Option<Outcome> {
        let &[first, second] = state.get(2 * self.0 - 2..)? else { return None };
        Some([Outcome::DRAW, Outcome::won_by(0), Outcome::won_by(1)][usize::from(3 + first - second) % 3])
    }

    fn legal_moves(&self, _: &Vec<u8>, moves: &mut Vec<u8>) {
        *moves = vec![0, 1, 2];
    }

    fn play(&self, state: &mut Vec<u8>, chosen: u8) {
        state.push(chosen);
    }

    fn view<'a>(&self, state: &'a Vec<u8>, _: Seat) -> Cow<'a, Vec<u8>> {
        Cow::Borrowed(state)
    }

    fn sampler(&self, view: &Vec<u8>) -> impl Fn(&mut Rng) -> Vec<u8> {
        |_| view.clone()
    }

    fn write_start(&self, _: &Vec<u8>) -> String {
        String::new()
    }

    fn read_start(&self, _: &str) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

#[test]
fn a_cycle_is_noted_and_leaves_the_ratings_level() {
    let players = [0, 1, 2].map(|throw| player(&format!("always:throw={throw}"), move |_, _| Ok(throw)));
    let conditions = Conditions::new(40, 0);
    let result = round_robin(&Throws(10), &players, &conditions);
    assert!(result.ratings().iter().all(|rating| rating.estimate.value.abs() < 1e-6));
    assert_eq!(
        result.json()["cycles"][0]["agents"],
        json!(["always:throw=0", "always:throw=2", "always:throw=1"])
    );
    assert!(result.section().to_string().contains("beyond chance"));
    assert!(format!("{:?}", result.section()).contains("Rating by throw"));
}

#[test]
fn its_openings_are_varied_by_random_moves() {
    let players = [&named("first"), &named("last")];
    let result = match_of(&Throws(10), players, &Conditions::new(400, 0)).unwrap();
    assert!(result.json()["distinct"].as_u64().unwrap() >= 390);
    assert_eq!(result.verdicts(), [400, 0, 0]);
}
