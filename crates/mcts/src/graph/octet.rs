//! Eight edges of a node at once. Most nodes have no more, so their loops have no length to be predicted.

use wide::{f32x8, i32x8};

use crate::arena::Edge;

pub(super) const LANES: usize = 8;

/// The last edge fills any spare lanes.
#[derive(Clone, Copy)]
pub(super) struct Octet {
    pub prior: f32x8,
    pub visits: f32x8,
    pub mean: f32x8,
}

impl Octet {
    /// Those of `edges` from `first` on.
    #[inline(always)]
    pub fn of<M>(edges: &[Edge<M>], first: usize) -> Self {
        let (mut prior, mut visits, mut mean) = ([0.0; LANES], [0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let edge = &edges[(first + lane).min(edges.len() - 1)];
            prior[lane] = edge.prior;
            visits[lane] = edge.visits as i32;
            mean[lane] = edge.mean;
        }
        Self { prior: prior.into(), visits: i32x8::from(visits).round_float(), mean: mean.into() }
    }

    #[inline(always)]
    pub fn is_tried(&self) -> f32x8 {
        self.visits.simd_gt(f32x8::ZERO)
    }
}

/// Whether each lane has an edge of its own, if so many are `left`.
#[inline(always)]
pub(super) fn is_own(left: usize) -> f32x8 {
    f32x8::from([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).simd_lt(f32x8::splat(left as i32 as f32))
}

#[inline(always)]
pub(super) fn greatest(numbers: f32x8) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let [a, b, c, d, e, f, g, h] = numbers.to_array();
    larger(larger(larger(a, e), larger(c, g)), larger(larger(b, f), larger(d, h)))
}

/// Adds the lanes in their order, which keeps the bits that stored games depend on.
#[inline(always)]
pub(super) fn add_in_order(mut sum: f32, numbers: f32x8) -> f32 {
    for number in numbers.to_array() {
        sum += number;
    }
    sum
}
