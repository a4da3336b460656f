//! PDN as people and programs write it.

use parlour_core::Verdict::{Draw, Loss, Win};
use parlour_core::draughts::Draughts;
use parlour_records::{NoteKind, Reader};

use crate::common::{TestGames, entries, error, grammar_errors, record, saved_forms};

const GAME: &str =
    "[Event \"Café\"]\n[Black \"Zoë\"]\n[White \"B\"]\n1. 11-15 22-18 {déjà\nvu} 2.\n15x22 25x18 1-0\n";

#[test]
fn every_way_to_save_a_file_gives_the_same_game() {
    let clean = record(GAME);
    assert_eq!((clean.tag("event"), clean.agents[0].as_str()), (Some("Café"), "Zoë"));
    assert_eq!(clean.notes[0].text, "déjà\nvu");
    for form in saved_forms(GAME) {
        assert_eq!(record(&form), clean, "{form:?}");
    }
}

#[test]
fn lines_are_counted_alike_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(error(["[Event \"a\"]", "{one", "two}", "11-15", "11-15 *"].join(end)).line, 5);
    }
}

#[test]
fn a_stray_sign_and_the_move_after_it_have_their_own_lines() {
    let [entry] = entries("9-13,\n9-13 *").try_into().unwrap();
    assert_eq!((entry.warnings[0].line, entry.record.unwrap_err().line), (1, 2));
}

#[test]
fn the_grammar_allows_spaces_zeros_colons_marks_and_ellipses() {
    let text = "% note\n[Event\n\"a \\\"b\\\"\" ] 01.09- 14!? 1... 22-17(?) $3 2. 11 - 15 25-22 (2. ... 24-19) 15-19 24:15 *";
    assert_eq!(grammar_errors(text), []);
    let game = record(text);
    assert_eq!(game.moves, ["9-14", "22-17", "11-15", "25-22", "15-19", "24x15"]);
    assert_eq!(game.tag("Event"), Some("a \"b\""));
}

#[test]
fn what_strays_from_the_grammar_is_a_warning_and_under_strict_an_error_with_its_line() {
    for text in [
        "\nMy games of 1890\n[Event \"a\"] 11-15 22-18 *",
        "\n10 best games\n\n[Event \"a\"] 11-15 22-18 *",
        "\n(c) 1890\n[Event \"a\"] 11-15 22-18 *",
        "\n// my games\n11-15 22-18 *",
        "\n[event \"a\"] 11-15 22-18 *",
        "\n[Event \"the \"Dyke\" opening\"] 11-15 22-18 *",
        "\n[Event \"a]\n[Site \"b\"] 11-15 22-18 *",
        "\n{about the file}\n[Event \"a\"] 11-15 22-18 *",
        "11-15\n22X18 *",
        "\n11–15 22-18 *",
        "11-15\n, 22-18 *",
        "11-15 22-18\n. *",
        "11-15 22-18\n2. *",
        "11-15 22-18\n½-½",
        "11-15\n{a {nested} comment} 22-18 *",
        "11-15\n(the old fourteenth) 22-18 *",
        "11-15\n() 22-18 *",
        "11-15\n(9-13 1-0) 22-18 *",
        "11-15 22-18 *\n*",
    ] {
        let [entry] = entries(text).try_into().unwrap();
        assert_eq!(entry.record.unwrap().moves, ["11-15", "22-18"], "{text}");
        assert_eq!(entry.warnings[0].line, 2, "{text}");
        assert_eq!(grammar_errors(text)[0].line, 2, "{text}");
    }
}

#[test]
fn a_result_is_not_a_move_and_the_last_game_needs_none() {
    let games: Vec<_> = entries("[FEN \"B:W6:B1\"] 1-10 1-0 9-13 1-1 9-14 0-2 10-15");
    let read: Vec<_> = games.into_iter().map(|entry| entry.record.unwrap()).collect();
    assert_eq!(read[0].moves, ["1x10"]);
    let results: Vec<_> = read.into_iter().map(|game| game.result).collect();
    assert_eq!(results, [Some(vec![Win, Loss]), Some(vec![Draw, Draw]), Some(vec![Loss, Win]), None]);
}

#[test]
fn a_faulty_game_spoils_no_other() {
    for faulty in
        ["11-15 22-l8 *", "11-15 {no end 22-18 *", "11-15 (9-13 *", "11-15 (a note *", "11-15 ) *", "9-18"]
    {
        let text = format!("[Event \"a\"] 9-13 *\n[Event \"b\"]\n{faulty}\n[Event \"c\"] 9-14 {{1/2}} *");
        let [first, second, third] = entries(text).try_into().unwrap();
        assert_eq!(first.record.unwrap().moves, ["9-13"]);
        assert_eq!(second.record.map_err(|problem| (problem.game, problem.line)), Err((2, 3)), "{faulty}");
        assert_eq!(third.record.unwrap().moves, ["9-14"]);
    }
}

#[test]
fn problems_that_are_tags_alone_are_parted_by_blank_lines() {
    let games = entries("[FEN \"B:W21:B1\"]\n\n[FEN \"B:W22:B2\"]\n");
    let starts: Vec<_> = games.into_iter().map(|entry| entry.record.unwrap().start).collect();
    assert_eq!(starts, ["B:W21:B1", "B:W22:B2"]);
}

