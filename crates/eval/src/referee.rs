//! Playing the games of a pair.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::time::Instant;

use parlour_core::random::{mix, stream};
use parlour_core::{Agent, Clock, Game, Outcome, Player, Playing, Result, Seat, Series, Verdict};
use parlour_jobs::Stop;

use crate::clocks::Clocks;
use crate::luck::{self, Trace};
use crate::pair::{Details, Fingerprint, Pair, Played, Purpose, Thinking};
use crate::schedule::{Place, Schedule};
use crate::{Adjudicator, recording};

/// Each game of a series has this many streams of random numbers to itself.
const STREAMS_A_GAME: u64 = 1 << 40;

/// Plays pairs on one thread, and keeps its agents from one to the next.
pub(crate) struct Referee<'a, G: Game> {
    game: &'a G,
    players: &'a [Player<G>],
    schedule: &'a Schedule,
    adjudicator: Option<&'a Adjudicator<G>>,
    /// Luck is measured in so many pairs of each pairing.
    adjusted_pairs: u64,
    agents: Vec<Option<Box<dyn Agent<G>>>>,
}

/// One game in progress, and what is noted of it.
struct Bout<'a, G: Game> {
    game: &'a G,
    /// A and B.
    agents: [&'a mut dyn Agent<G>; 2],
    side_of_a: usize,
    place: Place,
    /// The stream of random numbers for the first ply.
    streams: u64,
    clocks: Clocks,
    keeps_comments: bool,
    thinking: [Thinking; 2],
    details: Details,
    /// The plies at which an agent had a choice and drew random numbers, if luck is measured.
    drawn: Option<Vec<usize>>,
}

impl<'a, G: Game> Referee<'a, G> {
    pub(crate) fn new(
        game: &'a G,
        players: &'a [Player<G>],
        schedule: &'a Schedule,
        adjudicator: Option<&'a Adjudicator<G>>,
        adjusted_pairs: u64,
    ) -> Self {
        let agents = players.iter().map(|_| None).collect();
        Self { game, players, schedule, adjudicator, adjusted_pairs, agents }
    }

    pub(crate) fn play(&mut self, number: u64, stop: &Stop<'_>) -> Result<Pair> {
        let Self { game, schedule, adjudicator, .. } = *self;
        let place = schedule.place(number);
        if let Some(series) = &schedule.series {
            let mut pair = Pair::default();
            for side_of_a in 0..game.sides() {
                let played = self.play_series(series, place, side_of_a, &mut pair.thinking, stop)?;
                pair.games.push(played);
            }
            return Ok(pair);
        }
        let opening = schedule.begin(game, place)?;
        let mut start = Fingerprint::default();
        game.write_start(opening.start()).hash(&mut start);
        let mut pair = Pair::default();
        let mut traces = Vec::with_capacity(game.sides());
        for side_of_a in 0..game.sides() {
            let mut playing = opening.clone();
            let mut choices = schedule.keep_moves.then(|| Vec::with_capacity(32));
            let mut bout = self.seat(place, side_of_a);
            let outcome = bout.play(&mut playing, &mut choices, adjudicator, stop)?;
            let Bout { thinking, details, drawn, .. } = bout;
            let mut whole = start;
            playing.history().iter().for_each(|chosen| chosen.hash(&mut whole));
            pair.games.push(Played { outcome, fingerprint: whole.finish(), details, choices });
            pair.thinking.iter_mut().zip(thinking).for_each(|(sum, more)| sum.add(more));
            traces.extend(drawn.map(|drawn| Trace { playing, drawn }));
        }
        if !traces.is_empty() {
            let mut rng = stream(place.seed, place.index, Purpose::Luck as u64);
            pair.luck = luck::measure(game, &traces, self.agents_of(place), &mut rng);
        }
        Ok(pair)
    }

