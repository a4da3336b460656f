//! Playing sampled games. Game number `n` depends on the seed and on `n` alone.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use parlour_core::dominoes::{Account, Deals, Dominoes, Move, State, TileSet};
use parlour_core::random::{Rng, mix, stream};
use parlour_core::{Agent, Game, Player, Playing, Result, Seat, Series, Verdict};

use crate::By;
use crate::dealing::{Strata, deal_around};
use crate::leading::Way;
use crate::tally::{Chances, Tally, certain};
use crate::traits::{Traits, is_held_out};

/// How often each hand of a trial is played.
pub(crate) const GAMES_A_TRIAL_HAND: u64 = 100;

/// The purposes of a game's random numbers. The two agents take the next two.
const DEAL: u64 = 0;
const TRIAL_HAND: u64 = 3;
const REPLAY: u64 = 4;

/// Who sits where.
pub(crate) struct Seating<G: Game> {
    pub game: G,
    pub seat: Seat,
    /// The player of that seat's side, and the player of the rest.
    pub players: [Player<G>; 2],
    /// The series that each game begins.
    pub series: Option<Series>,
}

/// The agents of a [`Seating`]'s players, for one thread.
pub(crate) type Agents<G> = [Box<dyn Agent<G>>; 2];

impl<G: Game> Seating<G> {
    pub fn agents(&self) -> Agents<G> {
        self.players.each_ref().map(Player::agent)
    }

    /// Which of the players plays `seat`.
    pub fn role(&self, seat: Seat) -> usize {
        usize::from(self.game.side(seat) != self.game.side(self.seat))
    }

    /// The seat's points in a `state` that has ended, or 0 if the game is not for points.
    pub fn points(&self, state: &G::State) -> f64 {
        self.game.payoff_scale().map_or(0.0, |_| self.game.payoff(state, self.seat))
    }

    /// Plays game number `index` to its end, and gives the seat's verdict and points. `choose` gives the place of each
    /// move that is not forced. An agent that fails loses, and the fault goes in `tally`.
    pub fn finish(
        &self,
        playing: &mut Playing<G>,
        mut choose: impl FnMut(&Playing<G>) -> Result<usize>,
        index: u64,
        tally: &mut Tally,
    ) -> Result<(Verdict, f64)> {
        let ending = playing.play_out(|playing| {
            let place = if playing.legal().len() == 1 { Ok(0) } else { choose(playing) };
            match place {
                Err(fault) if fault.is_forfeit() => Ok(ControlFlow::Break(fault)),
                place => Ok(ControlFlow::Continue(playing.legal()[place?])),
            }
        })?;
        Ok(match ending {
            ControlFlow::Continue(outcome) => (outcome.verdict(self.seat), self.points(playing.state())),
            ControlFlow::Break(fault) => {
                let role = self.role(playing.to_move());
                tally.add_fault(index, fault.at(self.players[role].name()).to_string());
                let verdict = [Verdict::Loss, Verdict::Win][role];
                (verdict, (verdict.value() * self.game.payoff_scale().unwrap_or(0.0)).into())
            }
        })
    }

    /// Lets `agents` finish game number `index`, and then its series if there is one. A series gives no points.
    fn play(
        &self,
        playing: &mut Playing<G>,
        agents: &mut Agents<G>,
        seed: u64,
        index: u64,
        tally: &mut Tally,
    ) -> Result<(Verdict, f64)> {
        let (mut verdict, points) = self.finish(playing, self.choices(agents, seed, index), index, tally)?;
        let Some(series) = &self.series else { return Ok((verdict, points)) };
        let (mut board, mut last) = (series.begin(&self.game), playing.clone());
        let mut moved =
            Self { game: self.game.clone(), seat: self.seat, players: self.players.clone(), series: None };
        // A game without an outcome was forfeited, and its verdict is that of the series.
        while let Some(outcome) = last.outcome() {
            if let Some(outcome) = board.add(last.state(), outcome) {
                return Ok((outcome.verdict(self.seat), 0.0));
            }
            moved.game.clone_from(board.rules());
            moved.seat = board.seat_of(self.seat);
            let seed = mix(mix(seed) ^ board.played());
            last = Playing::new(&moved.game, moved.game.start(&mut stream(seed, index, DEAL)));
            (verdict, _) = moved.finish(&mut last, moved.choices(agents, seed, index), index, tally)?;
        }
        Ok((verdict, 0.0))
    }

