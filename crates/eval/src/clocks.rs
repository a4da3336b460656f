//! The clocks of one game.

use std::time::Duration;

use parlour_core::{Clock, Error, Result, Seat, TimeControl};

/// Each seat's clock, if it has one.
pub(crate) struct Clocks(Vec<Option<Running>>);

#[derive(Clone, Copy)]
struct Running {
    control: TimeControl,
    left: Duration,
    /// The moves of an opening are not on the clock.
    moves_made: u32,
}

impl Clocks {
    pub(crate) fn new(controls: impl Iterator<Item = Option<TimeControl>>) -> Self {
        let start = |control: TimeControl| Running { control, left: control.first_time(), moves_made: 0 };
        Self(controls.map(|control| control.map(start)).collect())
    }

    /// What `seat` is told before it moves.
    pub(crate) fn read(&self, seat: Seat) -> Option<Clock> {
        let Running { control, left, moves_made } = self.0[seat]?;
        Some(Clock {
            left: self.0.iter().map(|clock| clock.map(|clock| clock.left)).collect(),
            increment: control.increment,
            moves_to_go: control.moves_to_go(moves_made),
            share: control.share(left, moves_made),
        })
    }

    /// Takes a move's time from `seat`, and then adds what the move gains. An error forfeits the game.
    pub(crate) fn charge(&mut self, seat: Seat, took: Duration) -> Result<()> {
        let Some(clock) = &mut self.0[seat] else { return Ok(()) };
        let Some(left) = clock.left.checked_sub(took) else {
            let lost = Clock::LOST_ON_TIME;
            let took = took.as_millis();
            let left = clock.left.as_millis();
            return Err(Error::failure(format!("{lost}: a move took {took} ms, with {left} ms left")));
        };
        clock.left = left + clock.control.gain(clock.moves_made);
        clock.moves_made += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The moves that a seat makes before its flag falls, up to 100, if each takes `ms`.
    fn moves_made(typed: &str, ms: u64) -> usize {
        let mut clocks = Clocks::new([TimeControl::parse(typed, 16).unwrap()].into_iter());
        (0..100).take_while(|_| clocks.charge(0, Duration::from_millis(ms)).is_ok()).count()
    }

    #[test]
    fn a_period_adds_its_time_only_after_its_last_move() {
        assert_eq!(moves_made("40/1", 25), 100);
        assert_eq!(moves_made("40/1", 26), 38);
        assert_eq!(moves_made("1", 25), 40);
    }

    #[test]
    fn a_clock_with_no_base_starts_with_one_increment() {
        assert_eq!(moves_made("0+0.02", 20), 100);
        assert_eq!(moves_made("0+0.02", 21), 0);
    }
}
