//! The words of the Hub protocol (`protocol.txt` in rhalbersma/scan), on the English board.

use parlour_core::draughts::{Colour, Draughts, Move, Piece, Position, Square};
use parlour_core::text::quote;
use parlour_core::{Error, Game, Result};

/// A line: `COMMAND KEY=VALUE KEY="A VALUE" FLAG`.
pub(crate) struct Message<'a> {
    pub command: &'a str,
    /// A flag has an empty value.
    pub arguments: Vec<(&'a str, &'a str)>,
}

impl<'a> Message<'a> {
    pub fn parse(line: &'a str) -> Result<Self> {
        let (command, rest) = split_word(line.trim_start_matches('\u{feff}'));
        let arguments = arguments(rest).filter(|_| !command.is_empty());
        let malformed = || Error::usage(format!("{} is not of the form COMMAND KEY=VALUE …", quote(line)));
        Ok(Self { command, arguments: arguments.ok_or_else(malformed)? })
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.arguments.iter().rfind(|(known, _)| *known == key).map(|&(_, value)| value)
    }
}

/// The keys and values of a line that has lost its command.
pub(crate) fn arguments(mut rest: &str) -> Option<Vec<(&str, &str)>> {
    let mut arguments = Vec::new();
    while !rest.trim().is_empty() {
        let (key, after) = Some(split_word(rest)).filter(|(key, _)| !key.is_empty())?;
        let value;
        (value, rest) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
            Some(quoted) if quoted.starts_with('"') => quoted[1..].split_once('"')?,
            Some(bare) => split_word(bare),
            None => ("", after),
        };
        arguments.push((key, value));
    }
    Some(arguments)
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(
        text.find(|letter: char| letter.is_whitespace() || "=\"".contains(letter)).unwrap_or(text.len()),
    )
}

/// How a position's letters lie on the board. Moves have the usual numbers either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Board {
    /// As pydraughts writes it: from square 32 down to 1, with the colours swapped, so that `W` moves first.
    Turned,
    /// From square 1 up to 32.
    Plain,
}

impl Board {
    pub const NAMES: [(&str, Self); 2] = [("turned", Self::Turned), ("plain", Self::Plain)];

    pub fn write(self, position: &Position) -> String {
        let letter = |Piece { colour, king }| {
            let letter = if (colour == Colour::Black) == (self == Self::Plain) { 'b' } else { 'w' };
            if king { letter.to_ascii_uppercase() } else { letter }
        };
        let mover = letter(Piece { colour: position.turn(), king: true });
        let squares = self.squares().into_iter().map(|square| position.piece_on(square).map_or('e', letter));
        [mover].into_iter().chain(squares).collect()
    }

    pub fn read(self, written: &str) -> Result<Position> {
        let letters = written.as_bytes();
        let is_square = |letter: &u8| b"bwBWe".contains(letter);
        if !matches!(letters, [b'B' | b'W', squares @ ..] if squares.len() == 32 && squares.iter().all(is_square))
        {
            return Err(Error::usage(format!(
                "{} is no position of English draughts, which is B or W and then 32 of b, w, B, W and e",
                quote(written)
            )));
        }
        let [black, white] = if self == Self::Plain { [b'B', b'W'] } else { [b'W', b'B'] };
        let side = |king: u8| {
            let own = self.squares().into_iter().zip(&letters[1..]);
            let own = own.filter(|(_, letter)| letter.eq_ignore_ascii_case(&king));
            let item = |(square, &letter)| format!("{}{square},", if letter == king { "K" } else { "" });
            own.map(item).collect::<String>()
        };
        let mover = if letters[0] == black { 'B' } else { 'W' };
        format!("{mover}:W{}:B{}", side(white), side(black)).parse()
    }

    fn squares(self) -> Vec<Square> {
        let mut squares: Vec<_> = Square::all().collect();
        if self == Self::Turned {
            squares.reverse();
        }
        squares
    }
}

