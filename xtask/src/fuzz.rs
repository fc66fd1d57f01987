//! Checks the compiler on random kernels, and shrinks those that it gets wrong.

mod trial;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use anyhow::{Context, ensure};
use gk_db::compile::Target;
use gk_testgen::Kernel;

use self::trial::{Failure, Setting};

/// In kernels.
const REPORT_EVERY: u64 = 2000;

#[derive(clap::Args)]
pub struct Args {
    /// How many kernels to try [default: 1000, or no limit with --seconds]
    #[arg(long)]
    kernels: Option<u64>,
    /// Stop after this long
    #[arg(long)]
    seconds: Option<u64>,
    /// The first kernel's seed. Each kernel takes the next, which also picks its target and flags
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Try only these targets, such as gfx1100/64. For an NVIDIA target only the optimizer is checked
    #[arg(long = "target", value_parser = parse_target)]
    targets: Vec<Target>,
    /// Go on after a failure, and shrink the first of each kind
    #[arg(long)]
    keep_going: bool,
    /// First run the fixed kernels, which put each operation to awkward values, on every target
    #[arg(long)]
    edge_cases: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, short)]
    jobs: Option<NonZero<usize>>,
    /// Where to write the shrunk kernels
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
}

#[derive(Default)]
struct Tally {
    tried: u64,
    /// How often each kind of failure has come up.
    failures: BTreeMap<String, u64>,
}

impl Tally {
    fn failed(&self) -> u64 {
        self.failures.values().sum()
    }
}

fn parse_target(text: &str) -> anyhow::Result<Target> {
    let (name, lanes) = text.split_once('/').map_or((text, None), |(name, lanes)| (name, Some(lanes)));
    Ok(Target::new(name, lanes.map(str::parse).transpose()?)?)
}

fn principal_targets() -> Vec<Target> {
    gk_isa::Target::principal().map(Target::Amd).collect()
}

/// Tries each fixed kernel on so many of the targets, taking them in turn.
fn edge_case_failures(targets: &[Target], tries: u64) -> Vec<String> {
    let kernels = gk_testgen::edge_cases();
    let failure = |seed| {
        let (index, setting) = ((seed / tries) as usize, Setting::of_seed(seed, targets));
        let failure = trial::check(&kernels[index], setting).err()?;
        Some(format!("edge case {index} fails with {setting}: {}", failure.headline()))
    };
    (0..kernels.len() as u64 * tries).filter_map(failure).collect()
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<()> {
        if self.targets.is_empty() {
            self.targets = principal_targets();
        }
        trial::record_panics();
        if self.edge_cases {
            let failures = edge_case_failures(&self.targets, self.targets.len() as u64);
            ensure!(failures.is_empty(), "{}", failures.join("\n"));
        }
        let jobs = self.jobs.map_or_else(thread::available_parallelism, Ok)?;
        let (start, tally) = (Instant::now(), Mutex::default());
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(|| self.work(start, &tally))).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a trial catches its panics"))
        })?;
        let tally = tally.into_inner()?;
        tally.failures.iter().for_each(|(kind, times)| println!("{times} of the kind: {kind}"));
        println!("{} of {} kernels passed, from seed {}", tally.tried - tally.failed(), tally.tried, self.seed);
        ensure!(tally.failures.is_empty(), "the shrunk kernels are in {}", self.out.display());
        Ok(())
    }

    fn work(&self, start: Instant, tally: &Mutex<Tally>) -> anyhow::Result<()> {
        let lock = || tally.lock().expect("nothing panics while it holds the tally");
        let next_seed = || self.next_seed(start, &mut lock());
        while let Some(seed) = next_seed() {
            let (kernel, setting) = (Kernel::generate(seed), Setting::of_seed(seed, &self.targets));
            let Err(failure) = trial::check(&kernel, setting) else { continue };
            let times = *lock().failures.entry(failure.kind()).and_modify(|times| *times += 1).or_insert(1);
            if times == 1 {
                self.save_shrunk(seed, kernel, setting, &failure)?;
            }
        }
        Ok(())
    }

    fn next_seed(&self, start: Instant, tally: &mut Tally) -> Option<u64> {
        let count = self.kernels.unwrap_or(if self.seconds.is_some() { u64::MAX } else { 1000 });
        let is_late = self.seconds.is_some_and(|seconds| start.elapsed().as_secs() >= seconds);
        if tally.tried >= count || is_late || !(self.keep_going || tally.failures.is_empty()) {
            return None;
        }
        tally.tried += 1;
        if tally.tried.is_multiple_of(REPORT_EVERY) {
            eprintln!("{} kernels tried, {} failed", tally.tried, tally.failed());
        }
        Some(self.seed.wrapping_add(tally.tried - 1))
    }

    fn save_shrunk(&self, seed: u64, kernel: Kernel, setting: Setting, failure: &Failure) -> anyhow::Result<()> {
        let (kind, mut last) = (failure.kind(), failure.clone());
        eprintln!("seed {seed} fails with {setting}; shrinking it");
        let shrunk = kernel.shrink(|kernel| {
            let failure = trial::check(kernel, setting).err().filter(|failure| failure.kind() == kind);
            failure.map(|failure| last = failure).is_some()
        });
        let path = self.out.join(format!("{seed}.gk"));
        let text = format!("// With {setting}: {}\n{}", last.headline(), shrunk.runnable_source());
        let written = std::fs::create_dir_all(&self.out).and_then(|()| std::fs::write(&path, text));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        println!("{}: {setting}: {}", path.display(), last.headline());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_is_right_on_awkward_values() {
        assert_eq!(edge_case_failures(&principal_targets(), 1), [""; 0]);
    }

    #[test]
    fn a_slice_of_generated_kernels_passes() {
        let mut targets = principal_targets();
        targets.push(parse_target("sm_90").unwrap());
        for seed in 0..20 * targets.len() as u64 {
            let setting = Setting::of_seed(seed, &targets);
            if let Err(failure) = trial::check(&Kernel::generate(seed), setting) {
                panic!("seed {seed} fails with {setting}: {}", failure.headline());
            }
        }
    }
}
