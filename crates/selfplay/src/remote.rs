//! A round that a cluster plays while this machine gets on with learning.

use std::ops::Range;
use std::thread::{self, JoinHandle};

use parlour_agents::Roster;
use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_net::Net;

use crate::{RoundResult, SelfPlay};

pub(crate) struct RemoteRound {
    pub games: Range<u64>,
    waiter: Option<JoinHandle<Result<RoundResult>>>,
}

impl RemoteRound {
    pub fn start<G: Roster>(
        selfplay: &SelfPlay<G>,
        net: Net,
        games: Range<u64>,
        context: &Context,
    ) -> Result<Self> {
        let selfplay = selfplay.clone();
        let numbers = games.clone();
        let context = context.clone();
        let waiter = thread::Builder::new().spawn(move || selfplay.play(&net, numbers, &context));
        let waiter = waiter.map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
        Ok(Self { games, waiter: Some(waiter) })
    }

    /// Waits for the round to end.
    pub fn finish(mut self) -> Result<RoundResult> {
        let waiter = self.waiter.take().expect("a round is finished only once");
        waiter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// The cluster may belong to a calling program, which must not be called after the job has returned.
impl Drop for RemoteRound {
    fn drop(&mut self) {
        drop(self.waiter.take().map(JoinHandle::join));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Condvar, Mutex};
    use std::time::Duration;

    use parlour_core::dominoes::Dominoes;
    use parlour_jobs::{Cluster, Task};
    use serde_json::json;

    use super::*;
    use crate::{Length, Plan, Settings, train};

    /// Holds each round back until the next has arrived too, or the last.
    #[derive(Default)]
    struct Patient {
        games_asked: Mutex<u64>,
        changed: Condvar,
    }

    impl Cluster for Patient {
        fn slots(&self) -> usize {
            3
        }

        fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
            let (end, mut asked) = (tasks[tasks.len() - 1].units.end, self.games_asked.lock().unwrap());
            *asked = end.max(*asked);
            self.changed.notify_all();
            let is_alone = |asked: &mut u64| *asked == end && end < 100;
            let waited = self.changed.wait_timeout_while(asked, Duration::from_secs(60), is_alone).unwrap().1;
            assert!(!waited.timed_out(), "the round after game {end} did not overlap the one before");
            tasks.iter().map(|task| crate::serve(&Dominoes::default(), task, &Context::default())).collect()
        }
    }

    #[test]
    fn rounds_on_a_cluster_overlap_and_give_the_weights_of_one_machine() {
        let mut on_cluster = Context::default();
        on_cluster.cluster = Some(Arc::new(Patient::default()));
        let [local, remote] = [Context::default(), on_cluster].map(|context| {
            let folder = tempfile::tempdir().unwrap();
            let game = Dominoes::default();
            let mut settings = Settings { batch: 100, ..Settings::generic(&game) };
            settings.change("round_games", &json!([[0, 16], [40, 20]])).unwrap();
            settings.change("layers", &json!([[0, 1], [30, 2]])).unwrap();
            let plan = Plan::new(SelfPlay::new(&game, settings, 0), folder.path(), Length::Games(100));
            train(&plan, &context).unwrap().net
        });
        assert!(local == remote && local.layers() == 2);
    }
}
