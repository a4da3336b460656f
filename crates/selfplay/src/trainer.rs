//! One round of play and learning.

use parlour_agents::Roster;
use parlour_core::{Error, Result, random};
use parlour_jobs::Context;
use parlour_net::{Learner, Losses, Net, Samples, Shape};
use serde::{Deserialize, Serialize};

use crate::buffer::Buffer;
use crate::episode::learner_rng;
use crate::remote::RemoteRound;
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
    pub(crate) learner: Learner,
    pub(crate) buffer: Buffer,
    pub(crate) totals: Totals,
    /// The next round, if a cluster has begun it.
    #[serde(skip)]
    pub(crate) ahead: Option<RemoteRound>,
}

impl Trainer {
    /// Starts from `net`, or from random weights. Faulty `phases`, which a run refuses, count as none.
    pub fn new<G: Roster>(selfplay: &SelfPlay<G>, net: Option<Net>) -> Self {
        let shape = Shape::of(&selfplay.game, selfplay.settings.hidden, selfplay.settings.head);
        let net = net.unwrap_or_else(|| {
            Net::random(&selfplay.game, shape, &mut random::stream(selfplay.seed, u64::MAX, 0))
        });
        let phases = selfplay.settings.phases(&selfplay.game).unwrap_or_default();
        let learner = Learner::new(net.deepened(selfplay.settings.layers).with_phases(phases));
        Self { learner, buffer: Buffer::default(), totals: Totals::default(), ahead: None }
    }

    /// The work done so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Plays `games` more games, and meanwhile learns from the earlier ones. With 0 games, it only catches up on
    /// learning. An interruption loses the round's games and leaves the trainer fit to be saved.
    pub fn round<G: Roster>(&mut self, selfplay: &SelfPlay<G>, games: u64, context: &Context) -> Result<()> {
        self.round_before(selfplay, games, 0, context)
    }

    /// A [`round`](Self::round) that is to be followed by one of `next` games.
    pub(crate) fn round_before<G: Roster>(
        &mut self,
        selfplay: &SelfPlay<G>,
        games: u64,
        next: u64,
        context: &Context,
    ) -> Result<()> {
        let numbers = self.totals.games..self.totals.games + games;
        let net = player(&self.learner, selfplay);
        let mut learner = self.learner.clone();
        let ahead = self.ahead.take().filter(|round| round.games == numbers);
        let (losses, played) = if context.cluster.is_some() && selfplay.can_travel() {
            let start = |net, numbers| RemoteRound::start(selfplay, net, numbers, context);
            let round = ahead.map_or_else(|| start(net, numbers.clone()), Ok)?;
            let losses = self.learn(&mut learner, selfplay, context)?;
            // The next round's net is ready now, so its tasks can queue behind this round's and no worker waits.
            let ahead =
                (next > 0).then(|| start(player(&learner, selfplay), numbers.end..numbers.end + next));
            let played = round.finish()?;
            self.ahead = ahead.transpose()?;
            (losses, played)
        } else if rayon::current_num_threads() == 1 {
            (self.learn(&mut learner, selfplay, context)?, selfplay.play(&net, numbers, context)?)
        } else {
            // Each fills the gaps that the other leaves.
            let (losses, played) = rayon::join(
                || self.learn(&mut learner, selfplay, context),
                || selfplay.play(&net, numbers, context),
            );
            (losses?, played?)
        };
        self.learner = learner;
        self.totals.losses = losses;
        self.totals.games += games;
        self.totals.sims += played.sims;
        self.add(played.samples, selfplay.settings.buffer);
        Ok(())
    }

    /// The net to publish.
    pub fn net<G: Roster>(&self, selfplay: &SelfPlay<G>) -> Net {
        let mut net = self.learner.averaged();
        net.origin.game = selfplay.game.to_string();
        net.origin.seed = selfplay.seed;
        net.origin.games = self.totals.games;
        net.origin.settings = selfplay.settings.binding();
        net
    }

    pub(crate) fn add(&mut self, samples: Samples, capacity: usize) {
        self.totals.samples += samples.len() as u64;
        self.buffer.push(samples, capacity);
    }

    /// Takes the steps that the samples so far have earned.
    fn learn<G: Roster>(
        &self,
        learner: &mut Learner,
        selfplay: &SelfPlay<G>,
        context: &Context,
    ) -> Result<Losses> {
        let settings = &selfplay.settings;
        let draw = self.buffer.drawer();
        let mut losses = self.totals.losses;
        let earned =
            (self.totals.samples as f64 * f64::from(settings.reuse) / settings.batch as f64).ceil() as u64;
        for step in learner.steps()..earned {
            context.check_stop()?;
            let sample = |at| draw(&mut learner_rng(selfplay.seed, step * settings.batch as u64 + at as u64));
            let latest = learner.learn(settings.batch, sample, settings.step(step));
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

/// The net that plays a round.
fn player<G: Roster>(learner: &Learner, selfplay: &SelfPlay<G>) -> Net {
    // A policy gradient must follow the latest weights. A search is better guided by the average.
    let is_searching = selfplay.settings.teacher != Teacher::Rollouts;
    let mut net = if is_searching { learner.averaged() } else { learner.latest() };
    net.origin.game = selfplay.game.to_string();
    net
}
