//! Any text compiles or gets diagnostics, and formatting it twice changes no more than once.
#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|text: &str| {
    common::compile(gk::Program::new(text));
    if let Ok(formatted) = gk_fmt::format(text) {
        assert_eq!(gk_fmt::format(&formatted), Ok(formatted));
    }
});
