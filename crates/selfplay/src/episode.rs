//! Games of self-play, and the samples that they leave.

use std::ops::ControlFlow;
use std::sync::Arc;

use parlour_agents::{Oracle, Roster};
use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Game, MAX_SEATS, Player, Playing, Result, Seat};
use parlour_jobs::Stop;
use parlour_mcts::{Evaluator, Gumbel, Target, Tree, Tuning};
use parlour_net::{QuantisedNet, Samples};

use crate::rollouts::Rollouts;
use crate::{Settings, Teacher, depth_teacher};

const DEAL: u64 = 0;
const PLAY: u64 = 1;
const RULES: u64 = 2;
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
    pub(crate) oracle: Option<Oracle<G>>,
    /// Plays every seat but one, so that the net learns to beat it. It needs the teacher `rollouts`.
    pub rival: Option<Player<G>>,
}

/// What a thread keeps from game to game.
pub(crate) struct Teachers<G: Game, E> {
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
    pub payoff: f32,
}

/// A choice that became a sample.
struct Choice {
    ply: usize,
    seat: Seat,
    value: f32,
    /// What the move that was played gave up of that.
    regret: f32,
    /// Whether the rest of the game says nothing more of this value.
    is_final: bool,
}

/// Why a game was stopped before its end.
enum Stopped {
    Stalled,
    /// The teacher found this `value` for this `seat`.
    Resigned {
        seat: Seat,
        value: f32,
    },
}

/// A game that has been played.
pub(crate) struct Episode<G: Game> {
    playing: Playing<G>,
    choices: Vec<Choice>,
    /// Each seat's value at the end.
    results: [f32; MAX_SEATS],
    /// The simulations that were run.
    pub sims: u64,
}

impl<G: Game> Episode<G> {
    /// Where each of its samples comes from, if it was the game with this `number`.
    pub fn sources(&self, game: &G, number: u64) -> impl Iterator<Item = Source> {
        self.choices.iter().map(move |&Choice { ply, seat, .. }| {
            let outcome = self.playing.outcome();
            let value = outcome.map_or(self.results[seat], |outcome| outcome.verdict(seat).value());
            let result = i8::from(value > 0.0) - i8::from(value < 0.0);
            let payoff = outcome.map_or(result.into(), |_| game.payoff(self.playing.state(), seat) as f32);
            Source { game: number, ply: ply as u32, seat: seat as u8, result, payoff }
        })
    }
}

impl<G: Roster> SelfPlay<G> {
    /// Self-play with no endgame tables, whatever the settings say.
    pub fn new(game: &G, settings: Settings, seed: u64) -> Self {
        Self { game: game.clone(), settings, seed, oracle: None, rival: None }
    }

    /// Self-play with the teacher and the endgame tables that the settings ask for, if the game has them.
    pub fn for_game(game: &G, settings: Settings, seed: u64) -> Result<Self> {
        settings.check_teacher(game)?;
        let oracle = settings.tables().map(|folder| game.oracle(folder)).transpose();
        let oracle = oracle.map_err(|error| error.about("settings.tables"))?;
        Ok(Self { oracle, ..Self::new(game, settings, seed) })
    }

    /// Self-play as it is after so many `games`.
    pub(crate) fn at(&self, games: u64) -> Self {
        Self { settings: self.settings.at(games), ..self.clone() }
    }

    /// Adds a turn to `samples`, as the net sees it.
    pub(crate) fn add_sample(
        &self,
        samples: &mut Samples,
        game: &G,
        state: &G::State,
        legal: &[G::Move],
        policy: &[f32],
    ) {
        let push = if self.settings.afterstates { Samples::push_afterstates } else { Samples::push };
        push(samples, game, &game.view(state, game.to_move(state)), legal, policy, 0.0);
    }

