//! How a net sees draughts. docs/nets.md lists the inputs and features.

use super::square::{SHIFTS, Square, shift};
use super::{Colour, Draughts, Move, MoveKind, Position, State};
use crate::{Encode, Encoding, Inputs, Seat};

const PIECE_COUNT: usize = 0;
const LEAD: usize = PIECE_COUNT + 12;
const OWN_SAFE_STEPS: usize = LEAD + 9;
const OTHER_SAFE_STEPS: usize = OWN_SAFE_STEPS + 8;
const OPPOSITION: usize = OTHER_SAFE_STEPS + 8;
const CAN_CAPTURE: usize = OPPOSITION + 1;
const THREATENED: usize = CAN_CAPTURE + 1;
const ANSWERING: usize = THREATENED + 1;
const COMPELLED: usize = ANSWERING + 1;

const HUFFED_SQUARE: u16 = 128;
const NO_SQUARE: u16 = HUFFED_SQUARE + 32;
const NATURE: u16 = NO_SQUARE + 1;

#[derive(Clone, Copy)]
enum Nature {
    SafeStep,
    Sacrifice,
    Threat,
    SingleCapture,
    MultipleCapture,
    Neglect,
    ShortCapture,
    Huff,
    Compel,
    Stand,
}

impl Position {
    /// The bits of a net's inputs for this position, when no answer is due.
    #[inline(always)]
    pub fn inputs(&self) -> [u64; 3] {
        let [men, kings, other_men, other_kings] = self.from_mover();
        let (own, other) = (self.mine.count_ones() as usize, self.theirs.count_ones() as usize);
        let passed = self.passed();
        // Who has "the move" is a parity, which a net cannot work out from single squares.
        let opposition = ((men | kings | other_men | other_kings) & 0x0f0f_0f0f).count_ones() & 1;
        let summary = 1 << (PIECE_COUNT + ((own + other).max(1) - 1) / 2)
            | 1 << (LEAD + (4 + own).saturating_sub(other).min(8))
            | 1 << (OWN_SAFE_STEPS + self.safe_steps().min(7))
            | 1 << (OTHER_SAFE_STEPS + passed.safe_steps().min(7))
            | u64::from(opposition) << OPPOSITION
            | u64::from(self.can_capture()) << CAN_CAPTURE
            | u64::from(passed.can_capture()) << THREATENED;
        let word = |men: u32, kings: u32| u64::from(men) | u64::from(kings) << 32;
        [word(men, kings), word(other_men, other_kings), summary]
    }

    /// The number of steps after which the piece that moved cannot be leaped.
    #[inline(always)]
    fn safe_steps(&self) -> usize {
        let (enemy, empty) = (self.passed(), self.empty());
        let reach = |direction| shift(enemy.facing(direction), direction);
        let attacked = [reach(0), reach(1), reach(2), reach(3)];
        let open = |direction: usize| attacked[direction] & shift(empty, direction ^ 2);
        let exposed = open(0) | open(1) | open(2) | open(3);
        // An enemy straight ahead lands on the square just left.
        let safe = |direction| {
            shift(self.facing(direction), direction) & empty & !(exposed | attacked[direction ^ 2])
        };
        (safe(0).count_ones() + safe(1).count_ones() + safe(2).count_ones() + safe(3).count_ones()) as usize
    }
}

impl Encode for Draughts {
    #[inline(always)]
    fn encoding(&self) -> Encoding {
        let move_features = NATURE as usize + Nature::Stand as usize + 1;
        Encoding { inputs: 128 + COMPELLED + 1, move_features, features_per_move: 2 }
    }

    #[inline(always)]
    fn encode(&self, state: &State, moves: &[Move], inputs: &mut Inputs<'_>, features: &mut Vec<u16>) {
        let position = state.position();
        for &chosen in moves {
            features
                .extend([geometry(position.turn(), chosen), NATURE + nature(*self, state, chosen) as u16]);
        }
        let [own, other, summary] = position.inputs();
        let huff =
            u64::from(state.offence().is_some()) << ANSWERING | u64::from(state.is_compelled()) << COMPELLED;
        inputs.set_bits(0, own);
        inputs.set_bits(64, other);
        inputs.set_bits(128, summary | huff);
    }

    fn quiet_plies(&self, state: &State) -> usize {
        state.quiet_plies()
    }

    fn leader(&self, state: &State) -> Option<Seat> {
        let [black, white] =
            [Colour::Black, Colour::White].map(|colour| state.position().pieces(colour).count_ones());
        (black != white).then_some(Seat::from(white > black))
    }
}

/// The square and direction in which a move starts, as the mover sees the board.
#[inline(always)]
fn geometry(turn: Colour, chosen: Move) -> u16 {
    let turned = u16::from(turn == Colour::White);
    let square = u16::from(Square::at_place(chosen.first_place()).number() - 1) ^ (31 * turned);
    let by = chosen.last_place() as i32 - chosen.first_place() as i32;
    let stepped = usize::from(by.abs() == SHIFTS[1]) + 2 * usize::from(by < 0);
    match chosen.kind() {
        MoveKind::Step | MoveKind::Capture => {
            square * 4 + (chosen.directions().next().unwrap_or(stepped) as u16 ^ (2 * turned))
        }
        MoveKind::Huff => HUFFED_SQUARE + square,
        MoveKind::Compel | MoveKind::Stand => NO_SQUARE,
    }
}

#[inline(always)]
fn nature(rules: Draughts, state: &State, chosen: Move) -> Nature {
    let offence = rules == Draughts::Household && state.is_offence(chosen);
    match chosen.kind() {
        MoveKind::Step if offence => Nature::Neglect,
        MoveKind::Step => {
            let next = state.position().after(chosen);
            let quiet = if next.passed().can_capture() { Nature::Threat } else { Nature::SafeStep };
            if next.can_capture() { Nature::Sacrifice } else { quiet }
        }
        MoveKind::Capture if offence => Nature::ShortCapture,
        MoveKind::Capture if chosen.directions().nth(1).is_some() => Nature::MultipleCapture,
        MoveKind::Capture => Nature::SingleCapture,
        MoveKind::Huff => Nature::Huff,
        MoveKind::Compel => Nature::Compel,
        MoveKind::Stand => Nature::Stand,
    }
}
