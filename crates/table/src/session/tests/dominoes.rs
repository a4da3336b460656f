use std::collections::BTreeSet;

use parlour_core::dominoes::{Tile, TileSet};

use super::*;
use crate::action::End;
use crate::agent::AnyQuery;

const GAME: &str = "dominoes:hand=5";
const DEAL: &str = "6-6,6-1,5-4,3-3,2-0/6-5,6-2,4-3,4-1,0-0";

fn show(tile: &str) -> Action {
    Action::Show { tile: tile.into() }
}

/// Each player's tile in the draw, read from what the table announced.
fn drawn(session: &Session) -> Vec<u32> {
    let said = session.snapshot().notices[0].to_string();
    let tile = |player: &Participant| {
        said.split(&format!("{} drew ", player.name)).nth(1).unwrap()[..3].parse::<Tile>()
    };
    session.config.players.iter().map(|player| tile(player).unwrap().weight()).collect()
}

#[test]
fn the_draw_gives_the_lead_to_the_lowest_and_pairs_the_two_highest_whatever_order_was_asked_for() {
    let mut leaders = BTreeSet::new();
    for seed in 0..40 {
        let session = dealt(config("dominoes:players=4", "A B C D", true), seed);
        let (weights, order) = (drawn(&session), &session.current.order);
        let by_seat: Vec<_> = order.iter().map(|&player| weights[player]).collect();
        assert!(by_seat[0] < by_seat[2] && by_seat[2] < by_seat[1].min(by_seat[3]), "{by_seat:?}");
        leaders.insert(order[0]);
    }
    assert_eq!(leaders.len(), 4);
}

#[test]
fn a_later_draw_moves_the_lead_and_keeps_the_partners() {
    let mut session = dealt(config("dominoes:players=4", "A B C D", true), 3);
    let partner = |session: &Session| session.current.order[(session.seat_of(0) + 2) % 4];
    let first = partner(&session);
    for _ in 0..10 {
        session.does(0, Action::Resign);
        session.does(0, Action::Next);
        assert_eq!(partner(&session), first);
        assert_eq!(drawn(&session)[session.current.order[0]], drawn(&session).into_iter().min().unwrap());
    }
}

#[test]
fn law_1_a_laid_tile_is_not_recalled() {
    let mut session = set(GAME, "Ann Bob", true, DEAL);
    session.plays("6-6");
    assert_has(session.refuses(0, Action::Undo), "Law 1");
    assert_eq!(session.history(), "6-6");
}

#[test]
fn law_2_a_shown_tile_stays_face_up_and_is_played_at_the_first_turn_when_it_fits() {
    let mut session = set(GAME, "Ann Bob", true, DEAL);
    session.plays("6-6");
    session.does(0, show("5-4"));
    assert_has(session.ruling(), "Law 2");
    session.plays("6-5");
    assert_eq!(session.tiles().hands[0].tiles, ["5-4"]);
    assert_has(session.refuses(0, Action::play("6-1")), "Law 2");
    session.plays("5-4");
}

#[test]
fn law_2_does_not_bind_while_the_tile_does_not_fit() {
    let mut session = set(GAME, "Ann Bob", true, DEAL);
    session.plays("6-6");
    session.does(0, show("3-3"));
    session.plays("6-5 6-1");
    assert_eq!(session.tiles().hands[0].face_up, ["3-3"]);
}

#[test]
fn an_agent_plays_its_exposed_tile_and_sees_those_of_others() {
    let mut session = set(GAME, "Ann greedy", true, DEAL);
    session.plays("6-6");
    session.does(0, show("3-3"));
    session.perform(1, &show("6-2")).unwrap();
    let AnyQuery::Dominoes(query) = session.current.round.query().unwrap() else { panic!() };
    assert_eq!(query.playing.with_turn(false, |turn| turn.view.known(0)).to_string(), "3-3");
    session.let_agents_move();
    // Left to itself, it would lay the heavier 6-5.
    assert_eq!(session.history(), "6-6 6-2");
}

