//! Merges atomics across loops, waves and groups, then leaves only those that the target has.

mod machine;

use gk_ssa::{Function, Origin};

pub use machine::{Costs, Instructions, Machine, Occupancy, Support};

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

/// What became of one atomic, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub origin: Origin,
    pub message: String,
    /// The places that the message refers to, each with its label. For a divergent address, the chain of causes.
    pub causes: Vec<(Origin, String)>,
}

/// One step of the optimizer.
pub struct Pass {
    pub name: &'static str,
    /// Says whether it changed the function.
    pub run: fn(&mut Function, &mut Context<'_>) -> bool,
}

/// To be run in order with one [`Context`], and with no other pass between them.
pub const PASSES: &[Pass] = &[];

/// What the passes share while they work on one function.
pub struct Context<'m> {
    pub machine: &'m Machine,
    pub mode: Mode,
    remarks: Option<Vec<Remark>>,
}

impl<'m> Context<'m> {
    /// `None` if the function has no atomics, so that the passes have nothing to do.
    pub fn new(function: &Function, machine: &'m Machine, mode: Mode, wants_remarks: bool) -> Option<Self> {
        let has_atomics = function.instructions().any(|(_, inst)| matches!(function[inst].op, gk_ssa::Op::Atomic(..)));
        has_atomics.then(|| Context { machine, mode, remarks: wants_remarks.then(Vec::new) })
    }

    /// One for each atomic, in the order of the layout, if they were asked for.
    pub fn into_remarks(self) -> Vec<Remark> {
        self.remarks.unwrap_or_default()
    }
}
