//! What each request does.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hyper::Request;
use hyper::body::Bytes;
use parlour_core::Result;
use parlour_core::text::quote;
use parlour_jobs::Context;
use parlour_records::{Format, Reader};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::collection::{Collection, MAX_BYTES};
use super::http::{Handler, Refusal, Reply, response};
use super::kept::{Kept, new_id};
use super::opponents::Opponents;
use super::repeats::RecentAnswers;
use super::reviews::Reviews;
use super::sessions::{ResumeRequest, Sessions};

use super::{analysis, frames, odds, page, saved, search};
use crate::action::Action;
use crate::session::{Search, Session, last_game};

const MAX_BODY_BYTES: usize = 256 << 10;
/// For a file of games to be analysed.
const MAX_UPLOAD_BYTES: usize = 32 << 20;
/// The files that stay open have room for two of the largest, and for this many of the smallest.
const MAX_FILES: usize = 256;
const MAX_SEARCHES: usize = 32;
/// Fewer than the server's connections, so that some are always free for light requests.
const MAX_WAITING: usize = 64;

/// What all requests share.
pub(super) struct App {
    opponents: Opponents,
    sessions: Sessions,
    files: Kept<String, Collection>,
    reviews: Reviews,
    recent: RecentAnswers,
    /// A permit for each search that runs, and one for each that runs or waits.
    running: Semaphore,
    admitted: Semaphore,
}

impl Handler for App {
    fn max_body_bytes(&self, path: &str) -> usize {
        if path.starts_with("/api/study/") || path == "/api/files" {
            MAX_UPLOAD_BYTES
        } else {
            MAX_BODY_BYTES
        }
    }

    fn handle(&self, request: &Request<Bytes>, hung_up: Arc<AtomicBool>) -> Reply {
        let mut context = self.opponents.context.clone();
        (context.stop, context.watcher) = (hung_up, None);
        match request.headers().get("idempotency-key") {
            Some(key) => self.recent.answer(key.as_bytes(), || self.route(request, &context)),
            None => self.route(request, &context),
        }
    }
}

impl App {
    pub fn new(opponents: Opponents, searches: usize, seed: u64) -> Self {
        let searches = searches.clamp(1, MAX_SEARCHES);
        let (running, admitted) = (Semaphore::new(searches), Semaphore::new(searches + MAX_WAITING));
        let (sessions, files, reviews) = (Sessions::new(seed), Kept::new(2 * MAX_BYTES), Reviews::default());
        Self { opponents, sessions, files, reviews, recent: RecentAnswers::default(), running, admitted }
    }

