//! The commands.

use std::ffi::OsString;
use std::sync::Arc;

use parlour::Registry;
use parlour_study::Command;
use pyo3::exceptions::{PySystemExit, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::{exception, host, object};

/// Does a command whose arguments are a JSON object, and returns its result as one.
#[pyfunction]
pub(crate) fn call(command: &str, arguments: &str, host: &Bound<'_, PyAny>) -> PyResult<String> {
    let keys = object(arguments)?;
    let call = Command::named(command).and_then(|command| command.call_with_keys(keys)).map_err(exception)?;
    host::run(host, move |context| Ok(call.run(&Registry::default(), context)?.json.to_string()))
}

/// Does a task of a cluster on one thread, since a worker takes one task for each thread that it has.
#[pyfunction]
pub(crate) fn serve_task<'py>(task: &[u8], host: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
    let task =
        postcard::from_bytes(task).map_err(|cause| PyValueError::new_err(format!("not a task: {cause}")))?;
    let reply = host::run(host, move |context| {
        parlour_jobs::with_threads(Some(1), || parlour_study::serve_task(task, &Registry::default(), context))
    })?;
    Ok(PyBytes::new(host.py(), &reply))
}

/// The program's arguments. Making one from wrong ones, or from `--help`, prints and exits as the program does.
#[pyclass(frozen, module = "parlour._native")]
pub(crate) struct CommandLine(Arc<parlour::CommandLine>);

#[pymethods]
impl CommandLine {
    #[new]
    fn new(words: Vec<OsString>) -> PyResult<Self> {
        let words = [OsString::from("parlour")].into_iter().chain(words);
        let call = parlour::CommandLine::parse(Registry::default(), words);
        call.map(|call| Self(Arc::new(call))).map_err(|refusal| {
            refusal.print().ok();
            PySystemExit::new_err(refusal.exit_code())
        })
    }

    #[getter]
    fn is_interactive(&self) -> bool {
        self.0.is_interactive()
    }

    /// Returns what to print, and whether a fault was found.
    fn run(&self, host: &Bound<'_, PyAny>) -> PyResult<(String, bool)> {
        let call = self.0.clone();
        let output = host::run(host, move |context| call.run(context))?;
        Ok((self.0.shown(&output), output.failed))
    }
}
