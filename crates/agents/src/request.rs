//! Reading a request of the engine protocol.

use parlour_core::text::quote;
use parlour_core::{Error, Result};
use serde_json::{Map, Value};

use crate::{Roster, Told};

/// What a `request` tells its seat, and the moves in its `legal`, in their order. Without that key they are all the
/// legal moves, sorted.
pub fn read_turn<G: Roster>(game: &G, request: &Map<String, Value>) -> Result<(Told<G>, Vec<G::Move>)> {
    let history = listed_moves(request, "history")?.unwrap_or_default();
    let told = game.read_request(request, &history.join(" "))?;
    let (seat, mut legal) = told.choices(game);
    if legal.is_empty() {
        return Err(Error::usage("the game is over"));
    }
    let expected = told.turn(game, seat, &legal).request();
    let respelt = |given: &Value| Some(game.write_start(&game.read_start(given.as_str()?).ok()?).into());
    for key in ["seat", "position", "counts"] {
        if let (Some(given), Some(expected)) = (request.get(key), expected.get(key))
            && given != expected
            && respelt(given).as_ref() != Some(expected)
        {
            let given = quote(&given.to_string());
            return Err(Error::usage(format!(
                "`{key}` is {given}, but the rest of the request makes it {expected}"
            )));
        }
    }
    legal.sort();
    let read = |written| game.read_move(written, &legal).map_err(|error| error.at("`legal`"));
    match listed_moves(request, "legal")? {
        Some(listed) if listed.is_empty() => Err(Error::usage("`legal` has no moves")),
        Some(listed) => Ok((told, listed.into_iter().map(read).collect::<Result<_>>()?)),
        None => Ok((told, legal)),
    }
}

fn listed_moves<'a>(request: &'a Map<String, Value>, key: &str) -> Result<Option<Vec<&'a str>>> {
    let read = |listed: &'a Value| {
        let moves = listed.as_array().and_then(|moves| moves.iter().map(Value::as_str).collect());
        moves.ok_or_else(|| Error::usage(format!("the request's `{key}` must be a list of moves")))
    };
    request.get(key).map(read).transpose()
}
