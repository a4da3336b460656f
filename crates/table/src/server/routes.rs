//! The routes of the Analyse and Odds views.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use lru::LruCache;
use parking_lot::Mutex;
use parlour_jobs::Context;
use serde_json::{Value, json};

use super::analysis::{self, Analysis, PositionQuery};
use super::collection::{Collection, MAX_BYTES};
use super::frames::{self, Frame, LineQuery};
use super::http::{Parsed, Refusal, Reply};
use super::ids::new_id;
use super::odds::{self, Odds, OddsQuery};
use super::opponents::Opponents;
use super::reviews::{Progress, ReviewQuery, Reviews};
use super::search::{self, SearchQuery};
use super::turns::Turns;
use crate::snapshot::Evaluation;

/// The files that stay open have room for two of the largest, and for this many of the smallest.
const MAX_FILES: usize = 256;

struct Desk {
    opponents: Arc<Opponents>,
    turns: Arc<Turns>,
    files: Mutex<LruCache<String, Arc<Collection>>>,
    reviews: Reviews,
}

type Shared = State<Arc<Desk>>;

pub(super) fn routes(opponents: Arc<Opponents>, turns: Arc<Turns>) -> Router {
    let desk =
        Desk { opponents, turns, files: Mutex::new(LruCache::unbounded()), reviews: Reviews::default() };
    Router::new()
        .route("/api/files", post(upload))
        .route("/api/files/{id}/search", post(find_games))
        .route("/api/files/{id}/{number}", get(open_game))
        .route("/api/files/{id}/{number}/review", post(review))
        .route("/api/line", post(line))
        .route("/api/weigh", post(weigh))
        .route("/api/odds", post(odds_of_hand))
        .with_state(Arc::new(desk))
}

impl Desk {
    fn file(&self, id: &str) -> Reply<Arc<Collection>> {
        let found = self.files.lock().get(id).cloned();
        found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "this file is no longer open on the server"))
    }
}

async fn upload(
    State(desk): Shared,
    Extension(context): Extension<Context>,
    body: Bytes,
) -> Reply<Json<Value>> {
    let file = desk.turns.run(|| Collection::read(&body, &context)).await??;
    let id = new_id();
    let mut files = desk.files.lock();
    files.put(id.clone(), Arc::new(file));
    while files.len() > MAX_FILES || files.iter().map(|(_, file)| file.bytes).sum::<usize>() > 2 * MAX_BYTES {
        files.pop_lru();
    }
    Ok(Json(json!({ "id": id })))
}

async fn find_games(
    State(desk): Shared,
    Path(id): Path<String>,
    Parsed(query): Parsed<SearchQuery>,
) -> Reply<Json<Value>> {
    Ok(Json(json!(search::find(&*desk.file(&id)?, &query)?)))
}

async fn open_game(State(desk): Shared, Path((id, number)): Path<(String, usize)>) -> Reply<Json<Analysis>> {
    Ok(Json(analysis::open(&*desk.file(&id)?, number)?))
}

async fn review(
    State(desk): Shared,
    Path((id, number)): Path<(String, usize)>,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<ReviewQuery>,
) -> Reply<Json<Progress>> {
    let record = desk.file(&id)?.game(number)?.record();
    let advance = || desk.reviews.advance((&id, number), &record, query, &desk.opponents, &context);
    Ok(Json(desk.turns.run(advance).await??))
}

async fn line(Parsed(query): Parsed<LineQuery>) -> Reply<Json<Vec<Frame>>> {
    Ok(Json(frames::of_line(&query)?))
}

async fn weigh(
    State(desk): Shared,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<PositionQuery>,
) -> Reply<Json<Evaluation>> {
    Ok(Json(desk.turns.run(|| analysis::evaluate(&query, &desk.opponents, &context)).await??))
}

async fn odds_of_hand(
    State(desk): Shared,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<OddsQuery>,
) -> Reply<Json<Odds>> {
    Ok(Json(desk.turns.run(|| odds::answer(&query, &context)).await??))
}
