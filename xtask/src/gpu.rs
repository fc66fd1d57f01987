//! The hardware check. A binary built elsewhere runs it from the project's root, and needs only the GPU's driver and,
//! for the timings, nvcc.

mod results;
mod timings;
mod workloads;

use std::num::NonZeroU32;

use anyhow::{Error, Result, ensure};
use gk::Target;
use gk_gpu::Device;

#[derive(clap::Args)]
pub struct Args {
    /// Do one part alone
    #[arg(long)]
    only: Option<Part>,
    /// How many kernels to generate
    #[arg(long, default_value_t = 1000)]
    kernels: u64,
    /// The seed of the first
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many timed runs each median is of
    #[arg(long, default_value = "21")]
    repeat: NonZeroU32,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    Results,
    Timings,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let device = Device::open()?;
        let target = gk::cli::run::gpu::target(&device).map_err(Error::msg)?;
        println!("{} ({target})", device.name);
        if self.only != Some(Part::Timings) {
            results::check(target, self.seed..self.seed + self.kernels)?;
        }
        if self.only != Some(Part::Results) {
            ensure!(matches!(target, Target::Nvidia(_)), "the timings are beside nvcc: use `--only results` on AMD");
            timings::compare(&device, target, self.repeat)?;
        }
        Ok(())
    }
}
