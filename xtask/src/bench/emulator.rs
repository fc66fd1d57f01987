//! The emulator's speed, beside the same loop in scalar native Rust.

use std::fs::{self, File};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Bench, Goal, median, output, seconds};
use crate::project_root;

const WIDTH: u32 = 512;
const LIMIT: u32 = 2048;
const ROUNDS: usize = 3;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let (program, image) = (bench.path("mandelbrot"), bench.path("image"));
    let source = project_root().join("bench/mandelbrot.rs");
    output(Command::new("rustc").args(["--edition=2024", "-Copt-level=3", "-o"]).arg(&program).arg(source))?;
    for target in ["gfx1100", "gfx942"] {
        let mut emulated = bench.gk("run", &project_root().join("bench/kernels/mandelbrot.gk"));
        let (groups, pixels, scale) = (WIDTH / 16, WIDTH * WIDTH, 3.0 / f64::from(WIDTH));
        let flags = format!("--target {target} --groups {groups},{groups}");
        let arguments = format!("out=zeros:{pixels} width={WIDTH} scale={scale} limit={LIMIT}");
        emulated.args(flags.split(' ')).args(arguments.split(' ')).arg("--save").arg(bench.path("saved"));
        let mut ratios = Vec::new();
        for _ in 0..ROUNDS {
            let mut native = Command::new(&program);
            native.args([WIDTH, LIMIT].map(|number| number.to_string())).stdout(File::create(&image)?);
            ratios.push(seconds(&mut emulated, 1)? / seconds(&mut native, 1)?);
        }
        let is_same = fs::read(bench.path("saved/out.npy"))?.ends_with(&fs::read(&image)?);
        ensure!(is_same, "the emulator's image on {target} differs from the native one");
        bench.report(&format!("Mandelbrot emulated on {target}, over native"), median(ratios), Goal::AtMost(5.0));
    }
    Ok(())
}
