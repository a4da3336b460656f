//! Following variations, to check their moves and to number them. A wrong one is only a warning.

use parlour_core::Game;
use parlour_core::draughts::{Draughts, Position, State};

use super::moves::{candidates, illegal};
use crate::pdn::{Item, first_ply, is_answer, join_items, parse_variation, split_answer};
use crate::problem::Diagnostics;
use crate::record::{Draft, NoteKind, Record};

/// Where a move may be played.
#[derive(Clone)]
struct Place {
    /// Unknown after a move that cannot be followed.
    state: Option<State>,
    /// The numbered moves before it.
    ply: usize,
}

/// A line of play.
#[derive(Clone)]
struct Branch {
    /// Where its last move was played.
    before: Option<Place>,
    next: Place,
    /// Where else a variation's first move may be played.
    instead: Option<Place>,
}

impl Branch {
    fn new(fen: &str, ply: usize) -> Self {
        Self { before: None, next: Place { state: fen.parse().ok().map(State::new), ply }, instead: None }
    }

    /// A variation replaces the last move, though some writers use one to go on from it.
    fn variation(&self) -> Self {
        let next = self.before.as_ref().unwrap_or(&self.next).clone();
        Self { before: None, next, instead: Some(self.next.clone()) }
    }

    /// Plays a move or an answer, and says why if it is not legal.
    fn play(&mut self, rules: Draughts, written: &str) -> Option<String> {
        let mut legal = Vec::new();
        let mut found = |place: &Place| Some(candidates(rules, place.state.as_ref()?, written, &mut legal));
        let is_legal = |found: Option<Vec<_>>| found.is_none_or(|moves| !moves.is_empty());
        if let Some(other) =
            self.instead.take().filter(|other| !is_legal(found(&self.next)) && is_legal(found(other)))
        {
            self.next = other;
        }
        let moves = found(&self.next);
        let before = self.before.insert(self.next.clone());
        self.next.ply += usize::from(!is_answer(written));
        match (moves.as_deref(), &mut self.next.state) {
            (Some(&[only]), Some(state)) => rules.play(state, only),
            (_, state) => *state = None,
        }
        let state = before.state.as_ref().filter(|_| moves.is_some_and(|moves| moves.is_empty()))?;
        Some(illegal(written, state, &mut legal))
    }
}

/// A variation that has been followed.
#[derive(Default)]
struct Followed {
    /// Its items, numbered as the main line is.
    items: Vec<Item>,
    misnumbered: bool,
    fault: Option<String>,
}

pub(super) fn check(rules: Draughts, draft: &Draft, diagnostics: &mut Diagnostics) {
    each_variation(rules, &draft.record, |index, followed| {
        if let Some(fault) = followed.fault {
            let ply = draft.record.notes[index].ply;
            diagnostics.warn(draft.note_line(index), format!("in the variation after ply {ply}: {fault}"));
        }
    });
}

/// The record with the move numbers in its variations that its main line has in PDN.
pub(crate) fn renumbered(rules: Draughts, record: &Record) -> Record {
    let mut copy = record.clone();
    each_variation(rules, record, |index, followed| {
        if followed.misnumbered {
            copy.notes[index].text = join_items(followed.items.into_iter().skip(1));
        }
    });
    copy
}

/// Calls `visit` with the index of each note that is a variation.
fn each_variation(rules: Draughts, record: &Record, mut visit: impl FnMut(usize, Followed)) {
    if record.notes.iter().all(|note| note.kind != NoteKind::Variation) {
        return;
    }
    let mut main = Branch::new(&record.start, first_ply(record));
    let mut moves = record.moves.iter().enumerate().peekable();
    for (index, note) in record.notes.iter().enumerate() {
        while let Some((_, written)) = moves.next_if(|(ply, _)| *ply < note.ply) {
            main.play(rules, written);
        }
        match note.kind {
            NoteKind::Setup => main = Branch::new(&note.text, main.next.ply),
            NoteKind::Variation => visit(index, follow(rules, &main, &note.text)),
            NoteKind::Comment | NoteKind::Mark => {}
        }
    }
}

fn follow(rules: Draughts, main: &Branch, text: &str) -> Followed {
    let Some(items) = parse_variation(text) else {
        return Followed { fault: Some("its text is not PDN".into()), ..Followed::default() };
    };
    let mut line = main.clone();
    let mut outer = Vec::new();
    let mut followed = Followed::default();
    let mut written_number = None;
    for item in items {
        let mut fault = None;
        match &item {
            &Item::Number { number, second } => written_number = Some((number, second)),
            Item::Ellipsis => written_number = written_number.map(|(number, _)| (number, true)),
            Item::Open => {
                let variation = line.variation();
                outer.push(std::mem::replace(&mut line, variation));
            }
            Item::Close => line = outer.pop().unwrap_or(line),
            Item::Move(written) => {
                let is_first = line.before.is_none();
                fault = line.play(rules, written);
                let ply = line.before.as_ref().map_or(0, |place| place.ply);
                let (number, second) = (ply as u32 / 2 + 1, ply % 2 == 1);
                followed.misnumbered |=
                    written_number.take().is_some_and(|written| written != (number, second));
                followed.items.extend((is_first || !second).then_some(Item::Number { number, second }));
            }
            Item::Setup(fen) => {
                fault = fen.parse::<Position>().err().map(|error| error.to_string());
                line = Branch::new(fen, line.next.ply);
            }
            Item::Comment(text) if rules == Draughts::Household => {
                fault = split_answer(text).and_then(|(answer, _)| line.play(rules, &answer));
            }
            Item::Comment(_) | Item::Mark(_) => {}
        }
        followed.fault = followed.fault.or(fault);
        if !matches!(item, Item::Number { .. } | Item::Ellipsis) {
            followed.items.push(item);
        }
    }
    followed
}
