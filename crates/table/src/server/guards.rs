//! What every request goes through before its route.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn, from_fn_with_state, map_request, map_response};
use axum::response::Response;
use axum::{Extension, Router};
use parlour_jobs::Context;
use tokio::runtime::Handle;
use tokio::time::timeout_at;

use super::connections::{Connection, TIMEOUT};
use super::http::{Refusal, Reply};

const MAX_BODY_BYTES: usize = 256 << 10;
/// Where files of games are sent to be analysed.
const UPLOADS: &str = "/api/files";
const MAX_UPLOAD_BYTES: usize = 32 << 20;
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const SECURITY_HEADERS: [(&str, &str); 4] = [
    ("content-security-policy", POLICY),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// `routes` may block. Each can take an `Extension<Context>`, which stops when the client hangs up.
pub(super) fn around(routes: Router, context: &Context) -> Router {
    // A request meets the last layer first.
    routes
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(context.clone(), on_its_own_thread))
        .layer(map_request(read_body))
        .layer(from_fn(admit))
        .layer(map_response(add_security_headers))
}

async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn admit(
    Extension(connection): Extension<Connection>,
    request: Request,
    next: Next,
) -> Reply<Response> {
    if !connection.is_admitted {
        return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server has too many connections"));
    }
    check_sender(&request)?;
    Ok(next.run(request).await)
}

/// A foreign Host is another site's name pointed at loopback. A foreign Origin is another site's script.
fn check_sender(request: &Request) -> Reply<()> {
    let values = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or("?"));
    let host = values("host").collect::<Vec<_>>().join(",").to_ascii_lowercase();
    let (name, port) = host.rsplit_once(':').unwrap_or((&host, "80"));
    // Any port will do, since a tunnel may give the page another.
    if !matches!(name, "127.0.0.1" | "localhost") || port.parse::<u16>().is_err() {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "the Host must be 127.0.0.1 or localhost"));
    }
    let foreign_origin = values("origin").any(|origin| origin != format!("http://{host}"));
    let foreign_site = values("sec-fetch-site").any(|site| site != "same-origin" && site != "none");
    if foreign_origin || foreign_site && request.uri().path().starts_with("/api/") {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "requests from other sites are refused"));
    }
    Ok(())
}

async fn read_body(Extension(connection): Extension<Connection>, request: Request) -> Reply<Request> {
    let (head, body) = request.into_parts();
    let limit = if head.uri.path() == UPLOADS { MAX_UPLOAD_BYTES } else { MAX_BODY_BYTES };
    if body.size_hint().lower() > limit as u64 {
        let message = format!("the request is over the limit of {} KiB", limit >> 10);
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    let Ok(body) = timeout_at(connection.deadline, to_bytes(body, limit)).await else {
        let message = format!("the request did not arrive within {TIMEOUT:?}");
        return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, message));
    };
    Ok(Request::from_parts(head, Body::from(body.map_err(Refusal::not_understood)?)))
}

/// Nearly every route locks, reads files or searches, which must not hold up the connections.
async fn on_its_own_thread(
    State(mut context): State<Context>,
    Extension(connection): Extension<Connection>,
    mut request: Request,
    next: Next,
) -> Reply<Response> {
    let hung_up = Arc::<AtomicBool>::default();
    context.stop = hung_up.clone();
    context.watcher = None;
    request.extensions_mut().insert(context);
    let mut work = tokio::task::spawn_blocking(|| Handle::current().block_on(next.run(request)));
    let response = tokio::select! {
        response = &mut work => response,
        _ = connection.closed() => {
            hung_up.store(true, Ordering::Relaxed);
            work.await
        }
    };
    response.map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed"))
}
