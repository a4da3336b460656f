//! Written and read again, every game is the same.

use std::path::Path;

use parlour_core::draughts::{Draughts, State};
use parlour_core::random::{below, stream};
use parlour_core::{Game, Playing};
use parlour_records::{Format, Note, NoteKind, Reader, Record, Unchecked, Writer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{TestGames, dominoes, entries, grammar_errors, record, saved_forms};

const ANNOTATED: &str = r#"[Event "a \"b\" C:\\"] [Site ""] [Black "x"] [White "y"] [Annotator "z"]
{first} 1. 11-15! $2 {two
lines} 22-18 (1... 23-19 {why} 2. 8-11(?) (2. 9-13)) (24-20) 2. 15x22 % to the end
/W:W32:B2/ 32-28 1/2-1/2"#;

fn random_game<G: Game>(game: &G, start: G::State, seed: u64) -> Record {
    let (mut playing, mut rng) = (Playing::new(game, start), stream(seed, 0, 1));
    while playing.outcome().is_none() {
        playing.play(playing.legal()[below(&mut rng, playing.legal().len())]);
    }
    let mut record = Record::new(game, playing.start(), playing.history(), playing.outcome());
    record.agents = (0..game.seats()).map(|seat| format!("mcts:sims={seat}")).collect();
    record.seed = Some(seed);
    assert_eq!(record.play(game).unwrap().history(), playing.history());
    record
}

#[track_caller]
fn assert_survives(record: &Record, format: Format) {
    let text = record.to_text(format).unwrap().repeat(2);
    let read: Vec<_> = Reader::new(text.as_bytes(), TestGames).unwrap().strict().records().collect();
    assert_eq!(read, [Ok(record.clone()), Ok(record.clone())], "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_draughts_survives_both_formats(seed: u64, household: bool, start in 0..3_usize) {
        let rules = if household { Draughts::Household } else { Draughts::English };
        let fen = ["B:W21-32:B1-12", "W:W18,22-25,K3:B6-11,K30", "B:W6,7,14,15,22,23:BK2,K4"][start];
        let record = random_game(&rules, State::new(fen.parse().unwrap()), seed);
        assert_survives(&record, Format::Pdn);
        assert_survives(&record, Format::JsonLines);
    }

    #[test]
    fn random_dominoes_survives_json_lines(seed: u64, players in 2..=4, lead in "draw|double") {
        let game = dominoes(&format!("dominoes:players={players},hand=5,lead={lead}"));
        let record = random_game(&game, game.start(&mut stream(seed, 0, 0)), seed);
        assert_survives(&record, Format::JsonLines);
        prop_assert!(record.to_text(Format::Pdn).is_err());
    }

    #[test]
    fn no_text_in_a_record_can_change_its_moves_or_break_the_grammar(
        texts in prop::collection::vec(r#"([\]\["\\{}()%*/\n aé!$]|1-0|9-13|\[%stand\]|\n\[FEN "x"\]){0,8}"#, 8),
    ) {
        let mut game = record("[Rules \"household\"] 11-15 22-18 *");
        game.agents = texts[..2].to_vec();
        game.fault = Some(texts[2].clone());
        game.tags = vec![(texts[3].clone(), texts[4].clone()), ("FEN".into(), "B:W5:B1".into())];
        let kinds = [NoteKind::Comment, NoteKind::Mark, NoteKind::Variation];
        game.notes = kinds.into_iter().zip(&texts[5..]).map(|(kind, text)| Note { ply: 1, kind, text: text.clone() }).collect();
        let text = game.to_text(Format::Pdn).unwrap();
        prop_assert_eq!(grammar_errors(&text), []);
        let read = record(&text);
        prop_assert_eq!((read.moves, read.start), (game.moves, game.start));
        prop_assert_eq!(&read.agents[0], &texts[0].replace('\n', " "));
    }
}

#[test]
fn tags_comments_marks_variations_and_setups_survive_both_formats() {
    let game = record(ANNOTATED);
    assert_eq!(game.tags.len(), 3);
    assert_eq!(game.tag("Event"), Some(r#"a "b" C:\"#));
    let notes: Vec<_> = game.notes.iter().map(|note| (note.ply, note.text.as_str())).collect();
    let variation = "1... 23-19 {why} 2. 8-11(?) (2. 9-13)";
    let expected = [
        (0, "first"),
        (1, "!"),
        (1, "$2"),
        (1, "two\nlines"),
        (2, variation),
        (2, "24-20"),
        (3, "to the end"),
        (3, "W:W32:B2"),
    ];
    assert_eq!(notes, expected);
    assert_survives(&game, Format::Pdn);
    assert_survives(&game, Format::JsonLines);
}

#[test]
fn json_lines_may_be_saved_in_any_way_and_have_a_title() {
    let game = record("[Event \"Café\"] 9-13 *");
    let text = game.to_text(Format::JsonLines).unwrap();
    for form in saved_forms(&text).into_iter().chain([format!("Our games\n\n```\n{text}```").into()]) {
        assert_eq!(record(form), game);
    }
}

#[test]
fn files_of_version_1_still_open_and_are_written_alike() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1");
    for (name, format, plies) in
        [("games.pdn", Format::Pdn, [4, 3]), ("games.jsonl", Format::JsonLines, [3, 5])]
    {
        let text = std::fs::read_to_string(folder.join(name)).unwrap().replace('\r', "");
        let games: Vec<_> = entries(&text).into_iter().map(|entry| entry.record.unwrap()).collect();
        assert_eq!(games.iter().map(|game| game.moves.len()).collect::<Vec<_>>(), plies);
        assert_eq!(games.iter().map(|game| game.to_text(format).unwrap()).collect::<String>(), text);
    }
}

#[test]
fn an_older_file_is_kept_and_any_game_can_be_written_as_json_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    std::fs::write(&path, "older").unwrap();
    let mut game = record("9-13 *");
    game.game = "connect-four".into();
    let mut writer = Writer::create(&path).unwrap();
    writer.write(&game).unwrap();
    let kept = writer.finish_keeping_old().unwrap().unwrap();
    assert!(kept.ends_with("games.1.jsonl") && std::fs::read(kept).unwrap() == b"older");
    assert_eq!(Reader::from_file(&path, Unchecked).unwrap().records().collect::<Vec<_>>(), [Ok(game)]);
}

#[test]
fn a_second_tag_in_another_letter_case_cannot_change_the_written_game() {
    let tags = r#"{"GameType":"21","GAMETYPE":"20","Result":"adjourned","RESULT":"1-0"}"#;
    let line =
        format!(r#"{{"version":1,"game":"draughts","start":"B:W21:B9","moves":["9-13"],"tags":{tags}}}"#);
    let first =
        |text: &str| Reader::new(text.as_bytes(), TestGames).unwrap().records().next().unwrap().unwrap();
    let read = first(&first(&line).to_text(Format::Pdn).unwrap());
    assert_eq!((read.moves, read.result), (vec!["9-13".to_owned()], None));
}
