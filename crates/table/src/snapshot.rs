//! All that a front end is told. A tile that is hidden from the viewer is nowhere in it.

use parlour_core::Seat;
use serde::Serialize;

use crate::action::End;
use crate::evaluation::Evaluation;
use crate::law::Notice;

/// A session as one screen may show it. Players keep their numbers through a series, while their seats change.
#[derive(Debug, Serialize)]
pub(crate) struct Snapshot {
    /// Grows with every change.
    pub version: u64,
    pub game: String,
    pub laws: bool,
    pub consent: bool,
    /// The game's place in the series, from 1.
    pub number: u64,
    pub players: Vec<PlayerInfo>,
    /// The player to move, until the game ends.
    pub turn: Option<usize>,
    /// The person whose hand is shown.
    pub viewer: Option<usize>,
    /// Whether the person to move has yet to take up their hand.
    pub curtain: bool,
    pub board: Board,
    pub moves: Vec<Ply>,
    pub notices: Vec<Notice>,
    /// How many of the notices belong to earlier turns.
    pub past_notices: usize,
    pub result: Option<String>,
    /// In a game for points, those that a move's value of 1 stands for.
    pub payoff_scale: Option<f32>,
    /// The score that ends the series, if one does.
    pub target: Option<u32>,
    /// Who has reached it.
    pub series_result: Option<String>,
    pub can_undo: bool,
    /// Whether the record would give away no hidden tile.
    pub can_download: bool,
    /// Whether asking for a hint once more loses the game.
    pub warned: bool,
    /// What the viewer would lose by resigning, as a sentence.
    pub cost: Option<String>,
    /// Whether a hint has been asked for, and is still to be worked out.
    pub hint_due: bool,
    pub hint: Option<Evaluation>,
    /// Why an agent made its last move.
    pub reason: Option<Evaluation>,
    /// Why that move has no `reason`.
    pub no_reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct PlayerInfo {
    pub name: String,
    pub person: bool,
    pub seat: Seat,
    pub side: usize,
    pub role: String,
    /// What qualifies an agent's play, such as seeing every hand. Empty if nothing does.
    pub note: String,
    pub score: f64,
    /// The part of `score` that the present game has brought.
    pub gain: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Ply {
    pub player: usize,
    pub text: String,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Board {
    Draughts(DraughtsBoard),
    Dominoes(DominoesBoard),
}

impl Board {
    /// The moves that the viewer may make.
    pub fn legal(&self) -> Vec<&str> {
        match self {
            Self::Draughts(board) => {
                let answers = board.answers.iter().map(|answer| answer.text.as_str());
                board.legal.iter().map(|step| step.text.as_str()).chain(answers).collect()
            }
            Self::Dominoes(board) if board.must_pass => vec!["pass"],
            Self::Dominoes(board) if board.must_draw => vec!["draw"],
            Self::Dominoes(board) => board.legal.iter().map(|lay| lay.text.as_str()).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct DraughtsBoard {
    /// Squares 1 to 32: `.` empty, `b` and `w` men, `B` and `W` kings.
    pub squares: String,
    pub fen: String,
    pub legal: Vec<Step>,
    pub answers: Vec<Answer>,
    pub last: Option<Step>,
    /// The squares by which law V binds the move to begin.
    pub bound: Vec<u8>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Step {
    pub text: String,
    pub path: Vec<u8>,
    pub taken: Vec<u8>,
}

/// An answer to a neglected capture. Only a huff has a square.
#[derive(Debug, Serialize)]
pub(crate) struct Answer {
    pub text: String,
    pub square: Option<u8>,
}

#[derive(Debug, Serialize)]
pub(crate) struct DominoesBoard {
    /// Each tile's numbers, left to right.
    pub line: Vec<[u8; 2]>,
    /// The places in `line` of the first and the latest tile.
    pub lead: usize,
    pub last: Option<usize>,
    /// By seat.
    pub hands: Vec<Hand>,
    /// The tiles that were not dealt, and have not been drawn.
    pub aside: Hand,
    /// In the draw game those tiles in order, the next first. Only one that is face up has its name.
    pub boneyard: Option<Vec<Option<String>>>,
    /// The tile that the viewer has just drawn.
    pub drawn: Option<String>,
    pub legal: Vec<Lay>,
    pub must_pass: bool,
    pub must_draw: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Hand {
    pub count: usize,
    /// The tiles that the viewer may see.
    pub tiles: Vec<String>,
    pub face_up: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Lay {
    pub text: String,
    pub tile: String,
    pub end: End,
}
