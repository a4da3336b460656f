//! The routes of the Play view.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use parlour_core::Result;
use parlour_records::Format;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::http::{Parsed, Refusal, Reply};
use super::opponents::Opponents;
use super::saved::SavedGames;
use super::sessions::{Sessions, Setup};
use super::standing::Summary;
use super::turns::Turns;
use crate::action::Action;
use crate::snapshot::{Board, Snapshot};

struct Tables {
    opponents: Arc<Opponents>,
    turns: Arc<Turns>,
    sessions: Sessions,
    saved: SavedGames,
}

type Shared = State<Arc<Tables>>;

#[derive(Deserialize)]
struct ResumeRequest {
    /// The name of a saved game.
    saved: String,
}

#[derive(Serialize)]
struct TableReply {
    id: String,
    scene: Snapshot,
    /// A refused move is part of play, so it is no error of the request.
    refusal: Option<String>,
    /// Why the game would not outlast the server.
    unkept: Option<String>,
}

pub(super) fn routes(opponents: Arc<Opponents>, turns: Arc<Turns>, seed: u64) -> Router {
    let sessions = Sessions::new(opponents.clone(), seed);
    let saved = SavedGames::new(&opponents.workspace.root);
    Router::new()
        .route("/api/options", get(options))
        .route("/api/saved", get(saved_games))
        .route("/api/resume", post(resume))
        .route("/api/latest", get(latest))
        .route("/api/tables", get(kept_games).post(open))
        .route("/api/tables/{id}", get(look).post(act))
        .route("/api/tables/{id}/think", post(think))
        .route("/api/tables/{id}/save", post(save))
        .route("/api/tables/{id}/record", get(download))
        .with_state(Arc::new(Tables { opponents, turns, sessions, saved }))
}

async fn options(State(tables): Shared) -> Json<Value> {
    Json(json!({ "opponents": tables.opponents.offered() }))
}

async fn saved_games(State(tables): Shared) -> Json<Vec<Summary>> {
    Json(tables.saved.list())
}

async fn kept_games(State(tables): Shared) -> Json<Vec<Summary>> {
    Json(tables.sessions.files.list())
}

async fn latest(State(tables): Shared) -> Json<Value> {
    Json(json!({ "id": tables.sessions.files.latest() }))
}

async fn open(State(tables): Shared, Parsed(setup): Parsed<Setup>) -> Reply<Json<TableReply>> {
    tables.show(tables.sessions.open(setup)?, Ok(()))
}

async fn resume(State(tables): Shared, Parsed(request): Parsed<ResumeRequest>) -> Reply<Json<TableReply>> {
    let game = tables.saved.read(&request.saved)?;
    tables.show(tables.sessions.resume(game)?, Ok(()))
}

async fn look(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<TableReply>> {
    tables.show(id, Ok(()))
}

/// A challenge or a seed may name its `player`. Anything else is done by the person whom the screen is for.
async fn act(
    State(tables): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Parsed(mut fields): Parsed<Map<String, Value>>,
) -> Reply<Json<TableReply>> {
    let player = fields.remove("player").and_then(|player| usize::try_from(player.as_u64()?).ok());
    let action: Action = serde_json::from_value(fields.into()).map_err(Refusal::not_understood)?;
    if player.is_some() && !matches!(action, Action::Challenge | Action::Shuffle { .. }) {
        let message = "only a challenge or a seed for the shuffle can name its player";
        return Err(Refusal::new(StatusCode::BAD_REQUEST, message));
    }
    let key = headers.get("idempotency-key").and_then(|key| key.to_str().ok());
    let done = tables.sessions.with(&id, |table| table.act_once(key, player, &action))?;
    tables.show(id, done)
}

/// Works out an agent's move or a hint. The session is not locked meanwhile.
async fn think(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<TableReply>> {
    let done = match tables.sessions.with(&id, |table| table.session.due_search())?? {
        Some(search) => {
            let found = tables.turns.run(|| search.run()).await?;
            tables.sessions.with(&id, |table| table.session.apply(found))?
        }
        None => Ok(()),
    };
    tables.show(id, done)
}

async fn save(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    let record = tables.sessions.with(&id, |table| table.session.record())??;
    Ok(Json(json!({ "name": tables.saved.save(&record)? })))
}

/// A file's name and text. An unfinished game of dominoes can only be saved on the server.
async fn download(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    let (scene, record) =
        tables.sessions.with(&id, |table| (table.session.snapshot(), table.session.record()))?;
    if !scene.can_download {
        let message = "the record shows every hand, so the game must be over";
        return Err(Refusal::new(StatusCode::CONFLICT, message));
    }
    let (name, format) = match scene.board {
        Board::Draughts(_) => ("draughts.pdn", Format::Pdn),
        Board::Dominoes(_) => ("dominoes.jsonl", Format::JsonLines),
    };
    Ok(Json(json!({ "name": name, "text": record?.to_text(format)? })))
}

impl Tables {
    fn show(&self, id: String, done: Result<()>) -> Reply<Json<TableReply>> {
        let reply = self.sessions.with(&id, |table| TableReply {
            id: id.clone(),
            scene: table.session.snapshot(),
            refusal: done.err().map(|error| error.to_string()),
            unkept: table.write_error.as_ref().map(ToString::to_string),
        });
        reply.map(Json)
    }
}
