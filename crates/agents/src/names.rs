//! From an agent's name to a player.

use parlour_core::{Budget, Error, Player, Result, Spec, text};
use parlour_jobs::Context;
use parlour_mcts::{Playouts, Searcher, Tuning};

use crate::nets::NetOptions;
use crate::simple::{Preference, indifferent};
use crate::{Roster, callback, engine, options, searcher};

const SHARED_AGENTS: [&str; 4] = ["random", "mcts", "net", "engine"];
/// What to say instead of an agent that plays only the block game for wins.
pub(crate) const FOR_ANY_DOMINOES: &str = "net, mcts, greedy, doubles and random play every kind of dominoes";

/// The player that `name` stands for, such as `mcts:sims=200`. No process starts until an agent moves, and a search
/// ends as soon as the context is stopped.
pub fn player<G: Roster>(game: &G, name: &str, context: &Context) -> Result<Player<G>> {
    if let Some(callback) = context.callbacks.get(name) {
        let player = callback::player(name, callback.clone(), context.policies.contains(name));
        let given_name = name.parse().ok().and_then(|mut spec: Spec| spec.take("name"));
        return Ok(player.renamed(given_name.map(check_name).transpose()?.as_deref().unwrap_or(name)));
    }
    let mut spec: Spec = name.parse()?;
    let given_name = spec.take("name").map(check_name).transpose()?;
    let player = make(game, name, &spec, context)?.with_time_control(options::time_control(game, &spec)?);
    Ok(player.renamed(given_name.as_deref().unwrap_or(name)))
}

/// Refuses an agent that can play `game`, but not the later games of a series, whose rules may differ.
pub fn check_for_series<G: Roster>(game: &G, names: [&String; 2], context: &Context) -> Result<()> {
    let Some(later) = game.later_in_series().filter(|later| later.to_string() != game.to_string()) else {
        return Ok(());
    };
    let checked = names.into_iter().try_for_each(|name| player(&later, name, context).map(drop));
    checked.map_err(|error| error.at("after the first game of a series").about("to"))
}

fn check_name(name: String) -> Result<String> {
    const MAX_CHARS: usize = 100;
    match (1..=MAX_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control) {
        true => Ok(name),
        false => Err(Error::usage(format!(
            "`name` must be from 1 to {MAX_CHARS} printable characters, not {}",
            text::quote(&name)
        ))),
    }
}

fn make<G: Roster>(game: &G, name: &str, spec: &Spec, context: &Context) -> Result<Player<G>> {
    if let Some(player) = game.own_player(name, spec, context)? {
        return Ok(player);
    }
    let player = match spec.name() {
        "random" => spec.allow(&["neglect"]).map(|()| Player::new(name, || Preference(indifferent::<G>)))?,
        "mcts" => {
            spec.allow(&[&["sims", "ms", "tc", "neglect"][..], &options::TUNING].concat())?;
            let budget =
                options::budget(game, spec, "sims", 1..=options::MAX_SIMS)?.unwrap_or(Budget::Count(1000));
            let (tuning, stop) =
                (options::tuning(game, spec, Tuning::PLAYOUTS, context)?, context.stop.clone());
            Player::new(name, move || Searcher::new(Playouts, tuning, budget).stopped_by(stop.clone()))
        }
        "net" => return NetOptions::read(game, spec, &[], context).map(|net| net.player(name)),
        "searcher" => return searcher::player(game, name, spec, context),
        "engine" => return engine::engine(game, name, spec, context),
        other => return Err(text::unknown("agent", other, &[&SHARED_AGENTS, game.own_agents()].concat())),
    };
    if spec.switch("neglect")? == Some(false) { game.without_neglect(player, context) } else { Ok(player) }
}

/// The error for an agent of another game.
pub(crate) fn does_not_play<G: Roster>(game: &G, agent: &str) -> Error {
    let choices = text::list(SHARED_AGENTS.iter().chain(game.own_agents()));
    Error::usage(format!("`{agent}` does not play {game}. The choices are {choices}"))
}
