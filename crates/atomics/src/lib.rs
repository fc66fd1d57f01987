//! Merges atomics across loops, waves and groups, then leaves only those that the target has.
//!
//! [`PASSES`] lists the steps, each in a module of its own. A step plans from the `facts` about the function, notes for
//! the `remark`s what it does or what prevents it, and leaves ordinary SSA for the next. The analyses are run again
//! only after a change, and only while some atomic is still open to merging.
//!
//! What the steps share:
//! - `delay` and `waits` say how far an atomic may move, and `overlap` which accesses are in its way;
//! - `guards` lists the conditions around an atomic, from which `reach` finds those that one lane alone runs;
//! - `recipe` computes an index again somewhere else, and `key` finds the part of one that picks a histogram's bin;
//! - `accumulator` stands in for atomics until they are issued, and `meeting` gathers a group to issue them.
//!
//! Nothing records whether a delayed atomic ever ran. If it did not, its total is still the operator's identity, and
//! such a total is never issued.

mod accumulator;
mod build;
mod context;
mod delay;
mod facts;
mod group;
mod guards;
mod histogram;
mod key;
mod legalize;
mod loops;
mod machine;
mod meeting;
mod operators;
mod overlap;
mod reach;
mod recipe;
mod remark;
mod unrolling;
mod waits;
mod wave;
mod way_out;

use gk_ssa::Function;

pub use context::Context;
pub use machine::{Costs, Instructions, Machine, Occupancy, Support};
pub use remark::Remark;
pub use unrolling::{MOST_UNROLLED_ITERATIONS, loops_to_unroll};

/// How much is merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Off,
    /// Across a wave, each time that the atomic runs.
    Wave,
    /// Across loops and groups too.
    #[default]
    Full,
}

/// One step of the optimizer.
pub struct Pass {
    pub name: &'static str,
    /// Says whether it changed the function.
    pub run: fn(&mut Function, &mut Context<'_>) -> bool,
}

/// To be run in order with one [`Context`], and with no other pass between them. They keep their running totals in
/// private arrays of one element, which the caller promotes to registers.
pub const PASSES: &[Pass] = &[
    Pass { name: "atomic-operators", run: operators::run },
    Pass { name: "atomic-group", run: group::run },
    Pass { name: "atomic-loops", run: loops::run },
    Pass { name: "atomic-histogram", run: histogram::run },
    Pass { name: "atomic-way-out", run: way_out::run },
    Pass { name: "atomic-wave", run: wave::run },
    Pass { name: "atomic-legalize", run: legalize::run },
];
