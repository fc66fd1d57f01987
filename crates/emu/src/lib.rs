//! A strict emulator of AMD GPUs. It takes a code object from any compiler, and fails wherever real hardware might
//! give a wrong answer.
//!
//! - `abi` sets up memory and each wave's registers from the kernel's descriptor and metadata.
//! - `program` decodes straight runs of code once, and `prepare` turns each instruction into an effect, under
//!   the float `mode` of the moment.
//! - `timeline` checks waits and hazards and models cycles. All three follow from the path alone, so it does that once
//!   for each run and state, and remembers the result.
//! - `execute` runs effects on `registers` and `memory`, with the arithmetic of `semantics`. `undefined` follows
//!   undefined bits through them, and `coherence` finds loads that a cache could answer wrongly.
//! - `group` interleaves waves and joins them at barriers. `fault` says what went wrong.

mod abi;
mod coherence;
mod execute;
mod fault;
mod group;
mod memory;
mod mode;
mod prepare;
mod program;
mod registers;
mod semantics;
#[cfg(test)]
mod tests;
mod timeline;
mod undefined;

use gk_codeobject::{LoadedKernel, Segment};
use gk_launch::{Launch, Stats};

pub use fault::{Fault, FaultKind, Sink};

/// Runs a kernel over the launch's grid, in groups of the given shape. `segments` are those of its code object.
pub fn run(
    kernel: &LoadedKernel,
    segments: &[Segment],
    group_size: [u32; 3],
    launch: &mut Launch<'_>,
) -> Result<Stats, Box<Fault>> {
    let dispatch = abi::Dispatch { loaded: kernel, groups: launch.groups, group_size };
    dispatch.check(launch.arguments).map_err(|why| Box::new(Fault::from(FaultKind::BadLaunch(why))))?;
    let mut emulator = group::Emulator::new(dispatch, dispatch.memory(segments, launch.arguments));
    gk_launch::schedule(&mut emulator, launch.groups, launch.step_limit, launch.progress.as_deref_mut())?;
    Ok(emulator.stats)
}
