//! The routes of the Play view.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use parlour_core::Result;
use parlour_records::{Format, Reader};
use serde_json::{Map, Value, json};

use super::http::{Parsed, Refusal, Reply};
use super::opponents::Opponents;
use super::saved::{self, Summary};
use super::sessions::{ResumeRequest, Sessions, Setup};
use super::turns::Turns;
use crate::action::Action;
use crate::session::{Search, Session, last_game};

struct Tables {
    opponents: Arc<Opponents>,
    turns: Arc<Turns>,
    sessions: Sessions,
}

type Shared = State<Arc<Tables>>;

pub(super) fn routes(opponents: Arc<Opponents>, turns: Arc<Turns>, seed: u64) -> Router {
    Router::new()
        .route("/api/options", get(options))
        .route("/api/saved", get(saved_games))
        .route("/api/resume", post(resume))
        .route("/api/tables", post(open))
        .route("/api/tables/{id}", get(look).post(act))
        .route("/api/tables/{id}/think", post(think))
        .route("/api/tables/{id}/save", post(save))
        .route("/api/tables/{id}/record", get(download))
        .with_state(Arc::new(Tables { opponents, turns, sessions: Sessions::new(seed) }))
}

async fn options(State(tables): Shared) -> Json<Value> {
    let opponents = &tables.opponents;
    Json(json!({ "opponents": opponents.offered(), "saved": opponents.workspace.saved_games() }))
}

async fn saved_games(State(tables): Shared) -> Json<Vec<Summary>> {
    Json(saved::summaries(&tables.opponents.workspace))
}

async fn open(State(tables): Shared, Parsed(setup): Parsed<Setup>) -> Reply<Json<Value>> {
    tables.show(&tables.sessions.open(setup, &tables.opponents)?, Ok(()))
}

async fn resume(State(tables): Shared, Parsed(request): Parsed<ResumeRequest>) -> Reply<Json<Value>> {
    let (record, warnings) = match request {
        ResumeRequest::Saved(name) => tables.opponents.workspace.saved_game(&name)?,
        ResumeRequest::Record(text) => last_game(Reader::from_bytes(text.as_bytes())?)?,
    };
    tables.show(&tables.sessions.resume(&record, warnings, &tables.opponents)?, Ok(()))
}

async fn look(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    tables.show(&id, Ok(()))
}

/// A challenge or a seed may name its `player`. Anything else is done by the person whom the screen is for.
async fn act(
    State(tables): Shared,
    Path(id): Path<String>,
    Parsed(mut fields): Parsed<Map<String, Value>>,
) -> Reply<Json<Value>> {
    let player = fields.remove("player").and_then(|player| usize::try_from(player.as_u64()?).ok());
    let action: Action = serde_json::from_value(fields.into()).map_err(Refusal::not_understood)?;
    if player.is_some() && !matches!(action, Action::Challenge | Action::Shuffle { .. }) {
        let message = "only a challenge or a seed for the shuffle can name its player";
        return Err(Refusal::new(StatusCode::BAD_REQUEST, message));
    }
    tables.update(&id, |session| session.act(player, &action)).await
}

async fn think(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    tables.update(&id, |session| session.agent_search()).await
}

async fn save(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    let record = tables.sessions.find(&id)?.lock().record()?;
    Ok(Json(json!({ "name": tables.opponents.workspace.save_game(&record)? })))
}

async fn download(State(tables): Shared, Path(id): Path<String>) -> Reply<Json<Value>> {
    tables.sessions.download(&id).map(Json)
}

impl Tables {
    /// Changes a session and runs the search that this calls for, during which the session is not locked.
    async fn update(
        &self,
        id: &str,
        change: impl FnOnce(&mut Session) -> Result<Option<Search>>,
    ) -> Reply<Json<Value>> {
        let session = self.sessions.find(id)?;
        let changed = change(&mut session.lock());
        let Ok(Some(search)) = changed else { return self.show(id, changed.map(drop)) };
        let found = self.turns.run(|| search.run()).await?;
        let done = session.lock().apply(found);
        self.show(id, done)
    }

    /// A refused move is part of play, so it is no error of the request.
    fn show(&self, id: &str, done: Result<()>) -> Reply<Json<Value>> {
        let refusal = done.err().map(|error| error.to_string());
        let session = self.sessions.find(id)?;
        let session = session.lock();
        let snapshot = session.snapshot();
        // From the record, the page can restore its game if the server is restarted.
        let record = snapshot.can_download.then(|| session.record().ok()?.to_text(Format::JsonLines).ok());
        Ok(Json(json!({ "id": id, "scene": snapshot, "refusal": refusal, "record": record })))
    }
}
