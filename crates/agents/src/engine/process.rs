//! An engine's process, which can neither block its caller nor outlive it.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parlour_core::text::quote;
use parlour_core::{Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

const LONGEST_LINE: usize = 1 << 20;
const KEPT_OF_STDERR: usize = 400;
/// How often a wait looks for an interruption, or for a death that left the pipes open.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
/// How long a process has to end by itself once its input is closed.
const FAREWELL: Duration = Duration::from_millis(250);

/// The caller's thread polls all three pipes: a thread for each would double the cost of a move. A pipe is `None`
/// once it has closed.
pub(super) struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    unsent: Vec<u8>,
    unread: Vec<u8>,
    last_words: Vec<u8>,
}

impl Process {
    pub(super) fn start(words: &[String]) -> Result<Self> {
        let failed =
            |cause| Error::failure(format!("the engine {} did not start: {cause}", quote(&words[0])));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, whatever it starts can be ended with it.
        let mut child = command.process_group(0).spawn().map_err(failed)?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (unsent, unread, last_words) = Default::default();
        let process = Self { child, stdin, stdout, stderr, unsent, unread, last_words };
        for (pipe, _) in process.pipes() {
            rustix::io::ioctl_fionbio(pipe, true).map_err(|cause| failed(cause.into()))?;
        }
        Ok(process)
    }

    /// Sends a line, and returns the next line of output that is not blank.
    pub(super) fn ask(&mut self, request: &str, patience: Duration, stop: &AtomicBool) -> Result<String> {
        self.unsent.extend_from_slice(request.as_bytes());
        self.unsent.push(b'\n');
        let asked = Instant::now();
        let mut overdue = false;
        loop {
            self.send();
            if let Some(line) = self.take_line() {
                return Ok(line);
            } else if self.unread.len() > LONGEST_LINE {
                return Err(Error::failure("the engine flooded its output with a line of over 1 MB"));
            } else if stop.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            } else if self.stdout.is_none() {
                return Err(self.death());
            } else if overdue {
                let waited = patience.as_millis();
                return Err(Error::failure(format!("the engine lost on time: no answer in {waited} ms")));
            }
            // Noted before the last look, so that an answer counts if it was we who were held up.
            overdue = asked.elapsed() > patience;
            if !self.wait() && self.has_ended() {
                drain(&mut self.stdout, &mut self.unread);
                self.stdout = None;
            }
            drain(&mut self.stdout, &mut self.unread);
            self.keep_last_words();
        }
    }

    fn pipes(&self) -> impl Iterator<Item = (std::os::fd::BorrowedFd<'_>, PollFlags)> {
        let stdin = self.stdin.as_ref().map(|pipe| (pipe.as_fd(), PollFlags::OUT));
        let outputs = [self.stdout.as_ref().map(AsFd::as_fd), self.stderr.as_ref().map(AsFd::as_fd)];
        outputs.into_iter().flatten().map(|pipe| (pipe, PollFlags::IN)).chain(stdin)
    }

    /// Waits for a tick at most, and says whether a pipe is ready.
    fn wait(&self) -> bool {
        let wanted = self.pipes().filter(|&(_, event)| event == PollFlags::IN || !self.unsent.is_empty());
        let mut pipes: Vec<_> = wanted.map(|(pipe, event)| PollFd::from_borrowed_fd(pipe, event)).collect();
        poll(&mut pipes, Some(&TICK)).is_ok_and(|ready| ready > 0)
    }

    fn send(&mut self) {
        let Some(stdin) = self.stdin.as_mut().filter(|_| !self.unsent.is_empty()) else { return };
        match stdin.write(&self.unsent) {
            Ok(sent) => drop(self.unsent.drain(..sent)),
            Err(error) if is_passing(&error) => {}
            // A closed input shows later, as a death or as silence.
            Err(_) => self.stdin = None,
        }
    }

    fn take_line(&mut self) -> Option<String> {
        let blank = self.unread.len() - self.unread.trim_ascii_start().len();
        self.unread.drain(..blank);
        let unended = (self.stdout.is_none() && !self.unread.is_empty()).then_some(self.unread.len());
        let length = self.unread.iter().position(|&byte| byte == b'\n').or(unended)?;
        Some(String::from_utf8_lossy(self.unread.drain(..length).as_slice().trim_ascii_end()).into_owned())
    }

    fn keep_last_words(&mut self) {
        drain(&mut self.stderr, &mut self.last_words);
        self.last_words.drain(..self.last_words.len().saturating_sub(KEPT_OF_STDERR));
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn await_end(&mut self) {
        let began = Instant::now();
        while !self.has_ended() && began.elapsed() < FAREWELL {
            std::thread::sleep(Duration::from_millis(1));
            self.keep_last_words();
        }
    }

    fn death(&mut self) -> Error {
        self.await_end();
        self.keep_last_words();
        let what = match self.child.try_wait() {
            Ok(Some(status)) => format!("died ({status})"),
            _ => "closed its output".into(),
        };
        let words = String::from_utf8_lossy(&self.last_words);
        let last_line = words.lines().map(str::trim).rfind(|line| !line.is_empty());
        let said = last_line.map(|line| format!(": {}", line.replace(char::is_control, " ")));
        Error::failure(format!("the engine {what}{}", said.unwrap_or_default()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stdin = None;
        self.await_end();
        // These fail only when there is nothing left to end.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}

/// Reads what is waiting, up to a full pipe's worth, so that a flood cannot hold up the clock.
fn drain(pipe: &mut Option<impl Read>, bytes: &mut Vec<u8>) {
    let mut buffer = [0; 4096];
    for _ in 0..16 {
        let Some(read) = pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) else { return };
        match read {
            Ok(length @ 1..) => {
                bytes.extend_from_slice(&buffer[..length]);
                if length < buffer.len() {
                    return;
                }
            }
            Err(error) if is_passing(&error) => return,
            _ => *pipe = None,
        }
    }
}
