//! One game, whatever the game and the file's format.

use parlour_core::draughts::Draughts;
use parlour_core::{Error, Game, Outcome, Playing, Result, Spec, Verdict};
use serde::{Deserialize, Serialize};

/// Stands for a hand of dominoes that the record does not know.
pub(crate) const UNKNOWN: &str = "?";

/// A game as text. A [`Reader`](crate::Reader) gives it checked, with its moves as the game writes them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The game's name, with its options.
    pub game: String,
    /// The first position or the deal, as [`Game::write_start`] writes it.
    pub start: String,
    /// The main line, passes and answers included.
    pub moves: Vec<String>,
    /// Who played each seat. Empty if that is not known.
    pub agents: Vec<String>,
    /// The seed of the match or table.
    pub seed: Option<u64>,
    /// The verdict of each seat, if the game was finished, resigned or agreed.
    pub result: Option<Vec<Verdict>>,
    /// Why the game ended other than by its moves, such as an engine that died.
    pub fault: Option<String>,
    /// Other names and values, such as `Event` and `Round`, in order.
    pub tags: Vec<(String, String)>,
    /// Annotations, in order.
    pub notes: Vec<Note>,
}

/// An annotation of the main line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// The number of moves before it.
    pub ply: usize,
    /// What it is.
    pub kind: NoteKind,
    /// Its text, without PDN's braces, brackets or slashes around it.
    pub text: String,
}

/// What a [`Note`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoteKind {
    /// Free text.
    Comment,
    /// A move's strength, such as `!?`, or a numbered annotation, such as `$1`.
    Mark,
    /// Other moves in place of the last one, in PDN.
    Variation,
    /// A FEN from which the main line goes on.
    Setup,
}

impl Record {
    /// The record of `moves` played from `start`. It has a result unless `outcome` is `None`.
    pub fn new<G: Game>(game: &G, start: &G::State, moves: &[G::Move], outcome: Option<Outcome>) -> Self {
        Self {
            game: game.to_string(),
            start: game.write_start(start),
            moves: moves.iter().map(ToString::to_string).collect(),
            result: outcome.map(|outcome| verdicts(game, outcome)),
            ..Self::default()
        }
    }

    /// The name of its game, without the options.
    pub fn game_kind(&self) -> &str {
        kind_of(&self.game)
    }

    /// Its rules, if it is a game of draughts.
    pub fn draughts(&self) -> Option<Draughts> {
        draughts_named(&self.game)?.ok()
    }

    /// Whether it is a game of dominoes in which hands are unknown. [`one_hand`](Self::one_hand) reads such a record,
    /// and [`play`](Self::play) refuses it.
    pub fn has_unknown_hands(&self) -> bool {
        self.game_kind().trim().eq_ignore_ascii_case("dominoes")
            && self.start.split('/').any(|hand| hand.trim() == UNKNOWN)
    }

