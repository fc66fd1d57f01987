//! Checks the uniformity analysis on random graphs: its soundness by running them, and its precision against LLVM's.

use std::collections::HashSet;
use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use gk_testgen::graphs::{Checked, Flavor, Kind, check, check_seed, generate, to_llvm};
use rayon::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// How many graphs to run thread by thread
    #[arg(long, default_value_t = 100_000)]
    sound: u64,
    /// How many reducible graphs, and how many arbitrary ones, to give to opt-22 as well
    #[arg(long, default_value_t = 5000)]
    compared: u64,
    /// Print each compared graph in which only LLVM finds a value uniform, and no run shows it wrong
    #[arg(long)]
    show: bool,
}

/// Counts of values.
#[derive(Default)]
struct Tally {
    all: usize,
    uniform_in_both: usize,
    only_gk: usize,
    only_llvm: usize,
    /// Of `only_llvm`, those that differed within a wave.
    refuted: usize,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let add = |mut total: Checked, more| {
            total += more;
            Ok(total)
        };
        let checked = (0..self.sound).into_par_iter().map(check_seed).try_reduce(Checked::default, add);
        let Checked { uniform, differing } = checked.map_err(|problem| anyhow!(problem))?;
        println!(
            "{} graphs are sound: {uniform} uniform verdicts held, and threads differed {differing} times",
            self.sound
        );
        for kind in [Kind::Reducible, Kind::Arbitrary].into_iter().filter(|_| self.compared > 0) {
            let Tally { all, uniform_in_both, only_gk, only_llvm, refuted } = self.compare(kind)?;
            println!(
                "{kind:?}: of {all} values, {uniform_in_both} are uniform for both, {only_gk} for gk alone, and \
                 {only_llvm} for LLVM alone, of which {refuted} differed in a run"
            );
        }
        Ok(())
    }

    fn compare(&self, kind: Kind) -> Result<Tally> {
        let graphs: Vec<_> = (0..self.compared).map(|seed| generate(seed, kind, Flavor::Plain)).collect();
        let texts: Vec<String> = graphs.iter().map(to_llvm).collect();
        let (text, mut theirs) = (texts.concat(), Vec::new());
        // The time that opt takes to print grows with the square of a module's size.
        for module in texts.chunks(50) {
            theirs.extend(divergent_for_llvm(&module.concat())?);
        }
        let module = gk_llvm::parse(&text)?;
        ensure!(theirs.len() == graphs.len(), "opt-22 reported on {} of {} functions", theirs.len(), graphs.len());
        let mut tally = Tally::default();
        for ((graph, definition), theirs) in graphs.iter().zip(&module.functions).zip(theirs) {
            let (parsed, function) = (&definition.parsed, &definition.parsed.function);
            let ours = gk_divergence::analyze(function, definition.wave_size);
            let mut only_llvm = Vec::new();
            for (value, data) in function.values.iter() {
                let Some(name) = parsed.label(data.origin).map(|label| &*label.name) else { continue };
                let Some(number) = name.strip_prefix('v').and_then(|number| number.parse::<u32>().ok()) else {
                    continue;
                };
                tally.all += 1;
                match (ours.of_value(value).is_uniform(), !theirs.contains(name)) {
                    (true, true) => tally.uniform_in_both += 1,
                    (true, false) => tally.only_gk += 1,
                    (false, true) => only_llvm.push(number),
                    (false, false) => {}
                }
            }
            tally.only_llvm += only_llvm.len();
            let count = only_llvm.len();
            for seed in 0..if count == 0 { 0 } else { 100 } {
                let (_, differing) =
                    check(graph, &gk_testgen::graphs::analyze(graph), seed).map_err(|problem| anyhow!(problem))?;
                only_llvm.retain(|&number| !differing.iter().any(|value| value.into_raw().into_u32() == number));
                if only_llvm.is_empty() {
                    break;
                }
            }
            tally.refuted += count - only_llvm.len();
            if self.show && only_llvm.len() == count && count > 0 {
                println!("; uniform for LLVM alone: {only_llvm:?}\n{}", to_llvm(graph));
            }
        }
        Ok(tally)
    }
}

/// The names of each function's divergent instructions.
fn divergent_for_llvm(text: &str) -> Result<Vec<HashSet<String>>> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(text.as_bytes())?;
    let mut opt = Command::new("opt-22");
    opt.args(["-mtriple=amdgcn--", "-passes=print<uniformity>", "-disable-output"]).arg(file.path());
    let done = opt.output().context("cannot start opt-22")?;
    let report = String::from_utf8_lossy(&done.stderr);
    ensure!(done.status.success(), "opt-22 failed: {report:.2000}");
    let name = |line: &str| Some(line.trim_start().strip_prefix("DIVERGENT:   %")?.split_once(" =")?.0.to_owned());
    Ok(report
        .split("UniformityInfo for function")
        .skip(1)
        .map(|part| part.lines().filter_map(name).collect())
        .collect())
}
