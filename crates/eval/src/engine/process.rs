//! An engine's process, which can neither block its caller nor outlive it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parlour_core::text::quote;
use parlour_core::{Error, Result};

const LONGEST_LINE: usize = 1 << 20;
const KEPT_OF_STDERR: usize = 400;
/// How often a wait looks for an interruption, or for a death that left the pipes open.
const TICK: Duration = Duration::from_millis(50);
/// How long a process has to end by itself once its input is closed.
const FAREWELL: Duration = Duration::from_millis(250);

/// Each pipe has a thread, since any of them can block for ever.
pub(super) struct Process {
    child: Child,
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub(super) fn start(words: &[String]) -> Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let failed =
            |cause| Error::failure(format!("the engine {} did not start: {cause}", quote(&words[0])));
        let mut child = command.spawn().map_err(failed)?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut input), Some(output), Some(errors)) = pipes else {
            unreachable!("all three were piped")
        };

        let (requests, to_write) = mpsc::channel::<String>();
        thread::spawn(move || to_write.iter().try_for_each(|request| input.write_all(request.as_bytes())));
        let (lines, replies) = mpsc::sync_channel(1);
        thread::spawn(move || pass_lines(output, &lines));
        let stderr = Arc::new(Mutex::default());
        let tail = Arc::clone(&stderr);
        let stderr_reader = thread::spawn(move || keep_tail(errors, &tail));
        Ok(Self { child, requests: Some(requests), replies, stderr, stderr_reader })
    }

    /// Sends a line, and returns the next line of output that is not blank.
    pub(super) fn ask(&mut self, request: String, patience: Duration, stop: &AtomicBool) -> Result<String> {
        // A closed input shows below, as a death or as silence.
        self.requests.iter().for_each(|requests| drop(requests.send(format!("{request}\n"))));
        let asked = Instant::now();
        let mut dead = false;
        loop {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            }
            match self.replies.recv_timeout(TICK) {
                Ok(line) if line.len() > LONGEST_LINE => {
                    return Err(Error::failure("the engine flooded its output with a line of over 1 MB"));
                }
                Ok(line) if line.trim_ascii().is_empty() => {}
                Ok(line) => return Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned()),
                // One more tick after a death lets a last reply come through.
                Err(RecvTimeoutError::Timeout) if !dead => dead = self.has_ended(),
                Err(_) => return Err(self.death()),
            }
            if asked.elapsed() > patience {
                let waited = patience.as_millis();
                return Err(Error::failure(format!("the engine lost on time: no answer in {waited} ms")));
            }
        }
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn death(&mut self) -> Error {
        wait_briefly(|| self.has_ended() && self.stderr_reader.is_finished());
        let what = match self.child.try_wait() {
            Ok(Some(status)) => format!("died ({status})"),
            _ => "closed its output".into(),
        };
        let tail =
            self.stderr.lock().map(|tail| String::from_utf8_lossy(&tail).into_owned()).unwrap_or_default();
        let last_line = tail.lines().map(str::trim).rfind(|line| !line.is_empty());
        let said = last_line.map(|line| format!(": {}", line.replace(char::is_control, " ")));
        Error::failure(format!("the engine {what}{}", said.unwrap_or_default()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        wait_briefly(|| self.has_ended());
        // These fail only when there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_briefly(mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() && began.elapsed() < FAREWELL {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Reads no further ahead than a line or two, so a flood fills the engine's pipe and not our memory.
fn pass_lines(output: impl Read, lines: &SyncSender<Vec<u8>>) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let read = output.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line);
        if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
            return;
        }
    }
}

fn keep_tail(mut errors: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut buffer = [0; 8192];
    while let Ok(length @ 1..) = errors.read(&mut buffer) {
        let Ok(mut tail) = tail.lock() else { return };
        tail.extend_from_slice(&buffer[..length]);
        let excess = tail.len().saturating_sub(KEPT_OF_STDERR);
        tail.drain(..excess);
    }
}
