//! Finished games as a record needs them.

use std::time::Duration;

use parlour_core::{Game, MoveInfo, Outcome, Player, Playing, Result, Seat};

/// A finished game of a match or a tournament, for a record.
#[non_exhaustive]
pub struct PlayedGame<'a, G: Game> {
    /// Counted from 1.
    pub number: u64,
    /// Its start and its moves, those of the opening included.
    pub playing: &'a Playing<G>,
    /// Each seat's player.
    pub players: Vec<&'a Player<G>>,
    /// How it ended: by the rules, by a fault or by adjudication.
    pub outcome: Outcome,
    /// The seat that forfeited, and why.
    pub fault: Option<(Seat, &'a str)>,
    /// Whether endgame tables ended it.
    pub adjudicated: bool,
    /// What engines and timed agents said of their moves, each with the number of moves before the comment.
    pub comments: &'a [(usize, String)],
}

/// Takes each game in order, those of an earlier run too.
pub type Recorder<'a, G> = &'a mut dyn FnMut(PlayedGame<'_, G>) -> Result<()>;

/// A move's comment as cutechess and fastchess write it, such as `+0.31/12 0.045s, line 11-15 23-19`.
pub(crate) fn comment(info: &MoveInfo, took: Duration) -> String {
    // Beyond this range, plain notation could take hundreds of digits.
    let score = info.score.map(|score| match score == 0.0 || (1e-6..1e15).contains(&score.abs()) {
        true => format!("{:+}", score + 0.0),
        false => format!("{score:+e}"),
    });
    let search = match (score, info.depth) {
        (Some(score), Some(depth)) => format!("{score}/{depth} "),
        (Some(score), None) => format!("{score} "),
        (None, Some(depth)) => format!("depth {depth} "),
        (None, None) => String::new(),
    };
    let line = if info.line.is_empty() { String::new() } else { format!(", line {}", info.line.join(" ")) };
    format!("{search}{:.3}s{line}", took.as_secs_f64())
}
