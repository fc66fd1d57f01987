//! Checks that gk installs, and works away from the checkout.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::project_root;

#[derive(clap::Args)]
pub struct Args {
    /// Build with the dev profile, which is much quicker
    #[arg(long)]
    debug: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let url = format!("file://{}", project_root().display());
        self.install_and_run(scratch.path(), &["--locked", "--git", &url, "gk"])
    }

    fn install_and_run(&self, scratch: &Path, source: &[&str]) -> Result<()> {
        let mut install = Command::new(env!("CARGO"));
        install.current_dir(scratch).args(["install", "--force", "--root", "."]).args(source);
        succeed(install.args(self.debug.then_some("--debug")))?;
        fs::copy(project_root().join("examples/histogram.gk"), scratch.join("histogram.gk"))?;
        let gk = scratch.join("bin/gk").with_extension(env::consts::EXE_EXTENSION);
        succeed(Command::new(gk).current_dir(scratch).args(["run", "histogram.gk"]))
    }
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}