    /// Its result as an outcome.
    pub fn outcome(&self) -> Option<Outcome> {
        let result = self.result.as_ref().filter(|result| !result.is_empty())?;
        Some(Outcome::from_fn(|seat| match result.get(seat) {
            Some(&verdict) => verdict,
            None if result.iter().all(|&verdict| verdict == Verdict::Draw) => Verdict::Draw,
            None => Verdict::Loss,
        }))
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Whether a setup changes the position during the game, so that [`play`](Record::play) stops there.
    pub fn has_setup(&self) -> bool {
        self.notes.iter().any(|note| note.kind == NoteKind::Setup)
    }

    /// Plays it under the rules of `game`. Moves after a draw by rule, or after a setup, are left unplayed.
    pub fn play<G: Game>(&self, game: &G) -> Result<Playing<G>> {
        self.play_part(game, &self.start, 0)
    }

    /// As [`play`](Record::play), but where the players went on past a draw by rule, a new part begins from the position.
    pub fn play_in_parts<G: Game>(&self, game: &G) -> Result<Vec<Playing<G>>> {
        let mut parts = vec![self.play(game)?];
        let mut plies = parts[0].history().len();
        while plies < self.plies_before_setup() {
            let part = self.play_part(game, &game.write_start(parts[parts.len() - 1].state()), plies)?;
            if part.history().is_empty() {
                break;
            }
            plies += part.history().len();
            parts.push(part);
        }
        Ok(parts)
    }

    /// Refuses names and verdicts that are not one for each seat.
    pub(crate) fn check_seats(&self, seats: usize) -> Result<(), String> {
        let agents = Some(self.agents.len()).filter(|&count| count > 0);
        for (key, count) in [("agents", agents), ("result", self.result.as_ref().map(Vec::len))] {
            if let Some(count) = count.filter(|&count| count != seats) {
                return Err(format!("`{key}` has {count} entries, and {} has {seats} seats", self.game));
            }
        }
        Ok(())
    }

    /// Refuses a result that is not the one that was `played`, unless there is a fault to explain it.
    pub(crate) fn check_result(&self, played: Option<Vec<Verdict>>) -> Result<(), String> {
        let Some(claimed) = self.result.as_ref().filter(|_| self.fault.is_none()) else { return Ok(()) };
        let written = |result: &[Verdict]| serde_json::json!(result).to_string();
        match played {
            Some(played) if played == *claimed => Ok(()),
            Some(played) => Err(format!(
                "the result is given as {}, but the moves end in {}",
                written(claimed),
                written(&played)
            )),
            None => {
                Err("the game has a result, but its moves do not finish it and it names no `fault`".into())
            }
        }
    }

    fn plies_before_setup(&self) -> usize {
        self.notes.iter().find(|note| note.kind == NoteKind::Setup).map_or(self.moves.len(), |note| note.ply)
    }

    /// Plays the moves that follow the first `plies`, from `start`.
    fn play_part<G: Game>(&self, game: &G, start: &str, plies: usize) -> Result<Playing<G>> {
        let name = game.to_string();
        if kind_of(&name) != self.game_kind() {
            return Err(Error::usage(format!("the record is of {}, not of {name}", self.game)));
        } else if self.has_unknown_hands() {
            return Err(Error::usage(
                "only one hand of this game is known, so only the coach can go on with it",
            ));
        }
        let mut playing = Playing::new(game, game.read_start(start)?);
        for (index, written) in self.moves.iter().enumerate().take(self.plies_before_setup()).skip(plies) {
            if playing.outcome().is_some() {
                break;
            }
            let chosen = game.read_move(written, playing.legal());
            playing.play(chosen.map_err(|error| error.at(format_args!("ply {}", index + 1)))?);
        }
        Ok(playing)
    }
}

/// A game's name without its options.
fn kind_of(name: &str) -> &str {
    name.split(':').next().unwrap_or_default()
}

/// The rules that a name asks for, or the fault in its options, if it is a name of draughts.
pub(crate) fn draughts_named(name: &str) -> Option<Result<Draughts>> {
    let is_draughts = kind_of(name).trim().eq_ignore_ascii_case("draughts");
    is_draughts.then(|| name.parse().and_then(|spec: Spec| Draughts::from_spec(&spec)))
}

pub(crate) fn verdicts<G: Game>(game: &G, outcome: Outcome) -> Vec<Verdict> {
    (0..game.seats()).map(|seat| outcome.verdict(seat)).collect()
}

/// Why a written result may mean either side's win.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// `2-0` and `0-2` come from international draughts, and programs differ on whose points stand first.
    TwoPoints,
    /// White makes the first move, so the first number may be White's or Black's.
    WhiteFirst,
}

/// A record whose moves are still as they were written, with the line of each part.
#[derive(Default)]
pub(crate) struct Draft {
    pub record: Record,
    /// Where the game starts, and where any part with no line of its own stands.
    pub line: u64,
    pub start_line: Option<u64>,
    pub result_line: Option<u64>,
    pub move_lines: Vec<u64>,
    pub note_lines: Vec<u64>,
    /// Until the board shows whose win the result is.
    pub doubt: Option<Doubt>,
    /// Whether it is PDN that declares no variant, and so may be of another.
    pub untyped: bool,
    /// Whether it is PDN with no FEN, whose first move is from White's squares.
    pub white_opens: bool,
    /// Whether the check found it to be on a 10×10 board.
    pub large_board: bool,
    /// The same, for the game before it.
    pub follows_large_board: bool,
    /// The index of the move at which the check failed.
    pub faulty_move: Option<usize>,
}

impl Draft {
    pub fn move_line(&self, index: usize) -> u64 {
        self.move_lines.get(index).copied().unwrap_or(self.line)
    }

    pub fn note_line(&self, index: usize) -> u64 {
        self.note_lines.get(index).copied().unwrap_or(self.line)
    }
}
