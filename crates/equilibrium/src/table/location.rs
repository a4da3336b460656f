//! Finding one information set in a table.

use parlour_core::dominoes::{Move, TileSet};

use super::Table;
use super::lanes::{LANES, Lanes};
use super::layout::{Extent, MAX_MOVES};
use super::levels::Levels;
use super::plan::{Branch, TRUNK_PLIES};
use super::renaming::Renaming;
use super::sets::Sets;
use super::tree::Span;
use crate::node::{Key, Moves};

/// Where the sets of one public node are.
pub(crate) struct Location<'a> {
    /// `None` in the trunk.
    pub(super) branch: Option<Branch>,
    pub(super) span: Span,
    sets: &'a Sets,
    to_pattern: Renaming,
    from_pattern: Renaming,
}

/// One hand's choice at a node.
pub(crate) struct Set {
    place: Extent,
    /// In the order in which they are kept.
    pub moves: Moves,
}

impl Set {
    /// Its number in a [`Stake`](super::Stake).
    pub fn number(&self) -> u32 {
        self.place.sets as u32
    }
}

impl Location<'_> {
    /// That of `hand`, if it can be held here and has a choice. The laws of the table can lead to other hands.
    pub fn set(&self, hand: TileSet) -> Option<Set> {
        let (layout, hand) = (self.span.layout?, self.to_pattern.tiles(hand));
        let is_possible =
            hand.len() == layout.held && (hand - layout.fitting - layout.both - layout.idle).is_empty();
        let moves: Moves =
            layout.moves(hand).into_iter().map(|chosen| self.from_pattern.reply(chosen)).collect();
        (is_possible && moves.len() > 1).then(|| Set { place: self.span.start + layout.place(hand), moves })
    }

    /// The chances of the moves of `set`, and then zeros.
    pub fn chances(&self, set: &Set) -> [f32; MAX_MOVES] {
        match self.branch {
            Some(Branch { lane, .. }) => chances::<LANES>(self.sets, set, lane),
            None => chances::<1>(self.sets, set, 0),
        }
    }
}

fn chances<const L: usize>(sets: &Sets, set: &Set, lane: usize) -> [f32; MAX_MOVES] {
    let mut chances: [Lanes<L>; MAX_MOVES] = [[0.0; L]; MAX_MOVES];
    let played = Levels::reading(&sets.played, sets.precision.is_wide);
    played.chances(set.place.chances(), &mut chances[..set.moves.len()]);
    chances.map(|chance| chance[lane].max(0.0))
}

impl Table {
    /// Whether the nodes that follow `history` are all kept with it, as they are past the trunk.
    pub(crate) fn holds_all_below(history: &[Move]) -> bool {
        history.len() >= TRUNK_PLIES
    }

    /// That of the node after `history`, if there is a choice at it or below it in its own part.
    pub(crate) fn locate(&self, history: &[Move]) -> Option<Location<'_>> {
        let Some(first) = history.get(..TRUNK_PLIES) else {
            let span = *self.plan.trunk.span(Key::of(history.iter().copied()))?;
            let (to_pattern, from_pattern) = (Renaming::NONE, Renaming::NONE);
            return Some(Location { branch: None, span, sets: &self.trunk, to_pattern, from_pattern });
        };
        let branch = *self.plan.branches.get(&Key::of(first.iter().copied()))?;
        let from_pattern = self.plan.renaming(branch);
        let to_pattern = from_pattern.inverse();
        let span = *self.plan.pattern(branch.part).span(Key::of(to_pattern.history(history)))?;
        Some(Location {
            branch: Some(branch),
            span,
            sets: &self.parts[branch.part],
            to_pattern,
            from_pattern,
        })
    }

    /// The chance of each of `legal` for `hand` after `history`, if the table has that choice.
    pub fn chances(&self, history: &[Move], hand: TileSet, legal: &[Move]) -> Option<Vec<f64>> {
        let location = self.locate(history)?;
        let set = location.set(hand)?;
        let chances = location.chances(&set);
        let chance =
            |chosen| set.moves.iter().position(|kept| kept == chosen).map_or(0.0, |at| chances[at].into());
        Some(legal.iter().map(chance).collect())
    }

    /// Overwrites the sets of some `hands` after `history`. Each comes with a function from a move to its regret and
    /// to its weight in the mean. The table must be averaged.
    pub(crate) fn overwrite<F: Fn(Move) -> [f32; 2]>(
        &mut self,
        history: &[Move],
        hands: impl Iterator<Item = (TileSet, F)>,
    ) {
        let Some(location) = self.locate(history) else { return };
        let sets: Vec<_> = hands.filter_map(|(hand, numbers)| Some((location.set(hand)?, numbers))).collect();
        let branch = location.branch;
        for (set, numbers) in sets {
            match branch {
                Some(Branch { part, lane }) => overwrite::<LANES>(&mut self.parts[part], &set, lane, numbers),
                None => overwrite::<1>(&mut self.trunk, &set, 0, numbers),
            }
        }
    }
}

fn overwrite<const L: usize>(sets: &mut Sets, set: &Set, lane: usize, numbers: impl Fn(Move) -> [f32; 2]) {
    let is_wide = sets.precision.is_wide;
    let write = |bytes: &mut [u8], kind: usize| {
        let weights = || set.moves.iter().map(|&chosen| numbers(chosen)[kind].max(0.0));
        let (total, mut sum) = (weights().sum::<f32>(), 0.0);
        let mut levels = Levels::<_, L>::writing(bytes, is_wide);
        for (place, weight) in
            (set.place.chances()..).zip(weights().take(set.moves.len() - 1)).filter(|_| total > 0.0)
        {
            let mut shares = levels.share(place);
            sum += weight;
            shares[lane] = sum / total;
            levels.set_share(place, shares, 0.0);
        }
        total
    };
    let regret = write(&mut sets.current, 0);
    // A hand that never came here plays as it would now.
    if write(&mut sets.played, 1) == 0.0 {
        write(&mut sets.played, 0);
    }
    let mut levels = Levels::<_, L>::writing(&mut sets.sizes, sets.precision.of_sizes(L).is_wide);
    let mut sizes = levels.size(set.place.sets);
    sizes[lane] = regret;
    levels.set_size(set.place.sets, sizes, 0.0);
}
