//! Runs kernels without a GPU, and turns what goes wrong into diagnostics.

use gk_ssa::Origin;
use gk_syntax::{Code, Diagnostic};

use crate::program::KernelId;
use crate::{Errors, Kernel, Launch, Module, Options, Program, Stats, Target};

/// What the interpreter gives for a run that ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its instructions are those of the SSA, and it has no cycles or registers.
    pub stats: Stats,
    /// Where a value was unspecified: a division by zero, or a read of an inactive lane.
    pub warnings: Vec<Diagnostic>,
}

impl Program {
    /// Compiles a kernel for an AMD target, and runs its machine code in the emulator.
    ///
    /// ```
    /// use gk::{Argument, Launch, Options, Program};
    ///
    /// let mut program = Program::new("kernel count(total: &mut [u32]) { atomic_add(&total[0], 1); }");
    /// let mut arguments = [Argument::Buffer(vec![0; 4])];
    /// let stats = program.emulate("count", &Options::default(), &mut Launch::new([2, 1, 1], &mut arguments))?;
    /// assert_eq!(arguments[0].bytes(), 512u32.to_le_bytes());
    /// assert_eq!(stats.global_atomics, 2);
    /// # Ok::<(), gk::Errors>(())
    /// ```
    pub fn emulate(&mut self, kernel: &str, options: &Options, launch: &mut Launch<'_>) -> Result<Stats, Errors> {
        let id = self.checked_kernel(kernel, options.target)?;
        let kernel = self.compile_kernel(id, options).map_err(|error| self.errors(vec![error]))?;
        emulate(&kernel, options.target, launch).map_err(|fault| self.errors(vec![self.locate_all(id, &fault)]))
    }

    /// Runs a kernel as it is written, and stops at its author's bugs: an index out of bounds, a race on shared memory,
    /// a read of it before any write, or a broken `assume_uniform`. The target decides only the wave size.
    ///
    /// ```
    /// use gk::{Argument, Launch, Program, Target};
    ///
    /// let mut program = Program::new("kernel fill(out: &mut [u8]) {\n    out[global_id.x] = 1;\n}");
    /// let mut arguments = [Argument::Buffer(vec![0; 100])];
    /// let errors = program.interpret("fill", Target::default(), &mut Launch::new([1, 1, 1], &mut arguments));
    /// assert!(errors.unwrap_err().to_string().starts_with("line 2: error[E0501]: index 100 is out of bounds"));
    /// ```
    pub fn interpret(&mut self, kernel: &str, target: Target, launch: &mut Launch<'_>) -> Result<Outcome, Errors> {
        let options = gk_interp::Options::checked(target.wave_size());
        let id = self.checked_kernel(kernel, target)?;
        self.interpret_kernel(id, options, launch).map_err(|fault| self.errors(vec![fault]))
    }

    pub(crate) fn interpret_kernel(
        &self,
        id: KernelId,
        options: gk_interp::Options,
        launch: &mut Launch<'_>,
    ) -> Result<Outcome, Diagnostic> {
        let locate = |fault: &gk_interp::Fault| self.locate_all(id, &describe(fault));
        let outcome = gk_interp::run(self.function(id), launch, options).map_err(|fault| locate(&fault))?;
        Ok(Outcome { stats: outcome.stats, warnings: outcome.warnings.iter().map(locate).collect() })
    }
}

/// Goes through a code object, so that what runs is what a driver would load.
pub(crate) fn emulate(kernel: &Kernel, target: Target, launch: &mut Launch<'_>) -> Result<Stats, Diagnostic<Origin>> {
    let Some(assembled) = kernel.compiled().as_amd() else {
        let message = format!("the emulator runs only AMD code, and {target} is an NVIDIA target");
        return Err(Diagnostic::new(Code::BadLaunch, Origin::UNKNOWN, message));
    };
    let object =
        gk_codeobject::load(&Module::link(target, vec![kernel.clone()]).code).expect("gk loads what it writes");
    gk_emu::run(&object.kernels[0], &object.segments, kernel.group_size, launch).map_err(|fault| {
        let origin = fault.offset.and_then(|offset| assembled.origin_at(offset)).map_or(Origin::UNKNOWN, Origin);
        let diagnostic = Diagnostic::new(machine_fault_code(&fault.kind), origin, fault.to_string());
        match diagnostic.code {
            Code::MachineFault => diagnostic.with_help("unless the kernel has a data race, this is a bug in gk"),
            _ => diagnostic,
        }
    })
}

fn machine_fault_code(kind: &gk_emu::FaultKind) -> Code {
    use gk_emu::FaultKind::*;
    match kind {
        BadLaunch(_) => Code::BadLaunch,
        OutOfBounds { .. } | WildAddress { .. } => Code::OutOfBounds,
        Runaway { .. } => Code::Runaway,
        Undefined { .. } => Code::ReadBeforeWrite,
        _ => Code::MachineFault,
    }
}

fn describe(fault: &gk_interp::Fault) -> Diagnostic<Origin> {
    use gk_interp::FaultKind::*;
    let error = |code| Diagnostic::new(code, fault.origin, fault.to_string());
    match &fault.kind {
        BadLaunch(_) => error(Code::BadLaunch),
        OutOfBounds { .. } => error(Code::OutOfBounds),
        Runaway { .. } => error(Code::Runaway),
        ReadBeforeWrite { .. } => error(Code::ReadBeforeWrite),
        Race { earlier, .. } => error(Code::Race).with_label(earlier.origin, format!("the earlier {}", earlier.kind)),
        NotUniform { .. } => error(Code::BrokenPromise),
        DivergentBarrier { .. } => error(Code::DivergentBarrier),
        DivisionByZero | InactiveLane { .. } => error(Code::Unspecified).with_help("the value is unspecified"),
    }
}
