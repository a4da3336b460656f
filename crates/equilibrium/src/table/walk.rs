//! A walk of the public tree that values every hand of one seat, in several renamings of the numbers at once.
//!
//! The opponent's *reach* is the chance that each of its hands would have played as it has. A hand's *value* is the
//! sum, over the opponent's hands that share no tile with it, of their reach times its score against them. Both are
//! kept by a hand's number among all of its size, so the seat that waits needs no work at a node.

use aligned_vec::AVec;
use multiversion::multiversion;
use parlour_core::Seat;
use parlour_core::dominoes::{Dominoes, Line, Move, Tile, TileSet};

use super::choosing::{Choosing, Stake};
use super::endings::{Endings, Holding};
use super::hands::{Hands, Numbering};
use super::lanes::{Lanes, add, lanes, zeros};
use super::layout::{Block, Extent, Layout, MAX_MOVES};
use super::tree::{is_forced_lead, is_leaf, is_possible};
use crate::node::{Key, after, fitting};

/// Stands in for the nodes from some ply on. It gets a node with the reach, and adds to the values.
pub(super) struct Frontier<'a, const L: usize> {
    pub plies: usize,
    pub visit: &'a mut Visit<'a, L>,
}

type Visit<'a, const L: usize> = dyn FnMut(Key, &Line, &[Lanes<L>], &mut [Lanes<L>]) + 'a;

pub(super) struct Walk<'a, const L: usize> {
    game: &'a Dominoes,
    /// The seat whose hands are valued.
    seat: Seat,
    choosing: Choosing<'a, L>,
    frontier: Option<Frontier<'a, L>>,
    /// The place of the next node's sets.
    next: Extent,
    endings: Endings<L>,
    numberings: &'static [Numbering],
    // The rest are kept for their memory.
    idle: Hands,
    fitting: Hands,
}

/// Room for the hands after each move, at this node and those below it.
struct Room<'a, const L: usize> {
    reach: &'a mut [Lanes<L>],
    /// They are all 0, and are left so.
    values: &'a mut [Lanes<L>],
}

impl<'a, const L: usize> Walk<'a, L> {
    /// `pips` gives those of a tile in a lane.
    pub fn new(
        game: &'a Dominoes,
        seat: Seat,
        choosing: Choosing<'a, L>,
        frontier: Option<Frontier<'a, L>>,
        pips: impl Fn(Tile, usize) -> u32,
    ) -> Self {
        Self {
            game,
            seat,
            choosing,
            frontier,
            next: Extent::default(),
            endings: Endings::new(seat, pips),
            numberings: Numbering::all(),
            idle: Hands::default(),
            fitting: Hands::default(),
        }
    }

    /// The values at `line`, where the sets begin, and for each lane the stakes that were noted.
    pub fn run(mut self, line: &Line, key: Key, reach: &[Lanes<L>]) -> (AVec<Lanes<L>>, Vec<Vec<Stake>>) {
        let most_lays = if line.ends().is_none() { 28 } else { 14 };
        let room = |seat| {
            zeros(most_lays * (1..line.count(seat)).map(|size| TileSet::ALL.hands_of(size)).sum::<usize>())
        };
        let mut values = zeros(TileSet::ALL.hands_of(line.count(self.seat)));
        let room = Room { reach: &mut room(1 - self.seat), values: &mut room(self.seat) };
        value(&mut self, line, key, reach, &mut values, room);
        for stakes in &mut self.choosing.stakes {
            stakes.sort_unstable_by_key(|stake| stake.set);
            stakes.shrink_to_fit();
        }
        (values, self.choosing.stakes)
    }

