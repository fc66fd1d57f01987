//! The `gk` command. Each subcommand is a module with an `Args` and its `run`.
//!
//! `files` reads and writes, `input` makes a [`Program`](crate::Program) of a file, `compile` holds the flags that
//! `build` and `run` share, `workers` spreads kernels over threads, and `report` and `error` say what went wrong.

mod analyze;
mod build;
mod check;
mod compile;
mod error;
mod files;
mod fmt;
mod input;
#[cfg(feature = "lsp")]
mod lsp;
mod report;
pub mod run;
mod targets;
mod workers;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use error::Result;
use report::Reporter;

/// Compiles, runs and explains GPU kernels.
#[derive(Parser)]
#[command(
    name = "gk",
    version,
    after_help = "\
Examples:
  gk run examples/histogram.gk                  Compile a kernel, and run it in the emulator
  gk build kernel.gk --target gfx942            Write kernel.hsaco
  gk build kernel.gk --target sm_90 -o k.ptx    Write PTX
  gk analyze kernel.gk                          Show what diverges

Exit status: 0 fine, 1 the input is at fault, 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    reporter: Reporter,
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile to a code object, PTX, assembly or a C header
    Build(build::Args),
    /// Compile a kernel, run it, and print the buffers that it may write
    Run(run::Args),
    /// Report errors, and compile nothing
    Check(check::Args),
    /// Show which values and branches diverge, and why
    Analyze(analyze::Args),
    /// Format source files
    Fmt(fmt::Args),
    /// Serve an editor, on standard input and output
    #[cfg(feature = "lsp")]
    Lsp(lsp::Args),
    /// List the targets
    Targets,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  gk completions bash > ~/.local/share/bash-completion/completions/gk")]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let Cli { command, reporter } = Cli::parse();
    let result = match command {
        Command::Build(args) => args.run(reporter),
        Command::Run(args) => args.run(reporter),
        Command::Check(args) => args.run(reporter),
        Command::Analyze(args) => args.run(reporter),
        Command::Fmt(args) => args.run(reporter),
        #[cfg(feature = "lsp")]
        Command::Lsp(args) => args.run(),
        Command::Targets => files::print(targets::table()),
        Command::Completions { shell } => completions(shell),
    };
    result.map_or_else(
        |error| {
            reporter.failure(&error);
            ExitCode::from(error.exit_status())
        },
        |()| ExitCode::SUCCESS,
    )
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "gk", &mut script);
    files::print(script)
}
