//! Compile time, from source text to code object, beside the peers'.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::sources::{kernel_path, many_kernels, shuffled_kernels};
use super::{Bench, Goal, median, output, seconds};
use crate::project_root;

const BULK: usize = 1024;
const TARGET: &str = "gfx1100";

pub fn against_clang(bench: &Bench) -> Result<()> {
    let (ours, ratio) = alternate(bench, &kernel_path("sum", "gk"), 9)?;
    println!("one small file, whole process: {:.2} ms", ours * 1e3);
    bench.report("one small file, clang's time over gk's", ratio, Goal::AtLeast(40.0));

    let (text, count) = many_kernels("gk", BULK)?;
    let (source, twin) = (bench.write("many.gk", text)?, bench.write("many.hip", many_kernels("hip", BULK)?.0)?);
    let (ours, ratio) = alternate(bench, &source, 3)?;
    println!("{count} kernels, one thread: {:.0} us a kernel", ours * 1e6 / count as f64);
    bench.report("in bulk, clang's time over gk's", ratio, Goal::AtLeast(65.0));

    let (ours, theirs) = (bench.mebibytes(&bench.build(&source))?, bench.mebibytes(&bench.clang(&twin, TARGET))?);
    println!("peak memory: {ours:.1} MiB, clang {theirs:.1} MiB");
    bench.report("peak memory, gk's over clang's", ours / theirs, Goal::AtMost(0.25));

    let (serial, parallel) = (fs::read(bench.path("gk.hsaco"))?, bench.path("parallel.hsaco"));
    for jobs in ["2", "3", "8"] {
        let time = seconds(bench.gk("build", &source).args(["-j", jobs, "-o"]).arg(&parallel), 3)?;
        ensure!(fs::read(&parallel)? == serial, "-j {jobs} gives other bytes than -j 1");
        println!("-j {jobs}: {:.0} us a kernel, the same bytes", time * 1e6 / count as f64);
    }

    bench.write("shuffled.hip", shuffled_kernels("hip", BULK)?)?;
    let (ours, ratio) = alternate(bench, &bench.write("shuffled.gk", shuffled_kernels("gk", BULK)?)?, 3)?;
    println!("shuffled, one thread: {:.0} us a kernel, and clang {ratio:.2}x that", ours * 1e6 / count as f64);
    Ok(())
}

/// Times the two compilers in turns, so that noise strikes both. Gives gk's time, and clang's over gk's.
fn alternate(bench: &Bench, source: &Path, rounds: usize) -> Result<(f64, f64)> {
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        let ours = seconds(&mut bench.build(source), 5)?;
        times.push(ours);
        ratios.push(seconds(&mut bench.clang(&source.with_extension("hip"), TARGET), 1)? / ours);
    }
    Ok((median(times), median(ratios)))
}

pub fn against_aco(bench: &Bench) -> Result<()> {
    let (text, count) = many_kernels("gk", BULK)?;
    let source = bench.write("many.gk", text)?;
    let mut ratios = Vec::new();
    for _ in 0..3 {
        let report = output(&mut Command::new(project_root().join("bench/aco/run")))?;
        let mean = report.lines().last().and_then(|line| line.split(' ').next()?.parse::<f64>().ok());
        let theirs = mean.with_context(|| format!("no mean in what bench/aco/run printed:\n{report}"))?;
        let ours = seconds(&mut bench.build(&source), 5)? * 1e6 / count as f64;
        println!("a kernel takes {ours:.0} us, and ACO {theirs:.0} us");
        ratios.push(theirs / ours);
    }
    bench.report("in bulk, ACO's time over gk's", median(ratios), Goal::AtLeast(3.0));
    Ok(())
}
