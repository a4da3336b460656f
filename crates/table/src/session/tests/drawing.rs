//! The draw game, and series for points.

use parlour_core::dominoes::{Tile, TileSet};

use super::series::{read, resume};
use super::*;
use crate::action::End;

const GAME: &str = "dominoes:hand=3,draw=yes,score=points";

/// A table at which the leader's 6-6 makes the other draw 2-1 and 6-3.
fn table(laws: bool) -> Session {
    let named = "6-6,5-5,3-2/0-0,1-1,4-4/2-1,6-3,6-4";
    let rest = TileSet::ALL - named.replace('/', ",").parse().unwrap();
    set(GAME, "Ann Bob", laws, &format!("{named},{rest}"))
}

#[test]
fn a_player_who_cannot_go_draws_and_only_they_see_the_tile() {
    let mut session = table(false);
    assert_has(session.refuses(0, Action::play("draw")), "you can go, so you may not draw");
    session.plays("6-6");
    assert_has(session.refuses(1, Action::play("pass")), "may not pass while there are tiles to draw");
    session.plays("draw");
    assert!(!session.seen().contains("2-1"), "nobody has taken up the hand");
    session.does(1, Action::Look);
    let board = session.tiles();
    assert_eq!((board.drawn.as_deref(), board.must_draw, board.aside.count), (Some("2-1"), true, 21));
    session.plays("draw 6-3");
    session.does(0, Action::Look);
    assert!(!session.seen().contains("2-1") && session.tiles().line.len() == 2);
}

#[test]
fn a_screen_is_sent_no_tile_of_another_hand_or_of_the_boneyard() {
    let mut draws = 0;
    for seed in 0..6 {
        let mut session =
            dealt(config("dominoes:players=3,hand=4,draw=yes", "Ann greedy random", false), seed);
        while session.outcome().is_none() {
            let Ok(crate::agent::AnyQuery::Dominoes(query)) = session.current.round.query() else { panic!() };
            let (state, seen) = (query.playing.state(), session.seen());
            let hidden = TileSet::ALL - state.hand(session.seat_of(0)) - state.line().laid();
            let is_sent = |tile: &Tile| seen.contains(&tile.to_string());
            assert_eq!(hidden.iter().find(is_sent), None, "{seen}");
            match session.due_search().unwrap() {
                Some(search) => session.apply(search.run()).unwrap(),
                None => session.plays(session.snapshot().board.legal()[0]),
            }
        }
        draws += session.history().matches("draw").count();
    }
    assert!(draws > 20, "{draws}");
}

#[test]
fn draws_do_not_help_a_wrong_tile_to_hold_and_go_back_face_up() {
    let mut session = table(true);
    session.plays("6-6");
    session.does(1, Action::Place { tile: "0-0".into(), end: End::Right });
    session.plays("draw draw 6-3");
    session.does(0, Action::Challenge);
    let face_up = [Some("2-1".into()), Some("6-3".into()), None];
    assert_eq!((session.history().as_str(), &session.tiles().boneyard.unwrap()[..3]), ("6-6", &face_up[..]));
}

#[test]
fn giving_up_names_its_cost_first_and_its_sum_after() {
    for (options, players, deal, cost, sum, scores) in [
        (
            "hand=3",
            "Ann Bob",
            "6-6,5-5,3-2/0-0,1-1,4-4",
            "The other side scores the pips in your hand: 12 + 10 + 5 = 27.",
            "Ann resigned. Pips left: Ann 12 + 10 + 5 = 27. Points scored: 27.",
            &[0.0, 27.0][..],
        ),
        (
            "hand=2,players=3",
            "Ann Bob Cy",
            "6-6,3-2/0-0,1-1/4-4,5-5",
            "The others share the pips in your hand, 12 + 5 = 17, and score 9 each.",
            "Points scored: 17 ÷ 2, rounded up to 9 each.",
            &[0.0, 9.0, 9.0],
        ),
        (
            "hand=2,players=4",
            "Ann Bob Cy Di",
            "6-6,3-2/0-0,1-1/4-4,5-5/1-0,2-0",
            "The other side scores the pips in your hand, 12 + 5 = 17, and those in your partner's.",
            "Pips left: Ann 12 + 5 = 17, Cy 10 + 8 = 18. Points scored: 17 + 18 = 35.",
            &[0.0, 35.0, 0.0, 35.0],
        ),
    ] {
        for giving_up in [&[Action::Resign][..], &[Action::Hint, Action::Hint]] {
            let mut session = set(&format!("dominoes:score=points,{options}"), players, true, deal);
            assert_eq!(session.snapshot().cost, None, "nobody has taken up a hand");
            session.does(0, Action::Look);
            assert_eq!(session.snapshot().cost.unwrap(), cost);
            giving_up.iter().for_each(|action| session.does(0, action.clone()));
            assert_has(session.result().unwrap(), sum.trim_start_matches("Ann resigned."));
            assert_eq!(session.scores(), scores);
        }
    }
}

