//! Records in JSON Lines.
#![no_main]

// The opening brace and key keep the fuzzer from drifting into PDN.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| parlour_fuzz::read_games(&[b"{\"version\":", bytes].concat()));
