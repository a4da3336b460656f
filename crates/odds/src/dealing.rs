//! Dealing a seat a hand with a given count, and the other hands around it.

use std::collections::BTreeMap;

use parlour_core::Seat;
use parlour_core::dominoes::{Dominoes, Lead, State, Tile, TileSet};
use parlour_core::random::{Rng, below};

use crate::By;

/// The hands of a seat, sorted by one count, each as likely as the deal makes it.
///
/// A hand is a part from the 14 lowest leads and a part from the 14 highest. Parts that bring the same to a
/// hand form a class, so a stratum is a list of pairs of classes, however many hands it holds.
pub(crate) struct Strata {
    classes: [Vec<Vec<TileSet>>; 2],
    /// For each value of the count, its pairs of classes with their running weight.
    pairs: BTreeMap<u32, Vec<(f64, [u16; 2])>>,
}

impl Strata {
    pub fn new(game: &Dominoes, seat: Seat, by: By) -> Self {
        let (size, ranked) = (game.hand_size(), by_lead_rank());
        let classes = [&ranked[..14], &ranked[14..]].map(|tiles| {
            let mut classes = BTreeMap::<_, Vec<_>>::new();
            for choice in (0..1u32 << 14).filter(|choice| choice.count_ones() as usize <= size) {
                let part: TileSet =
                    parlour_core::ones(choice.into()).map(|place| tiles[place as usize]).collect();
                let may_hold_top =
                    game.lead() == Lead::Double && (tiles[0] != ranked[0] || part.len() == size);
                let top = may_hold_top.then(|| choice.checked_ilog2());
                classes.entry((part.len(), by.signature(part), top)).or_default().push(part);
            }
            classes.into_values().collect::<Vec<_>>()
        });
        let weights: Vec<_> = (0..28).map(|rank| ways_around(game, seat, rank)).collect();
        let mut pairs = BTreeMap::<u32, Vec<(f64, _)>>::new();
        for (low, lows) in classes[0].iter().enumerate() {
            // The classes are in order of size.
            let below = |total| classes[1].partition_point(|highs| highs[0].len() + lows[0].len() < total);
            for (high, highs) in classes[1].iter().enumerate().take(below(size + 1)).skip(below(size)) {
                let hand = lows[0] | highs[0];
                let top = ranked.iter().rposition(|&tile| hand.contains(tile)).unwrap_or(0);
                let weight = weights[top] * (lows.len() * highs.len()) as f64;
                if weight > 0.0 {
                    let stratum = pairs.entry(by.of(hand)).or_default();
                    stratum.push((
                        stratum.last().map_or(0.0, |last| last.0) + weight,
                        [low as u16, high as u16],
                    ));
                }
            }
        }
        Self { classes, pairs }
    }

    /// The exact share of all deals that has each value of the count.
    pub fn shares(&self) -> BTreeMap<u32, f64> {
        let weight = |pairs: &Vec<(f64, _)>| pairs.last().map_or(0.0, |last| last.0);
        let total: f64 = self.pairs.values().map(weight).sum();
        self.pairs.iter().map(|(&key, pairs)| (key, weight(pairs) / total)).collect()
    }

    /// A hand whose count is `key`, one of the keys of [`shares`](Self::shares).
    pub fn hand(&self, key: u32, rng: &mut Rng) -> TileSet {
        const STEPS: usize = 1 << 30;
        let pairs = &self.pairs[&key];
        let fraction = (below(rng, STEPS) as f64 + below(rng, STEPS) as f64 / STEPS as f64) / STEPS as f64;
        let target = fraction * pairs[pairs.len() - 1].0;
        let (_, pair) = pairs[pairs.partition_point(|pair| pair.0 <= target).min(pairs.len() - 1)];
        let [low, high] = [0, 1].map(|half| {
            let parts = &self.classes[half][usize::from(pair[half])];
            parts[below(rng, parts.len())]
        });
        low | high
    }
}

/// A deal in which `seat` holds `hand`, as it must be able to. All such deals are equally likely.
pub(crate) fn deal_around(game: &Dominoes, seat: Seat, hand: TileSet, rng: &mut Rng) -> State {
    let rank = |hand: TileSet| hand.iter().map(Tile::lead_rank).max();
    let ceiling = rank(hand).filter(|_| game.lead() == Lead::Double && seat == 0);
    let mut pool: Vec<_> = (TileSet::ALL - hand).iter().collect();
    pool.retain(|&tile| ceiling.is_none_or(|ceiling| tile.lead_rank() < ceiling));
    // Only a follower under law 7 may need another try, if no higher lead was dealt: at worst 26 times in 27.
    loop {
        let (mut hands, mut left) = ([hand; 4], pool.len());
        let hands = &mut hands[..game.players()];
        for other in (0..game.players()).filter(|&other| other != seat) {
            let draw = |_| {
                pool.swap(below(rng, left), left - 1);
                left -= 1;
                pool[left]
            };
            hands[other] = (0..game.hand_size()).map(draw).collect();
        }
        if game.lead() == Lead::Double && seat != 0 {
            let others = (0..game.players()).filter(|&other| other != seat);
            hands.swap(0, others.max_by_key(|&other| rank(hands[other])).unwrap_or(0));
        }
        if let Ok(mut deal) = game.deal(hands) {
            deal.shuffle_boneyard(rng);
            return deal;
        }
    }
}

/// How likely `seat` is, up to a factor, to be dealt a given hand whose best lead has `rank` tiles below it.
fn ways_around(game: &Dominoes, seat: Seat, rank: usize) -> f64 {
    let (size, others) = (game.hand_size(), (game.players() - 1) * game.hand_size());
    let leading = choose((rank + 1).saturating_sub(size), others);
    match (game.lead(), seat) {
        (Lead::Draw, _) => 1.0,
        (Lead::Double, 0) => leading as f64,
        (Lead::Double, _) => (choose(28 - size, others) - leading) as f64,
    }
}

/// The ways to choose `some` of `all`.
pub(crate) fn choose(all: usize, some: usize) -> u64 {
    (0..some as u64).fold(1, |ways, taken| ways * (all as u64).saturating_sub(taken) / (taken + 1))
}

fn by_lead_rank() -> Vec<Tile> {
    let mut tiles: Vec<_> = TileSet::ALL.iter().collect();
    tiles.sort_by_key(|tile| tile.lead_rank());
    tiles
}
