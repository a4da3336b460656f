//! What every binary file is wrapped in, and the frames of a journal.
#![no_main]

use parlour_storage::envelope::{Envelope, frame, read_frame};

const NOTE: Envelope = Envelope { name: "note", version: 2 };

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for file in [bytes, &[NOTE.first_line().as_bytes(), bytes].concat()] {
        if let Ok(body) = NOTE.open(file) {
            assert_eq!(NOTE.seal(body).unwrap(), file);
        }
    }
    let (mut unread, mut whole) = (bytes, Vec::new());
    while let Some(body) = read_frame(&mut unread).unwrap() {
        whole.extend(frame(&body).unwrap());
    }
    assert!(bytes.starts_with(&whole));

    // A fuzzer cannot guess a checksum, so it also gets to choose a sealed body, and a bit to damage.
    let mut sealed = NOTE.seal(bytes).unwrap();
    assert_eq!(NOTE.open(&sealed).unwrap(), bytes);
    let _ = NOTE.decode::<(u64, String, Vec<Vec<f32>>)>(&sealed);
    let bit = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (8 * sealed.len());
    sealed[bit / 8] ^= 1 << (bit % 8);
    assert!(NOTE.open(&sealed).is_err());
});