#[test]
fn a_game_that_is_played_out_shows_its_sum() {
    for (players, deal, moves, sum) in [
        (
            "A B",
            "6-6,5-5/1-0,2-1",
            "6-6 pass pass",
            "Pips left: A 10, B 3 + 1 = 4. Points scored: 10 − 4 = 6.",
        ),
        ("A B", "6-6,2-2/1-0,2-1", "6-6 pass pass", "Points scored: none, in a draw."),
        ("A B C", "6-6,6-5/1-0,2-1/4-4,0-0", "6-6 pass pass", "Points scored: 11 + 8 − 4 = 15."),
        ("A B C", "6-6,5-4/6-5,2-1/4-4,6-0", "6-6 6-5 6-0 5-4", "Points scored: 3 + 8 = 11."),
        ("A B C D", "6-6,0-0/1-0,2-1/5-5,4-4/1-1,2-0", "6-6 pass pass", "none, since 4 + 4 − 18 is below 0."),
    ] {
        let game = format!("dominoes:hand=2,score=points,players={}", players.split(' ').count());
        let mut session = set(&game, players, false, deal);
        session.plays(moves);
        assert_has(session.result().unwrap(), sum);
    }
}

#[test]
fn each_kind_of_score_shows_its_own_sum() {
    for (score, sum, points) in [
        ("points", "none, since 4 + 4 − 18 is below 0.", 0.0),
        ("losers", "Points scored: 4 + 4 = 8.", 8.0),
        ("all", "Points scored: 4 + 4 + 18 = 26.", 26.0),
    ] {
        let game = format!("dominoes:players=4,hand=2,score={score}");
        let mut session = set(&game, "A B C D", false, "6-6,0-0/1-0,2-1/5-5,4-4/1-1,2-0");
        session.plays("6-6 pass pass");
        assert_has(session.result().unwrap(), sum);
        assert_eq!(session.scores(), [points, 0.0, points, 0.0]);
    }
}

#[test]
fn a_series_adds_up_the_winners_points_and_ends_at_its_target() {
    let mut session = dealt(SessionConfig { target: Some(100), ..config(GAME, "greedy random", false) }, 1);
    let mut total = 0.0;
    loop {
        session.let_agents_move();
        let pips =
            |hand: &crate::snapshot::Hand| f64::from(hand.tiles.join(",").parse::<TileSet>().unwrap().pips());
        total += (pips(&session.tiles().hands[0]) - pips(&session.tiles().hands[1])).abs();
        assert_eq!(session.scores().iter().sum::<f64>(), total);
        let gain = session.snapshot().players.iter().map(|player| player.gain).fold(0.0, f64::max);
        assert!(gain == 0.0 || session.result().unwrap().ends_with(&format!(" {gain}.")));
        if session.scores().iter().any(|&score| score >= 100.0) {
            break;
        }
        assert_eq!(session.snapshot().series_result, None);
        session.does(0, Action::Next);
    }
    assert_has(session.snapshot().series_result.unwrap(), "won the series to 100");
    assert_has(resume(&session.record().unwrap()).unwrap().refuses(0, Action::Next), "the series is over");
}

#[test]
fn a_table_saved_in_version_2_opens_with_its_target() {
    let session = resume(&read(include_str!("../../../tests/samples/table-v2.jsonl"))).unwrap();
    assert_eq!((session.snapshot().target, session.history().as_str()), (Some(50), "6-6 draw draw 6-3"));
}