    /// One series of a pair, as if it were a game. All the series of a pair have the same deals in the same order.
    fn play_series(
        &mut self,
        series: &Series,
        place: Place,
        side_of_a: usize,
        thinking: &mut [Thinking; 2],
        stop: &Stop<'_>,
    ) -> Result<Played> {
        let (mut board, mut whole) = (series.begin(self.game), Fingerprint::default());
        loop {
            let (rules, streams) = (board.rules(), board.played() * STREAMS_A_GAME);
            let deal = rules.start(&mut stream(place.seed, place.index, streams + Purpose::Deal as u64));
            let mut playing = Playing::new(rules, deal);
            let mut bout = self.seat(place, rules.side(board.seat_of(side_of_a)));
            bout.streams += streams;
            let outcome = bout.play(&mut playing, &mut None, None, stop)?;
            thinking.iter_mut().zip(bout.thinking).for_each(|(sum, more)| sum.add(more));
            rules.write_start(playing.start()).hash(&mut whole);
            playing.history().iter().for_each(|chosen| chosen.hash(&mut whole));
            let ending = match bout.details.fault {
                Some(_) => Some(board.forfeited(outcome)),
                None => board.add(playing.state(), outcome),
            };
            if let Some(outcome) = ending {
                let details = Details { fault: bout.details.fault, ..Details::default() };
                return Ok(Played { outcome, fingerprint: whole.finish(), details, choices: None });
            }
        }
    }

    /// Leads one `entrant` through the stored moves of a pair, and returns a digest of the answers in which it departs
    /// from them. That is 0 if there are none. The other agent is not asked.
    pub(crate) fn retrace(
        &mut self,
        number: u64,
        pair: &Pair,
        entrant: usize,
        stop: &Stop<'_>,
    ) -> Result<u64> {
        const FORFEIT: u32 = u32::MAX;
        let Self { game, schedule, .. } = *self;
        let place = schedule.place(number);
        let role = usize::from(schedule.pairings[place.pairing][0] != entrant);
        let mut digest = 0;
        for (side_of_a, played) in pair.games.iter().enumerate() {
            // A loss on time says more of the machine than of the agent.
            let fault =
                played.details.fault.as_ref().filter(|(_, reason)| !reason.contains(Clock::LOST_ON_TIME));
            let mut stored = played.choices.iter().flatten().copied().chain(fault.map(|_| FORFEIT));
            let mut bout = self.seat(place, side_of_a);
            let _ = schedule.begin(game, place)?.play_out(|playing| {
                stop.check()?;
                let Some(expected) = stored.next() else { return Ok(ControlFlow::Break(())) };
                let answer = match bout.role(playing.to_move()) == role {
                    true => bout.ask(playing)?.map_or(FORFEIT, |choice| choice as u32),
                    false => expected,
                };
                if answer != expected {
                    digest = mix(digest ^ ((playing.history().len() as u64) << 32) ^ u64::from(answer));
                }
                let chosen = playing.legal().get(expected as usize).filter(|_| answer != FORFEIT);
                Ok(chosen.map_or(ControlFlow::Break(()), |&chosen| ControlFlow::Continue(chosen)))
            })?;
        }
        Ok(digest)
    }

    fn agents_of(&mut self, place: Place) -> [&mut dyn Agent<G>; 2] {
        let entrants = self.schedule.pairings[place.pairing];
        let [a, b] = self.agents.get_disjoint_mut(entrants).expect("nobody is paired with itself");
        [(a, entrants[0]), (b, entrants[1])]
            .map(|(agent, entrant)| agent.get_or_insert_with(|| self.players[entrant].agent()).as_mut() as _)
    }

