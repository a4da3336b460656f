//! The Elo scale.

/// Elo points for each unit of log odds.
pub(super) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The Elo lead that a score against so many other sides stands for. Equal agents share the points equally.
pub fn elo_of_score(score: f64, rivals: f64) -> f64 {
    ELO_PER_LOGIT * libm::log(rivals * score / (1.0 - score))
}
