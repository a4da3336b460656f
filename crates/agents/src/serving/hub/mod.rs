//! Playing draughts for a client that speaks Hub.

mod commands;
mod inbox;
#[cfg(test)]
mod tests;

use std::io::{BufRead, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parlour_core::draughts::{Draughts, Move};
use parlour_core::random::{self, Rng};
use parlour_core::{Error, ErrorKind, Result, Turn, text};
use parlour_jobs::Context;

use self::commands::{Level, evident_board, read_game};
use self::inbox::{Awaiting, Event, Inbox, Signal, cannot_start};
use super::thinker::{Thinker, Thought};
use crate::Told;
use crate::hub::{self, Board, Message};

/// The time for a move until the client gives a level.
const USUAL_TIME: Duration = Duration::from_secs(1);
/// An endless search is a row of searches, each twice as long as the last, so that it has news for the client.
const FIRST_ROUND: Duration = Duration::from_millis(32);
/// Alpha-beta values a lead of so many men at `tanh(1)`.
const MEN_IN_A_UNIT: f64 = 1.28;

/// Plays the agent called `name`, or the built-in net, until the client quits or `input` ends.
pub fn serve_hub(
    name: Option<&str>,
    seed: u64,
    input: impl BufRead + Send + 'static,
    output: &mut (dyn Write + Send),
    context: &Context,
) -> Result<()> {
    let mut context = context.clone();
    context.stop = Arc::default();
    let mut session = Session {
        thinker: Thinker::new(&Draughts::English, name, &context)?,
        stop: context.stop,
        rng: random::stream(seed, 0, 0),
        inbox: Inbox::open(input, output)?,
        chosen_board: None,
        evident_board: Board::Turned,
        game: Some(Told { start: Default::default(), view: Default::default(), history: Vec::new() }),
        searched: None,
        level: Level::of_time(USUAL_TIME),
        is_level_open: false,
    };
    loop {
        let line = session.inbox.next();
        let obeyed = match commands::parse(&line) {
            Ok(message) if message.command == "quit" => return Ok(()),
            message => message.and_then(|message| session.obey(&message)),
        };
        obeyed.or_else(|error| session.inbox.complain(&error))?;
    }
}

struct Session<'a> {
    thinker: Thinker<Draughts>,
    stop: Arc<AtomicBool>,
    rng: Rng,
    inbox: Inbox<'a>,
    chosen_board: Option<Board>,
    /// That of the last opening position.
    evident_board: Board,
    /// `None` after a position that could not be read, so that an earlier one is not taken for it.
    game: Option<Told<Draughts>>,
    /// The game that the agent remembers.
    searched: Option<Told<Draughts>>,
    level: Level,
    /// Whether another line `level` adds to it, as it does until a search begins.
    is_level_open: bool,
}

