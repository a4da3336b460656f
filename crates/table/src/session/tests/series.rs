use parlour_core::dominoes::Tile;
use parlour_core::random::{Rng, below, stream};
use parlour_records::{Format, Reader, Record};
use parlour_study::Registry;

use super::*;
use crate::action::End;
use crate::session::KeptSession;
use crate::session::saving::saved_config;

pub(super) fn read(text: &str) -> Record {
    Reader::new(text.as_bytes(), Registry::default()).unwrap().records().next().unwrap().unwrap()
}

pub(super) fn resume(record: &Record) -> Result<Session> {
    Session::resume(saved_config(record)?.unwrap(), record, 0, &make_agent)
}

/// The session as a server has it after a restart.
fn restarted(session: &Session) -> Session {
    let written = serde_json::to_string(&session.kept().unwrap()).unwrap();
    let kept: KeptSession = serde_json::from_str(&written).unwrap();
    let record = kept.record().unwrap();
    let config = saved_config(&record).unwrap().unwrap();
    let mut session = Session::resume(config, &record, kept.seed, &make_agent).unwrap();
    session.restore(kept);
    session
}

#[test]
fn a_restart_changes_neither_the_coming_deals_nor_a_warning() {
    let mut session = dealt(config("dominoes", "Ann Bob", true), 7);
    session.does(0, Action::Hint);
    let mut restored = restarted(&session);
    for session in [&mut session, &mut restored] {
        session.does(0, Action::Hint);
        session.does(0, Action::Next);
    }
    assert_eq!(restored.current.start.position, session.current.start.position);
}

#[test]
fn a_series_goes_on_while_two_sides_tie_at_its_target() {
    let mut session =
        dealt(SessionConfig { target: Some(1), ..config("dominoes:players=3", "A B C", false) }, 0);
    for _ in 0..2 {
        session.does(0, Action::Resign);
        session.does(0, Action::Next);
    }
    session.does(1, Action::Resign);
    assert_eq!(session.scores(), [0.5, 1.0, 1.5]);
    assert_eq!(session.snapshot().series_result.unwrap(), "C won the series to 1, with 1.5.");
}

#[test]
fn a_move_made_while_a_hint_is_worked_out_drops_the_hint() {
    let mut session = dealt(config("draughts", "Ann Bob", false), 0);
    session.act(None, &Action::Hint).unwrap();
    let search = session.due_search().unwrap().unwrap();
    session.plays("11-15");
    session.apply(search.run()).unwrap();
    let snapshot = session.snapshot();
    assert!(snapshot.hint.is_none() && !snapshot.hint_due && snapshot.moves.len() == 1);
}

#[test]
fn a_series_keeps_the_score() {
    let mut session = set("draughts", "Ann Bob", false, "B:W14:B9");
    assert_has(session.refuses(0, Action::Next), "not over");
    session.plays("9x18");
    session.does(0, Action::Next);
    session.does(1, Action::Resign);
    session.does(0, Action::Next);
    session.does(0, Action::Resign);
    assert_eq!((session.snapshot().number, session.scores()), (3, vec![2.0, 1.0]));
}

#[test]
fn undo_takes_back_the_agents_reply_and_a_result_too() {
    let mut session = set("draughts", "Ann greedy", false, "B:W18:B9");
    assert_has(session.refuses(0, Action::Undo), "no move");
    session.plays("9-14");
    session.let_agents_move();
    assert_eq!(session.scores(), [0.0, 1.0]);
    session.does(0, Action::Undo);
    assert_eq!((session.men().fen.as_str(), session.scores()), ("B:W18:B9", vec![0.0, 0.0]));
}

#[test]
fn a_move_thought_out_for_an_earlier_position_is_dropped() {
    let mut session = dealt(config("draughts", "Ann random", false), 0);
    session.plays("11-15");
    let search = session.due_search().unwrap().unwrap();
    session.does(0, Action::Undo);
    session.plays("9-13");
    session.apply(search.run()).unwrap();
    assert_eq!(session.history(), "9-13");
}

