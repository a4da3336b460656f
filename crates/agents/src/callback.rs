//! An agent in the calling program, such as a Python function.

use parlour_core::random::{self, Rng};
use parlour_core::{Agent, Error, Game, Player, Result, Turn};
use parlour_jobs::{Callback, Reply};
use serde_json::{Map, Value};

/// Every language's generators take a seed below this.
const SEEDS: usize = 1 << 31;

/// The request for `turn`, with a `seed` for the agent's own random choices.
pub(crate) fn seeded_request<G: Game>(turn: &Turn<'_, G>, rng: &Rng) -> Map<String, Value> {
    // Nothing is taken from `rng`, whose later numbers decide games that are stored.
    let upcoming = random::below(&mut rng.clone(), usize::MAX) as u64;
    let own = &mut random::stream(upcoming, turn.history.len() as u64, 0);
    let mut request = turn.request();
    request.insert("seed".into(), random::below(own, SEEDS).into());
    request
}

struct Caller {
    callback: Callback,
    is_policy: bool,
}

impl Caller {
    /// Its reply, with any chances in the order of `turn.legal`.
    fn ask<G: Game>(&self, turn: &Turn<'_, G>, request: &Map<String, Value>) -> Result<Reply> {
        let reply = parlour_jobs::on_thread_stack(|| (self.callback)(request))?;
        let Reply::Chances(sorted) = reply else { return Ok(reply) };
        let chance = |choice| sorted.get(turn.legal.iter().filter(|&other| other < choice).count()).copied();
        let chances: Option<_> = turn.legal.iter().map(chance).collect();
        chances.map(Reply::Chances).ok_or_else(|| Error::failure("the agent gave too few chances"))
    }

    /// A policy's seed follows from the rest of its request, so that it has the same chances whenever it is asked.
    fn ask_policy<G: Game>(&self, turn: &Turn<'_, G>) -> Result<Reply> {
        if turn.legal.len() == 1 {
            return Ok(Reply::Chances(vec![1.0]));
        }
        let mut request = turn.request();
        let written = serde_json::to_vec(&request).unwrap_or_default();
        let digest = written.into_iter().fold(0, |digest, byte| random::mix(digest ^ u64::from(byte)));
        request.insert("seed".into(), (digest % SEEDS as u64).into());
        self.ask(turn, &request)
    }
}

impl<G: Game> Agent<G> for Caller {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        let reply =
            if self.is_policy { self.ask_policy(turn) } else { self.ask(turn, &seeded_request(turn, rng)) };
        match reply? {
            Reply::Move(written) => turn.game.read_move(&written, turn.legal),
            Reply::Chances(chances) => {
                let weights: Vec<_> = chances.into_iter().map(|chance| chance as f32).collect();
                Ok(turn.legal[random::weighted(rng, &weights)])
            }
        }
    }

    fn chances(&mut self, turn: &Turn<'_, G>) -> Option<Vec<f64>> {
        match self.is_policy.then(|| self.ask_policy(turn))? {
            Ok(Reply::Chances(chances)) => Some(chances),
            _ => None,
        }
    }
}

pub(crate) fn player<G: Game>(name: &str, callback: Callback, is_policy: bool) -> Player<G> {
    Player::new(name, move || Caller { callback: callback.clone(), is_policy })
}
