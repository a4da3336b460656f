//! Studying the huff: what an agent does about captures, and an agent that never neglects one.

use parlour_core::draughts::{Draughts, Move, MoveKind, State};
use parlour_core::random::Rng;
use parlour_core::{Agent, Analysis, Clock, Player, Result, Turn};

use crate::Situations;

pub(crate) const SITUATIONS: Situations<Draughts> = Situations {
    names: &[
        ("When it can capture", &["captures in full", "neglects or stops short"]),
        ("When it must answer", &["huff", "compel", "stand"]),
    ],
    classify,
};

fn classify(state: &State, chosen: Move) -> Option<(usize, usize)> {
    const CAN_CAPTURE: usize = 0;
    const MUST_ANSWER: usize = 1;
    match chosen.kind() {
        MoveKind::Huff => Some((MUST_ANSWER, 0)),
        MoveKind::Compel => Some((MUST_ANSWER, 1)),
        MoveKind::Stand => Some((MUST_ANSWER, 2)),
        _ => (state.position().can_capture() && !state.is_compelled())
            .then(|| (CAN_CAPTURE, state.is_offence(chosen).into())),
    }
}

/// `player`, offered only the moves that English rules allow. It still answers its opponent's neglect.
pub(crate) fn without_neglect(player: Player<Draughts>) -> Player<Draughts> {
    let name = player.name().to_owned();
    Player::new(&name, move || WithoutNeglect(player.agent()))
}

struct WithoutNeglect(Box<dyn Agent<Draughts>>);

fn narrowed<T>(turn: &Turn<'_, Draughts>, ask: impl FnOnce(&Turn<'_, Draughts>) -> T) -> T {
    let sound: Vec<_> = turn.legal.iter().copied().filter(|&choice| !turn.view.is_offence(choice)).collect();
    ask(&Turn { legal: if sound.is_empty() { turn.legal } else { &sound }, ..*turn })
}

impl Agent<Draughts> for WithoutNeglect {
    fn reset(&mut self) {
        self.0.reset();
    }

    fn set_clock(&mut self, clock: &Clock) {
        self.0.set_clock(clock);
    }

    fn choose(&mut self, turn: &Turn<'_, Draughts>, rng: &mut Rng) -> Result<Move> {
        narrowed(turn, |turn| self.0.choose(turn, rng))
    }

    fn analyse(&mut self, turn: &Turn<'_, Draughts>, rng: &mut Rng) -> Result<Analysis<Move>> {
        narrowed(turn, |turn| self.0.analyse(turn, rng))
    }

    fn line(&mut self, turn: &Turn<'_, Draughts>, first: Move) -> Vec<Move> {
        narrowed(turn, |turn| self.0.line(turn, first))
    }
}
