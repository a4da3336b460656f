//! A window on a stream of text, which may be gzipped.

use std::io::{self, Cursor, Read};
use std::ops::Range;

use flate2::read::MultiGzDecoder;
use parlour_storage::decoding::Decoder;

use crate::limits;

const CHUNK: u64 = 32 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

type Input<'a> = Box<dyn Read + Send + 'a>;

/// A place in the present game, to which a [`Source`] can go back.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark {
    pub offset: u64,
    pub line: u64,
}

/// Bytes of UTF-8 whose lines end in `\n`. A failure to read looks like the end, and is kept.
pub(crate) struct Source<'a> {
    input: Input<'a>,
    decoder: Decoder,
    window: Vec<u8>,
    at: usize,
    /// The bytes that have left the window.
    dropped: u64,
    game_start: u64,
    line: u64,
    ended: bool,
    failure: Option<String>,
}

impl<'a> Source<'a> {
    pub fn new(input: impl Read + Send + 'a) -> io::Result<Self> {
        let (mut head, mut input) = peek_head(Box::new(input))?;
        if head == GZIP_MAGIC {
            (head, input) = peek_head(Box::new(MultiGzDecoder::new(input)))?;
        }
        if matches!(head[..], [0, 1..=255] | [1..=255, 0]) {
            return Err(io::Error::other(
                "it is not text, or is UTF-16 with no byte order mark; save it as UTF-8",
            ));
        }
        Ok(Self::plain(input))
    }

    /// A source of text that is not gzipped.
    pub fn plain(input: impl Read + Send + 'a) -> Self {
        Self {
            input: Box::new(input),
            decoder: Decoder::default(),
            window: Vec::new(),
            at: 0,
            dropped: 0,
            game_start: 0,
            line: 1,
            ended: false,
            failure: None,
        }
    }

    /// The line of the next byte, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The bytes passed so far.
    pub fn offset(&self) -> u64 {
        self.dropped + self.at as u64
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { offset: self.offset(), line: self.line }
    }

    pub fn rewind(&mut self, to: Bookmark) {
        self.at = (to.offset - self.dropped) as usize;
        self.line = to.line;
    }

    /// Lets go of the text so far, and restarts the count of bytes that one game may have.
    pub fn begin_game(&mut self) {
        self.game_start = self.offset();
    }

    /// Why the text ended early, if it did. Reported once.
    pub fn take_failure(&mut self) -> Option<String> {
        self.failure.take()
    }

    /// The byte `ahead` bytes on.
    #[inline]
    pub fn peek(&mut self, ahead: usize) -> Option<u8> {
        match self.window.get(self.at + ahead) {
            Some(&byte) => Some(byte),
            None => self.ahead(ahead + 1).get(ahead).copied(),
        }
    }

    /// The next `count` bytes, or as many as there are.
    pub fn ahead(&mut self, count: usize) -> &[u8] {
        while self.window.len() < self.at + count && !self.ended {
            self.fill();
        }
        &self.window[self.at..self.window.len().min(self.at + count)]
    }

    /// Whether `text` stands `ahead` bytes on.
    pub fn has(&mut self, ahead: usize, text: &str) -> bool {
        text.bytes().enumerate().all(|(index, byte)| self.peek(ahead + index) == Some(byte))
    }

    /// The one of `signs` that stands `ahead` bytes on.
    pub fn one_of(&mut self, ahead: usize, signs: &[char]) -> Option<char> {
        signs.iter().copied().find(|sign| self.has(ahead, sign.encode_utf8(&mut [0; 4])))
    }

    /// Where the run of `wanted` bytes that starts `from` bytes on ends, looking at no more than `most`.
    #[inline]
    pub fn run(&mut self, from: usize, most: usize, wanted: impl Fn(u8) -> bool) -> usize {
        (from..from + most).find(|&ahead| !self.peek(ahead).is_some_and(&wanted)).unwrap_or(from + most)
    }

    /// Passes `count` bytes that have been looked at.
    #[inline]
    pub fn skip(&mut self, count: usize) {
        let end = self.window.len().min(self.at + count);
        self.line += self.window[self.at..end].iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.at = end;
    }

    /// Passes bytes while they are `wanted`.
    #[inline]
    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.peek(0).is_some_and(&wanted) {
            self.skip(1);
        }
    }

    /// The text that stands in a range of the bytes ahead.
    pub fn text(&mut self, range: Range<usize>) -> String {
        String::from_utf8_lossy(&self.ahead(range.end)[range.start..]).into_owned()
    }

    /// Passes `count` bytes, and returns their text.
    pub fn take(&mut self, count: usize) -> String {
        let text = self.text(0..count);
        self.skip(count);
        text
    }

    /// Reads no further, because the game has too many bytes.
    pub fn refuse_game(&mut self) {
        let cause = limits::game_exceeds("bytes", limits::GAME_BYTES);
        self.failure = Some(format!("{cause}; the rest of the file was not read"));
        self.abandon();
    }

    /// Reads no further.
    pub fn abandon(&mut self) {
        self.window.truncate(self.at);
        self.ended = true;
    }

    #[cold]
    fn fill(&mut self) {
        if self.offset() - self.game_start > limits::GAME_BYTES as u64 {
            return self.refuse_game();
        }
        let passed = (self.game_start - self.dropped) as usize;
        self.window.drain(..passed);
        self.at -= passed;
        self.dropped = self.game_start;
        let mut chunk = Vec::new();
        let read = self.input.by_ref().take(CHUNK).read_to_end(&mut chunk);
        self.ended = read.is_err() || (chunk.len() as u64) < CHUNK;
        self.failure = read.err().map(|cause| format!("the file is damaged or cut short: {cause}"));
        self.window.extend(self.decoder.decode(&chunk, self.ended).as_bytes());
    }
}

fn peek_head(mut input: Input<'_>) -> io::Result<(Vec<u8>, Input<'_>)> {
    let mut head = Vec::new();
    input.by_ref().take(2).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(input))))
}
