//! Runs a kernel from a code object, whichever compiler made it.

use gk_codeobject::{ArgumentKind, Kernel};

use super::arguments::{Slot, SlotKind};
use super::gpu::{self, Gpu};
use super::simulation::Simulation;
use super::{Args, Job, On, Settings};
use crate::cli::error::{Error, Result};
use crate::cli::files;
use crate::cli::report::Reporter;
use crate::{Stats, Target};

pub fn run(args: &Args, bytes: &[u8], reporter: Reporter) -> Result<(Job, Stats)> {
    let file = files::display_name(&args.file);
    if args.on == On::Interp {
        return Err(Error::Usage(format!("`{file}` is machine code, which the interpreter cannot run")));
    }
    let object = gk_codeobject::load(bytes).map_err(|cause| Error::Input(format!("cannot load `{file}`: {cause}")))?;
    let names: Vec<_> = object.kernels.iter().map(|loaded| loaded.kernel.name.as_str()).collect();
    let loaded = &object.kernels[args.choose_kernel(&names, |_| false)?];
    let Some(group_size) = args.group_size.or(loaded.kernel.group_size) else {
        return Err(Error::Usage(format!("`{file}` does not fix the shape of a group: give `--group-size X[,Y,Z]`")));
    };
    let mut job = args.job(&slots(&loaded.kernel), group_size, &Settings::default())?;
    if let Some(gpu) = Gpu::open_if_asked(args)? {
        gpu.check_runs(Target::Amd(loaded.target))?;
        return gpu.run(args, bytes, &gpu::foreign_entry(&loaded.kernel, group_size), job);
    }
    let simulation = Simulation::new(args, &job, reporter)?;
    let stats = simulation.run(&mut job.arguments, |launch| gk_emu::run(loaded, &object.segments, group_size, launch));
    simulation.end();
    Ok((job, stats.map_err(|fault| Error::Input(format!("in `{}` of `{file}`: {fault}", loaded.kernel.name)))?))
}

fn slots(kernel: &Kernel) -> Vec<Slot<'_>> {
    let explicit = kernel.arguments.list.iter().filter(|argument| !argument.kind.is_hidden());
    let kind =
        |kind, size| if kind == ArgumentKind::Value { SlotKind::UntypedNumber(size) } else { SlotKind::UntypedBuffer };
    explicit.map(|argument| Slot { name: &argument.name, kind: kind(argument.kind, argument.size) }).collect()
}
