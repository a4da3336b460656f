//! Games as books and other programs write them: each gives what its author meant, or a message.

use parlour_core::Verdict::{Draw, Loss, Win};
use parlour_records::{Format, NoteKind, Record};

use crate::common::{entries, error, grammar_errors, moves, record, warnings};

fn comments(game: &Record) -> Vec<&str> {
    game.notes.iter().filter(|note| note.kind == NoteKind::Comment).map(|note| note.text.as_str()).collect()
}

#[test]
fn a_star_marks_an_only_move_where_the_game_goes_on() {
    for text in [
        "1. 11-15 23-19* 2. 9-13 22-18 1-0",
        "1. 11-15* 23-19 2. 9-13 22-18* 1-0",
        "1. 11-15*\n23-19 2. 9-13!* 22-18*",
        "1. 11-15 23-19 * 2. 9-13 22-18 *",
        "1. 11-15 23-19* {why} % really\n2. 9-13 22-18 *",
        "1. 11-15 23-19*\nThe only move.\n2. 9-13 22-18 *",
        "1. 11-15* 1... 23-19 (22-18* 15x22) 2. 9-13 22-18 *",
        "11-15 23-19* 9-13 22-18*\n",
    ] {
        assert_eq!(moves(text), "11-15 23-19 9-13 22-18", "{text}");
        assert!(record(text).notes.iter().any(|note| note.text.contains("$7")), "{text}");
    }
    for text in ["1. 11-15 23-19*\n1. 9-13*", "11-15 23-19*\n[Event \"b\"] 9-13*", "11-15 23-19 * 9-13 *"] {
        assert_eq!((moves(text).as_str(), warnings(text).as_str()), ("11-15 23-19 | 9-13", ""), "{text}");
    }
    assert_eq!(moves("11-15 23-19*\n9-13*"), "11-15 23-19 | 9-13");
    assert!(warnings("11-15 23-19*\n9-13*").contains("taken to end the game"));
}

#[test]
fn move_numbers_part_games_and_show_missing_moves() {
    let joined = "1. 11-15 23-19 2. 8-11 22-17\n1. 9-13 24-20 *";
    assert_eq!(moves(joined), "11-15 23-19 8-11 22-17 | 9-13 24-20");
    assert!(warnings(joined).contains("start again at 1"));
    assert_eq!(grammar_errors(joined), []);
    for text in [
        "1. 11-15 23-19 1. 9-13 *",
        "1. 11-15 23-19 3. 9-13 *",
        "2. 11-15 *",
        "1. 11-15 23-19 2. ... ... 3. 9-13",
    ] {
        assert!(warnings(text).contains("the move number is"), "{text}");
    }
    for numbered in [
        "1. 22-18 1-5 2. 18-14",
        "1... 22-18 2. 1-5 18-14",
        "30. 22-18 31. 1-5 18-14",
        "9. ... 22-18 10. 1-5",
    ] {
        assert_eq!(warnings(&format!("[FEN \"W:W22:B1\"] {numbered} *")), "", "{numbered}");
    }
    assert_eq!(moves("1 11-15 23-19 2 8-11 *"), "11-15 23-19 8-11");
}

