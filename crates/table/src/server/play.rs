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
use super::standing::GameSummary;
use super::turns::Turns;
use crate::action::Action;
use crate::snapshot::{Board, Snapshot};

struct PlayRoom {
    opponents: Arc<Opponents>,
    turns: Arc<Turns>,
    sessions: Sessions,
    saved: SavedGames,
}

type Shared = State<Arc<PlayRoom>>;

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
    let saved = SavedGames::new(&opponents.workspace.root, "saved-games");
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
        .with_state(Arc::new(PlayRoom { opponents, turns, sessions, saved }))
}

async fn options(State(room): Shared) -> Json<Value> {
    Json(json!({ "opponents": room.opponents.offered() }))
}

async fn saved_games(State(room): Shared) -> Json<Vec<GameSummary>> {
    Json(room.saved.list())
}

async fn kept_games(State(room): Shared) -> Json<Vec<GameSummary>> {
    Json(room.sessions.files.list())
}

async fn latest(State(room): Shared) -> Json<Value> {
    Json(json!({ "id": room.sessions.files.latest() }))
}

async fn open(State(room): Shared, Parsed(setup): Parsed<Setup>) -> Reply<Json<TableReply>> {
    room.show(room.sessions.open(setup)?, Ok(()))
}

async fn resume(State(room): Shared, Parsed(request): Parsed<ResumeRequest>) -> Reply<Json<TableReply>> {
    let game = room.saved.read(&request.saved)?;
    room.show(room.sessions.resume(game)?, Ok(()))
}

async fn look(State(room): Shared, Path(id): Path<String>) -> Reply<Json<TableReply>> {
    room.show(id, Ok(()))
}

/// A challenge or a seed may name its `player`. Anything else is done by the person whom the screen is for.
async fn act(
    State(room): Shared,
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
    let done = room.sessions.with(&id, |table| table.act_once(key, player, &action))?;
    room.show(id, done)
}

/// Works out an agent's move or a hint. The session is not locked meanwhile.
async fn think(State(room): Shared, Path(id): Path<String>) -> Reply<Json<TableReply>> {
    let done = match room.sessions.with(&id, |table| table.session.due_search())?? {
        Some(search) => {
            let found = room.turns.run(|| search.run()).await?;
            room.sessions.with(&id, |table| table.session.apply(found))?
        }
        None => Ok(()),
    };
    room.show(id, done)
}

async fn save(State(room): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    let record = room.sessions.with(&id, |table| table.session.record())??;
    Ok(Json(json!({ "name": room.saved.save(&record)? })))
}

/// A file's name and text. An unfinished game of dominoes can only be saved on the server.
async fn download(State(room): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    let (scene, record) =
        room.sessions.with(&id, |table| (table.session.snapshot(), table.session.record()))?;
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

impl PlayRoom {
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
