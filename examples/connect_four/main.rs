//! The whole of parlour for a game that it does not know: see docs/your-own-game.md.
//!
//! `cargo run --release --example connect_four -- run examples/connect_four/study.toml`

mod game;

impl parlour::Roster for game::ConnectFour {}

fn main() -> std::process::ExitCode {
    parlour::main(parlour::Registry::empty().with(game::ConnectFour))
}

#[test]
fn the_rules_keep_their_promises() {
    parlour_core::check_rules(&game::ConnectFour, 200).unwrap();
}
