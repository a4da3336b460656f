//! The three walks of the tree check each other, and the known value of the two-tile game checks them all.

use std::sync::Arc;

use parlour_core::dominoes::{Account, Dominoes, Tile, TileSet};
use parlour_core::{Game, Playing, random};
use parlour_jobs::Context;

use crate::response::{Responses, respond_after_lead, respond_with_hand};
use crate::{Equilibrium, Solver, Strategy, hands_from};

pub(crate) fn game(options: &str) -> Dominoes {
    Dominoes::from_spec(&format!("dominoes:{options}").parse().unwrap()).unwrap()
}

fn after(mut solver: Solver, game: &Dominoes, iterations: u64) -> Solver {
    (0..iterations).for_each(|_| solver.iterate(game));
    solver
}

fn agent(solver: &Solver, game: &Dominoes) -> Equilibrium {
    Equilibrium::new(
        Arc::new(Strategy::from_bytes(&solver.strategy(game).to_bytes().unwrap(), game).unwrap()),
        None,
    )
}

fn responses(game: &Dominoes, agent: &mut Equilibrium) -> Responses {
    let part = |lead: Tile| respond_after_lead(game, agent, lead, &Context::default()).unwrap();
    Responses::of(game, &TileSet::ALL.iter().map(part).collect::<Vec<_>>())
}

#[test]
fn the_bounds_close_on_the_known_value_of_two_tiles() {
    let game = game("hand=2");
    let Responses { best, .. } = responses(&game, &mut agent(&after(Solver::table(), &game, 100), &game));
    let (low, high) = (1.0 - best[1], best[0]);
    assert!(low <= 0.771_142_7 && high >= 0.771_142_4 && high - low < 1e-5, "{low} {high}");
}

#[test]
fn the_responses_of_single_hands_add_up_to_that_of_the_public_tree() {
    for game in [game("hand=2"), game("hand=2,lead=double")] {
        // An untrained net mixes nearly all its moves.
        let agent = &mut agent(&Solver::net(5, None).unwrap(), &game);
        let whole = responses(&game, agent);
        for seat in 0..2 {
            let (mut best, mut own, mut deals) = (0.0, 0.0, 0.0);
            for hand in
                hands_from(TileSet::ALL, 2).filter(|&hand| Account::new(&game, seat, hand, "").is_ok())
            {
                let scores = respond_with_hand(&game, agent, seat, hand, &Context::default()).unwrap();
                let weight = scores.deals as f64;
                (best, own, deals) = (best + weight * scores.best, own + weight * scores.own, deals + weight);
            }
            let errors = [best / deals - whole.best[seat], own / deals - whole.own[seat]];
            assert!(errors.iter().all(|error| error.abs() < 1e-6), "{game}, seat {seat}: {errors:?}");
        }
        assert!(whole.best[1] > whole.own[1] + 0.001, "{whole:?}");
    }
}

#[test]
fn a_net_learns_to_be_hard_to_exploit() {
    let game = game("hand=2");
    let gap = |iterations| {
        let solver = after(Solver::net(1, None).unwrap(), &game, iterations);
        responses(&game, &mut agent(&solver, &game)).best.iter().sum::<f64>() - 1.0
    };
    let (before, after) = (gap(0), gap(2));
    assert!(after < before / 4.0, "{before} {after}");
}

#[test]
fn a_solver_does_not_depend_on_threads_or_on_being_resumed() {
    let game = game("hand=2");
    let on = |threads, solver, iterations| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| after(solver, &game, iterations)).state(&7_u8)
    };
    for fresh in [Solver::table, || Solver::net(3, None).unwrap()] {
        let (resumed, notes): (_, u8) = Solver::from_state(&on(1, fresh(), 1)).unwrap();
        assert!(notes == 7 && on(3, resumed, 1) == on(2, fresh(), 2));
    }
}

#[test]
fn a_net_plays_legal_moves_with_hands_of_any_size() {
    let rng = &mut random::stream(1, 0, 0);
    let agent = &mut agent(&Solver::net(1, None).unwrap(), &game("hand=7"));
    for game in (1..=14).map(|size| game(&format!("hand={size}"))) {
        for _ in 0..50 {
            let mut playing = Playing::new(&game, game.start(rng));
            while playing.outcome().is_none() {
                playing.play(playing.legal()[playing.ask_place(agent, rng).unwrap()]);
            }
        }
    }
}

#[test]
fn a_damaged_or_foreign_file_is_refused_by_its_cause() {
    let two = game("hand=2");
    let bytes = after(Solver::table(), &two, 4).strategy(&two).to_bytes().unwrap();
    let refusal = |bytes: &[u8], game| Strategy::from_bytes(bytes, game).err().unwrap().to_string();
    let changed = |place: usize| [&bytes[..place], &[bytes[place] ^ 3], &bytes[place + 1..]].concat();
    let three = game("hand=3");
    assert!(refusal(&bytes, &three).contains("is for `dominoes:hand=2`"));
    assert!(refusal(&changed(0), &two).contains("no strategy of parlour"));
    assert!(refusal(&changed(17), &two).contains("version 1"));
    assert!(refusal(&changed(bytes.len() / 2), &two).contains("damaged"));
    assert!(refusal(&bytes[..bytes.len() - 3], &two).contains("damaged"));
}

#[test]
fn a_checkpoint_of_version_1_serves_only_its_own_game() {
    let older = |game| {
        let state = after(Solver::table(), game, 1).state(&());
        [b"parlour-solver\x01", &state[..]].concat()
    };
    let games = ["hand=2", "hand=2,lead=double", "hand=3,lead=double"].map(game);
    for made_for in &games {
        let file = older(made_for);
        for asked in games.iter().chain([&game("hand=1")]) {
            assert_eq!(Solver::table().read_older::<()>(&file, asked).is_ok(), asked == made_for, "{asked}");
        }
    }
}
