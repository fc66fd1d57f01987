//! Checks the PTX without a GPU: ptxas must take it, and `simulator` must get the interpreter's results from it.

mod random_layouts;
mod simulator;

use std::ops::Range;

use gk_launch::{Argument, Launch};
use gk_ptx::Target;
use gk_ssa::Function;

fn target(name: &str) -> Target {
    Target::from_name(name).unwrap()
}

/// `GK_PTX_SEEDS` asks for a longer run.
fn seeds(usual_count: u64) -> Range<u64> {
    0..std::env::var("GK_PTX_SEEDS").map_or(usual_count, |count| count.parse().unwrap())
}

fn agrees_with_interpreter(function: &Function, ptx: &str, groups: [u32; 3], arguments: &[Argument], seed: u64) {
    let (mut expected, mut actual) = (arguments.to_vec(), arguments.to_vec());
    gk_interp::run(function, &mut Launch::new(groups, &mut expected), gk_interp::Options::checked(32)).unwrap();
    let outcome = simulator::run(ptx, groups, &mut actual, seed);
    assert!(outcome.is_ok() && actual == expected, "seed {seed}: {outcome:?}\n{function}\n{ptx}");
}
