//! Times the library in process. `cargo xtask bench library` runs it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use gk::{Errors, Options, Program};

const RUNS: usize = 21;

/// `seed` changes the first kernel alone.
fn source(kernels: usize, seed: usize) -> String {
    let kernel = |number| {
        format!(
            "kernel row_sums_{number}(sums: &mut [u32], starts: &[u32], data: &[u32], rows: u32) {{
                let row = global_id.x;
                if row < rows {{
                    let mut sum: u32 = {};
                    for j in starts[row]..starts[row + 1] {{
                        sum += data[j];
                    }}
                    sums[row] = sum;
                }}
            }}\n",
            if number == 0 { seed } else { 0 }
        )
    };
    (0..kernels).map(kernel).collect()
}

fn report(what: &str, kernels: usize, mut work: impl FnMut(String) -> Result<(), Errors>) -> Result<(), Errors> {
    let time = |run| {
        let (text, start) = (source(kernels, run), Instant::now());
        work(text).map(|()| start.elapsed())
    };
    let mut times: Vec<Duration> = (0..RUNS).map(time).collect::<Result<_, _>>()?;
    times.sort();
    println!("{what}, {kernels} in the file: {:.2?}", times[RUNS / 2]);
    Ok(())
}

fn main() -> Result<(), Errors> {
    let options = Options::default();
    for kernels in [1, 1000] {
        report("compile every kernel", kernels, |text| {
            gk::compile(&text, &options).map(|module| _ = black_box(module))
        })?;
        let mut program = Program::new("");
        report("compile again after an edit to one kernel", kernels, |text| {
            program.set_text(text);
            program.compile(&options).map(|module| _ = black_box(module))
        })?;
    }
    Ok(())
}
