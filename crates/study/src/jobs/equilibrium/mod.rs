//! The search for the strategy that nothing beats, in dominoes for two.

mod bounds;
mod older;
mod result;
mod run;
mod solver;
mod style;
mod worth;

use std::path::{Path, PathBuf};

use parlour_core::dominoes::Dominoes;
use parlour_core::{Error, Result};
use parlour_jobs::stored::Sources;
use parlour_jobs::{Context, Task};
use parlour_net::Net;
pub use result::EquilibriumResult;

use super::exploit::responding::Hands;
use super::exploit::two_handed;
use super::train::check_seconds;
use crate::prepared::Prepared;
use crate::{Job, Registry, Saved, StepRole};

const MAX_HAND: usize = 7;
/// The strategy's chances are rounded to 16 bits, which keeps the bounds about this far apart.
const MIN_GAP: f64 = 1e-7;

const EXAMPLES: &str = "\
Examples:
  parlour equilibrium dominoes:hand=3 --out runs/three --gap 0.0001
  parlour equilibrium dominoes:hand=5 --out runs/five --gap 0.003     (needs 13 GB of memory)
  parlour equilibrium dominoes --out runs/seven --seconds 120
  parlour match dominoes equilibrium:path=runs/seven greedy --games 10000";

/// Seek the dominoes strategy that nothing beats, or resume a search
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[command(after_help = EXAMPLES)]
pub struct EquilibriumSpec {
    /// Dominoes for two, with up to seven tiles
    pub game: String,
    /// The folder of the strategy, the report and the work to resume from
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Stop when the bounds on the leader's score are this far apart; 0.0001 is 0.01 points
    #[arg(long, value_name = "G")]
    pub gap: Option<f64>,
    /// Stop after solving for this long in all. Measuring the bounds is not counted
    #[arg(long, value_name = "N")]
    pub seconds: Option<f64>,
    /// Stop after this many iterations in all. The strategy then depends only on the seed
    #[arg(long, value_name = "N")]
    pub iterations: Option<u64>,
    /// Train this net further: a run's folder, its strategy file or a weights file. Up to five tiles, a table is
    /// solved without it
    #[arg(long, value_name = "DIR")]
    pub from: Option<PathBuf>,
    /// Sample the last bounds from this many hands in each seat [default: 50, 12 or 4, for a net of five to seven
    /// tiles]
    #[arg(long, value_name = "N")]
    pub hands: Option<u64>,
    /// Prove the last bounds over every hand, of up to five tiles [default: for a table, or up to four tiles]
    #[arg(long)]
    #[serde(default)]
    pub exact: bool,
    /// The seed of a net's games, and of sampled bounds
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
}

impl Job for EquilibriumSpec {
    type Result = Saved<EquilibriumResult>;
    const NAME: &str = "equilibrium";
    const TASKS: &[&str] = &[parlour_equilibrium::TASK];
    const STEP: StepRole = StepRole {
        player_file: Some(parlour_equilibrium::Strategy::FILE),
        reference_keys: &["from"],
        ..StepRole::PLAIN
    };

    fn prepare(&self, games: &Registry, context: &Context) -> Result<Prepared<Saved<EquilibriumResult>>> {
        let game = two_handed(&self.game, games)?;
        if game.hand_size() > MAX_HAND {
            let reason =
                format!("equilibrium is for hands of up to {MAX_HAND} tiles, not {}", game.hand_size());
            return Err(Error::usage(reason).about("game"));
        }
        self.check_end()?;
        self.hands(&game, 0, Measuring { is_last: true, has_table: false })?;
        let start = self.from.as_ref().map(|from| read_net(&game, from, context)).transpose();
        let (file, start) = start.map_err(|error| error.about("from"))?.unzip();
        let spec = Self { game: game.to_string(), ..self.clone() };
        let sources = Sources::default().and_files(file);
        Ok(Prepared::reading(sources.clone(), move |context| {
            run::run(&spec, &game, start, &sources, context)
        }))
    }

    fn serve(task: &Task, games: &Registry, _context: &Context) -> Result<Vec<u8>> {
        parlour_equilibrium::serve(&two_handed(&task.game, games)?, task)
    }
}

/// The file at `path` and its net, which may be that of a strategy.
pub(super) fn read_net(game: &Dominoes, path: &Path, context: &Context) -> Result<(PathBuf, Net)> {
    let (file, strategy) = parlour_agents::read_strategy(game, path, context)?;
    let is_table = || Error::usage(format!("{} holds a table, not a net", path.display()));
    Ok((file, strategy.net().ok_or_else(is_table)?.clone()))
}

/// The occasion of a measurement.
#[derive(Clone, Copy)]
struct Measuring {
    is_last: bool,
    has_table: bool,
}

impl EquilibriumSpec {
    /// Checks the keys that say when to stop.
    fn check_end(&self) -> Result<()> {
        if self.gap.is_none() && self.seconds.is_none() && self.iterations.is_none() {
            return Err(Error::usage("give --gap G, --seconds N or --iterations N, to say when to stop"));
        }
        if let Some(gap) = self.gap.filter(|gap| !(MIN_GAP..=1.0).contains(gap)) {
            return Err(Error::usage(format!("gap must be from {MIN_GAP} to 1, not {gap}")).about("gap"));
        }
        self.seconds.map_or(Ok(()), check_seconds)?;
        if self.iterations == Some(0) {
            return Err(Error::usage("iterations must be at least 1").about("iterations"));
        }
        Ok(())
    }

    /// The hands whose responses give the bounds after so many iterations. Each sample is a fresh one.
    fn hands(
        &self,
        game: &Dominoes,
        iterations: u64,
        Measuring { is_last, has_table }: Measuring,
    ) -> Result<Hands> {
        let seed = parlour_core::random::mix(self.seed) ^ iterations;
        let usual = game.hand_size().checked_sub(5).filter(|_| !has_table).map(|beyond| [50, 12, 4][beyond]);
        let count = match (self.hands, usual) {
            (Some(asked), Some(usual)) if !is_last => Some(asked.min(usual)),
            (asked, usual) => asked.or(usual),
        };
        let hands = count.map_or(Ok(Hands::All), |count| Hands::sampled(count, seed))?;
        if self.exact && is_last { Hands::all(game) } else { Ok(hands) }
    }
}
