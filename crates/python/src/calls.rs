//! The commands.

use std::ffi::OsString;

use parlour::Registry;
use parlour_study::Command;
use pyo3::exceptions::{PySystemExit, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::{exception, host, object};

/// Does a command whose arguments are a JSON object, and returns its result as one, with its packed sections.
#[pyfunction]
pub(crate) fn call(command: &str, arguments: &str, host: &Bound<'_, PyAny>) -> PyResult<(String, Vec<u8>)> {
    let keys = object(arguments)?;
    let call = Command::named(command).and_then(|command| command.call_with_keys(keys)).map_err(exception)?;
    let output = host::run(host, move |games, context| call.run(games, context))?;
    Ok((output.json.to_string(), parlour_jobs::encode(&output.sections).map_err(exception)?))
}

/// The packed `sections` of a result, as a notebook shows them.
#[pyfunction]
pub(crate) fn html(sections: &[u8]) -> PyResult<String> {
    let sections: Vec<_> = parlour_jobs::decode(sections).map_err(exception)?;
    parlour_report::inline_html(&sections).map_err(exception)
}

/// Does a task of a cluster on one thread, since a worker takes one task for each thread that it has.
#[pyfunction]
pub(crate) fn serve_task<'py>(task: &[u8], host: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
    let task =
        postcard::from_bytes(task).map_err(|cause| PyValueError::new_err(format!("not a task: {cause}")))?;
    let reply = host::run(host, move |games, context| {
        parlour_jobs::with_threads(Some(1), || parlour_study::serve_task(task, games, context))
    })?;
    Ok(PyBytes::new(host.py(), &reply))
}

/// The program's arguments. Making one from wrong ones, or from `--help`, prints and exits as the program does.
#[pyclass(frozen, module = "parlour._native")]
pub(crate) struct CommandLine {
    words: Vec<OsString>,
    #[pyo3(get)]
    is_interactive: bool,
}

#[pymethods]
impl CommandLine {
    #[new]
    fn new(words: Vec<OsString>) -> PyResult<Self> {
        let words = [vec![OsString::from("parlour")], words].concat();
        let call = parlour::CommandLine::parse(Registry::default(), &words).map_err(|refusal| {
            refusal.print().ok();
            PySystemExit::new_err(refusal.exit_code())
        })?;
        Ok(Self { words, is_interactive: call.is_interactive() })
    }

    /// Returns what to print, and whether a fault was found.
    fn run(&self, host: &Bound<'_, PyAny>) -> PyResult<(String, bool)> {
        let words = self.words.clone();
        host::run(host, move |games, context| {
            let call = parlour::CommandLine::parse(games.clone(), words).expect("`new` has read these words");
            let output = call.run(context)?;
            Ok((call.shown(&output), output.failed))
        })
    }
}
