//! A folder's work is used only with the inputs that made it.

use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use parlour_core::draughts::{Draughts, Move};
use parlour_core::random::Rng;
use parlour_core::{Agent, Error, Player, Result, Turn};
use parlour_jobs::stored::{Checkpoint, Journal, Layout, Manifest, Restored, RunFolder, Sources, resume};
use parlour_jobs::{Context, Stop, Work, encode};
use parlour_storage::envelope::{Envelope, frame};
use serde_json::{Value, json};
use tempfile::tempdir;

const LAYOUT: Layout = Layout { writes: |_| true, refusal: Error::usage, older: None };
const STATE: Envelope = Envelope { name: "test checkpoint", version: 1 };

fn open_with(path: &Path, spec: &Value, sources: &Sources, context: &Context) -> Result<RunFolder> {
    let manifest = Manifest::of("test", spec, &["games", "settings.threads"]).reading(sources, context)?;
    RunFolder::open(path, &LAYOUT, manifest, context)
}

fn open(path: &Path, spec: Value) -> Result<RunFolder> {
    open_with(path, &spec, &Sources::default(), &Context::default())
}

fn refusal<T>(result: Result<T>) -> String {
    result.err().expect("it is refused").to_string()
}

#[test]
fn every_key_binds_unless_it_is_free() {
    let folder = tempdir().unwrap();
    let path = folder.path();
    open(path, json!({ "seed": 1, "games": 5, "settings": { "rate": 2, "threads": 1 } })).unwrap();
    open(path, json!({ "seed": 1, "games": 9, "from": null, "settings": { "rate": 2, "threads": 8 } }))
        .unwrap();
    for (spec, cause) in [
        (json!({ "seed": 2, "settings": { "rate": 2 } }), "seed 1, not 2"),
        (json!({ "seed": 1, "settings": { "rate": 3 } }), "settings.rate 2, not 3"),
        (json!({ "settings": { "rate": 2 } }), "seed 1, not none"),
        (json!({ "seed": 1, "from": "a", "settings": { "rate": 2 } }), "from none, not a"),
    ] {
        assert!(refusal(open(path, spec)).contains(cause), "{cause}");
    }
}

#[test]
fn an_edited_added_or_missing_file_is_a_change() {
    let folder = tempdir().unwrap();
    let [first, second, out] = ["first", "second", "out"].map(|name| folder.path().join(name));
    let with = |files: &[&Path]| {
        open_with(&out, &json!({}), &Sources::default().and_files(files.iter().copied()), &Context::default())
    };
    fs::write(&first, "1").unwrap();
    fs::write(&second, "2").unwrap();
    with(&[&first]).unwrap();
    assert!(refusal(with(&[])).contains("first changed"));
    assert!(refusal(with(&[&first, &second])).contains("second changed"));
    fs::write(&first, "3").unwrap();
    assert!(refusal(with(&[&first])).contains("first changed"));
}

