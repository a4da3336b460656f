//! `parlour completions`.

use clap_complete::Shell;
use serde_json::json;

use crate::Output;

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

pub(crate) fn run(args: &Args, mut command: clap::Command) -> Output {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "parlour", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Output::new(json!({ "script": script }), script)
}
