//! Playing under a clock.

use std::fmt;
use std::time::Duration;

use crate::text::quote;
use crate::{Error, Result};

const MAX_SECONDS: f64 = 86_400.0;

/// The time that a seat has for a whole game, and gains with each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The time at the start.
    pub base: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// What is left is shared among so many moves.
    horizon: u32,
}

/// What an agent is told before each move under a clock.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Each seat's time, or `None` for a seat that has no clock.
    pub left: Vec<Option<Duration>>,
    /// The time that this seat gains with each move.
    pub increment: Duration,
    /// A fair share of its time for this move.
    pub share: Duration,
}

impl TimeControl {
    /// Reads `BASE+INC` or `BASE`, in seconds, for a game in which a seat should plan for `horizon` more moves.
    pub fn parse(typed: &str, horizon: u32) -> Result<Self> {
        let (base, increment) = typed.split_once('+').unwrap_or((typed, "0"));
        let seconds = |part: &str, least| {
            let seconds = part.trim().parse().ok().filter(|seconds| (least..=MAX_SECONDS).contains(seconds));
            seconds.map(|seconds| Duration::from_micros((seconds * 1e6_f64).round() as u64))
        };
        match (seconds(base, 0.001), seconds(increment, 0.0)) {
            (Some(base), Some(increment)) => Ok(Self { base, increment, horizon: horizon.max(1) }),
            _ => Err(Error::usage(format!(
                "`tc` must be BASE+INC in seconds, such as 10+0.1, with BASE from 0.001 and both at most \
                 {MAX_SECONDS}, not {}",
                quote(typed)
            ))),
        }
    }

    /// The time to spend on a move when `left` is on the clock.
    pub fn share(&self, left: Duration) -> Duration {
        // A busy machine can stall any thread, so the clock is steered toward a reserve instead of toward zero.
        let reserve = (self.base / 3).min(Duration::from_secs(1));
        let even = (left / self.horizon + self.increment).saturating_sub(reserve / self.horizon);
        even.max(left / (20 * self.horizon)).min(left / 3)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        write!(f, "{}+{}", seconds(self.base), seconds(self.increment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_control_is_seconds_with_an_optional_increment() {
        let read = |typed| TimeControl::parse(typed, 20).ok().map(|control| control.to_string());
        assert_eq!(["10+0.1", "1.14", " 3 + 2"].map(read).map(Option::unwrap), ["10+0.1", "1.14+0", "3+2"]);
        assert_eq!(["", "0+1", "1+-1", "40/60", "nan", "1e9", "1+2+3"].map(read), [const { None }; 7]);
    }

    #[test]
    fn shares_use_most_of_the_time_and_survive_a_stall() {
        let control = TimeControl::parse("1+0.01", 20).unwrap();
        let mut left = control.base;
        for _ in 0..300 {
            left = left - control.share(left) + control.increment;
            assert!(left > Duration::from_millis(300));
        }
        assert!(left < Duration::from_millis(350));
    }
}
