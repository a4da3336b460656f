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

/// Algebraic squares are read only in a game that is declared to be English.
pub(super) fn refuse_algebraic(draft: &Draft) -> Result<(), Fault> {
    if draft.untyped && draft.record.moves.first().is_some_and(|first| is_algebraic(first)) {
        let variant = "a variant with algebraic squares, such as Russian, Brazilian or Czech draughts";
        let remedy = "if it is English draughts, say so with the tag `[GameType \"21\"]`";
        return Err(Fault::new(draft.move_line(0), format!("this looks like {variant}; {remedy}")));
    }
    Ok(())
}

/// Names another variant in place of `fault`, if the game looks like one. The fault is in the move at `index`,
/// or else in the FEN. One wrong square is more likely a slip of the pen.
pub(super) fn explain(draft: &mut Draft, index: Option<usize>, fault: Fault) -> Fault {
    if !draft.untyped {
        return fault;
    }
    let record = &draft.record;
    let Fault { line, message: cause } = fault;
    let beyond = |text: &str| numbers(text).filter(|square| (33..=50).contains(square)).count();
    let signs = beyond(&record.start) + record.moves.iter().filter(|written| beyond(written) > 0).count();
    let has_fen = draft.start_line.is_some();
    let opening = record.moves.first().filter(|_| index == Some(0) && !has_fen);
    let opening: Vec<_> = opening.iter().flat_map(|first| numbers(first)).collect();
    draft.large_board = matches!(opening[..], [31..=35, 26..=30])
        || (has_fen || index == Some(0)) && signs > 1
        || has_fen && draft.follows_large_board && (index.is_some() || signs > 0);
    let message = if draft.large_board {
        format!("this looks like international draughts, or another variant on a 10×10 board; {ONLY_ENGLISH}")
    } else if has_fen && signs == 1 {
        format!("{cause}; is the game on a 10×10 board?")
    } else if draft.white_opens {
        format!("{cause}; White moves first, so is it another variant, such as Italian draughts?")
    } else {
        cause
    };
    Fault { line, message }
}
