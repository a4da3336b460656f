//! The scale of scores.

use parlour_core::Verdict;

/// The score of having just won. Each ply to the win takes one from it.
pub(crate) const WIN: i32 = 30_000;
/// Scores beyond this count the plies to a certain end.
pub(crate) const CERTAIN: i32 = WIN - 1000;
/// An evaluator's scores are clipped to this.
pub(crate) const MAX_JUDGED: i32 = 7000;
/// What is added to the evaluator's score of a position that a table knows to be won, but not how soon.
pub(crate) const KNOWN_WIN: i32 = 3 * MAX_JUDGED;
/// The score of a win that a table gives, less its plies, where the draw rules may come first.
pub(crate) const DOUBTFUL_WIN: i32 = CERTAIN - 1;
/// A score of this size is a value of `tanh(1)`. A man is worth about 200.
pub(crate) const SCORE_SCALE: f32 = 256.0;

/// From -1, a sure loss, to 1.
pub(crate) fn value(score: i32) -> f32 {
    match score {
        _ if score > CERTAIN => Verdict::Win.value(),
        _ if score < -CERTAIN => Verdict::Loss.value(),
        _ => libm::tanhf(score as f32 / SCORE_SCALE).clamp(-0.999, 0.999),
    }
}

/// The transposition table counts a win's plies from its own position, and the search from the root.
#[inline(always)]
pub(crate) fn shift_win(score: i32, plies: i32) -> i32 {
    if score.abs() > CERTAIN { score + score.signum() * plies } else { score }
}
