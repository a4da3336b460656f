use parlour_core::draughts::{Draughts, Position};
use parlour_core::random;

use super::*;
use crate::{Net, Shape};

/// The outputs by sums of 64 bits, from scratch.
fn exact_outputs(net: &QuantisedNet, inputs: &Inputs, features: &[u16]) -> (f32, f32) {
    let column =
        |unit: usize| inputs.iter().map(move |input| i64::from(net.hidden[input * net.width + unit]));
    let unit = |unit| (column(unit).sum::<i64>() + i64::from(net.hidden_bias[unit])).clamp(0, 4096);
    let units: Vec<_> = (0..net.width).map(unit).collect();
    let product = |rows: &[i16], row: usize| -> i64 {
        rows[row * net.width..].iter().zip(&units).map(|(&weight, unit)| i64::from(weight) * unit).sum()
    };
    let head = product(&net.head, 0) as f32 * PRODUCT_SCALE + net.head_bias[0][0];
    let logit: i64 = features.iter().map(|&feature| product(&net.policy, feature.into())).sum();
    let bias: f32 = features.iter().map(|&feature| net.policy_bias[usize::from(feature)]).sum();
    (head.max(LEAK * head) * net.value[0][0] + net.value_bias, logit as f32 * PRODUCT_SCALE + bias)
}

#[test]
fn every_instruction_set_gives_the_exact_sums_whatever_the_size_of_the_weights() {
    let rng = &mut random::stream(1, 0, 0);
    for hidden in [40, 128, 200, 512, 1000] {
        for (mean, spread) in [(0.0, 0.1), (0.0, 4.0), (-1.5, 1.0), (1.2, 0.0), (0.0, 60.0), (30.0, 1.0)] {
            let mut net = Net::random(&Draughts::English, Shape::of::<Draughts>(hidden, 1), rng);
            net.weights.iter_mut().for_each(|weight| *weight = mean + spread * (random::unit(rng) - 0.5));
            let net = QuantisedNet::new(&net);
            for instructions in InstructionSet::available() {
                let mut inference = Inference { instructions, ..Inference::new(net.clone()) };
                let mut inputs = Inputs::default();
                // The inputs that are on grow to 70, and then dwindle.
                for flipped in (0..140).map(|step| step % 70 * 37 % 170) {
                    inputs.0[flipped / 64] ^= 1 << (flipped % 64);
                    let (features, mut logits) = (&[3, 161], Vec::new());
                    inference.move_logits(0, &inputs, features, 2, &mut logits);
                    let found = (inference.value_logit(0, &inputs), logits[0]);
                    assert_eq!(found, exact_outputs(&net, &inputs, features), "{hidden} {mean} {spread}");
                }
            }
        }
    }
}

#[test]
fn hidden_weights_of_1_2_put_every_unit_at_its_ceiling() {
    let shape = Shape::of::<Draughts>(32, 1);
    let mut net = Net::random(&Draughts::English, shape, &mut random::stream(0, 0, 0));
    let tensors = shape.split_mut(&mut net.weights);
    tensors.hidden.fill(1.2);
    tensors.head.fill(1.0 / 128.0);
    tensors.value.fill(-1.0);
    assert_eq!(Inference::new(QuantisedNet::new(&net)).value_logit(0, &Position::START.inputs()), -1.0);
}
