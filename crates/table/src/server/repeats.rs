//! The answers to recent requests, so that one which is sent again is not carried out twice.

use std::num::NonZeroUsize;
use std::sync::Arc;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::middleware::Next;
use axum::response::Response;
use lru::LruCache;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

const MAX_REMEMBERED: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// By the request's `Idempotency-Key`. An answer is empty while it is being worked out.
pub(super) struct RecentAnswers(Mutex<LruCache<HeaderValue, Arc<OnceCell<Response<Bytes>>>>>);

impl Default for RecentAnswers {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_REMEMBERED)))
    }
}

pub(super) async fn answer_once(
    State(recent): State<Arc<RecentAnswers>>,
    request: Request,
    next: Next,
) -> Response {
    let Some(key) = request.headers().get("idempotency-key").cloned() else {
        return next.run(request).await;
    };
    let answer = recent.0.lock().get_or_insert(key, Arc::default).clone();
    let work = async || {
        let (head, body) = next.run(request).await.into_parts();
        // Every route's body is already in memory, so reading it cannot fail.
        Response::from_parts(head, to_bytes(body, usize::MAX).await.unwrap_or_default())
    };
    answer.get_or_init(work).await.clone().map(Body::from)
}
