//! Playing under a clock.

use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use crate::text::quote;
use crate::{Error, Result};

const MAX_SECONDS: f64 = 86_400.0;
/// The least time that a seat may start with.
const LEAST_TIME: Duration = Duration::from_millis(1);

/// The time that a seat has for a game or for so many moves, and gains with each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The seat's moves after which it gets `base` again, unless that is for the whole game.
    pub period: Option<NonZeroU32>,
    /// The time for the game, or for each period.
    pub base: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// What is left is shared among at most so many moves.
    horizon: u32,
}

/// What an agent is told before each move under a clock.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Each seat's time, or `None` for a seat that has no clock.
    pub left: Vec<Option<Duration>>,
    /// The time that this seat gains with each move.
    pub increment: Duration,
    /// Its moves, this one included, until a new period adds to its time.
    pub moves_to_go: Option<u32>,
    /// A fair share of its time for this move.
    pub share: Duration,
}

impl Clock {
    /// How the reason for a forfeit begins when a seat's time ran out.
    pub const LOST_ON_TIME: &str = "lost on time";
}

impl TimeControl {
    /// A control under which a seat plans for `horizon` more moves.
    pub fn new(period: Option<NonZeroU32>, base: Duration, increment: Duration, horizon: u32) -> Self {
        Self { period, base, increment, horizon: horizon.max(1) }
    }

    /// Reads `MOVES/TIME+INC` as cutechess does, where only `TIME` is needed, or `inf` for no clock. A seat is to plan
    /// for `horizon` more moves.
    pub fn parse(typed: &str, horizon: u32) -> Result<Option<Self>> {
        if typed.trim().eq_ignore_ascii_case("inf") {
            return Ok(None);
        }
        Self::read(typed, horizon).map(Some).ok_or_else(|| {
            Error::usage(format!(
                "`tc` must be BASE+INC or MOVES/BASE+INC, such as 10+0.1, 1:30 or 40/60, with times in seconds \
                 or minutes:seconds, from 0.001 to {MAX_SECONDS} seconds, not {}",
                quote(typed)
            ))
        })
    }

    fn read(typed: &str, horizon: u32) -> Option<Self> {
        let (main, increment) = typed.split_once('+').unwrap_or((typed, "0"));
        let (moves, base) = main.split_once('/').unwrap_or(("0", main));
        let period = NonZeroU32::new(moves.trim().parse().ok()?);
        let control = Self::new(period, read_time(base)?, read_time(increment)?, horizon);
        (control.first_time() >= LEAST_TIME).then_some(control)
    }

    /// The time on the clock before the first move. With no base, that is one increment.
    pub fn first_time(&self) -> Duration {
        if self.base.is_zero() { self.increment } else { self.base }
    }

    /// The moves left in the period of a seat that has `made` so many.
    pub fn moves_to_go(&self, made: u32) -> Option<u32> {
        self.period.map(|period| period.get() - made % period)
    }

    /// The time that a seat gains by the move that follows the `made` ones.
    pub fn gain(&self, made: u32) -> Duration {
        let ends_period = self.moves_to_go(made) == Some(1);
        if ends_period { self.increment + self.base } else { self.increment }
    }

    /// The time to spend on the move that follows the `made` ones, when `left` is on the clock.
    pub fn share(&self, left: Duration, made: u32) -> Duration {
        let moves = self.moves_to_go(made).map_or(self.horizon, |moves| moves.min(self.horizon));
        // A busy machine can stall any thread, so the clock is steered toward a reserve instead of toward zero.
        let reserve = (self.base / 3).min(Duration::from_secs(1));
        let even = (left / moves + self.increment).saturating_sub(reserve / moves);
        even.max(left / (20 * self.horizon)).min(left / 3)
    }

    /// The value of PDN 3.0's tag `TimeControl`, whose grammar has only whole seconds and no increment in a period.
    pub fn in_pdn(&self) -> Option<String> {
        let is_whole = self.base.subsec_nanos() == 0 && self.increment.subsec_nanos() == 0;
        (is_whole && (self.period.is_none() || self.increment.is_zero())).then(|| self.to_string())
    }
}

/// Seconds, or minutes and seconds with a colon between them.
fn read_time(typed: &str) -> Option<Duration> {
    let (minutes, seconds) = typed.split_once(':').unwrap_or(("0", typed));
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| *number >= 0.0);
    let seconds = 60.0 * number(minutes)? + number(seconds)?;
    (seconds <= MAX_SECONDS).then(|| Duration::from_micros((seconds * 1e6).round() as u64))
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        if let Some(moves) = self.period {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn control(typed: &str) -> TimeControl {
        TimeControl::parse(typed, 20).unwrap().unwrap()
    }

    #[test]
    fn a_time_control_is_read_as_cutechess_reads_it() {
        for (typed, meant) in [
            ("10+0.1", "10+0.1"),
            ("1.14", "1.14"),
            (" 3 + 2", "3+2"),
            ("0+0.02", "0+0.02"),
            ("0:01+0.01", "1+0.01"),
            ("40/1", "40/1"),
            ("40/2:30.5+1", "40/150.5+1"),
            ("0/60+0", "60"),
        ] {
            assert_eq!(control(typed).to_string(), meant);
            assert_eq!(control(meant), control(typed));
        }
        assert_eq!(TimeControl::parse("inf", 20).unwrap(), None);
        for typed in
            ["", "0", "0+0", "1+-1", "-1:90", "40/", "1.5/60", "nan", "1e9", "1+2+3", "1:2:3", "1+inf"]
        {
            assert!(TimeControl::parse(typed, 20).is_err(), "{typed}");
        }
    }

    #[test]
    fn pdn_has_only_the_controls_that_its_grammar_allows() {
        let written =
            ["1:20+3", "40/7200", "60", "0.2+0.01", "1.5", "40/60+1"].map(|typed| control(typed).in_pdn());
        let expected = [Some("80+3"), Some("40/7200"), Some("60"), None, None, None];
        assert_eq!(written.each_ref().map(Option::as_deref), expected);
    }

    #[test]
    fn shares_use_most_of_the_time_and_survive_a_stall() {
        for (typed, least_ms) in [("1+0.01", 300), ("40/1", 300), ("5/1+0.01", 300), ("0+0.02", 13)] {
            let control = control(typed);
            let (mut left, mut spent) = (control.first_time(), Duration::ZERO);
            for made in 0..400 {
                let share = control.share(left, made);
                assert!(left - share > Duration::from_millis(least_ms), "{typed}: {left:?} at move {made}");
                left = left - share + control.gain(made);
                spent += share;
            }
            assert!(spent > 5 * left, "{typed}: {spent:?} spent, {left:?} left");
        }
    }
}
