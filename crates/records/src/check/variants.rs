//! Telling games of other variants, which seldom have a `GameType`, from faulty English ones.

use crate::problem::Fault;
use crate::record::Draft;

const ONLY_ENGLISH: &str = "only English draughts (GameType 21) can be replayed";

fn numbers(text: &str) -> impl Iterator<Item = u32> {
    text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

fn is_algebraic(written: &str) -> bool {
    matches!(written.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..])
}

/// Turns squares such as `b6` into numbers, in a game that is declared to be English.
pub(super) fn number_the_squares(draft: &mut Draft) -> Result<(), Fault> {
    if draft.untyped && draft.record.moves.first().is_some_and(|first| is_algebraic(first)) {
        let variant = "a variant with algebraic squares, such as Russian, Brazilian or Czech draughts";
        return Err((draft.move_line(0), format!("this looks like {variant}; {ONLY_ENGLISH}")));
    }
    for written in &mut draft.record.moves {
        if let Some(numbered) = numbered(written) {
            *written = numbered;
        }
    }
    Ok(())
}

/// An algebraic move in numbers. White is at the foot of the board, so a1 is 29.
pub(super) fn numbered(written: &str) -> Option<String> {
    let number = |square: &str| match *square.as_bytes() {
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] if file % 2 == rank % 2 => {
            Some(((b'8' - rank) * 4 + (file - b'a') / 2 + 1).to_string())
        }
        _ => None,
    };
    let squares = written.split(['-', 'x']).map(number).collect::<Option<Vec<_>>>()?;
    Some(squares.join(if written.contains('x') { "x" } else { "-" }))
}

/// Names another variant in place of `fault`, if the game looks like one. The fault is in the move at `index`,
/// or else in the FEN. One wrong square is more likely a slip of the pen.
pub(super) fn explain(draft: &mut Draft, index: Option<usize>, fault: Fault) -> Fault {
    if !draft.untyped {
        return fault;
    }
    let (record, (line, cause)) = (&draft.record, fault);
    let beyond = |text: &str| numbers(text).filter(|square| (33..=50).contains(square)).count();
    let signs = beyond(&record.start) + record.moves.iter().filter(|written| beyond(written) > 0).count();
    let has_fen = draft.start_line.is_some();
    let opening = record.moves.first().filter(|_| index == Some(0) && !has_fen);
    let opening: Vec<_> = opening.iter().flat_map(|first| numbers(first)).collect();
    draft.large_board = matches!(opening[..], [31..=35, 26..=30])
        || (has_fen || index == Some(0)) && signs > 1
        || has_fen && draft.follows_large_board && (index.is_some() || signs > 0);
    let variant = match opening[..] {
        _ if draft.large_board => "international draughts, or another variant on a 10×10 board",
        _ if has_fen && signs == 1 => return (line, format!("{cause}; is the game on a 10×10 board?")),
        [21..=24, 17..=20] => "a variant in which White moves first, such as Italian draughts",
        _ => return (line, cause),
    };
    (line, format!("this looks like {variant}; {ONLY_ENGLISH}"))
}
