//! What a route is given, and what it answers.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use parlour_core::{Error, ErrorKind};
use serde::de::DeserializeOwned;
use serde_json::json;

pub(super) type Reply<T> = Result<T, Refusal>;

/// The answer to a request that fails.
#[derive(Clone, Debug)]
pub(super) struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn not_understood(cause: impl ToString) -> Self {
        let message = format!("the request is not understood: {:.300}", cause.to_string());
        Self::new(StatusCode::BAD_REQUEST, message)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Usage => StatusCode::BAD_REQUEST,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.message }))).into_response()
    }
}

/// A body of JSON. Unlike [`Json`], it needs no `Content-Type`, and a wrong one gets a [`Refusal`].
pub(super) struct Parsed<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Parsed<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Reply<Self> {
        let body = Bytes::from_request(request, state).await.map_err(Refusal::not_understood)?;
        serde_json::from_slice(&body).map(Self).map_err(Refusal::not_understood)
    }
}
