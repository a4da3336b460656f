//! A client's lines, which must be heard during a search too.

use std::collections::VecDeque;
use std::io::{BufRead, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use parlour_core::{Error, Result};

use super::commands;
use crate::serving::lines;

pub(super) enum Event {
    Line(Result<String>),
    SearchEnded,
}

/// Why a search is to end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signal {
    Stop,
    PonderHit,
}

/// What the search in progress is waiting for.
#[derive(Clone, Copy)]
pub(super) struct Awaiting {
    pub ponder_hit: bool,
    /// Whether only the client can end it.
    pub stop: bool,
}

pub(super) struct Inbox<'a> {
    events: Receiver<Event>,
    pub sender: Sender<Event>,
    /// The lines that came during a search, and are for after it.
    waiting: VecDeque<Result<String>>,
    output: &'a mut (dyn Write + Send),
}

impl<'a> Inbox<'a> {
    /// The end of `input` reads as `quit`.
    pub fn open(input: impl BufRead + Send + 'static, output: &'a mut (dyn Write + Send)) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let reader = sender.clone();
        let read = move || {
            let mut lines = lines::read(input).chain([Ok("quit".into())]);
            lines.try_for_each(|line| reader.send(Event::Line(line)).ok())
        };
        std::thread::Builder::new().spawn(read).map_err(cannot_start)?;
        Ok(Self { events, sender, waiting: VecDeque::new(), output })
    }

    pub fn say(&mut self, line: &str) -> Result<()> {
        lines::write(self.output, line)
    }

    pub fn complain(&mut self, error: &Error) -> Result<()> {
        let message = error.to_string().replace('"', "'").replace(char::is_control, " ");
        self.say(&format!("error message=\"{message}\""))
    }

    /// The next line, between searches.
    pub fn next(&mut self) -> Result<String> {
        self.waiting.pop_front().unwrap_or_else(|| {
            loop {
                if let Ok(Event::Line(line)) = self.events.recv() {
                    break line;
                }
            }
        })
    }

    /// Answers the client during a search, until it gives a signal or the search ends. The `deadline` is a signal too.
    pub fn listen(&mut self, awaiting: Awaiting, deadline: Option<Instant>) -> Result<Option<Signal>> {
        let mut unheard = std::mem::take(&mut self.waiting);
        let mut is_overtaken = false;
        let signal = loop {
            let patience =
                deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
            let event = match unheard.pop_front() {
                Some(line) => Ok(Event::Line(line)),
                None => self.events.recv_timeout(patience),
            };
            let line = match event {
                Ok(Event::Line(line)) => line,
                Ok(Event::SearchEnded) => break None,
                Err(_) => break Some(Signal::Stop),
            };
            let command = match commands::parse(&line) {
                // After another `go`, the lines are for that search.
                Ok(message) => Some(message.command).filter(|_| !is_overtaken),
                Err(error) => {
                    self.complain(&error)?;
                    continue;
                }
            };
            let ends_search = command == Some("quit") || command == Some("go") && awaiting.stop;
            is_overtaken |= command == Some("go");
            match command {
                Some("ping") => self.say("pong")?,
                Some("stop") => break Some(Signal::Stop),
                Some("ponder-hit") if awaiting.ponder_hit => break Some(Signal::PonderHit),
                _ => self.waiting.push_back(line),
            }
            if ends_search {
                break Some(Signal::Stop);
            }
        };
        self.waiting.append(&mut unheard);
        Ok(signal)
    }

    /// Waits for the end of a search that has been told to stop.
    pub fn await_end(&mut self) {
        while let Ok(Event::Line(line)) = self.events.recv() {
            self.waiting.push_back(line);
        }
    }
}

pub(super) fn cannot_start(cause: std::io::Error) -> Error {
    Error::fatal(format!("cannot start a thread: {cause}"))
}
