//! One request to a connection, served by hyper within limits of size, time and number.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use parlour_core::{Error, ErrorKind};
use serde_json::json;
use tokio::io::Interest;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep, timeout, timeout_at};

const MAX_CONNECTIONS: usize = 256;
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_HEADERS: usize = 64;
/// For a whole request to arrive, and for a response to leave.
const TIMEOUT: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const SECURITY_HEADERS: [(&str, &str); 4] = [
    ("content-security-policy", POLICY),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

pub(super) type Response = hyper::Response<Full<Bytes>>;
pub(super) type Reply<T = Response> = Result<T, Refusal>;
/// The status and the message of a request that fails.
#[derive(Clone)]
pub(super) struct Refusal(pub u16, pub String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(if error.kind() == ErrorKind::Usage { 400 } else { 422 }, error.to_string())
    }
}

pub(super) trait Handler: Send + Sync + 'static {
    fn max_body_bytes(&self, path: &str) -> usize;
    /// Runs on a thread of its own, so it may block. `hung_up` is set when the client closes the connection.
    fn handle(&self, request: &Request<Bytes>, hung_up: Arc<AtomicBool>) -> Reply;
}

pub(super) fn response(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    for (name, value) in SECURITY_HEADERS.into_iter().chain([("content-type", content_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub(super) async fn serve(listener: TcpListener, handler: Arc<dyn Handler>) -> ! {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                let (slot, handler) = (slots.clone().try_acquire_owned(), handler.clone());
                tokio::spawn(async move { serve_connection(stream, slot.is_ok().then_some(handler)).await });
            }
            // Out of file descriptors, most likely, which the open connections will give back.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
}

/// A connection past the limit has no handler.
async fn serve_connection(stream: TcpStream, handler: Option<Arc<dyn Handler>>) -> io::Result<()> {
    // hyper would drop a half-closed connection unanswered if it watched for the end, so a second handle does.
    let stream = stream.into_std()?;
    let (watched, stream) = (TcpStream::from_std(stream.try_clone()?)?, TcpStream::from_std(stream)?);
    let (deadline, answered) = (Instant::now() + TIMEOUT, Notify::new());
    let service = hyper::service::service_fn(async |request| {
        let reply = answer(request, handler.clone(), deadline, &watched).await;
        answered.notify_one();
        Ok::<_, Infallible>(reply.unwrap_or_else(|Refusal(status, message)| {
            let mut refusal = response("application/json", json!({ "error": message }).to_string());
            *refusal.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
            refusal
        }))
    });
    let mut builder = http1::Builder::new();
    builder.keep_alive(false).half_close(true).max_headers(MAX_HEADERS).max_header_size(MAX_HEAD_BYTES);
    builder.timer(TokioTimer::new()).header_read_timeout(TIMEOUT / if handler.is_some() { 1 } else { 10 });
    tokio::select! {
        _ = builder.serve_connection(TokioIo::new(stream), service) => {}
        () = async { answered.notified().await; sleep(TIMEOUT).await } => {}
    }
    // Closing with unread input would reset the connection, and a refused client could lose the answer.
    timeout(TIMEOUT / 10, discard_input(&watched)).await?
}

/// Reads until the client closes the connection.
async fn discard_input(stream: &TcpStream) -> io::Result<()> {
    while stream.async_io(Interest::READABLE, || stream.try_read(&mut [0; 16 << 10])).await? > 0 {}
    Ok(())
}

async fn answer(
    request: Request<Incoming>,
    handler: Option<Arc<dyn Handler>>,
    deadline: Instant,
    stream: &TcpStream,
) -> Reply {
    let handler = handler.ok_or(Refusal(503, "the server has too many connections".into()))?;
    check_sender(&request)?;
    let (head, body) = request.into_parts();
    let limit = handler.max_body_bytes(head.uri.path());
    if body.size_hint().lower() > limit as u64 {
        return Err(Refusal(413, format!("the request is over the limit of {} KiB", limit >> 10)));
    }
    let body = (timeout_at(deadline, Limited::new(body, limit).collect()).await)
        .map_err(|_| Refusal(408, format!("the request did not arrive within {TIMEOUT:?}")))?
        .map_err(|cause| Refusal(400, format!("cannot read the request: {cause}")))?;
    let (request, hung_up) = (Request::from_parts(head, body.to_bytes()), Arc::<AtomicBool>::default());
    let flag = hung_up.clone();
    let mut work = tokio::task::spawn_blocking(move || handler.handle(&request, flag));
    let reply = tokio::select! {
        reply = &mut work => reply,
        _ = discard_input(stream) => {
            hung_up.store(true, Ordering::Relaxed);
            work.await
        }
    };
    reply.map_err(|_| Refusal(500, "the server failed".into()))?
}

/// A foreign Host is another site's name pointed at loopback. A foreign Origin is another site's script.
fn check_sender(request: &Request<Incoming>) -> Reply<()> {
    let values = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or("?"));
    let host = values("host").collect::<Vec<_>>().join(",").to_ascii_lowercase();
    let (name, port) = host.rsplit_once(':').unwrap_or((&host, "80"));
    // Any port will do, since a tunnel may give the page another.
    if !matches!(name, "127.0.0.1" | "localhost") || port.parse::<u16>().is_err() {
        return Err(Refusal(403, "the Host must be 127.0.0.1 or localhost".into()));
    }
    let foreign_origin = values("origin").any(|origin| origin != format!("http://{host}"));
    let foreign_site = values("sec-fetch-site").any(|site| site != "same-origin" && site != "none");
    match foreign_origin || foreign_site && request.uri().path().starts_with("/api/") {
        true => Err(Refusal(403, "requests from other sites are refused".into())),
        false => Ok(()),
    }
}
