//! The page's server. It listens on loopback, and answers only the page that it sent.

mod analyse;
mod coach;
mod connections;
mod game_folder;
mod guards;
mod http;
mod kept;
mod odds;
mod opponents;
mod page;
mod play;
mod runs;
mod saved;
mod sessions;
mod standing;
mod turns;
mod workspace;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use parlour_core::{Error, Result};
use parlour_jobs::Context;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use crate::session::fresh_seed;

/// What a [`Server`] offers.
#[derive(Clone, Debug, clap::Args)]
pub struct ServeOptions {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8642)]
    pub port: u16,
    /// The folder whose training runs are shown, and in which games are kept and saved
    #[arg(long = "dir", value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// An agent to offer besides the levels and the runs. Repeat it for more
    #[arg(long = "against", value_name = "A")]
    pub agents: Vec<String>,
    /// How many searches may run at once
    #[arg(skip)]
    pub searches: usize,
    /// The seed of the deals, the drawing of lots and the agents [default: a new one each time]
    #[arg(long, default_value_t = fresh_seed(), hide_default_value = true)]
    pub seed: u64,
}

/// The page and its sessions, on a port.
pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    router: Router,
}

impl Server {
    /// Checks `options` and takes the port.
    pub fn bind(options: ServeOptions, context: &Context) -> Result<Self> {
        let ServeOptions { port, folder, agents, searches, seed } = options;
        let opponents = opponents::Opponents::new(agents, workspace::Workspace::open(&folder)?, context)?;
        let failed = |cause| {
            Error::failure(format!("cannot listen on port {port}: {cause}; try --port 0 for any free one"))
        };
        let runtime = Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port))).map_err(failed)?;
        let opponents = Arc::new(opponents);
        let turns = Arc::new(turns::Turns::new(searches));
        let routes = play::routes(opponents.clone(), turns.clone(), seed)
            .merge(runs::routes(opponents.clone()))
            .merge(odds::routes(turns.clone()))
            .merge(coach::routes(&opponents.workspace.root, turns.clone()))
            .merge(analyse::routes(opponents, turns))
            .fallback(page::serve)
            .method_not_allowed_fallback(page::serve);
        Ok(Self { runtime, listener, router: guards::around(routes, context) })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.listener.local_addr().map_or(0, |address| address.port())
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> ! {
        self.runtime.block_on(connections::serve(self.listener, self.router))
    }
}
