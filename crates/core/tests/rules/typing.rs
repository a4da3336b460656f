use parlour_core::dominoes::{Account, Dominoes, TileSet};
use parlour_core::draughts::{Draughts, Position, State};
use parlour_core::{Game, Result, Spec};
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
        "<6:4> <3:0>",
        "[(4.0, 6.0), (0.0, 3.0)]",
        "((6, 4), (3, 0),)",
        "{{6,4},{3,0}}",
        "[[6. 4.]\n [3. 0.]]",
        "array([[6, 4], [3, 0]])",
        "[(np.int64(6), np.int64(4)), (np.int64(3), np.int64(0))]",
        "[Domino(left=6, right=4), Domino(side1=3, side2=0)]",
        "[Tile { a: 6, b: 4 }, Tile { a: 3, b: 0 }]",
        "[<Domino 6|4>, <Domino 3|0>]",
        r#"{"hand": [{"a":6,"b":4}, {"a":3,"b":0}]}"#,
        "Hand: 6x4 3_0",
        "“6—4”, “3−0”",
        "[64, 30]",
        "🁟🁸",
    ] {
        assert_eq!(typed.parse::<TileSet>().map(|hand| hand.to_string()), Ok("6-4,3-0".into()), "{typed}");
    }
    assert!("6-4,4-6".parse::<TileSet>().unwrap_err().to_string().contains("given twice"));
    for typed in [
        "7-1",
        "6-4,3",
        "pass",
        "6.0",
        "(6.5)",
        "[(6.5, 4)]",
        "[[-1, -1]]",
        "[6, 4, 3, 0]",
        "(10, 1)",
        "6-4 or 3-0",
    ] {
        assert!(typed.parse::<TileSet>().unwrap_err().to_string().contains("not a tile"), "{typed}");
    }
}

#[test]
fn a_list_of_moves_keeps_its_passes_and_draws() {
    let split = |written| Dominoes::default().split_moves(written).join(" ");
    assert_eq!(split("['6-4', 'pass']"), "6-4 pass");
    assert_eq!(split("<4:6> <pass> draw:(3.0, 0.0) draw [0|3]"), "4-6 pass draw:3-0 draw 0-3");
}

fn told(game: &str, hand: &str, moves: &str) -> Result<usize, String> {
    let game = Dominoes::from_spec(&game.parse().unwrap()).unwrap();
    let account = Account::of_any_seat(&game, hand.parse().unwrap(), moves);
    account.map(|account| account.view.seat()).map_err(|error| error.to_string())
}

const HAND: &str = "6-4,5-2,5-0,4-3,4-0,3-2,0-0";

#[test]
fn the_moves_show_whose_hand_it_is() {
    assert_eq!(told("dominoes", HAND, "0-0 0-2 2-5"), Ok(0));
    assert_eq!(told("dominoes", HAND, "6-6 6-4"), Ok(1));
    assert_eq!(told("dominoes:players=4", HAND, "6-6"), Ok(1));
    assert_eq!(told("dominoes:players=4", HAND, "6-6 6-4 4-4"), Ok(1));
    assert!(told("dominoes:players=4,block=all", HAND, "1-1 pass pass 1-6").unwrap_err().contains("--seat"));
    let wrong_seat = Account::new(&Dominoes::default(), 0, HAND.parse().unwrap(), "6-6 6-4");
    assert!(wrong_seat.unwrap_err().to_string().contains("--seat 1"));
    assert!(told("dominoes", "6-4", "").unwrap_err().contains("dealt 7 tiles"));
}

#[test]
fn a_pass_that_is_left_out_is_named() {
    for (game, moves, missing) in [
        ("dominoes", "0-0 0-2 2-5 5-0", "a pass is missing before move 4"),
        ("dominoes", "1-1 1-6 6-4", "a pass is missing before move 2"),
        ("dominoes", "0-0 0-5 5-1 0-4 4-3", "a pass is missing before move 2"),
        ("dominoes:players=4", "0-0 0-1 1-2 2-5", "a pass is missing before move 4"),
        ("dominoes:players=4,block=all", "0-0 0-2 2-5", "2 passes are missing"),
    ] {
        let message = told(game, HAND, moves).unwrap_err();
        assert!(message.contains(missing), "{moves}: {message}");
    }
    assert!(!told("dominoes", HAND, "0-0 6-6").unwrap_err().contains("missing"));
}

#[test]
fn play_after_two_passes_of_four_is_told_of_block_all() {
    let (hand, moves) = ("6-6,6-5,6-4,6-3,5-5,4-4,3-3", "6-6 pass pass 6-1");
    let message = told("dominoes:players=4", hand, moves).unwrap_err();
    assert!(
        message.contains("move 4: `6-1` comes after the end") && message.contains("block=all"),
        "{message}"
    );
    assert_eq!(told("dominoes:players=4,block=all", hand, moves), Ok(0));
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

fn full_name(typed: &str) -> Result<String> {
    let spec: Spec = typed.parse()?;
    match spec.name() {
        "draughts" => Ok(Draughts::from_spec(&spec)?.to_string()),
        _ => Ok(Dominoes::from_spec(&spec)?.to_string()),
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
        assert_eq!(full_name(typed).unwrap(), name);
    }
}

#[test]
fn a_wrong_option_gets_the_nearest_one() {
    for (typed, hint) in [
        ("dominoes:playrs=3", "did you mean `players`?"),
        ("draughts:rules=houshold", "did you mean `household`?"),
        ("dominoes:players=4,hand=8", "from 1 to 7"),
        ("dominoes:partners=yes", "needs players=4"),
        ("dominoes:hand=5,hand=7", "given twice"),
    ] {
        let message = full_name(typed).unwrap_err().to_string();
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
    fn typed_moves_are_refused_or_legal(moves in r"[\[\]()<>{}0-7xa=|,: .é🁟–-]{0,24}") {
        let hand = "6-6,6-2,5-4,4-1,3-3,3-0,2-0".parse().unwrap();
        if let Ok(account) = Account::new(&Dominoes::default(), 1, hand, &moves) {
            prop_assert_eq!(account.history.len(), Dominoes::default().split_moves(&moves).len());
        }
        if let Err(error) = Draughts::English.play_written(&mut State::default(), &moves) {
            prop_assert!(error.to_string().starts_with("move "));
        }
    }
}
