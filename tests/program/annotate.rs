//! `parlour annotate`.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parlour_core::ErrorKind;
use parlour_jobs::{Context, Watcher};
use parlour_study::{AnnotateSpec, Job, Registry};
use serde_json::Value;

use crate::common::{json, path, refusal};

const AGENT: &str = "net:nodes=3000";
/// Its fourth move by Black gives a man away.
const GAME: &str = "1. 11-15 24-20 2. 15-19 {careless} 23x16 3. 12x19 22-18 4. 19-23 26x19 *\n";

fn annotate(file: &Path, more: &[&str]) -> Value {
    json(&[&["annotate", path(file), "--agent", AGENT], more].concat())["games"].take()
}

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap()
}

#[test]
fn an_annotated_file_is_strict_pdn_and_keeps_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let [source, marked] = ["source.pdn", "marked.pdn"].map(|name| folder.path().join(name));
    fs::write(&source, format!("9-13 * {GAME}")).unwrap();
    annotate(&source, &["--game", "2", "--to", path(&marked)]);
    for part in ["{careless}", "19-23?", "Better is"] {
        assert!(read(&marked).contains(part), "{}", read(&marked));
    }
    assert_eq!(json(&["replay", path(&marked), "--strict"])["plies"], 8);
    assert!(refusal(&["annotate", path(&source), "--game", "3"], 2).contains("no game 3"));
    assert!(
        refusal(&["annotate", path(&source), "--agent", "random", "--to", path(&marked)], 2)
            .contains("no values")
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    annotate(&source, &["--game", "2", "--to", path(&source)]);
    assert!(read(&source).contains("Better is") && json(&["replay", path(&source)])["legal"] == 2);
}

#[test]
fn marks_depend_neither_on_the_place_in_the_file_nor_on_the_seed() {
    let folder = tempfile::tempdir().unwrap();
    let [draughts, dominoes] = ["a.pdn", "b.jsonl"].map(|name| folder.path().join(name));
    for (game, file, agent) in
        [("draughts", &draughts, "net:depth=3"), ("dominoes", &dominoes, "net:sims=100")]
    {
        json(&["match", game, "random", "greedy", "--games", "2", "--record", path(file)]);
        fs::write(file, read(file).repeat(2)).unwrap();
        let found = |seed| json(&["annotate", path(file), "--agent", agent, "--seed", seed])["games"].take();
        let games = found("0");
        let mistakes: Vec<_> = games.as_array().unwrap().iter().map(|game| &game["mistakes"]).collect();
        assert!(mistakes[..2] == mistakes[2..] && mistakes.iter().any(|each| each[0].is_object()), "{games}");
        assert_eq!(found("5"), games);
    }
}

#[test]
fn a_move_of_dominoes_is_judged_by_what_its_seat_knew() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.jsonl");
    // In one deal the second seat has a choice, which is judged before the lead, and in the other it has none.
    let [first, second] = ["1-0,3-2,4-2", "1-0,5-0,4-3"].map(|other| {
        let start = format!("6-6,6-5,0-0/{other}");
        let game =
            format!(r#"{{"version":1,"game":"dominoes:hand=3","start":"{start}","moves":["0-0","0-1"]}}"#);
        fs::write(&file, game).unwrap();
        json(&["annotate", path(&file), "--agent", "net:sims=500"])["games"][0]["mistakes"][0].take()
    });
    assert!(first == second && first["move"] == "0-0", "{first} {second}");
    assert!(refusal(&["annotate", path(&file), "--agent", "open"], 2).contains("sees every hand"));
}

#[test]
fn annotating_again_replaces_our_notes_and_keeps_the_authors() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.pdn");
    let again = |text: &str| {
        fs::write(&file, text).unwrap();
        annotate(&file, &["--to", path(&file)]);
        read(&file)
    };
    let once = again(GAME);
    assert_eq!(again(&once), once);
    // As release 0.1.0 left a file that it had annotated twice, with a verdict that no longer holds.
    let note = "{Loses 0.21, from +0.01 to -0.20. Better is 9-14.} (9-14 22-18)";
    assert_eq!(again(&GAME.replace("11-15", &format!("11-15? {note} {note}"))), once);

    let authors = again(&GAME.replace("19-23", "19-23?? {oh dear} (4. 9-14 18x9)"));
    assert_eq!(again(&authors), authors);
    let record = parlour_records::Reader::from_file(&file, Registry::default()).unwrap().records().next();
    let bare = parlour_study::without_our_notes(&record.unwrap().unwrap());
    let notes: Vec<_> = bare.notes.iter().map(|note| note.text.as_str()).collect();
    assert_eq!(notes, ["careless", "??", "oh dear", "4. 9-14 18x9"]);
}

/// Presses Ctrl-C when the second game is done.
struct Impatient(Arc<AtomicBool>);

impl Watcher for Impatient {
    fn progress(&self, _job: &str, done: u64, _total: u64) {
        self.0.fetch_or(done == 2, Ordering::Relaxed);
    }

    fn note(&self, _line: &str) {}

    fn warn(&self, _line: &str) {}
}

#[test]
fn an_interrupted_run_leaves_its_file_whole_and_resumes_only_with_the_same_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let [file, fresh, work] = ["f.pdn", "fresh.pdn", "f.pdn.unfinished"].map(|name| folder.path().join(name));
    let games = GAME.repeat(6);
    fs::write(&file, &games).unwrap();
    let mut spec = AnnotateSpec::default();
    spec.file = file.clone();
    spec.to = Some(file.clone());
    spec.agent = Some(AGENT.into());
    let mut context = Context::default();
    context.watcher = Some(Arc::new(Impatient(context.stop.clone())));
    let ended = spec.run(&Registry::default(), &context).err();
    assert_eq!(ended.unwrap().kind(), ErrorKind::Interrupted);
    assert!(read(&file) == games && work.join("mistakes.journal").exists());

    let call = ["annotate", path(&file), "--to", path(&file), "--agent"];
    assert!(refusal(&[&call[..], &["net:depth=2"]].concat(), 2).contains("made with agent"));
    fs::write(&file, games.replacen(GAME, "9-13 *\n", 1)).unwrap();
    assert!(refusal(&[&call[..], &[AGENT]].concat(), 2).contains("made with games"));
    fs::write(&file, &games).unwrap();

    let expected = annotate(&file, &["--to", path(&fresh)]);
    assert_eq!(annotate(&file, &["--to", path(&file)]), expected);
    assert!(read(&file) == read(&fresh) && !work.exists());
}

#[test]
fn a_folder_gives_its_stored_games_back_and_a_damaged_one_is_done_again() {
    let folder = tempfile::tempdir().unwrap();
    let [file, out] = ["f.pdn", "work"].map(|name| folder.path().join(name));
    fs::write(&file, GAME.repeat(2)).unwrap();
    let expected = annotate(&file, &["--out", path(&out)]);
    let journal = out.join("mistakes.journal");
    let (whole, written) = (fs::read(&journal).unwrap(), fs::metadata(&journal).unwrap().len());
    assert_eq!(annotate(&file, &["--out", path(&out), "--to", path(&file)]), expected);
    assert_eq!(annotate(&file, &["--out", path(&out)]), expected);
    assert_eq!(fs::metadata(&journal).unwrap().len(), written);
    let mut damaged = whole.clone();
    damaged[whole.len() - 9] ^= 1;
    fs::write(&journal, damaged).unwrap();
    assert_eq!(annotate(&file, &["--out", path(&out)]), expected);
    assert_eq!(fs::read(&journal).unwrap(), whole);
}
