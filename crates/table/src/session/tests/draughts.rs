use std::collections::BTreeSet;

use super::*;

const START: &str = "B:W21-32:B1-12";

#[test]
fn law_i_a_piece_keeps_to_the_diagonals() {
    let mut session = set("draughts", "Ann Bob", true, START);
    assert_has(session.refuses(0, Action::play("5-13")), "Law I,");
}

#[test]
fn law_ii_the_colours_go_by_lot_whatever_order_was_asked_for() {
    let black = |laws, seed| dealt(config("draughts", "Ann Bob", laws), seed).snapshot().turn;
    assert_eq!((0..20).map(|seed| black(true, seed)).collect::<BTreeSet<_>>().len(), 2);
    assert!((0..20).all(|seed| black(false, seed) == Some(0)));
    assert_has(dealt(config("draughts", "Ann Bob", true), 0).ruling(), "Law II,");
}

#[test]
fn law_iii_black_moves_first_and_the_players_change_men() {
    let mut session = set("draughts", "Ann Bob", true, START);
    assert_has(session.refuses(1, Action::play("22-18")), "Law III");
    session.does(0, Action::Resign);
    session.does(0, Action::Next);
    assert_has(session.refuses(0, Action::play("22-18")), "Law III");
    assert_eq!(session.snapshot().players[1].role, "Black");
}

#[test]
fn law_iv_gives_no_hint_and_no_reasons() {
    for laws in [true, false] {
        let mut session = set("draughts", "strong Bob", laws, START);
        session.let_agents_move();
        assert_eq!(session.snapshot().reason.is_some(), !laws);
        match laws {
            true => assert_has(session.refuses(1, Action::Hint), "Law IV"),
            false => session.does(1, Action::Hint),
        }
        assert_eq!(session.snapshot().hint.is_some(), !laws);
    }
}

#[test]
fn law_v_a_touched_piece_must_be_moved() {
    let mut session = set("draughts", "Ann Bob", true, START);
    session.does(0, Action::Touch { square: 9 });
    for action in [Action::play("11-15"), Action::Touch { square: 11 }, Action::Adjust { square: 9 }] {
        assert_has(session.refuses(0, action), "Law V,");
    }
    session.plays("9-14");
    assert_has(session.refuses(0, Action::Undo), "Law V,");
}

#[test]
fn law_v_a_wrong_move_touches_its_piece() {
    let mut session = set("draughts", "Ann Bob", true, START);
    session.plays("9-18");
    assert_has(session.ruling(), "must be moved: 9-13, 9-14");
    assert_has(session.refuses(0, Action::play("11-15")), "Law V,");
}

#[test]
fn law_v_spares_an_adjusted_piece_and_one_that_cannot_move() {
    let mut session = set("draughts", "Ann Bob", true, START);
    assert_has(session.refuses(0, Action::Touch { square: 1 }), "does not bind");
    session.does(0, Action::Adjust { square: 9 });
    session.does(0, Action::Touch { square: 9 });
    session.plays("11-15");
    assert_eq!(session.history(), "11-15");
}

#[test]
fn law_v_a_piece_dragged_towards_a_square_goes_there() {
    let mut session = set("draughts", "Ann Bob", true, START);
    session.does(0, Action::Drag { path: vec![9, 13] });
    assert_eq!(session.history(), "9-13");

    let mut session = set("draughts", "Ann Bob", true, "B:W6,7,14,15:B2");
    session.does(0, Action::Drag { path: vec![2, 9] });
    assert_has(session.refuses(0, Action::play("2x11x18")), "Law V,");
    session.plays("2x9x18");
}

#[test]
fn law_vi_a_neglected_capture_is_huffed_compelled_or_let_stand() {
    let after = |answer: &str| {
        let mut session = set("draughts", "Ann Bob", true, "B:W14,27:B9,23");
        session.plays("9-13");
        assert_eq!(session.snapshot().board.legal(), ["huff-13", "huff-23", "compel", "stand"]);
        assert_has(session.refuses(1, Action::play("27x18")), "first answer");
        session.plays(answer);
        assert_has(session.ruling(), "Law VI");
        session.men().fen
    };
    assert_eq!(after("huff-13"), "W:W14,27:B23");
    assert_eq!(after("compel"), "B:W14,27:B9,23");
    assert_eq!(after("stand"), "W:W14,27:B13,23");
}

#[test]
fn an_agent_huffs_when_that_wins() {
    let mut session = set("draughts", "Ann alphabeta:depth=4", true, "B:W14,27:B9,23");
    session.plays("9-13");
    session.let_agents_move();
    assert_eq!((session.history().as_str(), session.scores()), ("9-13 huff-13 27x18", vec![0.0, 1.0]));
}

#[test]
fn a_friendly_table_says_why_a_move_is_wrong() {
    for (position, text, reason) in [
        (START, "13-17", "no piece on 13"),
        (START, "22-18", "is White's"),
        (START, "5-9", "square 9 is taken"),
        (START, "9-15", "no diagonal"),
        ("B:W32:B14", "14-9", "only forward"),
        ("B:W14,27:B9,1", "1-6", "must be made"),
        ("B:W6,7,14,15:B2", "2x9", "must be completed"),
        ("B:W6,7,14,15:B2", "2x18", "2x9x18, 2x11x18"),
        (START, "9-99", "not legal"),
    ] {
        assert_has(set("draughts", "Ann Bob", false, position).refuses(0, Action::play(text)), reason);
    }
}

#[test]
fn the_result_says_how_the_game_ended() {
    let mut session = set("draughts", "Ann Bob", false, "B:WK32:BK1");
    session.plays("1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32");
    assert_eq!(
        session.snapshot().result.unwrap(),
        "Ann and Bob drew. The position stood for the third time."
    );
    let pinned = set("draughts", "Ann Bob", false, "B:W32:B28");
    assert_eq!(pinned.snapshot().result.unwrap(), "Bob won. Black is pinned.");
}

#[test]
fn a_ruling_is_current_until_a_person_does_something_more() {
    let current = |session: &Session| {
        let shown = session.snapshot();
        Vec::from_iter(shown.notices[shown.past_notices..].iter().map(|notice| notice.text.clone()))
    };
    let mut session = set("draughts:rules=household", "Ann alphabeta:depth=4", false, "B:W14,27:B1,9,23");
    session.plays("9-13");
    session.let_agents_move();
    assert_eq!((current(&session).len(), current(&session)[0].as_str()), (2, "Ann neglected a capture."));
    session.does(0, Action::Undo);
    assert_eq!(session.snapshot().notices, []);

    let mut session = set("draughts", "Ann Bob", true, START);
    session.does(0, Action::Touch { square: 9 });
    session.does(0, Action::Touch { square: 9 });
    assert_has(&current(&session)[0], "must move it");
    session.plays("9-13");
    assert_eq!(current(&session), [""; 0]);
}

#[test]
fn an_agent_gives_its_reasons_or_says_why_it_has_none() {
    for (agent, position, laws, why) in [
        ("random", START, false, "gives no values"),
        ("strong", "B:W14,32:B9", false, "9x18 was the only legal move"),
        ("strong", START, true, "Under the laws"),
    ] {
        let mut session = set("draughts", &format!("{agent} Bob"), laws, position);
        session.let_agents_move();
        assert_has(session.snapshot().no_reason.unwrap(), why);
    }
}
