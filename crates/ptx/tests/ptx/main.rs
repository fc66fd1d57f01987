//! Checks the PTX without a GPU: ptxas must take it, and `simulator` must get the interpreter's results from it.

mod goldens;
mod kernels;
mod random_layouts;
mod simulator;

use std::ops::Range;

use gk_launch::{Argument, Launch};
use gk_ptx::{Error, Kernel, Target};
use gk_ssa::Function;

fn target(name: &str) -> Target {
    Target::from_name(name).unwrap()
}

/// `GK_PTX_SEEDS` asks for a longer run.
fn seeds(usual_count: u64) -> Range<u64> {
    0..std::env::var("GK_PTX_SEEDS").map_or(usual_count, |count| count.parse().unwrap())
}

fn lower(source: &str) -> Function {
    gk_db::lower_source(source).remove(0)
}

fn compile(function: &Function, target: Target) -> Result<Kernel, Error> {
    let (mut function, machine, expand) = (function.clone(), target.machine(), gk_opt::Expansion::Ptx);
    let options = gk_opt::Options { machine, atomics: gk_atomics::Mode::Full, expand, remarks: false };
    gk_opt::optimize(&mut function, &options, &mut |_, _| {});
    gk_ptx::compile(&function, target)
}

fn interpret(function: &Function, groups: [u32; 3], mut arguments: Vec<Argument>) -> Vec<Argument> {
    gk_interp::run(function, &mut Launch::new(groups, &mut arguments), gk_interp::Options::unchecked(32)).unwrap();
    arguments
}
