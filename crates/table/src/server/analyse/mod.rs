//! The routes of the Analyse view. Each is harmless when it is asked twice.

mod collection;
mod export;
mod game;
mod notebook;
mod reviews;
mod search;
mod shelf;
mod tree;
mod variation;
mod weigh;

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use parlour_jobs::Context;
use serde::Deserialize;
use serde_json::{Value, json};

use self::export::Export;
use self::game::AnalysedGame;
use self::reviews::{ReviewProgress, Reviews, Subject};
use self::search::SearchQuery;
use self::shelf::{OpenFile, Shelf};
use self::tree::MoveSource;
use self::weigh::{PositionQuery, Weighing};
use super::http::{Parsed, Refusal, Reply};
use super::opponents::Opponents;
use super::turns::Turns;

struct Desk {
    opponents: Arc<Opponents>,
    turns: Arc<Turns>,
    shelf: Shelf,
    reviews: Reviews,
}

type Shared = State<Arc<Desk>>;
/// A file's id, and the number of one of its games.
type GamePath = Path<(String, usize)>;

pub(super) fn routes(opponents: Arc<Opponents>, turns: Arc<Turns>) -> Router {
    let shelf = Shelf::new(&opponents.workspace.root);
    Router::new()
        .route("/api/files", post(upload))
        .route("/api/files/{id}/search", post(find_games))
        .route("/api/files/{id}/export", get(export_all))
        .route("/api/files/{id}/{number}", get(open_game).post(change_lines))
        .route("/api/files/{id}/{number}/review", post(review))
        .route("/api/files/{id}/{number}/export", get(export_one))
        .route("/api/weigh", post(weigh_position))
        .with_state(Arc::new(Desk { opponents, turns, shelf, reviews: Reviews::default() }))
}

impl Desk {
    async fn file(&self, id: &str) -> Reply<Arc<OpenFile>> {
        if let Some(file) = self.shelf.in_memory(id) {
            return Ok(file);
        }
        let found = self.turns.run(|| self.shelf.reopen(id, &self.opponents.context)).await??;
        found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "this file is no longer kept; open it again"))
    }
}

async fn upload(
    State(desk): Shared,
    Extension(context): Extension<Context>,
    body: Bytes,
) -> Reply<Json<Value>> {
    let id = desk.turns.run(|| desk.shelf.add(&body, &context)).await??;
    Ok(Json(json!({ "id": id })))
}

async fn find_games(
    State(desk): Shared,
    Path(id): Path<String>,
    Parsed(query): Parsed<SearchQuery>,
) -> Reply<Json<Value>> {
    Ok(Json(json!(search::find(&desk.file(&id).await?.collection, &query)?)))
}

async fn open_game(State(desk): Shared, Path((id, number)): GamePath) -> Reply<Json<AnalysedGame>> {
    let file = desk.file(&id).await?;
    if file.collection.game(number)?.header.has_unknown_hands() {
        let message = "only one hand of this game is known, so open it under Coach";
        return Err(Refusal::new(StatusCode::CONFLICT, message));
    }
    let mut analysis = game::open(&file.collection, number, &file.notebook.game(number))?;
    analysis.warnings.extend(file.notebook.warning());
    Ok(Json(analysis))
}

/// Each line is the moves from the start of the game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum LineChange {
    Add(Vec<Vec<String>>),
    /// Every tried line that begins so.
    Remove(Vec<String>),
}

/// Answers with the game as it now is, and the last line that was added, in the game's own notation.
async fn change_lines(
    State(desk): Shared,
    Path((id, number)): GamePath,
    Parsed(change): Parsed<LineChange>,
) -> Reply<Json<Value>> {
    let file = desk.file(&id).await?;
    let record = file.collection.game(number)?.record();
    let mut added = Vec::new();
    file.notebook.change(number, |additions| {
        match change {
            LineChange::Remove(start) => additions.tried.retain(|line| !line.starts_with(&start)),
            LineChange::Add(lines) => {
                let mut tree = game::tree(&record, additions)?;
                for line in lines {
                    let end = tree.add_line(0, &line, MoveSource::Tried)?;
                    added = tree.line_to(end);
                    additions.add(added.clone())?;
                }
            }
        }
        Ok(())
    })?;
    let Json(analysis) = open_game(State(desk), Path((id, number))).await?;
    Ok(Json(json!({ "study": analysis, "added": added })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReviewQuery {
    agent: Option<String>,
    /// How many judgements the page has.
    known: usize,
}

async fn review(
    State(desk): Shared,
    Path((id, number)): GamePath,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<ReviewQuery>,
) -> Reply<Json<ReviewProgress>> {
    let file = desk.file(&id).await?;
    let record = file.collection.game(number)?.record();
    let subject = Subject { file: id, number, judge: query.agent };
    let advance = || desk.reviews.advance(&subject, &record, query.known, &desk.opponents, &context);
    let progress = desk.turns.run(advance).await??;
    // A page that has hung up may have chosen another judge since.
    if progress.mistakes.is_some() && !context.stopped() {
        file.notebook.change(number, |additions| {
            additions.mistakes.clone_from(&progress.mistakes);
            Ok(())
        })?;
    }
    Ok(Json(progress))
}

async fn export_one(State(desk): Shared, Path((id, number)): GamePath) -> Reply<Json<Export>> {
    Ok(Json(export::export(&*desk.file(&id).await?, number..=number)?))
}

async fn export_all(State(desk): Shared, Path(id): Path<String>) -> Reply<Json<Export>> {
    let file = desk.file(&id).await?;
    Ok(Json(desk.turns.run(|| export::export(&file, 1..=file.collection.games.len())).await??))
}

async fn weigh_position(
    State(desk): Shared,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<PositionQuery>,
) -> Reply<Json<Weighing>> {
    Ok(Json(desk.turns.run(|| weigh::weigh(query, &desk.opponents, &context)).await??))
}
