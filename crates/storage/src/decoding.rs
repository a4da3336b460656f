//! From the bytes of a text file to its text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8, Latin-1 or UTF-16, with or without a byte order mark. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    Decoder::new(bytes).decode(bytes, true).trim_start_matches('\u{feff}').to_owned()
}

/// [`decode`] for a stream that is read in pieces.
pub struct Decoder {
    utf16: Option<encoding_rs::Decoder>,
    /// The end of the last piece, which may be part of a character or of a line end.
    pending: Vec<u8>,
}

impl Decoder {
    /// A decoder for a stream that starts with `head`, of which two bytes are enough.
    pub fn new(head: &[u8]) -> Self {
        let encoding = match head {
            [1..=255, 0, ..] => UTF_16LE,
            [0, 1..=255, ..] => UTF_16BE,
            _ => Encoding::for_bom(head).map_or(UTF_8, |(encoding, _)| encoding),
        };
        Self { utf16: (encoding != UTF_8).then(|| encoding.new_decoder()), pending: Vec::new() }
    }

    /// The text of the next piece. A few bytes may be held back, unless it is the `last`.
    pub fn decode(&mut self, piece: &[u8], last: bool) -> String {
        if let Some(decoder) = &mut self.utf16 {
            let mut text = String::with_capacity(2 * piece.len() + 16);
            let _ = decoder.decode_to_string(piece, &mut text, last);
            self.pending.extend(text.as_bytes());
        } else {
            self.pending.extend(piece);
        }
        let held = self.pending.iter().rev().take(4).position(|byte| matches!(byte, b'\r' | 0xc0..));
        let held = held.filter(|_| !last).map_or(0, |place| place + 1);
        let (ready, rest) = self.pending.split_at(self.pending.len() - held);
        // Line by line, since collections are joined from files of both kinds.
        let lines = ready.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')).map(|line| {
            str::from_utf8(line).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Into::into)
        });
        let text = lines.collect::<String>().replace("\r\n", "\n").replace('\r', "\n");
        self.pending = rest.to_vec();
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_decodes_the_same_however_it_was_saved() {
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}café\r\nx").encode_utf16().flat_map(bytes).collect()
        };
        let saved: [Vec<u8>; 5] = [
            "\u{feff}café\rx".into(),
            b"caf\xe9\r\nx".into(),
            utf16("\u{feff}", u16::to_be_bytes),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("", u16::to_le_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "café\nx");
            let mut decoder = Decoder::new(&bytes);
            let streamed: String = bytes.iter().map(|&byte| decoder.decode(&[byte], false)).collect();
            assert!((streamed + &decoder.decode(&[], true)).ends_with("café\nx"));
        }
        assert_eq!(decode(&["é\n".as_bytes(), b"\xe9"].concat()), "é\né");
    }
}
