//! libFuzzer's entry points. `fuzz/run` builds and starts this.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use nimatron_fuzz::driver;

fuzz_target!(init: driver::prepare(), |input: &[u8]| driver::check(input));
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    driver::mutate(data, size, most, seed, fuzzer_mutate)
});
