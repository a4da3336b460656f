//! An engine's command line, and the files that it names.

use std::path::{Path, PathBuf, is_separator};

use parlour_core::text::quote;
use parlour_core::{Error, Result};

/// The program and its arguments. A program that is not there is a wrong call, not a lost game.
pub(super) fn parse(typed: &str) -> Result<(PathBuf, Vec<String>)> {
    let unclosed = || Error::usage(format!("the engine's command {} has an unclosed quote", quote(typed)));
    let words = split(typed).ok_or_else(unclosed)?;
    let missing = "engine needs `cmd`, last of its options, as in engine:ms=20,cmd=python3 bot.py";
    let (name, arguments) = words.split_first().ok_or_else(|| Error::usage(missing))?;
    let why = match (name.contains(is_separator), Path::new(name).is_file()) {
        (true, true) => "it is not executable; name its interpreter first, or use chmod +x",
        (true, false) => "there is no such file",
        (false, _) => "it is not on the PATH; write ./ before a program in this folder",
    };
    let cannot_run = |_| Error::usage(format!("cannot run the engine {}: {why}", quote(name)));
    Ok((which::which(name).map_err(cannot_run)?, arguments.to_vec()))
}

/// Splits as a Unix shell does, except that a backslash is no escape where it separates folders.
fn split(typed: &str) -> Option<Vec<String>> {
    let masked = if is_separator('\\') { typed.replace('\\', "\0") } else { typed.to_owned() };
    Some(shlex::split(&masked)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// The files and programs that an argument names: itself, `--option=FILE`, or those in the script of `sh -c`.
pub(super) fn files(argument: &str) -> Vec<PathBuf> {
    // The second is for `python3 -m bot`.
    let names = [argument.into(), format!("{}.py", argument.replace('.', "/"))].map(PathBuf::from);
    if let Some(file) = names.into_iter().find(|path| path.is_file()) {
        // Any other log is known by the engine's writing to it, but one for errors is written too seldom for that.
        return if file.extension().is_some_and(|extension| extension == "log") {
            Vec::new()
        } else {
            vec![file]
        };
    }
    let spaced = argument.replace(['=', ';', '&', '|', '(', ')', '<'], " ").replace('>', " > ");
    let words = split(&spaced).unwrap_or_default();
    if words.iter().any(|word| word.len() >= argument.len()) {
        return which::which(argument).into_iter().collect();
    }
    // What follows `>` is a log, which changes without changing the engine.
    let inputs = words.iter().enumerate().filter(|&(place, _)| place == 0 || words[place - 1] != ">");
    inputs.flat_map(|(_, word)| files(word)).collect()
}
