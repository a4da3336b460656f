//! One round of play and learning.

use parlour_agents::Roster;
use parlour_core::{Error, Result, random};
use parlour_jobs::Context;
use parlour_net::{Learner, Losses, Net, Samples};
use serde::{Deserialize, Serialize};

use crate::buffer::{Buffer, Place};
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
    /// The lessons that the samples so far have earned, and those that have been drawn from the buffer.
    pub(crate) earned: f64,
    pub(crate) drawn: u64,
    /// The next round, if a cluster has begun it.
    #[serde(skip)]
    pub(crate) ahead: Option<RemoteRound>,
}

impl Trainer {
    /// Starts from `net`, or from random weights. Faulty `phases`, which a run refuses, count as none.
    pub fn new<G: Roster>(selfplay: &SelfPlay<G>, net: Option<Net>) -> Self {
        let net = net.unwrap_or_else(|| {
            let shape = selfplay.settings.shape(&selfplay.game);
            Net::random(&selfplay.game, shape, &mut random::stream(selfplay.seed, u64::MAX, 0))
        });
        let learner = Learner::new(grown(net, selfplay, 0));
        Self {
            learner,
            buffer: Buffer::default(),
            totals: Totals::default(),
            earned: 0.0,
            drawn: 0,
            ahead: None,
        }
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
        let (upcoming, selfplay) = (&selfplay.at(numbers.end), &selfplay.at(numbers.start));
        let net = player(&self.learner, selfplay);
        let mut learner = self.learner.clone();
        let batch = selfplay.settings.batch as u64;
        let owed = (self.earned.ceil() as u64).saturating_sub(self.drawn);
        let lessons = self.buffer.draw(self.drawn..self.drawn + owed.next_multiple_of(batch));
        let ahead = self.ahead.take().filter(|round| round.games == numbers);
        let learn = |learner: &mut Learner| {
            let losses = self.learn(learner, &lessons, selfplay, context)?;
            if upcoming.settings != selfplay.settings {
                grow(learner, upcoming, numbers.end);
            }
            Result::Ok(losses)
        };
        let play = || selfplay.play(&net, numbers.clone(), context);
        let (losses, played) = if context.cluster.is_some() && selfplay.can_travel() {
            let start = || RemoteRound::start(selfplay, net.clone(), numbers.clone(), context);
            let round = ahead.map_or_else(start, Ok)?;
            let losses = learn(&mut learner)?;
            // The next round's net is ready now, so its tasks can queue behind this round's and no worker waits.
            let later = numbers.end..numbers.end + next;
            let ahead =
                (next > 0).then(|| RemoteRound::start(upcoming, player(&learner, upcoming), later, context));
            let played = round.finish()?;
            self.ahead = ahead.transpose()?;
            (losses, played)
        } else if rayon::current_num_threads() == 1 {
            (learn(&mut learner)?, play()?)
        } else {
            // Each fills the gaps that the other leaves.
            let (losses, played) = rayon::join(|| learn(&mut learner), play);
            (losses?, played?)
        };
        self.drawn += lessons.len() as u64;
        self.buffer.pass(&lessons);
        self.learner = learner;
        self.totals.losses = losses;
        self.totals.games += games;
        self.totals.sims += played.sims;
        self.add(played.samples, selfplay);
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

    pub(crate) fn add<G: Roster>(&mut self, samples: Samples, selfplay: &SelfPlay<G>) {
        let (symmetries, settings) = (selfplay.game.symmetries(), &selfplay.settings);
        self.totals.samples += samples.len() as u64;
        self.earned += samples.len() as f64 * f64::from(settings.reuse);
        // A symmetry turns the inputs of a turn, and says nothing of an afterstate's.
        if symmetries.is_empty() || settings.afterstates {
            return self.buffer.push(samples, settings.buffer);
        }
        self.buffer
            .push(Samples::joined([&samples, &samples.images(&symmetries)].into_iter()), 2 * settings.buffer);
    }

    /// Takes the steps that the samples so far have earned.
    fn learn<G: Roster>(
        &self,
        learner: &mut Learner,
        lessons: &[Place],
        selfplay: &SelfPlay<G>,
        context: &Context,
    ) -> Result<Losses> {
        let settings = &selfplay.settings;
        let mut losses = self.totals.losses;
        for batch in lessons.chunks(settings.batch) {
            context.check_stop()?;
            let sample = |at| self.buffer.get(batch[at]);
            let latest = learner.learn(settings.batch, sample, settings.step(learner.steps()));
            let share = 1.0 / learner.steps().min(100) as f32;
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

/// `net`, enlarged to the shape that the settings give after so many `games`. It plays as it did.
fn grown<G: Roster>(net: Net, selfplay: &SelfPlay<G>, games: u64) -> Net {
    let settings = &selfplay.settings;
    let rng = &mut random::stream(selfplay.seed, u64::MAX, games + 1);
    let phases = settings.phases(&selfplay.game).unwrap_or_default();
    net.widened(settings.hidden, settings.head, rng).deepened(settings.layers).with_phases(phases)
}

fn grow<G: Roster>(learner: &mut Learner, selfplay: &SelfPlay<G>, games: u64) {
    let net = learner.averaged();
    let larger = grown(net.clone(), selfplay, games);
    if larger != net {
        learner.restart(larger);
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
