//! Checks the emulator from outside: it must run clang's code to the right answers, and refuse broken code.

mod benchmarks;
mod clang;
mod mutation;
mod operations;
mod strictness;
mod twins;

use std::path::PathBuf;

use gk_codeobject::CodeObject;
use gk_emu::Fault;
use gk_launch::{Argument, Launch, Stats};

fn project_path(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}

fn run(
    object: &CodeObject,
    name: &str,
    groups: [u32; 3],
    group_size: [u32; 3],
    arguments: &mut [Argument],
) -> Result<Stats, Box<Fault>> {
    let kernel = object.kernels.iter().find(|loaded| loaded.kernel.name == name).unwrap();
    gk_emu::run(kernel, &object.segments, group_size, &mut Launch::new(groups, arguments))
}

fn buffer(words: impl IntoIterator<Item = u32>) -> Argument {
    Argument::Buffer(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn words(argument: &Argument) -> Vec<u32> {
    argument.bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
