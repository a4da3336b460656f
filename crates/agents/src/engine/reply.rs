//! An engine's answer to a request.

use parlour_core::text::{list, quote};
use parlour_core::{Error, Game, MoveInfo, Result, Turn};
use serde_json::Value;

const MAX_LINE_MOVES: usize = 32;
const MAX_MOVE_BYTES: usize = 48;
const MAX_ERROR_CHARS: usize = 400;

/// The move, and what the engine says of it. A `score`, `depth` or `line` of another type is ignored, as any other
/// key is.
pub(super) fn read<G: Game>(line: &str, turn: &Turn<'_, G>) -> Result<(G::Move, MoveInfo)> {
    let reply: Value = serde_json::from_str(line.trim_start_matches('\u{feff}')).unwrap_or_default();
    let named = reply["move"].as_str();
    let chosen = turn.legal.iter().copied().find(|legal| Some(legal.to_string().as_str()) == named);
    let chosen = chosen.ok_or_else(|| {
        Error::failure(match (reply["error"].as_str(), named) {
            (Some(error), _) => {
                let error: String = error.chars().take(MAX_ERROR_CHARS).collect();
                format!("the engine reported an error: {}", error.replace(char::is_control, " "))
            }
            (None, Some(named)) => {
                let (named, legal) = (quote(named), list(turn.legal));
                format!("the engine named the illegal move {named}; the legal moves were {legal}")
            }
            (None, None) => format!(r#"the engine answered {}, which is not {{"move": "…"}}"#, quote(line)),
        })
    })?;
    let (score, depth) = (reply["score"].as_f64(), reply["depth"].as_u64());
    Ok((chosen, MoveInfo { score, depth, line: expected_moves(&reply["line"]), time: None }))
}

/// A list of moves, or a text of them. It ends before any word that could break out of a record's comment.
fn expected_moves(line: &Value) -> Vec<String> {
    let texts = line.as_array().map_or(std::slice::from_ref(line), Vec::as_slice);
    let is_plain = |word: &&str| {
        word.len() <= MAX_MOVE_BYTES && word.chars().all(|c| c.is_ascii_alphanumeric() || "-:".contains(c))
    };
    let words = texts.iter().map_while(Value::as_str).flat_map(str::split_whitespace);
    words.take_while(is_plain).take(MAX_LINE_MOVES).map(String::from).collect()
}
