//! Batch files as engines. tests/engines.rs tries shell scripts, on Unix.

use std::fs;
use std::path::Path;
use std::time::Duration;

use parlour_core::draughts::Draughts;
use parlour_core::{Game, Playing, Result, random};

/// The first move of the batch file `script`, whose path has backslashes and a space.
fn first_move(folder: &Path, options: &str, script: &str) -> Result<String> {
    let file = folder.join("my engine.bat");
    fs::write(&file, format!("@echo off\ncd /d \"%~dp0\"\n{script}\n").replace('\n', "\r\n")).unwrap();
    let name = format!("engine:{options},cmd=\"{}\"", file.display());
    let player = crate::player(&Draughts::English, &name, &Default::default())?;
    assert_eq!(player.local_files(), [file]);
    let (game, rng) = (Draughts::English, &mut random::stream(1, 0, 0));
    Playing::new(&game, game.start(rng)).ask(player.agent().as_mut(), rng).map(|chosen| chosen.to_string())
}

#[test]
fn a_backslash_separates_folders() {
    let (_, arguments) = super::command::parse(r#"cmd C:\bots\v2.py '\\server\a b' "D:\c d\""#).unwrap();
    assert_eq!(arguments, [r"C:\bots\v2.py", r"\\server\a b", r"D:\c d\"]);
}

#[test]
fn an_engine_gets_a_request_and_answers() {
    let folder = tempfile::tempdir().unwrap();
    let script = "set /p request=\nset request> request.txt\necho {\"move\": \"11-15\"}";
    assert_eq!(first_move(folder.path(), "ms=20", script).unwrap(), "11-15");
    assert!(fs::read_to_string(folder.path().join("request.txt")).unwrap().contains(r#""seat":0"#));
}

#[test]
fn an_engine_that_dies_loses_with_its_last_words() {
    let folder = tempfile::tempdir().unwrap();
    let error = first_move(folder.path(), "ms=20", "echo no such table 1>&2\nexit 3").unwrap_err();
    assert!(error.is_forfeit() && error.to_string().contains("3): no such table"), "{error}");
}

#[test]
fn a_silent_engine_is_ended_with_the_processes_that_it_started() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("child.bat"), "@echo off\r\n:again\r\necho . >> pulse\r\ngoto again\r\n")
        .unwrap();
    let error = first_move(folder.path(), "ms=20,timeout=2000,startup=0", "cmd /c child.bat").unwrap_err();
    assert!(error.to_string().contains("on time"), "{error}");
    let pulse = || {
        std::thread::sleep(Duration::from_millis(200));
        fs::metadata(folder.path().join("pulse")).unwrap().len()
    };
    assert_eq!(pulse(), pulse());
}
