//! The route of the Odds view.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::post;
use axum::{Extension, Json, Router};
use parlour_jobs::Context;

use super::http::{Parsed, Reply};
use super::odds::{self, Odds, OddsQuery};
use super::turns::Turns;

pub(super) fn routes(turns: Arc<Turns>) -> Router {
    Router::new().route("/api/odds", post(odds_of_hand)).with_state(turns)
}

async fn odds_of_hand(
    State(turns): State<Arc<Turns>>,
    Extension(context): Extension<Context>,
    Parsed(query): Parsed<OddsQuery>,
) -> Reply<Json<Odds>> {
    Ok(Json(turns.run(|| odds::answer(&query, &context)).await??))
}
