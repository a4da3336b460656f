//! Users' text and numbers, as people see them.

use parlour_core::text::thousands;

/// A user's text on one line, with nothing that a terminal would obey or XML would refuse.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

pub(crate) fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(crate) fn rounded(number: f64, decimals: usize) -> String {
    if number.is_nan() {
        return "–".into();
    }
    let digits = if number.is_finite() { format!("{:.decimals$}", number.abs()) } else { "∞".into() };
    let sign = if number < 0.0 && digits.contains(|c| !matches!(c, '0' | '.')) { "-" } else { "" };
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let whole = whole.parse().ok().filter(|&whole| whole > 9999).map_or_else(|| whole.to_owned(), thousands);
    format!("{sign}{whole}{fraction}")
}