#[test]
fn law_3_tiles_exposed_in_the_shuffle_are_face_up_to_all_whoever_gets_them() {
    let session = dealt(SessionConfig { expose: 9, ..config("dominoes", "Ann Bob", true) }, 1);
    assert_has(session.ruling(), "Law 3");
    let board = session.tiles();
    let places: Vec<_> = board.hands.iter().chain([&board.aside]).map(|hand| hand.tiles.clone()).collect();
    assert!(places.iter().all(|tiles| !tiles.is_empty()), "{places:?}");
    assert_eq!(places.concat().join(",").parse::<TileSet>().unwrap(), session.current.start.face_up);
    assert_eq!(session.current.start.face_up.len(), 9);
}

#[test]
fn law_4_asking_for_advice_after_the_warning_loses_the_game() {
    let mut session = set(GAME, "Ann greedy", true, DEAL);
    session.does(0, Action::Hint);
    assert_has(session.ruling(), "To ask again loses");
    assert!(session.snapshot().result.is_none() && session.snapshot().hint.is_none());
    session.does(0, Action::Hint);
    assert_has(session.ruling(), "Law 4");
    assert_eq!(session.scores(), [0.0, 1.0]);
    assert!(session.snapshot().hint.is_none());
}

#[test]
fn law_4_consent_is_given_before_play_and_for_one_game() {
    let mut session = set(GAME, "Ann greedy", true, DEAL);
    session.does(0, Action::Consent { given: true });
    session.does(0, Action::Hint);
    assert_eq!(session.snapshot().hint.unwrap().moves.len(), 5);
    session.plays("6-6");
    assert_has(session.refuses(0, Action::Consent { given: false }), "Law 4");
    session.does(0, Action::Resign);
    session.does(0, Action::Next);
    assert!(!session.snapshot().consent);
}

#[test]
fn law_5_every_seat_can_change_the_deal_but_not_once_it_is_made() {
    let deal = |seeds: [Option<u64>; 2]| {
        let mut config = config("dominoes", "Ann Bob", true);
        (config.players[0].shuffle, config.players[1].shuffle) = seeds.into();
        dealt(config, 0).current.start.position
    };
    let seeds = [[None, None], [Some(1), None], [Some(1), Some(1)], [Some(1), Some(2)], [Some(2), Some(1)]];
    assert_eq!(seeds.map(deal).into_iter().collect::<BTreeSet<_>>().len(), seeds.len());

    let mut session = dealt(config("dominoes", "Ann Bob", true), 0);
    assert_has(session.refuses(1, Action::Shuffle { seed: 7 }), "Law 5");
    session.does(0, Action::Resign);
    session.does(1, Action::Shuffle { seed: 7 });
    session.does(0, Action::Next);
    assert_has(session.ruling(), "Bob added a seed");
}

#[test]
fn law_6_a_challenged_tile_goes_back_with_the_moves_since_and_a_right_one_is_played() {
    let mut session = set(GAME, "Ann Bob", true, DEAL);
    session.plays("6-6 4-3 3-3 6-5");
    assert_eq!(session.tiles().line, [[5, 6], [6, 6], [4, 3], [3, 3]]);
    session.does(0, Action::Challenge);
    assert_has(session.ruling(), "Law 6");
    assert_eq!((session.history().as_str(), session.snapshot().turn), ("6-6", Some(1)));
    assert_eq!(session.tiles().hands[1].face_up, ["6-5", "4-3"]);
    assert_has(session.refuses(1, Action::play("0-0")), "a right tile must now be played");
    session.plays("6-2");
}

#[test]
fn law_6_a_wrong_tile_holds_good_after_three_moves() {
    let mut session = set(GAME, "Ann Bob", true, DEAL);
    session.plays("6-6");
    session.does(1, Action::Move { text: "4-3".into(), end: Some(End::Left) });
    session.plays("3-3 6-5 5-4");
    assert_has(session.ruling(), "holds good");
    assert_has(session.refuses(0, Action::Challenge), "holds good");
    assert_eq!(session.tiles().line, [[3, 3], [3, 4], [6, 6], [6, 5], [5, 4]]);
}