    /// `context` stops the work whose result only this request's sender could use.
    fn route(&self, request: &Request<Bytes>, context: &Context) -> Reply {
        let (opponents, workspace, sessions) = (&self.opponents, &self.opponents.workspace, &self.sessions);
        let (method, path, body) = (request.method().as_str(), request.uri().path(), request.body());
        let missing = || Refusal(404, format!("there is no {}", quote(&format!("{method} {path}"))));
        let numbered = |number: &str| number.parse::<usize>().map_err(|_| missing());
        let parts: Vec<_> = path.split('/').skip(1).collect();
        // hyper leaves the body out of an answer to HEAD.
        match (if method == "HEAD" { "GET" } else { method }, &parts[..]) {
            ("GET", [name]) => page::file(name).ok_or_else(missing),
            ("GET", ["api", "options"]) => {
                send(json!({ "opponents": opponents.offered(), "saved": workspace.saved_games() }))
            }
            ("GET", ["api", "saved"]) => send(saved::summaries(workspace)),
            ("GET", ["api", "runs"]) => send(workspace.runs()),
            ("POST", ["api", "tables"]) => self.show(&sessions.open(parse(body)?, opponents)?, Ok(())),
            ("POST", ["api", "resume"]) => {
                let (record, warnings) = match parse(body)? {
                    ResumeRequest::Saved(name) => workspace.saved_game(&name)?,
                    ResumeRequest::Record(text) => last_game(Reader::from_bytes(text.as_bytes())?)?,
                };
                self.show(&sessions.resume(&record, warnings, opponents)?, Ok(()))
            }
            ("GET", ["api", "tables", id]) => self.show(id, Ok(())),
            ("POST", ["api", "tables", id]) => {
                let (player, action) = parse_action(body)?;
                self.update(id, |session| session.act(player, &action))
            }
            ("POST", ["api", "tables", id, "think"]) => self.update(id, |session| session.agent_search()),
            ("POST", ["api", "tables", id, "save"]) => {
                send(json!({ "name": workspace.save_game(&sessions.find(id)?.lock().record()?)? }))
            }
            ("GET", ["api", "tables", id, "record"]) => send(sessions.download(id)?),
            // The page has no use for this one, but programs written against an earlier release may.
            ("POST", ["api", "study", number]) => {
                let number = numbered(number)?;
                send(self.in_turn(|| Ok(analysis::among_titles(&Collection::read(body, context)?, number)?))?)
            }
            ("POST", ["api", "files"]) => {
                let (id, file) = (new_id(), self.in_turn(|| Ok(Collection::read(body, context)?))?);
                let bytes = file.bytes.max(2 * MAX_BYTES / MAX_FILES);
                self.files.add(id.clone(), file, bytes);
                send(json!({ "id": id }))
            }
            ("POST", ["api", "files", id, "search"]) => send(search::find(&*self.file(id)?, &parse(body)?)?),
            ("GET", ["api", "files", id, number]) => {
                send(analysis::open(&*self.file(id)?, numbered(number)?)?)
            }
            ("POST", ["api", "files", id, number, "review"]) => {
                let (number, query) = (numbered(number)?, parse(body)?);
                let record = self.file(id)?.game(number)?.record();
                send(self.in_turn(|| {
                    Ok(self.reviews.advance((id, number), &record, query, opponents, context)?)
                })?)
            }
            ("POST", ["api", "line"]) => send(frames::of_line(&parse(body)?)?),
            ("POST", ["api", "weigh"]) => {
                send(self.in_turn(|| Ok(analysis::evaluate(&parse(body)?, opponents, context)?))?)
            }
            ("POST", ["api", "odds"]) => send(self.in_turn(|| Ok(odds::answer(&parse(body)?, context)?))?),
            _ => Err(missing()),
        }
    }

    fn file(&self, id: &str) -> Reply<Arc<Collection>> {
        self.files.find(id).ok_or(Refusal(404, "this file is no longer open on the server".into()))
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
        let (session, refusal) = (self.sessions.find(id)?, done.err().map(|error| error.to_string()));
        let session = session.lock();
        let snapshot = session.snapshot();
        // From the record, the page can restore its game if the server is restarted.
        let record = snapshot.can_download.then(|| session.record().ok()?.to_text(Format::JsonLines).ok());
        send(json!({ "id": id, "scene": snapshot, "refusal": refusal, "record": record }))
    }
}

fn send(value: impl Serialize) -> Reply {
    let body = serde_json::to_vec(&value).map_err(|cause| Refusal(500, cause.to_string()))?;
    Ok(response("application/json", body))
}

/// A challenge or a seed may name its `player`. Anything else is done by the person whom the screen is for.
fn parse_action(body: &[u8]) -> Reply<(Option<usize>, Action)> {
    let mut fields: Map<String, Value> = parse(body)?;
    let player = fields.remove("player").and_then(|player| usize::try_from(player.as_u64()?).ok());
    match (player, parse(Value::from(fields).to_string().as_bytes())?) {
        named @ (None, _) | named @ (_, Action::Challenge | Action::Shuffle { .. }) => Ok(named),
        _ => Err(Refusal(400, "only a challenge or a seed for the shuffle can name its player".into())),
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Reply<T> {
    serde_json::from_slice(body)
        .map_err(|cause| Refusal(400, format!("the request is not understood: {:.300}", cause.to_string())))
}
