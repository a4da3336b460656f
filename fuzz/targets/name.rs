//! The names of games and agents. No agent is made, so no engine is started.
#![no_main]

use parlour_core::{AnyGame, Game, random, with_game};
use parlour_jobs::Context;

libfuzzer_sys::fuzz_target!(|name: &str| {
    if let Ok(any) = name.parse::<AnyGame>() {
        assert_eq!(any.to_string().parse(), Ok(any));
        let rng = &mut random::stream(0, 0, 0);
        with_game!(any, game => game.playout(&game.start(rng), rng));
    }
    // A name may refer to a file, which must then be in the fuzzer's own folder.
    if !name.contains(['/', '\\', '~']) && !name.contains("..") {
        for game in ["draughts", "dominoes:players=3"] {
            let context = Context::default();
            with_game!(game.parse::<AnyGame>().unwrap(), game => drop(parlour_agents::player(&game, name, &context)));
        }
    }
});
