//! The page's server. It listens on loopback, and answers only the page that it sent.

mod folder;
mod gate;
mod http;
mod metrics;
mod odds;
mod opponents;
mod page;
mod study;
mod tables;

use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use parlour_core::text::quote;
use parlour_core::{Context, Error, Result};
use serde::de::DeserializeOwned;
use serde_json::json;

use folder::Folder;
use gate::Gate;
use http::{Connection, Reply, Request, Response};
use opponents::Opponents;
use tables::Tables;

const MAX_CONNECTIONS: usize = 256;
const LARGEST_BODY: usize = 256 << 10;
/// For a file of games to be analysed.
const LARGEST_UPLOAD: usize = 32 << 20;

/// What a [`Server`] offers.
#[derive(Clone, Debug)]
pub struct Service {
    /// The port on 127.0.0.1, or 0 for any free one.
    pub port: u16,
    /// The folder whose training runs are shown, and in which games are saved.
    pub folder: PathBuf,
    /// The agents to offer besides the levels and the runs.
    pub agents: Vec<String>,
    /// How many searches may run at once.
    pub searches: usize,
    /// The seed of the first table, from which the others' follow.
    pub seed: u64,
}

/// The page and its tables, on a port.
pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

/// What all requests share.
struct Site {
    port: u16,
    folder: Arc<Folder>,
    opponents: Opponents,
    tables: Tables,
    gate: Gate,
}

impl Server {
    /// Checks `service` and takes the port.
    pub fn bind(service: Service, context: &Context) -> Result<Self> {
        let Service { port, folder, agents, searches, seed } = service;
        let folder = Arc::new(Folder::open(&folder)?);
        let opponents = Opponents::new(agents, folder.clone(), context)?;
        let taken = |cause| {
            Error::failure(format!("cannot listen on port {port}: {cause}; try --port 0 for any free one"))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(taken)?;
        let port = listener.local_addr().map_err(taken)?.port();
        let site = Site { port, folder, opponents, tables: Tables::new(seed), gate: Gate::new(searches) };
        Ok(Self { listener, site: Arc::new(site) })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.site.port
    }

    /// Answers requests, each on a thread of its own, until the process ends.
    pub fn run(self) -> ! {
        loop {
            let Ok((stream, _)) = self.listener.accept() else {
                // Out of file descriptors, most likely, which the open connections will give back.
                std::thread::sleep(Duration::from_millis(50));
                continue;
            };
            let (mut connection, site) = (Connection::new(stream), self.site.clone());
            if Arc::strong_count(&site) > MAX_CONNECTIONS {
                connection.send(&Response::refusal(503, "the server has too many connections"));
                continue;
            }
            let serve = move || {
                let reply = catch_unwind(AssertUnwindSafe(|| site.answer(&mut connection)));
                let (Ok(response) | Err(response)) =
                    reply.unwrap_or(Err(Response::refusal(500, "the server failed")));
                connection.send(&response);
                connection.close();
            };
            std::thread::Builder::new().spawn(serve).ok();
        }
    }
}

impl Site {
    fn answer(&self, connection: &mut Connection) -> Reply {
        let request = connection.request()?;
        self.check_sender(&request)?;
        let parts: Vec<_> = request.path.split('/').skip(1).collect();
        let is_upload = matches!(parts[..], ["api", "study", _]);
        let body = connection.body(&request, if is_upload { LARGEST_UPLOAD } else { LARGEST_BODY })?;
        let missing = || {
            Response::refusal(
                404,
                format!("there is no {}", quote(&format!("{} {}", request.method, request.path))),
            )
        };
        match (request.method.as_str(), &parts[..]) {
            ("GET", [name]) => page::file(name).ok_or_else(missing),
            ("GET", ["api", "options"]) => Response::json(
                &json!({ "opponents": self.opponents.offered(), "saved": self.folder.saved_games() }),
            ),
            ("GET", ["api", "runs"]) => Response::json(&self.folder.runs()),
            ("POST", ["api", "tables"]) => self.open_table(read_json(&body)?),
            ("POST", ["api", "resume"]) => self.resume_table(&read_json(&body)?),
            ("GET", ["api", "tables", id]) => self.look(id),
            ("POST", ["api", "tables", id]) => self.act(id, &read_json(&body)?),
            ("POST", ["api", "tables", id, "think"]) => self.think(id),
            ("POST", ["api", "tables", id, "save"]) => self.save(id),
            ("GET", ["api", "tables", id, "record"]) => self.download(id),
            ("POST", ["api", "study", number]) => {
                let number = number.parse().map_err(|_| missing())?;
                self.in_turn(|| study::open(&body, number))
            }
            ("POST", ["api", "weigh"]) => {
                let position = read_json(&body)?;
                self.in_turn(|| study::weigh(&position, &self.opponents))
            }
            ("POST", ["api", "odds"]) => {
                let question = read_json(&body)?;
                self.in_turn(|| odds::answer(&question))
            }
            _ => Err(missing()),
        }
    }

    fn in_turn<T: serde::Serialize>(&self, work: impl FnOnce() -> Result<T>) -> Reply {
        let _pass = self.gate.enter()?;
        Response::json(&work()?)
    }

    /// A foreign Host is another site's name pointed at loopback. A foreign Origin is another site's script.
    fn check_sender(&self, request: &Request) -> Reply<()> {
        let host = request.header("host").unwrap_or_default().to_ascii_lowercase();
        let (name, port) = host.rsplit_once(':').unwrap_or((&host, "80"));
        // Any port will do, since a tunnel may give the page another.
        if !matches!(name, "127.0.0.1" | "localhost") || port.parse::<u16>().is_err() {
            return Err(Response::refusal(
                403,
                format!("the Host must be 127.0.0.1:{0} or localhost:{0}", self.port),
            ));
        }
        let foreign_origin =
            request.header("origin").is_some_and(|origin| origin != format!("http://{host}"));
        let foreign_site =
            request.header("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
        match foreign_origin || foreign_site && request.path.starts_with("/api/") {
            true => Err(Response::refusal(403, "requests from other sites are refused")),
            false => Ok(()),
        }
    }
}

fn read_json<T: DeserializeOwned>(body: &[u8]) -> Reply<T> {
    serde_json::from_slice(body).map_err(|cause| {
        let cause: String = cause.to_string().chars().take(300).collect();
        Response::refusal(400, format!("the request is not understood: {cause}"))
    })
}

/// A panic while a lock was held spoils one request, not every later one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
