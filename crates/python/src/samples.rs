//! Samples of self-play, and a net's answers to them, as NumPy arrays.

use std::path::PathBuf;

use numpy::ndarray::{Array1, Array2};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyReadonlyArray2, PyReadonlyArray3};
use parlour_core::{Error, Inputs};
use parlour_net::{Inference, LARGEST_FILE, Net, QuantisedNet, SampleArrays, Shape};
use parlour_selfplay::Source;
use parlour_storage::files;
use parlour_study::{Job, Registry, SamplesSpec};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{exception, host, object};

/// Plays, and hands the samples to `keep` before raising any error, so that finished games are not lost.
#[pyfunction]
pub(crate) fn self_play(
    spec: &str,
    threads: Option<u16>,
    host: &Bound<'_, PyAny>,
    keep: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let known = ["game", "games", "net", "function", "batch", "settings", "seed"];
    let spec: SamplesSpec = parlour_jobs::keys::read("argument", object(spec)?, &known).map_err(exception)?;
    let (sender, finished) = std::sync::mpsc::channel();
    let ended = host::run(host, move |games, context| {
        let result = parlour_jobs::with_threads(threads, || spec.run(games, context))?;
        sender.send((result.samples, result.sources)).ok();
        result.failure.map_or(Ok(()), Err)
    });
    if let Ok((samples, sources)) = finished.try_recv() {
        keep.call((), Some(&fields(host.py(), samples, &sources)?))?;
    }
    ended
}

/// The fields of `parlour.Samples`, by name. NumPy takes over the arrays' memory.
fn fields<'py>(py: Python<'py>, samples: SampleArrays, sources: &[Source]) -> PyResult<Bound<'py, PyDict>> {
    let column = |field: fn(&Source) -> i32| PyArray1::from_iter(py, sources.iter().map(field));
    let fields = PyDict::new(py);
    fields.set_item("inputs", samples.turns.inputs.into_pyarray(py))?;
    fields.set_item("features", samples.turns.features.into_pyarray(py))?;
    fields.set_item("legal", samples.turns.legal.into_pyarray(py))?;
    fields.set_item("policy", samples.policy.into_pyarray(py))?;
    fields.set_item("value", samples.values.into_pyarray(py))?;
    fields.set_item("game", column(|source| source.game as i32))?;
    fields.set_item("ply", column(|source| source.ply as i32))?;
    fields.set_item("seat", column(|source| source.seat.into()))?;
    fields.set_item("result", column(|source| source.result.into()))?;
    fields.set_item("payoff", PyArray1::from_iter(py, sources.iter().map(|source| source.payoff)))?;
    Ok(fields)
}

type InputsAndFeatures<'py> = (Bound<'py, PyArray2<u8>>, Bound<'py, PyArray3<u16>>);
type ValuesAndLogits<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray2<f32>>);

/// A request of the engine protocol as a batch of one turn.
#[pyfunction]
pub(crate) fn encode<'py>(py: Python<'py>, request: &str) -> PyResult<InputsAndFeatures<'py>> {
    let batch = Registry::default().encode(&object(request)?).map_err(exception)?;
    Ok((batch.inputs.into_pyarray(py), batch.features.into_pyarray(py)))
}

/// The values before `tanh`, and the moves' logits, by the kernel that plays.
#[pyfunction]
pub(crate) fn evaluate<'py>(
    py: Python<'py>,
    net: PathBuf,
    inputs: PyReadonlyArray2<'py, bool>,
    features: PyReadonlyArray3<'py, u16>,
) -> PyResult<ValuesAndLogits<'py>> {
    let bytes = files::read(&net, LARGEST_FILE).map_err(exception)?;
    let net = Net::from_bytes(&bytes).map_err(|error| exception(error.at(net.display())))?;
    if net.shape().has_afterstates() {
        return Err(exception(Error::usage(
            "this net looks at afterstates, which these arrays do not hold; train one with `afterstates` false",
        )));
    }
    let (inputs, features) = (inputs.as_array(), features.as_array());
    let (turns, moves, per_move) = features.dim();
    let Shape { inputs: input_count, move_features, .. } = net.shape();
    let are_known = features.iter().all(|&feature| usize::from(feature) < move_features);
    if inputs.dim() != (turns, input_count) || per_move == 0 || !are_known {
        return Err(exception(Error::usage(format!(
            "the net is for {}: a turn has {input_count} inputs, and features below {move_features}",
            net.origin.game
        ))));
    }
    let mut inference = Inference::new(QuantisedNet::new(&net));
    let mut words = vec![0; input_count.div_ceil(64)];
    let (mut values, mut logits) = (Vec::new(), Vec::new());
    for (row, features) in inputs.outer_iter().zip(features.outer_iter()) {
        py.check_signals()?;
        let mut on = Inputs::cleared(&mut words);
        (0..input_count).filter(|&input| row[input]).for_each(|input| on.set(input));
        values.push(inference.value_logit(0, &words));
        let features: Vec<_> = features.iter().copied().collect();
        inference.move_logits(0, &words, &features, per_move, &mut logits);
    }
    let logits = Array2::from_shape_vec((turns, moves), logits).expect("each move has one logit");
    Ok((Array1::from(values).into_pyarray(py), logits.into_pyarray(py)))
}
