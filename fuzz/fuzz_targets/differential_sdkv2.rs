#![no_main]

use bridgefuzz::harness::fuzz::{Target, start_afresh};

libfuzzer_sys::fuzz_target!(|input: &[u8]| Target::DifferentialSdkv2.fuzz(input));

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    start_afresh(&mut buffer[..max_size], seed).unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(buffer, size, max_size))
});
