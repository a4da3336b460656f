//! Telling the parts of a line in a list of openings by their look.

use std::ops::Range;

use parlour_core::text::{DASHES, QUOTES, quote};

/// The line up to any comment. `#12` is a label, and a `;` may also part a name from the moves.
pub(super) fn without_comment<'a>(line: &'a str, warnings: &mut Vec<String>) -> &'a str {
    let is_label = |rest: &str| {
        let word = rest.split_whitespace().next().unwrap_or_default();
        rest.starts_with(char::is_numeric) && !looks_like_move(word)
    };
    let starts = line.match_indices(['#', '%']).find(|&(at, sign)| sign == "%" || !is_label(&line[at + 1..]));
    let line = starts.map_or(line, |(at, _)| &line[..at]).trim();
    let (before, comment) = match line.starts_with(';') {
        true => ("", line),
        false => line.split_once(" ;").filter(|(before, _)| !is_title(before)).unwrap_or((line, "")),
    };
    if count_squares(comment) > 0 {
        warnings.push(format!(
            "{} is read as a comment, so any moves in it are not played",
            quote(comment.trim())
        ));
    }
    before.trim_end()
}

/// Whether a word has the form of a move, even a mistyped one. `1:`, `11-man` and a date do not.
pub(super) fn looks_like_move(word: &str) -> bool {
    let is_sign = |c: char| DASHES.contains(&c) || "xX×:|".contains(c);
    let word = word.rsplit('.').find(|part| !part.is_empty()).unwrap_or_default();
    let Some((first, rest)) = word.trim_start_matches(|c: char| !c.is_alphanumeric()).split_once(is_sign)
    else {
        return false;
    };
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_short = |text: &str| (1..=2).contains(&text.chars().count());
    is_short(first) && (has_digit(rest) || has_digit(first) && is_short(rest))
}

/// A title has no FEN and nothing like a move.
pub(super) fn is_title(text: &str) -> bool {
    find_fen(text).is_none() && !text.split([' ', '\t', ',', ';', '"']).any(looks_like_move)
}

fn is_square(digits: &str) -> bool {
    digits.len() <= 2 && digits.parse().is_ok_and(|number: u8| (1..=32).contains(&number))
}

/// Whether `text` lists squares, as `Remove 12 and 28` does and `Round 1 game 2` does not.
pub(super) fn lists_squares(text: &str) -> bool {
    let words = text.split(|c: char| c.is_ascii_punctuation() || c.is_whitespace());
    let words: Vec<_> = words.filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("and")).collect();
    words.windows(2).any(|pair| pair.iter().all(|word| is_square(word)))
}

/// How many numbers in `text` could be a square, or two squares with no sign between them.
pub(super) fn count_squares(text: &str) -> usize {
    let is_pair = |digits: &str| {
        (1..digits.len().min(3)).any(|at| is_square(&digits[..at]) && is_square(&digits[at..]))
    };
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| is_square(digits) || is_pair(digits)).count()
}

/// The place of a FEN. It ends at the first space in its last part that is not next to one of its signs, and that does
/// not stand for a comma, as a spreadsheet's tab does.
pub(super) fn find_fen(line: &str) -> Option<Range<usize>> {
    let is_colour = |c: char| "BWRbwr".contains(c);
    let (start, _) = line.match_indices(|c| is_colour(c) || c == '?').find(|&(at, _)| {
        let after = line[at + 1..].trim_start().strip_prefix(':').map(str::trim_start);
        !line[..at].ends_with(char::is_alphanumeric)
            && after.is_some_and(|lists| at == 0 || lists.starts_with(is_colour) && lists.contains(':'))
    })?;
    let fen = &line[start..];
    let last_part = fen.match_indices(':').nth(1).map_or(fen.len(), |(at, _)| at);
    let ends = |&(at, sign): &(usize, &str)| {
        let next = fen[at..].split_whitespace().next().unwrap_or_default().trim_end_matches(QUOTES);
        let stands_for_comma = !fen[..at].contains(',') && is_square(next.trim_start_matches(['K', 'k']));
        let within = stands_for_comma
            || fen[..at].trim_end().ends_with(|c| is_colour(c) || ",:Kk".contains(c))
            || fen[at..].trim_start().starts_with(',');
        at > last_part && !(sign.trim().is_empty() && within)
    };
    let end = fen.match_indices(|c: char| c.is_whitespace() || c == ';' || QUOTES.contains(&c)).find(ends);
    Some(start..start + end.map_or(fen.len(), |(at, _)| at))
}
