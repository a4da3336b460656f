// Each test program uses only some of these.
#![allow(dead_code)]

use parlour_records::{Entry, Problem, Reader, Record};

pub fn entries(text: impl AsRef<[u8]>) -> Vec<Entry> {
    Reader::from_bytes(text.as_ref()).unwrap().collect()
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
    let reader = Reader::from_bytes(text.as_bytes()).unwrap().strict().syntax_only();
    reader.filter_map(|entry| entry.record.err()).collect()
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
        utf16(text, u16::to_le_bytes),
        gzip(text.as_bytes()),
        gzip(&utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes)),
    ]
}
