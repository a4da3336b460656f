//! Playing the games of a pair.

use std::hash::{Hash, Hasher};
use std::time::Instant;

use parlour_core::random::stream;
use parlour_core::{Agent, Game, Outcome, Player, Result, Verdict};
use parlour_jobs::Stop;

use crate::clocks::Clocks;
use crate::luck::{self, Trace};
use crate::pair::{Details, Fingerprint, Pair, Played, Purpose, Thinking};
use crate::schedule::{Place, Schedule};
use crate::{Adjudicator, recording};

/// Plays pairs on one thread, and keeps its agents from one to the next.
pub(crate) struct Referee<'a, G: Game> {
    game: &'a G,
    players: &'a [Player<G>],
    schedule: &'a Schedule,
    adjudicator: Option<&'a Adjudicator<G>>,
    agents: Vec<Option<Box<dyn Agent<G>>>>,
}

impl<'a, G: Game> Referee<'a, G> {
    pub(crate) fn new(
        game: &'a G,
        players: &'a [Player<G>],
        schedule: &'a Schedule,
        adjudicator: Option<&'a Adjudicator<G>>,
    ) -> Self {
        Self { game, players, schedule, adjudicator, agents: players.iter().map(|_| None).collect() }
    }

    pub(crate) fn play(&mut self, number: u64, stop: &Stop<'_>) -> Result<Pair> {
        let Self { game, schedule, .. } = *self;
        let place = schedule.place(number);
        let opening = schedule.begin(game, place)?;
        let mut start = Fingerprint::default();
        game.write_start(opening.start()).hash(&mut start);
        let mut pair = Pair::default();
        let mut traces = Vec::with_capacity(game.sides());
        for side in 0..game.sides() {
            let mut trace = Trace { playing: opening.clone(), drawn: Vec::new() };
            let mut played = self.play_game(&mut trace, place, side, &mut pair.thinking, stop)?;
            let mut whole = start;
            trace.playing.history().iter().for_each(|chosen| chosen.hash(&mut whole));
            played.fingerprint = whole.finish();
            pair.games.push(played);
            traces.push(trace);
        }
        if place.index < schedule.adjusted_pairs
            && let Ok([Some(a), Some(b)]) = self.agents.get_disjoint_mut(schedule.pairings[place.pairing])
        {
            let mut rng = stream(place.seed, place.index, Purpose::Luck as u64);
            pair.luck = luck::measure(game, &traces, [a.as_mut(), b.as_mut()], &mut rng);
        }
        Ok(pair)
    }

    fn play_game(
        &mut self,
        Trace { playing, drawn }: &mut Trace<G>,
        place: Place,
        side_of_a: usize,
        thinking: &mut [Thinking; 2],
        stop: &Stop<'_>,
    ) -> Result<Played> {
        let Self { game, players, schedule, adjudicator, .. } = *self;
        let entrants = schedule.pairings[place.pairing];
        for entrant in entrants {
            self.agents[entrant].get_or_insert_with(|| players[entrant].agent()).reset();
        }
        let role_of = |seat| usize::from(game.side(seat) != side_of_a);
        // Two agents that face the same tiles get the same random numbers, so they sample the same deals and
        // differ less by luck. An agent against itself would just play each game twice.
        let common =
            game.has_hidden_information() && schedule.players[entrants[0]] != schedule.players[entrants[1]];
        let streams = Purpose::Move as u64 + if common { 0 } else { (side_of_a as u64) << 32 };
        let mut clocks =
            Clocks::new((0..game.seats()).map(|seat| players[entrants[role_of(seat)]].time_control()));
        let (mut choices, mut details) = (Vec::new(), Details::default());
        let outcome = loop {
            if let Some(outcome) = playing.outcome() {
                break outcome;
            } else if let Some(outcome) = adjudicator.and_then(|tables| tables.outcome(game, playing)) {
                details.adjudicated = true;
                break outcome;
            }
            stop.check()?;
            let (seat, ply, is_choice) =
                (playing.to_move(), playing.history().len(), playing.legal().len() > 1);
            let role = role_of(seat);
            let Some(agent) = &mut self.agents[entrants[role]] else { unreachable!("made above") };
            let mut rng = stream(place.seed, place.index, streams + ply as u64);
            let unused = rng.clone();
            let has_clock = clocks.read(seat).inspect(|clock| agent.set_clock(clock)).is_some();
            let is_watched = has_clock || schedule.keep_moves;
            let asked = (is_choice || is_watched).then(Instant::now);
            let mut answer = playing.play_turn(agent.as_mut(), &mut rng);
            let took = asked.map(|asked| asked.elapsed()).unwrap_or_default();
            if is_choice {
                thinking[role].add(Thinking { nanoseconds: took.as_nanos() as u64, moves: 1 });
            }
            if is_watched && let Some(info) = agent.move_info().or(has_clock.then(Default::default)) {
                let took = info.time.unwrap_or(took);
                answer = answer.and_then(|choice| clocks.charge(seat, took).map(|()| choice));
                if schedule.keep_moves && answer.is_ok() {
                    details.comments.push((ply + 1, recording::comment(&info, took)));
                }
            }
            match answer {
                Ok(choice) => {
                    choices.extend(schedule.keep_moves.then_some(choice as u32));
                    if place.index < schedule.adjusted_pairs && is_choice && rng != unused {
                        drawn.push(ply);
                    }
                }
                Err(error) if !error.is_forfeit() => return Err(error),
                Err(error) => {
                    details.fault = Some((role, error.to_string()));
                    break Outcome::from_fn(
                        |seat| if role_of(seat) == role { Verdict::Loss } else { Verdict::Win },
                    );
                }
            }
        };
        details.points = game.payoff_scale().map(|scale| match playing.outcome() {
            Some(_) if details.fault.is_none() => game.payoff(playing.state(), side_of_a),
            _ => (outcome.verdict(side_of_a).value() * scale).into(),
        });
        Ok(Played { outcome, fingerprint: 0, details, choices })
    }
}