#[test]
fn law_6_going_out_with_a_wrong_tile_can_be_challenged_and_shows_no_hand() {
    let mut session = set("dominoes:hand=2", "Ann Bob", true, "6-6,0-0/6-5,4-3");
    session.plays("6-6 6-5 0-0");
    assert!(session.snapshot().result.is_some() && !session.seen().contains("4-3"));
    session.does(1, Action::Challenge);
    assert_eq!((session.snapshot().result, session.scores()), (None, vec![0.0, 0.0]));
}

#[test]
fn an_agent_challenges_a_wrong_tile() {
    let mut session = set(GAME, "greedy Bob", true, DEAL);
    session.let_agents_move();
    session.plays("4-3");
    assert_has(session.ruling(), "greedy challenged 4-3");
    assert_eq!(session.history(), "6-6");
}

#[test]
fn law_7_the_highest_double_leads_the_first_game_and_then_the_lead_goes_round_with_any_tile() {
    let mut session = set("dominoes:hand=5,lead=double", "Ann Bob", true, DEAL);
    assert_has(session.refuses(0, Action::play("3-3")), "Law 7");
    for leader in [1, 0, 1] {
        session.does(0, Action::Resign);
        session.does(0, Action::Next);
        session.does(leader, Action::Look);
        assert_has(session.ruling(), "Law 7");
        assert_eq!((session.snapshot().turn, session.tiles().legal.len()), (Some(leader), 5));
    }
}

#[test]
fn law_8_a_tile_played_out_of_turn_is_exposed() {
    let mut session = set(GAME, "Ann Bob", true, DEAL);
    session.does(1, Action::play("6-2"));
    assert_has(session.ruling(), "Law 8");
    assert_eq!((session.history(), session.tiles().hands[1].tiles.join(",")), (String::new(), "6-2".into()));
    session.plays("6-6");
    assert_has(session.refuses(1, Action::play("6-5")), "Law 2");
}

