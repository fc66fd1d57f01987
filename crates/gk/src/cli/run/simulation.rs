//! What running in the emulator and in the interpreter have in common: their limits, and the progress bar.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Args, Job};
use crate::cli::error::{Error, Result};
use crate::cli::report::Reporter;
use crate::{Argument, Launch};

const MOST_THREADS: u128 = 1 << 32;
/// A shorter run shows no progress.
const QUIET_START: Duration = Duration::from_millis(500);

/// Clones share one progress bar, which is cleared when the last of them is dropped.
#[derive(Clone)]
pub struct Simulation {
    groups: [u32; 3],
    step_limit: Option<u64>,
    bar: Option<ProgressBar>,
}

impl Simulation {
    pub fn new(args: &Args, job: &Job, reporter: Reporter) -> Result<Simulation> {
        let threads: u128 = job.groups.into_iter().chain(job.group_size).fold(1, |all, n| all.saturating_mul(n.into()));
        if threads > MOST_THREADS {
            return Err(Error::Usage(format!("the grid has {threads} threads; without a GPU, the limit is 2^32")));
        }
        let style = || ProgressStyle::with_template("{spinner} running [{bar:30}] {percent}% in {elapsed}");
        let bar =
            || ProgressBar::new(0).with_style(style().expect("it is valid")).with_finish(ProgressFinish::AndClear);
        Ok(Simulation { groups: job.groups, step_limit: args.step_limit, bar: reporter.is_interactive().then(bar) })
    }

    pub fn run<T>(&self, arguments: &mut [Argument], simulate: impl FnOnce(&mut Launch<'_>) -> T) -> T {
        let mut shown = None;
        let mut report = |progress: gk_launch::Progress| {
            if let Some(bar) = self.bar.as_ref().filter(|bar| bar.elapsed() > QUIET_START) {
                bar.inc_length(if shown.is_none() { progress.groups } else { 0 });
                bar.inc(progress.groups_done - shown.replace(progress.groups_done).unwrap_or(0));
            }
        };
        let mut launch = Launch::new(self.groups, arguments);
        launch.step_limit = self.step_limit.unwrap_or(launch.step_limit);
        launch.progress = Some(&mut report);
        simulate(&mut launch)
    }

    /// Clears the bar, so that messages can follow.
    pub fn end(self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
