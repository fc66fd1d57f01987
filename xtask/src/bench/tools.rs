//! The time of the commands that do not compile, on a small file and a large one.

use std::fs;

use anyhow::Result;

use super::sources::{kernel_path, many_kernels};
use super::{Bench, seconds};

pub fn run(bench: &Bench) -> Result<()> {
    let (many, count) = many_kernels("gk", 1024)?;
    let one = fs::read_to_string(kernel_path("matmul", "gk"))?;
    let (small, large) = (bench.write("one.gk", one)?, bench.write("many.gk", many)?);
    println!("{:24}{:>12}{:>16}", "whole process, ms", "one kernel", format!("{count} kernels"));
    for line in ["check", "analyze", "analyze --format json", "fmt"] {
        let words: Vec<_> = line.split(' ').collect();
        let [small, large] = [&small, &large].map(|file| seconds(bench.gk(words[0], file).args(&words[1..]), 9));
        println!("{line:24}{:>12.2}{:>16.1}", small? * 1e3, large? * 1e3);
    }
    Ok(())
}
