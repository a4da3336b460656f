//! The rates of the built-in games.

use std::hint::black_box;

use cpu_time::ProcessTime;
use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::{Draughts, State};
use parlour_core::{Budget, Error, Game, Playing, Result, random};
use parlour_jobs::Context;
use parlour_jobs::stored::Sources;
use parlour_mcts::{Playouts, Searcher, Tuning};
use parlour_report::{Cell, Section, Table};
use parlour_selfplay::{SelfPlay, Settings, Trainer};

use crate::prepared::Prepared;
use crate::{Job, Output, Present, Registry};

/// Measure rates per CPU second on one thread
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BenchSpec {
    /// The minimum CPU seconds to spend on each rate [default: 2]
    #[arg(long, value_name = "N")]
    pub seconds: Option<f64>,
    /// The depth of the perft [default: 12]
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
}

/// The rate of each measure.
pub struct BenchResult(Vec<Rate>);

struct Rate {
    name: &'static str,
    unit: &'static str,
    per_second: u64,
}

impl Job for BenchSpec {
    type Result = BenchResult;
    const NAME: &str = "bench";

    fn prepare(&self, _games: &Registry, _context: &Context) -> Result<Prepared<BenchResult>> {
        let seconds = self.seconds.unwrap_or(2.0);
        let depth = self.depth.unwrap_or(12);
        let seed = self.seed;
        if !(0.0..=3600.0).contains(&seconds) || !(1..=14).contains(&depth) {
            return Err(Error::usage(format!(
                "seconds must be from 0 to 3600 and depth from 1 to 14, not {seconds} and {depth}"
            )));
        }
        Ok(Prepared::reading(Sources::default(), move |context| {
            parlour_jobs::with_threads(Some(1), || rates(seconds, depth, seed, context))
        }))
    }
}

impl Present for BenchResult {
    fn output(&self) -> Output {
        let mut table = Table::new("On one thread", ["Measure", "Unit", "Per CPU second"]);
        for rate in &self.0 {
            table.row([rate.name.into(), rate.unit.into(), Cell::count(rate.per_second)]);
        }
        let json = self.0.iter().map(|rate| (rate.name, rate.per_second)).collect();
        Output::of(json, vec![Section::new("Rates").table(table)])
    }
}

fn rates(seconds: f64, depth: u32, seed: u64, context: &Context) -> Result<BenchResult> {
    // The same as OpenSpiel's search is timed with.
    const SIMS: u32 = 1000;
    let rate = |name, unit, work: &mut dyn FnMut() -> Result<u64>| {
        let (began, mut done) = (ProcessTime::now(), 0);
        while done == 0 || began.elapsed().as_secs_f64() < seconds {
            context.check_stop()?;
            done += work()?;
        }
        let per_second = (done as f64 / began.elapsed().as_secs_f64().max(1e-9)) as u64;
        Ok(Rate { name, unit, per_second })
    };
    let (draughts, dominoes) = (Draughts::English, Dominoes::default());
    let rng = &mut random::stream(seed, 0, 0);
    let opening = Playing::new(&draughts, State::default());
    let mut searcher = Searcher::new(Playouts, Tuning::PLAYOUTS, Budget::Count(SIMS));
    let selfplay = SelfPlay::new(&draughts, timed_settings(&draughts), seed);
    let mut trainer = Trainer::new(&selfplay, None);
    // Learning lags play by a round, so every timed round has its share of both.
    trainer.round(&selfplay, selfplay.settings.round_games, context)?;
    let mut train = || {
        let before = trainer.totals().sims;
        trainer.round(&selfplay, selfplay.settings.round_games, context)?;
        Ok(trainer.totals().sims - before)
    };
    Ok(BenchResult(vec![
        rate("draughts_perft", "leaves", &mut || Ok(draughts.perft(black_box(opening.state()), depth)))?,
        rate("draughts_playouts", "games", &mut || Ok(playouts(&draughts, rng)))?,
        rate("draughts_mcts_sims", "simulations", &mut || {
            opening.ask(&mut searcher, rng).map(|_| SIMS.into())
        })?,
        rate("draughts_selfplay_sims", "simulations", &mut train)?,
        rate("dominoes_playouts", "games", &mut || Ok(playouts(&dominoes, rng)))?,
    ]))
}

/// The tree search as the teacher. These stay as they are, so that the rate can be compared between releases.
fn timed_settings(game: &Draughts) -> Settings {
    let mut settings = Settings::generic(game).at(0);
    settings.hidden = 128;
    settings.sims = 32;
    settings.value_scale = 20.0;
    settings.noise = 1.0;
    settings.opening_plies = 7;
    settings.lambda = 0.93;
    settings.buffer = 150_000;
    settings.reuse = 2.0;
    settings.learning_rate = 0.003;
    settings.weight_decay = 0.01;
    settings.policy_weight = 0.15;
    settings
}

/// Plays some games at random, and returns how many.
fn playouts<G: Game>(game: &G, rng: &mut random::Rng) -> u64 {
    const PLAYOUTS: u64 = 1000;
    for _ in 0..PLAYOUTS {
        black_box(game.playout(&game.start(rng), rng));
    }
    PLAYOUTS
}
