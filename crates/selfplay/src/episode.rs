//! Games of self-play, and the samples that they leave.

use std::sync::Arc;

use parlour_agents::{DepthSearch, Oracle, Roster};
use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Encode, Game, MAX_SEATS, Player, Result, Seat, Turn};
use parlour_jobs::Stop;
use parlour_mcts::{Evaluator, Gumbel, Tree, Tuning};
use parlour_net::{QuantisedNet, Samples};

use crate::rollouts::Rollouts;
use crate::{Settings, Teacher, depth_teacher};

const DEAL: u64 = 0;
const PLAY: u64 = 1;
/// One game in so many is never resigned, so that the net still learns to finish.
const PLAYED_OUT: u64 = 6;

/// All that decides what a numbered game of self-play is, apart from the net.
#[derive(Clone)]
#[non_exhaustive]
pub struct SelfPlay<G: Game> {
    /// The rules.
    pub game: G,
    /// The settings.
    pub settings: Settings,
    /// The seed.
    pub seed: u64,
    /// Corrects the values of the states that it knows.
    #[doc(hidden)]
    pub oracle: Option<Oracle<G>>,
    /// Plays every seat but one, so that the net learns to beat it. It needs the teacher `rollouts`.
    pub rival: Option<Player<G>>,
    /// The game's own search, for the teacher `alphabeta`.
    #[doc(hidden)]
    pub depth_search: Option<DepthSearch<G>>,
}

/// What a thread keeps from game to game.
pub(crate) struct Searches<G: Game, E> {
    tree: Tree<G, E>,
    rival: Option<Box<dyn Agent<G>>>,
    depth_search: Option<Box<dyn Agent<G>>>,
}

/// Where a sample comes from.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// The number of its game.
    pub game: u64,
    /// The plies before it.
    pub ply: u32,
    /// The seat that was to move.
    pub seat: u8,
    /// How the game ended for that seat: 1, 0 or -1. A game that stalled goes to the side that was ahead.
    pub result: i8,
    /// The points that the seat won or gave away, in a game for points. In any other, its result.
    #[serde(default)]
    pub payoff: f32,
}

/// A choice that became a sample.
struct Choice {
    ply: usize,
    seat: Seat,
    value: f32,
    /// Whether the rest of the game says nothing more of this value.
    is_final: bool,
}

impl<G: Encode> SelfPlay<G> {
    /// Plain self-play.
    pub fn new(game: &G, settings: Settings, seed: u64) -> Self {
        Self { game: game.clone(), settings, seed, oracle: None, rival: None, depth_search: None }
    }

    /// Self-play with the game's own search and endgame tables, where the settings ask for them.
    pub fn for_game(game: &G, settings: Settings, seed: u64) -> Result<Self>
    where
        G: Roster,
    {
        settings.check_teacher(game, game.depth_search().is_some())?;
        let oracle = (!settings.tables.is_empty()).then(|| game.oracle(settings.tables.as_ref()));
        let oracle = oracle.transpose().map_err(|error| error.about("settings.tables"))?;
        Ok(Self { oracle, depth_search: game.depth_search(), ..Self::new(game, settings, seed) })
    }

    /// The searches that `evaluator` guides. The teacher `alphabeta` needs the `net` itself.
    pub(crate) fn searches<E: Evaluator<G>>(
        &self,
        evaluator: E,
        net: Option<&Arc<QuantisedNet>>,
    ) -> Searches<G, E> {
        let mut tuning = Tuning::NET;
        (tuning.exploration, tuning.reuse) = (self.settings.exploration, self.settings.tree_reuse);
        // The opponents here are the net itself.
        tuning.trust = 1.0;
        // For a learner, more games are worth more than extensions.
        tuning.extensions = false;
        let depth_search = self.depth_search.filter(|_| self.settings.teacher == Teacher::AlphaBeta).zip(net);
        Searches {
            tree: Tree::new(evaluator, tuning),
            rival: self.rival.as_ref().map(Player::agent),
            depth_search: depth_search
                .map(|(search, net)| search(net.clone(), self.settings.depth, self.settings.nodes)),
        }
    }

