use parlour_core::dominoes::Dominoes;
use parlour_core::{Result, Spec, text};
use parlour_records::{Entry, Games, Problem, Reader, Record, RecordRules};

/// Dominoes, besides the draughts that every reader knows.
pub struct TestGames;

impl Games for TestGames {
    fn record_rules(&self, name: &str) -> Result<RecordRules> {
        let spec: Spec = name.parse()?;
        match spec.name() {
            "dominoes" => Dominoes::from_spec(&spec).map(|game| RecordRules::of(&game)),
            other => Err(text::unknown("game", other, &["dominoes"])),
        }
    }
}

pub fn dominoes(name: &str) -> Dominoes {
    Dominoes::from_spec(&name.parse().unwrap()).unwrap()
}

pub fn entries(text: impl AsRef<[u8]>) -> Vec<Entry> {
    Reader::new(text.as_ref(), TestGames).unwrap().collect()
}

/// The one game of `text`, which must be legal.
#[track_caller]
pub fn record(text: impl AsRef<[u8]>) -> Record {
    let [entry] = entries(text).try_into().unwrap();
    entry.record.unwrap()
}

/// The error of the first game.
#[track_caller]
pub fn error(text: impl AsRef<[u8]>) -> Problem {
    entries(text).remove(0).record.unwrap_err()
}

/// The errors of a strict check of syntax.
pub fn grammar_errors(text: &str) -> Vec<Problem> {
    let reader = Reader::new(text.as_bytes(), TestGames).unwrap().strict().syntax_only();
    reader.filter_map(|entry| entry.record.err()).collect()
}

/// The moves of each game, or its error, with `|` between games.
pub fn moves(text: &str) -> String {
    let written = |entry: Entry| entry.record.map_or_else(|error| error.message, |game| game.moves.join(" "));
    entries(text).into_iter().map(written).collect::<Vec<_>>().join(" | ")
}

pub fn warnings(text: &str) -> String {
    entries(text).into_iter().flat_map(|entry| entry.warnings).map(|warning| warning.message + "\n").collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}

/// `text` as editors and other programs save it.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    vec![
        windows.clone().into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        format!("\n\n{text}\n\n").into(),
        text.trim_end().into(),
        text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        gzip(text.as_bytes()),
        gzip(&utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes)),
    ]
}
