//! A position of two players whose numbers have no worth yet.

use parlour_core::dominoes::{Tile, TileSet};

use super::blocked::Excess;
use crate::ordering::{Choices, Ranked, promise};

/// A position after the lead.
#[derive(Clone, Copy)]
pub(super) struct Node {
    mover: TileSet,
    waiter: TileSet,
    ends: [u8; 2],
    pub leader_moves: bool,
    pub excess: Excess,
}

/// Why forced play came to a stop.
pub(super) enum Stop {
    /// The mover lays a last tile.
    Out,
    /// Neither can go.
    Blocked,
    /// The mover has more than one move.
    Choice(Choices),
}

impl Node {
    /// The positions after each of `leads`, the most promising for the leader first.
    pub fn after_leads([mover, waiter]: [TileSet; 2], leads: TileSet) -> impl Iterator<Item = Self> {
        let dealt =
            Self { mover, waiter, ends: [0; 2], leader_moves: true, excess: Excess::of(mover, waiter) };
        dealt.ranked(leads.0.into(), Choices::lead)
    }

    /// Plays on while nobody has a choice.
    #[inline(always)]
    pub fn run_on(&mut self) -> Stop {
        loop {
            let open = TileSet::suit(self.ends[0]) | TileSet::suit(self.ends[1]);
            if (self.mover & open).is_empty() {
                if (self.waiter & open).is_empty() {
                    return Stop::Blocked;
                }
                *self = Self {
                    mover: self.waiter,
                    waiter: self.mover,
                    leader_moves: !self.leader_moves,
                    ..*self
                };
            }
            if self.mover.len() == 1 {
                return Stop::Out;
            }
            let choices = Choices::new(self.mover, self.ends);
            match choices.only() {
                Some(code) => *self = self.after(Choices::lay(self.ends, code)),
                None => return Stop::Choice(choices),
            }
        }
    }

    /// The positions after each of `choices`, the most promising for the mover first.
    #[inline(always)]
    pub fn children(self, choices: Choices) -> impl Iterator<Item = Self> {
        self.ranked(choices.0, move |code| Choices::lay(self.ends, code))
    }

    #[inline(always)]
    fn ranked(self, codes: u64, lay: impl Fn(u32) -> (Tile, [u8; 2])) -> impl Iterator<Item = Self> {
        let ranked = Ranked::new(codes, |code| promise(self.mover, self.waiter, lay(code)));
        ranked.map(move |code| self.after(lay(code)))
    }

    #[inline(always)]
    fn after(self, (tile, ends): (Tile, [u8; 2])) -> Self {
        Self {
            mover: self.waiter,
            waiter: self.mover - tile.into(),
            ends,
            leader_moves: !self.leader_moves,
            excess: self.excess.without(tile, self.leader_moves),
        }
    }
}
