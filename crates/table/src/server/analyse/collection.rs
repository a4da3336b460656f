//! A file of games, read once and held in memory.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parlour_core::draughts::{Draughts, Position, Square, State};
use parlour_core::text::{self, thousands};
use parlour_core::{Error, Game, Result, Seat, Verdict};
use parlour_jobs::Context;
use parlour_records::{Entry, Note, Problem, Reader, Record};
use parlour_study::Registry;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::game::{TableGame, with_rules};

/// A small file can unpack to any size, so reading is limited by time and by memory.
const READING_TIME: Duration = Duration::from_secs(10);
pub(super) const MAX_BYTES: usize = 128 << 20;
const MAX_TITLE_CHARS: usize = 120;

pub(super) struct Collection {
    pub games: Vec<StoredGame>,
    /// Why the rest of the file was not read.
    pub cut_short: Option<String>,
    /// About how much memory it takes.
    pub bytes: usize,
}

pub(super) struct StoredGame {
    /// Without its moves, which as strings of their own would take ten times the memory.
    pub header: Record,
    moves: String,
    pub listing: Listing,
    /// The players, the event, the site and the date, as a search compares them.
    pub keywords: String,
    /// What ended it early.
    pub fault: Option<String>,
    /// What the reader had to forgive.
    pub warnings: Vec<String>,
    keys: OnceLock<Vec<u64>>,
}

/// A game as a list shows it.
#[derive(Clone, Serialize)]
pub(super) struct Listing {
    pub title: String,
    /// Each side's points, such as `½–½`.
    pub score: Option<String>,
    pub faulty: bool,
}

impl Collection {
    /// The games of a file, or the position of a FEN.
    pub fn read(file: &[u8], context: &Context) -> Result<Self> {
        if is_binary(file) {
            return Err(Error::usage("this file is not text; give a PDN file, a record or a FEN"));
        }
        let mut collection = Self { games: Vec::new(), cut_short: None, bytes: 0 };
        if let Some(position) = bare_position(file).transpose()? {
            collection.games.push(position);
            return Ok(collection);
        }
        let began = Instant::now();
        let mut has_moves_to_show = false;
        for entry in Reader::new(file, Registry::default())? {
            context.check_stop()?;
            let limit = match began.elapsed() > READING_TIME {
                true => Some(format!("{READING_TIME:?}")),
                false => (collection.bytes > MAX_BYTES).then(|| format!("{} MiB of memory", MAX_BYTES >> 20)),
            };
            if let Some(limit) = limit {
                let count = thousands(collection.games.len() as u64);
                collection.cut_short =
                    Some(format!("only the first {count} games were read, in the {limit} allowed"));
                break;
            }
            let game = StoredGame::of_entry(entry);
            has_moves_to_show |= game.fault.is_none() || !game.moves.is_empty();
            collection.bytes += game.bytes();
            collection.games.push(game);
        }
        match collection.games.first().map(|first| first.fault.as_deref().unwrap_or_default()) {
            None => Err(Error::usage(
                "no game was found; give a PDN file, a record or a FEN such as B:W21-32:B1-12",
            )),
            Some(fault) if !has_moves_to_show => {
                Err(Error::failure(format!("no game could be read; {fault}")))
            }
            Some(_) => Ok(collection),
        }
    }

    /// `number` counts from 1.
    pub fn game(&self, number: usize) -> Result<&StoredGame> {
        let missing =
            || Error::usage(format!("the games are numbered 1 to {}, not {number}", self.games.len()));
        self.games.get(number.wrapping_sub(1)).ok_or_else(missing)
    }
}

impl StoredGame {
    fn of_entry(entry: Entry) -> Self {
        let sound = entry.before_fault();
        let warnings = entry.warnings.iter().map(in_words).collect();
        match entry.record {
            Ok(record) => Self::new(record, None, warnings),
            Err(fault) => Self::new(
                sound.unwrap_or_else(|| record_of(Position::START)),
                Some(in_words(&fault)),
                warnings,
            ),
        }
    }

    fn new(mut record: Record, fault: Option<String>, warnings: Vec<String>) -> Self {
        let moves = std::mem::take(&mut record.moves).join(" ");
        let [event, site, date] =
            ["Event", "Site", "Date"].map(|name| record.tag(name).filter(|tag| is_known(tag)));
        let sides = sides(&record);
        let players = players(&record, &sides);
        let players = Some(players.as_str()).filter(|players| !players.is_empty());
        let date = date.map(|date| date.trim_end_matches(['?', '.', '-']));
        let keywords = folded(&Vec::from_iter([players, event, site, date].into_iter().flatten()).join("\n"));
        let date = date.filter(|date| event.is_none_or(|event| !event.contains(date)));
        let title = match text::list([players, event, date].into_iter().flatten()) {
            title if !title.is_empty() => title.chars().take(MAX_TITLE_CHARS).collect(),
            _ if fault.is_some() => "A faulty game".into(),
            _ if moves.is_empty() => "A position".into(),
            _ => format!("A game of {}", record.game_kind()),
        };
        let points = |verdict: &Verdict| match verdict {
            Verdict::Win => "1",
            Verdict::Draw => "½",
            Verdict::Loss => "0",
        };
        let score = record.result.as_ref().map(|result| {
            Vec::from_iter(sides.iter().filter_map(|seats| result.get(*seats.first()?)).map(points)).join("–")
        });
        let listing = Listing { title, score, faulty: fault.is_some() };
        Self { header: record, moves, listing, keywords, fault, warnings, keys: OnceLock::new() }
    }

