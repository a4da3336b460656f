//! `parlour init`.

use std::path::PathBuf;

use parlour_core::Result;
use parlour_storage::files;
use serde_json::json;

use crate::Output;

/// The name and the text of each file in experiments/, listed by the build script.
const EXPERIMENTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/experiments.rs"));

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Args {
    /// The folder in which to make experiments/ [default: this one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<Output> {
    let folder = args.folder.clone().unwrap_or_default().join("experiments");
    let (mut written, mut kept, mut text) = (Vec::new(), Vec::new(), String::new());
    for (name, contents) in EXPERIMENTS {
        let path = folder.join(name);
        let shown = path.display().to_string();
        if path.symlink_metadata().is_ok() {
            text += &format!("kept  {shown}, which was there already\n");
            kept.push(shown);
        } else {
            files::write(&path, contents)?;
            text += &format!("wrote {shown}\n");
            written.push(shown);
        }
    }
    text += &format!("\nNext: parlour run {}", folder.join("quickstart.toml").display());
    Ok(Output::new(json!({ "written": written, "kept": kept }), text))
}
