//! The routes of the Coach view. The page keeps each game as its record, and sends that with every request.

use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::routing::post;
use axum::{Extension, Json, Router};
use parlour_core::{Error, Result};
use parlour_jobs::Context;
use parlour_records::{Format, Reader, Unchecked};
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Parsed, Reply};
use super::saved::SavedGames;
use super::turns::Turns;
use crate::coach::{Change, Counsel, RealGame, Setup};

const FOLDER: &str = "coached-games";

struct Corner {
    turns: Arc<Turns>,
    saved: SavedGames,
}

type Shared = State<Arc<Corner>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GameQuery {
    /// There is none before a game's setup.
    record: Option<String>,
    setup: Option<Setup>,
    /// An entry, as it is typed in the terminal.
    line: Option<String>,
}

impl GameQuery {
    /// The game after any new setup or entry.
    fn change(&self) -> Result<Change> {
        let unchanged = |game| Change { game, note: None };
        let game = self.record.as_ref().map(|record| games_in(record.as_bytes())).transpose()?;
        match (game.and_then(|mut games| games.pop()), &self.setup, &self.line) {
            (Some(game), Some(setup), _) => game.set_up(setup),
            (Some(game), None, Some(line)) => game.enter(line),
            (Some(game), None, None) => Ok(unchanged(game)),
            (None, Some(setup), _) => RealGame::new(setup, &[]).map(|(game, _)| unchanged(game)),
            (None, None, _) => Err(Error::usage("the request has neither a record nor a setup")),
        }
    }
}

fn games_in(file: &[u8]) -> Result<Vec<RealGame>> {
    RealGame::all_in(Reader::new(file, Unchecked)?)
}

fn record_of(game: &RealGame) -> Result<String> {
    game.record().to_text(Format::JsonLines)
}

pub(super) fn routes(root: &Path, turns: Arc<Turns>) -> Router {
    Router::new()
        .route("/api/coach", post(enter))
        .route("/api/coach/counsel", post(counsel))
        .route("/api/coach/review", post(review))
        .route("/api/coach/save", post(save))
        .route("/api/coach/open", post(open))
        .with_state(Arc::new(Corner { turns, saved: SavedGames::new(root, FOLDER) }))
}

async fn enter(Parsed(query): Parsed<GameQuery>) -> Reply<Json<Value>> {
    let Change { game, note } = query.change()?;
    Ok(Json(json!({ "record": record_of(&game)?, "scene": game.scene(), "note": note })))
}

async fn counsel(
    State(corner): Shared,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<GameQuery>,
) -> Reply<Json<Counsel>> {
    Ok(Json(corner.turns.run(|| query.change()?.game.counsel(&context)).await??))
}

async fn review(
    State(corner): Shared,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<GameQuery>,
) -> Reply<Json<Vec<String>>> {
    Ok(Json(corner.turns.run(|| query.change()?.game.review(&context)).await??))
}

async fn save(State(corner): Shared, Parsed(query): Parsed<GameQuery>) -> Reply<Json<Value>> {
    let name = corner.saved.save(&query.change()?.game.record())?;
    Ok(Json(json!({ "path": format!("{FOLDER}/{name}.jsonl") })))
}

/// Answers with the record of each game of a file.
async fn open(State(corner): Shared, file: Bytes) -> Reply<Json<Vec<String>>> {
    Ok(Json(corner.turns.run(|| games_in(&file)?.iter().map(record_of).collect::<Result<_>>()).await??))
}
