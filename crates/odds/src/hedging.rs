//! Odds against players who are not known, with their moves so far as evidence.
//!
//! Weighing deals by one agent's exact play leaves a handful of them, and then certainty. So each other seat is taken
//! to have one of a few habits, and to stray from it at times. A deal weighs the chance of that seat's moves over all
//! its habits. The game is played on with a habit that is drawn by how well it explains them, since a careless player
//! stays careless.

use std::ops::{ControlFlow, Range};

use parlour_agents::{Roster, player};
use parlour_core::dominoes::{Account, Deals, Dominoes, Move};
use parlour_core::random::{self, stream};
use parlour_core::{Agent, MAX_SEATS, Player, Playing, Result};
use parlour_jobs::{Context, Stop, Work};

use crate::evidence::gains;
use crate::sampling::{Seating, dealt};
use crate::tally::{Tally, certain};

/// One way of playing.
struct Habit {
    /// The agent that it follows. `None` is the game's strongest quick one.
    agent: Option<&'static str>,
    /// The share of players who have it.
    share: f32,
}

/// These and [`DOUBT`] are fitted to games of two against `random`, `doubles` and `pimc`. The test `calibration`
/// measures them on other seeds.
const HABITS: [Habit; 3] = [
    Habit { agent: None, share: 0.45 },
    Habit { agent: Some("doubles"), share: 0.1 },
    Habit { agent: Some("random"), share: 0.45 },
];

/// The share of a player's moves so far that may have been any legal one. Its later moves do not stray, since a strong
/// player departs from our agent far more often than it errs.
const DOUBT: f32 = 0.2;

/// A unit is one sampled deal, weighed once and played on from each of the choices.
pub(crate) struct Hedging<'a> {
    seating: &'a Seating<Dominoes>,
    history: &'a [Move],
    /// The seat's next moves that are to be compared. With `None`, the game goes on as it may.
    choices: &'a [Option<Move>],
    pub deals: Deals,
    seed: u64,
    /// The player of each habit.
    pub models: Vec<Player<Dominoes>>,
}

type Models = [Box<dyn Agent<Dominoes>>];

/// Whether another seat has moved. The leader's own lead says nothing of the others.
pub(crate) fn has_evidence(account: &Account) -> bool {
    account.history.len() > usize::from(account.view.seat() == 0)
}

impl<'a> Hedging<'a> {
    /// Until there is evidence, the other seats are played by the agent that the `seating` names.
    pub fn new(
        seating: &'a Seating<Dominoes>,
        account: &'a Account,
        choices: &'a [Option<Move>],
        seed: u64,
        context: &Context,
    ) -> Result<Self> {
        let game = &seating.game;
        let model = |habit: &Habit| match has_evidence(account) {
            true => player(game, habit.agent.unwrap_or(game.playout_agent()), context),
            false => Ok(seating.players[1].clone()),
        };
        let models = HABITS.iter().map(model).collect::<Result<_>>()?;
        let deals = Deals::new(game, &account.view);
        Ok(Self { seating, history: &account.history, choices, deals, seed, models })
    }

    /// Plays the history on `playing`. Gives for each seat and habit the chance that the seat has that habit and
    /// makes its moves.
    fn replay(
        &self,
        playing: &mut Playing<Dominoes>,
        models: &mut Models,
    ) -> [[f32; HABITS.len()]; MAX_SEATS] {
        let mut weights = [HABITS.each_ref().map(|habit| habit.share); MAX_SEATS];
        for &played in self.history {
            let (mover, legal) = (playing.to_move(), playing.legal());
            let place = legal.iter().position(|&legal| legal == played);
            if let Some(place) = place.filter(|_| mover != self.seating.seat && legal.len() > 1) {
                for (weight, model) in weights[mover].iter_mut().zip(&mut *models) {
                    let chances = playing.with_turn(false, |turn| model.chances(turn));
                    let followed = chances.map_or(0.0, |chances| chances[place] as f32);
                    *weight *= (1.0 - DOUBT) * followed + DOUBT / legal.len() as f32;
                }
            }
            playing.play(played);
        }
        weights
    }

    fn play(
        &self,
        own: &mut dyn Agent<Dominoes>,
        models: &mut Models,
        index: u64,
        tallies: &mut [Tally],
    ) -> Result<()> {
        let Seating { game, seat, series, .. } = self.seating;
        let mut for_deal = stream(self.seed, index, 0);
        let state = self.deals.sample(&mut for_deal);
        let mut so_far = Playing::new(game, dealt(game, &state));
        let weights = self.replay(&mut so_far, models);
        let likelihood = weights.iter().map(|habits| f64::from(habits.iter().sum::<f32>())).product();
        let habits = weights.map(|habits| random::weighted(&mut for_deal, &habits));
        for (&choice, tally) in self.choices.iter().zip(tallies) {
            let [mut for_own, mut for_others] = [1, 2].map(|purpose| stream(self.seed, index, purpose));
            let mut playing = so_far.clone();
            choice.into_iter().for_each(|chosen| playing.play(chosen));
            own.reset();
            let choose = |playing: &Playing<Dominoes>| match playing.to_move() {
                mover if mover == *seat => playing.ask_place(own, &mut for_own),
                mover => playing.ask_place(&mut *models[habits[mover]], &mut for_others),
            };
            let (verdict, points) = self.seating.finish(&mut playing, choose, index, tally)?;
            let chances = certain(verdict, playing.state().line().is_blocked(game), points);
            let evidence = tally.evidence.get_or_insert_default();
            evidence.add(game, &state, likelihood, chances);
            if let Some(gains) = series.as_ref().and_then(|_| gains(game, &playing)) {
                evidence.add_ending(gains, likelihood);
            }
        }
        Ok(())
    }

    /// For each choice, the sums over so many games.
    pub fn gather(&self, games: u64, context: &Context) -> Result<Vec<Tally>> {
        let mut tallies = self.empty_tallies();
        parlour_jobs::map(self, 0..games, context, |done, more| {
            tallies.iter_mut().zip(more).for_each(|(tally, more)| tally.merge(more));
            context.progress("Playing on from this hand", done.end, games);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(tallies)
    }

    fn empty_tallies(&self) -> Vec<Tally> {
        self.choices.iter().map(|_| Tally::default()).collect()
    }
}

impl Work for Hedging<'_> {
    type Output = Vec<Tally>;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<Tally>> {
        let mut own = self.seating.players[0].agent();
        let mut models: Vec<_> = self.models.iter().map(Player::agent).collect();
        move |games, stop| {
            let mut tallies = self.empty_tallies();
            for index in games {
                stop.check()?;
                self.play(&mut *own, &mut models, index, &mut tallies)?;
            }
            Ok(tallies)
        }
    }
}