struct Rule(fn(&Turn<'_, Draughts>) -> usize);

impl Agent<Draughts> for Rule {
    fn choose(&mut self, turn: &Turn<'_, Draughts>, _: &mut Rng) -> Result<Move> {
        Ok(turn.legal[self.0(turn) % turn.legal.len()])
    }
}

fn with_engine(path: &Path, rule: fn(&Turn<'_, Draughts>) -> usize, resume: bool) -> Result<RunFolder> {
    let player = Player::new("engine:cmd=bot", move || Rule(rule)).renamed("Bot");
    open_with(
        path,
        &json!({}),
        &Sources::of(&Draughts::English, &[player]),
        &Context::default().resuming(resume),
    )
}

#[test]
fn an_agent_that_plays_otherwise_late_in_the_game_is_refused_even_if_vouched_for() {
    let folder = tempdir().unwrap();
    with_engine(folder.path(), |_| 0, false).unwrap();
    with_engine(folder.path(), |_| 0, false).unwrap();
    let changed = with_engine(folder.path(), |turn| usize::from(turn.history.len() > 40), true);
    assert!(refusal(changed).contains("the agent Bot changed"));
}

#[test]
fn an_agent_that_does_not_repeat_itself_must_be_vouched_for() {
    static ASKED: AtomicU64 = AtomicU64::new(0);
    let unsteady =
        |_: &Turn<'_, Draughts>| parlour_core::random::mix(ASKED.fetch_add(1, Ordering::Relaxed)) as usize;
    let folder = tempdir().unwrap();
    with_engine(folder.path(), unsteady, false).unwrap();
    assert!(refusal(with_engine(folder.path(), unsteady, false)).contains("--resume"));
    with_engine(folder.path(), unsteady, true).unwrap();
}

/// Multiples of a number, and a count of those worked out.
struct Multiples(u64, AtomicU64);

impl Work for Multiples {
    type Output = Vec<u64>;
    const MAX_BATCH: u64 = 4;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<u64>> {
        |units, _| {
            self.1.fetch_add(units.end - units.start, Ordering::Relaxed);
            Ok(units.map(|unit| unit * self.0).collect())
        }
    }
}

/// The first `total` multiples of `factor`, how many were worked out, and the release of the journal if it is earlier.
fn multiples(folder: &RunFolder, factor: u64, total: u64) -> Result<(Vec<u64>, u64, Option<String>)> {
    Journal::upgrade(folder, "units", |_, units: Vec<u64>| units)?;
    let mut journal = Journal::open(folder, "units")?;
    let (work, mut units) = (Multiples(factor, AtomicU64::new(0)), Vec::new());
    resume(Some(&mut journal), &work, total, &Context::default(), |_, unit| {
        units.push(unit);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((units, work.1.into_inner(), journal.earlier_release().map(str::to_owned)))
}

#[test]
fn a_journal_resumes_and_no_changed_bit_changes_its_results() {
    let scratch = tempdir().unwrap();
    let (folder, path) = (open(scratch.path(), json!({})).unwrap(), scratch.path().join("units"));
    let expected: Vec<_> = (0..12).map(|unit| 3 * unit).collect();
    assert_eq!(multiples(&folder, 3, 8).unwrap().1, 8);
    assert_eq!(multiples(&folder, 3, 12).unwrap(), (expected.clone(), 4, None));
    assert_eq!(multiples(&folder, 3, 5).unwrap(), (expected[..5].to_vec(), 0, None));
    let whole = fs::read(&path).unwrap();
    for place in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[place] ^= 1 << (place % 8);
        fs::write(&path, damaged).unwrap();
        match multiples(&folder, 3, 12) {
            Ok((units, redone, _)) => assert!(units == expected && redone > 0, "byte {place}"),
            Err(error) => assert!(error.to_string().contains("damaged"), "{error}"),
        }
    }
}

#[test]
fn another_runs_journal_is_refused() {
    let scratch = tempdir().unwrap();
    let [ours, theirs] =
        [1, 2].map(|seed| open(&scratch.path().join(seed.to_string()), json!({ "seed": seed })).unwrap());
    multiples(&theirs, 2, 4).unwrap();
    fs::copy(theirs.path().join("units"), ours.path().join("units")).unwrap();
    assert!(refusal(multiples(&ours, 1, 4)).contains("another run"));
}

#[test]
fn an_earlier_releases_journal_opens_and_is_extended_only_by_the_same_work() {
    let scratch = tempdir().unwrap();
    let manifest =
        json!({ "format": 1, "job": "test", "settings": { "seed": 1 }, "files": {}, "local_files": {} });
    fs::write(scratch.path().join("manifest.json"), manifest.to_string()).unwrap();
    let frames = [frame(&[]).unwrap(), frame(&encode(&vec![0_u64, 3, 6]).unwrap()).unwrap()].concat();
    fs::write(scratch.path().join("units"), [b"parlour journal 1\n", &frames[..]].concat()).unwrap();
    assert!(refusal(open(scratch.path(), json!({ "seed": 2 }))).contains("seed 1, not 2"));
    let folder = open(scratch.path(), json!({ "seed": 1, "new": true })).unwrap();
    assert_eq!(multiples(&folder, 5, 3).unwrap(), (vec![0, 3, 6], 0, Some("0.1.0".into())));
    assert!(refusal(multiples(&folder, 5, 4)).contains("parlour 0.1.0"));
    let (units, _, release) = multiples(&folder, 3, 4).unwrap();
    assert_eq!((units, release), (vec![0, 3, 6, 9], None));
}

#[test]
fn a_checkpoint_and_its_product_must_be_whole_and_of_one_run() {
    let scratch = tempdir().unwrap();
    let [ours, theirs] = [1_u8, 2].map(|seed| {
        let folder = open(&scratch.path().join(seed.to_string()), json!({ "seed": seed })).unwrap();
        let (mut checkpoint, _) = Checkpoint::open(&folder, STATE, &["net"]).unwrap();
        checkpoint.save(vec![seed; 9], &[("net", &[seed])]).unwrap();
        folder
    });
    let restore = || Checkpoint::open(&ours, STATE, &["net"]).map(|(_, restored)| restored);
    for (name, cause) in [(Checkpoint::FILE, "another run"), ("net", "different runs")] {
        let path = ours.path().join(name);
        let whole = fs::read(&path).unwrap();
        fs::copy(theirs.path().join(name), &path).unwrap();
        assert!(refusal(restore()).contains(cause));
        fs::write(&path, &whole[..whole.len() - 1]).unwrap();
        assert!(refusal(restore()).contains("damaged"));
        fs::write(&path, whole).unwrap();
    }
    assert!(matches!(restore(), Ok(Restored::State(state)) if state == [1; 9]));
    fs::remove_file(ours.path().join(Checkpoint::FILE)).unwrap();
    assert!(refusal(restore()).contains("holds net but no checkpoint.bin"));
}

/// Workers that take turns, of which the one with unit 0 is slow, and fails if it is told to.
struct Straggler {
    fails: bool,
    done: AtomicU64,
}

impl Work for Straggler {
    type Output = Vec<u64>;
    const MAX_BATCH: u64 = 1;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Vec<u64>> {
        |units, _| {
            if units.start == 0 && self.fails {
                (0..100).for_each(|_| parlour_jobs::pause());
                return Err(Error::fatal("the net failed"));
            }
            self.done.fetch_add(1, Ordering::Relaxed);
            Ok(units.collect())
        }
    }

    fn workers_a_thread(&self) -> usize {
        16
    }
}

#[test]
fn units_that_finish_ahead_of_a_failure_are_not_done_again() {
    let scratch = tempdir().unwrap();
    let folder = open(scratch.path(), json!({})).unwrap();
    let attempt = |fails| {
        let (work, mut units) = (Straggler { fails, done: AtomicU64::new(0) }, Vec::new());
        let mut journal = Journal::open(&folder, "units").unwrap();
        let ended = resume(Some(&mut journal), &work, 8, &Context::default(), |_, unit| {
            units.push(unit);
            Ok(ControlFlow::Continue(()))
        });
        (ended.is_ok(), units, work.done.into_inner())
    };
    assert_eq!(attempt(true), (false, (1..8).collect(), 7));
    assert_eq!(attempt(false), (true, (0..8).collect(), 1));
    assert_eq!(attempt(false), (true, (0..8).collect(), 0));
}
