use parlour_core::draughts::{Draughts, Position};
use parlour_core::random;

use super::*;
use crate::weights::Tensor;
use crate::{Net, Shape};

/// The outputs by sums of 64 bits, from scratch.
fn exact_outputs(net: &QuantisedPhase, inputs: &[u64], features: &[u16]) -> (f32, f32) {
    let inputs = InputSet(inputs);
    let column =
        |unit: usize| inputs.iter().map(move |input| i64::from(net.hidden[input * net.width + unit]));
    let unit = |unit| (column(unit).sum::<i64>() + i64::from(net.hidden_bias[unit])).clamp(0, 4096);
    let mut units: Vec<_> = (0..net.width).map(unit).collect();
    let product = |rows: &[i16], row: usize, units: &[i64]| -> i64 {
        rows[row * net.width..].iter().zip(units).map(|(&weight, unit)| i64::from(weight) * unit).sum()
    };
    for DenseLayer { weights, biases } in &net.dense {
        let sum = |(row, bias)| product(weights, row, &units) as f32 * PRODUCT_SCALE + bias;
        let sums = biases.as_flattened().iter().enumerate().map(sum);
        units = sums.map(|sum: f32| (sum.clamp(0.0, CEILING) * ONE).round_ties_even() as i64).collect();
    }
    let head = product(&net.head, 0, &units) as f32 * PRODUCT_SCALE + net.head_bias[0][0];
    let logit: i64 = features.iter().map(|&feature| product(&net.policy, feature.into(), &units)).sum();
    let bias: f32 = features.iter().map(|&feature| net.policy_bias[usize::from(feature)]).sum();
    (head.max(LEAK * head) * net.value[0][0] + net.value_bias, logit as f32 * PRODUCT_SCALE + bias)
}

#[test]
fn every_instruction_set_gives_the_exact_sums_whatever_the_size_of_the_weights() {
    let rng = &mut random::stream(1, 0, 0);
    for (hidden, layers) in [(40, 1), (128, 1), (200, 1), (512, 1), (1000, 1), (36, 3), (128, 2)] {
        for (mean, spread) in [(0.0, 0.1), (0.0, 4.0), (-1.5, 1.0), (1.2, 0.0), (0.0, 60.0), (30.0, 1.0)] {
            let mut net = Net::random(&Draughts::English, Shape::of(&Draughts::English, hidden, 1), rng)
                .deepened(layers);
            for matrix in &mut net.weights[0].matrices {
                matrix.fill_with(|| mean + spread * (random::unit(rng) - 0.5));
            }
            let net = QuantisedNet::new(&net);
            for instructions in InstructionSet::available() {
                let mut inference = Inference::new(net.clone());
                inference.phases[0].instructions = instructions;
                let mut inputs = [0; 3];
                // The inputs that are on grow to 70, and then dwindle.
                for flipped in (0..140).map(|step| step % 70 * 37 % 170) {
                    inputs[flipped / 64] ^= 1 << (flipped % 64);
                    let (features, mut logits) = (&[3, 161], Vec::new());
                    inference.move_logits(0, &inputs, features, 2, &mut logits);
                    let found = (inference.value_logit(0, &inputs), logits[0]);
                    assert_eq!(
                        found,
                        exact_outputs(&net.weights[0], &inputs, features),
                        "{hidden} {mean} {spread}"
                    );
                }
            }
        }
    }
}

#[test]
fn hidden_weights_of_1_2_put_every_unit_at_its_ceiling() {
    let shape = Shape::of(&Draughts::English, 32, 1);
    let mut net = Net::random(&Draughts::English, shape, &mut random::stream(0, 0, 0));
    net.weights[0][Tensor::Hidden].fill(1.2);
    net.weights[0][Tensor::Head].fill(1.0 / 128.0);
    net.weights[0][Tensor::Value].fill(-1.0);
    assert_eq!(Inference::new(QuantisedNet::new(&net)).value_logit(0, &Position::START.inputs()), -1.0);
}

#[test]
fn a_deepened_or_widened_net_gives_the_same_value() {
    let net =
        Net::random(&Draughts::English, Shape::of(&Draughts::English, 40, 8), &mut random::stream(0, 0, 0));
    let value = |net: Net| Inference::new(QuantisedNet::new(&net)).value_logit(0, &Position::START.inputs());
    let wider = net.clone().deepened(2).widened(96, 20, &mut random::stream(1, 0, 0));
    assert_eq!((wider.shape().hidden, wider.shape().head), (96, 20));
    assert_eq!([value(net.clone().deepened(3)), value(wider)], [value(net); 2]);
}
