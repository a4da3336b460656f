//! Self-play for a trainer outside parlour, with our net or its own.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex, PoisonError};

use parlour_agents::{BatchedEvaluator, Batcher, Roster};
use parlour_core::{Error, Game, Result};
use parlour_jobs::{Context, Stop, Work};
use parlour_mcts::Evaluator;
use parlour_net::{Net, NetEvaluator, QuantisedNet, SampleArrays, Samples};
use serde::{Deserialize, Serialize};

use crate::episode::Source;
use crate::{SelfPlay, Teacher};

/// What guides the games.
pub enum Guide {
    /// A net of parlour's.
    Net(Net),
    /// The caller's net.
    Batched {
        /// What gathers its questions.
        batcher: Arc<Batcher>,
        /// The games that each thread keeps in progress to fill its batches.
        games_at_once: usize,
    },
}

/// The samples of the games that finished.
#[non_exhaustive]
pub struct Exported {
    /// In the order of the games.
    pub samples: SampleArrays,
    /// One for each sample.
    pub sources: Vec<Source>,
    /// What ended the work before all the games were played.
    pub failure: Option<Error>,
}

/// What some of the games gave.
#[derive(Default, Serialize, Deserialize)]
struct Part {
    samples: Samples,
    sources: Vec<Source>,
}

struct Export<'a, G: Game, F> {
    selfplay: &'a SelfPlay<G>,
    evaluator: F,
    net: Option<Arc<QuantisedNet>>,
    games_at_once: usize,
    salvaged: Mutex<Vec<Part>>,
}

impl<G: Roster, E: Evaluator<G>, F: Fn() -> E + Sync> Work for Export<'_, G, F> {
    type Output = Part;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Part> {
        let mut teachers = self.selfplay.teachers((self.evaluator)(), self.net.as_ref());
        move |numbers, stop| {
            let mut part = Part::default();
            for number in numbers {
                let played = self.selfplay.play_one(&mut teachers, number, &mut part.samples, stop)?;
                part.sources.extend(played.sources(&self.selfplay.game, number));
            }
            Ok(part)
        }
    }

    fn workers_a_thread(&self) -> usize {
        self.games_at_once
    }

    fn salvage(&self, _numbers: Range<u64>, part: Part) {
        self.salvaged.lock().unwrap_or_else(PoisonError::into_inner).push(part);
    }
}

impl<G: Roster> SelfPlay<G> {
    /// Plays so many games on this machine's threads, and tells where each sample comes from.
    pub fn export(&self, guide: &Guide, games: u64, context: &Context) -> Result<Exported> {
        match guide {
            Guide::Net(net) => {
                let net = QuantisedNet::new(net);
                Ok(self.export_with(|| NetEvaluator::new(net.clone()), Some(net.clone()), 1, games, context))
            }
            Guide::Batched { .. } if self.settings.teacher == Teacher::AlphaBeta => Err(Error::usage(
                "the teacher alphabeta needs a weights file; a function has search and rollouts",
            )),
            Guide::Batched { batcher, games_at_once } => {
                let evaluator = || BatchedEvaluator::new(batcher.clone(), self.settings.sims);
                Ok(self.export_with(evaluator, None, *games_at_once, games, context))
            }
        }
    }

    fn export_with<E: Evaluator<G>>(
        &self,
        evaluator: impl Fn() -> E + Sync,
        net: Option<Arc<QuantisedNet>>,
        games_at_once: usize,
        games: u64,
        context: &Context,
    ) -> Exported {
        // The caller's net reads turns, whatever the one that plays looks at.
        let selfplay = &mut self.at(0);
        selfplay.settings.afterstates = false;
        let export = Export { selfplay, evaluator, net, games_at_once, salvaged: Mutex::default() };
        let mut parts = Vec::new();
        let played = parlour_jobs::map(&export, 0..games, context, |_, part| {
            parts.push(part);
            Ok(ControlFlow::Continue(()))
        });
        parts.extend(export.salvaged.into_inner().unwrap_or_else(PoisonError::into_inner));
        let samples = Samples::joined(parts.iter().map(|part| &part.samples));
        Exported {
            samples: samples.to_arrays(self.game.encoding()),
            sources: parts.into_iter().flat_map(|part| part.sources).collect(),
            failure: played.err(),
        }
    }
}
