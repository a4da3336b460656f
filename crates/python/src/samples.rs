//! Samples of self-play, and a net's answers to them, as flat arrays.

use std::path::PathBuf;

use bytemuck::cast_slice;
use parlour_core::Error;
use parlour_net::{Inference, LARGEST_FILE, Net, QuantisedNet, Shape};
use parlour_storage::files;
use parlour_study::{Job, Registry, SamplesResult, SamplesSpec};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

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
    let ended = host::run(host, move |context| {
        let result = parlour_jobs::with_threads(threads, || spec.run(&Registry::default(), context))?;
        sender.send(flatten(&result)).ok();
        result.played.failure.map_or(Ok(()), Err)
    });
    finished.try_iter().try_for_each(|flat| keep.call1((flat,)).map(drop)).and(ended)
}

/// The samples end to end, each array as bytes in this machine's order, which NumPy takes as they are.
#[derive(Default, IntoPyObject)]
struct Flat {
    inputs: Vec<u8>,
    move_counts: Vec<u8>,
    features: Vec<u8>,
    policy: Vec<u8>,
    value: Vec<u8>,
    payoff: Vec<u8>,
    /// The game, ply, seat and result of each sample.
    sources: Vec<u8>,
    input_count: usize,
    features_per_move: usize,
}

fn flatten(result: &SamplesResult) -> Flat {
    let mut flat =
        Flat { input_count: result.inputs, features_per_move: result.features_per_move, ..Flat::default() };
    flat.inputs.resize(result.played.samples.len() * result.inputs, 0);
    for (index, (inputs, source)) in
        flat.inputs.chunks_mut(result.inputs).zip(&result.played.sources).enumerate()
    {
        let sample = result.played.samples.get(index);
        sample.inputs.iter().for_each(|input| inputs[input] = 1);
        flat.move_counts.extend((sample.policy.len() as u32).to_ne_bytes());
        flat.features.extend_from_slice(cast_slice(sample.features));
        flat.policy.extend_from_slice(cast_slice(sample.policy));
        flat.value.extend(sample.value.to_ne_bytes());
        flat.payoff.extend(source.payoff.to_ne_bytes());
        flat.sources.extend_from_slice(cast_slice(&[
            source.game as i32,
            source.ply as i32,
            source.seat.into(),
            source.result.into(),
        ]));
    }
    flat
}

type Encoded<'py> = ((Bound<'py, PyByteArray>, Bound<'py, PyByteArray>), (usize, usize, usize));

/// The inputs and the features of a request, and the shape of the features.
#[pyfunction]
pub(crate) fn encode<'py>(py: Python<'py>, request: &str) -> PyResult<Encoded<'py>> {
    let batch = Registry::default().encode(&object(request)?).map_err(exception)?;
    Ok((host::arrays(py, &batch), (batch.turns, batch.moves, batch.features_per_move)))
}

/// For each turn, the value's logit and then its moves' logits, by the kernel that plays. `shape` is that of
/// the array of features.
#[pyfunction]
pub(crate) fn evaluate(
    py: Python<'_>,
    net: PathBuf,
    inputs: &[u8],
    features: &[u8],
    shape: (usize, usize, usize),
) -> PyResult<Vec<u8>> {
    let read = files::read(&net, LARGEST_FILE)
        .and_then(|bytes| Net::from_bytes(&bytes).map_err(|error| error.at(net.display())));
    let (net, (turns, moves, per_move)) = (read.map_err(exception)?, shape);
    let features: Vec<_> = features.as_chunks().0.iter().map(|&raw| u16::from_ne_bytes(raw)).collect();
    let Shape { inputs: input_count, move_features, .. } = net.shape();
    let are_known = features.iter().all(|&feature| usize::from(feature) < move_features);
    if inputs.len() != turns * input_count
        || features.len() != turns * moves * per_move
        || per_move == 0
        || !are_known
    {
        let game = &net.origin.game;
        let needs = format!(
            "the net is for {game}: a turn has {input_count} inputs, and features below {move_features}"
        );
        return Err(exception(Error::usage(needs)));
    }
    let mut inference = Inference::new(QuantisedNet::new(&net));
    let (mut answers, mut logits) = (Vec::new(), Vec::new());
    for (turn, row) in inputs.chunks(input_count).enumerate() {
        py.check_signals()?;
        let mut inputs = vec![0_u64; input_count.div_ceil(64)];
        (0..input_count)
            .filter(|&input| row[input] != 0)
            .for_each(|input| inputs[input / 64] |= 1 << (input % 64));
        answers.extend(inference.value_logit(0, &inputs).to_ne_bytes());
        let features = &features[turn * moves * per_move..][..moves * per_move];
        inference.move_logits(0, &inputs, features, per_move, &mut logits);
        answers.extend(logits.drain(..).flat_map(f32::to_ne_bytes));
    }
    Ok(answers)
}
