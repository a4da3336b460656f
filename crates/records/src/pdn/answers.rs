//! The answers of the household rules. PDN has no such moves, so each is a command in a comment.

/// The comment for a move that is an answer: `[%huff 14]`, `[%compel]` or `[%stand]`.
pub fn answer_as_comment(written: &str) -> Option<String> {
    written.starts_with(char::is_alphabetic).then(|| format!("[%{}]", written.replace('-', " ")))
}

/// The answer with which `comment` starts, as a move, and the rest of the comment.
pub fn split_answer(comment: &str) -> Option<(String, &str)> {
    let (command, rest) = comment.strip_prefix("[%")?.split_once(']')?;
    let written = command.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-");
    is_answer(&written).then(|| (written, rest.trim_start()))
}

pub(crate) fn is_answer(written: &str) -> bool {
    written == "compel" || written == "stand" || written.starts_with("huff-")
}
