//! What must hold of any bytes that are read as games.

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Result, Spec, text};
use parlour_records::{Format, Games, OpeningList, Reader, Record, RecordRules};

/// The dominoes of this name.
pub fn dominoes(name: &str) -> Result<Dominoes> {
    let spec: Spec = name.parse()?;
    match spec.name() {
        "dominoes" => Dominoes::from_spec(&spec),
        other => Err(text::unknown("game", other, &["dominoes"])),
    }
}

/// Stands in for the registry, which would have every job compiled for the fuzzers.
struct OnlyDominoes;

impl Games for OnlyDominoes {
    fn record_rules(&self, name: &str) -> Result<RecordRules> {
        dominoes(name).map(|game| RecordRules::of(&game))
    }
}

/// Reads `bytes` as games and as openings. Each legal game must play, and survive being written.
pub fn read_games(bytes: &[u8]) {
    let _ = OpeningList::from_bytes(&Draughts::Household, bytes);
    let _ = OpeningList::from_bytes(&Dominoes::default(), bytes);
    let Ok(reader) = Reader::new(bytes, OnlyDominoes) else { return };
    for record in reader.records().flatten() {
        match record.draughts() {
            Some(rules) => drop(record.play(&rules).unwrap()),
            None => drop(record.play(&dominoes(&record.game).unwrap()).unwrap()),
        }
        assert_eq!(read_back(&record, Format::JsonLines), record);
        if record.draughts().is_some() {
            let text = match record.to_text(Format::Pdn) {
                Err(error) if error.to_string().contains("over the limit") => continue,
                written => written.unwrap(),
            };
            let by_grammar =
                Reader::new(text.as_bytes(), OnlyDominoes).unwrap().strict().syntax_only().records();
            assert_eq!(by_grammar.map(Result::unwrap).count(), 1, "{text}");
            // PDN cannot hold all that JSON can, such as a brace in a comment, so only a second trip is exact.
            let once = read_back(&record, Format::Pdn);
            assert_eq!((&once.game, &once.moves), (&record.game, &record.moves), "{text}");
            assert_eq!(read_back(&once, Format::Pdn), once, "{text}");
        }
    }
}

fn read_back(record: &Record, format: Format) -> Record {
    let text = record.to_text(format).unwrap();
    let read: Vec<_> = Reader::new(text.as_bytes(), OnlyDominoes).unwrap().records().collect();
    match <[_; 1]>::try_from(read) {
        Ok([Ok(record)]) => record,
        other => panic!("{text} gave {other:?}"),
    }
}
