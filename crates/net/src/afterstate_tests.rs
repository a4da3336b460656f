use parlour_core::dominoes::Dominoes;
use parlour_core::{Afterstate, Game, Playing, random};
use parlour_mcts::{Evaluator, softmax};

use super::tests::{check_gradient_of, loss_of_outputs, noisy, plain_layers};
use crate::rows::row;
use crate::weights::{Tensor, Weights};
use crate::{Net, NetEvaluator, QuantisedNet, Sample, Samples, Shape};

fn game() -> Dominoes {
    Dominoes::from_spec(&"dominoes:players=3,draw=yes,score=points".parse().unwrap()).unwrap()
}

fn net(layers: usize) -> Net {
    let shape = Shape::of_afterstates(&game(), 32, 5).unwrap();
    noisy(Net::random(&game(), shape, &mut random::stream(3, 0, 0)).deepened(layers))
}

/// Twenty turns that have a choice, and a sample of each.
fn turns() -> (Vec<Playing<Dominoes>>, Samples) {
    let (game, rng) = (&game(), &mut random::stream(4, 0, 0));
    let (mut turns, mut samples) = (Vec::new(), Samples::default());
    while turns.len() < 20 {
        let mut playing = Playing::new(game, game.start(rng));
        for _ in 0..random::below(rng, 10) {
            playing.play(playing.legal()[random::below(rng, playing.legal().len())]);
        }
        if playing.legal().len() > 1 {
            let mut policy: Vec<_> = playing.legal().iter().map(|_| 3.0 * random::unit(rng)).collect();
            softmax(&mut policy);
            let value = random::unit(rng) - 0.5;
            playing.with_turn(false, |turn| {
                samples.push_afterstates(game, turn.view, turn.legal, &policy, value)
            });
            turns.push(playing);
        }
    }
    (turns, samples)
}

/// By the formulas of docs/nets.md.
struct PlainOutputs {
    values: Vec<f64>,
    chances: Vec<f64>,
}

impl PlainOutputs {
    fn of(net: &Weights, sample: &Sample<'_>) -> Self {
        let (mut values, mut weights) = (Vec::new(), Vec::new());
        for &words in sample.features.as_chunks().0 {
            let (value, hidden) =
                plain_layers(net, Afterstate { words }.inputs().iter().map(|&input| input.into()));
            let policy = row(&net[Tensor::Policy], 0, hidden.len()).iter().zip(hidden);
            values.push(value);
            weights.push(policy.map(|(&weight, unit)| f64::from(weight) * unit).sum::<f64>().exp());
        }
        let total: f64 = weights.iter().sum();
        Self { values, chances: weights.iter().map(|weight| weight / total).collect() }
    }

    fn value_logit(&self, chances: &[f64]) -> f64 {
        self.values.iter().zip(chances).map(|(value, chance)| value * chance).sum()
    }
}

#[test]
fn gradients_match_finite_differences() {
    for layers in [1, 2] {
        let (first, samples) = (net(layers).weights.remove(0), turns().1);
        // The value's loss takes the chances as given.
        check_gradient_of(first.clone(), &samples, |net, sample| {
            let outputs = PlainOutputs::of(net, sample);
            let value = outputs.value_logit(&PlainOutputs::of(&first, sample).chances);
            let logits: Vec<_> = outputs.chances.iter().map(|chance| chance.ln()).collect();
            loss_of_outputs(value, &logits, sample)
        });
    }
}

#[test]
fn integer_inference_is_close_to_the_formulas() {
    let (turns, samples) = turns();
    for net in [net(1), net(2)] {
        let mut evaluator = NetEvaluator::new(QuantisedNet::new(&net));
        for (index, playing) in turns.iter().enumerate() {
            let (expected, mut chances) =
                (PlainOutputs::of(&net.weights[0], &samples.get(index)), Vec::new());
            let value = evaluator.value(&game(), playing.state(), &mut random::stream(0, 0, 0));
            assert!((f64::from(value) - expected.value_logit(&expected.chances).tanh()).abs() < 0.01);
            playing.with_turn(false, |turn| {
                evaluator.logits(&game(), turn.seat, turn.view, turn.legal, &mut chances)
            });
            softmax(&mut chances);
            assert_eq!(chances.len(), expected.chances.len());
            assert!(
                chances
                    .iter()
                    .zip(expected.chances)
                    .all(|(&found, chance)| (f64::from(found) - chance).abs() < 0.01)
            );
        }
    }
}

/// The answers change if the file is read differently, or if an input of an afterstate changes its meaning.
#[test]
fn a_file_of_format_4_gives_the_answers_that_it_gave() {
    let net = Net::from_bytes(include_bytes!("../../../tests/samples/net-4.safetensors")).unwrap();
    net.check_game(&game()).unwrap();
    assert_eq!(Net::from_bytes(&net.to_bytes()).unwrap(), net);
    let (mut evaluator, rng) = (NetEvaluator::new(QuantisedNet::new(&net)), &mut random::stream(0, 0, 0));
    let total: f32 = turns().0.iter().map(|playing| evaluator.value(&game(), playing.state(), rng)).sum();
    assert!((total - 6.02988).abs() < 1e-5, "{total}");
}
