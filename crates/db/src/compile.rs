//! From a kernel's SSA to its code for one target: as queries, and as the plain functions behind them.
//!
//! No query keeps optimized SSA. It is larger than the code, and nothing else is made from it.

use std::fmt::Display;
use std::sync::Arc;

use gk_atomics::{Mode, Remark};
use gk_ssa::{Form, Function, Origin, Strategy};
use gk_syntax::{Code, Diagnostic};

pub use crate::target::{Target, TargetError};
use crate::{Item, lowered};

/// What to compile for, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub target: Target,
    /// How much merging of atomics to do.
    pub atomics: Mode,
    /// For the reductions and scans that name no strategy.
    pub reduce: Strategy,
}

impl Default for Options {
    fn default() -> Self {
        Options { target: Target::default(), atomics: Mode::default(), reduce: Strategy::Auto }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Compiled {
    Amd(gk_assemble::Assembled),
    Ptx(gk_ptx::Kernel),
}

impl Compiled {
    pub fn as_amd(&self) -> Option<&gk_assemble::Assembled> {
        if let Compiled::Amd(assembled) = self { Some(assembled) } else { None }
    }

    pub fn as_ptx(&self) -> Option<&gk_ptx::Kernel> {
        if let Compiled::Ptx(kernel) = self { Some(kernel) } else { None }
    }
}

/// Sees the kernel after each pass, with that pass's name.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &dyn Display);

/// The code of a kernel that has no errors.
#[salsa::tracked]
pub fn compiled(db: &dyn salsa::Database, kernel: Item, options: Options) -> Result<Arc<Compiled>, Diagnostic<Origin>> {
    compile(&mut lowered(db, kernel).function.clone(), options, &mut |_, _| {}).map(Arc::new)
}

/// What becomes of each atomic of a kernel that has no errors.
#[salsa::tracked]
pub fn remarks(db: &dyn salsa::Database, kernel: Item, options: Options) -> Vec<Remark> {
    explain(lowered(db, kernel).function.clone(), options)
}

/// The stages that an [`Observer`] may see, each once, in order.
pub fn stage_names() -> Vec<&'static str> {
    [&[LOWERED][..], &gk_opt::pass_names(), &[OPTIMIZED], &AMD_STAGES].concat()
}

/// The machine code of more SSA values than this falls out of the caches between two stages.
const MOST_VALUES: usize = 8192;

pub const LOWERED: &str = "lower";
pub const OPTIMIZED: &str = "optimize";
pub use gk_amd::PASS_NAMES as AMD_STAGES;

/// Leaves the function optimized.
pub fn compile(
    function: &mut Function,
    options: Options,
    observe: Observer<'_>,
) -> Result<Compiled, Diagnostic<Origin>> {
    compile_batch(std::slice::from_mut(function), options, observe).remove(0)
}

/// Takes all the functions through one stage before the next. A stage's code fits the processor's caches and branch
/// predictor, and the whole compiler's does not.
pub fn compile_batch(
    functions: &mut [Function],
    options: Options,
    observe: Observer<'_>,
) -> Vec<Result<Compiled, Diagnostic<Origin>>> {
    let optimizer = optimizer_options(options);
    let optimized = stage(functions.iter_mut().map(Ok), |function| {
        if function.form != Form::Structured {
            return Err(refuse(Origin::UNKNOWN, &gk_amd::Error::NotAKernel));
        }
        observe(LOWERED, function);
        gk_opt::optimize(function, &optimizer, &mut |pass, function| observe(pass, function));
        observe(OPTIMIZED, function);
        Ok(&*function)
    });
    match options.target {
        Target::Amd(target) => {
            let largest = optimized.iter().flatten().map(|function| function.values.len()).max().unwrap_or(0);
            let together = optimized.chunks((MOST_VALUES / largest.max(1)).max(1));
            together.flat_map(|functions| compile_for_amd(functions, target, options.reduce, observe)).collect()
        }
        Target::Nvidia(target) => stage(optimized, |function| {
            gk_ptx::compile(function, target).map(Compiled::Ptx).map_err(|error| refuse(error.origin, &error))
        }),
    }
}

fn compile_for_amd(
    functions: &[Result<&Function, Diagnostic<Origin>>],
    target: gk_isa::Target,
    reduce: Strategy,
    observe: Observer<'_>,
) -> Vec<Result<Compiled, Diagnostic<Origin>>> {
    let (options, give_up) = (gk_amd::Options { reduce, verify: false }, |it: gk_amd::Error| refuse(it.origin(), &it));
    let analyzed =
        stage(functions.iter().cloned(), |function| gk_amd::Analyzed::new(function, target, options).map_err(give_up));
    let selected = stage(analyzed, |kernel| kernel.select().map_err(give_up));
    let ordered = stage(selected, |kernel| Ok(kernel.order(&mut |pass, mir| observe(pass, mir))));
    let programs = stage(ordered, |kernel| kernel.allocate().map_err(give_up));
    stage(programs, |program| {
        gk_assemble::assemble(target, program).map(Compiled::Amd).map_err(|error| refuse(Origin::UNKNOWN, &error))
    })
}

fn refuse(origin: Origin, cause: &dyn Display) -> Diagnostic<Origin> {
    Diagnostic::new(Code::TargetLimit, origin, cause.to_string())
}

fn stage<T, U, E>(
    batch: impl IntoIterator<Item = Result<T, E>>,
    mut step: impl FnMut(T) -> Result<U, E>,
) -> Vec<Result<U, E>> {
    batch.into_iter().map(|earlier| earlier.and_then(&mut step)).collect()
}

/// What becomes of each atomic of a structured function.
pub fn explain(mut function: Function, options: Options) -> Vec<Remark> {
    let options = gk_opt::Options { remarks: true, ..optimizer_options(options) };
    gk_opt::optimize(&mut function, &options, &mut |_, _| {})
}

pub fn optimizer_options(options: Options) -> gk_opt::Options {
    let (machine, expand) = match options.target {
        Target::Amd(target) => (gk_amd::machine(target), gk_opt::Expansion::Amd),
        Target::Nvidia(target) => (target.machine(), gk_opt::Expansion::Ptx),
    };
    gk_opt::Options { machine, atomics: options.atomics, expand, remarks: false }
}
