#![no_main]

use bridgefuzz::harness::fuzz::Target;

libfuzzer_sys::fuzz_target!(|input: &[u8]| Target::ReadGoMod.fuzz(input));
