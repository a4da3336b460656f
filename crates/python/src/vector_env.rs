//! The games of `parlour.vector_env`.

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use parlour_study::{Turns, VectorEnv};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::host;
use crate::link::Link;

#[pyclass(module = "parlour._native")]
pub(crate) struct Games {
    env: Box<dyn VectorEnv>,
    link: Link,
}

#[pymethods]
impl Games {
    #[new]
    fn new(game: &str, count: usize, host: &Bound<'_, PyAny>) -> PyResult<Self> {
        let link = Link::default();
        let env = link.conclude(host::games(host, &link).vector_env(game, count))?;
        Ok(Self { env, link })
    }

    /// The numbers of inputs and of move features.
    fn sizes(&self) -> (usize, usize) {
        (self.env.encoding().inputs, self.env.encoding().move_features)
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: u64) -> PyResult<Bound<'py, PyDict>> {
        let turns = py.detach(|| self.env.reset(seed));
        fields(py, self.link.conclude(turns)?)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        columns: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let columns = columns.as_array().to_vec();
        let turns = py.detach(|| self.env.step(&columns));
        fields(py, self.link.conclude(turns)?)
    }

    fn moves(&self) -> Vec<Vec<String>> {
        self.env.moves()
    }
}

/// The fields of `parlour.Turns`, by name.
fn fields(py: Python<'_>, Turns { batch, seats, done, payoffs }: Turns) -> PyResult<Bound<'_, PyDict>> {
    let by_game_and_seat = [done.len(), payoffs.len() / done.len()];
    let fields = PyDict::new(py);
    fields.set_item("inputs", batch.inputs.into_pyarray(py))?;
    fields.set_item("features", batch.features.into_pyarray(py))?;
    fields.set_item("legal", batch.legal.into_pyarray(py))?;
    fields.set_item("seat", PyArray1::from_iter(py, seats.into_iter().map(|seat| seat as i32)))?;
    fields.set_item("done", done.into_pyarray(py))?;
    fields.set_item("payoffs", payoffs.into_pyarray(py).reshape(by_game_and_seat)?)?;
    Ok(fields)
}