    /// The choices of `agents` in game number `index`.
    fn choices(
        &self,
        agents: &mut Agents<G>,
        seed: u64,
        index: u64,
    ) -> impl FnMut(&Playing<G>) -> Result<usize> {
        agents.iter_mut().for_each(|agent| agent.reset());
        let mut rngs = [1, 2].map(|purpose| stream(seed, index, DEAL + purpose));
        move |playing| {
            let role = self.role(playing.to_move());
            playing.ask_place(&mut *agents[role], &mut rngs[role])
        }
    }
}

impl Seating<Dominoes> {
    /// Adds to the evidence of `tally` the deal that `history` has brought to `state`. It weighs the chance that the
    /// other seats would have made their moves: the seat's own say nothing that it did not know.
    ///
    /// An agent that cannot tell its chances is asked to move again, which is right on average.
    pub fn weigh(
        &self,
        state: &State,
        history: &[Move],
        chances: Chances,
        agents: &mut Agents<Dominoes>,
        rng: &mut Rng,
        tally: &mut Tally,
    ) -> Result<()> {
        if history.is_empty() {
            return Ok(());
        }
        agents.iter_mut().for_each(|agent| agent.reset());
        let (mut playing, mut likelihood) = (Playing::new(&self.game, dealt(&self.game, state)), 1.0);
        for &played in history {
            if likelihood > 0.0 && playing.to_move() != self.seat && playing.legal().len() > 1 {
                let agent = &mut *agents[self.role(playing.to_move())];
                likelihood *= match playing.with_turn(agent.sees_all(), |turn| agent.chances(turn)) {
                    Some(chances) => playing
                        .legal()
                        .iter()
                        .position(|&legal| legal == played)
                        .map_or(0.0, |place| chances[place]),
                    None => match playing.ask(agent, rng) {
                        Err(error) if !error.is_forfeit() => return Err(error),
                        chosen => f64::from(chosen == Ok(played)),
                    },
                };
            }
            playing.play(played);
        }
        tally.evidence.get_or_insert_default().add(&self.game, state, likelihood, chances);
        Ok(())
    }
}

/// Plays numbered games on one thread, and adds their results to a tally.
pub(crate) type Counter<'a> = Box<dyn FnMut(u64, &mut Tally) -> Result<()> + 'a>;

/// The seating of any game, whose games are played on from their own start after some moves.
pub(crate) trait AnySeating: Send + Sync {
    fn counter<'a>(&'a self, seed: u64, moves: &'a str) -> Counter<'a>;

    fn is_for_points(&self) -> bool;
}

impl<G: Game> AnySeating for Seating<G> {
    fn is_for_points(&self) -> bool {
        self.game.payoff_scale().is_some() && self.series.is_none()
    }

    fn counter<'a>(&'a self, seed: u64, moves: &'a str) -> Counter<'a> {
        let mut agents = self.agents();
        Box::new(move |index, tally| {
            let mut playing =
                Playing::after(&self.game, self.game.start(&mut stream(seed, index, DEAL)), moves)?;
            let (verdict, points) = self.play(&mut playing, &mut agents, seed, index, tally)?;
            tally.at(Traits::default().0).add(certain(verdict, false, points));
            Ok(())
        })
    }
}

/// The game that begins at `start` and continues with `history`.
fn resume<G: Game>(game: &G, start: G::State, history: &[G::Move]) -> Playing<G> {
    let mut playing = Playing::new(game, start);
    history.iter().for_each(|&chosen| playing.play(chosen));
    playing
}

/// The deal from which a game came to `state`.
pub(crate) fn dealt(game: &Dominoes, state: &State) -> State {
    game.rewind(state, &[]).expect("a line of dominoes shows who laid each tile")
}

/// Where the deals of a sample come from.
pub(crate) enum Dealer {
    /// A fair shuffle.
    Shuffle,
    /// The same shuffles, with the lead chosen in this way.
    Led(Way),
    /// The deals that fit what the seat knows after these moves.
    Fitting(Deals, Vec<Move>),
    /// A set number of games for each value of a count.
    Quotas(Quotas),
    /// Hands that no rule of thumb is fitted to, each for [`GAMES_A_TRIAL_HAND`] games.
    Trial,
}

