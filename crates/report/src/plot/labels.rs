//! The room that text takes in a plot, in pixels.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator};

use crate::text::printable;

pub(super) const TEXT_SIZE: f64 = 13.0;
pub(super) const LINE_HEIGHT: f64 = 17.0;

/// About how wide text is. The reader's font is unknown, so this allows for a wide one.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |letter: char| if letter.is_ascii() && !letter.is_uppercase() { 0.58 } else { 0.95 };
    TEXT_SIZE * text.chars().map(ems).sum::<f64>()
}

pub(super) fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    lines.into_iter().map(|line| text_width(line)).fold(0.0, f64::max)
}

/// Breaks text into lines of about `width`, after spaces or punctuation where it can. Past `max_lines` the
/// middle is left out, since long names tend to differ at their ends.
pub(super) fn wrap(text: &str, width: f64, max_lines: usize) -> Vec<String> {
    let text = printable(text);
    let columns = (display_width(&text) as f64 * width / text_width(&text)) as usize;
    let pauses =
        WordSeparator::Custom(|line| Box::new(line.split_inclusive([' ', ',', ':', '/']).map(Word::from)));
    let mut lines = textwrap::wrap(&text, Options::new(columns).word_separator(pauses));
    if lines.len() > max_lines {
        let end: String = text.chars().skip(text.chars().count().saturating_sub(columns)).collect();
        lines.splice(max_lines - 1.., [format!("…{end}").into()]);
    }
    lines.into_iter().map(String::from).collect()
}

/// Wraps each of `names`, and numbers any that would then read like another.
pub(super) fn wrap_apart(names: &[String], width: f64, max_lines: usize) -> Vec<Vec<String>> {
    let wrapped: Vec<_> = names.iter().map(|name| wrap(name, width, max_lines)).collect();
    let apart = |(at, lines): (usize, &Vec<String>)| {
        let count = |among: &[Vec<String>]| among.iter().filter(|other| *other == lines).count();
        match count(&wrapped) {
            2.. if !names[at].is_empty() => {
                wrap(&format!("{} #{}", names[at], count(&wrapped[..=at])), width, max_lines)
            }
            _ => lines.clone(),
        }
    };
    wrapped.iter().enumerate().map(apart).collect()
}
