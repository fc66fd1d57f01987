//! Any bytes are loaded or refused, and what loads can be decoded, printed and run.
#![no_main]

use gk::{Argument, Launch};
use gk_codeobject::ArgumentKind;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(object) = gk_codeobject::load(bytes) else { return };
    for loaded in object.kernels.iter().take(2) {
        let (target, kernel) = (loaded.target, &loaded.kernel);
        for decoded in (0..kernel.code.len()).flat_map(|word| gk_isa::decode(target, &kernel.code, word)) {
            decoded.dual.iter().chain([&decoded.inst]).for_each(|inst| drop(inst.display(target).to_string()));
        }
        let argument = |kind| match kind {
            ArgumentKind::Buffer { .. } => Some(Argument::Buffer(vec![0; 4096])),
            ArgumentKind::Value => Some(Argument::Scalar(16)),
            _ => None,
        };
        let mut arguments: Vec<_> = kernel.arguments.list.iter().filter_map(|it| argument(it.kind)).collect();
        let mut launch = Launch { step_limit: 20_000, ..Launch::new([1, 1, 1], &mut arguments) };
        _ = gk_emu::run(loaded, &object.segments, kernel.group_size.unwrap_or([64, 1, 1]), &mut launch);
    }
});
