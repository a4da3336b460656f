//! Asking an engine that speaks Hub.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parlour_core::draughts::{Draughts, Move};
use parlour_core::text::quote;
use parlour_core::{Error, Game, Playing, Result, Spec};
use serde_json::{Map, Value, json};

use super::process::Process;
use crate::hub::{self, Board, Message};

/// What the agent's options say to such an engine.
pub(super) struct Hub {
    board: Board,
    /// Lines of `set-param`.
    parameters: String,
    /// Arguments of `level` besides the time.
    limits: String,
}

impl Hub {
    pub const OPTIONS: [&str; 4] = ["board", "params", "depth", "nodes"];

    pub fn new(game: &str, spec: &Spec) -> Result<Self> {
        if game != Draughts::English.to_string() {
            return Err(Error::usage(format!(
                "the protocol hub is for draughts by English rules, not {game}"
            )));
        }
        let typed = spec.text("params").unwrap_or_default();
        let parameters =
            hub::arguments(typed).filter(|_| !typed.contains(char::is_control)).ok_or_else(|| {
                Error::usage(format!("`params` must be like `book=false threads=1`, not {}", quote(typed)))
            })?;
        let mut limits = String::new();
        for key in ["depth", "nodes"] {
            limits.extend(spec.number(key, 1..=1_u64 << 40)?.map(|most| format!(" {key}={most}")));
        }
        Ok(Self {
            board: spec.choice("board", &Board::NAMES)?.unwrap_or(Board::Turned),
            parameters: parameters.into_iter().map(|(name, value)| set_param(name, value)).collect(),
            limits,
        })
    }

    /// Makes a new process ready to search.
    pub fn greet(&self, process: &mut Process, timeout: Duration, stop: &AtomicBool) -> Result<()> {
        process.farewell = Some("quit");
        let mut variant = String::new();
        converse(process, "hub", "wait", timeout, stop, |said| {
            let mut choices = said.get("values").unwrap_or_default().split_whitespace();
            if said.get("name") == Some("variant") && choices.any(|choice| choice == "english") {
                variant = set_param("variant", "english");
            }
        })?;
        converse(process, &format!("{variant}{}init", self.parameters), "ready", timeout, stop, |_| {})
    }

    /// Puts a `request` of our own protocol to the engine, and returns its answer as a reply of that protocol.
    pub fn ask(
        &self,
        process: &mut Process,
        request: &Map<String, Value>,
        is_new_game: bool,
        timeout: Duration,
        stop: &AtomicBool,
    ) -> Result<String> {
        let game = Draughts::English;
        let history = request["history"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let start = game.read_start(request["start"].as_str().unwrap_or_default())?;
        let playing = Playing::after(&game, start, &history.collect::<Vec<_>>().join(" "))?;
        let mut lines = String::from(if is_new_game { "new-game\n" } else { "" });
        lines += &format!("pos pos={}", self.board.write(playing.start().position()));
        if !playing.history().is_empty() {
            lines += &format!(" moves=\"{}\"", hub::write_moves(playing.history()));
        }
        lines += &format!("\nlevel {}{}\ngo think", time_limit(request, playing.to_move()), self.limits);
        let (mut reply, mut named) = (json!({}), String::new());
        converse(process, &lines, "done", timeout, stop, |said| {
            for &(key, value) in &said.arguments {
                match (said.command, key) {
                    ("info", "score") => reply[key] = value.parse::<f64>().ok().into(),
                    ("info", "depth") => reply[key] = value.parse::<u64>().ok().into(),
                    ("info", "pv") => reply["line"] = expected_moves(playing.clone(), value).into(),
                    ("done", "move") => named = value.into(),
                    ("error", "message") => reply["error"] = value.into(),
                    _ => {}
                }
            }
        })?;
        let chosen = hub::read_move(&named, playing.legal());
        reply["move"] = chosen.as_ref().map_or(named, Move::to_string).into();
        Ok(reply.to_string())
    }
}

fn set_param(name: &str, value: &str) -> String {
    let is_bare = !value.is_empty() && !value.contains([' ', '=']);
    let quote = if is_bare { "" } else { "\"" };
    format!("set-param name={name} value={quote}{value}{quote}\n")
}

/// Sends `lines`, and shows `hear` what the engine says, up to the command `last`.
fn converse(
    process: &mut Process,
    lines: &str,
    last: &str,
    timeout: Duration,
    stop: &AtomicBool,
    mut hear: impl FnMut(&Message<'_>),
) -> Result<()> {
    let mut complaint = String::new();
    let is_last = |line: &str| {
        let Ok(said) = Message::parse(line) else { return false };
        if said.command == "error" {
            complaint = quote(line);
        }
        hear(&said);
        said.command == last
    };
    process.ask(lines, is_last, timeout, stop).map(drop).map_err(|error| match error.is_forfeit() {
        true if !complaint.is_empty() => Error::failure(format!("{error}, after it said {complaint}")),
        true if last != "done" => Error::failure(format!("{error}, before it said `{last}`")),
        _ => error,
    })
}

fn time_limit(request: &Map<String, Value>, seat: usize) -> String {
    let seconds = |ms: u64| ms as f64 / 1000.0;
    let Some(clock) = request.get("clock") else {
        return format!("move-time={}", seconds(request["ms"].as_u64().unwrap_or(0)));
    };
    let left = clock["left_ms"][seat].as_u64().unwrap_or(0);
    // Hub adds the increment before the move, and our clocks have added it already.
    let increment = clock["increment_ms"].as_u64().unwrap_or(0).min(left);
    let moves = clock.get("moves_to_go").map(|moves| format!("moves={moves} ")).unwrap_or_default();
    let gain = if increment > 0 { format!(" inc={}", seconds(increment)) } else { String::new() };
    format!("{moves}time={}{gain}", seconds(left - increment))
}

/// The moves of a principal variation in our notation, for as long as they are legal.
fn expected_moves(mut playing: Playing<Draughts>, variation: &str) -> Vec<String> {
    let play = |written| {
        let chosen = hub::read_move(written, playing.legal()).ok()?;
        playing.play(chosen);
        Some(chosen.to_string())
    };
    variation.split_whitespace().map_while(play).collect()
}
