//! `gk run --on gpu`

use gk_codeobject::ArgumentKind;
use gk_gpu::{Architecture, Device, Entry, Parameter};

use super::{Args, Job, On};
use crate::cli::compile::Flags;
use crate::cli::error::{Error, Result};
use crate::{Kernel, Launch, Options, ParameterKind, Stats, Target};

pub(super) fn check_flags(args: &Args) -> Result<()> {
    let refuse = |why: &str| Err(Error::Usage(why.to_owned()));
    match args.on {
        On::Gpu if args.stats => refuse("a GPU gives no counts for `--stats`: use `--repeat N` to time it"),
        On::Gpu if args.step_limit.is_some() => refuse("a GPU counts no steps, so it has no `--step-limit`"),
        On::Emu | On::Interp if args.repeat.is_some() => refuse("`--repeat` times a real device: add `--on gpu`"),
        _ => Ok(()),
    }
}

pub(super) struct Gpu(Device);

impl Gpu {
    pub(super) fn open_if_asked(args: &Args) -> Result<Option<Gpu>> {
        let explain = |error| Error::Input(format!("{error}\nleave out `--on gpu` to run the kernel in the emulator"));
        (args.on == On::Gpu).then(|| Device::open().map(Gpu).map_err(explain)).transpose()
    }

    /// The target is the device's, unless the command line names another that it runs.
    pub(super) fn options(&self, args: &Args, flags: &Flags) -> Result<Options> {
        let (mut flags, own) = (flags.clone(), target(&self.0).map_err(Error::Input)?);
        flags.machine.target = args.settings.flags.machine.target.clone().or(Some(own.name().to_owned()));
        let options = flags.options()?;
        self.check_runs(options.target).map(|()| options)
    }

    pub(super) fn check_runs(&self, wanted: Target) -> Result<()> {
        let own = target(&self.0).map_err(Error::Input)?;
        let runs = match (own, wanted) {
            (Target::Nvidia(own), Target::Nvidia(wanted)) => wanted <= own,
            _ => own.name() == wanted.name(),
        };
        let name = &self.0.name;
        if runs {
            Ok(())
        } else {
            Err(Error::Usage(format!("{name} is {}, and cannot run code for {wanted}", own.name())))
        }
    }

    pub(super) fn run(&self, args: &Args, image: &[u8], entry: &Entry, mut job: Job) -> Result<(Job, Stats)> {
        let name = &self.0.name;
        let times = self.0.run(image, entry, &mut Launch::new(job.groups, &mut job.arguments), args.repeat);
        let times = times.map_err(|error| Error::Input(format!("on {name}: {error}")))?;
        let runs = times.len();
        job.timing = gk_gpu::median(times)
            .map(|median| format!("median of {runs} on {name}: {:.4} ms\n", median.as_secs_f64() * 1e3));
        Ok((job, Stats::default()))
    }
}

/// What to compile for a device, at its usual wave size.
pub fn target(device: &Device) -> Result<Target, String> {
    let (target, architecture) = match &device.architecture {
        &Architecture::Nvidia { major, minor } => {
            (gk_ptx::Target::for_capability(major, minor).map(Target::Nvidia), &format!("sm_{major}{minor}"))
        }
        Architecture::Amd(name) => (Target::new(name, None).ok(), name),
    };
    target.ok_or_else(|| format!("{} is {architecture}, which is not among `gk targets`", device.name))
}

/// How to launch a compiled kernel.
pub fn entry(kernel: &Kernel) -> Entry {
    let parameters = kernel.parameters.iter().map(|parameter| Parameter {
        offset: parameter.offset,
        size: parameter.size,
        is_written: parameter.kind == ParameterKind::MutableBuffer,
    });
    Entry { symbol: kernel.symbol.clone(), group_size: kernel.group_size, parameters: parameters.collect() }
}

/// The runtime fills in the hidden arguments.
pub(super) fn foreign_entry(kernel: &gk_codeobject::Kernel, group_size: [u32; 3]) -> Entry {
    let parameters = kernel.arguments.list.iter().filter(|argument| !argument.kind.is_hidden()).map(|argument| {
        Parameter { offset: argument.offset, size: argument.size, is_written: argument.kind != ArgumentKind::Value }
    });
    Entry { symbol: kernel.name.clone(), group_size, parameters: parameters.collect() }
}
