//! `gk run`
//!
//! `arguments` matches the `NAME=VALUE` words to parameters, with `number`, `array` and `npy` for the values. `source`
//! runs a gk kernel, and `foreign` one from a code object. `simulation` holds the limits and the progress bar,
//! and `gpu` uses a real device.

mod arguments;
mod array;
mod foreign;
pub mod gpu;
mod npy;
mod number;
mod simulation;
mod source;

use std::fmt::Write;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use super::compile::Flags;
use super::error::{Error, Result};
use super::files;
use super::input::Input;
use super::report::Reporter;
use crate::program::unknown_name;
use crate::{Argument, Stats};
use arguments::{Given, Output, Slot};
pub use source::default_launch;

/// How many elements of a buffer are printed without `--full`.
const PRINTED_ELEMENTS: usize = 1024;

#[derive(clap::Args)]
#[command(after_help = "\
A VALUE is a number, `1,2,3`, `zeros:N`, `iota:N`, `random:N` or `FILE.npy`.
A `// run:` line above the kernel gives defaults for the arguments, `--groups` and the compiling flags.

Examples:
  gk run examples/histogram.gk --stats
  gk run examples/saxpy.gk --groups 4 y=zeros:1000 x=x.npy a=2.5 n=1000 --save out
  gk run other.hsaco --group-size 256 --groups 4 0=y.npy 1=x.npy 2=2.5 3=1000 --save out")]
pub struct Args {
    /// A `.gk` or `.gkir` file, a code object from any compiler, or `-` for standard input
    file: PathBuf,
    /// Which kernel to run, if the file has several
    #[arg(long, value_name = "K")]
    kernel: Option<String>,
    /// The shape of a group, for a code object
    #[arg(long, value_name = "X[,Y,Z]", value_parser = shape)]
    group_size: Option<[u32; 3]>,
    /// Where to run
    #[arg(long, default_value = "emu")]
    on: On,
    /// With `--on gpu`, time this many more runs, and end the output with their median
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroU32>,
    /// Write each `&mut` buffer to DIR/NAME.npy
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Print all of each buffer, and not just its first 1024 elements
    #[arg(long)]
    full: bool,
    /// End the output with a line of JSON that counts instructions, cycles, atomics and registers
    #[arg(long)]
    stats: bool,
    /// Run faster, by not looking for races, unwritten shared memory, division by zero and broken promises
    #[arg(long)]
    unchecked: bool,
    /// Stop after this many operations of single threads in which no wave ends [default: 10^9, and more for large buffers]
    #[arg(long, value_name = "N")]
    step_limit: Option<u64>,
    #[command(flatten)]
    settings: Settings,
}

// What a `// run:` line can give too. A doc comment would replace the command's own in `--help`.
#[derive(Clone, Default, clap::Parser)]
#[command(no_binary_name = true)]
struct Settings {
    /// An argument, by its parameter's name or position
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<Given>,
    /// How many groups to launch [default: 1]
    #[arg(long, value_name = "X[,Y,Z]", value_parser = shape)]
    groups: Option<[u32; 3]>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum On {
    /// The machine code, in the emulator
    Emu,
    /// The kernel as it is written, in the interpreter
    Interp,
    /// The machine code, on the first GPU, for whose target it is compiled
    Gpu,
}

fn shape(text: &str) -> Result<[u32; 3], &'static str> {
    let mut shape = [1; 3];
    for (axis, extent) in text.split(',').enumerate() {
        let extent = extent.trim().parse().ok().filter(|&extent| extent > 0 && axis < shape.len());
        shape[axis.min(2)] = extent.ok_or("write one to three numbers, each from 1 to 4294967295, such as `16,16`")?;
    }
    Ok(shape)
}

/// A launch's inputs, which become its results.
struct Job {
    groups: [u32; 3],
    group_size: [u32; 3],
    arguments: Vec<Argument>,
    outputs: Vec<Output>,
    /// What `--repeat` measured, as a line of text.
    timing: Option<String>,
}

