//! The names of games and agents. No agent is made, so no engine is started.
#![no_main]

use parlour_agents::player;
use parlour_core::draughts::Draughts;
use parlour_core::{Game, random};
use parlour_fuzz::dominoes;
use parlour_jobs::Context;

libfuzzer_sys::fuzz_target!(|name: &str| {
    let _ = name.parse().and_then(|spec| Draughts::from_spec(&spec));
    if let Ok(game) = dominoes(name) {
        assert_eq!(dominoes(&game.to_string()), Ok(game));
        let rng = &mut random::stream(0, 0, 0);
        game.playout(&game.start(rng), rng);
    }
    // A name may refer to a file, which must then be in the fuzzer's own folder.
    if !name.contains(['/', '\\', '~']) && !name.contains("..") {
        let context = Context::default();
        let _ = player(&Draughts::English, name, &context);
        let _ = player(&dominoes("dominoes:players=3").unwrap(), name, &context);
    }
});
