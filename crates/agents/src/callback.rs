//! An agent in the calling program, such as a Python function.

use parlour_core::random::Rng;
use parlour_core::{Agent, Game, Player, Result, Turn};
use parlour_jobs::Callback;

struct Caller(Callback);

impl<G: Game> Agent<G> for Caller {
    fn choose(&mut self, turn: &Turn<'_, G>, _rng: &mut Rng) -> Result<G::Move> {
        let request = turn.request();
        turn.game.read_move(&parlour_jobs::on_thread_stack(|| self.0(&request))?, turn.legal)
    }
}

pub(crate) fn player<G: Game>(name: &str, callback: Callback) -> Player<G> {
    Player::new(name, move || Caller(callback.clone()))
}