    /// Plays one game and adds its samples. Returns the simulations run.
    pub(crate) fn play_one<E: Evaluator<G>>(
        &self,
        Searches { tree, rival, depth_search }: &mut Searches<G, E>,
        number: u64,
        samples: &mut Samples,
        sources: Option<&mut Vec<Source>>,
        stop: &Stop<'_>,
    ) -> Result<u64> {
        let (game, settings, first) = (&self.game, &self.settings, samples.len());
        let gumbel = Gumbel { sims: settings.sims, value_scale: settings.value_scale, noise: settings.noise };
        let rng = &mut random::stream(self.seed, number, PLAY);
        let mut state = game.start(&mut random::stream(self.seed, number, DEAL));
        let mut rollouts =
            Rollouts::new(game, &state, settings.entropy, rival, number as usize % game.seats());
        let mut random_plies = random::below(rng, settings.opening_plies + 1);
        let (mut legal, mut choices, mut sims) = (Vec::new(), Vec::new(), 0);
        tree.clear();
        depth_search.iter_mut().for_each(|depth_search| depth_search.reset());
        let results = loop {
            tree.policy.evaluator.check().and_then(|()| stop.check())?;
            if let Some(outcome) = game.outcome(&state) {
                break std::array::from_fn(|seat| {
                    if seat < game.seats() { game.scaled_payoff(&state, outcome, seat) } else { 0.0 }
                });
            } else if game.quiet_plies(&state) >= settings.quiet_plies {
                let lead = |seat| {
                    game.leader(&state)
                        .map(|leader| if game.side(leader) == game.side(seat) { 1.0 } else { -1.0 })
                };
                break std::array::from_fn(|seat| {
                    lead(seat).map_or(0.0, |sign| sign * settings.stalled_lead)
                });
            }
            game.legal_moves(&state, &mut legal);
            let seat = game.to_move(&state);
            let chosen = if legal.len() == 1 || random_plies > 0 {
                legal[random::below(rng, legal.len())]
            } else if let Some(chosen) = rollouts.rival_move(&state, &legal, rng)? {
                chosen
            } else {
                let target = match (settings.teacher, depth_search.as_deref_mut()) {
                    (Teacher::Rollouts, _) => rollouts.teach(&mut tree.policy, &state, &legal, rng)?,
                    (_, Some(depth_search)) => {
                        let (view, start) = (game.view(&state, seat), game.view(&rollouts.start, seat));
                        let turn = Turn {
                            game,
                            seat,
                            view: &view,
                            start: &start,
                            history: &rollouts.history,
                            legal: &legal,
                        };
                        depth_teacher::teach(depth_search, &turn, settings, rng)?
                    }
                    (_, None) => gumbel.search(tree, game, &state, &legal, rng),
                };
                samples.push(game, &game.view(&state, seat), &legal, &target.policy, 0.0);
                let certain = self.certain_value(&state);
                let resigns = is_resigned(number, target.value, settings.resign);
                let deviates =
                    settings.nodes > 0 && depth_search.is_some() && target.policy[target.chosen] < 0.5;
                choices.push(Choice {
                    ply: rollouts.history.len(),
                    seat,
                    value: certain.unwrap_or(target.value),
                    is_final: certain.is_some() || deviates || resigns,
                });
                sims += u64::from(target.sims);
                if resigns {
                    let sign = |other| if game.side(other) == game.side(seat) { 1.0 } else { -1.0 };
                    break std::array::from_fn(|other| sign(other) * target.value);
                }
                tree.follow(game, legal[target.chosen]);
                legal[target.chosen]
            };
            random_plies = random_plies.saturating_sub(1);
            game.play(&mut state, chosen);
            rollouts.history.push(chosen);
        };
        self.assign_values(&choices, results, |index, value| {
            // A rare game pays more than the scale, and a net's values end there.
            samples.set_value(first + index, value.clamp(-1.0, 1.0))
        });
        if let Some(sources) = sources {
            let outcome = game.outcome(&state);
            let result = |seat: Seat| {
                let value = outcome.map_or(results[seat], |outcome| outcome.verdict(seat).value());
                i8::from(value > 0.0) - i8::from(value < 0.0)
            };
            let payoff =
                |seat| if outcome.is_some() { game.payoff(&state, seat) as f32 } else { result(seat).into() };
            sources.extend(choices.iter().map(|&Choice { ply, seat, .. }| Source {
                game: number,
                ply: ply as u32,
                seat: seat as u8,
                result: result(seat),
                payoff: payoff(seat),
            }));
        }
        Ok(sims)
    }

    fn certain_value(&self, state: &G::State) -> Option<f32> {
        let (verdict, plies) = self.oracle.as_ref()?(state)?;
        Some(verdict.value() * libm::powf(self.settings.discount, plies as f32))
    }

    /// TD(λ), from the result backwards.
    fn assign_values(
        &self,
        choices: &[Choice],
        results: [f32; MAX_SEATS],
        mut assign: impl FnMut(usize, f32),
    ) {
        let (game, Settings { lambda, discount, .. }) = (&self.game, &self.settings);
        let mut later = results;
        for (index, choice) in choices.iter().enumerate().rev() {
            let trust = if choice.is_final { 0.0 } else { *lambda };
            let target = discount * (trust * later[choice.seat] + (1.0 - trust) * choice.value);
            assign(index, target);
            later[choice.seat] = target;
            // With nothing hidden, what one of two sides learns holds for the other too.
            if !game.has_hidden_information() && game.sides() == 2 {
                later = std::array::from_fn(|seat| {
                    if game.side(seat) == game.side(choice.seat) { target } else { -target }
                });
            }
        }
    }
}

/// Whether the game with this `number` ends at `value`. A value in points can pass 1, which as a threshold means never.
fn is_resigned(number: u64, value: f32, threshold: f32) -> bool {
    value.abs().min(1.0) > threshold && !number.is_multiple_of(PLAYED_OUT)
}

/// The generator for the learner's draw of a sample with this `number`.
pub(crate) fn learner_rng(seed: u64, number: u64) -> Rng {
    random::stream(seed, number, PLAY + 1)
}

#[test]
fn games_are_resigned_past_the_threshold_unless_it_is_one() {
    assert!(is_resigned(1, -0.95, 0.9) && !is_resigned(1, 0.85, 0.9));
    assert!(!is_resigned(PLAYED_OUT, 0.95, 0.9));
    assert!(!is_resigned(1, 1.7, 1.0));
}