    /// The teachers that `evaluator` guides. The teacher `alphabeta` needs the `net` itself.
    pub(crate) fn teachers<E: Evaluator<G>>(
        &self,
        evaluator: E,
        net: Option<&Arc<QuantisedNet>>,
    ) -> Teachers<G, E> {
        let Settings { teacher, exploration, depth, nodes, .. } = self.settings;
        let mut tuning = Tuning::NET;
        tuning.exploration = exploration;
        // For a learner, more games are worth more than extensions.
        tuning.extensions = false;
        let depth_search = self.game.depth_search().filter(|_| teacher == Teacher::AlphaBeta).zip(net);
        Teachers {
            tree: Tree::new(evaluator, tuning),
            rival: self.rival.as_ref().map(Player::agent),
            depth_search: depth_search.map(|(search, net)| search(net.clone(), depth, nodes)),
        }
    }

    /// Plays one game and adds its samples.
    pub(crate) fn play_one<E: Evaluator<G>>(
        &self,
        teachers: &mut Teachers<G, E>,
        number: u64,
        samples: &mut Samples,
        stop: &Stop<'_>,
    ) -> Result<Episode<G>> {
        let settings = &self.settings;
        let any_rules = || self.game.with_any_rules(&mut random::stream(self.seed, number, RULES));
        let drawn = settings.all_rules.then(any_rules).flatten();
        let game = drawn.as_ref().unwrap_or(&self.game);
        let first = samples.len();
        let rng = &mut random::stream(self.seed, number, PLAY);
        let start = game.start(&mut random::stream(self.seed, number, DEAL));
        let mut playing = random_opening(game, &start, settings.opening_plies, rng);
        let (mut choices, mut sims) = (Vec::new(), 0);
        teachers.tree.clear();
        teachers.rival.iter_mut().chain(&mut teachers.depth_search).for_each(|agent| agent.reset());
        let ending = playing.play_out(|playing| {
            teachers.tree.policy.evaluator.check()?;
            stop.check()?;
            let (state, legal) = (playing.state(), playing.legal());
            let (seat, ply) = (playing.to_move(), playing.history().len());
            if game.quiet_plies(state) >= settings.quiet_plies {
                return Ok(ControlFlow::Break(Stopped::Stalled));
            } else if legal.len() == 1 {
                // A forced move takes a random number too, as in the games of stored runs.
                return Ok(ControlFlow::Continue(legal[random::below(rng, legal.len())]));
            } else if let Some(rival) =
                teachers.rival.as_mut().filter(|_| seat != number as usize % game.seats())
            {
                return playing.ask(rival.as_mut(), rng).map(ControlFlow::Continue);
            }
            let target = self.teach(game, teachers, playing, rng)?;
            self.add_sample(samples, game, state, legal, &target.policy);
            sims += u64::from(target.sims);
            let certain = self.certain_value(state);
            let resigns = is_resigned(number, target.value, settings.resign);
            let (value, is_final) = (certain.unwrap_or(target.value), certain.is_some() || resigns);
            choices.push(Choice { ply, seat, value, regret: target.regret, is_final });
            if resigns {
                return Ok(ControlFlow::Break(Stopped::Resigned { seat, value: target.value }));
            }
            teachers.tree.follow(game, legal[target.chosen]);
            Ok(ControlFlow::Continue(legal[target.chosen]))
        })?;
        teachers.tree.policy.evaluator.check()?;
        let results = std::array::from_fn(|seat| match ending {
            _ if seat >= game.seats() => 0.0,
            ControlFlow::Continue(outcome) => game.scaled_payoff(playing.state(), outcome, seat),
            ControlFlow::Break(Stopped::Resigned { seat: mover, value }) => shared(game, value, mover, seat),
            ControlFlow::Break(Stopped::Stalled) => game
                .leader(playing.state())
                .map_or(0.0, |leader| shared(game, settings.stalled_lead, leader, seat)),
        });
        // A rare game pays more than the scale, and a net's values end there.
        self.assign_values(game, &choices, results, |index, value| {
            samples.set_value(first + index, value.clamp(-1.0, 1.0))
        });
        Ok(Episode { playing, choices, results, sims })
    }