pub(crate) struct Quotas {
    by: By,
    strata: Strata,
    /// Each value of the count, with the number after that of its last game.
    ends: Vec<(u32, u64)>,
    weights: BTreeMap<u32, f64>,
}

impl Dealer {
    pub fn new(seating: &Seating<Dominoes>, account: Option<&Account>, by: Option<By>, games: u64) -> Self {
        // With fewer, a rare count would have too few games to stand for it.
        const GAMES_A_STRATUM: u64 = 10;
        if let Some(account) = account {
            return Self::Fitting(Deals::new(&seating.game, &account.view), account.history.clone());
        }
        let Some(by) = by else { return Self::Shuffle };
        let strata = Strata::new(&seating.game, seating.seat, by);
        let shares = strata.shares();
        if games < GAMES_A_STRATUM * shares.len() as u64 {
            return Self::Shuffle;
        }
        // Half the games are spread evenly, for the rare counts, and half by share, for the overall figure.
        let (mut ends, mut weights, mut reached, mut first) = (Vec::new(), BTreeMap::new(), 0.0, 0);
        for (place, (&key, &share)) in shares.iter().enumerate() {
            reached += (share + 1.0 / shares.len() as f64) / 2.0;
            let end = if place + 1 == shares.len() { games } else { (reached * games as f64).round() as u64 };
            weights.insert(key, share / (end - first) as f64);
            ends.push((key, end));
            first = end;
        }
        Self::Quotas(Quotas { by, strata, ends, weights })
    }

    /// What a game weighs if the seat's hand has these traits.
    pub fn weight(&self, traits: Traits) -> f64 {
        match self {
            Self::Quotas(quotas) => quotas.weights.get(&traits.count(quotas.by)).copied().unwrap_or(0.0),
            _ => 1.0,
        }
    }

    /// Plays game number `index`. Its key is the hand's traits, and in a trial also the hand's number.
    pub fn play(
        &self,
        seating: &Seating<Dominoes>,
        agents: &mut Agents<Dominoes>,
        seed: u64,
        index: u64,
        tally: &mut Tally,
    ) -> Result<()> {
        let (game, seat) = (&seating.game, seating.seat);
        // A trial's games must not repeat the random numbers of those that the rule was fitted to.
        let (seed, number) =
            if matches!(self, Self::Trial) { (!seed, index / GAMES_A_TRIAL_HAND) } else { (seed, 0) };
        let rng = &mut stream(seed, index, DEAL);
        let around = |hand, rng: &mut Rng| Playing::new(game, deal_around(game, seat, hand, rng));
        let mut playing = match self {
            Self::Shuffle => Playing::new(game, game.start(rng)),
            Self::Led(way) => {
                let start = game.start(rng);
                resume(game, start, way.lead(start.hand(0)).map(Move::lead).as_slice())
            }
            Self::Fitting(deals, history) => resume(game, dealt(game, &deals.sample(rng)), history),
            Self::Quotas(Quotas { strata, ends, .. }) => {
                around(strata.hand(ends[ends.partition_point(|&(_, end)| end <= index)].0, rng), rng)
            }
            Self::Trial => around(held_out_hand(game, seat, &mut stream(seed, number, TRIAL_HAND)), rng),
        };
        let (asked, plies) = (*playing.state(), playing.history().len());
        let (verdict, points) = seating.play(&mut playing, agents, seed, index, tally)?;
        let key = number << 32 | u64::from(Traits::of(playing.start().hand(seat)).0);
        let chances = certain(verdict, playing.state().line().is_blocked(game), points);
        tally.at(key).add(chances);
        let rng = &mut stream(seed, index, REPLAY);
        seating.weigh(&asked, &playing.history()[..plies], chances, agents, rng, tally)
    }
}

fn held_out_hand(game: &Dominoes, seat: Seat, rng: &mut Rng) -> TileSet {
    loop {
        let hand = game.start(rng).hand(seat);
        if is_held_out(hand) {
            return hand;
        }
    }
}