/// A move's first and last squares, and then those that it takes, lowest first.
fn squares_of(chosen: Move) -> Vec<Square> {
    let mut taken: Vec<_> = chosen.captured().collect();
    taken.sort();
    chosen.path().take(1).chain(chosen.path().last()).chain(taken).collect()
}

pub(crate) fn write_move(chosen: Move) -> String {
    let squares: Vec<_> = squares_of(chosen).iter().map(Square::to_string).collect();
    squares.join(if squares.len() > 2 { "x" } else { "-" })
}

pub(crate) fn write_moves(moves: &[Move]) -> String {
    moves.iter().copied().map(write_move).collect::<Vec<_>>().join(" ")
}

/// Two paths that take the same pieces are written alike, and lead to the same position, so either will do. A path,
/// or its ends alone, is read too: no piece is taken on a square where its taker could land.
pub(crate) fn read_move(written: &str, legal: &[Move]) -> Result<Move> {
    let mut squares =
        written.split(['x', '-']).map(str::parse).collect::<Result<Vec<Square>>>().unwrap_or_default();
    squares.get_mut(2..).unwrap_or_default().sort();
    let named = legal.iter().copied().find(|&known| squares_of(known) == squares);
    named.map_or_else(|| Draughts::English.read_move(written, legal), Ok)
}

#[cfg(test)]
mod tests {
    use parlour_core::{Playing, random};

    use super::*;

    #[test]
    fn a_line_has_bare_values_quoted_values_and_flags() {
        let message = Message::parse(r#" pos  pos = Wbe moves="1-5 2=6" start empty="""#).unwrap();
        assert_eq!(message.command, "pos");
        assert_eq!(message.arguments, [("pos", "Wbe"), ("moves", "1-5 2=6"), ("start", ""), ("empty", "")]);
        for line in ["=", "pos =1", r#"pos moves="1-5"#, r#"pos "a""#, "a b==c"] {
            assert!(Message::parse(line).is_err(), "{line}");
        }
    }

    #[test]
    fn a_turned_board_is_what_pydraughts_sends() {
        let position = "W:W18,22,23,24,K3:B6,7,9,11,K30".parse().unwrap();
        assert_eq!(Board::Turned.write(&position), "BeeWeeeeebbbeeebeeeeeewewewweeBee");
        assert_eq!(Board::Plain.write(&position), "WeeWeebbebebeeeeeeweeewwweeeeeBee");
    }

    #[test]
    fn a_capture_is_known_by_its_ends_and_what_it_takes_in_any_order() {
        let game = Draughts::English;
        let legal = game.moves(&game.read_start("B:W6,7,14,15,22,23:BK2,K4").unwrap());
        let read = |written| read_move(written, &legal).map(|chosen| chosen.to_string());
        assert_eq!(read("2x27x23x7x15").unwrap(), "2x11x18x27");
        assert_eq!(read("02x27x06x14x23").unwrap(), "2x9x18x27");
        assert_eq!(read("2x9x18x25").unwrap(), "2x9x18x25");
        assert_eq!(read("2x2x6x7x14x15").unwrap(), "2x9x18x11x2");
        assert!(read("2x27").unwrap_err().to_string().contains("ambiguous"));
        assert!(read("2x27x6x15x23").is_err() && read("").is_err());
    }

    #[test]
    fn the_positions_and_moves_of_random_games_are_read_as_they_were_written() {
        let game = Draughts::English;
        for seed in 0..30 {
            let rng = &mut random::stream(seed, 0, 0);
            let mut playing = Playing::new(&game, game.start(rng));
            while playing.outcome().is_none() {
                let (position, legal) = (*playing.state().position(), playing.legal());
                for (_, board) in Board::NAMES {
                    assert_eq!(board.read(&board.write(&position)).unwrap(), position);
                }
                for &chosen in legal {
                    let read = read_move(&write_move(chosen), legal).unwrap();
                    assert_eq!(position.after(read), position.after(chosen));
                }
                playing.play(legal[random::below(rng, legal.len())]);
            }
        }
    }
}
