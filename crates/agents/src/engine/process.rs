//! An engine's process, which can neither block its caller nor outlive it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use parlour_core::{Clock, Error, Result};
use process_wrap::std::{ChildWrapper, CommandWrap};

const MAX_LINE: usize = 1 << 20;
const MAX_LOG: u64 = 256 << 20;
const KEPT_OF_STDERR: usize = 400;
/// How often a wait looks for an interruption, or for a death that left the pipes open.
const TICK: Duration = Duration::from_millis(50);
/// How long a process has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(250);

/// Threads do the reading and writing, since Windows cannot wait on a pipe with a time limit.
pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    requests: Option<Sender<String>>,
    replies: Receiver<Result<String>>,
    last_words: Receiver<String>,
    /// A line to send before its input is closed.
    pub farewell: Option<&'static str>,
}

impl Process {
    /// Its standard error is added to `log`.
    pub(super) fn start(program: &Path, arguments: &[String], log: Option<File>) -> io::Result<Self> {
        let (requests, unsent) = mpsc::channel::<String>();
        let (reply, replies) = mpsc::channel();
        let (stderr, errors) = io::pipe()?;
        let (last_line, last_words) = mpsc::channel();
        thread::Builder::new().spawn(move || last_line.send(last_line_of(stderr, log)))?;
        let mut command = CommandWrap::with_new(program, |command| {
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        });
        // In a group of its own, it is spared our Ctrl-C, and whatever it starts can be ended with it.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)] // The flag is CREATE_NEW_PROCESS_GROUP.
        command.wrap(process_wrap::std::CreationFlags(0x200)).wrap(process_wrap::std::JobObject);
        let mut process =
            Self { child: command.spawn()?, requests: Some(requests), replies, last_words, farewell: None };
        let pipes = process.child.stdin().take().zip(process.child.stdout().take().map(BufReader::new));
        let (mut stdin, mut stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || {
            unsent.iter().try_for_each(|request| {
                // A closed input shows later, as a death or as silence.
                stdin.write_all(request.as_bytes()).ok();
                reply.send(next_line(&mut stdout)?).ok()
            })
        })?;
        Ok(process)
    }

    /// Sends `text`, which may be empty, and has one more line read.
    fn send(&self, text: String) {
        self.requests.as_ref().and_then(|requests| requests.send(text).ok());
    }

    /// Sends a `request`, and returns the first line of output that `is_answer`. Blank lines do not count.
    pub(super) fn ask(
        &mut self,
        request: &str,
        mut is_answer: impl FnMut(&str) -> bool,
        timeout: Duration,
        stop: &AtomicBool,
    ) -> Result<String> {
        self.send(format!("{request}\n"));
        let asked = Instant::now();
        let late = || format!("{}: no answer in {} ms", Clock::LOST_ON_TIME, timeout.as_millis());
        while !stop.load(Ordering::Relaxed) {
            // Noted before the last look, so that an answer counts if it was we who were held up.
            let overdue = asked.elapsed() > timeout;
            let ended = self.status(Duration::ZERO).is_some();
            let what = match self.replies.recv_timeout(TICK) {
                Ok(Ok(line)) if !is_answer(&line) => {
                    if asked.elapsed() <= timeout + GRACE {
                        self.send(String::new());
                        continue;
                    }
                    late()
                }
                Ok(reply) => return reply,
                Err(RecvTimeoutError::Timeout) if !ended && !overdue => continue,
                Err(RecvTimeoutError::Timeout) if !ended => late(),
                Err(_) => match self.status(GRACE) {
                    Some(status) => format!("the engine died ({status})"),
                    None => "the engine closed its output".into(),
                },
            };
            return Err(Error::failure(format!("{what}{}", self.end())));
        }
        Err(Error::interrupted("interrupted"))
    }

    /// How the program itself ended, if it does so within `wait`.
    fn status(&mut self, wait: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.inner_mut().try_wait() {
                Ok(None) if began.elapsed() < wait => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// Ends it with all that it started, and returns its last words once they are in the log.
    fn end(&mut self) -> String {
        self.farewell.take().inspect(|line| self.send(format!("{line}\n")));
        if self.requests.take().is_none() {
            return String::new();
        }
        self.status(GRACE);
        // These fail only when there is nothing left to end. The program may have left its group.
        self.child.start_kill().ok();
        self.child.inner_mut().kill().ok();
        self.last_words.recv_timeout(GRACE).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// The next line that is not blank. After one that is too long, the rest of that line is still unread.
pub(crate) fn next_line(output: &mut impl BufRead) -> Option<Result<String>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        match output.take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => return None,
            Ok(length) if length <= MAX_LINE || line.ends_with(b"\n") => {}
            Ok(_) => {
                return Some(Err(Error::failure("the engine flooded its output with a line of over 1 MB")));
            }
            Err(cause) => return Some(Err(Error::fatal(format!("cannot read an engine's output: {cause}")))),
        }
    }
    Some(Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned()))
}

/// Reads to the end, and returns the last line that is not blank, after a colon.
fn last_line_of(mut stderr: impl Read, mut log: Option<File>) -> String {
    let (mut tail, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(length @ 1..) = stderr.read(&mut buffer) {
        // A full disk ends the log, and must not stall the engine.
        log.take_if(|log| {
            !log.metadata().is_ok_and(|file| file.len() < MAX_LOG)
                || log.write_all(&buffer[..length]).is_err()
        });
        tail.extend_from_slice(&buffer[..length]);
        tail.drain(..tail.len().saturating_sub(KEPT_OF_STDERR));
    }
    let tail = String::from_utf8_lossy(&tail);
    let last = tail.lines().map(str::trim).rfind(|line| !line.is_empty());
    last.map(|line| format!(": {}", line.replace(char::is_control, " "))).unwrap_or_default()
}
