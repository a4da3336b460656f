//! `parlour serve`.

use std::io::{self, Write};

use parlour_core::Result;
use parlour_jobs::Context;
use parlour_table::{ServeOptions, Server};
use serde_json::json;

use crate::Output;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    options: ServeOptions,
    #[arg(from_global)]
    json: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<Output> {
    let options = ServeOptions { searches: rayon::current_num_threads(), ..args.options.clone() };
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
