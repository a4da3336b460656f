//! The way from a job's threads back to Python.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use parlour_core::{Error, Result};
use pyo3::prelude::*;

use crate::exception;

/// The first exception in Python ends the job, and is raised again.
#[derive(Clone, Default)]
pub(crate) struct Link {
    pub stop: Arc<AtomicBool>,
    raised: Arc<Mutex<Option<PyErr>>>,
}

impl Link {
    pub fn ask<T>(&self, question: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
        let answer = Python::try_attach(question).ok_or_else(|| Error::interrupted("Python is ending"))?;
        answer.map_err(|raised| {
            self.fail(raised);
            Error::interrupted("interrupted")
        })
    }

    pub fn fail(&self, raised: PyErr) {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(raised);
        self.stop.store(true, Ordering::Relaxed);
    }

    /// The `result` of some work as Python is to get it. An exception that was raised meanwhile takes its place.
    pub fn conclude<T>(&self, result: Result<T>) -> PyResult<T> {
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        raised.map_or_else(|| result.map_err(exception), Err)
    }
}

/// Does a thread's `work` with a state in the interpreter. Otherwise each call into Python would make one and free it
/// again, which takes longer than a game's move.
pub(crate) fn with_thread_state(work: Box<dyn FnOnce() + Send>) {
    Python::attach(|py| py.detach(work));
}
