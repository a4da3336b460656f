//! One round of play and learning.

use parlour_core::{Context, Encode, Error, Result, random};
use parlour_net::{Learner, Losses, Net, Samples, Shape};
use serde::{Deserialize, Serialize};

use crate::buffer::Buffer;
use crate::episode::learner_rng;
use crate::{SelfPlay, Teacher};

/// The work that a run has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// Games of self-play.
    pub games: u64,
    /// Simulations or rollouts in those games.
    pub sims: u64,
    /// Samples that they gave.
    pub samples: u64,
    /// Seconds on the clock, measurements included.
    pub seconds: f64,
    /// Seconds of this machine's processors.
    pub cpu_seconds: f64,
    /// The losses of recent steps.
    pub losses: Losses,
}

/// A net in training, with its buffer and counters: all that a run needs to resume.
#[derive(Serialize, Deserialize)]
pub struct Trainer {
    learner: Learner,
    buffer: Buffer,
    pub(crate) totals: Totals,
}

impl Trainer {
    /// Starts from `net`, or from random weights.
    pub fn new<G: Encode>(selfplay: &SelfPlay<G>, net: Option<Net>) -> Self {
        let shape = Shape::of::<G>(selfplay.settings.hidden, selfplay.settings.head);
        let net = net.unwrap_or_else(|| {
            Net::random(&selfplay.game, shape, &mut random::stream(selfplay.seed, u64::MAX, 0))
        });
        Self { learner: Learner::new(net), buffer: Buffer::default(), totals: Totals::default() }
    }

    /// The work done so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Plays `games` more games, and meanwhile learns from the earlier ones. With 0 games, it only catches up on
    /// learning. An interruption loses the round's games and leaves the trainer fit to be saved.
    pub fn round<G: Encode>(&mut self, selfplay: &SelfPlay<G>, games: u64, context: &Context) -> Result<()> {
        // A policy gradient must follow the latest weights. A search is better guided by the average.
        let is_searching = selfplay.settings.teacher != Teacher::Rollouts;
        let mut net = if is_searching { self.learner.averaged() } else { self.learner.latest() };
        net.origin.game = selfplay.game.to_string();
        let numbers = self.totals.games..self.totals.games + games;
        let mut learner = self.learner.clone();
        let (losses, played) = rayon::join(
            || self.learn(&mut learner, selfplay, context),
            || selfplay.play(&net, numbers, context),
        );
        let (losses, (samples, sims)) = (losses?, played?);
        (self.learner, self.totals.losses) = (learner, losses);
        self.totals.games += games;
        self.totals.sims += sims;
        self.add(samples, selfplay.settings.buffer);
        Ok(())
    }

    /// The net to publish.
    pub fn net<G: Encode>(&self, selfplay: &SelfPlay<G>) -> Net {
        let mut net = self.learner.averaged();
        net.origin.game = selfplay.game.to_string();
        (net.origin.seed, net.origin.games) = (selfplay.seed, self.totals.games);
        net.origin.settings = selfplay.settings.binding();
        net
    }

    pub(crate) fn add(&mut self, samples: Samples, capacity: usize) {
        self.totals.samples += samples.len() as u64;
        self.buffer.push(samples, capacity);
    }

    /// Takes the steps that the samples so far have earned.
    fn learn<G: Encode>(
        &self,
        learner: &mut Learner,
        selfplay: &SelfPlay<G>,
        context: &Context,
    ) -> Result<Losses> {
        let (settings, draw, mut losses) = (&selfplay.settings, self.buffer.drawer(), self.totals.losses);
        let earned =
            (self.totals.samples as f64 * f64::from(settings.reuse) / settings.batch as f64).ceil() as u64;
        for step in learner.steps()..earned {
            context.check_stop()?;
            let mut rng = learner_rng(selfplay.seed, step);
            let batch: Vec<_> = (0..settings.batch).map(|_| draw(&mut rng)).collect();
            let latest = learner.learn(&batch, settings.step(step));
            let share = 1.0 / (step + 1).min(100) as f32;
            losses.value += share * (latest.value - losses.value);
            losses.policy += share * (latest.policy - losses.policy);
        }
        if learner.is_sound() {
            return Ok(losses);
        }
        Err(Error::failure(format!(
            "training diverged after {} games: the weights became NaN or too large. The last good checkpoint is \
             kept; start a new run with a lower learning_rate",
            self.totals.games
        )))
    }
}
