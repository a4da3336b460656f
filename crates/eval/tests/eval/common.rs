//! Players for tests.

use parlour_core::random::{Rng, below};
use parlour_core::{Agent, Game, Player, Result, Turn};
use parlour_eval::{Conditions, Extras, Format, MatchResult, PlayedGame, TournamentResult};
use parlour_eval::{play_match, play_tournament};
use parlour_jobs::Context;

pub fn match_of<G: Game>(game: &G, players: [&Player<G>; 2], conditions: &Conditions) -> Result<MatchResult> {
    play_match(game, players, conditions, Extras::default(), &Context::default())
}

pub fn recorded_match<G: Game>(
    game: &G,
    players: [&Player<G>; 2],
    conditions: &Conditions,
    mut record: impl FnMut(PlayedGame<'_, G>) -> Result<()>,
) -> Result<MatchResult> {
    let extras = Extras { record: Some(&mut record), ..Extras::default() };
    play_match(game, players, conditions, extras, &Context::default())
}

pub fn round_robin<G: Game>(game: &G, players: &[Player<G>], conditions: &Conditions) -> TournamentResult {
    play_tournament(game, players, Format::RoundRobin, conditions, Extras::default(), &Context::default())
        .unwrap()
}

struct Rule<F>(F);

impl<G: Game, F: Fn(&Turn<'_, G>, &mut Rng) -> Result<G::Move> + Send> Agent<G> for Rule<F> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        self.0(turn, rng)
    }
}

/// A player that does not tell its chances.
pub fn player<G: Game>(
    name: &str,
    rule: impl Fn(&Turn<'_, G>, &mut Rng) -> Result<G::Move> + Clone + Send + Sync + 'static,
) -> Player<G> {
    Player::new(name, move || Rule(rule.clone()))
}

struct Random;

impl<G: Game> Agent<G> for Random {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        Ok(turn.legal[below(rng, turn.legal.len())])
    }

    fn chances(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        Some(vec![1.0 / turn.legal.len() as f64; turn.legal.len()])
    }
}

/// Plays at random, and estimates its chances by choosing once more.
struct Guesser;

impl<G: Game> Agent<G> for Guesser {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        Random.choose(turn, rng)
    }

    fn estimate_chances(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Option<Vec<f64>> {
        let again = self.choose(turn, rng).ok()?;
        Some(turn.legal.iter().map(|&choice| f64::from(choice == again)).collect())
    }
}

/// `first` and `last` play that one of the legal moves, and any other name plays at random.
pub fn named<G: Game>(name: &str) -> Player<G> {
    match name {
        "first" => player(name, |turn, _| Ok(turn.legal[0])),
        "last" => player(name, |turn, _| Ok(turn.legal[turn.legal.len() - 1])),
        "guesser" => Player::new(name, || Guesser),
        _ => Player::new(name, || Random),
    }
}

pub fn dominoes(options: &str) -> parlour_core::dominoes::Dominoes {
    parlour_core::dominoes::Dominoes::from_spec(&format!("dominoes:{options}").parse().unwrap()).unwrap()
}

pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
