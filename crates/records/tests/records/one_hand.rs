//! Records of dominoes in which the other hands are unknown.

use parlour_core::Result;
use parlour_records::{Format, Reader, Record, Unchecked};

const SAMPLE: &str = include_str!("../version-2/games.jsonl");

fn read(text: &str) -> Result<Vec<Record>> {
    Reader::new(text.as_bytes(), Unchecked)?.records().collect()
}

#[test]
fn the_sample_of_version_2_is_read_and_written_as_it_is() {
    let records = read(SAMPLE).unwrap();
    let written: String = records.iter().map(|record| record.to_text(Format::JsonLines).unwrap()).collect();
    assert!(written.lines().eq(SAMPLE.lines()), "{written}");
    let seen = records[0].one_hand().unwrap();
    assert_eq!(seen.ending.unwrap().shown(1).to_string(), "3-3");
    assert!(records[0].play(&seen.game).map(drop).unwrap_err().to_string().contains("only one hand"));
    assert_eq!(
        read(&SAMPLE.replace("6-5,1-0/?/?", "01 56 / ?").replace("draw:6-4", "draw")).unwrap(),
        records
    );
}

#[test]
fn such_a_record_is_held_to_the_rules() {
    for (old, new, reason) in [
        ("6-5,1-0/?/?", "?/?/?", "or one of them"),
        ("6-5,1-0/?/?", "?/?/6-5,1-0", "or one of them"),
        ("6-5,1-0/?/?", "6-5/?/?", "is dealt 2 tiles"),
        ("\"5-4\"", "\"1-0\"", "move 2: your opponent cannot play 1-0"),
        ("[\"win\",\"loss\"]", "[\"loss\",\"win\"]", "but the moves end in"),
        ("/3-3", "/4-3", "the tag Shown: your opponent cannot show 4-3"),
        ("/3-3", "/3-3,2-2", "has no more tiles"),
        ("/3-3", "3-3", "for each seat"),
        (",\"1-0\"]", "]", "the game is not over"),
    ] {
        let message = read(&SAMPLE.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(message.contains(reason), "{new}: {message}");
    }
}
