//! `parlour completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use parlour_core::{Context, Result};
use serde_json::json;

use crate::{Call, Output};

const USE: &str = "\
To use it:
  bash   echo 'source <(parlour completions bash)' >> ~/.bashrc
  zsh    echo 'source <(parlour completions zsh)' >> ~/.zshrc
  fish   parlour completions fish > ~/.config/fish/completions/parlour.fish";

#[derive(Clone, Debug, clap::Args)]
#[command(after_help = USE)]
pub(crate) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: &Args, _context: &Context) -> Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Call::command(), "parlour", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Ok(Output::new(json!({ "script": script }), script))
}
