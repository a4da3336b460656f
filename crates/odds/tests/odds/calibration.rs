//! The chances against unknown players, against what then happens.
//!
//! `cargo test --release -p parlour-odds calibration -- --ignored --nocapture` prints the manual's figures.

use std::ops::ControlFlow;

use parlour_agents::player;
use parlour_core::dominoes::Dominoes;
use parlour_core::random::{Rng, below, stream};
use parlour_core::{Agent, Game, Playing, Seat, Verdict};
use parlour_jobs::Context;
use parlour_odds::{Query, Question};
use rayon::prelude::*;

use crate::common::{asking, query};

/// The habits were fitted to the positions of the seed 1000.
const SEED: u64 = 1;
/// How often each position is played to its end, with the real hands and the real opponent.
const ENDINGS: u64 = 16;

/// `equilibrium` in one seat, and an opponent in the other.
struct Table {
    seat: Seat,
    own: Box<dyn Agent<Dominoes>>,
    other: Box<dyn Agent<Dominoes>>,
    rng: Rng,
}

impl Table {
    /// Plays until the game has so many plies. Gives the seat's verdict if it ends first.
    fn play(&mut self, playing: &mut Playing<Dominoes>, plies: usize) -> Option<Verdict> {
        let ending = playing.play_out(|playing| {
            if playing.history().len() == plies {
                return Ok(ControlFlow::Break(()));
            }
            let agent = if playing.to_move() == self.seat { &mut self.own } else { &mut self.other };
            playing.ask(&mut **agent, &mut self.rng).map(ControlFlow::Continue)
        });
        ending.unwrap().continue_value().map(|outcome| outcome.verdict(self.seat))
    }
}

struct Position {
    stated: f64,
    won: f64,
    /// Whether it is stated above 95%, and is below 70% over all the deals that fit.
    is_rash: bool,
}

/// So many positions after 3 to 10 plies, one from each game, with chances from `games` games each.
fn positions(opponent: &str, count: u64, games: u64) -> Vec<Position> {
    let (game, context) = (Dominoes::default(), Context::default());
    let [own, other] = ["equilibrium", opponent].map(|name| player(&game, name, &context).unwrap());
    let position = |number| {
        let mut rng = stream(SEED, number, 0);
        let plies = 3 + below(&mut rng, 8);
        let mut table = Table { seat: plies % 2, own: own.agent(), other: other.agent(), rng };
        let playing = loop {
            let mut playing = Playing::new(&game, game.start(&mut table.rng));
            if table.play(&mut playing, plies).is_none() {
                break playing;
            }
        };
        let question = Question {
            seat: table.seat,
            hand: Some(playing.start().hand(table.seat).to_string()),
            moves: parlour_core::text::list(playing.history()),
            games: Some(games),
            seed: number,
            ..Question::new("equilibrium")
        };
        let query = Query::of_hands(&game, &question, &context).unwrap();
        let findings = query.answer(None, &context).unwrap();
        let stated = findings.json()["hedged"]["win"].as_f64().unwrap();
        let wins =
            (0..ENDINGS).filter(|_| table.play(&mut playing.clone(), usize::MAX) == Some(Verdict::Win));
        Position {
            stated,
            won: wins.count() as f64 / ENDINGS as f64,
            is_rash: stated > 0.95 && findings.overall.chances[0] < 0.7,
        }
    };
    (0..count).into_par_iter().map(position).collect()
}

/// By how many points the true rate is above the stated one, and the standard error of that.
fn gap(positions: &[&Position]) -> (f64, f64) {
    let count = positions.len() as f64;
    let gaps = positions.iter().map(|position| 100.0 * (position.won - position.stated));
    let mean = gaps.clone().sum::<f64>() / count;
    (mean, (gaps.map(|gap| (gap - mean).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt())
}

#[test]
#[ignore = "takes about four CPU minutes"]
fn no_full_tenth_of_2000_positions_is_surely_five_points_out() {
    let mut faults = Vec::new();
    for opponent in ["random", "doubles", "pimc"] {
        let positions = positions(opponent, 2000, 500);
        for tenth in 0..10 {
            let is_inside = |position: &&Position| ((position.stated * 10.0) as usize).min(9) == tenth;
            let inside: Vec<_> = positions.iter().filter(is_inside).collect();
            let (gap, error) = gap(&inside);
            let row = format!(
                "{opponent}, from {}%: {} positions, {gap:+.1} ± {:.1}",
                10 * tenth,
                inside.len(),
                1.96 * error
            );
            println!("{row}");
            // The luck of 200 hidden hands alone is worth about six points.
            faults.extend((inside.len() >= 200 && gap.abs() - 1.96 * error >= 5.0).then_some(row));
        }
        let (gap, error) = gap(&positions.iter().collect::<Vec<_>>());
        let sure = positions.iter().filter(|position| position.stated > 0.95).count();
        let rash = positions.iter().filter(|position| position.is_rash).count();
        let row = format!(
            "{opponent}: {gap:+.1} ± {:.1} in all, and {rash} of {sure} above 95% are rash",
            1.96 * error
        );
        println!("{row}");
        faults.extend((100 * rash > sure).then_some(row));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn stated_chances_are_near_the_truth_and_never_rash() {
    for opponent in ["random", "doubles", "pimc:samples=20"] {
        let positions = positions(opponent, 100, 60);
        let (gap, error) = gap(&positions.iter().collect::<Vec<_>>());
        assert!(gap.abs() < 4.0 + 2.0 * error, "{opponent}: {gap} ± {error}");
        assert!(positions.iter().all(|position| !position.is_rash), "{opponent}");
    }
}

#[test]
fn a_few_hands_that_fit_our_agent_give_no_certainty() {
    let question = Question {
        hand: Some("6-4,6-1,6-0,5-5,4-2,4-1,3-3".into()),
        moves: "4-1 1-1 1-6 4-5 5-5 pass".into(),
        ..asking("dominoes", "equilibrium")
    };
    let context = Context::default();
    let found = query(&question, &context).unwrap().answer(None, &context).unwrap().json();
    assert!(
        found["deals"] == 462 && (1..=100).contains(&found["inferred"]["deals"].as_u64().unwrap()),
        "{found}"
    );
    let [all, hedged] = [&found, &found["hedged"]].map(|odds| odds["win"].as_f64().unwrap());
    assert!((all - 0.41).abs() < 0.02 && (0.35..0.65).contains(&hedged), "{all} {hedged}");
}
