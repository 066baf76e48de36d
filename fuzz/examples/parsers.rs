//! libFuzzer's entry. The variable `PARSER` names what it feeds; `fuzz/run` sets it.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sparrer_fuzz::feed(&PARSER, bytes));
