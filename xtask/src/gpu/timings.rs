//! Times gk's kernels beside nvcc's build of their twins, launched in the same way on the same inputs, and beside CUB.

use std::fs;
use std::num::NonZeroU32;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gk::cli::run::gpu::entry;
use gk::{Argument, Launch, Options, Target};
use gk_gpu::{Device, Entry};
use rayon::prelude::*;

use super::workloads::{Inputs, Kind, WORKLOADS, Workload};

struct Bench<'a> {
    device: &'a Device,
    target: Target,
    repeat: NonZeroU32,
    /// Holds what nvcc built.
    folder: &'a Path,
}

/// In milliseconds.
struct Times {
    gk: f64,
    nvcc: f64,
    cub: Option<f64>,
    /// Of a kernel that does nothing, on the same grid.
    empty: f64,
}

pub fn compare(device: &Device, target: Target, repeat: NonZeroU32) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bench = Bench { device, target, repeat, folder: folder.path() };
    println!("{}", output_of(Command::new("nvcc").arg("--version"))?.lines().last().unwrap_or_default());
    build_peers(target, folder.path())?;

    println!(
        "\n| kernel | gk, ms | nvcc, ms | nvcc / gk | CUB, ms | gk / CUB | empty grid, ms |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    let mut speedups = Vec::new();
    for workload in WORKLOADS {
        let Times { gk, nvcc, cub, empty } = bench.time(workload).context(workload.name())?;
        let cub = cub.map_or("|".to_owned(), |cub| format!("{cub:.3} | {:.2}", gk / cub));
        println!("| {} | {gk:.3} | {nvcc:.3} | {:.2} | {cub} | {empty:.3} |", workload.name(), nvcc / gk);
        speedups.push((workload.kind, nvcc / gk));
    }
    println!();
    for (kind, title) in [(Kind::Contended, "contended atomics"), (Kind::Ordinary, "ordinary kernels")] {
        let logs: Vec<f64> = speedups.iter().filter(|row| row.0 == kind).map(|(_, speedup)| speedup.ln()).collect();
        println!(
            "{title}: nvcc / gk is {:.2} as a geometric mean",
            (logs.iter().sum::<f64>() / logs.len() as f64).exp()
        );
    }
    Ok(())
}

/// gk fuses no float operations, so nvcc may not either.
fn build_peers(target: Target, folder: &Path) -> Result<()> {
    let nvcc = |flags: &[&str], source: &str, output: &str| {
        let mut command = Command::new("nvcc");
        command.args(["-O3", "-std=c++17", "-fmad=false", "-arch", target.name()]).args(flags).arg(source);
        output_of(command.arg("-o").arg(folder.join(output))).map(drop)
    };
    let twin = |workload: &Workload| {
        let flags = ["-cubin", "-x", "cu", "-include", "bench/cuda/prelude.h"];
        nvcc(&flags, &format!("bench/{}.hip", workload.path), workload.name())
    };
    let (cub, twins) =
        rayon::join(|| nvcc(&[], "bench/cuda/cub.cu", "cub"), || WORKLOADS.par_iter().try_for_each(twin));
    cub.and(twins)
}

impl Bench<'_> {
    fn time(&self, workload: &Workload) -> Result<Times> {
        let options = Options { target: self.target, ..Options::default() };
        let module = gk::compile(&fs::read_to_string(format!("bench/{}.gk", workload.path))?, &options)?;
        let (entry, inputs) = (entry(&module.kernels[0]), (workload.inputs)(&mut Rng::with_seed(1)));
        let (gk, ours) = self.run(&module.code, &entry, &inputs)?;
        let (nvcc, theirs) = self.run(&fs::read(self.folder.join(workload.name()))?, &entry, &inputs)?;
        for (position, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
            ensure!(ours == theirs || workload.unordered == Some(position), "argument {position} differs from nvcc's");
        }
        let cub = workload.cub.map(|job| self.run_cub(job, &inputs.arguments[1], &ours[0])).transpose()?;

        let [x, y, z] = entry.group_size;
        let nothing = gk::compile(&format!("#[group_size({x}, {y}, {z})] kernel nothing() {{}}"), &options)?;
        let grid = Inputs { groups: inputs.groups, arguments: Vec::new() };
        let (empty, _) = self.run(&nothing.code, &self::entry(&nothing.kernels[0]), &grid)?;
        Ok(Times { gk, nvcc, cub, empty })
    }

    fn run(&self, image: &[u8], entry: &Entry, inputs: &Inputs) -> Result<(f64, Vec<Argument>)> {
        let mut results = inputs.arguments.clone();
        let times = self.device.run(image, entry, &mut Launch::new(inputs.groups, &mut results), Some(self.repeat))?;
        Ok((gk_gpu::median(times).context("nothing was timed")?.as_secs_f64() * 1e3, results))
    }

    fn run_cub(&self, job: &str, input: &Argument, expected: &Argument) -> Result<f64> {
        let path = self.folder.join("input");
        fs::write(&path, input.bytes())?;
        let output = output_of(Command::new(self.folder.join("cub")).arg(job).arg(self.repeat.to_string()).arg(path))?;
        let (time, words) = output.split_once(' ').context("CUB gave no result")?;
        let words = words.split(' ').map(|word| word.parse().map(u32::to_le_bytes)).collect::<Result<Vec<_>, _>>()?;
        ensure!(words.as_flattened() == expected.bytes(), "the result differs from CUB's");
        Ok(time.parse()?)
    }
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
