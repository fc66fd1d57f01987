//! `gk check`

use std::path::PathBuf;

use super::compile::TargetFlags;
use super::error::Result;
use super::input::Input;
use super::report::Reporter;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gk check *.gk
  gk check --message-format json kernel.gk")]
pub struct Args {
    /// `.gk` or `.gkir` files, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    machine: TargetFlags,
}

impl Args {
    pub fn run(self, reporter: Reporter) -> Result<()> {
        let target = self.machine.target()?;
        let check = |(index, path): (usize, &PathBuf)| {
            let mut input = Input::read(path, reporter)?;
            input.program.set_target(target);
            let result = input.check();
            input.close(index + 1 == self.files.len());
            result
        };
        reporter.each(self.files.iter().enumerate().map(check))
    }
}
