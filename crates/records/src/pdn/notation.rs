//! How a game of English draughts names its squares and sides, by its `GameType` tag or else by its first move.

use parlour_core::text::quote;

use super::parsed::Tag;
use super::variant::ENGLISH;
use crate::problem::Diagnostics;

/// A corner of the board, as the player who starts sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Corner {
    top: bool,
    right: bool,
}

/// How a game of English draughts names its squares and sides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Notation {
    square_1: Corner,
    square_a1: Corner,
    /// Whether the bottom left corner is no playing square, which is the usual board in a mirror.
    mirrored: bool,
    /// Whether the side that starts is called White.
    pub white_starts: bool,
}

/// Whether a `GameType` with this value is English draughts, with numbered squares and the sides as they usually are.
pub(super) fn is_usual(value: &str) -> bool {
    let tag = Tag { name: String::new(), value: value.into(), line: 0 };
    let mut diagnostics = Diagnostics::default();
    let notation = Notation::of_tag(&tag, &mut diagnostics);
    matches!(value.split(',').next().map(str::trim), Some("" | "?" | ENGLISH))
        && diagnostics.error.is_none()
        && notation.is_none_or(|notation| notation == Notation::USUAL)
}

impl Notation {
    /// `B,8,8,N1,0`, in which algebraic squares have White at the foot of the board.
    pub const USUAL: Self = Self {
        square_1: Corner { top: false, right: true },
        square_a1: Corner { top: true, right: true },
        mirrored: false,
        white_starts: false,
    };

    /// `W,8,8,A0,0` or `N2`. Sites that play many variants give them all the board of Russian draughts.
    pub const FIRST_AT_FOOT: Self = Self {
        square_1: Corner { top: true, right: false },
        square_a1: Corner { top: false, right: false },
        mirrored: false,
        white_starts: true,
    };

    /// The notation that the attributes of a `GameType` tag give, if it has any.
    pub fn of_tag(tag: &Tag, diagnostics: &mut Diagnostics) -> Option<Self> {
        let value = tag.value.to_ascii_uppercase();
        let attributes: Vec<_> = value.split(',').map(str::trim).skip(1).collect();
        let shown = quote(&tag.value);
        let notation = Self::from_attributes(&attributes);
        match attributes[..] {
            [_, width, height, ..] if [width, height] != ["8", "8"] => {
                diagnostics
                    .fail(tag.line, format!("GameType {shown} is not on the 8×8 board of English draughts"));
            }
            [_, ..] if notation.is_none() => {
                let example = "`21,B,8,8,N1,0`, which is used instead";
                diagnostics
                    .warn(tag.line, format!("the attributes of GameType {shown} are not like {example}"));
            }
            _ => {}
        }
        notation
    }

    /// This notation, with the board turned or mirrored if need be, so that `first` can open a game from the usual start.
    pub fn fitted_to(self, first: &str) -> Option<Self> {
        let from = first.split(['-', 'x']).next()?;
        let [usual, turned] =
            [Self::USUAL, Self::FIRST_AT_FOOT].map(|board| Self { white_starts: self.white_starts, ..board });
        let in_mirror = |board: Self| Self { mirrored: true, ..board };
        let boards = [self, usual, turned, in_mirror(usual), in_mirror(turned)];
        boards.into_iter().find(|board| matches!(board.square(from), Some(9..=12)))
    }

    fn from_attributes(attributes: &[&str]) -> Option<Self> {
        let [colour @ ("B" | "W"), _, _, naming, ref invert @ ..] = *attributes else { return None };
        let [kind @ (b'A' | b'N'), corner @ b'0'..=b'3'] = *naming.as_bytes() else { return None };
        let mut notation = Self { mirrored: invert == ["1"], white_starts: colour == "W", ..Self::USUAL };
        *if kind == b'A' { &mut notation.square_a1 } else { &mut notation.square_1 } =
            Corner { top: corner >= b'2', right: corner % 2 == 1 };
        matches!(invert, [] | ["0" | "1"]).then_some(notation)
    }

    /// The usual number of a square.
    fn square(self, written: &str) -> Option<u8> {
        let from = |place: u8, last: u8, reversed: bool| if reversed { last - place } else { place };
        let (row, from_right) = match *written.to_ascii_lowercase().as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => {
                let row = from(rank - b'1', 7, self.square_a1.top);
                let column = from(file - b'a', 7, self.square_a1.right != self.mirrored);
                (row % 2 == column % 2).then_some((row, 3 - column / 2))?
            }
            _ => {
                let index = written.parse::<u8>().ok()?.checked_sub(1).filter(|&index| index < 32)?;
                (
                    from(index / 4, 7, self.square_1.top),
                    from(index % 4, 3, self.square_1.right == self.mirrored),
                )
            }
        };
        Some(4 * row + from_right + 1)
    }

    /// A move with the usual numbers, if all its squares are on the board.
    pub fn usual_move(self, written: &str) -> Option<String> {
        let squares = written.split(['-', 'x']).map(|square| Some(self.square(square)?.to_string()));
        Some(squares.collect::<Option<Vec<_>>>()?.join(if written.contains('x') { "x" } else { "-" }))
    }

    /// A FEN with the usual numbers and colours, if it fits the standard's grammar.
    pub fn usual_fen(self, written: &str) -> Option<String> {
        let fen = written.to_ascii_uppercase().replace(' ', "");
        let field = |field: &str| {
            let (colour, items) = field.split_at_checked(1).filter(|(colour, _)| "BW".contains(colour))?;
            let mut pieces = Vec::new();
            for item in items.split(',').filter(|item| !item.is_empty()) {
                let (king, range) = item.split_at(usize::from(item.starts_with('K')));
                let squares = match range.split_once('-') {
                    Some((first, last)) => {
                        (first.parse::<u8>().ok()?..=last.parse().ok()?).map(|n| n.to_string()).collect()
                    }
                    None => vec![range.to_owned()],
                };
                squares.first()?;
                for square in squares {
                    pieces.push(format!("{king}{}", self.square(&square)?));
                }
            }
            Some(
                String::from(if (colour == "W") == self.white_starts { "B" } else { "W" })
                    + &pieces.join(","),
            )
        };
        // Counts of moves may follow, as in `:H0:F1`.
        let fields = fen.trim_end_matches('.').split(':').filter(|field| !field.starts_with(['H', 'F']));
        Some(fields.map(field).collect::<Option<Vec<_>>>()?.join(":"))
    }
}
