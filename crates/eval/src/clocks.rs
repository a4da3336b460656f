//! The clocks of one game.

use std::time::Duration;

use parlour_core::{Clock, Error, Result, Seat, TimeControl};

/// Each seat's time control and what it has left, if it has a clock.
pub(crate) struct Clocks(Vec<Option<(TimeControl, Duration)>>);

impl Clocks {
    pub(crate) fn new(controls: impl Iterator<Item = Option<TimeControl>>) -> Self {
        Self(controls.map(|control| control.map(|control| (control, control.base))).collect())
    }

    /// What `seat` is told before it moves.
    pub(crate) fn read(&self, seat: Seat) -> Option<Clock> {
        let (control, left) = self.0[seat]?;
        let all = self.0.iter().map(|clock| clock.map(|(_, left)| left));
        Some(Clock { left: all.collect(), increment: control.increment, share: control.share(left) })
    }

    /// Takes a move's time from `seat`, and then adds the increment. An error forfeits the game.
    pub(crate) fn charge(&mut self, seat: Seat, took: Duration) -> Result<()> {
        let Some((control, left)) = &mut self.0[seat] else { return Ok(()) };
        let (took_ms, left_ms) = (took.as_millis(), left.as_millis());
        let late =
            || Error::failure(format!("lost on time: a move took {took_ms} ms, with {left_ms} ms left"));
        *left = left.checked_sub(took).ok_or_else(late)? + control.increment;
        Ok(())
    }
}
