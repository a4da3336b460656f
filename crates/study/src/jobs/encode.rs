//! One turn as a net gets it.

use parlour_agents::{Roster, read_turn};
use parlour_core::{Batch, Encoded, Error, Result};
use parlour_jobs::Context;
use serde_json::{Map, Value};

use crate::Registry;
use crate::game_job::GameJob;

/// A request of the engine protocol that is to be encoded.
pub(crate) struct Encoding(Map<String, Value>);

impl GameJob for Encoding {
    type Part = Batch;

    fn prepare_for<G: Roster>(&self, game: &G, _context: &Context) -> Result<Batch> {
        let (told, moves) = read_turn(game, &self.0)?;
        Ok(Batch::new(game.encoding(), std::iter::once(Encoded::new(game, &told.view, &moves).parts())))
    }
}

impl Registry {
    /// A request of the engine protocol as a net gets it: a batch of one turn, with its moves in the order of `legal`.
    pub fn encode(&self, request: &Map<String, Value>) -> Result<Batch> {
        let name = request.get("game").and_then(Value::as_str);
        let game = self.game(name.ok_or_else(|| Error::usage("the request needs `game`"))?)?;
        game.prepare(&Encoding(request.clone()), &Context::default())
    }
}
