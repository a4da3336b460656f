//! The rules of Connect Four, and how a net sees it.

use std::borrow::Cow;
use std::fmt;

use parlour_core::random::{Rng, mix};
use parlour_core::{Encode, Encoding, Game, Inputs, Outcome, Result, Seat, Symmetry, ones};

const COLUMNS: u8 = 7;
const ROWS: u8 = 6;
/// A column takes one bit more than it has rows, so that no line runs from one column's top into the next.
const STRIDE: u8 = ROWS + 1;
const BITS: usize = (COLUMNS * STRIDE) as usize;

#[derive(Clone, Copy)]
pub struct ConnectFour;

#[derive(Clone, Default)]
pub struct Board {
    discs: [u64; 2],
    turn: Seat,
}

impl Board {
    /// The bit that a disc dropped in `column`, from 1 to 7, would take, unless the column is full.
    fn landing(&self, column: u8) -> Option<u8> {
        let bottom = (column - 1) * STRIDE;
        let height = ((self.discs[0] | self.discs[1]) >> bottom).trailing_ones() as u8;
        (height < ROWS).then_some(bottom + height)
    }
}

fn has_four(discs: u64) -> bool {
    [1, STRIDE - 1, STRIDE, STRIDE + 1].into_iter().any(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

impl fmt::Display for ConnectFour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("connect-four")
    }
}

impl Game for ConnectFour {
    type State = Board;
    type View = Board;
    /// The column, from 1 to 7.
    type Move = u8;

    fn has_hidden_information(&self) -> bool {
        false
    }

    fn start(&self, _rng: &mut Rng) -> Board {
        Board::default()
    }

    fn to_move(&self, board: &Board) -> Seat {
        board.turn
    }

    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let last = 1 - board.turn;
        let is_full = (board.discs[0] | board.discs[1]).count_ones() == u32::from(COLUMNS * ROWS);
        if has_four(board.discs[last]) {
            Some(Outcome::won_by(last))
        } else {
            is_full.then_some(Outcome::DRAW)
        }
    }

    fn legal_moves(&self, board: &Board, moves: &mut Vec<u8>) {
        moves.clear();
        moves.extend((1..=COLUMNS).filter(|&column| board.landing(column).is_some()));
    }

    fn play(&self, board: &mut Board, column: u8) {
        board.discs[board.turn] |= board.landing(column).map_or(0, |bit| 1 << bit);
        board.turn = 1 - board.turn;
    }

    fn view<'a>(&self, board: &'a Board, _seat: Seat) -> Cow<'a, Board> {
        Cow::Borrowed(board)
    }

    fn sampler(&self, board: &Board) -> impl Fn(&mut Rng) -> Board {
        move |_| board.clone()
    }

    fn transposition_key(&self, board: &Board) -> Option<u64> {
        Some(mix(mix(board.discs[0]) ^ board.discs[1]))
    }

    /// Every game starts from the empty board, so there is nothing to write or read.
    fn write_start(&self, _board: &Board) -> String {
        String::new()
    }

    fn read_start(&self, _text: &str) -> Result<Board> {
        Ok(Board::default())
    }
}

impl Encode for ConnectFour {
    fn encoding(&self) -> Encoding {
        Encoding {
            // The mover's discs, and then the other seat's.
            inputs: 2 * BITS,
            // Where the disc lands, and then whether it would make four there for either seat.
            move_features: BITS + 4,
            features_per_move: 2,
        }
    }

    /// The board's mirror image.
    fn symmetries(&self) -> Vec<Symmetry> {
        let stride = usize::from(STRIDE);
        let mirrored = |bit: usize| BITS - stride - bit / stride * stride + bit % stride;
        let inputs = (0..2 * BITS).map(|input| input / BITS * BITS + mirrored(input % BITS)).collect();
        let features = (0..BITS).map(mirrored).chain(BITS..BITS + 4).collect();
        vec![Symmetry { inputs, features }]
    }

    fn encode(&self, board: &Board, moves: &[u8], inputs: &mut Inputs<'_>, features: &mut Vec<u16>) {
        let [own, other] = [board.discs[board.turn], board.discs[1 - board.turn]];
        for bit in moves.iter().filter_map(|&column| board.landing(column)) {
            let [wins, blocks] = [own, other].map(|discs| u16::from(has_four(discs | 1 << bit)));
            features.extend([u16::from(bit), BITS as u16 + 2 * wins + blocks]);
        }
        ones(own).for_each(|bit| inputs.set(bit as usize));
        ones(other).for_each(|bit| inputs.set(BITS + bit as usize));
    }
}
