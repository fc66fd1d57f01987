//! Any text is read or gets a located error, and what is read can be analysed and explained.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let module = match gk_llvm::parse(text) {
        Ok(module) => module,
        Err(error) => return assert!(text.get(error.range).is_some()),
    };
    for definition in &module.functions {
        let function = &definition.parsed.function;
        let uniformity = gk_divergence::analyze(function, definition.wave_size);
        let mut explainer = gk_divergence::Explainer::new(function, &uniformity);
        for (_, value) in function.instructions().take(20) {
            explainer.value(value);
            module.source_line(definition, function[value].origin);
        }
    }
});
