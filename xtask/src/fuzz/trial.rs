//! Runs one kernel three ways: as lowered and as optimized in the interpreter, and as machine code in the emulator.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};

use gk_atomics::Mode;
use gk_db::compile::{Options, Target, optimizer_options};
use gk_launch::{Argument, Launch};
use gk_ssa::{Function, Strategy};
use gk_testgen::Kernel;

/// Far more than any generated kernel takes, and soon reached by one that is miscompiled into an endless loop.
const STEP_LIMIT: u64 = 50_000_000;

thread_local! {
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Keeps each panic's message for its [`Failure`], in place of printing it.
pub fn record_panics() {
    panic::set_hook(Box::new(|info| LAST_PANIC.set(Some(info.to_string().replacen('\n', " ", 1)))));
}

/// The flags that a kernel is compiled with.
#[derive(Clone, Copy)]
pub struct Setting(Options);

impl Setting {
    /// The lists' lengths have no common factor with each other or with 13, so every combination comes up.
    pub fn of_seed(seed: u64, targets: &[Target]) -> Self {
        fn pick<T: Copy>(seed: u64, options: &[T]) -> T {
            options[(seed % options.len() as u64) as usize]
        }
        Setting(Options {
            target: pick(seed, targets),
            atomics: pick(seed, &[Mode::Full, Mode::Full, Mode::Wave, Mode::Full, Mode::Off]),
            reduce: pick(seed, Strategy::ALL),
        })
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Options { target, atomics, reduce } = self.0;
        let (name, wave, atomics) = (target.name(), target.wave_size(), format!("{atomics:?}").to_lowercase());
        write!(f, "--target {name} --wave {wave} --atomics {atomics} --reduce {reduce}")
    }
}

#[derive(Clone)]
pub struct Failure {
    stage: &'static str,
    /// `None` for a wrong result.
    error: Option<String>,
    detail: String,
}

impl Failure {
    pub fn headline(&self) -> String {
        format!("{}: {}", self.stage, self.detail.lines().next().unwrap_or_default())
    }

    /// What stays the same while a kernel shrinks: the words of the message, but for those that hold a number.
    pub fn kind(&self) -> String {
        let message = self.error.as_deref().and_then(|error| error.lines().next()).unwrap_or("a wrong result");
        let words = message.split_whitespace().filter(|word| word.contains(".rs:") || !word.contains(char::is_numeric));
        format!("{}: {}", self.stage, words.collect::<Vec<_>>().join(" "))
    }
}

fn stage<T, E: Display>(stage: &'static str, work: impl FnOnce() -> Result<T, E>) -> Result<T, Failure> {
    let detail = match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => return Ok(result),
        Ok(Err(error)) => error.to_string(),
        Err(_) => LAST_PANIC.take().unwrap_or_else(|| "a panic".to_owned()),
    };
    Err(Failure { stage, error: Some(detail.clone()), detail })
}

pub fn check(kernel: &Kernel, Setting(options): Setting) -> Result<(), Failure> {
    let lower = || gk_db::try_lower_source(&kernel.source).map_err(|errors| errors[0].message.clone());
    let mut function = stage("lowering", lower)?.remove(0);
    let wave_size = options.target.wave_size();
    let expected = run("the lowered kernel", kernel, |launch| {
        // Looking for races takes many more steps.
        launch.step_limit = gk_launch::BASE_STEP_LIMIT;
        let outcome = gk_interp::run(&function, launch, gk_interp::Options::checked(wave_size))?;
        outcome.warnings.into_iter().next().map_or(Ok(()), |warning| Err(Box::new(warning)))
    })?;
    let agrees = |stage, found: Vec<Argument>| {
        let mismatch = kernel.compare(&expected, &found);
        mismatch.map_err(|mismatch| Failure { stage, error: None, detail: mismatch.to_string() })
    };

    stage("optimizing", || {
        gk_opt::optimize(&mut function, &optimizer_options(options), &mut |_, _| {});
        gk_ssa::verify(&function)
    })?;
    let name = "the optimized kernel";
    agrees(
        name,
        run(name, kernel, |launch| gk_interp::run(&function, launch, gk_interp::Options::unchecked(wave_size)))?,
    )?;

    let Target::Amd(target) = options.target else { return Ok(()) };
    let object = stage("compiling", || code_object(&function, target, options.reduce))?;
    let (name, shape) = ("the machine code", function.group_size.expect("a kernel has a shape"));
    agrees(name, run(name, kernel, |launch| gk_emu::run(&object.kernels[0], &object.segments, shape, launch))?)
}

/// Gives the arguments as the run leaves them.
fn run<T, E: Display>(
    name: &'static str,
    kernel: &Kernel,
    execute: impl FnOnce(&mut Launch<'_>) -> Result<T, E>,
) -> Result<Vec<Argument>, Failure> {
    let mut arguments = kernel.arguments();
    stage(name, || execute(&mut Launch { step_limit: STEP_LIMIT, ..Launch::new(kernel.groups, &mut arguments) }))?;
    Ok(arguments)
}

fn code_object(
    function: &Function,
    target: gk_isa::Target,
    reduce: Strategy,
) -> anyhow::Result<gk_codeobject::CodeObject> {
    let program = gk_amd::compile(function, target, gk_amd::Options { reduce, verify: true }, &mut |_, _| {})?;
    let assembled = gk_assemble::assemble(target, program)?;
    Ok(gk_codeobject::load(&gk_codeobject::write(target, &[&assembled.kernel]))?)
}

#[cfg(test)]
mod tests {
    use gk_ssa::{BinaryOp, Op};

    use super::*;

    /// Whether the results show it when every `xor` is compiled as an `or`.
    fn shows_planted_fault(kernel: &Kernel) -> bool {
        let mut function = gk_db::lower_source(&kernel.source).remove(0);
        let interpret = |function: &Function| {
            run("the kernel", kernel, |launch| gk_interp::run(function, launch, gk_interp::Options::unchecked(32))).ok()
        };
        let expected = interpret(&function).unwrap();
        for data in function.values.values_mut().filter(|data| data.op == Op::Binary(BinaryOp::Xor)) {
            data.op = Op::Binary(BinaryOp::Or);
        }
        interpret(&function).is_some_and(|found| kernel.compare(&expected, &found).is_err())
    }

    #[test]
    fn a_planted_fault_is_found_and_shrunk() {
        let kernel = (0..20).map(Kernel::generate).find(shows_planted_fault).unwrap();
        let shrunk = kernel.clone().shrink(shows_planted_fault);
        assert!(shows_planted_fault(&shrunk));
        assert!(shrunk.source.lines().count() <= 20 && shrunk.source.len() < kernel.source.len(), "{}", shrunk.source);
    }
}
