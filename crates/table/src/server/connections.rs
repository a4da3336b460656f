//! Connections, each for one request. `axum::serve` sets no limits on their number, their heads or their time.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::Interest;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{Instant, sleep, timeout};

const MAX_CONNECTIONS: usize = 256;
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_HEADERS: usize = 64;
/// For a whole request to arrive, and for a response to leave.
pub(super) const TIMEOUT: Duration = Duration::from_secs(10);
/// For a client that is only being sent away.
const BRIEF_TIMEOUT: Duration = Duration::from_secs(1);

/// The connection that a request came by, among the request's extensions.
#[derive(Clone)]
pub(super) struct Connection {
    /// False past the limit of connections.
    pub is_admitted: bool,
    /// When the request must have arrived.
    pub deadline: Instant,
    /// A second handle. hyper would drop a half-closed connection unanswered if it watched for the end itself.
    stream: Arc<TcpStream>,
}

impl Connection {
    /// Discards the client's input until it ends.
    pub async fn closed(&self) -> io::Result<()> {
        let read = || self.stream.try_read(&mut [0; 16 << 10]);
        while self.stream.async_io(Interest::READABLE, read).await? > 0 {}
        Ok(())
    }
}

pub(super) async fn serve(listener: TcpListener, router: Router) -> ! {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                let slot = slots.clone().try_acquire_owned();
                let router = router.clone();
                tokio::spawn(async move { serve_one(stream, slot.is_ok(), router).await });
            }
            // Out of file descriptors, most likely, which the open connections will give back.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
}

async fn serve_one(stream: TcpStream, is_admitted: bool, router: Router) -> io::Result<()> {
    let stream = stream.into_std()?;
    let connection = Connection {
        is_admitted,
        deadline: Instant::now() + TIMEOUT,
        stream: Arc::new(TcpStream::from_std(stream.try_clone()?)?),
    };
    let router = TowerToHyperService::new(router);
    let answered = Notify::new();
    let service = service_fn(async |mut request: Request<Incoming>| {
        request.extensions_mut().insert(connection.clone());
        let response = router.call(request).await;
        answered.notify_one();
        response
    });
    let serving = http1::Builder::new()
        .keep_alive(false)
        .half_close(true)
        .max_headers(MAX_HEADERS)
        .max_header_size(MAX_HEAD_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(if is_admitted { TIMEOUT } else { BRIEF_TIMEOUT })
        .serve_connection(TokioIo::new(TcpStream::from_std(stream)?), service);
    let stalled = async {
        answered.notified().await;
        sleep(TIMEOUT).await;
    };
    tokio::select! {
        _ = serving => {}
        () = stalled => {}
    }
    // Closing with unread input would reset the connection, and a refused client could lose the answer.
    timeout(BRIEF_TIMEOUT, connection.closed()).await?
}
