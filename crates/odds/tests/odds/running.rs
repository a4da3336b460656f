//! Threads, clusters, interruptions and folders change no result.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parlour_core::dominoes::Dominoes;
use parlour_core::{ErrorKind, Result};
use parlour_jobs::{Cluster, Context, Task, Watcher};
use parlour_odds::{By, Query, Question};
use serde_json::{Value, json};

use crate::common::{asking, query};

fn answer(question: &Question, out: Option<&Path>, context: &Context) -> Result<Value> {
    Ok(query(question, context)?.answer(out, context)?.json())
}

/// One for each way of working.
fn questions() -> [Question; 6] {
    let hand = Some("6-2,5-4,3-3".to_owned());
    [
        Question { games: Some(10_000), study: true, ..asking("dominoes:hand=4", "random") },
        Question { games: Some(30), hand: hand.clone(), ..asking("dominoes:hand=3", "pimc:samples=5") },
        Question { games: Some(50), moves: "11-15".into(), ..asking("draughts", "random") },
        Question { hand, moves: "6-2 6-1".into(), ..asking("dominoes:hand=3", "random") },
        Question { against: "greedy".into(), by: Some(By::Suits), ..asking("dominoes:hand=2", "random") },
        Question { by: Some(By::Pips), ..asking("dominoes:hand=3", "open") },
    ]
}

fn serve(task: &Task) -> Result<Vec<u8>> {
    let context = &Context::default();
    match task.kind.as_str() {
        "open-hands" => {
            parlour_odds::serve_open_hands(&Dominoes::from_spec(&task.game.parse()?)?, task, context)
        }
        _ => Query::serve(task, |question| query(question, context), context),
    }
}

/// Counts the units that it is sent.
#[derive(Default)]
struct InProcess(AtomicUsize);

impl Cluster for InProcess {
    fn slots(&self) -> usize {
        3
    }

    fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        self.0.fetch_add(tasks.iter().map(|task| task.units.clone().count()).sum(), Ordering::Relaxed);
        tasks.iter().map(serve).collect()
    }
}

#[test]
fn one_thread_three_threads_and_a_cluster_give_the_same_answer() {
    for question in questions() {
        let on_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| answer(&question, None, &Context::default()).unwrap())
        };
        let (alone, cluster, mut context) =
            (on_threads(1), Arc::new(InProcess::default()), Context::default());
        context.cluster = Some(cluster.clone());
        assert_eq!(alone, on_threads(3));
        assert_eq!(alone, answer(&question, None, &context).unwrap());
        assert!(cluster.0.load(Ordering::Relaxed) > 3);
    }
}

#[test]
fn a_garbled_task_is_refused() {
    let payload = b"\x05hello".to_vec();
    assert!(
        serve(&Task { kind: "odds".into(), game: "dominoes".into(), payload, units: 0..1, files: [].into() })
            .is_err()
    );
}

struct StopsHalfway(Arc<AtomicBool>);

impl Watcher for StopsHalfway {
    fn progress(&self, _job: &str, done: u64, total: u64) {
        self.0.fetch_or(2 * done > total, Ordering::Relaxed);
    }
    fn note(&self, _line: &str) {}
    fn warn(&self, _line: &str) {}
}

#[test]
fn an_interrupted_solver_resumes_from_its_shards() {
    let (folder, question) = (tempfile::tempdir().unwrap(), asking("dominoes:hand=3", "open"));
    let mut context = Context::default();
    context.watcher = Some(Arc::new(StopsHalfway(context.stop.clone())));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let stopped = one_thread.install(|| answer(&question, Some(folder.path()), &context));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    let kept = fs::read_dir(folder.path().join("shards")).unwrap().count();
    assert!((1..14).contains(&kept), "{kept} of 14 shards");

    let (cluster, mut context) = (Arc::new(InProcess::default()), Context::default());
    context.cluster = Some(cluster.clone());
    let resumed = answer(&question, Some(folder.path()), &context).unwrap();
    assert_eq!(resumed["counts"], json!([6_221_164, 174_091, 1_139_545]));
    assert_eq!(cluster.0.load(Ordering::Relaxed), 14 - kept);
}

#[test]
fn a_folder_of_format_1_serves_its_own_question_and_no_other() {
    let (folder, context) = (tempfile::tempdir().unwrap(), Context::default());
    let ask = |question: Question| answer(&question, Some(folder.path()), &context);
    fs::write(folder.path().join("question.json"), include_str!("../samples/question-1.json")).unwrap();
    let refusal = ask(asking("dominoes:hand=3", "open")).unwrap_err().to_string();
    assert!(refusal.contains("game dominoes:hand=2, not dominoes:hand=3"), "{refusal}");
    assert!(!folder.path().join("odds.json").exists());
    ask(Question { by: Some(By::Doubles), ..asking("Dominoes:hand=2,lead=draw", "open") }).unwrap();

    let shard = folder.path().join("shards/0000005.shard");
    fs::write(&shard, &fs::read(&shard).unwrap()[..40]).unwrap();
    let refusal = ask(asking("dominoes:hand=2", "open")).unwrap_err().to_string();
    assert!(refusal.contains("0000005.shard: the shard is damaged"), "{refusal}");
}

#[test]
fn a_folder_of_other_files_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("report.html"), "mine").unwrap();
    let refusal = answer(&asking("dominoes:hand=2", "open"), Some(folder.path()), &Context::default());
    assert!(refusal.unwrap_err().to_string().contains("holds files that no study of odds made"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
