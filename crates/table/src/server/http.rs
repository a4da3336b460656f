//! One request and one response on a connection, within limits of size and time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use parlour_core::{Error, ErrorKind};
use serde::Serialize;
use serde_json::json;

const LARGEST_HEAD: usize = 32 << 10;
const MAX_HEADERS: usize = 64;
/// For a whole request to arrive, and for each part of a response to leave.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long what a refused client still sends is thrown away.
const LINGER: Duration = Duration::from_secs(1);

const SAFEGUARDS: &str = "\
Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
Cross-Origin-Resource-Policy: same-origin\r\n\
X-Content-Type-Options: nosniff\r\n\
Cache-Control: no-store\r\n\
Connection: close\r\n";

pub(super) struct Response {
    status: u16,
    kind: &'static str,
    body: Vec<u8>,
}

/// The error side is a response too, so that `?` sends it.
pub(super) type Reply<T = Response> = Result<T, Response>;

impl Response {
    pub fn file(kind: &'static str, body: &str) -> Self {
        Self { status: 200, kind, body: body.into() }
    }

    pub fn json(value: &impl Serialize) -> Reply {
        let body = serde_json::to_vec(value).map_err(|cause| Self::refusal(500, cause))?;
        Ok(Self { status: 200, kind: "application/json", body })
    }

    pub fn refusal(status: u16, message: impl ToString) -> Self {
        Self {
            status,
            kind: "application/json",
            body: json!({ "error": message.to_string() }).to_string().into(),
        }
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        Self::refusal(if error.kind() == ErrorKind::Usage { 400 } else { 422 }, error)
    }
}

/// A request without its body, which is read only once the request is found acceptable.
pub(super) struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
}

impl Request {
    /// A header's value. Several of one name are joined, so that they pass no check that one would fail.
    pub fn header(&self, name: &str) -> Option<String> {
        let named = self.headers.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.trim().to_owned()).reduce(|all, value| format!("{all}, {value}"))
    }
}

pub(super) struct Connection {
    stream: TcpStream,
    /// What has arrived and is not yet taken.
    received: Vec<u8>,
    deadline: Instant,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, received: Vec::new(), deadline: Instant::now() + PATIENCE }
    }

    fn receive(&mut self) -> Reply<()> {
        let mut chunk = [0; 16 << 10];
        let left = self.deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        let left = left.ok_or(io::ErrorKind::TimedOut.into());
        match left
            .and_then(|left| self.stream.set_read_timeout(Some(left)))
            .and_then(|()| self.stream.read(&mut chunk))
        {
            Ok(0) => return Err(Response::refusal(400, "the request ends too soon")),
            Ok(count) => self.received.extend(&chunk[..count]),
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(_) => {
                return Err(Response::refusal(
                    408,
                    format!("the request did not arrive within {PATIENCE:?}"),
                ));
            }
        }
        Ok(())
    }

    pub fn request(&mut self) -> Reply<Request> {
        let too_large = || {
            Response::refusal(
                431,
                format!("the headers are over {MAX_HEADERS} lines or {LARGEST_HEAD} bytes"),
            )
        };
        loop {
            self.receive()?;
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut parsed = httparse::Request::new(&mut headers);
            let length = match parsed.parse(&self.received[..self.received.len().min(LARGEST_HEAD)]) {
                Ok(httparse::Status::Complete(length)) => length,
                Ok(httparse::Status::Partial) if self.received.len() < LARGEST_HEAD => continue,
                Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                    return Err(too_large());
                }
                Err(cause) => {
                    return Err(Response::refusal(400, format!("this is not an HTTP request: {cause}")));
                }
            };
            let header = |found: &httparse::Header<'_>| {
                (found.name.into(), String::from_utf8_lossy(found.value).into())
            };
            let request = Request {
                method: parsed.method.unwrap_or_default().into(),
                path: parsed.path.and_then(|target| target.split('?').next()).unwrap_or_default().into(),
                headers: parsed.headers.iter().map(header).collect(),
            };
            self.received.drain(..length);
            return Ok(request);
        }
    }

    pub fn body(&mut self, request: &Request, limit: usize) -> Reply<Vec<u8>> {
        if request.header("transfer-encoding").is_some() {
            return Err(Response::refusal(411, "send the body whole, with a Content-Length"));
        }
        let length = request.header("content-length").map_or(Ok(0), |length| length.parse::<u128>());
        let length = length.map_err(|_| Response::refusal(400, "the Content-Length is not a number"))?;
        let too_large =
            || Response::refusal(413, format!("the request is over the limit of {} KiB", limit >> 10));
        let length = usize::try_from(length).ok().filter(|&length| length <= limit).ok_or_else(too_large)?;
        if request.header("expect").is_some() {
            self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").ok();
        }
        while self.received.len() < length {
            self.receive()?;
        }
        self.received.truncate(length);
        Ok(std::mem::take(&mut self.received))
    }

    pub fn send(&mut self, Response { status, kind, body }: &Response) {
        let reason = if *status == 200 { "OK" } else { "Refused" };
        let length = body.len();
        let head = format!(
            "HTTP/1.1 {status} {reason}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n{SAFEGUARDS}\r\n"
        );
        // A client that has gone away needs no answer.
        self.stream.set_write_timeout(Some(PATIENCE)).ok();
        self.stream.write_all(&[head.as_bytes(), body].concat()).ok();
        self.stream.shutdown(Shutdown::Write).ok();
    }

    /// Closing with unread input would reset the connection, and the client could lose the answer.
    pub fn close(mut self) {
        self.deadline = Instant::now() + LINGER;
        while self.receive().is_ok() {
            self.received.clear();
        }
    }
}