#[test]
fn a_comment_after_a_result_belongs_to_that_game() {
    let games = entries("9-13 1-0 {resigns}\n[Event \"b\"] 9-14 *\n{the end}");
    let notes: Vec<_> = games.into_iter().map(|entry| entry.record.unwrap().notes.remove(0).text).collect();
    assert_eq!(notes, ["resigns", "the end"]);
}

#[test]
fn an_illegal_move_is_named_with_the_legal_ones() {
    let problem = error("1. 11-15 22-18\n2. 9-13 *");
    assert_eq!(
        problem.to_string(),
        "game 1, line 2: ply 3: `9-13` is not legal for Black; the legal moves are 15x22"
    );
    assert!(error("[FEN \"B:W14:B9\"] 9x18 18-22 *").message.contains("after the end"));
}

#[test]
fn later_moves_settle_an_ambiguous_capture_or_it_is_an_error_that_lists_both() {
    let start = "[FEN \"B:W6,7,14,15:B2\"] 2x18";
    assert_eq!(record(format!("{start} 6-1 *")).moves[0], "2x11x18");
    assert_eq!(record(format!("{start} 7-3 *")).moves[0], "2x9x18");
    assert!(entries(format!("{start} 7-3 *"))[0].warnings[0].message.contains("ambiguous"));
    assert!(error(format!("{start} *")).message.contains("2x9x18, 2x11x18"));
}

#[test]
fn a_ring_of_leaps_may_be_read_either_way_round() {
    assert_eq!(record("[FEN \"B:W14,15,22,23,29:BK10\"] 10x10 *").moves, ["10x17x26x19x10"]);
}

#[test]
fn no_draw_rule_stops_a_replay() {
    let game = record(format!("[FEN \"B:WK32:BK1\"] {} *", "1-5 32-28 5-1 28-32 ".repeat(50)));
    assert_eq!(game.moves.len(), 200);
    assert_eq!(game.play(&Draughts::English).unwrap().history().len(), 8);
}

#[test]
fn a_man_on_its_crowning_row_is_crowned_with_a_warning_and_refused_under_strict() {
    let text = "[FEN \"B:W2:B9\"] *";
    assert_eq!(record(text).start, "B:WK2:B9");
    assert_eq!(entries(text)[0].warnings.len(), 1);
    assert!(Reader::new(text.as_bytes(), TestGames).unwrap().strict().records().all(|game| game.is_err()));
}

#[test]
fn another_variant_is_named_and_a_slip_of_the_pen_is_not_taken_for_one() {
    for (text, named) in [
        ("[GameType \"20,W,10,10,N2,0\"] 32-28 *", "international draughts (10×10)"),
        ("[GameType \"25\"] c3-d4 *", "Russian"),
        ("32-28 19-23 *", "10×10"),
        ("[FEN \"W:W46,47:B1\"] *", "10×10"),
        ("c3-d4 *", "algebraic"),
        ("21-18 12-15 *", "Italian"),
        ("11-15 22-48 *", "the legal moves are"),
        ("[FEN \"B:W33:B1\"] *", "`33` is not a square"),
    ] {
        assert!(error(text).message.contains(named), "{text}: {}", error(text));
    }
}

#[test]
fn an_english_game_may_have_algebraic_squares() {
    assert_eq!(record("[GameType \"21\"] f6-e5 c3d4 e5xc3 *").moves, ["11-15", "22-18", "15x22"]);
}

#[test]
fn a_wrong_variation_or_result_is_only_a_warning() {
    let warnings = |text: &str| entries(text).remove(0).warnings;
    assert_eq!(warnings("11-15 (9-13 22-18 (21-17) 6-9) (10-14) 22-18 *"), []);
    assert!(warnings("11-15 (9-13 22-18 (21-18)) 22-18 *")[0].message.contains("`21-18` is not legal"));
    assert!(warnings("[Result \"1-0\"] 11-15 0-1")[0].message.contains("Result tag"));
    assert!(warnings("[FEN \"B:W14:B9\"] 9x18 0-1")[0].message.contains("Black has won"));
}

#[test]
fn the_main_line_goes_on_from_a_setup() {
    let game = record("/B:W21:B1/ 1-5 /W:W32:B2/ 32-28 *");
    assert_eq!((game.start.as_str(), game.notes[0].kind), ("B:W21:B1", NoteKind::Setup));
    assert_eq!(game.moves, ["1-5", "32-28"]);
}

#[test]
fn the_answer_to_a_neglected_capture_is_read_from_a_comment() {
    let game = record("[Rules \"household\"] [FEN \"B:W14,27:B9,23\"] 9-13 {[%huff 13] alas} 27x18 0-1");
    assert_eq!(game.moves, ["9-13", "huff-13", "27x18"]);
    assert_eq!(game.notes[0].text, "alas");
}

#[test]
fn text_with_no_game_in_it_gives_none() {
    for text in ["", " \n", "Dear diary,\nnothing today.", "% a remark"] {
        assert!(entries(text).is_empty(), "{text}");
    }
}
