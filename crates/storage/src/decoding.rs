//! From the bytes of a text file to its text. This is the one place that knows of encodings.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector leans to the encoding of a country's domain. This one's is Windows-1252, which includes Latin-1.
const DOMAIN: &[u8] = b"uk";

/// The text of a whole file, in which every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    Decoder::default().decode(bytes, true)
}

/// [`decode`] for a stream that is read in pieces.
#[derive(Default)]
pub struct Decoder {
    /// Chosen at the first piece that is not ASCII, since the encodings agree on what comes before.
    decoder: Option<encoding_rs::Decoder>,
    /// Whether the last piece ended in `\r`, which may be half of a line end.
    after_return: bool,
}

impl Decoder {
    /// The text of the next piece. Part of a character may be held back, unless the piece is the `last`.
    pub fn decode(&mut self, piece: &[u8], last: bool) -> String {
        if self.decoder.is_none() && !piece.is_ascii() {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(piece, last);
            // The decoder obeys a byte order mark, whatever was guessed.
            self.decoder = Some(detector.guess(Some(DOMAIN), Utf8Detection::Allow).new_decoder());
        }
        let mut text = String::new();
        match &mut self.decoder {
            None => text += &String::from_utf8_lossy(piece),
            Some(decoder) => {
                text.reserve(decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default());
                let _ = decoder.decode_to_string(piece, &mut text, last);
            }
        }
        let rest = text.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(&text);
        self.after_return = text.ends_with('\r');
        rest.replace("\r\n", "\n").replace('\r', "\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_decodes_the_same_however_it_was_saved() {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| "\u{feff}café\r\nx".encode_utf16().flat_map(bytes).collect();
        let saved: [Vec<u8>; 5] = [
            "café\nx".into(),
            "\u{feff}café\rx".into(),
            b"caf\xe9\r\nx".into(),
            utf16(u16::to_be_bytes),
            utf16(u16::to_le_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "café\nx");
        }
    }

    #[test]
    fn a_lone_western_name_or_sign_is_read_as_windows_1252() {
        let names =
            "José Zoë Gérard Müller Søren Ñandú João Åke Ægir Þór Niccolò François Émile Weiß Öz Šimon";
        let signs = "½-½ 9×18 11–15 “a” O’Neil 40° 1… a\u{a0}b ± « £5 © ¿qué?";
        for word in names.split(' ').chain(signs.split(' ')) {
            for text in [format!("[Black \"{word}\"]\n1. 11-15 *\n"), word.to_owned()] {
                assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
            }
        }
    }

    #[test]
    fn a_stream_may_be_cut_anywhere_and_show_its_encoding_late() {
        let pieces: [&[u8]; 4] = [b"plain\r", b"\ncaf\xe9 au lait\r", b"\r\n", b"th\xe9"];
        let mut decoder = Decoder::default();
        let text: String = pieces.map(|piece| decoder.decode(piece, false)).concat();
        assert_eq!(text, "plain\ncafé au lait\n\nthé");
        let mut decoder = Decoder::default();
        assert_eq!(decoder.decode(b"\xc3\xa9t\xc3", false) + &decoder.decode(b"\xa9", true), "été");
    }
}