    pub fn record(&self) -> Record {
        let mut record = self.header.clone();
        record.moves = self.moves.split_whitespace().map(String::from).collect();
        record
    }

    /// The key of each position of a game of draughts, by ply.
    pub fn keys(&self) -> &[u64] {
        self.keys.get_or_init(|| {
            let Some(rules) = self.header.draughts() else { return Vec::new() };
            let Ok(parts) = self.record().play_in_parts(&rules) else { return Vec::new() };
            let mut state = parts[0].start().clone();
            let later = parts.iter().flat_map(|part| part.history()).map(|&chosen| {
                rules.play(&mut state, chosen);
                state.position().key()
            });
            std::iter::once(parts[0].start().position().key()).chain(later).collect()
        })
    }

    fn bytes(&self) -> usize {
        const EACH_STRING: usize = size_of::<Note>() + 16;
        let Record { game, start, agents, tags, notes, .. } = &self.header;
        let texts = [game, start, &self.keywords, &self.listing.title].into_iter().chain(agents);
        let texts = texts.chain(&self.warnings).chain(&self.fault).chain(&self.header.fault);
        let texts = texts.chain(tags.iter().flat_map(|(name, value)| [name, value]));
        let texts = texts.chain(notes.iter().map(|note| &note.text));
        // A move's key takes at most twice the room of its text.
        size_of::<Self>() + 3 * self.moves.len() + texts.map(|text| EACH_STRING + text.len()).sum::<usize>()
    }
}

/// The page shows the game and its last good move, so the file's line is the only place that it needs.
fn in_words(problem: &Problem) -> String {
    let after_ply = problem.message.split_once(": ").filter(|(place, _)| place.starts_with("ply "));
    let cause = after_ply.map_or(problem.message.as_str(), |(_, cause)| cause);
    format!("on line {} of the file, {}", problem.line, cause.replace('`', ""))
}

/// Files write what they do not know as nothing, `?` or `????.??.??`.
pub(super) fn is_known(value: &str) -> bool {
    value.contains(|letter: char| !letter.is_whitespace() && !"?.-".contains(letter))
}

/// The seats of each side.
fn sides(record: &Record) -> Vec<Vec<Seat>> {
    let Ok(game) = record.game.parse::<TableGame>() else { return Vec::new() };
    with_rules!(game, rules => {
        let seats_of = |side| (0..rules.seats()).filter(|&seat| rules.side(seat) == side).collect();
        (0..rules.sides()).map(seats_of).collect()
    })
}

/// The players whose names are known, as in `Ann & Cy v Bob & Di`.
fn players(record: &Record, sides: &[Vec<Seat>]) -> String {
    let name = |&seat: &Seat| {
        // A lone player's name stays among the tags.
        let tagged = || record.tag(["Black", "White"].get(seat)?);
        record.agents.get(seat).map(String::as_str).or_else(tagged).filter(|name| is_known(name))
    };
    let sides = sides.iter().map(|seats| Vec::from_iter(seats.iter().filter_map(name)).join(" & "));
    Vec::from_iter(sides.filter(|side| !side.is_empty())).join(" v ")
}

/// `text` as a search compares it: in lower case, and without accents.
pub(super) fn folded(text: &str) -> String {
    text.nfd().filter(|&letter| !is_combining_mark(letter)).flat_map(char::to_lowercase).collect()
}

/// Whether the file is a picture or the like. The reader unpacks gzip, and old files may be padded with zeros.
fn is_binary(file: &[u8]) -> bool {
    let head = parlour_storage::decoding::decode(&file[..file.len().min(512)]);
    !file.starts_with(b"\x1f\x8b") && head.trim_end_matches('\0').contains('\0')
}

fn record_of(position: Position) -> Record {
    Record::new(&Draughts::English, &State::new(position), &[], None)
}

/// Whether `typed` is meant as a FEN, be it a right one or not.
pub(super) fn is_fen(typed: &str) -> bool {
    let turn = typed.trim().trim_matches('"').split_once(':').map(|(turn, _)| turn.trim());
    matches!(turn, Some("B" | "W" | "b" | "w"))
}

fn bare_position(file: &[u8]) -> Option<Result<StoredGame>> {
    let fen = parlour_storage::decoding::decode(Some(file).filter(|file| file.len() < 4096)?);
    let warning =
        |square: &Square| format!("the man on {square} is on its crowning row, and is taken as a king");
    is_fen(&fen).then(|| {
        let (position, crowned) = Position::read_fen(fen.trim())?;
        Ok(StoredGame::new(record_of(position), None, crowned.iter().map(warning).collect()))
    })
}
