//! The AMD back end of gk: from optimized SSA to instructions in physical registers, ready for `gk_assemble`.
//! `docs/architecture.md` describes its passes.

mod allocate;
mod branches;
mod dead_code;
mod effects;
mod emit;
mod error;
mod expand;
mod machine;
mod mir;
mod pack;
mod schedule;
mod scratch;
mod select;
mod wave_plan;

use gk_assemble::Program;
use gk_divergence::Uniformity;
use gk_isa::Target;
use gk_ssa::{Cfg, Form, Function, Origin, Strategy};

use crate::allocate::Shortage;
use crate::select::Interface;
pub use error::Error;
pub use machine::machine;
pub use mir::Mir;

/// The stages that [`compile`] shows to its observer: `--emit mir`, then `--emit mir-expanded`.
pub const PASS_NAMES: [&str; 2] = ["select", "expand-pseudos"];

pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Mir);

/// How many vector registers scheduling may fill with values in flight: at first, and then for a kernel that turns out
/// to be short of them.
fn budgets(target: Target) -> [u32; 3] {
    let bold = (target.vgprs_for_occupancy(target.max_occupancy()) * 5 / 8).max(36);
    [bold, bold * 3 / 5, 10]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// For the reductions and scans that name none.
    pub reduce: Strategy,
    /// Runs the independent check of the register allocation, which takes quadratic time and panics on a fault.
    pub verify: bool,
}

/// Takes a function that `gk_opt` has optimized for AMD. A line's origin is the number in its [`Origin`].
pub fn compile(function: &Function, target: Target, options: Options, observe: Observer<'_>) -> Result<Program, Error> {
    Analyzed::new(function, target, options)?.select()?.order(observe).allocate()
}

/// The first of the steps of [`compile`], which a caller with many kernels may take one at a time.
pub struct Analyzed<'a> {
    function: &'a Function,
    cfg: Cfg,
    uniformity: Uniformity,
    target: Target,
    options: Options,
}

pub struct Selected<'a> {
    analyzed: Analyzed<'a>,
    mir: Mir,
    interface: Interface,
}

/// Scheduled, and free of pseudos.
pub struct Ordered<'a> {
    selected: Selected<'a>,
    spent_budget: u32,
}

impl<'a> Analyzed<'a> {
    pub fn new(function: &'a Function, target: Target, options: Options) -> Result<Self, Error> {
        if function.form != Form::Structured {
            return Err(Error::NotAKernel);
        }
        let cfg = Cfg::new(function);
        let uniformity = gk_divergence::analyze_with(function, &cfg, target.lanes());
        Ok(Analyzed { function, cfg, uniformity, target, options })
    }

    pub fn select(self) -> Result<Selected<'a>, Error> {
        let (mir, interface) = select::select(&self, false)?;
        Ok(Selected { analyzed: self, mir, interface })
    }
}

impl<'a> Selected<'a> {
    pub fn order(self, observe: Observer<'_>) -> Ordered<'a> {
        let (mir, spent_budget) = order(self.mir, budgets(self.analyzed.target)[0], observe);
        Ordered { selected: Selected { mir, ..self }, spent_budget }
    }
}

fn order(mir: Mir, budget: u32, observe: Observer<'_>) -> (Mir, u32) {
    let mut mir = pack::pack_floats(mir);
    dead_code::remove_dead_code(&mut mir);
    let spent_budget = schedule::schedule(&mut mir, budget);
    observe(PASS_NAMES[0], &mir);
    let mir = expand::expand_pseudos(mir);
    observe(PASS_NAMES[1], &mir);
    (mir, spent_budget)
}

impl Ordered<'_> {
    pub fn allocate(self) -> Result<Program, Error> {
        let Ordered { selected: Selected { analyzed, mir, mut interface }, spent_budget } = self;
        let Analyzed { function, target, options: Options { verify, .. }, .. } = analyzed;
        let mut allocated = allocate::allocate(mir, &interface, verify);
        // A kernel that runs short of registers is selected again, since less bold scheduling may win back occupancy, and
        // since setting scratch memory up moves the inputs to other registers.
        for &budget in &budgets(target)[1..] {
            if allocated.shortage == Shortage::NONE || (budget >= spent_budget && allocated.suits(&interface)) {
                continue;
            }
            let (mir, new_interface) = select::select(&analyzed, allocated.scratch_bytes > 0)?;
            let cautious = allocate::allocate(order(mir, budget, &mut |_, _| {}).0, &new_interface, verify);
            if !allocated.suits(&interface)
                || (cautious.suits(&new_interface) && cautious.shortage < allocated.shortage)
            {
                (allocated, interface) = (cautious, new_interface);
            }
        }
        if allocated.scratch_bytes > target.scratch_bytes().into() {
            return Err(Error::TooMuchScratchMemory {
                bytes: allocated.scratch_bytes,
                target,
                origin: Origin::UNKNOWN,
            });
        }
        branches::tidy_branches(&mut allocated.lines, &mut allocated.labels);
        Ok(Program {
            name: function.name.clone(),
            lines: allocated.lines,
            labels: allocated.labels,
            arguments: interface.arguments,
            inputs: interface.inputs,
            group_size: interface.group_size,
            shared_bytes: interface.shared_bytes,
            scratch_bytes: allocated.scratch_bytes as u32,
            tables: interface.tables,
            indexed_vgprs: allocated.indexed_vgprs,
            far_branch_pair: allocated.far_branch_pair,
        })
    }
}