#[test]
fn prose_is_a_comment_whatever_it_holds() {
    for (text, expected) in [
        ("1. 11-15 23-19 ; 8-11 22-17 is usual\n2. 9-14 *", &["8-11 22-17 is usual"][..]),
        ("1. 11-15 23-19 ; 8-11 22-17\n2. 9-14 *", &["8-11 22-17"]),
        ("1. 11-15; or 9-13\n23-19 # not 22-18\n2. 9-14 // 8-11\n*", &["or 9-13", "not 22-18", "8-11"]),
        ("1. 11-15; 23-19; 2. 9-14 *", &[]),
        ("1. 11-15 23-19 2. 9-14 Black lost on time. 0-1", &["Black lost on time."]),
        ("1. 11-15 23-19 Here 8-11 22-17 is usual. 2. 9-14 *", &["Here 8-11 22-17 is usual."]),
        ("1. 11-15 23-19 Better is 22-18 2. 9-14 *", &["Better is 22-18"]),
        ("1. 11-15 Better is 9-13. 23-19 2. 9-14 *", &["Better is 9-13."]),
        (
            "1. 11-15 23-19 Not 2. 9-13 as after 1. 10-14 but 2. 9-14 *",
            &["Not 2. 9-13 as after 1. 10-14 but"],
        ),
        ("1. 11-15 = 23-19 2. +- 9-14! *", &["=", "+-"]),
        ("1. 11-15 not 9-13\n23-19 2. 9-14 *", &["not 9-13"]),
        ("1. 11-15 good 23-19 usual 2. 9-14 *", &["good", "usual"]),
        (
            "1. 11-15 See game 7. 23-19 Now 2-0 up,\nand glad. 2. 9-14 *",
            &["See game 7.", "Now 2-0 up,\nand glad."],
        ),
        ("11-15 - the best 23-19 9-14a *", &["- the best", "a"]),
        (
            "11-15 (As in game 3.) 23-19 (Here 22-18* draws. Now 2-0 up.) 9-14",
            &["As in game 3.", "Here 22-18* draws. Now 2-0 up."],
        ),
        (
            "11-15 (9-13 (sic) is 50% better; see {1}) 23-19 (1-0) 9-14 *",
            &["9-13 (sic) is 50% better; see (1)", "1-0"],
        ),
    ] {
        let game = record(text);
        assert_eq!(
            (game.moves.join(" ").as_str(), &comments(&game)[..]),
            ("11-15 23-19 9-14", expected),
            "{text}"
        );
        assert_ne!(grammar_errors(text), [], "{text}");
    }
    assert_eq!(record("1. 11-15 22-18 Black lost on time. 0-1").result, Some(vec![Loss, Win]));
    assert_eq!(record("11-15 (9-13 (the Edinburgh) 22-18) *").notes[0].text, "9-13 {the Edinburgh} 22-18");
    assert!(warnings("1. 11-15 {a 23-19 {b} 1-0").contains("may lack its own `}`"));
    assert!(warnings("1. 11-15 23-19 Then 8-11 1-0").contains("the moves in it are not played"));
}

#[test]
fn a_mistyped_move_is_not_prose() {
    for word in ["l1-15", "11-l5", "11_15", "11 15", "--"] {
        assert!(error(format!("1. {word} 23-19 *")).message.contains("is not PDN"), "{word}");
    }
}

#[test]
fn a_position_is_found_however_it_is_given() {
    let fen = "B:W21,22,23:B9,10,11";
    for form in [
        "[FEN “@”]",
        "[FEN '@']",
        "[FEN „@“]",
        "[FEN @]",
        "[FEN: \"@\"]",
        "[FEN \"@”]",
        "/FEN \"@\"/",
        "/@/",
        "@",
        "FEN \"@\"",
        "[Event \"a\"]\n@",
        "[Event \"a\"]\nA title\n[FEN \"@\"]",
    ] {
        let game = record(form.replace('@', fen) + "\n1. 11-15 22-18 *");
        assert_eq!((game.start.as_str(), game.moves.len()), (fen, 2), "{form}");
    }
    assert!(warnings("[Setup \"1\"] 11-15 *").contains("promises a FEN"));
    assert!(warnings("[FEN \"B:W21:B1\"] /FEN \"B:W22:B1\"/ *").contains("replaces"));
}

#[test]
fn a_setup_is_read_and_written_as_the_standard_has_it() {
    assert_eq!(record("/FEN \"B:W21-32:B1-12\"/ 1. 11-15 *"), record("11-15 *"));
    let text = record("11-15 /W:W32:B2/ 32-28 *").to_text(Format::Pdn).unwrap();
    assert!(text.contains("11-15 /FEN \"W:W32:B2\"/ 32-28"), "{text}");
}

#[test]
fn the_board_decides_a_result_in_points_or_else_it_is_in_doubt() {
    for (text, result, in_doubt) in [
        ("[FEN \"W:W18:B14\"] [Result \"2-0\"] 1. 18x9 2-0", [Loss, Win], false),
        ("[FEN \"W:W18:B14\"] 1. 18x9 0-2", [Loss, Win], false),
        ("[FEN \"B:W18:B14\"] 1. 14x23 0-2", [Win, Loss], false),
        ("[Result \"2-0\"] 11-15 0-1", [Loss, Win], false),
        ("[Result \"2-0\"] 11-15 *", [Win, Loss], true),
        ("11-15 0-2", [Loss, Win], true),
        ("11-15 1-1", [Draw, Draw], false),
        ("[Result \"½–½\"] 11-15 *", [Draw, Draw], false),
        ("[Result \"1 - 0\"] 11-15 *", [Win, Loss], false),
        ("11-15 0:1", [Loss, Win], false),
    ] {
        assert_eq!(
            (record(text).result, entries(text)[0].result_in_doubt),
            (Some(result.into()), in_doubt),
            "{text}"
        );
        assert_eq!(warnings(text).contains("in doubt"), in_doubt, "{text}");
    }
    assert!(warnings("[Result \"Black wins\"] 11-15 *").contains("kept only as text"));
    assert!(warnings("[PlyCount \"4\"] 11-15 *").contains("1 plies"));
}

