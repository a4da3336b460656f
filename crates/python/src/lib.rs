//! `parlour._native`. The Python files beside it are the interface, and `_native.pyi` has these items' types.

mod calls;
mod episode;
mod game;
mod host;
mod link;
mod samples;
mod signatures;
mod vector_env;

use parlour_core::{Error, ErrorKind};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::calls::{CommandLine, call, html, serve_task};
    #[pymodule_export]
    use crate::episode::Episode;
    #[pymodule_export]
    use crate::game::try_rules;
    #[pymodule_export]
    use crate::samples::{encode, evaluate, self_play};
    #[pymodule_export]
    use crate::signatures::commands;
    #[pymodule_export]
    use crate::vector_env::Games;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        parlour_jobs::wrap_threads(crate::link::with_thread_state);
        Ok(())
    }
}

fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Usage => PyValueError::new_err(error.to_string()),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

fn object(json: &str) -> PyResult<serde_json::Map<String, serde_json::Value>> {
    serde_json::from_str(json).map_err(|cause| PyValueError::new_err(format!("unusable arguments: {cause}")))
}
