use parlour_core::dominoes::Tile;
use parlour_core::random::{Rng, below, stream};
use parlour_records::{Format, Reader, Record};

use super::*;
use crate::action::End;
use crate::table::saved_terms;

fn read(text: &str) -> Record {
    Reader::from_bytes(text.as_bytes()).unwrap().records().next().unwrap().unwrap()
}

fn take_up(record: &Record) -> Result<Table> {
    Table::resume(saved_terms(record)?.unwrap(), record, 0, &hire)
}

#[test]
fn a_series_keeps_the_score() {
    let mut table = set("draughts", "Ann Bob", false, "B:W14:B9");
    assert_has(table.refuses(0, Action::Next), "not over");
    table.plays("9x18");
    table.does(0, Action::Next);
    table.does(1, Action::Resign);
    table.does(0, Action::Next);
    table.does(0, Action::Resign);
    assert_eq!((table.scene().number, table.scores()), (3, vec![2.0, 1.0]));
}

#[test]
fn undo_takes_back_the_agents_reply_and_a_result_too() {
    let mut table = set("draughts", "Ann greedy", false, "B:W18:B9");
    assert_has(table.refuses(0, Action::Undo), "no move");
    table.plays("9-14");
    table.let_agents_move();
    assert_eq!(table.scores(), [0.0, 1.0]);
    table.does(0, Action::Undo);
    assert_eq!((table.men().fen.as_str(), table.scores()), ("B:W18:B9", vec![0.0, 0.0]));
}

#[test]
fn a_move_thought_out_for_an_earlier_position_is_dropped() {
    let mut table = dealt(terms("draughts", "Ann random", false), 0);
    table.plays("11-15");
    let thought = table.agents_thought().unwrap().unwrap();
    table.does(0, Action::Undo);
    table.plays("9-13");
    table.conclude(thought.think()).unwrap();
    assert_eq!(table.history(), "9-13");
}

/// Mostly a legal move, and otherwise anything at all.
fn any_action(table: &Table, rng: &mut Rng) -> Action {
    let scene = table.scene();
    let legal = scene.board.legal();
    let (tile, square) = (Tile::from_index(below(rng, 28)).to_string(), 1 + below(rng, 32) as u8);
    match below(rng, 24) {
        0..4 => Action::Move { text: tile, end: Some([End::Left, End::Right][below(rng, 2)]) },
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
    ];
    for seed in 0..48 {
        let ((game, players), rng) = (tables[seed as usize % 4], &mut stream(seed, 0, 0));
        let expose = if game == "draughts" { 0 } else { 2 };
        let mut table = dealt(Terms { expose, ..terms(game, players, seed % 3 > 0) }, seed);
        for step in 1..=150 {
            let (player, action) =
                (table.scene().turn.filter(|_| below(rng, 8) > 0), any_action(&table, rng));
            if let Ok(Some(hint)) = table.act(player.or(Some(0)), &action) {
                table.conclude(hint.think()).unwrap();
            }
            table.let_agents_move();
            assert!(!table.scene().result.unwrap_or_default().contains("failed"), "seed {seed}");
            if step % 30 == 0 {
                let format = if game == "draughts" { Format::Pdn } else { Format::JsonLines };
                let resumed = take_up(&read(&table.record().unwrap().to_text(format).unwrap())).unwrap();
                let standing = |table: &Table| {
                    let board = table.now.round.board(crate::round::Sight::Seat(table.now.round.to_move()));
                    format!("{board:?} {:?} {}", table.scene().players, table.history())
                };
                assert_eq!(standing(&resumed), standing(&table), "seed {seed}");
            }
        }
    }
}

const SAMPLE: &str = include_str!("../../../tests/samples/table-v1.jsonl");

#[test]
fn a_table_saved_in_version_1_opens_with_its_score_and_its_penalties() {
    let mut table = take_up(&read(SAMPLE)).unwrap();
    assert_eq!(
        (table.scene().number, table.scores(), table.history()),
        (3, vec![1.5, 0.5], "6-6 6-5".into())
    );
    assert_has(table.refuses(0, Action::play("6-1")), "Law 2");
}

#[test]
fn a_damaged_or_newer_table_is_refused() {
    for (sound, damaged, reason) in [
        (r#"\"version\":1"#, r#"\"version\":2"#, "version 2"),
        (r#"\"order\":[0,1]"#, r#"\"order\":[0,7]"#, "damaged"),
        (r#"\"plies\":0"#, r#"\"plies\":99"#, "damaged"),
        (r#"[[0,"#, r#"[[9,"#, "damaged"),
        (r#"\"tile\":\"5-4\""#, r#"\"tile\":\"5-5\""#, "damaged"),
        (r#""moves":["6-6","6-5"]"#, r#""moves":["6-6"]"#, "does not agree"),
        (r#"[1.5,0.5]"#, "[]", "damaged"),
    ] {
        assert_has(take_up(&read(&SAMPLE.replace(sound, damaged))).err().unwrap().to_string(), reason);
    }
}
