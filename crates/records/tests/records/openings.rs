//! Lists of openings as people write them.

use parlour_core::Game;
use parlour_core::draughts::Draughts;
use parlour_core::text::list;
use parlour_records::OpeningList;

use crate::common::{dominoes, saved_forms};

const START: &str = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";

fn read(text: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let read = OpeningList::from_bytes(&Draughts::English, text.as_ref());
    let openings = read.map_err(|error| error.to_string())?.openings;
    let start = |state| Draughts::English.write_start(state).replace(START, "");
    Ok(openings.iter().map(|opening| format!("{}/{}", start(&opening.start), list(&opening.moves))).collect())
}

#[test]
fn moves_may_have_numbers_names_labels_comments_and_a_title() {
    for text in [
        "9-13 22-17 13x22\n11-15\n",
        "Our openings, 2024-01-05\n\n# the first\n9-13 22-17 13X22 deck\n\n11-15 % the best",
        "1. 9-13 22-17 2. 13-22\n1. 11-15",
        "001: 9-13, 22-17, 13x22 (Edinburgh)\nOld Faithful: 11-15",
        "1: 9-13 22-17 13x22*\n#2 11-15",
        "0913 2217 1322\n1115",
        "913 9-13 22-17 13x22\n914 11-15",
        "3-move ballots\n```text\n- 9-13 22-17 13×22 ; 25x18 follows\n- f6-e5\n```",
        "name,moves\n\"a\",\"9-13 22-17 13x22\"\nb,11-15",
        "1. 9-13 22-17\n2. 13x22 *\n1. 11-15 *",
        "[Event \"a\"]\n1. 9-13 22-17 {x}\n2. 13x22 *\n[Event \"b\"]\n1. 11-15",
    ] {
        for form in saved_forms(text) {
            assert_eq!(read(form).unwrap(), ["/9-13, 22-17, 13x22", "/11-15"], "{text}");
        }
    }
}

#[test]
fn a_fen_may_stand_alone_or_before_moves() {
    let text =
        "Endings\nW:W21,22:B1,K2.\nw:w21, 22:b1, k2 22-18 1-5\n\"W:W21-22:B1,K2\" a name\nB:BK2,1:W21,22 2-6";
    let white = "W:W21,22:B1,K2/";
    assert_eq!(read(text).unwrap(), [white, &format!("{white}22-18, 1-5"), white, "B:W21,22:B1,K2/2-6"]);
    assert_eq!(read("W:W21\t22:B1\tK2\nW:W21 22:BK2 1 22-18").unwrap(), [white, &format!("{white}22-18")]);
}

#[test]
fn a_bad_opening_is_refused_with_its_line() {
    for (text, cause) in [
        ("9-13\n9-13 9-14", "line 2: `9-14` is not legal"),
        ("9-13\n9-13 22-l7", "line 2: `22-l7` is not legal"),
        ("9-13\n9-13 2216", "line 2: `2216` is not legal"),
        ("9-13\n9-13 * 22-17", "line 2: the move `22-17`"),
        ("Remove 12 and 28; 9-13 24-19", "line 1: the words `Remove 12 and 28` hold squares"),
        ("11 15 23 19", "`11 15 23 19` holds numbers"),
        ("[\"9-13 22-17\", \"11-15\"]", "this is JSON"),
        ("{\"openings\": [[\"9-13\", \"22-17\"]]}", "this is JSON"),
        ("[\n  {\n    \"moves\": \"9-13\"\n  }\n]", "this is JSON"),
        ("| No | Moves |\n|---|:--|\n| 1 | 9-13 22-17 |", "a Markdown table"),
        ("8-12 21-16", "numbered from 0"),
        ("B:W20,21:B0,1", "numbered from 0"),
        ("11-15\n/FEN \"W:W32:B2\"/ 32-28 *", "setup"),
        ("9-13\n9-13 then 22-17", "line 2: the move `22-17`"),
        ("9-13\nno moves here", "line 2: `no moves here` is neither"),
        ("\nB:W33:B1", "line 2: bad position"),
        ("B:W32:B28", "line 1: the game is already over"),
        ("[Event \"a\"]\n9-18 *", "game 1, line 2"),
        ("A title alone", "no openings"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{text}: {:?}", read(text));
    }
}

#[test]
fn an_opening_of_dominoes_is_a_deal() {
    let game = dominoes("dominoes:hand=2");
    let list = OpeningList::from_bytes(&game, b"Deals\n6-6,6:1/[6,2],0-0\n").unwrap();
    let deal = game.read_start("6-6,6-1/6-2,0-0").unwrap();
    assert_eq!(game.write_start(&list.openings[0].start), game.write_start(&deal));
    assert!(OpeningList::from_bytes(&game, b"66,61/62,07\n6-6,6-1/6-2,0-0").is_err());
    assert!(OpeningList::from_bytes(&game, b"[Event \"a\"] 9-13 *").is_err());
}

#[test]
fn what_may_be_a_square_or_a_move_is_not_ignored_in_silence() {
    let warnings =
        |text: &str| OpeningList::from_bytes(&Draughts::English, text.as_bytes()).unwrap().warnings;
    for (text, doubt) in [
        ("1119 2319\n9-13 22-18", "line 1: `1119 2319` holds numbers"),
        ("11 15 9-13", "`11 15` may hold squares"),
        ("Round 1 game 2: 9-13", "may hold squares"),
        ("Without 12: 9-13", "`Without 12:` may hold squares"),
        ("9-13 24-19 less 12 and 28", "`less 12 and 28` may hold squares"),
        ("9-13 22-18 ; 11-15", "not played"),
        ("9-13 22-18; 11-15 18x11", "both sides of a `;`"),
        ("1. 9-13 22-18 1. 11-15", "the move number is 1 where 2 is due"),
        ("1. 9-13 22-18 2. 6-9 18-14\n3. 10-15", "line 2: `3.` is read as a new opening"),
        ("B:W2:B9", "crowning row"),
        ("[FEN “B:W21,22,23:B9,10,11”]\n1. 11-15 22-18 *", "game 1, line 1: the tag `FEN`"),
    ] {
        assert!(warnings(text).concat().contains(doubt), "{text}: {:?}", warnings(text));
    }
    assert_eq!(warnings("Ballots\n1: 9-13 21-17 5-9 deck\n2. 9-13;22-17;Edinburgh # 12 and 28"), [""; 0]);
    assert_eq!(read("Ending A: W:W21,22:B1,K2 22-18").unwrap(), ["W:W21,22:B1,K2/22-18"]);
}
