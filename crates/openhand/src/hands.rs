//! Listing hands.

use parlour_core::dominoes::{Tile, TileSet};
use parlour_core::ones;

/// Every hand of `size` tiles from `pool`, in rising order of their bits.
pub fn hands_from(pool: TileSet, size: usize) -> impl Iterator<Item = TileSet> {
    let tiles: Vec<Tile> = pool.iter().collect();
    let end = 1u64 << tiles.len();
    // Gosper's step gives the next larger number with as many bits set.
    let step = |&choice: &u64| {
        let carried = choice + (choice & choice.wrapping_neg());
        (choice != 0).then(|| carried | (choice ^ carried) >> (2 + choice.trailing_zeros()))
    };
    std::iter::successors(Some((1u64 << size) - 1), step)
        .take_while(move |&choice| choice < end)
        .map(move |choice| ones(choice).map(|place| tiles[place as usize]).collect())
}
