//! A round of self-play as parallel work.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use parlour_agents::Roster;
use parlour_core::{Game, Result};
use parlour_jobs::{Context, Stop, Task, Work};
use parlour_net::{Net, NetEvaluator, QuantisedNet, Samples};
use serde::{Deserialize, Serialize};

use crate::{SelfPlay, Settings};

/// What some games of self-play gave.
#[derive(Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoundResult {
    /// In the order of the games.
    pub samples: Samples,
    /// The simulations that were run.
    pub sims: u64,
}

/// A unit is a game.
struct Round<'a, G: Game> {
    selfplay: &'a SelfPlay<G>,
    net: &'a Net,
    quantised: Arc<QuantisedNet>,
}

impl<G: Roster> Work for Round<'_, G> {
    type Output = RoundResult;
    const ONE_WAVE: bool = true;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Self::Output> {
        let mut teachers =
            self.selfplay.teachers(NetEvaluator::new(self.quantised.clone()), Some(&self.quantised));
        move |numbers, stop| {
            let RoundResult { mut samples, mut sims } = RoundResult::default();
            for number in numbers {
                sims += self.selfplay.play_one(&mut teachers, number, &mut samples, stop)?.sims;
            }
            Ok(RoundResult { samples, sims })
        }
    }

    fn task(&self, context: &Context) -> Result<Option<Task>> {
        if !self.selfplay.can_travel() {
            return Ok(None);
        }
        let SelfPlay { game, settings, seed, .. } = self.selfplay;
        parlour_jobs::task(
            ("train", &game.to_string()),
            &(settings.at(0), seed, self.net.to_bytes()),
            [],
            context,
        )
        .map(Some)
    }
}

impl<G: Roster> SelfPlay<G> {
    /// Tables and rivals live on this machine, and keep the games here.
    pub(crate) fn can_travel(&self) -> bool {
        self.oracle.is_none() && self.rival.is_none()
    }

    /// Plays the games with these numbers in parallel.
    pub fn play(&self, net: &Net, games: Range<u64>, context: &Context) -> Result<RoundResult> {
        let (mut parts, mut sims) = (Vec::new(), 0);
        let round = Round { selfplay: self, net, quantised: QuantisedNet::new(net) };
        parlour_jobs::map(&round, games, context, |_, part| {
            parts.push(part.samples);
            sims += part.sims;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(RoundResult { samples: Samples::joined(parts.iter()), sims })
    }
}

/// Does a task of the kind `train`.
pub fn serve<G: Roster>(game: &G, task: &Task, context: &Context) -> Result<Vec<u8>> {
    let (settings, seed, net): (Settings, u64, Vec<u8>) = parlour_jobs::decode(&task.payload)?;
    let selfplay = &SelfPlay::for_game(game, settings, seed)?;
    let net = &Net::from_bytes(&net)?;
    net.check_game(game)?;
    parlour_jobs::serve(&Round { selfplay, net, quantised: QuantisedNet::new(net) }, task, context)
}