    fn teach<E: Evaluator<G>>(
        &self,
        game: &G,
        Teachers { tree, rival, depth_search }: &mut Teachers<G, E>,
        playing: &Playing<G>,
        rng: &mut Rng,
    ) -> Result<Target> {
        let settings = &self.settings;
        if settings.teacher == Teacher::Rollouts {
            Rollouts { game, playing, policy: &mut tree.policy, rival: rival.as_mut(), settings }.teach(rng)
        } else if let Some(search) = depth_search {
            playing.with_turn(false, |turn| depth_teacher::teach(search.as_mut(), turn, settings, rng))
        } else {
            let gumbel =
                Gumbel { sims: settings.sims, value_scale: settings.value_scale, noise: settings.noise };
            Ok(gumbel.search(tree, game, playing.state(), playing.legal(), rng))
        }
    }

    fn certain_value(&self, state: &G::State) -> Option<f32> {
        let (verdict, plies) = self.oracle.as_ref()?(state)?;
        Some(verdict.value() * libm::powf(self.settings.discount, plies as f32))
    }

    /// TD(λ), from the result backwards.
    fn assign_values(
        &self,
        game: &G,
        choices: &[Choice],
        results: [f32; MAX_SEATS],
        mut assign: impl FnMut(usize, f32),
    ) {
        let Settings { lambda, discount, .. } = &self.settings;
        let mut later = results;
        for (index, choice) in choices.iter().enumerate().rev() {
            let trust = if choice.is_final { 0.0 } else { *lambda };
            let target = discount
                * (trust * without_regret(later[choice.seat], choice.regret) + (1.0 - trust) * choice.value);
            assign(index, target);
            later[choice.seat] = target;
            // With nothing hidden, what one of two sides learns holds for the other too.
            if !game.has_hidden_information() && game.sides() == 2 {
                later = std::array::from_fn(|seat| shared(game, target, choice.seat, seat));
            }
        }
    }
}

/// The game after up to `most_plies` random moves that do not end it, however short the game is.
fn random_opening<G: Game>(game: &G, start: &G::State, most_plies: usize, rng: &mut Rng) -> Playing<G> {
    loop {
        let (mut playing, plies) = (Playing::new(game, start.clone()), random::below(rng, most_plies + 1));
        while playing.history().len() < plies && !playing.legal().is_empty() {
            playing.play(playing.legal()[random::below(rng, playing.legal().len())]);
        }
        if !playing.legal().is_empty() || playing.history().is_empty() || game.failure().is_some() {
            return playing;
        }
    }
}

/// What a result would have been if a move had not given up `regret`. Exploring moves would otherwise teach the net
/// what positions are worth to a careless player.
fn without_regret(result: f32, regret: f32) -> f32 {
    // A result in points can pass 1.
    let most = result.abs().max(1.0);
    (result + regret).clamp(-most, most)
}

/// What the `value` of one seat is worth to `other`.
fn shared(game: &impl Game, value: f32, seat: Seat, other: Seat) -> f32 {
    if game.side(seat) == game.side(other) { value } else { -value }
}

/// Whether the game with this `number` ends at `value`. A value in points can pass 1, which as a threshold means never.
fn is_resigned(number: u64, value: f32, threshold: f32) -> bool {
    value.abs().min(1.0) > threshold && !number.is_multiple_of(PLAYED_OUT)
}

#[test]
fn games_are_resigned_past_the_threshold_unless_it_is_one() {
    assert!(is_resigned(1, -0.95, 0.9) && !is_resigned(1, 0.85, 0.9));
    assert!(!is_resigned(PLAYED_OUT, 0.95, 0.9));
    assert!(!is_resigned(1, 1.7, 1.0));
}

#[test]
fn a_move_that_explores_does_not_lower_the_value_before_it() {
    assert_eq!(without_regret(-1.0, 1.5), 0.5);
    assert_eq!(without_regret(1.0, 0.25), 1.0);
    assert_eq!(without_regret(-1.75, 0.0), -1.75);
}

#[test]
fn a_random_opening_leaves_a_game_to_play() {
    let game = parlour_core::dominoes::Dominoes::from_spec(&"dominoes:hand=2".parse().unwrap()).unwrap();
    let rng = &mut random::stream(0, 0, 0);
    let openings: Vec<_> = (0..200).map(|_| random_opening(&game, &game.start(rng), 22, rng)).collect();
    assert!(openings.iter().all(|playing| playing.outcome().is_none()));
    assert!(openings.iter().any(|playing| playing.history().len() >= 2));
}
