//! libFuzzer's entry points, for the target that `FUZZ_TARGET` names. Start it with `fuzz/run`.

#![no_main]

use std::sync::LazyLock;

use countersign_fuzz::Target;
use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&Target> =
    LazyLock::new(|| Target::named(&std::env::var("FUZZ_TARGET").unwrap_or_default()));

fuzz_target!(|input: &[u8]| {
    TARGET.check(input);
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    if rng.bool() {
        return fuzzer_mutate(buffer, size, most);
    }
    let mut input = buffer[..size].to_vec();
    TARGET.mutate(&mut rng, &mut input);
    input.truncate(most);
    buffer[..input.len()].copy_from_slice(&input);
    input.len()
});
