//! Checking draughts, where a move may be ambiguous and a game may go on past a draw.

use std::collections::HashSet;
use std::fmt::Write;

use parlour_core::draughts::{Colour, Draughts, Move, Position, State};
use parlour_core::text::{list, quote};
use parlour_core::{Game, Outcome, Verdict};

use super::moves::{candidates, illegal};
use super::{undeclared, variations};
use crate::pdn::USUAL_START;
use crate::problem::{Diagnostics, Fault};
use crate::record::{Doubt, Draft, verdicts};
use crate::{NoteKind, limits};

/// One way to read the moves so far.
#[derive(Clone)]
struct Reading {
    state: State,
    moves: Vec<Move>,
}

impl Reading {
    fn play(&mut self, rules: Draughts, chosen: Move) {
        rules.play(&mut self.state, chosen);
        self.moves.push(chosen);
    }
}

/// A move of the main line that cannot be played.
struct WrongMove {
    index: usize,
    message: String,
}

pub(super) fn check(rules: Draughts, draft: &mut Draft, diagnostics: &mut Diagnostics) -> Result<(), Fault> {
    undeclared::refuse_algebraic(draft)?;
    let start_line = draft.start_line.unwrap_or(draft.line);
    let start = read_fen(&mut draft.record.start, start_line, diagnostics);
    let start = start.map_err(|fault| undeclared::explain(draft, None, fault))?;
    let mut setups = Vec::new();
    for index in 0..draft.record.notes.len() {
        let (line, note) = (draft.note_line(index), &mut draft.record.notes[index]);
        if note.kind == NoteKind::Setup {
            setups.push((note.ply, read_fen(&mut note.text, line, diagnostics)?));
        }
    }
    let reading = main_line(rules, start, &setups, draft, diagnostics);
    let Reading { state, moves } = reading.map_err(|WrongMove { index, message }| {
        let fault = at_ply(draft, index, &message);
        draft.faulty_move = Some(index);
        undeclared::explain(draft, Some(index), fault)
    })?;
    for (written, chosen) in draft.record.moves.iter_mut().zip(&moves) {
        written.clear();
        let _ = write!(written, "{chosen}");
    }
    variations::check(rules, draft, diagnostics);
    check_result(rules.outcome(&state), draft, diagnostics);
    Ok(())
}

/// Reads `fen`, and writes it again in the usual form.
fn read_fen(fen: &mut String, line: u64, diagnostics: &mut Diagnostics) -> Result<Position, Fault> {
    if fen == USUAL_START {
        return Ok(Position::START);
    }
    let (position, crowned) = Position::read_fen(fen).map_err(|error| Fault::new(line, error))?;
    for square in crowned {
        diagnostics
            .warn(line, format!("the man on {square} stands on its crowning row, where it must be a king"));
    }
    *fen = position.to_string();
    Ok(position)
}

fn at_ply(draft: &Draft, index: usize, message: &str) -> Fault {
    Fault::new(draft.move_line(index), format!("ply {}: {message}", index + 1))
}

/// Follows every reading of the ambiguous captures, in the hope that later moves leave just one.
fn main_line(
    rules: Draughts,
    start: Position,
    setups: &[(usize, Position)],
    draft: &Draft,
    diagnostics: &mut Diagnostics,
) -> Result<Reading, WrongMove> {
    let written = &draft.record.moves;
    let mut readings = vec![Reading { state: State::new(start), moves: Vec::with_capacity(written.len()) }];
    let mut legal = Vec::new();
    let mut forks = Vec::new();
    let mut setups = setups.iter().peekable();
    for (index, text) in written.iter().enumerate() {
        while let Some((_, position)) = setups.next_if(|(ply, _)| *ply == index) {
            readings.iter_mut().for_each(|reading| reading.state = State::new(*position));
        }
        let (mut branches, mut refusal) = (Vec::new(), None);
        readings.retain_mut(|reading| {
            let mut meant = candidates(rules, &reading.state, text, &mut legal);
            let Some(&first) = meant.first() else {
                refusal.get_or_insert_with(|| illegal(text, &reading.state, &mut legal));
                return false;
            };
            if meant.len() > 1 {
                forks.push((index, meant.clone()));
                // A king's ring of leaps takes the same pieces either way round, so no later move can tell.
                let after = |chosen: Move| reading.state.position().after(chosen);
                let mut reached = HashSet::new();
                meant.retain(|&chosen| reached.insert(after(chosen)));
                branches.extend(meant[1..].iter().map(|&other| (reading.clone(), other)));
            }
            reading.play(rules, first);
            true
        });
        for (mut reading, other) in branches {
            reading.play(rules, other);
            readings.push(reading);
        }
        if readings.is_empty() {
            return Err(WrongMove { index, message: refusal.unwrap_or_default() });
        } else if readings.len() > limits::READINGS {
            let limit = limits::exceeded("readings", limits::READINGS);
            let message = format!("the ambiguous captures are {limit}; give their whole paths");
            return Err(WrongMove { index, message });
        }
    }
    let mut reading = readings.swap_remove(0);
    for (index, meant) in forks.iter().filter(|(index, meant)| meant.contains(&reading.moves[*index])) {
        let warning = format!("{} is ambiguous: it can be {}", quote(&written[*index]), list(meant));
        if readings.iter().any(|other| other.moves[*index] != reading.moves[*index]) {
            return Err(WrongMove { index: *index, message: warning + ", and no later move settles it" });
        }
        let Fault { line, message } =
            at_ply(draft, *index, &format!("{warning}; {} fits the rest", reading.moves[*index]));
        diagnostics.warn(line, message);
    }
    if let Some((_, position)) = setups.last() {
        reading.state = State::new(*position);
    }
    Ok(reading)
}

/// Most games end by resignation or agreement, so only a side with no move can settle or contradict the result.
fn check_result(played: Option<Outcome>, draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let line = draft.result_line.unwrap_or(draft.line);
    let winner =
        |outcome: Outcome| if outcome.verdict(0) == Verdict::Win { Colour::Black } else { Colour::White };
    let played = played.filter(|&played| played != Outcome::DRAW && draft.record.fault.is_none());
    let Some(claimed) = draft.record.outcome() else { return };
    match (played, draft.doubt) {
        (Some(played), Some(_)) => {
            draft.record.result = Some(verdicts(&Draughts::English, played));
            draft.doubt = None;
        }
        (Some(played), None) if claimed != played => {
            let winner = winner(played);
            diagnostics.warn(line, format!("{winner} has won on the board, but the result says otherwise"));
        }
        (None, Some(doubt)) => {
            let cause = match (doubt, winner(claimed)) {
                (Doubt::WhiteFirst, _) => "is in doubt, as White moves first",
                (_, Colour::Black) => "`2-0` is in doubt, as some programs give White's points first",
                (_, Colour::White) => "`0-2` is in doubt, as some programs give White's points first",
            };
            diagnostics
                .warn(line, format!("the result {cause}; it is read as a win for {}", winner(claimed)));
        }
        _ => {}
    }
}
