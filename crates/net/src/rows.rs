//! Arithmetic on rows of floats. Sums are taken lane by lane in a fixed order, with no fused multiply-add, so every
//! processor gives the same bits.

use crate::aligned::Matrix;

/// The length of a row is a multiple of this.
pub(crate) const BLOCK: usize = 32;
/// A product of matrices is worked out in tiles of this size, which fit in registers.
pub(crate) const TILE_ROWS: usize = 4;
pub(crate) const TILE_COLUMNS: usize = 16;

/// A row, and the factor to add it with.
pub(crate) type Term<'a> = (&'a [f32], f32);

#[inline(always)]
pub(crate) fn row(matrix: &[f32], index: usize, width: usize) -> &[f32] {
    &matrix[index * width..][..width]
}

#[inline(always)]
pub(crate) fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, row: &[f32]) {
    for lane in 0..N {
        sums[lane] += factor * row[lane];
    }
}

#[inline(always)]
pub(crate) fn add_terms(sums: &mut [f32], terms: &[Term<'_>]) {
    // A block stays in registers while every term is added to it.
    #[inline(always)]
    fn block<const N: usize>(stored: &mut [f32; N], start: usize, terms: &[Term<'_>]) {
        let mut sums = *stored;
        for &(row, factor) in terms {
            add_scaled(&mut sums, factor, &row[start..][..N]);
        }
        *stored = sums;
    }
    let (pairs, rest) = sums.as_chunks_mut::<{ 2 * BLOCK }>();
    for (at, sums) in pairs.iter_mut().enumerate() {
        block(sums, at * 2 * BLOCK, terms);
    }
    if let Some(sums) = rest.first_chunk_mut::<BLOCK>() {
        block(sums, pairs.len() * 2 * BLOCK, terms);
    }
}

/// Adds to each of the [`TILE_ROWS`] rows of `sums` a combination of the rows of `matrix`. `factors` has an item for
/// each of those, and `width` is a multiple of [`TILE_COLUMNS`].
#[inline(always)]
pub(crate) fn add_tile(
    sums: &mut [f32],
    factors: impl Iterator<Item = [f32; TILE_ROWS]> + Clone,
    matrix: &[f32],
    width: usize,
) {
    let (sums, matrix) = (sums.as_chunks_mut::<TILE_COLUMNS>().0, matrix.as_chunks::<TILE_COLUMNS>().0);
    let blocks = width / TILE_COLUMNS;
    for block in 0..blocks {
        // A loop over the tile's rows would not be kept in registers.
        let places = [block, blocks + block, 2 * blocks + block, 3 * blocks + block];
        let (mut a, mut b, mut c, mut d) =
            (sums[places[0]], sums[places[1]], sums[places[2]], sums[places[3]]);
        for (at, factors) in factors.clone().enumerate() {
            let row = &matrix[at * blocks + block];
            add_scaled(&mut a, factors[0], row);
            add_scaled(&mut b, factors[1], row);
            add_scaled(&mut c, factors[2], row);
            add_scaled(&mut d, factors[3], row);
        }
        (sums[places[0]], sums[places[1]], sums[places[2]], sums[places[3]]) = (a, b, c, d);
    }
}

/// Adds `left` × `right` to `sums`, whose rows are `width` long.
#[inline(always)]
pub(crate) fn add_product(sums: &mut [f32], left: &Matrix, right: &[f32], width: usize) {
    let (stride, length) = (left.width(), right.len() / width);
    for (sums, left) in sums.chunks_exact_mut(TILE_ROWS * width).zip(left.chunks_exact(TILE_ROWS * stride)) {
        let row = |index: usize| &left[index * stride..][..length];
        let (a, b, c, d) = (row(0), row(1), row(2), row(3));
        add_tile(sums, (0..length).map(|at| [a[at], b[at], c[at], d[at]]), right, width);
    }
}

#[inline(always)]
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; BLOCK];
    for (left, right) in left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0) {
        for lane in 0..BLOCK {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    let mut eight = [0.0; 8];
    for at in 0..8 {
        eight[at] = (lanes[at] + lanes[at + 8]) + (lanes[at + 16] + lanes[at + 24]);
    }
    // Seeing the sum below, the compiler would work on the lanes above two at a time.
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(eight);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
