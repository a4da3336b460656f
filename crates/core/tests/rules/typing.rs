use parlour_core::dominoes::{Account, Dominoes, TileSet};
use parlour_core::draughts::{Draughts, Position, State};
use parlour_core::{AnyGame, Game, Spec};
use proptest::prelude::*;

#[test]
fn a_hand_reads_the_same_however_it_is_typed() {
    for typed in [
        "6-4,3-0",
        "4:6, 0:3",
        "6|4 3|0",
        "6 | 4; 3 | 0",
        "[6,4],[3,0]",
        "[6, 4] [3, 0]",
        "[6|4][3|0]",
        "[(6, 4), (3, 0)]",
        "64 30",
        "['6-4', '3-0']",
        "[[6,4],[3,0]]",
    ] {
        assert_eq!(typed.parse::<TileSet>().map(|hand| hand.to_string()), Ok("6-4,3-0".into()), "{typed}");
    }
    for (typed, cause) in
        [("6-4,4-6", "given twice"), ("7-1", "not a tile"), ("6-4,3", "not a tile"), ("pass", "not a tile")]
    {
        assert!(typed.parse::<TileSet>().unwrap_err().to_string().contains(cause), "{typed}");
    }
}

#[test]
fn moves_may_have_numbers_commas_and_capitals() {
    let play = |written| Draughts::Household.play_written(&mut State::default(), written).unwrap();
    assert_eq!(play("1. 11-15, 22-18 2.9-13 HUFF 15"), play("11-15 22-18 9-13 huff-15"));
}

#[test]
fn a_fen_reads_the_same_in_every_dialect() {
    for typed in [
        "B:Wa3,c3:Bb6,Kd6",
        "b:bB6,kD6:wA3,C3.",
        "[FEN “B:W21–22:B9,K10”]",
        "/FEN \"B:W21,22:B9,K10\"/",
        "B:W21,22:B9,K10:H0:F1",
        "R:W21 22:R09 K 10",
        "B;W21;B9;W22;BK10",
    ] {
        assert_eq!(
            typed.parse::<Position>().map(|read| read.to_string()),
            Ok("B:W21,22:B9,K10".into()),
            "{typed}"
        );
    }
    for (typed, cause) in
        [("B:Wa2:Bb6", "not a playing square"), ("B:W21:B9:22", "one list"), ("?:W21:B9", "B or W")]
    {
        assert!(typed.parse::<Position>().unwrap_err().to_string().contains(cause), "{typed}");
    }
}

#[test]
fn a_game_has_one_name() {
    for (typed, name) in [
        ("Draughts:Rules=English", "draughts"),
        (" draughts: rules = HOUSEHOLD ", "draughts:rules=household"),
        ("dominoes:block=all,hand=7,count=team", "dominoes"),
        ("dominoes:lead=double,hand=5,players=4,partners=yes", "dominoes:players=4,hand=5,lead=double"),
    ] {
        assert_eq!(typed.parse::<AnyGame>().unwrap().to_string(), name);
    }
}

#[test]
fn a_wrong_name_gets_the_nearest_one() {
    for (typed, hint) in [
        ("drafts", "did you mean `draughts`?"),
        ("dominoes:playrs=3", "did you mean `players`?"),
        ("draughts:rules=houshold", "did you mean `household`?"),
        ("dominoes:players=4,hand=8", "from 1 to 7"),
        ("dominoes:partners=yes", "needs players=4"),
        ("dominoes:hand=5,hand=7", "given twice"),
    ] {
        let message = typed.parse::<AnyGame>().unwrap_err().to_string();
        assert!(message.contains(hint), "{message}");
    }
}

#[test]
fn a_command_keeps_its_commas() {
    assert_eq!("engine:ms=5,cmd=run a,b=c".parse::<Spec>().unwrap().text("cmd"), Some("run a,b=c"));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn whatever_is_read_as_a_position_writes_back_to_the_same(fen in "[BWb]:[WB](K?[0-3]?[0-9][,-]?){0,5}:[BW](K?[0-3]?[0-9],){0,5}[.é]?") {
        if let Ok(position) = fen.parse::<Position>() {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
        }
    }

    #[test]
    fn typed_moves_are_refused_or_legal(moves in r"[\[\]()0-7x|,: .é–-]{0,24}") {
        let hand = "6-6,6-2,5-4,4-1,3-3,3-0,2-0".parse().unwrap();
        if let Ok(account) = Account::new(&Dominoes::default(), 1, hand, &moves) {
            prop_assert_eq!(account.history.len(), Dominoes::default().split_moves(&moves).len());
        }
        if let Err(error) = Draughts::English.play_written(&mut State::default(), &moves) {
            prop_assert!(error.to_string().starts_with("move "));
        }
    }
}
