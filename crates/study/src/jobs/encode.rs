//! One turn as a net gets it.

use parlour_agents::Roster;
use parlour_core::{Batch, Encoded, Error, Result, random};
use parlour_jobs::Context;
use serde_json::{Map, Value};

use crate::Registry;
use crate::game_job::GameJob;

/// A request of the engine protocol that is to be encoded.
pub(crate) struct Encoding(Map<String, Value>);

impl GameJob for Encoding {
    type Part = Batch;

    fn prepare_for<G: Roster>(&self, game: &G, _context: &Context) -> Result<Batch> {
        let view = game.read_request(&self.0, &self.moves("history")?.join(" "))?;
        let legal = game.moves(&game.sampler(&view)(&mut random::stream(0, 0, 0)));
        let read = |written| game.read_move(written, &legal);
        let moves = self.moves("legal")?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(Batch::new(game.encoding(), std::iter::once(Encoded::new(game, &view, &moves).parts())))
    }
}

impl Encoding {
    fn moves(&self, key: &str) -> Result<Vec<&str>> {
        let listed = self.0.get(key).and_then(Value::as_array);
        let moves = listed.and_then(|moves| moves.iter().map(Value::as_str).collect());
        moves.ok_or_else(|| Error::usage(format!("the request needs `{key}`, a list of moves")))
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
