//! What the tables say of one position.

use std::path::PathBuf;

use parlour_agents::Roster;
use parlour_core::draughts::{Draughts, Move, Position, State};
use parlour_core::{Error, Game, Result, Verdict};
use parlour_endgames::{MAX_VERDICT_PIECES, Tables, Value};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_report::{Qualification, Qualifications};
use serde_json::json;

use super::wording::{UNLESS_DRAWN, too_small};
use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

/// Give the result of a position for the side to move, and of each of its moves
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProbeSpec {
    /// The position, such as B:WK32:BK1,K5
    pub fen: String,
    /// A folder made by `endgames build`
    #[arg(long, value_name = "DIR")]
    pub tables: PathBuf,
}

/// What the tables say of a position.
#[non_exhaustive]
pub struct ProbeResult {
    /// Its result for the side to move.
    pub value: Value,
    /// The result of each move.
    pub moves: Vec<(Move, Value)>,
    /// For each move, the best play from it on: to the end of a won or lost game, and a few plies of a drawn one.
    /// It is the move alone where the tables have only the verdict.
    pub lines: Vec<Vec<Move>>,
    position: Position,
}

impl Job for ProbeSpec {
    type Result = ProbeResult;
    const NAME: &str = "endgames probe";

    fn prepare(&self, _games: &Registry, context: &Context) -> Result<Prepared<ProbeResult>> {
        let position = *Draughts::English.read_position(Some(&self.fen), context)?.position();
        let (pieces, folder) = (position.piece_count(), self.tables.clone());
        if pieces > MAX_VERDICT_PIECES {
            return Err(Error::usage(format!(
                "the position has {pieces} pieces, and tables go up to {MAX_VERDICT_PIECES}"
            )));
        }
        Ok(Prepared::reading(Sources::default().and_local_files([&folder]), move |_| {
            let tables = Tables::open(&folder, pieces)?;
            let found = tables.probe(&position).zip(tables.moves(&position));
            let (value, moves) = found.ok_or_else(|| too_small(&tables, &folder, pieces))?;
            let lines =
                moves.iter().map(|&(first, value)| best_line(&tables, position, first, value)).collect();
            Ok(ProbeResult { value, moves, lines, position })
        }))
    }
}

fn best_line(tables: &Tables, position: Position, first: Move, value: Value) -> Vec<Move> {
    const DRAWN_PLIES: u16 = 8;
    let next = |&(before, chosen): &(Position, Move)| {
        let after = before.after(chosen);
        Some((after, tables.moves(&after)?.first()?.0))
    };
    // With only a verdict, a line of moves that keep it might lead nowhere.
    let plies = value.plies.unwrap_or(if value.verdict == Verdict::Draw { DRAWN_PLIES } else { 1 }).into();
    std::iter::successors(Some((position, first)), next).take(plies).map(|(_, chosen)| chosen).collect()
}

impl ProbeResult {
    /// What the draw rules, which the tables do not count, may change.
    fn qualifications(&self) -> Qualifications {
        let is_cut_short = |line: &Vec<Move>| {
            let (game, mut state) = (Draughts::English, State::new(self.position));
            line.iter().any(|&chosen| {
                let is_over = game.outcome(&state).is_some();
                game.play(&mut state, chosen);
                is_over
            })
        };
        let decided =
            self.moves.iter().zip(&self.lines).filter(|((_, value), _)| value.verdict != Verdict::Draw);
        let mut found = Qualifications::default();
        for ((_, value), line) in decided {
            if value.plies.is_none() {
                found.add(Qualification::Other(UNLESS_DRAWN.into()));
            } else if is_cut_short(line) {
                let words =
                    "the quickest line has too many quiet plies, so the win takes longer than it says";
                found.add(Qualification::Other(words.into()));
            }
        }
        found
    }
}

impl Present for ProbeResult {
    fn output(&self) -> Output {
        let qualifications = self.qualifications();
        let mut text =
            qualifications.after(&format!("{} to move: {}", self.position.turn(), in_words(self.value)));
        let mut rows = Vec::new();
        for ((ply, value), line) in self.moves.iter().zip(&self.lines) {
            let line: Vec<_> = line.iter().map(ToString::to_string).collect();
            text += &format!("\n  {:<12}{:<20}{}", ply.to_string(), in_words(*value), line.join(" "));
            rows.push(json!({ "move": ply.to_string(), "result": value.verdict, "plies": value.plies, "line": line }));
        }
        let json = json!({ "result": self.value.verdict, "plies": self.value.plies, "moves": rows });
        let mut output = Output::new(json, text);
        output.qualify(&qualifications);
        output
    }
}

fn in_words(value: Value) -> String {
    let result = if value.verdict == Verdict::Win { "win" } else { "loss" };
    match value.plies {
        None if value.verdict == Verdict::Draw => "draw".into(),
        None => result.into(),
        Some(0) => format!("{result}; the game is over"),
        Some(1) => format!("{result} in 1 ply"),
        Some(plies) => format!("{result} in {plies} plies"),
    }
}
