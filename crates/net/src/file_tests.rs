use parlour_core::draughts::Draughts;
use parlour_core::random;

use super::*;
use crate::{Inference, QuantisedNet};

fn net(inputs: usize, layers: usize) -> Net {
    let shape = Shape { inputs, hidden: 2, head: 1, move_features: 2 };
    Net::random(&Draughts::English, shape, &mut random::stream(0, 0, 0)).deepened(layers)
}

#[test]
fn a_net_of_any_size_is_read_as_it_was_written() {
    for (inputs, layers) in [(512, 1), (513, 1), (2, 2), (2, Shape::MAX_LAYERS)] {
        let net = net(inputs, layers);
        assert_eq!(Net::from_bytes(&net.to_bytes()).unwrap(), net);
        assert_eq!(net.layers(), layers);
    }
}

#[test]
fn a_file_of_format_1_opens() {
    let bytes = include_bytes!("../../../tests/samples/run-1/latest.safetensors");
    assert_eq!(read_header(bytes).unwrap().format, 1);
    Net::from_bytes(bytes).unwrap().check_game(&Draughts::English).unwrap();
}

#[test]
fn a_tensor_that_the_net_has_no_use_for_is_refused_by_name() {
    for (layers, name) in
        [(1, "phase2.hidden.weight"), (2, "hidden4.weight"), (2, "hidden3.bias"), (2, "norm.weight")]
    {
        let bytes = net(2, layers).to_bytes();
        let file = SafeTensors::deserialize(&bytes).unwrap();
        let mut tensors = file.tensors();
        tensors.push((name.into(), file.tensor("hidden.weight").unwrap()));
        let metadata = SafeTensors::read_metadata(&bytes).unwrap().1.metadata().clone();
        let refusal = Net::from_bytes(&safetensors::serialize(tensors, metadata).unwrap()).unwrap_err();
        assert!(refusal.to_string().contains(&format!("no use for the tensor `{name}`")), "{refusal}");
    }
}

/// NumPy wrote the file, and worked out the outputs by the formulas of docs/nets.md.
#[test]
fn a_file_of_format_2_gives_its_outputs() {
    let net = Net::from_bytes(include_bytes!("../../../tests/samples/net-2.safetensors")).unwrap();
    assert_eq!((net.layers(), net.shape().inputs), (3, 520));
    let (mut inference, mut outputs) = (Inference::new(QuantisedNet::new(&net)), Vec::new());
    let inputs = [0b101, 0, 0, 0, 0, 0, 0, 0, 1 << 7];
    outputs.push(inference.value_logit(0, &inputs));
    inference.move_logits(0, &inputs, &[0, 1], 1, &mut outputs);
    assert!(
        outputs.iter().zip([0.8131, 1.7098, 2.293]).all(|(found, expected)| (found - expected).abs() < 0.002),
        "{outputs:?}"
    );
}

/// The second phase of the sample is the first with 1 added to the value's bias.
#[test]
fn a_file_of_format_3_answers_from_the_phase_of_the_inputs() {
    let bytes = include_bytes!("../../../tests/samples/net-3.safetensors");
    let net = Net::from_bytes(bytes).unwrap();
    assert_eq!((net.layers(), net.phases().lists()), (1, vec!["1-2".to_owned()]));
    assert_eq!(Net::from_bytes(&net.clone().deepened(2).to_bytes()).unwrap(), net.clone().deepened(2));
    let mut inference = Inference::new(QuantisedNet::new(&net));
    assert_eq!(
        [0b001, 0b010, 0b101, 0b001].map(|inputs| inference.value_logit(0, &[inputs])),
        [0.5, 1.5, 2.0, 0.5]
    );
}
