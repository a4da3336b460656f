//! What a selective search leaves out. Margins are scores. The numbers were chosen by matches at a fixed cost.

use crate::score::CERTAIN;

/// Depths are counted in fractions of a ply, for fine reductions.
pub(crate) const PLY: i32 = 8;
/// The depth that a forced move takes.
pub(crate) const FORCED_MOVE_DEPTH: i32 = 5;
/// The root first looks for its score within this of the last one.
pub(crate) const ASPIRATION: i32 = 14;
/// A move is not searched if its reduction exceeds the depth left by this much.
pub(crate) const HOPELESS: i32 = 4 * PLY;

/// What the score of a position with no capture says of its search.
pub(crate) enum Outlook {
    /// It needs none, and scores this.
    Settled(i32),
    /// It needs one of this depth.
    Depth(i32),
}

/// `bound` is the score that the position must reach, unless it is on the main line.
#[inline(always)]
pub(crate) fn outlook(score: i32, is_threatened: bool, depth: i32, bound: Option<i32>) -> Outlook {
    /// The search looks this much further when a piece is about to be taken.
    const THREAT_DEPTH: i32 = 10;
    /// A score is clearly beyond a bound if it is so by these.
    const MARGIN: i32 = 22;
    const MARGIN_PER_PLY: i32 = 6;
    const THREAT_MARGIN: i32 = 56;
    /// Up to this depth, a position that is clearly too good is not searched at all.
    const PRUNING_DEPTH: i32 = 4 * PLY;
    /// Any other that is clearly too good or too bad loses this much depth.
    const REDUCTION: i32 = 12;
    if depth <= if is_threatened { -THREAT_DEPTH } else { 0 } {
        return Outlook::Settled(score);
    }
    let margin = MARGIN + MARGIN_PER_PLY * depth / PLY + if is_threatened { THREAT_MARGIN } else { 0 };
    match bound.filter(|bound| depth > 0 && bound.abs() < CERTAIN) {
        Some(bound) if score - margin >= bound && depth <= PRUNING_DEPTH => Outlook::Settled(score - margin),
        Some(bound) if (score - bound).abs() >= margin => Outlook::Depth(depth - REDUCTION),
        _ => Outlook::Depth(depth),
    }
}

/// The rank and the reduction of a move with this `merit` in the history, whose logit is `doubt` below the likeliest's.
#[inline(always)]
pub(crate) fn by_policy(doubt: f32, merit: i32) -> (i32, i32) {
    const REDUCTION_PER_LOGIT: i32 = 11;
    let doubt = (doubt * 256.0) as i32;
    (merit / 64 - doubt, 2 + REDUCTION_PER_LOGIT * doubt / 256 - merit / 1400)
}

/// The reduction of a step when there is no policy, and `depth` is left after it.
#[inline(always)]
pub(crate) fn by_history(merit: i32, depth: i32) -> i32 {
    if depth >= PLY && merit <= 0 { PLY + (depth + PLY) / 8 } else { 0 }
}

/// The most that a move is reduced when `depth` is left after it.
#[inline(always)]
pub(crate) fn greatest_reduction(depth: i32) -> i32 {
    depth / 2 + 14
}
