//! Checks that gk installs, and works away from the checkout.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::project_root;

const EXAMPLE: &str = "histogram.gk";

#[derive(clap::Args)]
pub struct Args {
    /// Build with the dev profile, which is much quicker
    #[arg(long)]
    debug: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let scratch = scratch.path();
        fs::copy(project_root().join("examples").join(EXAMPLE), scratch.join(EXAMPLE))?;
        let url = format!("file://{}", project_root().display());
        self.install_and_run(scratch, &["--locked", "--git", &url, "gk"].map(String::from))?;
        self.install_and_run(scratch, &unpack_packages(scratch)?)
    }

    fn install_and_run(&self, scratch: &Path, source: &[String]) -> Result<()> {
        let mut install = cargo(scratch);
        // Other people's crates need not be built again.
        install.args(["install", "--force", "--root", ".", "--target-dir"]).arg(project_root().join("target"));
        install.args(source);
        succeed(install.args(self.debug.then_some("--debug")))?;
        let gk = scratch.join("bin/gk").with_extension(env::consts::EXE_EXTENSION);
        succeed(Command::new(gk).current_dir(scratch).args(["run", EXAMPLE]))
    }
}

/// Gives the arguments with which `cargo install` uses the packages, in place of a registry.
fn unpack_packages(scratch: &Path) -> Result<Vec<String>> {
    let target = scratch.join("packaging");
    let mut package = cargo(project_root());
    succeed(
        package.args(["package", "--workspace", "--exclude", "xtask", "--no-verify", "--target-dir"]).arg(&target),
    )?;
    let mut arguments = Vec::new();
    for entry in fs::read_dir(target.join("package"))? {
        let archive = entry?.path();
        let Some(folder) = archive.file_name().and_then(|name| name.to_str()?.strip_suffix(".crate")) else { continue };
        succeed(Command::new("tar").current_dir(scratch).arg("-xzf").arg(&archive))?;
        arguments.push(match folder.rsplit_once('-').context("a package's name ends in its version")? {
            ("gk", _) => format!("--path={folder}"),
            (name, _) => format!("--config=patch.crates-io.{name}.path='{}'", scratch.join(folder).display()),
        });
    }
    Ok(arguments)
}

fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder);
    command
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}
