//! Hands libFuzzer's inputs to the target that `FUZZ_TARGET` names.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fuzz_targets::Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    fuzz_targets::named(&name).expect("FUZZ_TARGET names a folder of fuzz/seeds")
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    TARGET(&String::from_utf8_lossy(input));
});
