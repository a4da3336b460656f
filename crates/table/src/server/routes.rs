//! What each request does.

use hyper::Request;
use hyper::body::Bytes;
use parlour_core::Result;
use parlour_core::text::quote;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::http::{Handler, Refusal, Reply, response};
use super::opponents::Opponents;
use super::sessions::{ResumeRequest, Sessions};

use super::{analysis, odds, page};
use crate::session::{Search, Session};

const MAX_BODY_BYTES: usize = 256 << 10;
/// For a file of games to be analysed.
const MAX_UPLOAD_BYTES: usize = 32 << 20;
const MAX_SEARCHES: usize = 32;
/// Fewer than the server's connections, so that some are always free for light requests.
const MAX_WAITING: usize = 64;

/// What all requests share.
pub(super) struct App {
    opponents: Opponents,
    sessions: Sessions,
    /// A permit for each search that runs, and one for each that runs or waits.
    running: Semaphore,
    admitted: Semaphore,
}

impl Handler for App {
    fn max_body_bytes(&self, path: &str) -> usize {
        if path.starts_with("/api/study/") { MAX_UPLOAD_BYTES } else { MAX_BODY_BYTES }
    }

    fn handle(&self, request: &Request<Bytes>) -> Reply {
        let (opponents, workspace, sessions) = (&self.opponents, &self.opponents.workspace, &self.sessions);
        let (method, path, body) = (request.method().as_str(), request.uri().path(), request.body());
        let missing = || Refusal(404, format!("there is no {}", quote(&format!("{method} {path}"))));
        let parts: Vec<_> = path.split('/').skip(1).collect();
        // hyper leaves the body out of an answer to HEAD.
        match (if method == "HEAD" { "GET" } else { method }, &parts[..]) {
            ("GET", [name]) => page::file(name).ok_or_else(missing),
            ("GET", ["api", "options"]) => {
                send(json!({ "opponents": opponents.offered(), "saved": workspace.saved_games() }))
            }
            ("GET", ["api", "runs"]) => send(workspace.runs()),
            ("POST", ["api", "tables"]) => self.show(&sessions.open(parse(body)?, opponents)?, Ok(())),
            ("POST", ["api", "resume"]) => {
                let record = workspace.saved_game(&parse::<ResumeRequest>(body)?.saved)?;
                self.show(&sessions.resume(&record, opponents)?, Ok(()))
            }
            ("GET", ["api", "tables", id]) => self.show(id, Ok(())),
            ("POST", ["api", "tables", id]) => {
                let action = parse(body)?;
                self.update(id, |session| session.act(None, &action))
            }
            ("POST", ["api", "tables", id, "think"]) => self.update(id, |session| session.agent_search()),
            ("POST", ["api", "tables", id, "save"]) => {
                send(json!({ "name": workspace.save_game(&sessions.find(id)?.lock().record()?)? }))
            }
            ("GET", ["api", "tables", id, "record"]) => send(sessions.download(id)?),
            ("POST", ["api", "study", number]) => {
                let number = number.parse().map_err(|_| missing())?;
                send(self.in_turn(|| Ok(analysis::open(body, number)?))?)
            }
            ("POST", ["api", "weigh"]) => {
                send(self.in_turn(|| Ok(analysis::evaluate(&parse(body)?, opponents)?))?)
            }
            ("POST", ["api", "odds"]) => send(self.in_turn(|| Ok(odds::answer(&parse(body)?)?))?),
            _ => Err(missing()),
        }
    }
}

impl App {
    pub fn new(opponents: Opponents, searches: usize, seed: u64) -> Self {
        let searches = searches.clamp(1, MAX_SEARCHES);
        let (running, admitted) = (Semaphore::new(searches), Semaphore::new(searches + MAX_WAITING));
        Self { opponents, sessions: Sessions::new(seed), running, admitted }
    }

    /// Heavy work takes turns in order of arrival, so that light requests never wait behind it.
    fn in_turn<T>(&self, work: impl FnOnce() -> Reply<T>) -> Reply<T> {
        let full = |_| Refusal(503, "too many searches are waiting; try again in a moment".into());
        let _place = self.admitted.try_acquire().map_err(full)?;
        let _turn = Handle::current().block_on(self.running.acquire());
        work()
    }

    /// Changes a session and runs the search that this calls for, during which the session is not locked.
    fn update(&self, id: &str, change: impl FnOnce(&mut Session) -> Result<Option<Search>>) -> Reply {
        let session = self.sessions.find(id)?;
        let changed = change(&mut session.lock());
        let Ok(Some(search)) = changed else { return self.show(id, changed.map(drop)) };
        let found = self.in_turn(|| Ok(search.run()))?;
        let done = session.lock().apply(found);
        self.show(id, done)
    }

    /// A refused move is part of play, so it is no error of the request.
    fn show(&self, id: &str, done: Result<()>) -> Reply {
        let snapshot = self.sessions.find(id)?.lock().snapshot();
        send(json!({ "id": id, "scene": snapshot, "refusal": done.err().map(|error| error.to_string()) }))
    }
}

fn send(value: impl Serialize) -> Reply {
    let body = serde_json::to_vec(&value).map_err(|cause| Refusal(500, cause.to_string()))?;
    Ok(response("application/json", body))
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Reply<T> {
    serde_json::from_slice(body)
        .map_err(|cause| Refusal(400, format!("the request is not understood: {:.300}", cause.to_string())))
}
