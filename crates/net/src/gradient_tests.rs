use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Encode, random};

use super::*;
use crate::backprop::LossWeights;
use crate::net::{CEILING, LEAK};
use crate::weights::Weights;
use crate::wide_game::{WideGame, samples};
use crate::{Inference, Net, QuantisedNet, Sample, Samples, Shape};

const POLICY_WEIGHT: f32 = 0.7;
const SHARPNESS: f32 = 0.6;

/// The net's formulas written plainly, in 64-bit floats: the value's logit and the last hidden layer.
pub(super) fn plain_layers(net: &Weights, inputs: impl Iterator<Item = usize>) -> (f64, Vec<f64>) {
    let (width, wide) = (net.shape.hidden, f64::from);
    let sums = |[weights, biases]: [Tensor; 2], units: &[f64]| -> Vec<f64> {
        let product =
            |row: &[f32]| row.iter().zip(units).map(|(&weight, unit)| wide(weight) * unit).sum::<f64>();
        net[weights]
            .chunks(units.len())
            .zip(net[biases].iter())
            .map(|(row, &bias)| product(row) + wide(bias))
            .collect()
    };
    let clip = |sums: Vec<f64>| sums.into_iter().map(|sum| sum.clamp(0.0, wide(CEILING))).collect::<Vec<_>>();
    let mut hidden: Vec<_> = net[Tensor::HiddenBias].iter().copied().map(wide).collect();
    for input in inputs {
        hidden
            .iter_mut()
            .zip(row(&net[Tensor::Hidden], input, width))
            .for_each(|(sum, &weight)| *sum += wide(weight));
    }
    hidden = clip(hidden);
    for layer in 1..net.layers() {
        hidden = clip(sums([Tensor::Dense(layer), Tensor::DenseBias(layer)], &hidden));
    }
    let head = sums([Tensor::Head, Tensor::HeadBias], &hidden);
    let head: Vec<_> = head.into_iter().map(|sum| sum.max(wide(LEAK) * sum)).collect();
    (sums([Tensor::Value, Tensor::ValueBias], &head)[0], hidden)
}

/// The value's logit and the moves' logits.
fn plain_outputs(net: &Weights, sample: &Sample<'_>) -> (f64, Vec<f64>) {
    let ((value, hidden), width, wide) =
        (plain_layers(net, sample.inputs.iter()), net.shape.hidden, f64::from);
    let (rows, biases) = (&net[Tensor::Policy], &net[Tensor::PolicyBias]);
    let part = |&feature: &u16| {
        let products =
            row(rows, feature.into(), width).iter().zip(&hidden).map(|(&weight, unit)| wide(weight) * unit);
        products.sum::<f64>() + wide(biases[usize::from(feature)])
    };
    let moves = sample.features.chunks(sample.features.len() / sample.policy.len());
    (value, moves.map(|features| features.iter().map(part).sum()).collect())
}

fn plain_loss(net: &Weights, sample: &Sample<'_>) -> f64 {
    let (value, logits) = plain_outputs(net, sample);
    loss_of_outputs(value, &logits, sample)
}

pub(super) fn loss_of_outputs(value: f64, logits: &[f64], sample: &Sample<'_>) -> f64 {
    let logits = logits.iter().map(|logit| logit * f64::from(SHARPNESS));
    let normaliser = logits.clone().map(f64::exp).sum::<f64>().ln();
    let policy: f64 = logits.zip(sample.policy).map(|(logit, &p)| f64::from(p) * (normaliser - logit)).sum();
    value.cosh().ln() - f64::from(sample.value) * value + f64::from(POLICY_WEIGHT) * policy
}

fn noisy_net<G: Encode>(game: &G, hidden: usize, head: usize, layers: usize) -> Net {
    noisy(Net::random(game, Shape::of(game, hidden, head), &mut random::stream(3, 0, 0)).deepened(layers))
}