impl Session<'_> {
    fn obey(&mut self, message: &Message<'_>) -> Result<()> {
        match message.command {
            "hub" => {
                self.inbox.say(concat!("id name=parlour version=", env!("CARGO_PKG_VERSION")))?;
                self.inbox.say("param name=variant value=english type=enum values=\"english\"")?;
                self.inbox.say("param name=board value=auto type=enum values=\"auto turned plain\"")?;
                self.inbox.say("wait")?;
            }
            "set-param" => self.set(message.get("name"), message.get("value").unwrap_or_default())?,
            "init" => self.inbox.say("ready")?,
            "ping" => self.inbox.say("pong")?,
            "new-game" => self.thinker.reset(),
            "pos" => {
                self.game = None;
                self.evident_board = evident_board(message).unwrap_or(self.evident_board);
                self.game = Some(read_game(message, self.chosen_board.unwrap_or(self.evident_board))?);
            }
            "level" => {
                self.level = if self.is_level_open { self.level } else { Level::default() }.and(message)?;
                self.is_level_open = true;
            }
            // The client waits for `done`, whatever goes wrong.
            "go" => {
                let answer = self.go(message.get("ponder").is_some());
                let answer = answer.or_else(|error| self.inbox.complain(&error).map(|()| String::new()))?;
                self.inbox.say(&format!("done{answer}"))?;
            }
            // The search that a `stop` or a `ponder-hit` was for has ended already.
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, name: Option<&str>, value: &str) -> Result<()> {
        match (name.unwrap_or_default(), value) {
            ("variant", "english") => {}
            ("variant", _) => return Err(text::unknown("variant", value, &["english"])),
            ("board", "auto") => self.chosen_board = None,
            ("board", "turned") => self.chosen_board = Some(Board::Turned),
            ("board", "plain") => self.chosen_board = Some(Board::Plain),
            ("board", _) => return Err(text::unknown("board", value, &["auto", "turned", "plain"])),
            (other, _) => return Err(text::unknown("parameter", other, &["variant", "board"])),
        }
        Ok(())
    }

    /// Searches, and returns the arguments of `done`.
    fn go(&mut self, ponders: bool) -> Result<String> {
        self.is_level_open = false;
        let told = self.game.clone().ok_or_else(|| Error::usage("the last `pos` was refused"))?;
        let (seat, legal) = told.choices(&Draughts::English);
        if legal.is_empty() {
            return Err(Error::usage("the game is over"));
        }
        // A tree search takes a longer list of moves for the same game, and keeps its tree.
        if let Some(last) = self.searched.replace(told.clone())
            && last.start != told.start
            && told.history.len() > last.history.len()
            && told.history.starts_with(&last.history)
        {
            self.thinker.reset();
        }
        let turn = told.turn(&Draughts::English, seat, &legal);
        let mut found = None;
        let mut signal = Signal::PonderHit;
        if ponders {
            signal = self.search_endlessly(&turn, Awaiting { ponder_hit: true, stop: true }, &mut found)?;
        }
        if signal == Signal::PonderHit && self.level.is_infinite() {
            self.search_endlessly(&turn, Awaiting { ponder_hit: false, stop: true }, &mut found)?;
        } else if signal == Signal::PonderHit {
            let began = Instant::now();
            let (thought, _) = self.search(&turn, self.level, Awaiting { ponder_hit: false, stop: false })?;
            self.adopt(thought, began, &mut found)?;
        }
        let line = found.ok_or_else(|| Error::failure("the agent was stopped before it had a move"))?;
        let named = ["move", "ponder"].into_iter().zip(line);
        Ok(named.map(|(key, chosen)| format!(" {key}={}", hub::write_move(chosen))).collect())
    }

    /// Searches until the client gives a signal, and keeps the line that is `found`.
    fn search_endlessly(
        &mut self,
        turn: &Turn<'_, Draughts>,
        awaiting: Awaiting,
        found: &mut Option<Vec<Move>>,
    ) -> Result<Signal> {
        let (began, mut time) = (Instant::now(), FIRST_ROUND);
        let mut deepest = None;
        let mut signal = loop {
            let round_began = Instant::now();
            let (thought, signal) = self.search(turn, Level::of_time(time), awaiting)?;
            // A round that was cut short may know less than the last one.
            let depth = thought.as_ref().and_then(|thought| thought.info.depth);
            if signal.is_none() || found.is_none() || depth > deepest {
                self.adopt(thought, began, found)?;
            }
            // More time is of no use to a search that left some.
            if signal.is_some() || round_began.elapsed() < time / 2 {
                break signal;
            }
            (time, deepest) = (2 * time, depth);
        };
        loop {
            match signal {
                Some(signal) => return Ok(signal),
                None => signal = self.inbox.listen(awaiting, None)?,
            }
        }
    }

    /// One search, during which another thread hears the client.
    fn search(
        &mut self,
        turn: &Turn<'_, Draughts>,
        level: Level,
        awaiting: Awaiting,
    ) -> Result<(Option<Thought<Move>>, Option<Signal>)> {
        let limits = level.starting_now();
        let minds_deadline = self.thinker.prepare(limits)?;
        let deadline = limits.deadline.filter(|_| !minds_deadline && !awaiting.stop);
        let ended = self.inbox.sender.clone();
        let (inbox, stop) = (&mut self.inbox, &self.stop);
        stop.store(false, Ordering::Relaxed);
        let listen = || {
            let signal = inbox.listen(awaiting, deadline);
            if signal != Ok(None) {
                stop.store(true, Ordering::Relaxed);
                inbox.await_end();
            }
            signal
        };
        thread::scope(|scope| {
            let listener = thread::Builder::new().spawn_scoped(scope, listen).map_err(cannot_start)?;
            let thought = self.thinker.think(turn, limits, &mut self.rng);
            ended.send(Event::SearchEnded).ok();
            let signal = listener.join().expect("the listener does not panic")?;
            match thought {
                Err(error) if error.kind() == ErrorKind::Interrupted => Ok((None, signal)),
                thought => Ok((Some(thought?), signal)),
            }
        })
    }

    /// Tells the client of a `thought`, whose line is then the one that was `found`.
    fn adopt(
        &mut self,
        thought: Option<Thought<Move>>,
        began: Instant,
        found: &mut Option<Vec<Move>>,
    ) -> Result<()> {
        let Some(Thought { info, line, .. }) = thought else { return Ok(()) };
        let mut news = String::from("info");
        news.extend(info.depth.map(|depth| format!(" depth={depth}")));
        let in_men = |value: f64| value.clamp(-0.999, 0.999).atanh() * MEN_IN_A_UNIT + 0.0;
        news.extend(info.score.map(|value| format!(" score={:.2}", in_men(value))));
        news += &format!(" time={:.3} pv=\"{}\"", began.elapsed().as_secs_f64(), hub::write_moves(&line));
        *found = Some(line);
        self.inbox.say(&news)
    }
}
