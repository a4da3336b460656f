//! Search, training, a match, a tournament and a report. Nothing here is particular to one game.

use std::path::{Path, PathBuf};

use parlour_core::{Budget, Context, Encode, Player, Result};
use parlour_eval::{Conditions, Format, MatchResult, play_match, play_tournament};
use parlour_mcts::{Playouts, Searcher, Tuning};
use parlour_report::Report;
use parlour_selfplay::{Length, Plan, train};

const SEED: u64 = 1;

fn searcher<G: Encode>(sims: u32) -> Player<G> {
    Player::new(&format!("mcts:sims={sims}"), move || {
        Searcher::new(Playouts, Tuning::PLAYOUTS, Budget::Count(sims))
    })
}

/// Trains for so many `games`. Returns the net's match against plain search, and the report's path.
pub fn study<G: Encode>(game: &G, games: u64, folder: &Path) -> Result<(MatchResult, PathBuf)> {
    let context = Context::default();
    let mut plan = Plan::new(&folder.join("training"), Length::Games(games));
    plan.seed = SEED;
    plan.opponents = vec![searcher(32)];
    let run = train(game, &plan, &context)?;

    let players = [run.net.player("net:sims=32", Budget::Count(32)), searcher(32), searcher(128)];
    let conditions = Conditions::new(200, SEED);
    let duel = play_match(game, [&players[0], &players[1]], &conditions, &context)?;
    let field = play_tournament(game, &players, Format::RoundRobin, &conditions, &context)?;

    let sections = [run.section(), duel.section(), field.section()];
    let settings = format!("game = \"{game}\"\ngames = {games}");
    let report =
        Report { title: &format!("Learning {game}"), seed: SEED, settings: &settings, sections: &sections };
    Ok((duel, report.write(folder)?))
}
