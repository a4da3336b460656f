//! Weights files.
#![no_main]

use parlour_core::draughts::{Draughts, Position};
use parlour_core::random;
use parlour_net::{Inference, Net, QuantisedNet, Shape};

/// Two small nets, with the checksum's key misspelt so that changed weights get past it.
fn write_seeds() {
    let tiny = Shape { inputs: 2, hidden: 2, head: 1, move_features: 2 };
    for (name, shape) in [("tiny", tiny), ("draughts", Shape::of(&Draughts::English, 1, 1))] {
        let mut bytes = Net::random(&Draughts::English, shape, &mut random::stream(0, 0, 0)).to_bytes();
        let key = bytes.windows(5).position(|word| word == b"crc32").unwrap();
        bytes[key] = b'x';
        Net::from_bytes(&bytes).unwrap();
        // Only run.sh has such a folder.
        let _ = std::fs::write(format!("corpus/{name}"), bytes);
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    let Ok(net) = Net::from_bytes(bytes) else { return };
    assert_eq!(Net::from_bytes(&net.to_bytes()).unwrap().shape(), net.shape());
    if net.check_game(&Draughts::English).is_ok() {
        assert!(Inference::new(QuantisedNet::new(&net)).value_logit(0, &Position::START.inputs()).is_finite());
    }
});
