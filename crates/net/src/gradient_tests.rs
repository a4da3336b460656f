use parlour_core::dominoes::Dominoes;
use parlour_core::draughts::Draughts;
use parlour_core::{Encode, Playing, random};

use super::*;
use crate::{Inference, Net, QuantisedNet, Samples};

const POLICY_WEIGHT: f32 = 0.7;

/// The net's formulas written plainly, in 64-bit floats: the value's logit and the moves' logits.
fn plain_outputs(shape: Shape, weights: &[f32], sample: &Sample<'_>) -> (f64, Vec<f64>) {
    let (net, wide) = (shape.split(weights), f64::from);
    let hidden: Vec<f64> = (0..shape.hidden)
        .map(|unit| {
            sample.inputs.iter().map(|input| wide(net.hidden[input * shape.hidden + unit])).sum::<f64>()
        })
        .zip(net.hidden_bias)
        .map(|(sum, &bias)| (sum + wide(bias)).clamp(0.0, wide(CEILING)))
        .collect();
    let read = |layer, index| {
        row(layer, index, shape.hidden).iter().zip(&hidden).map(|(&w, h)| wide(w) * h).sum::<f64>()
    };
    let leaky = |sum: f64| sum.max(wide(LEAK) * sum);
    let head = (0..shape.head)
        .map(|unit| leaky(read(net.head, unit) + wide(net.head_bias[unit])) * wide(net.value[unit]));
    let logit =
        |&feature: &u16| read(net.policy, feature.into()) + wide(net.policy_bias[usize::from(feature)]);
    let moves = sample.features.chunks(sample.features.len() / sample.policy.len());
    (
        head.sum::<f64>() + wide(net.value_bias[0]),
        moves.map(|features| features.iter().map(logit).sum()).collect(),
    )
}

fn plain_loss(shape: Shape, weights: &[f32], batch: &[Sample<'_>]) -> f64 {
    let loss = |sample: &Sample<'_>| {
        let (value, logits) = plain_outputs(shape, weights, sample);
        let normaliser = logits.iter().map(|logit| logit.exp()).sum::<f64>().ln();
        let policy: f64 =
            logits.iter().zip(sample.policy).map(|(logit, &p)| f64::from(p) * (normaliser - logit)).sum();
        value.cosh().ln() - f64::from(sample.value) * value + f64::from(POLICY_WEIGHT) * policy
    };
    batch.iter().map(loss).sum::<f64>() / batch.len() as f64
}

fn net_and_samples<G: Encode>(game: &G) -> (Net, Samples) {
    let mut rng = random::stream(3, 0, 0);
    let mut net = Net::random(game, Shape::of::<G>(32, 5), &mut rng);
    net.weights.iter_mut().for_each(|weight| *weight += 0.4 * (random::unit(&mut rng) - 0.5));
    // One unit sits at the ceiling, where it has no gradient.
    net.shape.split_mut(&mut net.weights).hidden_bias[0] = 8.0;
    let (mut playing, mut samples) = (Playing::new(game, game.start(&mut rng)), Samples::default());
    while playing.outcome().is_none() && samples.len() < 6 {
        let mut policy: Vec<_> = playing.legal().iter().map(|_| random::unit(&mut rng)).collect();
        softmax(&mut policy);
        playing.with_turn(false, |turn| {
            samples.push(game, turn.view, turn.legal, &policy, random::unit(&mut rng) - 0.5)
        });
        playing.play(playing.legal()[random::below(&mut rng, policy.len())]);
    }
    (net, samples)
}

fn check_gradient<G: Encode>(game: &G) {
    let (Net { shape, mut weights, .. }, samples) = net_and_samples(game);
    let batch: Vec<_> = (0..samples.len()).map(|index| samples.get(index)).collect();
    let mut gradient = vec![0.0; weights.len()];
    Backprop::default().run(shape, &weights, &batch, POLICY_WEIGHT, &mut gradient);
    let mut first = 0;
    for ((name, _), size) in shape.tensors().iter().zip(shape.sizes()) {
        assert!(
            gradient[first..first + size].iter().any(|part| part.abs() > 1e-3),
            "{name} gets no gradient"
        );
        for index in (first..first + size).step_by(1 + size / 600) {
            let (kept, step) = (weights[index], 1.0 / 65536.0);
            let [below, above] = [kept - step, kept + step].map(|weight| {
                weights[index] = weight;
                plain_loss(shape, &weights, &batch)
            });
            weights[index] = kept;
            let expected = (above - below) / f64::from((kept + step) - (kept - step));
            assert!(
                (f64::from(gradient[index]) - expected).abs() < 1e-4,
                "{name}: {} for {expected}",
                gradient[index]
            );
        }
        first += size;
    }
}

#[test]
fn gradients_match_finite_differences() {
    check_gradient(&Draughts::English);
    check_gradient(&Dominoes::default());
}

#[test]
fn integer_inference_is_close_to_the_formulas() {
    let (net, samples) = net_and_samples(&Dominoes::default());
    let mut inference = Inference::new(QuantisedNet::new(&net));
    for sample in (0..samples.len()).map(|index| samples.get(index)).filter(|sample| sample.policy.len() > 1)
    {
        let (value, logits) = plain_outputs(net.shape, &net.weights, &sample);
        assert!((f64::from(inference.value_logit(0, &sample.inputs)) - value).abs() < 0.005);
        let mut found = Vec::new();
        inference.move_logits(0, &sample.inputs, sample.features, Dominoes::FEATURES_PER_MOVE, &mut found);
        assert_eq!(found.len(), logits.len());
        assert!(
            found.iter().zip(&logits).all(|(&a, b)| (f64::from(a) - b).abs() < 0.02),
            "{found:?} for {logits:?}"
        );
    }
}
