//! Games that are too large, and files that are damaged.

use std::io::{Read, repeat};

use parlour_records::{Format, Reader, Record};

use crate::common::{TestGames, entries, error, gzip, record};

#[test]
fn a_game_past_a_limit_is_refused_and_the_next_is_read() {
    let nested = |depth: usize| format!("9-13 {}{}", "(9-14 ".repeat(depth), ")".repeat(depth));
    let shuffle = |plies: usize| format!("[FEN \"B:WK32:BK1\"] {}", "1-5 32-28 5-1 28-32 ".repeat(plies / 4));
    let comment = |bytes: usize| format!("9-13 {{{}}}", "a".repeat(bytes));
    let tag = |bytes: usize| format!("[Event \"{}\"]\n9-13", "a".repeat(bytes));
    let tags = |count: usize| (0..count).map(|number| format!("[T{number} \"\"]")).collect::<String>();
    for (within, past, limit) in [
        (nested(128), nested(129), "128 levels"),
        (shuffle(20_000), shuffle(20_004), "20,000 plies"),
        (comment(65_536), comment(65_537), "65,536 bytes"),
        (tag(65_536), tag(65_537), "65,536 bytes"),
        (tags(256), tags(257), "256 tags"),
        ("$1".repeat(200_000), "$1".repeat(200_001), "200,000 moves and notes"),
    ] {
        record(within);
        let [refused, next] = entries(past + " *\n9-14 *").try_into().unwrap();
        assert!(refused.record.unwrap_err().message.contains(limit), "{limit}");
        assert_eq!(next.record.unwrap().moves, ["9-14"]);
    }
}

#[test]
fn a_game_without_end_stops_the_reading() {
    let jsonl = "{\"version\": 1, \"game\": \"";
    for (head, filler) in
        [("", b' '), ("9-13 {", b'a'), ("%", b'a'), ("9-13 ", b'('), ("", b'*'), ("", 0), (jsonl, b'a')]
    {
        let mut reader = Reader::new(head.as_bytes().chain(repeat(filler)), TestGames).unwrap();
        let message = reader.next().unwrap().record.unwrap_err().message;
        assert!(message.contains("4,194,304 bytes"), "{head}: {message}");
        assert!(reader.next().is_none());
    }
}

#[test]
fn the_limit_on_bytes_is_for_each_game_and_not_for_the_file() {
    let game = format!("9-13{}*\n", " ".repeat(1 << 20));
    let games = entries(gzip(game.repeat(6).as_bytes()));
    assert_eq!(games.iter().filter(|entry| entry.record.is_ok()).count(), 6);
}

#[test]
fn a_gzip_that_is_cut_short_gives_its_whole_games_and_then_an_error() {
    let text: String = (0..3000).map(|number| format!("[Round \"{number}\"] 9-13 22-18 *\n")).collect();
    let packed = gzip(text.as_bytes());
    let mut games = entries(&packed[..packed.len() / 2]);
    assert!(games.pop().unwrap().record.unwrap_err().message.contains("cut short"));
    assert!(games.len() > 1000 && games.into_iter().all(|entry| entry.record.unwrap().moves.len() == 2));
}

#[test]
fn a_faulty_record_is_refused_with_its_cause() {
    let good =
        r#"{"version":1,"game":"dominoes:hand=1","start":"6-6/6-1","moves":["6-6"],"result":["win","loss"]}"#;
    record(good);
    for (from, to, cause) in [
        ("\"version\":1", "\"version\":3,\"new\":0", "version 3"),
        ("\"version\":1", "\"version\":1.0", "the key `version` must be a whole number"),
        (r#""version":1,"#, r#""tags":{},"#, "it lacks the key `version`"),
        (r#""start":"#, r#""game":"draughts","start":"#, "the key `game` is given twice"),
        ("[\"6-6\"]", "[66]", "the key `moves[0]` must be text in quotes"),
        ("\"moves\"", "\"mvoes\"", "the key `mvoes` is unknown"),
        (r#""win","#, r#""won","#, "the key `result[0]` must be one of `win`"),
        (r#""win","#, "1,", "the key `result[0]`"),
        ("]}", r#"],"notes":[7]}"#, "the key `notes[0]` must be an object"),
        ("]}", r#"],"notes":[{"ply":0,"text":""}]}"#, "`notes[0]` lacks the key `kind`"),
        ("]}", "]}}", "stops being JSON at column"),
        ("dominoes", "domino", "did you mean `dominoes`"),
        ("6-6/6-1", "6-6/6-6", "two hands"),
        ("[\"6-6\"]", "[\"6-1\"]", "the legal moves are 6-6"),
        ("[\"6-6\"]", "[\"6-6\",\"6-1\"]", "after the end"),
        ("[\"6-6\"]", "[]", "do not finish it"),
        ("\"win\",\"loss\"", "\"loss\",\"win\"", "the moves end in"),
        ("\"win\",", "", "2 seats"),
        ("]}", r#"],"notes":[{"ply":2,"kind":"comment","text":""}]}"#, "within the game"),
        ("]}", "]", "ends before its quotes and brackets are closed"),
        ("\"start\":", "\"tags\":{\"Round\":1},\"start\":", "must be a string"),
    ] {
        let text = good.replace(from, to);
        assert!(error(&text).message.contains(cause), "{text}: {}", error(&text));
        assert!(entries(format!("{text}\n{good}"))[1].record.is_ok());
    }
}

#[test]
fn the_longest_tag_name_is_written_whole_and_a_longer_one_is_cut_once() {
    let trip = |game: &Record| record(game.to_text(Format::Pdn).unwrap());
    let mut game = record(format!("[{} \"s\"] 9-13 *", "A".repeat(256)));
    assert_eq!(trip(&game), game);
    game.tags[0].0 = "é".repeat(300);
    let once = trip(&game);
    assert_eq!(once.tags[0].0, format!("X{}", "_".repeat(255)));
    assert_eq!(trip(&once), once);
}

#[test]
fn a_game_that_writing_would_take_past_a_limit_is_refused() {
    let with_tags = |tags: Vec<(String, String)>| {
        let mut game = record("9-13 *");
        game.tags = tags;
        game
    };
    let many = |count: usize| with_tags((0..count).map(|at| (format!("T{at}"), String::new())).collect());
    let quotes = |count: usize| with_tags(vec![("Event".into(), "\"".repeat(count))]);
    for (within, past, limit) in
        [(many(254), many(255), "256 tags"), (quotes(32_768), quotes(32_769), "65,536 bytes")]
    {
        assert_eq!(record(within.to_text(Format::Pdn).unwrap()), within);
        assert!(past.to_text(Format::Pdn).is_err_and(|error| error.to_string().contains(limit)), "{limit}");
        assert_eq!(record(past.to_text(Format::JsonLines).unwrap()), past);
    }
}
