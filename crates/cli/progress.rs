//! Progress bars, notes and warnings on standard error.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use parlour_jobs::Watcher;

/// Shows one bar at a time, and only on a terminal.
#[derive(Default)]
pub struct Progress {
    bar: Mutex<Option<ProgressBar>>,
}

impl Progress {
    /// Takes the bar off the screen.
    pub fn clear(&self) {
        self.bar().take().inspect(|bar| bar.finish_and_clear());
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let bar = self.bar().clone();
        match bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher for Progress {
    fn progress(&self, job: &str, done: u64, total: u64) {
        if done >= total {
            return self.clear();
        }
        let mut shown = self.bar();
        shown.take_if(|bar| bar.message() != job).inspect(|bar| bar.finish_and_clear());
        let bar = shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
            let bar =
                ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            // Work that was resumed must not count toward the rate.
            let bar = bar.with_message(job.to_owned()).with_position(done);
            bar.reset_eta();
            bar
        });
        bar.set_length(total);
        bar.set_position(done);
    }

    fn note(&self, line: &str) {
        self.suspend(|| writeln!(io::stderr(), "{line}").ok());
    }

    fn warn(&self, line: &str) {
        self.note(&format!("warning: {line}"));
    }
}
