//! Prose with no braces around it, as old collections have it. It becomes a comment, whatever it holds.

use super::lexer::{Lexer, WORD};
use super::numbering::Numbering;
use super::token::{Item, Token, without_braces};
use crate::limits;
use crate::source::Bookmark;

/// The text of a comment, and whether a move stands in it.
pub(super) struct Prose {
    pub text: String,
    pub holds_moves: bool,
}

/// Reads the text of a round bracket from `inside` it, and passes its `)`. If the bracket does not close in this
/// game, nothing is read.
pub(super) fn bracketed(lexer: &mut Lexer<'_>, inside: Bookmark) -> Option<String> {
    let back = lexer.source.bookmark();
    lexer.source.rewind(inside);
    let (mut depth, mut in_braces) = (1, false);
    for end in 0..=limits::TEXT_BYTES {
        match lexer.source.peek(end) {
            Some(brace @ (b'{' | b'}')) => in_braces = brace == b'{',
            // The limit on depth keeps the search linear in a file of brackets that never close.
            Some(b'(') if depth > limits::DEPTH => break,
            Some(b'(') if !in_braces => depth += 1,
            Some(b')') if !in_braces => depth -= 1,
            Some(b'[') if lexer.tag_opening(end).is_some() => break,
            Some(_) => {}
            None => break,
        }
        if depth == 0 {
            let text = without_braces(lexer.source.take(end).trim());
            lexer.source.skip(1);
            return Some(text);
        }
    }
    lexer.source.rewind(back);
    None
}

/// Reads the prose that starts at `start` in the main line, whose first word has been passed.
///
/// It runs to a numbered move, the game's result, a bracket, or a line that starts with no word. The moves at
/// its end that the game still needs are left to be played.
pub(super) fn bare(lexer: &mut Lexer<'_>, start: Bookmark, numbering: Numbering) -> Prose {
    // Where the moves start that might be played: those that end no sentence. Each has the count of moves before it.
    let mut moves = Vec::new();
    // How many of them have no word after them.
    let mut trailing = 0;
    let mut count = 0;
    let next = loop {
        let lexeme = lexer.next();
        let within = match &lexeme.token {
            _ if lexer.source.offset() - start.offset > limits::TEXT_BYTES as u64 => false,
            Token::Word(word) => !(lexeme.starts_line() && word.starts_with(char::is_numeric)),
            _ if lexeme.starts_line() => false,
            Token::Item(Item::Move(_) | Item::Mark(_) | Item::Ellipsis) => true,
            Token::Item(Item::Number { number, .. }) if trailing > 0 && numbering.follows(*number) => false,
            Token::Item(Item::Number { number, .. }) => !numbers_a_move(lexer, *number, numbering),
            Token::Terminator(_) if lexeme.attached => true,
            Token::Terminator(_) => {
                let next = lexer.peek();
                match next.token {
                    Token::Word(_) => !next.starts_line(),
                    Token::Item(Item::Number { number, .. }) => number > 1,
                    _ => false,
                }
            }
            _ => false,
        };
        match lexeme.token {
            _ if !within => break lexeme,
            Token::Item(Item::Move(_)) if lexer.source.has(0, ".") => (count, trailing) = (count + 1, 0),
            Token::Item(Item::Move(_)) => {
                moves.push((lexeme.before, count));
                (count, trailing) = (count + 1, trailing + 1);
            }
            Token::Item(Item::Mark(_)) => {}
            // A star, or the letter of a footnote.
            _ if lexeme.attached => {}
            _ => trailing = 0,
        }
    };
    let played = match (numbering.lacking(), &next.token) {
        (Some(_), token) if token.is_move() => 0,
        (Some(lacking), Token::Item(Item::Number { second, number }))
            if Some(*number) != numbering.due() || !second =>
        {
            lacking.min(moves.len())
        }
        (Some(lacking), _) => lacking.min(trailing),
        (None, _) => trailing,
    };
    let (end, count) = moves.get(moves.len() - played).copied().unwrap_or((next.before, count));
    lexer.source.rewind(end);
    lexer.source.skip_while(|byte| b".,".contains(&byte));
    let length = (lexer.source.offset() - start.offset) as usize;
    lexer.source.rewind(start);
    Prose { text: without_braces(lexer.source.take(length).trim()), holds_moves: count > 0 }
}

/// Whether the number just read belongs to the game, unlike those in `See game 7.` and `Not 2. 9-13 but 2. 8-11`.
fn numbers_a_move(lexer: &mut Lexer<'_>, number: u32, numbering: Numbering) -> bool {
    let due = numbering.lacking().and(numbering.due());
    let end = lexer.source.run(0, WORD, |byte| !b"\n({".contains(&byte));
    let comes_again = due.is_some() && lexer.source.text(0..end).contains(&format!(" {number}. "));
    let next = lexer.peek().token;
    due.is_none_or(|due| matches!(number.checked_sub(due), Some(0 | 1)))
        && !comes_again
        && (next.is_move() || next == Token::Item(Item::Ellipsis))
}
