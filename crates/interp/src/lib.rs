//! The SSA interpreter: the meaning of the language, for functions in [`Form::Structured`], optimized or not.
//!
//! `slots` gives each value a row of lanes, and `plan` settles what it can of each block. `wave` runs one wave through
//! the layout, and `operations` and `memory` execute its instructions. `group` interleaves a group's waves and joins
//! them at barriers. `races` watches shared memory, and `fault` says what went wrong.

mod fault;
mod group;
mod memory;
mod operations;
mod plan;
mod races;
mod slots;
#[cfg(test)]
mod tests;
mod wave;

use gk_launch::{Argument, Launch, Stats};
use gk_ssa::{Cfg, Form, Function, Origin, ParamKind, Table};

pub use fault::{Access, AccessKind, Fault, FaultKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// 32 or 64.
    pub wave_size: u32,
    /// Whether to stop at a race on shared memory, a read of it before any write or a broken promise of uniformity,
    /// and to give [`Outcome::warnings`]. Optimized code may do some of these and drop the result. Bounds, barriers and
    /// run length are always checked.
    pub check_author_bugs: bool,
}

impl Options {
    pub fn checked(wave_size: u32) -> Self {
        Options { wave_size, check_author_bugs: true }
    }

    pub fn unchecked(wave_size: u32) -> Self {
        Options { wave_size, check_author_bugs: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// [`Stats::instructions`] counts SSA instructions and terminators.
    pub stats: Stats,
    /// The first division by zero or read of an inactive lane at each origin. These give an unspecified value, which
    /// a right program may drop.
    pub warnings: Vec<Fault>,
}

/// Runs the function over the launch's grid.
pub fn run(function: &Function, launch: &mut Launch<'_>, options: Options) -> Result<Outcome, Box<Fault>> {
    let refuse = |why| Box::new(Fault { kind: FaultKind::BadLaunch(why), origin: Origin::UNKNOWN, thread: None });
    let group_size = check_launch(function, launch.arguments, options).map_err(refuse)?;
    let mut homes = Table::new(&function.memories, 0);
    for (position, param) in function.params.iter().enumerate() {
        if let ParamKind::Buffer(memory) = param.kind {
            homes[memory] = position;
        }
    }
    let cfg = Cfg::new(function);
    let slots = slots::Slots::new(function, &cfg);
    let mut interpreter = group::Interpreter {
        kernel: Kernel {
            function,
            plan: plan::plan(function, &cfg, &slots),
            slots,
            cfg,
            layout: memory::Layout::new(function, homes),
            options,
            group_size,
            groups: launch.groups,
        },
        arguments: launch.arguments,
        outcome: Outcome::default(),
    };
    gk_launch::schedule(&mut interpreter, launch.groups, launch.step_limit, launch.progress.as_deref_mut())?;
    Ok(interpreter.outcome)
}

/// What stays the same throughout a run.
struct Kernel<'f> {
    function: &'f Function,
    cfg: Cfg,
    slots: slots::Slots,
    plan: Vec<plan::BlockPlan>,
    layout: memory::Layout,
    options: Options,
    group_size: [u32; 3],
    groups: [u32; 3],
}

impl Kernel<'_> {
    fn threads(&self) -> u32 {
        self.group_size.iter().product()
    }
}

/// Gives the group's shape.
fn check_launch(function: &Function, arguments: &[Argument], options: Options) -> Result<[u32; 3], String> {
    let name = &function.name;
    let Some(group_size) = function.group_size.filter(|_| function.form == Form::Structured) else {
        return Err(format!("`{name}` is not a structured function with a group size, so it cannot run"));
    };
    if !(1..=1024).contains(&group_size.iter().fold(1u32, |product, &side| product.saturating_mul(side))) {
        return Err(format!("a group has 1 to 1024 threads, but that of `{name}` has the shape {group_size:?}"));
    }
    if ![32, 64].contains(&options.wave_size) {
        return Err(format!("a wave has 32 or 64 lanes, not {}", options.wave_size));
    }
    if arguments.len() != function.params.len() {
        return Err(format!("`{name}` takes {} arguments, but got {}", function.params.len(), arguments.len()));
    }
    for (param, argument) in function.params.iter().zip(arguments) {
        match (param.kind, argument) {
            (ParamKind::Scalar(_), Argument::Buffer(_)) => return Err(format!("`{}` takes a number", param.name)),
            (ParamKind::Buffer(_), Argument::Scalar(_)) => return Err(format!("`{}` takes a buffer", param.name)),
            _ => {}
        }
    }
    Ok(group_size)
}
