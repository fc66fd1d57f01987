//! SSA text that parses can be printed and read back, analysed, and compiled.
#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for gk_ssa::Parsed { function, .. } in gk_ssa::parse(text).unwrap_or_default() {
        function.to_string().parse::<gk_ssa::Function>().unwrap();
        gk_divergence::analyze(&function, 32).violations(&function);
    }
    common::compile(gk::Program::from_ssa(text));
});
