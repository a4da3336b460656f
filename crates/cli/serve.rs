//! `parlour serve`.

use std::io::{self, Write};
use std::path::PathBuf;

use parlour_core::Result;
use parlour_jobs::Context;
use parlour_table::{ServeOptions, Server};
use serde_json::json;

use crate::Output;
use crate::play::fresh_seed;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8642)]
    port: u16,
    /// The folder whose training runs are shown, and in which games are kept and saved
    #[arg(long, value_name = "DIR", default_value = ".")]
    dir: PathBuf,
    /// An agent to offer besides the levels and the runs. Repeat it for more
    #[arg(long, value_name = "A")]
    against: Vec<String>,
    /// The seed of the deals, the drawing of lots and the agents [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    #[arg(from_global)]
    json: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let options = ServeOptions {
        port: args.port,
        folder: args.dir.clone(),
        agents: args.against.clone(),
        searches: rayon::current_num_threads(),
        seed: args.seed.unwrap_or_else(fresh_seed),
    };
    let server = Server::bind(options, context)?;
    let url = format!("http://127.0.0.1:{}/", server.port());
    // The address is the result, and is wanted now rather than when the server stops.
    let result = match args.json {
        true => json!({ "url": url, "port": server.port() }).to_string(),
        false => format!("The table is set at {url} (Ctrl-C stops it)"),
    };
    writeln!(io::stdout(), "{result}").ok();
    server.run()
}
