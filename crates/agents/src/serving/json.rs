//! Answering the requests of our own protocol.

use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use parlour_core::text::quote;
use parlour_core::{Error, Result, random};
use parlour_jobs::Context;
use serde_json::{Map, Value, json};

use super::lines;
use super::thinker::{Limits, Thinker};
use crate::engine::{DEFAULT_TIME, MAX_MS};
use crate::{Roster, read_turn};

/// Replies to the requests of one game.
pub type Answerer = Box<dyn FnMut(&Map<String, Value>) -> Result<Value>>;

/// Replies to each line of `input` until that ends. `answerer_for` is given the name of each new game.
pub fn serve_json(
    answerer_for: &dyn Fn(&str) -> Result<Answerer>,
    input: impl BufRead,
    output: &mut dyn Write,
) -> Result<()> {
    let mut current: Option<(String, Answerer)> = None;
    let mut reply = |line: String| {
        let request: Map<_, _> = serde_json::from_str(line.trim_start_matches('\u{feff}'))
            .map_err(|cause| Error::usage(format!("{} is not a JSON object: {cause}", quote(&line))))?;
        let game = request.get("game").and_then(Value::as_str);
        let game = game.ok_or_else(|| Error::usage("the request needs `game`"))?;
        let (_, answer) = match &mut current {
            Some(current) if current.0 == game => current,
            current => current.insert((game.into(), answerer_for(game)?)),
        };
        answer(&request)
    };
    lines::read(input).try_for_each(|line| {
        let reply = line.and_then(&mut reply);
        let shown = reply.clone().unwrap_or_else(|error| json!({ "error": error.to_string() }));
        lines::write(output, &shown.to_string())?;
        // Any other error, such as a failure of the rules, is no fault of one request.
        reply.err().filter(|error| !error.is_forfeit()).map_or(Ok(()), Err)
    })
}

/// The agent called `name`, or the game's usual one. Its random numbers follow from `seed` and each request's own.
pub fn answerer<G: Roster>(game: &G, name: Option<&str>, seed: u64, context: &Context) -> Result<Answerer> {
    let (mut thinker, game) = (Thinker::new(game, name, context)?, game.clone());
    let (mut last_start, mut last_history, mut asked) = (None, Vec::new(), 0);
    Ok(Box::new(move |request| {
        let limits = Limits { deadline: Some(Instant::now() + time(request)?), ..Limits::default() };
        let (told, listed) = read_turn(&game, request)?;
        let (seat, mut legal) = told.choices(&game);
        legal.retain(|choice| listed.contains(choice));
        thinker.prepare(limits)?;
        let start = request.get("start").or(request.get("position")).cloned();
        if start != last_start
            || told.history.len() <= last_history.len()
            || !told.history.starts_with(&last_history)
        {
            thinker.reset();
        }
        (last_start, last_history) = (start, told.history.clone());
        asked += 1;
        let rng = &mut random::stream(seed, request.get("seed").and_then(Value::as_u64).unwrap_or(asked), 0);
        let thought = thinker.think(&told.turn(&game, seat, &legal), limits, rng)?;
        game.failure().map_or(Ok(()), Err)?;
        let mut reply = Map::new();
        reply.insert("move".into(), thought.chosen.to_string().into());
        reply.extend(thought.info.score.map(|score| ("score".into(), score.into())));
        reply.extend(thought.info.depth.map(|depth| ("depth".into(), depth.into())));
        if thought.line.len() > 1 {
            reply.insert("line".into(), thought.line.iter().map(ToString::to_string).collect());
        }
        Ok(reply.into())
    }))
}

fn time(request: &Map<String, Value>) -> Result<Duration> {
    let Some(given) = request.get("ms").filter(|ms| !ms.is_null()) else { return Ok(DEFAULT_TIME) };
    let ms = given.as_f64().filter(|ms| (0.0..=MAX_MS as f64).contains(ms));
    let refusal =
        || Error::usage(format!("`ms` must be from 0 to {MAX_MS}, not {}", quote(&given.to_string())));
    ms.map(|ms| Duration::from_secs_f64(ms / 1000.0)).ok_or_else(refusal)
}
