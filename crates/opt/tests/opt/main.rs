//! Holds optimized functions against the originals, in the interpreter.

mod expressions;
mod generated;
mod goldens;
mod operations;
mod values;

use gk_launch::{Argument, Launch};
use gk_opt::{Expansion, Options};
use gk_ssa::Function;

fn options(expand: Expansion) -> Options {
    Options { machine: gk_ptx::Target::ALL[0].machine(), atomics: gk_atomics::Mode::Full, expand, remarks: false }
}

fn optimized(function: &Function, expand: Expansion) -> Function {
    let mut function = function.clone();
    gk_opt::optimize(&mut function, &options(expand), &mut |_, _| {});
    function
}

/// Gives the arguments as the run leaves them.
fn interpret(function: &Function, groups: [u32; 3], mut arguments: Vec<Argument>) -> Vec<Argument> {
    let options = gk_interp::Options::unchecked(options(Expansion::Amd).machine.wave_size);
    if let Err(fault) = gk_interp::run(function, &mut Launch::new(groups, &mut arguments), options) {
        panic!("{fault}\n{function}");
    }
    arguments
}

/// `GK_SEEDS` asks for a longer run.
fn seed_count(usual: u64) -> u64 {
    std::env::var("GK_SEEDS").map_or(usual, |count| count.parse().expect("GK_SEEDS is a number"))
}
