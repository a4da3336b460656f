//! The deals that fit a view.

use super::allotments::Allotments;
use super::origins::{Origin, Origins};
use super::{Dominoes, Lead, State, Tile, TileSet, View};
use crate::bits::nth_one;
use crate::random::{Rng, below};
use crate::{MAX_SEATS, ones};
use rand::Rng as _;

/// Every way in which the unseen tiles can lie, given what a seat knows. Each is equally likely before anyone's
/// choices are taken as evidence. In the draw game a deal includes the order of the whole boneyard, drawn or not.
pub struct Deals {
    cases: Vec<Case>,
}

impl Deals {
    /// The deals that fit `view`.
    pub fn new(game: &Dominoes, view: &View) -> Self {
        let shown = (TileSet::ALL - view.unseen - view.line.laid() - view.hand()) | view.traced;
        let Origins { groups, untraced, boneyard } = Origins::new(game, view);
        let base = State { hands: view.known, shown, line: view.line, boneyard };
        if game.lead() == Lead::Draw || view.line.ends().is_some() {
            return Self { cases: vec![Case::new(base, groups, view.unseen, untraced)] };
        }
        // Before law 7's lead, seat 0 is known to hold the highest lead, whichever tile that is.
        let held = view.known.iter().fold(TileSet::EMPTY, |held, &hand| held | hand);
        let has_room = view.known[0].len() < view.line.count(0);
        let leads = view.known[0] | if has_room { view.unseen } else { TileSet::EMPTY };
        let case = |lead: Tile| {
            let mut base = base;
            base.hands[0] |= lead.into();
            let rest = |group: &Origin| Origin {
                size: group.size - usize::from(group.seat == 0 && view.unseen.contains(lead)),
                allowed: group.allowed - TileSet::leads_above(lead) - lead.into(),
                ..*group
            };
            Case::new(base, groups.iter().map(rest).collect(), view.unseen - lead.into(), untraced)
        };
        Self {
            cases: leads
                .iter()
                .filter(|&lead| (held & TileSet::leads_above(lead)).is_empty())
                .map(case)
                .collect(),
        }
    }

    /// How many there are: none if the view cannot arise. The draw game can have more than `u64::MAX`, which is then
    /// the answer.
    pub fn count(&self) -> u64 {
        self.cases.first().map_or(0, |case| case.orders().saturating_mul(self.allotments()))
    }

    /// Deal number `index`, counting from 0.
    ///
    /// # Panics
    /// If `index` is not below [`count`](Self::count).
    #[inline]
    pub fn nth(&self, index: u64) -> State {
        let allotments = self.allotments();
        let (mut order, allotment) =
            if index < allotments { (0, index) } else { (index / allotments, index % allotments) };
        let state = self.deal(allotment, |choices| {
            let chosen = order % choices as u64;
            order /= choices as u64;
            chosen as usize
        });
        assert!(order == 0, "there are fewer deals than the index");
        state
    }

    /// One of them, uniformly. There must be one, as there is for any view of a real state.
    #[inline]
    pub fn sample(&self, rng: &mut Rng) -> State {
        self.deal(below_large(rng, self.allotments()), |choices| below(rng, choices))
    }

    /// For each seat, the chance that it holds each tile, by the tile's index.
    pub fn holding_chances(&self) -> [[f64; 28]; MAX_SEATS] {
        let mut holdings = [[0; 28]; MAX_SEATS];
        self.cases.iter().for_each(|case| case.add_holdings(&mut holdings));
        holdings.map(|tiles| tiles.map(|deals| deals as f64 / self.allotments() as f64))
    }

    /// The deals that differ in more than order. Each has as many orders as any other.
    #[inline]
    fn allotments(&self) -> u64 {
        self.cases.iter().map(|case| case.allotments.count()).sum()
    }

    #[inline]
    fn deal(&self, mut allotment: u64, pick: impl FnMut(usize) -> usize) -> State {
        for case in &self.cases {
            if allotment < case.allotments.count() {
                return case.deal(allotment, pick);
            }
            allotment -= case.allotments.count();
        }
        panic!("there are fewer deals than the index");
    }
}

/// A number in `0..bound`. A bound can be near 2^64, where [`below`] is biased, so a second word settles the doubtful
/// cases (Canon's method). It is written out because a seed must give the same deals with every release of `rand`.
#[inline]
fn below_large(rng: &mut Rng, bound: u64) -> u64 {
    let mut scaled_word = || u128::from(rng.next_u64()) * u128::from(bound);
    let product = scaled_word();
    let is_doubtful = product as u64 > bound.wrapping_neg();
    let correction = if is_doubtful { scaled_word() >> 64 } else { 0 };
    ((product + correction) >> 64) as u64
}

struct Case {
    base: State,
    groups: Vec<Origin>,
    unseen: TileSet,
    allotments: Allotments,
}

impl Case {
    fn new(base: State, mut groups: Vec<Origin>, unseen: TileSet, untraced: TileSet) -> Self {
        groups.retain(|group| group.size > 0);
        let allotments = Allotments::new(groups.iter().map(|group| (group.size, group.allowed)), untraced);
        Self { base, groups, unseen, allotments }
    }

    /// The hidden places of the tiles that are still to be drawn.
    fn places_left(&self) -> u64 {
        let places = (self.base.boneyard.draws().len()..).zip(self.base.boneyard.left());
        places.filter(|(_, tile)| tile.is_none()).map(|(place, _)| 1 << place).sum()
    }

    /// The orders in which the tiles of one allotment can lie in the boneyard.
    fn orders(&self) -> u64 {
        let places = self.groups.iter().map(|group| group.places).chain([self.places_left()]);
        places.flat_map(|places| 1..=u64::from(places.count_ones())).fold(1, u64::saturating_mul)
    }

    /// `pick` chooses one of so many tiles for each hidden place in the boneyard.
    #[inline]
    fn deal(&self, allotment: u64, mut pick: impl FnMut(usize) -> usize) -> State {
        let (mut state, mut left, shares) = (self.base, self.unseen, self.allotments.nth(allotment));
        for (group, &share) in self.groups.iter().zip(&shares) {
            state.hands[group.seat] |= share & self.unseen;
            left -= share;
        }
        if state.boneyard.size() > 0 {
            let drawn = self.groups.iter().map(|group| group.places).zip(shares);
            for (places, mut tiles) in drawn.chain([(self.places_left(), left)]) {
                for place in ones(places) {
                    let tile = Tile::from_index(nth_one(tiles.0.into(), pick(tiles.len())) as usize);
                    state.boneyard.put(place as usize, tile);
                    tiles -= tile.into();
                }
            }
        }
        state
    }

    fn add_holdings(&self, holdings: &mut [[u64; 28]; MAX_SEATS]) {
        for (held, hand) in holdings.iter_mut().zip(self.base.hands) {
            hand.iter().for_each(|tile| held[tile.index()] += self.allotments.count());
        }
        self.allotments.count_holdings(|group, tile, allotments| {
            if self.unseen.contains(tile) {
                holdings[self.groups[group].seat][tile.index()] += allotments;
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::stream;

    #[test]
    fn a_seed_gives_the_indices_that_rand_0_10_gave() {
        for (bound, known_sum) in [(1, 0), (116_280, 56_866_372), (3 << 62, 1_802_439_636_342_562_517)] {
            let rng = &mut stream(1, 0, 0);
            assert_eq!((0..1000).map(|_| below_large(rng, bound)).fold(0, u64::wrapping_add), known_sum);
        }
    }
}
