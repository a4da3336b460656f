//! One opening or deal, played once with A on each side.

use std::hash::{Hash, Hasher};
use std::time::Instant;

use parlour_core::random::{mix, stream};
use parlour_core::{Agent, Error, Game, Outcome, Result, Verdict};
use serde::{Deserialize, Serialize};

use crate::contest::{Contest, Place};
use crate::luck::{self, Luck, Trace};

/// What a stream of random numbers is for.
pub(crate) enum Purpose {
    Deal,
    Luck,
    /// The first of many: one for each ply of each game.
    Move,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pair {
    /// In game `n`, A plays side `n` and B all the others.
    pub games: Vec<Played>,
    /// Of A and of B.
    pub thinking: [Thinking; 2],
    pub luck: Luck,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Played {
    pub outcome: Outcome,
    /// Of the start and the moves.
    pub fingerprint: u64,
    /// Who forfeited, 0 for A and 1 for B, and why.
    pub fault: Option<(usize, String)>,
    /// Each move's place among the legal moves, after the opening. Empty unless the plan keeps moves.
    pub choices: Vec<u32>,
}

/// Time spent on moves that were not forced.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Thinking {
    pub nanoseconds: u64,
    pub moves: u64,
}

impl Thinking {
    pub(crate) fn add(&mut self, other: Self) {
        self.nanoseconds = self.nanoseconds.saturating_add(other.nanoseconds);
        self.moves += other.moves;
    }

    pub(crate) fn ms_a_move(self) -> f64 {
        self.nanoseconds as f64 / 1e6 / self.moves.max(1) as f64
    }
}

/// Plays pairs on one thread, and keeps its agents from one to the next.
pub(crate) struct Referee<'a, G: Game> {
    contest: &'a Contest<G>,
    agents: Vec<Option<Box<dyn Agent<G>>>>,
    stopped: &'a dyn Fn() -> bool,
}

impl<'a, G: Game> Referee<'a, G> {
    pub(crate) fn new(contest: &'a Contest<G>, stopped: &'a dyn Fn() -> bool) -> Self {
        Self { contest, agents: contest.players.iter().map(|_| None).collect(), stopped }
    }

    pub(crate) fn play(&mut self, number: u64) -> Result<Pair> {
        let Contest { game, plan, .. } = self.contest;
        let place = self.contest.place(number);
        let opening = self.contest.begin(place)?;
        let mut start = Fingerprint::default();
        game.write_start(opening.start()).hash(&mut start);
        let mut pair = Pair::default();
        let mut traces = Vec::with_capacity(game.sides());
        for side in 0..game.sides() {
            let mut trace = Trace { playing: opening.clone(), drawn: Vec::new() };
            let mut played = self.play_game(&mut trace, place, side, &mut pair.thinking)?;
            let mut whole = start;
            trace.playing.history().iter().for_each(|chosen| chosen.hash(&mut whole));
            played.fingerprint = whole.finish();
            pair.games.push(played);
            traces.push(trace);
        }
        if place.index < plan.adjusted_pairs
            && let Ok([Some(a), Some(b)]) = self.agents.get_disjoint_mut(plan.pairings[place.pairing])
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
    ) -> Result<Played> {
        let Contest { game, players, plan } = self.contest;
        let entrants = plan.pairings[place.pairing];
        for entrant in entrants {
            self.agents[entrant].get_or_insert_with(|| players[entrant].agent()).reset();
        }
        let role_of = |seat| usize::from(game.side(seat) != side_of_a);
        // Two agents that face the same tiles get the same random numbers, so they sample the same deals and
        // differ less by luck. An agent against itself would just play each game twice.
        let common = G::HIDDEN && plan.players[entrants[0]] != plan.players[entrants[1]];
        let streams = Purpose::Move as u64 + if common { 0 } else { (side_of_a as u64) << 32 };
        let mut choices = Vec::new();
        loop {
            if let Some(outcome) = playing.outcome() {
                return Ok(Played { outcome, fingerprint: 0, fault: None, choices });
            }
            if (self.stopped)() {
                return Err(Error::interrupted("interrupted"));
            }
            let role = role_of(playing.to_move());
            let Some(agent) = &mut self.agents[entrants[role]] else { unreachable!("made above") };
            let mut rng = stream(place.seed, place.index, streams + playing.history().len() as u64);
            let unused = rng.clone();
            let asked = (playing.legal().len() > 1).then(Instant::now);
            let answer = playing.ask(agent.as_mut(), &mut rng).and_then(|chosen| {
                let illegal = || Error::failure(format!("the agent chose the illegal move {chosen}"));
                playing.legal().iter().position(|&legal| legal == chosen).ok_or_else(illegal)
            });
            if let Some(asked) = asked {
                thinking[role].add(Thinking { nanoseconds: asked.elapsed().as_nanos() as u64, moves: 1 });
            }
            match answer {
                Ok(choice) => {
                    choices.extend(plan.keep_moves.then_some(choice as u32));
                    if place.index < plan.adjusted_pairs && asked.is_some() && rng != unused {
                        drawn.push(playing.history().len());
                    }
                    playing.play(playing.legal()[choice]);
                }
                Err(error) if !error.is_forfeit() => return Err(error),
                Err(error) => {
                    let verdict = |seat| if role_of(seat) == role { Verdict::Loss } else { Verdict::Win };
                    let fault = Some((role, error.to_string()));
                    return Ok(Played { outcome: Outcome::from_fn(verdict), fingerprint: 0, fault, choices });
                }
            }
        }
    }
}

/// A hash that is the same in every process and every release of Rust.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fingerprint(u64);

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            self.0 = mix(self.0 ^ word);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
