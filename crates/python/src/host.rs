//! Work on another thread, while the calling one is free to hear Ctrl-C and other Python threads run.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use parlour::{Progress, Registry};
use parlour_core::{Answers, Batch, BatchNet, Error, Result};
use parlour_jobs::{Cluster, Context, Reply, Task, Watcher};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::{Map, Value};

use crate::game::PyGame;
use crate::link::Link;

const POLL: Duration = Duration::from_millis(50);

/// A `parlour._host.Host`, as the commands see it.
struct Host {
    link: Link,
    object: Py<PyAny>,
    has_terminal: bool,
    bar: Progress,
    /// The job under way, its finished units and its total, for the calling thread to show in a notebook.
    progress: Mutex<Option<(String, u64, u64)>>,
}

impl Watcher for Host {
    fn progress(&self, job: &str, done: u64, total: u64) {
        *self.last_progress() = Some((job.to_owned(), done, total));
        if self.has_terminal {
            self.bar.progress(job, done, total);
        }
    }

    fn note(&self, line: &str) {
        self.print("note", line);
    }

    fn warn(&self, line: &str) {
        self.print("warn", line);
    }
}

impl Host {
    fn new(host: &Bound<'_, PyAny>, link: &Link) -> PyResult<Self> {
        Ok(Self {
            link: link.clone(),
            object: host.clone().unbind(),
            has_terminal: host.getattr("has_terminal")?.extract()?,
            bar: Progress::default(),
            progress: Mutex::default(),
        })
    }

    fn last_progress(&self) -> MutexGuard<'_, Option<(String, u64, u64)>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn print(&self, method: &str, line: &str) {
        self.bar.suspend(|| self.link.ask(|py| self.object.call_method1(py, method, (line,)).map(drop)).ok());
    }

    fn cluster<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.object.bind(py).getattr("cluster")
    }
}

impl Cluster for Host {
    fn slots(&self) -> usize {
        self.link.ask(|py| self.cluster(py)?.call_method0("slots")?.extract()).unwrap_or(1)
    }

    fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        let tasks = tasks.iter().map(parlour_jobs::encode).collect::<Result<Vec<_>>>()?;
        self.link.ask(|py| {
            let tasks: Vec<_> = tasks.iter().map(|task| PyBytes::new(py, task)).collect();
            let replies: Vec<Bound<'_, PyBytes>> =
                self.cluster(py)?.call_method1("run", (tasks,))?.extract()?;
            Ok(replies.iter().map(|reply| reply.as_bytes().to_vec()).collect())
        })
    }
}

/// One of the host's nets.
struct HostNet {
    host: Arc<Host>,
    name: String,
}

impl BatchNet for HostNet {
    fn evaluate(&self, batch: Batch) -> Result<Answers> {
        self.host.link.ask(|py| {
            let arguments = (&self.name, batch.inputs.into_pyarray(py), batch.features.into_pyarray(py));
            let answer = self.host.object.bind(py).call_method1("evaluate", arguments)?;
            let (values, logits): (PyReadonlyArray1<'_, f32>, PyReadonlyArray2<'_, f32>) =
                answer.extract()?;
            Ok(Answers { values: values.as_array().to_owned(), logits: logits.as_array().to_owned() })
        })
    }
}

fn context(host: &Bound<'_, PyAny>, shared: &Arc<Host>) -> PyResult<Context> {
    let mut context = Context::default();
    context.stop = shared.link.stop.clone();
    context.watcher = Some(shared.clone());
    if !shared.cluster(host.py())?.is_none() {
        context.cluster = Some(shared.clone());
    }
    for name in host.getattr("agents")?.try_iter()? {
        let (name, host): (String, _) = (name?.extract()?, shared.clone());
        let key = name.clone();
        let choose = move |request: &Map<String, Value>| {
            let request = Value::from(request.clone()).to_string();
            host.link.ask(|py| {
                let reply = host.object.bind(py).call_method1("choose", (&name, request))?;
                reply.extract().map(Reply::Move).or_else(|_| reply.extract().map(Reply::Chances))
            })
        };
        context.callbacks.insert(key, Arc::new(choose));
    }
    context.policies = host.getattr("policies")?.extract()?;
    for name in host.getattr("nets")?.try_iter()? {
        let name: String = name?.extract()?;
        context.nets.insert(name.clone(), Arc::new(HostNet { host: shared.clone(), name }));
    }
    Ok(context)
}

/// The built-in games, and those that the `host` has been given or can load. Their exceptions go to `link`.
pub(crate) fn games(host: &Bound<'_, PyAny>, link: &Link) -> Registry {
    ["python", "openspiel"].into_iter().fold(Registry::default(), |games, family| {
        let (host, link) = (host.clone().unbind(), link.clone());
        games.with_family(family, move |typed| {
            link.ask(|py| match host.bind(py).call_method1("rules", (typed,)) {
                Err(wrong) if wrong.is_instance_of::<PyValueError>(py) => {
                    Ok(Err(Error::usage(wrong.value(py).to_string())))
                }
                rules => PyGame::new(&rules?, &link).map(Ok),
            })?
        })
    })
}

/// Does `work` without the GIL. Ctrl-C asks it to save and stop, and a second one does not wait for that.
pub(crate) fn run<T: Send + 'static>(
    host: &Bound<'_, PyAny>,
    work: impl FnOnce(&Registry, &Context) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (py, link) = (host.py(), Link::default());
    let shared = Arc::new(Host::new(host, &link)?);
    let (games, context) = (games(host, &link), context(host, &shared)?);
    let (sender, mut receiver) = channel();
    std::thread::Builder::new().spawn(move || sender.send(work(&games, &context)).ok())?;
    let result = loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(POLL)) {
            Ok(result) => break result,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("parlour has crashed"));
            }
            Err(RecvTimeoutError::Timeout) if link.stop.load(Ordering::Relaxed) => py.check_signals()?,
            Err(RecvTimeoutError::Timeout) => {
                let progress = shared.last_progress().clone();
                let polled = py.check_signals().and_then(|()| host.call_method0("poll"));
                if let Err(raised) = polled.and_then(|_| host.call_method1("show_progress", (progress,))) {
                    link.fail(raised);
                    host.call_method0("stop")?;
                }
            }
        }
    };
    shared.bar.clear();
    host.call_method0("hide_progress")?;
    link.conclude(result)
}
