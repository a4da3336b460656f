//! What a Hub client sends.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use parlour_core::draughts::{Draughts, Position, State};
use parlour_core::text::{self, quote};
use parlour_core::{Error, Game, Result, TimeControl};

use crate::hub::{self, Board, Message};
use crate::serving::thinker::Limits;
use crate::{Roster, Told};

const COMMANDS: [&str; 11] =
    ["hub", "set-param", "init", "new-game", "pos", "level", "go", "ponder-hit", "stop", "ping", "quit"];
const MAX_SECONDS: f64 = 86_400.0;
const MAX_DEPTH: f64 = 60.0;
const MAX_NODES: f64 = 1e12;

/// A line whose command is one of the protocol's.
pub(super) fn parse(line: &Result<String>) -> Result<Message<'_>> {
    let message = Message::parse(line.as_ref().map_err(Error::clone)?)?;
    match COMMANDS.contains(&message.command) {
        true => Ok(message),
        false => Err(text::unknown("command", message.command, &COMMANDS)),
    }
}

/// The limits of the searches to come. With none, a search goes on until `stop`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Level {
    time: Option<Duration>,
    depth: Option<u64>,
    nodes: Option<u64>,
}

impl Level {
    pub fn of_time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    pub fn is_infinite(self) -> bool {
        self == Self::default()
    }

    /// This level with the limits of a line `level` added.
    pub fn and(self, message: &Message<'_>) -> Result<Self> {
        if message.get("infinite").is_some() {
            return Ok(Self::default());
        }
        let number = |key: &str| {
            let read = |typed: &str| {
                let number = typed.parse().ok().filter(|number: &f64| number.is_finite());
                number.ok_or_else(|| Error::usage(format!("`{key}` must be a number, not {}", quote(typed))))
            };
            message.get(key).map(read).transpose()
        };
        // A client that has taken the increment off a low clock sends a negative time.
        let duration = |seconds: f64| Duration::from_secs_f64(seconds.clamp(0.0, MAX_SECONDS));
        let (increment, moves) = (number("inc")?.unwrap_or(0.0), number("moves")?.unwrap_or(0.0));
        let share = number("time")?.map(|time| {
            let (left, period) = (duration(time + increment), NonZeroU32::new(moves as u32));
            TimeControl::new(period, left, duration(increment), Draughts::English.clock_horizon())
                .share(left, 0)
        });
        let level = Self {
            time: number("move-time")?.map(duration).into_iter().chain(share).min().or(self.time),
            depth: number("depth")?.map(|depth| depth.clamp(1.0, MAX_DEPTH) as u64).or(self.depth),
            nodes: number("nodes")?.map(|nodes| nodes.clamp(1.0, MAX_NODES) as u64).or(self.nodes),
        };
        let no_limit = || Error::usage("`level` needs one of depth, nodes, move-time, time and infinite");
        if level.is_infinite() { Err(no_limit()) } else { Ok(level) }
    }

    pub fn starting_now(self) -> Limits {
        Limits { deadline: self.time.map(|time| Instant::now() + time), depth: self.depth, nodes: self.nodes }
    }
}

/// The board that a line `pos` shows the client to use, if it has the opening position, where Black is to move.
pub(super) fn evident_board(message: &Message<'_>) -> Option<Board> {
    let mut boards = Board::NAMES.into_iter().map(|(_, board)| board);
    boards.find(|board| message.get("pos") == Some(&board.write(&Position::START)))
}

/// The game of a line `pos`.
pub(super) fn read_game(message: &Message<'_>, board: Board) -> Result<Told<Draughts>> {
    let game = Draughts::English;
    let start = State::new(message.get("pos").map_or(Ok(Position::START), |written| board.read(written))?);
    let mut told = Told::<Draughts> { view: start.clone(), start, history: Vec::new() };
    let mut legal = Vec::new();
    for (index, written) in message.get("moves").unwrap_or_default().split_whitespace().enumerate() {
        game.legal_moves(&told.view, &mut legal);
        let chosen =
            hub::read_move(written, &legal).map_err(|error| error.at(format_args!("move {}", index + 1)))?;
        game.play(&mut told.view, chosen);
        told.history.push(chosen);
        // Whether the game is drawn is for the client to say, and its rules may let play go on.
        if game.outcome(&told.view).is_some() {
            let start = State::new(*told.view.position());
            told = Told { view: start.clone(), start, history: Vec::new() };
        }
    }
    Ok(told)
}
