//! How training uses threads, with the default settings, measurements, checkpoints and report.
//!
//! `cargo bench -p parlour-selfplay --bench scaling [-- SCALE]`

use std::time::Instant;

use cpu_time::{ProcessTime, ThreadTime};
use parlour_agents::{Roster, player};
use parlour_core::Result;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_jobs::Context;
use parlour_selfplay::{Length, Plan, SelfPlay, Settings, train};

const REPEATS: usize = 3;

fn run<G: Roster>(game: &G, games: u64) -> Result<()> {
    let (folder, context) = (tempfile::tempdir().expect("a temporary folder"), Context::default());
    let settings = Settings::defaults(game, &Default::default(), &context)?;
    let mut plan = Plan::new(SelfPlay::new(game, settings, 0), folder.path(), Length::Games(games));
    plan.opponents =
        game.opponents().iter().map(|name| player(game, name, &context)).collect::<Result<_>>()?;
    train(&plan, &context).map(drop)
}

/// The share of the CPU time that only one thread can do. A thread outside rayon's pool hands every parallel loop to
/// the pool and sleeps, so its own time is all the rest, and the cost of handing over.
fn serial_share<G: Roster>(game: &G, games: u64) -> Result<f64> {
    let (own, all) = (ThreadTime::now(), ProcessTime::now());
    run(game, games)?;
    Ok(own.elapsed().as_secs_f64() / all.elapsed().as_secs_f64())
}

fn seconds<G: Roster>(game: &G, games: u64, threads: u16) -> Result<f64> {
    let began = Instant::now();
    parlour_jobs::with_threads(Some(threads), || run(game, games)).map(|()| began.elapsed().as_secs_f64())
}

fn measure<G: Roster>(game: &G, games: u64) -> Result<()> {
    let share = 100.0 * serial_share(game, games)?;
    let ratio = |_| Ok(seconds(game, games, 1)? / seconds(game, games, 2)?);
    let mut ratios = (0..REPEATS).map(ratio).collect::<Result<Vec<_>>>()?;
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (ratios[0], ratios[REPEATS / 2], ratios[REPEATS - 1]);
    println!("{:8}  {games:7}  {share:15.1}%  {median:.2} ({least:.2} to {most:.2})", game.to_string());
    Ok(())
}

fn main() -> Result<()> {
    let scale = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1.0);
    // With more threads in this pool, the learner would run there too, and its serial part would go uncounted.
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("a pool of one thread");
    println!("Game        Games  On one thread only  Two threads over one");
    measure(&Draughts::English, (3072.0 * scale) as u64)?;
    measure(&Dominoes::default(), (131_072.0 * scale) as u64)
}
