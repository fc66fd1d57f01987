//! `gk analyze` on huge functions of LLVM IR, beside LLVM's own analysis.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use gk_testgen::graphs::FAMILIES;

use super::{Bench, Goal, seconds};

const BLOCKS: usize = 100_000;
/// LLVM needs hours for some shapes.
const PATIENCE_SECONDS: &str = "20";

pub fn run(bench: &Bench) -> Result<()> {
    for family in FAMILIES.iter().filter(|family| bench.includes(family.name)) {
        let name = family.name;
        let (small, large) =
            (bench.write("small.ll", family.text(BLOCKS / 10))?, bench.write("large.ll", family.text(BLOCKS))?);
        let analyze = |file| seconds(bench.gk("analyze", file).args(["--format", "json"]), 5);
        let (small_time, time) = (analyze(&small)?, analyze(&large)?);

        let mut opt = Command::new("timeout");
        opt.args([PATIENCE_SECONDS, "opt-22", "-mtriple=amdgcn--", "-passes=require<uniformity>", "-disable-output"]);
        let start = Instant::now();
        let status = opt.arg(&large).output().context("cannot start `timeout`")?.status;
        let llvm_time = start.elapsed().as_secs_f64();
        let outcome = match status.code() {
            Some(0) => "takes",
            Some(124) => "was stopped after",
            Some(126 | 127) => anyhow::bail!("cannot start opt-22"),
            _ => "crashed after",
        };
        println!(
            "{BLOCKS} blocks of {name}: gk takes {:.0} ms, opt-22 {outcome} {:.0} ms",
            time * 1e3,
            llvm_time * 1e3
        );
        if matches!(status.code(), Some(0 | 124)) {
            bench.report(&format!("{name}, speed beside opt-22"), llvm_time / time, Goal::AtLeast(5.0));
        }
        bench.report(&format!("{name}, ten times the blocks"), time / small_time, Goal::AtMost(15.0));
    }
    Ok(())
}
