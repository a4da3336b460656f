//! Games of self-play, and the samples that they leave.

use std::ops::Range;
use std::sync::Arc;

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Context, Encode, Game, MAX_SEATS, Player, Result, Seat, Turn, Verdict};
use parlour_mcts::{Gumbel, Tree, Tuning};
use parlour_net::{NetEvaluator, QuantisedNet, Samples};
use rayon::prelude::*;

use crate::rollouts::Rollouts;
use crate::{Settings, Teacher, Tutor, tutor};

const DEAL: u64 = 0;
const PLAY: u64 = 1;

/// Knows how some states end under best play: the verdict for the seat to move, and the plies to go.
pub type Oracle<G> = Arc<dyn Fn(&<G as Game>::State) -> Option<(Verdict, u32)> + Send + Sync>;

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
    pub oracle: Option<Oracle<G>>,
    /// Plays every seat but one, so that the net learns to beat it. It needs the teacher `rollouts`.
    pub rival: Option<Player<G>>,
    /// The game's own search, for the teacher `alphabeta`.
    pub tutor: Option<Tutor<G>>,
}

/// What a thread keeps from game to game.
struct Tools<G: Game> {
    tree: Tree<G, NetEvaluator>,
    rival: Option<Box<dyn Agent<G>>>,
    tutor: Option<Box<dyn Agent<G>>>,
}

/// A choice that became a sample.
struct Choice {
    seat: Seat,
    value: f32,
    is_certain: bool,
}

impl<G: Encode> SelfPlay<G> {
    /// Plain self-play.
    pub fn new(game: &G, settings: Settings, seed: u64) -> Self {
        Self { game: game.clone(), settings, seed, oracle: None, rival: None, tutor: None }
    }

    /// Plays the games with these numbers in parallel. Returns their samples in order, and the simulations run.
    pub fn play(
        &self,
        net: &Arc<QuantisedNet>,
        games: Range<u64>,
        context: &Context,
    ) -> Result<(Samples, u64)> {
        let mut tuning = Tuning::NET;
        (tuning.exploration, tuning.reuse) = (self.settings.exploration, self.settings.tree_reuse);
        // The opponents here are the net itself.
        tuning.trust = 1.0;
        let tutor = self.tutor.filter(|_| self.settings.teacher == Teacher::AlphaBeta);
        let tools = || Tools {
            tree: Tree::new(NetEvaluator::new(net.clone()), tuning),
            rival: self.rival.as_ref().map(Player::agent),
            tutor: tutor.map(|tutor| tutor(net.clone(), self.settings.depth)),
        };
        // Short games go several to a task, but never so many that a thread is left idle.
        let together = ((games.end - games.start) as usize / (64 * rayon::current_num_threads())).max(1);
        let numbers: Vec<_> = games.collect();
        let parts = numbers.par_chunks(together).with_max_len(1).map_init(tools, |tools, numbers| {
            let mut played = (Samples::default(), 0);
            for &number in numbers {
                played.1 += self.play_one(tools, number, &mut played.0, context)?;
            }
            Ok(played)
        });
        Ok(join(&parts.collect::<Result<Vec<_>>>()?))
    }

    fn play_one(
        &self,
        Tools { tree, rival, tutor }: &mut Tools<G>,
        number: u64,
        samples: &mut Samples,
        context: &Context,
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
        tutor.iter_mut().for_each(|tutor| tutor.reset());
        let results = loop {
            context.check_stop()?;
            if let Some(outcome) = game.outcome(&state) {
                break std::array::from_fn(|seat| outcome.verdict(seat).value());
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
                let lesson = match (settings.teacher, tutor.as_deref_mut()) {
                    (Teacher::Rollouts, _) => rollouts.teach(&mut tree.policy, &state, &legal, rng)?,
                    (_, Some(tutor)) => {
                        let (view, start) = (game.view(&state, seat), game.view(&rollouts.start, seat));
                        let turn = Turn {
                            game,
                            seat,
                            view: &view,
                            start: &start,
                            history: &rollouts.history,
                            legal: &legal,
                        };
                        tutor::teach(tutor, &turn, settings, rng)?
                    }
                    (_, None) => gumbel.search(tree, game, &state, &legal, rng),
                };
                samples.push(game, &game.view(&state, seat), &legal, &lesson.policy, 0.0);
                let certain = self.certain_value(&state);
                choices.push(Choice {
                    seat,
                    value: certain.unwrap_or(lesson.value),
                    is_certain: certain.is_some(),
                });
                sims += u64::from(lesson.sims);
                tree.follow(game, legal[lesson.chosen]);
                legal[lesson.chosen]
            };
            random_plies = random_plies.saturating_sub(1);
            game.play(&mut state, chosen);
            rollouts.history.push(chosen);
        };
        self.assign_values(&choices, results, |index, value| samples.set_value(first + index, value));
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
            let trust = if choice.is_certain { 0.0 } else { *lambda };
            let target = discount * (trust * later[choice.seat] + (1.0 - trust) * choice.value);
            assign(index, target);
            later[choice.seat] = target;
            // With nothing hidden, what one of two sides learns holds for the other too.
            if !G::HIDDEN && game.sides() == 2 {
                later = std::array::from_fn(|seat| {
                    if game.side(seat) == game.side(choice.seat) { target } else { -target }
                });
            }
        }
    }
}

/// The samples and simulations of several lots of games as one lot.
pub(crate) fn join(parts: &[(Samples, u64)]) -> (Samples, u64) {
    (Samples::joined(parts.iter().map(|(samples, _)| samples)), parts.iter().map(|(_, sims)| sims).sum())
}

/// The generator for the learner's step `step`.
pub(crate) fn learner_rng(seed: u64, step: u64) -> Rng {
    random::stream(seed, step, PLAY + 1)
}
