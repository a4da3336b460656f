//! What must hold of any bytes that are read as games.

use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{AnyGame, with_game};
use parlour_records::{Format, Reader, Record, openings_from_bytes};

/// Reads `bytes` as games and as openings. Each legal game must play, and survive being written.
pub fn read_games(bytes: &[u8]) {
    let _ = openings_from_bytes(&Draughts::Household, bytes);
    let _ = openings_from_bytes(&Dominoes::default(), bytes);
    let Ok(reader) = Reader::from_bytes(bytes) else { return };
    for record in reader.records().flatten() {
        let game = record.any_game().unwrap();
        with_game!(game, game => drop(record.play(&game).unwrap()));
        assert_eq!(read_back(&record, Format::JsonLines), record);
        if let AnyGame::Draughts(_) = game {
            let text = match record.to_text(Format::Pdn) {
                Err(error) if error.to_string().contains("over the limit") => continue,
                written => written.unwrap(),
            };
            let by_grammar = Reader::from_bytes(text.as_bytes()).unwrap().strict().syntax_only().records();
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
    let read: Vec<_> = Reader::from_bytes(text.as_bytes()).unwrap().records().collect();
    match <[_; 1]>::try_from(read) {
        Ok([Ok(record)]) => record,
        other => panic!("{text} gave {other:?}"),
    }
}
