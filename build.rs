//! Lists the files of experiments/ for `parlour init`, so that an installed program needs no checkout.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=experiments");
    let mut names = Vec::new();
    for entry in fs::read_dir("experiments")? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".toml") && !name.starts_with('.'));
    names.sort();
    let text =
        |name| format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/experiments/\", {name:?}))");
    let pairs: String = names.iter().map(|name| format!("({name:?}, {}),\n", text(name))).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("experiments.rs"), format!("&[\n{pairs}]\n"))
}
