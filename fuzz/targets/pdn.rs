//! PDN files and opening lists.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| parlour_fuzz::read_games(bytes));