#[test]
fn law_9_who_leaves_an_unfinished_game_loses_it_for_the_side() {
    let mut session = dealt(config("dominoes:players=4", "A B C D", true), 0);
    session.leave(Some(session.current.order[1]));
    assert_has(session.ruling(), "Law 9");
    let scores: Vec<_> = session.current.order.iter().map(|&player| session.score(player)).collect();
    assert_eq!(scores, [1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_friendly_table_refuses_with_the_reason_and_gives_no_penalty() {
    let mut session = set(GAME, "Ann Bob", false, DEAL);
    session.plays("6-1");
    assert_has(session.refuses(1, Action::play("0-0")), "matches neither the 6 nor the 1");
    assert_has(session.refuses(1, Action::play("pass")), "you can go");
    assert_has(session.refuses(1, Action::play("5-5")), "do not hold");
    assert_has(session.refuses(0, Action::play("6-6")), "not your turn");
    session.leave(Some(0));
    assert_eq!(session.snapshot().result, None);
}

#[test]
fn a_refusal_names_equal_ends_once_and_says_what_can_be_done() {
    let mut session = set("dominoes:hand=2", "Ann Bob", false, "6-6,5-5/1-0,2-1");
    session.plays("6-6");
    let refusal = session.refuses(1, Action::play("1-0"));
    assert_eq!(refusal, "1-0 does not match the 6 at either end; you can't go, and must pass");
}

#[test]
fn no_tile_is_taken_back_once_the_hands_are_turned_up() {
    for players in ["Ann Bob", "Ann greedy"] {
        let mut session = set("dominoes:hand=2", players, false, "6-6,5-4/6-5,2-1");
        session.plays("6-6");
        session.perform(1, &Action::play("6-5")).unwrap();
        assert!(session.snapshot().can_undo);
        session.plays("5-4");
        assert!(session.seen().contains("2-1") && !session.snapshot().can_undo);
        assert_has(session.refuses(0, Action::Undo), "turned up");
    }
}

#[test]
fn an_opponent_that_sees_every_hand_is_marked() {
    let players = set(GAME, "Ann open", false, DEAL).snapshot().players;
    assert_eq!([&players[0].note, &players[1].note], ["", "open sees every hand"]);
}

#[test]
fn at_a_shared_screen_a_hand_is_shown_only_on_its_turn() {
    let mut session = set(GAME, "Ann Bob", false, DEAL);
    let shown =
        |session: &Session| session.tiles().hands.iter().map(|hand| hand.tiles.len()).collect::<Vec<_>>();
    assert_eq!(shown(&session), [0, 0]);
    session.does(0, Action::Look);
    assert_eq!(shown(&session), [5, 0]);
    session.plays("6-6");
    assert_eq!((shown(&session), session.snapshot().curtain), (vec![0, 0], true));
    assert!(session.act(None, &Action::play("6-5")).is_err() && session.act(None, &Action::Hint).is_err());
    session.does(1, Action::Look);
    assert_eq!(shown(&session), [0, 5]);
}

#[test]
fn what_a_seat_is_sent_does_not_depend_on_hidden_tiles() {
    let seen = |other_hand: &str| {
        let mut session = set(GAME, "Ann greedy", false, &format!("6-6,6-1,5-4,3-3,2-0/{other_hand}"));
        session.plays("6-6");
        session.let_agents_move();
        session.does(0, Action::Hint);
        session.seen()
    };
    assert_eq!(seen("6-5,6-2,4-3,4-1,0-0"), seen("6-5,5-5,2-2,1-1,1-0"));
}

#[test]
fn a_tile_lies_at_the_end_where_it_was_put() {
    let at_the_five = || Action::Place { tile: "6-1".into(), end: End::Left };
    let [mut friendly, mut lawful] = [false, true].map(|laws| set(GAME, "Ann Bob", laws, DEAL));
    friendly.plays("6-6");
    friendly.does(1, Action::Place { tile: "6-5".into(), end: End::Left });
    assert_has(friendly.refuses(0, at_the_five()), "matches only the other end");
    lawful.plays("6-6");
    lawful.does(1, Action::Place { tile: "6-5".into(), end: End::Left });
    lawful.does(0, at_the_five());
    assert_eq!(
        (&lawful.tiles().line[..], lawful.current.round.offender()),
        (&[[1, 6], [5, 6], [6, 6]][..], Some(0))
    );
}

#[test]
fn the_challenger_is_the_one_named_or_else_the_one_at_the_screen() {
    for (challenger, name) in [(Some(0), "Ann"), (Some(2), "Cy"), (None, "Cy")] {
        let mut session = set("dominoes:players=3,hand=2", "Ann Bob Cy", true, "6-6,1-0/4-3,6-1/2-2,5-0");
        session.plays("6-6 4-3");
        session.act(challenger, &Action::Challenge).unwrap();
        assert_has(session.ruling(), &format!("{name} challenged 4-3"));
    }
}

#[test]
fn a_blocked_game_gives_each_count_by_name_and_the_rule_that_decided() {
    let four = "6-6,5-5/1-0,2-1/0-0,1-1/2-2,3-0";
    for (game, players, deal, result) in [
        (
            "hand=2",
            "Ann Bob",
            "6-6,5-5/1-0,2-1",
            "Bob won. The game was blocked by 2 passes in a row. Pips left: Ann 10, Bob 4. The fewest pips win.",
        ),
        (
            "hand=2",
            "Ann Bob",
            "6-6,2-2/1-0,2-1",
            "Ann 4, Bob 4. The fewest pips win, and a tie for the fewest is a draw.",
        ),
        (
            "hand=2,players=4",
            "A B C D",
            four,
            "A 10, B 4, C 2, D 7. The side of the player with the fewest pips",
        ),
        ("hand=2,players=4,count=team", "A B C D", four, "The side with the fewest pips in sum"),
    ] {
        let mut session = set(&format!("dominoes:{game}"), players, false, deal);
        session.plays("6-6 pass pass");
        assert_has(session.result().unwrap(), result);
    }
}
