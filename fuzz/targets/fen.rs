//! Positions and deals, each with typed moves after a `#`.
#![no_main]

use parlour_core::draughts::{Draughts, Position};
use parlour_core::{Game, random};
use parlour_fuzz::dominoes;

fn read<G: Game>(game: &G, start: &str, moves: &str) {
    let Ok(mut state) = game.read_start(start) else { return };
    let written = game.write_start(&state);
    assert_eq!(game.write_start(&game.read_start(&written).unwrap()), written);
    if game.play_written(&mut state, moves).is_ok() {
        game.playout(&state, &mut random::stream(0, 0, 0));
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (start, moves) = text.split_once('#').unwrap_or((text, ""));
    if let Ok(position) = start.parse::<Position>() {
        assert_eq!(Position::read_fen(&position.to_string()).unwrap(), (position, Vec::new()));
    }
    read(&Draughts::English, start, moves);
    read(&Draughts::Household, start, moves);
    read(&dominoes("dominoes:hand=2").unwrap(), start, moves);
    read(&dominoes("dominoes:hand=9,players=3,draw=yes").unwrap(), start, moves);
});
