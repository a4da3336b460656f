//! Drives the built program as a user does.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// The program with these arguments, not yet started.
pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
    command.args(args);
    command
}

pub fn run(args: &[&str]) -> Output {
    command(args).output().unwrap()
}

/// The standard output of a call that succeeds.
#[track_caller]
pub fn text(args: &[&str]) -> String {
    let output = run(args);
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The result of a call that succeeds, with `--json` added.
#[track_caller]
pub fn json(args: &[&str]) -> Value {
    serde_json::from_str(&text(&[args, &["--json"]].concat())).unwrap()
}

/// The message of a call that ends with `status`.
#[track_caller]
pub fn refusal(args: &[&str], status: i32) -> String {
    let output = run(args);
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{args:?}: {message}");
    message
}

pub fn path(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The result of a call that finds a faulty game.
pub fn failing(args: &[&str]) -> Value {
    let output = run(&[args, &["--json"]].concat());
    assert_eq!(output.status.code(), Some(1), "{args:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The games, legal games and plies of a result of `replay`.
pub fn counts(result: &Value) -> [u64; 3] {
    ["games", "legal", "plies"].map(|key| result[key].as_u64().unwrap())
}