    fn seat(&mut self, place: Place, side_of_a: usize) -> Bout<'_, G> {
        let Self { game, players, schedule, adjusted_pairs, .. } = *self;
        let [a, b] = schedule.pairings[place.pairing];
        let mut agents = self.agents_of(place);
        agents.iter_mut().for_each(|agent| agent.reset());
        // Two agents that face the same tiles get the same random numbers, so they sample the same deals and
        // differ less by luck. An agent against itself would just play each game twice.
        let common = game.has_hidden_information() && schedule.agents[a] != schedule.agents[b];
        let time_control = |seat| players[if game.side(seat) == side_of_a { a } else { b }].time_control();
        Bout {
            game,
            agents,
            side_of_a,
            place,
            streams: Purpose::Move as u64 + if common { 0 } else { (side_of_a as u64) << 32 },
            clocks: Clocks::new((0..game.seats()).map(time_control)),
            keeps_comments: schedule.keep_moves,
            thinking: Default::default(),
            details: Details::default(),
            drawn: (place.index < adjusted_pairs).then(Vec::new),
        }
    }
}

impl<G: Game> Bout<'_, G> {
    /// 0 for A and 1 for B.
    fn role(&self, seat: Seat) -> usize {
        usize::from(self.game.side(seat) != self.side_of_a)
    }

    fn play(
        &mut self,
        playing: &mut Playing<G>,
        choices: &mut Option<Vec<u32>>,
        adjudicator: Option<&Adjudicator<G>>,
        stop: &Stop<'_>,
    ) -> Result<Outcome> {
        let game = self.game;
        let ending = playing.play_out(|playing| {
            if let Some(outcome) = adjudicator.and_then(|tables| tables.outcome(game, playing)) {
                self.details.adjudicated = true;
                return Ok(ControlFlow::Break(outcome));
            }
            stop.check()?;
            let Some(choice) = self.ask(playing)? else {
                let loser = self.role(playing.to_move());
                let verdict = |seat| if self.role(seat) == loser { Verdict::Loss } else { Verdict::Win };
                return Ok(ControlFlow::Break(Outcome::from_fn(verdict)));
            };
            choices.iter_mut().for_each(|choices| choices.push(choice as u32));
            Ok(ControlFlow::Continue(playing.legal()[choice]))
        })?;
        self.details.points = game.payoff_scale().map(|scale| match ending {
            ControlFlow::Continue(_) => game.payoff(playing.state(), self.side_of_a),
            ControlFlow::Break(outcome) => (outcome.verdict(self.side_of_a).value() * scale).into(),
        });
        let (ControlFlow::Continue(outcome) | ControlFlow::Break(outcome)) = ending;
        Ok(outcome)
    }

    /// The place among the legal moves of the one that the seat to move chooses, or `None` if it forfeits.
    #[inline]
    fn ask(&mut self, playing: &Playing<G>) -> Result<Option<usize>> {
        let (seat, ply) = (playing.to_move(), playing.history().len());
        let (role, is_choice) = (self.role(seat), playing.legal().len() > 1);
        let agent = &mut *self.agents[role];
        let mut rng = stream(self.place.seed, self.place.index, self.streams + ply as u64);
        let unused = rng.clone();
        let has_clock = self.clocks.read(seat).inspect(|clock| agent.set_clock(clock)).is_some();
        let is_watched = has_clock || self.keeps_comments;
        let asked = (is_choice || is_watched).then(Instant::now);
        let mut answer = playing.ask_place(agent, &mut rng);
        let took = asked.map(|asked| asked.elapsed()).unwrap_or_default();
        if is_choice {
            self.thinking[role].add(Thinking { nanoseconds: took.as_nanos() as u64, moves: 1 });
        }
        if is_watched && let Some(info) = agent.move_info().or(has_clock.then(Default::default)) {
            let took = info.time.unwrap_or(took);
            answer = answer.and_then(|choice| self.clocks.charge(seat, took).map(|()| choice));
            if self.keeps_comments && answer.is_ok() {
                self.details.comments.push((ply + 1, recording::comment(&info, took)));
            }
        }
        match answer {
            Ok(choice) => {
                if let Some(drawn) = self.drawn.as_mut().filter(|_| is_choice && rng != unused) {
                    drawn.push(ply);
                }
                Ok(Some(choice))
            }
            Err(error) if error.is_forfeit() => {
                self.details.fault = Some((role, error.to_string()));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}
