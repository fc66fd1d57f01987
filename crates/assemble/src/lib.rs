//! Turns allocated AMD instructions into finished machine code.
//!
//! | pass | job |
//! |---|---|
//! | `errata` | Rewrites the few instructions that some processor gets wrong. |
//! | `pairs` | Joins independent vector instructions for dual issue. |
//! | `waits` | Waits for each memory access as late and as loosely as it can, and for what the back end asks. |
//! | `hazards` | Separates instructions that the hardware does not interlock. |
//! | `clauses` | Marks runs of loads or stores that should issue together. |
//! | `delays` | Tells the hardware which results are not ready, so that it can run another wave meanwhile. |
//! | `encode` | Writes the words, and resolves branches. |
//! | `far_jumps` | Turns long branches into jumps: the plain cases first, and any others once `encode` finds them, after which the passes from `waits` on run again. |
//!
//! The four from `waits` on insert nothing: each fills in its part of the `Prelude` that comes before every line.

mod clauses;
mod code;
mod delays;
mod encode;
mod errata;
mod far_jumps;
mod flow;
mod hazards;
mod pairs;
mod program;
mod waits;

use std::fmt;

use gk_codeobject::{Descriptor, Kernel};
use gk_isa::{Illegal, Target};

use crate::code::Code;
use crate::encode::Encoded;
pub use crate::program::{Line, Program};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembled {
    pub kernel: Kernel,
    /// Each byte offset in the code from which the origin is another, with that origin.
    pub origins: Vec<(u32, u32)>,
}

impl Assembled {
    /// The origin of the line that the code at this byte offset belongs to.
    pub fn origin_at(&self, offset: u32) -> Option<u32> {
        self.origins[..self.origins.partition_point(|&(start, _)| start <= offset)].last().map(|&(_, origin)| origin)
    }
}

/// A program that breaks its side of the bargain: always a bug in the back end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Illegal { inst: String, why: Illegal },
    NoFarBranchPair,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Illegal { inst, why } => write!(f, "cannot encode `{inst}`: {why}"),
            Error::NoFarBranchPair => f.write_str("a branch does not reach, and no registers were kept for a jump"),
        }
    }
}

impl std::error::Error for Error {}

pub fn assemble(target: Target, program: Program) -> Result<Assembled, Error> {
    let Program {
        name,
        lines,
        labels,
        arguments,
        inputs,
        group_size,
        shared_bytes,
        scratch_bytes,
        tables,
        indexed_vgprs,
        far_branch_pair,
    } = program;
    let mut code = Code::new(target, lines, labels);
    errata::avoid(&mut code);
    if let Some(pair) = far_branch_pair {
        far_jumps::anticipate(&mut code, pair);
    }
    pairs::form(&mut code);
    let (mut words, origins, vgprs, used) = loop {
        let used = code.used();
        let thread_id_vgprs = if target.has_packed_thread_ids() { 1 } else { 1 + u32::from(inputs.last_thread_axis) };
        let vgprs = used.vgpr_count().max(thread_id_vgprs).max(indexed_vgprs);
        // Freeing VGPRs early helps only if they are what keeps other waves out, and it must not outrun scratch stores.
        let frees_vgprs =
            target.major() >= 11 && scratch_bytes == 0 && vgprs > target.vgprs_for_occupancy(target.max_occupancy());

        waits::place(&mut code, frees_vgprs);
        hazards::separate(&mut code);
        clauses::form(&mut code);
        delays::place(&mut code);
        match encode::encode(&mut code)? {
            Encoded::Done { words, origins } => break (words, origins, vgprs, used),
            Encoded::OutOfReach { long_branches } => {
                far_jumps::rewrite(&mut code, &long_branches, far_branch_pair.ok_or(Error::NoFarBranchPair)?);
            }
        }
    };
    let numbered_sgprs = used.sgpr_count().max(inputs.entry(target).sgprs);
    let sgprs = target.fixed_sgprs().unwrap_or(numbered_sgprs + target.extra_sgprs(inputs.flat_scratch_init));
    words.extend(&tables);
    let kernel = Kernel {
        name,
        code: words,
        table_words: tables.len(),
        descriptor: Descriptor { shared_bytes, scratch_bytes, ..Descriptor::new(target, inputs, vgprs, sgprs) },
        arguments,
        group_size: Some(group_size),
        max_group_threads: group_size.iter().product(),
        vgprs,
        sgprs,
    };
    Ok(Assembled { kernel, origins })
}
