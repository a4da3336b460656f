//! The ways to write a result.

use parlour_core::Verdict::{self, Draw, Loss, Win};
use parlour_core::text::DASHES;

/// Each result and what it means for Black and White. The first spelling of a meaning is the one written.
pub(super) const RESULTS: [(&str, [Verdict; 2]); 7] = [
    ("1-0", [Win, Loss]),
    ("0-1", [Loss, Win]),
    ("1/2-1/2", [Draw, Draw]),
    ("0-0", [Loss, Loss]),
    ("2-0", [Win, Loss]),
    ("0-2", [Loss, Win]),
    ("1-1", [Draw, Draw]),
];

/// The standard's spelling of a result, which may be written as `1:0`, `1 – 0` or `½-½`.
pub(crate) fn standard_result(written: &str) -> Option<&'static str> {
    let plain = written.replace(DASHES, "-").replace(':', "-").replace(' ', "").replace('½', "1/2");
    let plain = if plain == "1/2" { "1/2-1/2" } else { &plain };
    RESULTS.iter().map(|(known, _)| *known).find(|known| *known == plain)
}

pub(super) fn verdicts_of(written: &str) -> Option<Vec<Verdict>> {
    let result = standard_result(written)?;
    RESULTS.iter().find(|(known, _)| *known == result).map(|(_, verdicts)| verdicts.to_vec())
}

/// Whether it is `2-0` or `0-2`. These come from international draughts, and programs differ on whether
/// Black's points or White's stand first.
pub(super) fn is_two_points(written: &str) -> bool {
    matches!(standard_result(written), Some("2-0" | "0-2"))
}
