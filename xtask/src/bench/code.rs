//! The quality of the generated code: counts from the emulator, beside those of clang's code for the HIP twins. Both
//! must give the right answer first.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use gk_launch::Launch;

use super::cases::{self, Case, Entry, Set};
use super::sources::kernel_path;
use super::{Bench, Goal, output};

const TARGETS: [(&str, u32); 2] = [("gfx1100", 32), ("gfx942", 64)];

#[derive(Clone, Copy)]
struct Counts {
    instructions: f64,
    cycles: f64,
    global_atomics: f64,
    /// Waves on a SIMD.
    occupancy: f64,
}

struct Row {
    set: Set,
    gk: Counts,
    clang: Counts,
    /// With the flag that makes clang's atomic optimizer use DPP.
    clang_dpp: Counts,
}

pub fn run(bench: &Bench) -> Result<()> {
    for (target, wave_size) in TARGETS {
        println!("{target:16}{:>26}{:>26}{:>16}{:>11}", "instructions", "cycles", "global atomics", "occupancy");
        let mut rows = Vec::new();
        for entry in cases::ALL.iter().filter(|entry| bench.includes(entry.name)) {
            let row =
                measure(bench, entry, target, wave_size).with_context(|| format!("{} on {target}", entry.name))?;
            let Row { gk, clang, .. } = row;
            let both = |ours: f64, theirs: f64| format!("{ours} / {theirs} {:5.2}x", theirs / ours);
            println!(
                "{:16}{:>26}{:>26}{:>16}{:>11}",
                entry.name,
                both(gk.instructions, clang.instructions),
                both(gk.cycles, clang.cycles),
                format!("{} / {}", gk.global_atomics, clang.global_atomics),
                format!("{} / {}", gk.occupancy, clang.occupancy),
            );
            rows.push(row);
        }
        println!("Each pair is gk / clang, and each ratio clang's count over gk's.");
        summarize(bench, target, &rows);
    }
    Ok(())
}

fn summarize(bench: &Bench, target: &str, rows: &[Row]) {
    type Ratio = fn(&Row) -> f64;
    type Summary = fn(&[f64]) -> f64;
    let mean: Summary = |ratios| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let worst: Summary = |ratios| ratios.iter().copied().fold(f64::INFINITY, f64::min);
    let instructions: Ratio = |row| row.clang.instructions / row.gk.instructions;
    let atomic: &[(&str, Summary, Ratio, f64)] = &[
        ("instructions", mean, instructions, 4.0),
        ("instructions, with clang's DPP flag", mean, |row| row.clang_dpp.instructions / row.gk.instructions, 1.5),
        ("global atomics", mean, |row| row.clang.global_atomics / row.gk.global_atomics, 6.0),
    ];
    let plain: &[(&str, Summary, Ratio, f64)] = &[
        ("instructions", mean, instructions, 1.0),
        ("cycles", mean, |row| row.clang.cycles / row.gk.cycles, 1.0),
        ("instructions of the worst kernel", worst, instructions, 0.87),
        ("occupancy of the worst kernel", worst, |row| row.gk.occupancy / row.clang.occupancy, 1.0),
    ];
    for (set, name, goals) in [
        (Set::Atomic, "atomic", atomic),
        (Set::Plain, "plain", plain),
        (Set::Later, "later", plain),
        (Set::Assorted, "assorted", plain),
        (Set::LaterAtomic, "later atomic", atomic),
    ] {
        for &(what, summary, ratio, least) in goals {
            // A kernel without global atomics has no ratio of them.
            let ratios: Vec<_> =
                rows.iter().filter(|row| row.set == set).map(ratio).filter(|x| x.is_finite()).collect();
            if !ratios.is_empty() {
                bench.report(&format!("{target}, {name} kernels, {what}"), summary(&ratios), Goal::AtLeast(least));
            }
        }
    }
}

fn measure(bench: &Bench, entry: &Entry, target: &str, wave_size: u32) -> Result<Row> {
    let case = entry.case(wave_size);
    output(bench.build(&kernel_path(entry.name, "gk")).args(["--target", target]))?;
    let gk = execute(&bench.path("gk.hsaco"), &case).context("gk's code")?;
    let twin = |strategy| {
        let flag = format!("-amdgpu-atomic-optimizer-strategy={strategy}");
        output(bench.clang(&kernel_path(entry.name, "hip"), target).args(["-mllvm", &flag]))?;
        execute(&bench.path("clang.hsaco"), &case).context("clang's code")
    };
    let clang = twin("Iterative")?;
    let clang_dpp = if matches!(entry.set, Set::Atomic | Set::LaterAtomic) { twin("DPP")? } else { clang };
    Ok(Row { set: entry.set, gk, clang, clang_dpp })
}

fn execute(file: &Path, case: &Case) -> Result<Counts> {
    let object = gk_codeobject::load(&fs::read(file)?)?;
    let loaded = object.kernels.first().context("the code object has no kernel")?;
    let mut arguments = case.arguments.clone();
    let stats = gk_emu::run(loaded, &object.segments, case.group_size, &mut Launch::new(case.groups, &mut arguments))
        .map_err(|fault| anyhow!("{fault}"))?;
    ensure!((case.is_right)(&arguments), "wrong answer");
    let (shared_bytes, threads) = (loaded.kernel.descriptor.shared_bytes, case.group_size.iter().product());
    Ok(Counts {
        instructions: stats.instructions as f64,
        cycles: stats.cycles as f64,
        global_atomics: stats.global_atomics as f64,
        occupancy: loaded.target.occupancy(stats.vgprs, stats.sgprs, shared_bytes, threads).into(),
    })
}
