//! Reproduces the figures in `docs/performance.md`, and holds each against its goal.

mod cases;
mod code;
mod editor;
mod emulator;
mod scaling;
mod sources;
mod speed;
mod tools;
mod uniformity;

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use tempfile::TempDir;

use crate::project_root;

#[derive(clap::Args)]
pub struct Args {
    /// What to measure [default: everything]
    suites: Vec<Suite>,
    /// The binary to measure, in place of a fresh release build
    #[arg(long)]
    gk: Option<PathBuf>,
    /// Only the kernels, or the shapes of `scaling`, with these names
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Executed instructions, modelled cycles, atomics and occupancy, beside clang's
    Code,
    /// Compile time and peak memory beside clang's, and the same output for any -j
    Speed,
    /// Compile time beside that of Mesa's ACO, which it fetches with apt
    Aco,
    /// What ten times the input costs
    Scaling,
    /// The time of check, analyze and fmt
    Tools,
    /// The time of the library's calls, in a release build of this checkout
    Library,
    /// The language server: the time from an edit to its diagnostics, and memory over 10,000 edits
    Editor,
    /// The emulator's time beside that of native code
    Emulator,
    /// The time of analyze on 100,000 blocks of LLVM IR, beside opt's
    Uniformity,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let gk = match self.gk {
            Some(path) => path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?,
            None => build_release()?,
        };
        let bench = Bench { gk, only: self.only, scratch: tempfile::tempdir()?, missed: RefCell::default() };
        for suite in if self.suites.is_empty() { Suite::value_variants() } else { &self.suites } {
            match suite {
                Suite::Code => code::run(&bench)?,
                Suite::Speed => speed::against_clang(&bench)?,
                Suite::Aco => speed::against_aco(&bench)?,
                Suite::Scaling => scaling::run(&bench)?,
                Suite::Tools => tools::run(&bench)?,
                Suite::Library => tools::library()?,
                Suite::Editor => editor::run(&bench)?,
                Suite::Emulator => emulator::run(&bench)?,
                Suite::Uniformity => uniformity::run(&bench)?,
            }
            println!();
        }
        let missed = bench.missed.into_inner();
        ensure!(missed.is_empty(), "goals not met: {}", missed.join("; "));
        Ok(())
    }
}

fn build_release() -> Result<PathBuf> {
    output(Command::new(env!("CARGO")).current_dir(project_root()).args(["build", "--release", "--package", "gk"]))?;
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    Ok(project_root().join(target).join("release/gk").with_extension(std::env::consts::EXE_EXTENSION))
}

/// What the suites share.
struct Bench {
    gk: PathBuf,
    only: Vec<String>,
    scratch: TempDir,
    missed: RefCell<Vec<String>>,
}

#[derive(Clone, Copy)]
enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

impl Bench {
    fn gk(&self, subcommand: &str, file: &Path) -> Command {
        let mut command = Command::new(&self.gk);
        command.arg(subcommand).arg(file);
        command
    }

    /// Builds on one thread, for the default target.
    fn build(&self, file: &Path) -> Command {
        let mut command = self.gk("build", file);
        command.args(["-j", "1", "-o"]).arg(self.path("gk.hsaco"));
        command
    }

    fn clang(&self, file: &Path, target: &str) -> Command {
        let mut command = Command::new("clang-22");
        command.args("-x hip --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -O3".split(' '));
        command.args(["-ffp-contract=off", "-munsafe-fp-atomics", &format!("--offload-arch={target}"), "-include"]);
        command.arg(project_root().join("bench/prelude.h")).arg(file).arg("-o").arg(self.path("clang.hsaco"));
        command
    }

    fn includes(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|wanted| wanted == name)
    }

    /// In a folder that goes when the run ends.
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        fs::write(self.path(name), contents)?;
        Ok(self.path(name))
    }

    /// The command's peak resident memory, from GNU time.
    fn mebibytes(&self, command: &Command) -> Result<f64> {
        let report = self.path("time.txt");
        let mut timed = Command::new("time");
        output(
            timed.args(["--format=%M", "--output"]).arg(&report).arg(command.get_program()).args(command.get_args()),
        )?;
        Ok(fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0)
    }

    /// Prints a ratio beside its goal. The run fails at its end if any goal was missed.
    fn report(&self, what: &str, ratio: f64, goal: Goal) {
        let (is_met, goal) = match goal {
            Goal::AtLeast(least) => (ratio >= least, format!("at least {least}x")),
            Goal::AtMost(most) => (ratio <= most, format!("at most {most}x")),
        };
        println!("{what}: {ratio:.2}x (goal: {goal}){}", if is_met { "" } else { "  MISSED" });
        if !is_met {
            self.missed.borrow_mut().push(what.to_owned());
        }
    }
}

/// Runs the command, which must succeed, and gives its standard output.
fn output(command: &mut Command) -> Result<String> {
    let done = command.output().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(done.status.success(), "{command:?} failed: {}\n{}", done.status, String::from_utf8_lossy(&done.stderr));
    Ok(String::from_utf8_lossy_owned(done.stdout))
}

/// The median wall-clock time of the whole process.
fn seconds(command: &mut Command, runs: usize) -> Result<f64> {
    let time = |_| {
        let start = Instant::now();
        output(command)?;
        Ok(start.elapsed().as_secs_f64())
    };
    Ok(median((0..runs).map(time).collect::<Result<_>>()?))
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
