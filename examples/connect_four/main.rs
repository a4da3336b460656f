//! A game that parlour does not know, with no change to any of its crates: see docs/your-own-game.md.
//!
//! `cargo run --release --example connect_four`

mod game;
mod study;

fn main() -> parlour_core::Result<()> {
    let (duel, report) = study::study(&game::ConnectFour, 20_000, "results/scratch/connect-four".as_ref())?;
    println!("{}\nThe report is {}", duel.section(), report.display());
    Ok(())
}
