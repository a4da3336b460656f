//! Every deal of two players, solved with both hands shown.
//!
//! Renaming the seven numbers leaves the tree of a deal as it is, and changes only who wins when it blocks.
//! So hands fall into [families](families) under renaming, and one search serves up to 5,040 deals.

mod blocked;
mod node;
mod older;
mod renamings;
mod search;
mod shard;
mod tally;

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use cpu_time::ThreadTime;
use parlour_core::dominoes::{Dominoes, Lead, Tile, TileSet};
use parlour_core::{Result, Seat};
use parlour_jobs::Context;

use crate::hands_from;
use renamings::{Block, EVERY, Questions, Renaming};
use search::{Search, Solved};
pub use shard::Shard;
use tally::LossCounts;

/// The most tiles in a hand for which all deals can be solved.
pub const LARGEST_HAND: usize = 7;

/// The least hand of each family of hands of `size` tiles that renamings turn into one another, with the
/// number of hands in the family.
pub fn families(size: usize) -> Vec<(TileSet, usize)> {
    let mut seen = HashSet::new();
    let mut family = |least: TileSet| {
        let mut members = renamings::ALL.iter().map(|renaming| renaming.hand(least));
        let is_new = members.next().is_some_and(|itself| seen.insert(itself));
        is_new.then(|| (least, 1 + members.filter(|&member| seen.insert(member)).count()))
    };
    hands_from(TileSet::ALL, size).filter_map(&mut family).collect()
}

/// Solves every deal in which `seat` holds a renaming of `family`. An error is an interruption.
///
/// # Panics
/// If the game has more than two players, or hands over [`LARGEST_HAND`].
pub fn solve_family(game: &Dominoes, seat: Seat, family: TileSet, context: &Context) -> Result<Shard> {
    assert!(game.players() == 2 && family.len() <= LARGEST_HAND, "{game} is beyond the solver of all deals");
    let began = ThreadTime::now();
    let symmetries: Vec<_> =
        renamings::ALL.iter().filter(|renaming| renaming.hand(family) == family).collect();
    let mut counter =
        Counter { search: Search::new(family.len()), asked: LossCounts::new(), refused: LossCounts::new() };
    for other in hands_from(TileSet::ALL - family, family.len()) {
        context.check_stop()?;
        let Some(weight) = stands_for(other, &symmetries) else { continue };
        let hands = if seat == 0 { [family, other] } else { [other, family] };
        match game.lead() {
            Lead::Draw => counter.add(hands, hands[0], None, weight),
            Lead::Double => hands[0].iter().for_each(|lead| {
                if let Some(asked) = must_lead(lead, family | other) {
                    counter.add(hands, lead.into(), Some(&asked), weight);
                }
            }),
        }
    }
    let mut sums = BTreeMap::<u32, [u64; 3]>::new();
    for (index, renaming) in renamings::ALL.iter().enumerate() {
        let ([deals, _], [not_won, lost]) = (counter.asked.read(index), counter.refused.read(index));
        let mut counts = [deals - not_won, not_won - lost, lost];
        counts.swap(0, 2 * seat);
        let sum = sums.entry(renaming.hand(family).0).or_default();
        *sum = std::array::from_fn(|verdict| sum[verdict] + counts[verdict]);
    }
    // Each hand was reached once for each symmetry of the family.
    let each =
        |(hand, sum): (u32, [u64; 3])| (hand, sum.map(|count| (count / symmetries.len() as u64) as u32));
    Ok(Shard::new(game, seat, family, sums.into_iter().map(each).collect(), began.elapsed()))
}

/// The hands that `symmetries` make of `hand`, if it is the least of them.
fn stands_for(hand: TileSet, symmetries: &[&Renaming]) -> Option<u64> {
    let mut fixing = 0;
    for symmetry in symmetries {
        let image = symmetry.hand(hand);
        if image.0 < hand.0 {
            return None;
        }
        fixing += u64::from(image == hand);
    }
    Some(symmetries.len() as u64 / fixing)
}

/// The questions about those renamings, if any, under which law 7 leads `lead` when `dealt` are dealt.
fn must_lead(lead: Tile, dealt: TileSet) -> Option<Questions> {
    static OUTRANKS: LazyLock<Vec<Questions>> = LazyLock::new(|| {
        let outranks = |a: Tile, b: Tile| {
            renamings::such_that(|renaming| renaming.tile(a).lead_rank() >= renaming.tile(b).lead_rank())
        };
        TileSet::ALL.iter().flat_map(|a| TileSet::ALL.iter().map(move |b| outranks(a, b))).collect()
    });
    let doubles = dealt & TileSet::DOUBLES;
    let rivals =
        Some(if doubles.is_empty() { dealt } else { doubles }).filter(|rivals| rivals.contains(lead))?;
    let mut asked = EVERY;
    for rival in rivals.iter() {
        for (block, outranks) in asked.iter_mut().zip(&OUTRANKS[28 * lead.index() + rival.index()]) {
            *block = block.zip(outranks, |a, b| a & b);
        }
    }
    asked.iter().any(Block::any).then_some(asked)
}

/// How often each question has been asked, and how often the answer was no.
struct Counter {
    search: Search,
    asked: LossCounts,
    refused: LossCounts,
}

impl Counter {
    fn add(&mut self, hands: [TileSet; 2], leads: TileSet, asked: Option<&Questions>, weight: u64) {
        self.asked.add(asked, weight);
        match self.search.solve(hands, leads, asked.unwrap_or(&EVERY)) {
            Solved::Won => {}
            Solved::Lost => self.refused.add(asked, weight),
            Solved::Split(refused) => self.refused.add(Some(refused), weight),
        }
    }
}
