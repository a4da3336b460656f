//! Playing pairs on other machines.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::time::Instant;

use parlour_core::{Cluster, Context, Error, Game, Player, Result, Task};
use serde::{Deserialize, Serialize};

use crate::contest::{Contest, Plan};
use crate::pair::Pair;
use crate::threads;

const TASKS_A_SLOT: u64 = 4;
const TASK_SECONDS: f64 = 0.7;
/// Bounds the memory of a wave, and how far past a test's decision it can run.
const LARGEST_WAVE: u64 = 200_000;
const LARGEST_FILE: u64 = 1 << 30;

/// Some pairs of a match or a tournament, as a worker gets them in a [`Task`] of the kind `match`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shard {
    version: String,
    plan: Plan,
    numbers: Range<u64>,
}

impl Shard {
    /// Reads a task's payload.
    pub fn decode(payload: &[u8]) -> Result<Self> {
        let ours = env!("CARGO_PKG_VERSION");
        let shard = postcard::from_bytes::<Self>(payload).ok().filter(|shard| shard.version == ours);
        shard
            .ok_or_else(|| Error::failure(format!("this worker's parlour {ours} cannot read the match task")))
    }

    /// The name of the game.
    pub fn game(&self) -> &str {
        &self.plan.game
    }

    /// Plays the pairs between the players that `player` makes from their names, and returns the task's result.
    pub fn play<G: Game>(
        self,
        game: &G,
        player: impl Fn(&str) -> Result<Player<G>>,
        context: &Context,
    ) -> Result<Vec<u8>> {
        let players = self.plan.players.iter().map(|name| player(name)).collect::<Result<_>>()?;
        let contest = Contest { game: game.clone(), players, plan: self.plan };
        let mut all = Vec::new();
        threads::play(&contest, self.numbers, context, |pairs| {
            all.extend(pairs);
            Ok(ControlFlow::Continue(()))
        })?;
        encode(&all)
    }
}

/// Gives `take` the pairs of `numbers` in order, until it breaks.
pub(crate) fn play<G: Game>(
    contest: &Contest<G>,
    mut numbers: Range<u64>,
    cluster: &dyn Cluster,
    context: &Context,
    mut take: impl FnMut(Vec<Pair>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let files = read_files(&contest.players, context)?;
    let most_tasks = TASKS_A_SLOT * cluster.slots().max(1) as u64;
    let mut size = 1;
    while !numbers.is_empty() {
        context.check_stop()?;
        size = size.min((numbers.end - numbers.start).min(LARGEST_WAVE).div_ceil(most_tasks));
        let end = numbers.end.min(numbers.start + size * most_tasks);
        let shards: Vec<_> =
            (numbers.start..end).step_by(size as usize).map(|at| at..end.min(at + size)).collect();
        let task = |numbers: &Range<u64>| {
            let version = env!("CARGO_PKG_VERSION").into();
            let payload = encode(&Shard { version, plan: contest.plan.clone(), numbers: numbers.clone() })?;
            Ok(Task { kind: "match".into(), payload, files: files.clone() })
        };
        let began = Instant::now();
        let mut results = cluster.run(shards.iter().map(task).collect::<Result<_>>()?)?.into_iter();
        let seconds_a_task = began.elapsed().as_secs_f64() / TASKS_A_SLOT as f64;
        for shard in shards {
            let pairs = results.next().and_then(|bytes| postcard::from_bytes::<Vec<Pair>>(&bytes).ok());
            let pairs = pairs.filter(|pairs| pairs.len() as u64 == shard.end - shard.start);
            if take(pairs.ok_or_else(|| Error::failure("a worker's games cannot be read"))?)?.is_break() {
                return Ok(());
            }
        }
        size = (size as f64 * (TASK_SECONDS / seconds_a_task).min(32.0)).ceil().max(1.0) as u64;
        numbers.start = end;
    }
    Ok(())
}

/// The contents of every file that the players' names refer to.
pub(crate) fn read_files<G: Game>(
    players: &[Player<G>],
    context: &Context,
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let paths = players.iter().flat_map(Player::files);
    paths.map(|path| Ok((path.clone(), context.read(path, LARGEST_FILE)?))).collect()
}

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(|cause| Error::failure(format!("cannot encode games: {cause}")))
}
