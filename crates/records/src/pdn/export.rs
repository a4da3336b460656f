//! From a record to PDN that fits the grammar, whatever text the record holds.

use parlour_core::draughts::Draughts;

use super::answers::{answer_as_comment, split_answer};
use super::import::USUAL_START;
use super::lexer::WORD;
use super::notation;
use super::parser::parse_variation;
use super::results::{RESULTS, verdicts_of};
use super::token::{Item, on_one_line};
use super::variant::ENGLISH;
use crate::{Note, NoteKind, Record};

const WIDTH: usize = 79;
/// The tags that custom puts before the players.
const LEADING_TAGS: [&str; 4] = ["Event", "Site", "Date", "Round"];

/// The place of the first move in its numbered pair. Some readers take the first move of a pair after a FEN to be
/// White's, and would drop the move after Black's.
pub(crate) fn first_ply(record: &Record) -> usize {
    usize::from(record.start != USUAL_START && record.start.starts_with('B'))
}

pub(crate) fn export(record: &Record, rules: Draughts) -> String {
    let result = RESULTS.iter().find(|(_, verdicts)| record.result.as_deref() == Some(verdicts));
    let result = result.map_or("*", |(result, _)| result);
    let mut out = WrappedText { text: header(record, rules, result) + "\n", column: 0 };
    let offset = first_ply(record);
    let (mut notes, mut written) = (record.notes.iter().peekable(), offset);
    let mut add_notes = |out: &mut WrappedText, ply: usize, mut follows_move: bool| {
        while let Some(note) = notes.next_if(|note| note.ply <= ply) {
            items(note, std::mem::take(&mut follows_move)).iter().for_each(|item| out.add_item(item));
        }
    };
    add_notes(&mut out, 0, false);
    for (index, ply) in record.moves.iter().enumerate() {
        let answer = answer_as_comment(ply);
        match &answer {
            Some(answer) => out.add_item(&Item::Comment(answer.clone())),
            None if written % 2 == 0 => out.add(&format!("{}. {ply}", written / 2 + 1)),
            None if written == offset => out.add(&format!("1... {ply}")),
            None => out.add(ply),
        }
        written += usize::from(answer.is_none());
        add_notes(&mut out, index + 1, answer.is_none());
    }
    add_notes(&mut out, usize::MAX, false);
    out.add(result);
    out.text + "\n\n"
}

fn header(record: &Record, rules: Draughts, result: &str) -> String {
    let mut own: Vec<(&str, String)> = ["Black", "White"].into_iter().zip(record.agents.clone()).collect();
    // A tag may stand several times in other letter cases, and is kept only if every one of them can be.
    let keeps = |name: &str, is_harmless: fn(&str) -> bool| {
        let mut tags = record.tags.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name)).peekable();
        tags.peek().is_some() && tags.all(|(_, value)| is_harmless(value))
    };
    if !keeps("Result", |value| verdicts_of(value).is_none()) {
        own.push(("Result", result.into()));
    }
    if !keeps("GameType", notation::is_usual) {
        own.push(("GameType", ENGLISH.into()));
    }
    own.extend((rules == Draughts::Household).then(|| ("Rules", "household".into())));
    own.extend((record.start != USUAL_START).then(|| ("FEN", record.start.clone())));
    own.extend(record.seed.map(|seed| ("Seed", seed.to_string())));
    own.extend(record.fault.clone().map(|fault| ("Fault", fault)));

    let contradicts = |name: &str, value: &str| {
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        let household = is("Rules") && value.trim().eq_ignore_ascii_case("household");
        own.iter().any(|(known, _)| is(known)) || is("FEN") || household
    };
    let mut others: Vec<_> = record.tags.iter().map(|(name, value)| (identifier(name), value)).collect();
    others.retain(|(name, value)| !contradicts(name, value));
    let leading = others.iter().take_while(|(name, _)| LEADING_TAGS.contains(&name.as_str())).count();

    let written = |name: &str, value: &str| format!("[{name} \"{}\"]\n", escape(value));
    let mut lines: Vec<_> = others.iter().map(|(name, value)| written(name, value)).collect();
    lines.splice(leading..leading, own.iter().map(|(name, value)| written(name, value)));
    lines.concat()
}

fn identifier(name: &str) -> String {
    let letters = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    let mut name: String = letters.collect();
    if !name.starts_with(char::is_alphabetic) {
        name.insert(0, 'X');
    }
    name[..1].make_ascii_uppercase();
    name.truncate(WORD);
    name
}

/// Doubles a backslash only where it could be misread, since the standard knows no escape but `\"`.
fn escape(value: &str) -> String {
    let (value, mut text) = (on_one_line(value), String::new());
    let mut letters = value.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter == '"' || letter == '\\' && matches!(letters.peek(), None | Some('"' | '\\')) {
            text.push('\\');
        }
        text.push(letter);
    }
    text
}

/// A note that would not fit the grammar as what it claims to be becomes a comment.
fn items(note: &Note, follows_move: bool) -> Vec<Item> {
    let text = note.text.as_str();
    let made_of =
        |text: &str, signs: &str| (1..WORD).contains(&text.len()) && text.chars().all(|c| signs.contains(c));
    let strength = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let is_number = text.strip_prefix('$').is_some_and(|digits| made_of(digits, "0123456789"));
    let fitting = match note.kind {
        NoteKind::Mark if is_number || follows_move && made_of(strength, "!?") => {
            Some(vec![Item::Mark(text.into())])
        }
        NoteKind::Setup => Some(vec![Item::Setup(text.into())]),
        NoteKind::Variation => parse_variation(text),
        NoteKind::Comment | NoteKind::Mark => None,
    };
    let is_answer = split_answer(text.trim_start()).is_some();
    fitting.unwrap_or_else(|| {
        vec![Item::Comment(if is_answer { text.replacen("[%", "[ %", 1) } else { text.into() })]
    })
}

/// Text that wraps between items.
struct WrappedText {
    text: String,
    column: usize,
}

impl WrappedText {
    fn add_item(&mut self, item: &Item) {
        let word = item.to_string();
        if item.is_attached() || self.text.ends_with('(') {
            self.column += word.len();
            self.text += &word;
        } else {
            self.add(&word);
        }
    }

    fn add(&mut self, word: &str) {
        if self.column > 0 {
            let fits = self.column + 1 + word.len() <= WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column += word.len();
        self.text += word;
    }
}
