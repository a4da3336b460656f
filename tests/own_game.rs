//! The example of a third game.

#[path = "../examples/connect_four/game.rs"]
mod game;
#[path = "../examples/connect_four/study.rs"]
mod study;

use game::{Board, ConnectFour};
use parlour_core::{Game, Outcome};

fn outcome_after(moves: &str) -> Option<Outcome> {
    let mut board = Board::default();
    ConnectFour.play_written(&mut board, moves).unwrap();
    ConnectFour.outcome(&board)
}

#[test]
fn four_in_any_line_win_but_no_line_turns_a_corner() {
    for moves in ["1 2 1 2 1 2 1", "1 1 2 2 3 3 4", "1 2 2 3 3 4 3 4 4 7 4", "7 6 6 5 5 4 5 4 4 1 4"] {
        assert_eq!(outcome_after(moves), Some(Outcome::won_by(0)), "{moves}");
    }
    // The first seat has the top three of column 1 and the bottom of column 2.
    assert_eq!(outcome_after("2 1 7 1 7 1 1 5 1 5 1"), None);
}

#[test]
fn a_full_column_takes_no_disc() {
    assert!(ConnectFour.play_written(&mut Board::default(), "1 1 1 1 1 1 1").is_err());
}

#[test]
fn a_third_game_is_searched_learnt_matched_and_plotted() {
    let folder = tempfile::tempdir().unwrap();
    let (duel, report) = study::study(&ConnectFour, 1500, folder.path()).unwrap();
    assert!(duel.score().value > 0.7, "{:?}", duel.score());
    assert!(std::fs::read_to_string(report).unwrap().matches("<svg").count() >= 4);
}
