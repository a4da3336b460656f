//! Move numbers. The grammar ignores them, but they show where a game goes on and whether a move is missing.

use super::token::Item;
use crate::problem::Fault;

/// How far a line of play has come, by its moves and its last number.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbering {
    pub moves: u32,
    number: Option<u32>,
    /// The plies from the start of the pair that `number` names.
    plies: u32,
}

impl Numbering {
    pub fn count(&mut self, item: &Item) {
        match *item {
            Item::Number { number, second } => (self.number, self.plies) = (Some(number), second.into()),
            Item::Ellipsis if self.plies == 0 => self.plies = 1,
            Item::Move(_) => (self.moves, self.plies) = (self.moves + 1, self.plies + 1),
            Item::Setup(_) => (self.number, self.plies) = (None, 0),
            _ => {}
        }
    }

    /// The number of the next move, if there have been numbers.
    pub fn due(&self) -> Option<u32> {
        self.number.map(|number| number.saturating_add(self.plies / 2))
    }

    /// Whether `number` is one more than the last.
    pub fn follows(&self, number: u32) -> bool {
        self.number.is_some_and(|last| last.checked_add(1) == Some(number))
    }

    /// How many moves the last number still lacks, in a game that numbers every pair.
    pub fn lacking(&self) -> Option<usize> {
        self.number.and(2_u32.checked_sub(self.plies)).map(|count| count as usize)
    }
}

/// The first number of the main line that does not fit the moves before it.
pub(super) fn misfit(items: &[(Item, u64)]) -> Option<Fault> {
    let (mut numbering, mut depth) = (Numbering::default(), 0);
    // After a FEN the numbers start anywhere, and the first may have just one move.
    let mut free = 0_u8;
    for (item, line) in items {
        depth += i32::from(*item == Item::Open) - i32::from(*item == Item::Close);
        match *item {
            _ if depth > 0 => continue,
            Item::Setup(_) => free = 2,
            Item::Number { number, .. } => {
                let due = numbering.due().unwrap_or(numbering.moves / 2 + 1);
                let is_after_one =
                    free == 1 && numbering.lacking() == Some(1) && number.saturating_sub(1) == due;
                if number != due && free < 2 && !is_after_one {
                    let causes = "a move may be missing or extra, or two games may be joined";
                    let message = format!("the move number is {number} where {due} is due; {causes}");
                    return Some(Fault::new(*line, message));
                }
                free = free.saturating_sub(1);
            }
            _ => {}
        }
        numbering.count(item);
    }
    None
}
