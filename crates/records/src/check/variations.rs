//! Checking variations. They are outside the main line, so a wrong one is only a warning.

use parlour_core::Game;
use parlour_core::draughts::{Draughts, Move, Position, State};

use super::moves::{candidates, illegal};
use super::variants::numbered;
use crate::NoteKind;
use crate::pdn::{Item, parse_variation, split_answer};
use crate::problem::Diagnostics;
use crate::record::Draft;

/// A line of play: where its last move was played, and where its next may be.
#[derive(Clone)]
struct Line {
    before: Option<State>,
    /// One state, or two for a variation's first move, or none once the line cannot be followed.
    next: Vec<State>,
}

impl Line {
    fn from(position: Position) -> Self {
        Self { before: None, next: vec![State::new(position)] }
    }

    /// A variation replaces the last move, though some writers use one to go on from it.
    fn variation(&self) -> Self {
        Self { before: None, next: self.before.iter().chain(self.next.last()).cloned().collect() }
    }

    fn play(&mut self, rules: Draughts, mut state: State, chosen: Move) {
        self.before = Some(state.clone());
        rules.play(&mut state, chosen);
        self.next = vec![state];
    }

    fn play_written(&mut self, rules: Draughts, written: &str) -> Result<(), String> {
        let (mut legal, mut refusal) = (Vec::new(), None);
        self.before = None;
        for state in std::mem::take(&mut self.next) {
            match candidates(rules, &state, written, &mut legal)[..] {
                [] => _ = refusal.get_or_insert_with(|| illegal(written, &state, &mut legal)),
                [only] => {
                    self.play(rules, state, only);
                    return Ok(());
                }
                _ => return Ok(()),
            }
        }
        refusal.map_or(Ok(()), Err)
    }
}

pub(super) fn check(
    rules: Draughts,
    start: Position,
    moves: &[Move],
    draft: &Draft,
    diagnostics: &mut Diagnostics,
) {
    let (mut main, mut played) = (Line::from(start), 0);
    let notes = draft.record.notes.iter().enumerate();
    for (index, note) in notes.filter(|(_, note)| matches!(note.kind, NoteKind::Variation | NoteKind::Setup))
    {
        for &chosen in &moves[std::mem::replace(&mut played, note.ply)..note.ply] {
            if let Some(state) = main.next.pop() {
                main.play(rules, state, chosen);
            }
        }
        if note.kind == NoteKind::Setup {
            main = note.text.parse().map_or(main, Line::from);
        } else if let Err(message) = follow(rules, &main, &note.text) {
            diagnostics
                .warn(draft.note_line(index), format!("in the variation after ply {}: {message}", note.ply));
        }
    }
}

fn follow(rules: Draughts, main: &Line, text: &str) -> Result<(), String> {
    let (mut line, mut outer) = (main.clone(), Vec::new());
    for item in parse_variation(text).ok_or("its text is not PDN")? {
        match item {
            Item::Open => {
                let variation = line.variation();
                outer.push(std::mem::replace(&mut line, variation));
            }
            Item::Close => line = outer.pop().unwrap_or(line),
            Item::Move(written) => line.play_written(rules, &numbered(&written).unwrap_or(written))?,
            Item::Setup(fen) => {
                line = Line::from(fen.parse::<Position>().map_err(|error| error.to_string())?)
            }
            Item::Comment(text) if rules == Draughts::Household => {
                if let Some((answer, _)) = split_answer(&text) {
                    line.play_written(rules, &answer)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
