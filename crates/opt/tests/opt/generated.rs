//! The whole pipeline, on random kernels with nested loops, labelled exits and wave operations.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gk_opt::Expansion;
use gk_testgen::Kernel;

use crate::{interpret, optimized, seed_count};

fn is_miscompiled(kernel: &Kernel, expand: Expansion) -> bool {
    let original = gk_db::lower_source(&kernel.source).remove(0);
    let expected = interpret(&original, kernel.groups, kernel.arguments());
    let found =
        catch_unwind(AssertUnwindSafe(|| interpret(&optimized(&original, expand), kernel.groups, kernel.arguments())));
    !found.is_ok_and(|found| kernel.compare(&expected, &found).is_ok())
}

#[test]
fn optimizing_keeps_every_result() {
    for seed in 0..seed_count(100) {
        let (kernel, expand) = (Kernel::generate(seed), if seed % 4 == 0 { Expansion::Ptx } else { Expansion::Amd });
        if is_miscompiled(&kernel, expand) {
            let shrunk = kernel.shrink(|kernel| is_miscompiled(kernel, expand));
            panic!("seed {seed} goes wrong for {expand:?}:\n{}", shrunk.runnable_source());
        }
    }
}
