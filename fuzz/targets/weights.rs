//! Weights files.
#![no_main]

use parlour_core::draughts::{Draughts, Position};
use parlour_core::random;
use parlour_net::{Inference, Net, QuantisedNet, Shape};

/// Small nets of every format, with the checksum's key misspelt so that changed weights get past it.
fn write_seeds() {
    let new = |shape| Net::random(&Draughts::English, shape, &mut random::stream(0, 0, 0)).to_bytes();
    let tiny = new(Shape { inputs: 2, hidden: 2, head: 1, move_features: 2 });
    // Format 1 is a later one with neither further layers nor phases.
    let mut first_format = tiny.clone();
    let format = br#"format\":"#;
    let digit = tiny.windows(format.len()).position(|word| word == format).unwrap() + format.len();
    first_format[digit] = b'1';
    for (name, mut bytes) in [
        ("tiny", tiny),
        ("draughts", new(Shape::of(&Draughts::English, 1, 1))),
        ("format-1", first_format),
        ("format-2", include_bytes!("../../tests/samples/net-2.safetensors").to_vec()),
        ("format-3", include_bytes!("../../tests/samples/net-3.safetensors").to_vec()),
    ] {
        if let Some(key) = bytes.windows(5).position(|word| word == b"crc32") {
            bytes[key] = b'x';
        }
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