pub(super) fn noisy(mut net: Net) -> Net {
    let (rng, layers) = (&mut random::stream(3, 1, 0), net.layers());
    let weights = &mut net.weights[0];
    weights
        .matrices
        .iter_mut()
        .flat_map(|matrix| matrix.iter_mut())
        .for_each(|weight| *weight += 0.3 * (random::unit(rng) - 0.5));
    // One unit of each layer sits at the ceiling, where it has no gradient.
    weights[Tensor::HiddenBias][0] = 8.0;
    (1..layers).for_each(|layer| weights[Tensor::DenseBias(layer)][1] = 8.0);
    net
}

fn check_gradient<G: Encode>(game: &G, hidden: usize, head: usize, layers: usize) {
    check_gradient_of(
        noisy_net(game, hidden, head, layers).weights.remove(0),
        &samples(game, 20),
        plain_loss,
    );
}

pub(super) fn check_gradient_of(
    mut net: Weights,
    samples: &Samples,
    loss: impl Fn(&Weights, &Sample<'_>) -> f64,
) {
    let layers = net.layers();
    let (shape, all): (_, Vec<_>) = (net.shape, (0..20).map(|index| samples.get(index)).collect());
    let batch = &all[..7];
    let chunks = [&batch[..5], &batch[5..]].map(|samples| {
        let (mut chunk, weights) = (
            Chunk::new(shape, layers),
            LossWeights { value: 1.0, policy: POLICY_WEIGHT, sharpness: SHARPNESS },
        );
        // Nothing of an earlier batch may linger.
        chunk.run(&net, &all[7..], weights);
        chunk.run(&net, samples, weights);
        chunk
    });
    for tensor in Tensor::all(layers) {
        let (rows, width) = net[tensor].view().dim();
        let of_tile = |first| of_rows(&chunks, tensor, first, (TILE_ROWS.min(rows - first), width));
        let gradient: Vec<_> = (0..rows).step_by(TILE_ROWS).flat_map(of_tile).collect();
        // Afterstates share one bias, which changes no chance.
        let is_idle = shape.has_afterstates() && tensor == Tensor::PolicyBias;
        assert!(is_idle || gradient.iter().any(|part| part.abs() > 1e-3), "{tensor:?} gets no gradient");
        // Few rows of a large first layer are used, so those are tried as well.
        let used: Vec<_> = gradient.iter().copied().enumerate().filter(|(_, part)| *part != 0.0).collect();
        let some_used = used.iter().copied().step_by((used.len() / 100) | 1);
        for (index, found) in
            gradient.into_iter().enumerate().step_by((rows * width / 200) | 1).chain(some_used)
        {
            let (kept, step) = (net[tensor][index], 1.0 / 1_048_576.0);
            let [below, above] = [kept - step, kept + step].map(|weight| {
                net[tensor][index] = weight;
                batch.iter().map(|sample| loss(&net, sample)).sum::<f64>()
            });
            net[tensor][index] = kept;
            let expected = (above - below) / f64::from((kept + step) - (kept - step));
            assert!((f64::from(found) - expected).abs() < 1e-4, "{tensor:?}: {found} instead of {expected}");
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    check_gradient(&Draughts::English, 96, 19, 1);
    check_gradient(&Dominoes::default(), 32, 5, 2);
    check_gradient(&WideGame, 32, 4, 3);
}

#[test]
fn integer_inference_is_close_to_the_formulas() {
    fn check<G: Encode>(game: &G, layers: usize) {
        let (net, samples) = (noisy_net(game, 32, 5, layers), samples(game, 20));
        let mut inference = Inference::new(QuantisedNet::new(&net));
        for sample in (0..samples.len()).map(|index| samples.get(index)) {
            let ((value, logits), mut found) = (plain_outputs(&net.weights[0], &sample), Vec::new());
            assert!((f64::from(inference.value_logit(0, sample.inputs.0)) - value).abs() < 0.005);
            inference.move_logits(
                0,
                sample.inputs.0,
                sample.features,
                game.encoding().features_per_move,
                &mut found,
            );
            assert_eq!(found.len(), logits.len());
            let are_close = found.iter().zip(&logits).all(|(&a, b)| (f64::from(a) - b).abs() < 0.02);
            assert!(are_close, "{found:?} instead of {logits:?}");
        }
    }
    check(&Dominoes::default(), 1);
    check(&Draughts::English, 2);
    check(&WideGame, 3);
}
