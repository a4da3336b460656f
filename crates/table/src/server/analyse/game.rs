//! One game of a file, with what has been added to it under Analyse.

use parlour_core::{Game, Result};
use parlour_records::Record;
use parlour_study::without_our_notes;
use serde::Serialize;

use super::collection::{Collection, Listing, is_known};
use super::notebook::Additions;
use super::tree::{MoveSource, Node, Tree};
use crate::game::{TableGame, with_rules};
use crate::session::left_out;

const MAX_NAME_CHARS: usize = 40;

#[derive(Serialize)]
pub(super) struct AnalysedGame {
    /// The games in the file, and the number of this one.
    count: usize,
    number: usize,
    #[serde(flatten)]
    listing: Listing,
    game: String,
    /// By seat.
    names: Vec<String>,
    sides: Vec<usize>,
    problem: Option<String>,
    /// What the reader had to forgive in this game.
    pub warnings: Vec<String>,
    /// In a game for points, those that a value of 1 stands for.
    payoff_scale: Option<f32>,
    nodes: Vec<Node>,
    /// The length of the main line.
    plies: usize,
}

/// Game `number` of `file`. A faulty game goes up to its fault.
pub(super) fn open(file: &Collection, number: usize, additions: &Additions) -> Result<AnalysedGame> {
    let stored = file.game(number)?;
    let record = stored.record();
    let game: TableGame = record.game.parse()?;
    let Tree { nodes, plies, .. } = tree(&record, additions)?;
    Ok(AnalysedGame {
        count: file.games.len(),
        number,
        listing: stored.listing.clone(),
        names: names(&record)?,
        sides: with_rules!(game, rules => (0..rules.seats()).map(|seat| rules.side(seat)).collect()),
        problem: stored.fault.clone().or(file.cut_short.clone()).or(left_out(&record, plies)),
        warnings: stored.warnings.clone(),
        payoff_scale: with_rules!(game, rules => rules.payoff_scale()),
        nodes,
        plies,
        game: record.game,
    })
}

pub(super) fn tree(record: &Record, additions: &Additions) -> Result<Tree> {
    let names = names(record)?;
    let mut tree = match additions.mistakes {
        // The notes of an earlier judge give way to those of the latest.
        Some(_) => Tree::of(&without_our_notes(record), &names)?,
        None => Tree::of(record, &names)?,
    };
    for mistake in additions.mistakes.iter().flatten() {
        let before = mistake.ply.saturating_sub(1).min(tree.plies);
        // A line that runs on past a draw by rule is shown as far as that.
        tree.add_line(before, &mistake.line, MoveSource::Judge).ok();
    }
    for line in &additions.tried {
        tree.add_line(0, line, MoveSource::Tried)?;
    }
    Ok(tree)
}

/// What each seat is called. No two are called the same.
fn names(record: &Record) -> Result<Vec<String>> {
    let game: TableGame = record.game.parse()?;
    let given = |seat: usize| record.agents.get(seat).filter(|name| is_known(name));
    let shorten = |name: &str| String::from_iter(name.chars().take(MAX_NAME_CHARS));
    let name = |seat: usize| {
        let role = match game {
            TableGame::Draughts(_) => ["Black", "White"][seat].to_owned(),
            TableGame::Dominoes(_) => format!("Seat {seat}"),
        };
        let Some(name) = given(seat) else { return role };
        let short = shorten(name);
        let is_shared = record.agents.iter().filter(|other| shorten(other) == short).count() > 1;
        if is_shared { format!("{short} ({role})") } else { short }
    };
    Ok((0..with_rules!(game, rules => rules.seats())).map(name).collect())
}