#[test]
fn the_attributes_of_a_game_type_name_the_squares() {
    let usual = record("[FEN \"B:W22,23:BK4,11\"] 11-15 (4-8) 22-18 *");
    for (attributes, fen, played) in [
        ("B,8,8,A0,0", "B:Wf6,d6:BKa1,c3", "c3-d4 (a1-b2) f6-e5"),
        ("B,8,8,A0,1", "B:Wc6,e6:BKh1,f3", "f3-e4 (h1-g2) c6-d5"),
        ("B,8,8,A3", "B:Wc3,e3:BKh8,f6", "f6-e5 (h8-g7) c3-d4"),
        ("B,8,8,N2,0", "B:W10-11:BK29,22", "22-18 (29-25) 11-15"),
        ("B,8,8,N0,0", "B:W22-23:BK1,10", "10-14 (1-5) 23-19"),
        ("W,8,8,A0,0", "W:Bf6,d6:WKa1,c3", "c3-d4 (a1-b2) f6-e5"),
    ] {
        let game = record(format!("[GameType \"21,{attributes}\"] [FEN \"{fen}\"] {played} *"));
        assert_eq!(
            (&game.start, &game.moves, &game.notes),
            (&usual.start, &usual.moves, &usual.notes),
            "{attributes}"
        );
        assert_eq!(record(game.to_text(Format::Pdn).unwrap()), game);
    }
    assert_eq!(moves("[GameType \"21,B,8,8,A0,0\"] 1. c3-d4 *"), "11-15");
    assert!(error("[GameType \"21,B,10,10,N1,0\"] 11-15 *").message.contains("8×8"));
    assert!(error("[GameType \"21,B,8,8,A0,0\"] c4-d5 *").message.contains("does not fit the board"));
    assert!(warnings("[GameType \"21,B,8,8,S0\"] 11-15 *").contains("attributes"));
}

#[test]
fn a_capture_may_be_written_leap_by_leap() {
    for written in ["9x18 18x27", "9-18, 18-27", "9x18! 18x27"] {
        assert_eq!(
            moves(&format!("[FEN \"B:W14,23,29:B9\"] 1. {written} 29-25 2. 27-31 *")),
            "9x18x27 29-25 27-31"
        );
    }
    assert!(error("11-15 15-18 *").message.contains("`15-18` is not legal"));
}

#[test]
fn a_move_may_have_no_sign_where_only_one_reading_is_legal() {
    assert_eq!(moves("1. 1115 2319 2. 914! 2217 3. 0609 *"), "11-15 23-19 9-14 22-17 6-9");
    assert_eq!(moves("1115 2319 *\n[Event \"b\"] 913 *"), "11-15 23-19 | 9-13");
    assert_eq!(moves("[FEN \"B:W14,23,29:B9\"] 927 *"), "9x18x27");
    assert!(error("[FEN \"B:W6,7,14,15:B2\"] 218 *").message.contains("ambiguous"));
    assert_eq!(moves("2024 Championship\n[Event \"a\"] 11-15 *"), "11-15");
}

#[test]
fn variations_are_written_with_the_numbers_of_the_main_line() {
    let game = record(
        "[FEN \"B:W21,22,23:B9,10,11\"] 1. 11-15 (1. 9-13 22-18 (1... 21-17) 2. 10-14) 22-17 (2. 9-13) *",
    );
    let text = game.to_text(Format::Pdn).unwrap().replace('\n', " ");
    assert!(
        text.contains("1... 11-15 (1... 9-13 2. 22-18 (2. 21-17) 10-14) 2. 22-17 (2... 9-13) *"),
        "{text}"
    );
}