/// Mostly a legal move, and otherwise anything at all.
fn any_action(session: &Session, rng: &mut Rng) -> Action {
    let snapshot = session.snapshot();
    let legal = snapshot.board.legal();
    let (tile, square) = (Tile::from_index(below(rng, 28)).to_string(), 1 + below(rng, 32) as u8);
    match below(rng, 24) {
        0..2 => Action::Place { tile, end: [End::Left, End::Right][below(rng, 2)] },
        2..4 => Action::Move { text: tile, end: Some([End::Left, End::Right][below(rng, 2)]) },
        4 => Action::Show { tile },
        5 => Action::Challenge,
        6 => Action::Touch { square },
        7 => Action::Drag { path: vec![square, square + 4] },
        8 => Action::play(format!("{square}-{}", 1 + below(rng, 32))),
        9 => [Action::Undo, Action::Hint, Action::Next][below(rng, 3)].clone(),
        10..14 => Action::Look,
        _ if legal.is_empty() => Action::Next,
        _ => Action::play(legal[below(rng, legal.len())]),
    }
}

#[test]
fn whatever_people_do_the_table_can_be_saved_and_taken_up_as_it_stood() {
    let tables = [
        ("draughts", "Ann random"),
        ("dominoes", "Ann Bob"),
        ("dominoes:players=3,hand=3,lead=double", "A B C"),
        ("dominoes:players=4", "Ann strong Bob greedy"),
        ("dominoes:draw=yes,score=points", "Ann Bob"),
        ("dominoes:players=3,hand=3,draw=yes", "Ann Bob strong"),
    ];
    for seed in 0..72 {
        let ((game, players), rng) = (tables[seed as usize % tables.len()], &mut stream(seed, 0, 0));
        let expose = if game == "draughts" { 0 } else { 2 };
        let mut session = dealt(SessionConfig { expose, ..config(game, players, seed / 6 % 3 > 0) }, seed);
        for step in 1..=150 {
            let (player, action) =
                (session.snapshot().turn.filter(|_| below(rng, 8) > 0), any_action(&session, rng));
            session.act(player.or(Some(0)), &action).ok();
            session.let_agents_move();
            assert!(!session.snapshot().result.unwrap_or_default().contains("failed"), "seed {seed}");
            if step % 30 == 0 {
                let format = if game == "draughts" { Format::Pdn } else { Format::JsonLines };
                let resumed = resume(&read(&session.record().unwrap().to_text(format).unwrap())).unwrap();
                let standing = |session: &Session| {
                    let board = session
                        .current
                        .round
                        .board(crate::round::Visibility::Seat(session.current.round.to_move()));
                    format!("{board:?} {:?} {}", session.snapshot().players, session.history())
                };
                assert_eq!(standing(&resumed), standing(&session), "seed {seed}");
                let restored = restarted(&session);
                assert_eq!(restored.seen(), session.seen(), "seed {seed}");
                session = restored;
            }
        }
    }
}

#[test]
fn a_resumed_game_keeps_how_it_ended() {
    for format in [Format::Pdn, Format::JsonLines] {
        let mut session = dealt(config("draughts", "Ann Bob", false), 0);
        session.does(0, Action::Resign);
        let resumed = resume(&read(&session.record().unwrap().to_text(format).unwrap())).unwrap();
        assert_eq!(resumed.result().unwrap(), "Bob won. Ann resigned.");
    }
}

const SAMPLE: &str = include_str!("../../../tests/samples/table-v1.jsonl");

#[test]
fn a_table_saved_in_version_1_opens_with_its_score_and_its_penalties() {
    let mut session = resume(&read(SAMPLE)).unwrap();
    assert_eq!(
        (session.snapshot().number, session.scores(), session.history()),
        (3, vec![1.5, 0.5], "6-6 6-5".into())
    );
    assert_has(session.refuses(0, Action::play("6-1")), "Law 2");
}

#[test]
fn a_damaged_or_newer_table_is_refused() {
    for (sound, damaged, reason) in [
        (r#"\"version\":1"#, r#"\"version\":3"#, "version 3"),
        (r#"\"order\":[0,1]"#, r#"\"order\":[0,7]"#, "damaged"),
        (r#"\"plies\":0"#, r#"\"plies\":99"#, "damaged"),
        (r#"[[0,"#, r#"[[9,"#, "damaged"),
        (r#"\"tile\":\"5-4\""#, r#"\"tile\":\"5-5\""#, "damaged"),
        (r#""moves":["6-6","6-5"]"#, r#""moves":["6-6"]"#, "does not agree"),
        (r#"[1.5,0.5]"#, "[]", "damaged"),
    ] {
        assert_has(resume(&read(&SAMPLE.replace(sound, damaged))).err().unwrap().to_string(), reason);
    }
}