impl Args {
    pub fn run(self, reporter: Reporter) -> Result<()> {
        gpu::check_flags(&self)?;
        let bytes = files::read(&self.file)?;
        let (job, stats) = if files::has_extension(&self.file, "hsaco") || bytes.starts_with(b"\x7fELF") {
            foreign::run(&self, &bytes, reporter)?
        } else {
            source::run(&self, &mut Input::new(&self.file, bytes, reporter)?)?
        };
        self.finish(job, stats)
    }

    /// The position of the kernel that `--kernel` names, or else of the only one that `is_default` holds for.
    fn choose_kernel(&self, names: &[&str], is_default: impl Fn(usize) -> bool) -> Result<usize> {
        let file = files::display_name(&self.file);
        let defaults: Vec<_> = (0..names.len()).filter(|&index| names.len() == 1 || is_default(index)).collect();
        match (&self.kernel, &defaults[..]) {
            _ if names.is_empty() => Err(Error::Input(format!("`{file}` has no kernel"))),
            (Some(name), _) => names
                .iter()
                .position(|found| found == name)
                .ok_or_else(|| Error::Usage(unknown_name("kernel", name, names.iter().copied()))),
            (None, &[only]) => Ok(only),
            (None, _) => {
                let (count, first) = (names.len(), names[0]);
                Err(Error::Usage(format!("`{file}` has {count} kernels: choose one, as in `--kernel {first}`")))
            }
        }
    }

    /// `defaults` are those of a `// run:` line.
    fn job(&self, slots: &[Slot<'_>], group_size: [u32; 3], defaults: &Settings) -> Result<Job> {
        let words = arguments::choose(slots, &self.settings.values, &defaults.values)?;
        let job = Job::new(slots, &words, self.settings.groups.or(defaults.groups), group_size)?;
        if let Some(folder) = &self.save {
            let inputs: Vec<_> = words.iter().filter_map(|word| word.file()).collect();
            let saved: Vec<_> = job.outputs.iter().map(|output| saved_path(folder, output)).collect();
            files::refuse_to_overwrite(&inputs, &saved)?;
        }
        Ok(job)
    }

    /// Saves before it prints, so that a closed pipe loses no file.
    fn finish(&self, mut job: Job, stats: Stats) -> Result<()> {
        let mut text = String::new();
        for output in &job.outputs {
            let array = output.take(&mut job.arguments);
            if let Some(folder) = &self.save {
                files::create_folder(folder)?;
                files::write(&saved_path(folder, output), &npy::encode(&array), files::Contents::Irreplaceable)?;
            }
            let limit = if self.full { usize::MAX } else { PRINTED_ELEMENTS };
            _ = writeln!(text, "{} = {}", output.name, array.display(limit));
        }
        text.extend(job.timing);
        if self.stats {
            let Stats { instructions, cycles, global_atomics, shared_atomics, vgprs, sgprs } = stats;
            _ = write!(text, r#"{{"instructions":{instructions},"cycles":{cycles},"#);
            _ = write!(text, r#""global_atomics":{global_atomics},"shared_atomics":{shared_atomics},"#);
            _ = writeln!(text, r#""vgprs":{vgprs},"sgprs":{sgprs}}}"#);
        }
        files::print(text)
    }
}

impl Job {
    fn new(slots: &[Slot<'_>], words: &[&Given], groups: Option<[u32; 3]>, group_size: [u32; 3]) -> Result<Job> {
        let groups = groups.unwrap_or([1; 3]);
        if let Some((count, size)) = groups.into_iter().zip(group_size).find(|&(a, b)| a.checked_mul(b).is_none()) {
            return Err(Error::Usage(format!(
                "{count} groups of {size} threads are past the limit of 2^32 - 1 on an axis"
            )));
        }
        let (arguments, outputs) = arguments::load(slots, words)?;
        Ok(Job { groups, group_size, arguments, outputs, timing: None })
    }
}

/// A name in SSA text or in a code object may hold any character, but stays inside the folder.
fn saved_path(folder: &Path, output: &Output) -> PathBuf {
    folder.join(output.name.replace(['/', '\\', ':'], "_") + ".npy")
}