    /// Calls `visit` with each hand of `layout` that can lay a tile: its number, the place of its set, and for each
    /// of its moves the place of what is left of it among the hands after all the moves.
    #[inline(always)]
    fn each_hand(
        &mut self,
        layout: Layout,
        mut place: Extent,
        mut visit: impl FnMut(&mut Choosing<'a, L>, usize, Extent, &[usize]),
    ) {
        self.idle.list(layout.idle.iter(), layout.held - 1);
        self.fitting.list(layout.fitting.iter(), layout.held);
        for block in layout.blocks() {
            // Nearly all hands have one move or two, and with the count as a constant their loops are unrolled.
            match block.moves() {
                1 => self.each_hand_of(layout, block, 1, place, &mut visit),
                2 => self.each_hand_of(layout, block, 2, place, &mut visit),
                moves => self.each_hand_of(layout, block, moves, place, &mut visit),
            }
            place += layout.extent_of(block);
        }
    }

    #[inline(always)]
    fn each_hand_of(
        &mut self,
        layout: Layout,
        block: Block,
        moves: usize,
        mut place: Extent,
        visit: &mut impl FnMut(&mut Choosing<'a, L>, usize, Extent, &[usize]),
    ) {
        let (whole, rest) = (&self.numberings[layout.held], &self.numberings[layout.held - 1]);
        let stride = TileSet::ALL.hands_of(layout.held - 1);
        for &idle in self.idle.of(layout.idle_in(block)) {
            for &fitting in self.fitting.of(block.fitting) {
                let (hand, mut afters, mut tiles) = (idle | fitting | block.both, [0; MAX_MOVES], fitting.0);
                for (index, after) in afters[..moves].iter_mut().enumerate() {
                    let lowest = TileSet(tiles & tiles.wrapping_neg());
                    let (tile, lay) = match index.checked_sub(block.fitting) {
                        None => (lowest, (layout.fitting & TileSet(lowest.0 - 1)).len()),
                        Some(end) => (block.both, layout.fitting.len() + end),
                    };
                    *after = lay * stride + rest.of(hand - tile);
                    tiles ^= lowest.0;
                }
                visit(&mut self.choosing, whole.of(hand), place, &afters[..moves]);
                place += Extent::of(1, moves);
            }
        }
    }

    /// Shares the reach of each of the opponent's hands among its moves.
    #[inline(always)]
    fn split(&mut self, layout: Layout, place: Extent, reach: &[Lanes<L>], after_lays: &mut [Lanes<L>]) {
        self.each_hand(
            layout,
            place,
            #[inline(always)]
            |choosing, hand, place, afters| {
                let chances = &mut [[1.0; L]; MAX_MOVES][..afters.len()];
                if afters.len() > 1 {
                    choosing.chances(place, chances);
                }
                let reach = reach[hand];
                for (&after, chance) in afters.iter().zip(chances) {
                    after_lays[after] = lanes(|lane| reach[lane] * chance[lane]);
                }
            },
        );
    }

    /// Values each of the seat's own hands by the values of its moves, which are cleared.
    #[inline(always)]
    fn join(&mut self, layout: Layout, place: Extent, after_lays: &mut [Lanes<L>], values: &mut [Lanes<L>]) {
        self.each_hand(
            layout,
            place,
            #[inline(always)]
            |choosing, hand, place, afters| {
                let of_moves = &mut [[0.0; L]; MAX_MOVES][..afters.len()];
                for (value, &after) in of_moves.iter_mut().zip(afters) {
                    *value = std::mem::replace(&mut after_lays[after], [0.0; L]);
                }
                add(
                    &mut values[hand],
                    if afters.len() > 1 { choosing.value(place, of_moves) } else { of_moves[0] },
                );
            },
        );
    }

    /// Does the work of [`split`](Self::split) or [`join`](Self::join) where each hand leads its highest tile.
    #[cold]
    fn each_forced_lead(&mut self, mut visit: impl FnMut(usize, usize)) {
        let size = self.game.hand_size();
        for (number, &hand) in self.idle.list(TileSet::ALL.iter(), size).iter().enumerate() {
            let lead = hand.highest_lead().expect("a hand has a tile");
            let rest = self.numberings[size - 1].of(hand - lead.into());
            visit(number, lead.index() * TileSet::ALL.hands_of(size - 1) + rest);
        }
    }
}

/// Adds the values of the hands at `line`.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt+lzcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"
))]
fn value<const L: usize>(
    walk: &mut Walk<'_, L>,
    line: &Line,
    key: Key,
    reach: &[Lanes<L>],
    values: &mut [Lanes<L>],
    room: Room<'_, L>,
) {
    let game = walk.game;
    if !is_possible(line) {
        return;
    } else if let Some(frontier) = walk.frontier.as_mut().filter(|frontier| frontier.plies == key.plies()) {
        return (frontier.visit)(key, line, reach, values);
    } else if is_leaf(game, line) {
        return match line.count(0) + line.count(1) {
            2 => walk.endings.last_tiles(line, reach, values),
            _ => walk.endings.blocked(
                Holding::of(line, walk.seat),
                Holding::of(line, 1 - walk.seat),
                reach,
                values,
            ),
        };
    }
    let is_own_turn = line.turn() == walk.seat;
    if line.count(line.turn()) == 1 {
        if is_own_turn {
            walk.endings.going_out(
                line.possible(walk.seat) & fitting(line),
                Holding::of(line, 1 - walk.seat),
                reach,
                values,
            );
        }
    } else {
        let (layout, place, is_forced) = (Layout::new(line), walk.next, is_forced_lead(game, line));
        if !is_forced {
            walk.next += layout.extent();
        }
        let mut lays = arrayvec::ArrayVec::<Move, 28>::new();
        layout.each_lay(TileSet::ALL, |found| lays.push(found));
        let stride = TileSet::ALL.hands_of(layout.held - 1);
        if is_own_turn {
            let (after_lays, below) = room.values.split_at_mut(lays.len() * stride);
            for (&chosen, values) in lays.iter().zip(after_lays.chunks_exact_mut(stride)) {
                let room = Room { reach: room.reach, values: below };
                value(walk, &after(game, *line, chosen), key.then(chosen), reach, values, room);
            }
            match is_forced {
                true => walk.each_forced_lead(|hand, after| values[hand] = after_lays[after]),
                false => walk.join(layout, place, after_lays, values),
            }
        } else {
            let (after_lays, below) = room.reach.split_at_mut(lays.len() * stride);
            match is_forced {
                true => walk.each_forced_lead(|hand, after| after_lays[after] = reach[hand]),
                false => walk.split(layout, place, reach, after_lays),
            }
            for (&chosen, reach) in lays.iter().zip(after_lays.chunks_exact(stride)) {
                let room = Room { reach: below, values: room.values };
                value(walk, &after(game, *line, chosen), key.then(chosen), reach, values, room);
            }
        }
    }
    if line.ends().is_some() {
        value(walk, &after(game, *line, Move::Pass), key.then(Move::Pass), reach, values, room);
    }
}
