//! A position with all hands shown, cut down to what decides its result.

use parlour_core::dominoes::{Dominoes, Lead, Line, Move, State, Tile, TileSet};
use parlour_core::{Game, MAX_SEATS, Outcome, Seat, Verdict};

use crate::ordering::{Choices, Ranked, promise};

/// A position after the lead. The higher end comes first, so that equal positions are searched alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    hands: [TileSet; MAX_SEATS],
    ends: [u8; 2],
    turn: u8,
    passes: u8,
}

/// Why forced play came to a stop.
pub(crate) enum Stop {
    /// This seat has gone out, or does so now.
    Out(Seat),
    /// Passes have ended the game.
    Blocked,
    /// The mover has more than one move.
    Choice(Choices),
}

impl Position {
    /// Every hand of `state`.
    pub fn hands(state: &State) -> [TileSet; MAX_SEATS] {
        std::array::from_fn(|seat| state.hand(seat))
    }

    /// Each move of a game that has not ended and the position after it, in the order of the search.
    #[inline]
    pub fn options(
        game: &Dominoes,
        hands: [TileSet; MAX_SEATS],
        line: &Line,
    ) -> impl Iterator<Item = (Move, Self)> {
        let sorted = line.ends().map(|[a, b]| [a.max(b), a.min(b)]);
        let now = Self {
            hands,
            ends: sorted.unwrap_or_default(),
            turn: line.turn() as u8,
            passes: line.passes() as u8,
        };
        let codes = match (sorted, game.lead()) {
            (Some(ends), _) => Choices::new(now.hand(), ends).0,
            (None, Lead::Draw) => now.hand().0.into(),
            (None, Lead::Double) => now.hand().highest_lead().map_or(0, |lead| 1 << lead.index()),
        };
        let lay = move |code: u32| match sorted {
            Some(ends) => Choices::lay(ends, code),
            None => Choices::lead(code),
        };
        let next = hands[now.next_seat(game)];
        let option = move |code| {
            let (tile, ends) = lay(code);
            let chosen = sorted.map_or(Move::lead(tile), |old| Move::against(old[code as usize / 32], tile));
            (chosen, now.after(game, (tile, ends)))
        };
        let pass = (codes == 0).then(|| (Move::Pass, now.passed(game)));
        Ranked::new(codes, |code| promise(now.hand(), next, lay(code))).map(option).chain(pass)
    }

    /// The seat to move.
    #[inline(always)]
    pub fn turn(&self) -> Seat {
        usize::from(self.turn) % MAX_SEATS
    }

    /// The tiles in all the hands.
    #[inline(always)]
    pub fn held(&self) -> TileSet {
        self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3]
    }

    /// A number under 2^36 that tells apart the positions of one deal at which the mover can go.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        u64::from(self.held().0) << 8 | u64::from(self.ends[0] << 5 | self.ends[1] << 2 | self.turn)
    }

    /// Its place in a table of 2^`bits` entries.
    #[inline(always)]
    pub fn slot(&self, bits: u32) -> usize {
        (self.key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
    }

    /// Plays on while nobody has a choice.
    #[inline(always)]
    pub fn run_on(&mut self, game: &Dominoes) -> Stop {
        let last = if self.turn() == 0 { game.players() } else { self.turn() } - 1;
        if self.hands[last % MAX_SEATS].is_empty() {
            return Stop::Out(last);
        }
        loop {
            if usize::from(self.passes) >= game.passes_to_block() {
                return Stop::Blocked;
            }
            let choices = Choices::new(self.hand(), self.ends);
            *self = match choices.only() {
                _ if choices.0 == 0 => self.passed(game),
                _ if self.hand().len() == 1 => return Stop::Out(self.turn()),
                Some(code) => self.child(game, code),
                None => return Stop::Choice(choices),
            };
        }
    }

    /// The codes of `choices`, the most promising for the mover first.
    #[inline(always)]
    pub fn ranked(&self, game: &Dominoes, choices: Choices) -> Ranked {
        let next = self.hands[self.next_seat(game)];
        Ranked::new(choices.0, |code| promise(self.hand(), next, Choices::lay(self.ends, code)))
    }

    /// The position after the move `code`.
    #[inline(always)]
    pub fn child(&self, game: &Dominoes, code: u32) -> Self {
        self.after(game, Choices::lay(self.ends, code))
    }

    /// How the game ends if it is blocked now.
    #[inline(always)]
    pub fn blocked_outcome(&self, game: &Dominoes) -> Outcome {
        game.blocked_outcome(&self.hands)
    }

    /// How it ends for seat 0 if it is blocked now: +1, 0 or -1.
    #[inline(always)]
    pub fn blocked_value(&self, game: &Dominoes) -> i8 {
        match game.players() {
            2 => self.hands[1].pips().cmp(&self.hands[0].pips()) as i8,
            _ => 1 - self.blocked_outcome(game).verdict(0) as i8,
        }
    }

    #[inline(always)]
    fn hand(&self) -> TileSet {
        self.hands[self.turn()]
    }

    #[inline(always)]
    fn next_seat(&self, game: &Dominoes) -> Seat {
        if self.turn() + 1 == game.players() { 0 } else { (self.turn() + 1) % MAX_SEATS }
    }

    #[inline(always)]
    fn after(&self, game: &Dominoes, (tile, [a, b]): (Tile, [u8; 2])) -> Self {
        // Only one hand holds the tile, and taking it from all four needs no indexed store.
        let hands = self.hands.map(|hand| hand - tile.into());
        Self { hands, ends: [a.max(b), a.min(b)], turn: self.next_seat(game) as u8, passes: 0 }
    }

    #[inline(always)]
    fn passed(&self, game: &Dominoes) -> Self {
        Self { turn: self.next_seat(game) as u8, passes: self.passes + 1, ..*self }
    }
}

/// How the game ends when `out` lays a last tile.
#[inline(always)]
pub(crate) fn gone_out(game: &Dominoes, out: Seat) -> Outcome {
    Outcome::from_fn(|seat| if game.side(seat) == game.side(out) { Verdict::Win } else { Verdict::Loss })
}
