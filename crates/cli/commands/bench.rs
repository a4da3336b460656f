//! `parlour bench`.

use std::hint::black_box;

use cpu_time::ProcessTime;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::{Draughts, State};
use parlour_core::{Budget, Context, Error, Game, Playing, Result, random};
use parlour_mcts::{Playouts, Searcher, Tuning};
use parlour_report::{Cell, Section, Table};
use parlour_selfplay::{SelfPlay, Settings, Trainer};
use serde_json::Map;

use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The least CPU seconds to spend on each rate
    #[arg(long, value_name = "N", default_value_t = 2.0)]
    seconds: f64,
    /// The depth of the perft
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=14))]
    depth: u32,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    if !(0.0..=3600.0).contains(&args.seconds) {
        return Err(Error::usage(format!("seconds must be from 0 to 3600, not {}", args.seconds)));
    }
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let one_thread = one_thread.map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
    let (mut json, mut table) =
        (Map::new(), Table::new("On one thread", ["Measure", "Unit", "Per CPU second"]));
    for (key, unit, rate) in one_thread.install(|| rates(args, context))? {
        json.insert(key.into(), rate.into());
        table.row([key.into(), unit.into(), Cell::count(rate)]);
    }
    Ok(Output::of(json.into(), vec![Section::new("Rates").table(table)]))
}

fn rates(args: &Args, context: &Context) -> Result<[(&'static str, &'static str, u64); 5]> {
    const PLAYOUTS: u64 = 1000;
    // The same as OpenSpiel's search is timed with.
    const SIMS: u32 = 1000;
    let rate = |work: &mut dyn FnMut() -> Result<u64>| {
        let (began, mut done) = (ProcessTime::now(), 0);
        while done == 0 || began.elapsed().as_secs_f64() < args.seconds {
            context.check_stop()?;
            done += work()?;
        }
        Ok((done as f64 / began.elapsed().as_secs_f64().max(1e-9)) as u64)
    };
    let (draughts, dominoes, rng) =
        (Draughts::English, Dominoes::default(), &mut random::stream(args.seed, 0, 0));
    let opening = Playing::new(&draughts, State::default());
    let mut searcher = Searcher::new(Playouts, Tuning::PLAYOUTS, Budget::Count(SIMS));
    let selfplay = SelfPlay::new(&draughts, Settings::defaults::<Draughts>(), args.seed);
    let mut trainer = Trainer::new(&selfplay, None);
    // Learning lags play by a round, so every timed round has its share of both.
    trainer.round(&selfplay, selfplay.settings.round_games, context)?;
    let mut train = || {
        let before = trainer.totals().sims;
        trainer
            .round(&selfplay, selfplay.settings.round_games, context)
            .map(|()| trainer.totals().sims - before)
    };
    fn playouts<G: Game>(game: &G, rng: &mut random::Rng) -> Result<u64> {
        for _ in 0..PLAYOUTS {
            black_box(game.playout(&game.start(rng), rng));
        }
        Ok(PLAYOUTS)
    }
    Ok([
        (
            "draughts_perft",
            "leaves",
            rate(&mut || Ok(draughts.perft(black_box(opening.state()), args.depth)))?,
        ),
        ("draughts_playouts", "games", rate(&mut || playouts(&draughts, rng))?),
        (
            "draughts_mcts_sims",
            "simulations",
            rate(&mut || opening.ask(&mut searcher, rng).map(|_| SIMS.into()))?,
        ),
        ("draughts_selfplay_sims", "simulations", rate(&mut train)?),
        ("dominoes_playouts", "games", rate(&mut || playouts(&dominoes, rng))?),
    ])
}
