//! Which moves have lately refuted lines.

use parlour_core::draughts::{Move, Position};

const MAX_MERIT: i32 = 16_384;

pub(crate) struct History(Box<[i16; 2 << 12]>);

impl History {
    pub fn new() -> Self {
        Self(Box::new([0; 2 << 12]))
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn merit(&self, position: &Position, choice: Move) -> i32 {
        self.0[index(position, choice)].into()
    }

    /// Raises or lowers the merit of a move, by less as it nears its limit.
    #[inline(always)]
    pub fn reward(&mut self, position: &Position, choice: Move, bonus: i32) {
        let merit = &mut self.0[index(position, choice)];
        *merit += (bonus - i32::from(*merit) * bonus.abs() / MAX_MERIT) as i16;
    }
}

#[inline(always)]
fn index(position: &Position, choice: Move) -> usize {
    (position.turn() as usize) << 12 | choice.ends_index()
}
