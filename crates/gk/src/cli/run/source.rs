//! Runs a kernel from its source or its SSA.

use std::path::Path;

use clap::Parser;
use gk_syntax::{Code, Diagnostic};

use super::arguments::{self, Slot, SlotKind};
use super::gpu::{self, Gpu};
use super::simulation::Simulation;
use super::{Args, Job, On, Settings};
use crate::cli::error::{Error, Result};
use crate::cli::input::Input;
use crate::cli::report::{Message, Severity};
use crate::program::KernelId;
use crate::simulate::emulate;
use crate::{Argument, Module, Options, Outcome, Parameter, ParameterKind, Program, Stats, Target};

pub fn run(args: &Args, input: &mut Input) -> Result<(Job, Stats)> {
    input.check()?;
    let (program, ids) = (&input.program, input.program.kernel_ids());
    let names: Vec<_> = ids.iter().map(|&id| program.function(id).name.as_str()).collect();
    let kernel = ids[args.choose_kernel(&names, |index| program.run_line(ids[index]).is_some())?];
    let defaults = run_line(program, kernel, args.file.parent().unwrap_or(Path::new("")))?;
    let flags = args.settings.flags.clone().or(defaults.flags.clone());
    let gpu = Gpu::open_if_asked(args)?;
    let options = gpu.as_ref().map_or_else(|| flags.options(), |gpu| gpu.options(args, &flags))?;
    // The wave size is known only now, and it may break a demand for uniformity.
    input.program.set_target(options.target);
    input.check()?;
    let program = &input.program;
    let parameters = Parameter::list(program.function(kernel));
    let mut job = args.job(&slots(&parameters), group_size(args, input, kernel)?, &defaults)?;
    flags.explain(input, &[kernel], &options)?;
    if let Some(gpu) = gpu {
        let kernel = program.compile_kernel(kernel, &options).map_err(|error| input.fail(&[error]))?;
        let entry = gpu::entry(&kernel);
        return gpu.run(args, &Module::link(options.target, vec![kernel]).code, &entry, job);
    }

    let simulation = Simulation::new(args, &job, input.reporter)?;
    let wave_size = options.target.wave_size();
    let checks = gk_interp::Options { wave_size, check_author_bugs: !args.unchecked };
    let interpret = |arguments: &mut [Argument]| {
        simulation.run(arguments, |launch| program.interpret_kernel(kernel, checks, launch))
    };
    let outcome = match (args.on, options.target) {
        (On::Interp, _) => interpret(&mut job.arguments),
        (_, Target::Nvidia(target)) => {
            return Err(Error::Usage(format!(
                "the emulator cannot run {target}'s code: use `--on gpu` or `--on interp`"
            )));
        }
        (_, Target::Amd(_)) => {
            let check = (!args.unchecked).then_some(interpret);
            emulate_while_checking(program, kernel, &options, &simulation, &mut job.arguments, check)
        }
    };
    simulation.end();
    let outcome = outcome.map_err(|fault| match fault.code {
        Code::Runaway => input.fail(&[fault.with_help("if the loop does end, raise `--step-limit`")]),
        _ => input.fail(&[fault]),
    })?;
    input.report(outcome.warnings.iter().map(|warning| Message::of(Severity::Warning, warning)));
    Ok((job, outcome.stats))
}

/// The emulator gives the results. Beside it, the interpreter looks for the author's bugs, which optimizing can hide;
/// its faults come first, since they speak of the source.
fn emulate_while_checking(
    program: &Program,
    id: KernelId,
    options: &Options,
    simulation: &Simulation,
    arguments: &mut Vec<Argument>,
    check: Option<impl FnOnce(&mut [Argument]) -> Result<Outcome, Diagnostic>>,
) -> Result<Outcome, Diagnostic> {
    let (kernel, target, simulation) = (program.compile_kernel(id, options)?, options.target, simulation.clone());
    let mut results = if check.is_some() { arguments.clone() } else { std::mem::take(arguments) };
    // If the check fails, nothing waits for this thread.
    let emulator =
        std::thread::spawn(move || (simulation.run(&mut results, |launch| emulate(&kernel, target, launch)), results));
    let warnings = check.map(|check| check(arguments)).transpose()?.map(|outcome| outcome.warnings).unwrap_or_default();
    let (stats, results) = emulator.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    *arguments = results;
    Ok(Outcome { stats: stats.map_err(|fault| program.locate_all(id, &fault))?, warnings })
}

fn group_size(args: &Args, input: &Input, kernel: KernelId) -> Result<[u32; 3]> {
    let function = input.program.function(kernel);
    match (function.group_size, args.group_size) {
        (None, _) => Err(Error::Input(format!("`{}` has no group size, so it can only be analysed", function.name))),
        (Some(fixed @ [x, y, z]), Some(given)) if given != fixed => {
            Err(Error::Usage(format!("`--group-size` is for code objects: the source fixes it at {x},{y},{z}")))
        }
        (Some(fixed), _) => Ok(fixed),
    }
}

/// Its files are looked for in `folder`.
fn run_line(program: &Program, kernel: KernelId, folder: &Path) -> Result<Settings> {
    let Some(line) = program.run_line(kernel) else { return Ok(Settings::default()) };
    let mut settings = Settings::try_parse_from(line.split_whitespace()).map_err(|error| {
        let (name, message) = (&program.function(kernel).name, error.to_string());
        let cause = message.lines().next().unwrap_or_default().trim_start_matches("error: ");
        Error::Input(format!("in the `// run:` line of `{name}`: {cause}"))
    })?;
    settings.values.iter_mut().for_each(|word| word.folder = Some(folder.to_owned()));
    Ok(settings)
}

fn slots(parameters: &[Parameter]) -> Vec<Slot<'_>> {
    let kind = |parameter: &Parameter| match parameter.kind {
        ParameterKind::Value => SlotKind::Number(parameter.ty),
        kind => SlotKind::Buffer { element: parameter.ty, mutable: kind == ParameterKind::MutableBuffer },
    };
    parameters.iter().map(|parameter| Slot { name: &parameter.name, kind: kind(parameter) }).collect()
}

/// The grid and the arguments of a kernel's `// run:` line, for tools that launch it themselves.
pub fn default_launch(program: &mut Program, kernel: &str) -> Result<([u32; 3], Vec<Argument>), String> {
    let id = program.checked_kernel(kernel, Target::default()).map_err(|errors| errors.to_string())?;
    let launch = || {
        let (defaults, parameters) = (run_line(program, id, Path::new(""))?, Parameter::list(program.function(id)));
        let slots = slots(&parameters);
        Job::new(&slots, &arguments::choose(&slots, &[], &defaults.values)?, defaults.groups, [1; 3])
    };
    launch().map(|job| (job.groups, job.arguments)).map_err(|error| error.message().unwrap_or_default().to_owned())
}
