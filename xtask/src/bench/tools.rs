//! The time of the library, and of the commands that do not compile, on a small file and a large one.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::sources::{kernel_path, many_kernels};
use super::{Bench, output, seconds};
use crate::project_root;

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

pub fn library() -> Result<()> {
    let arguments = ["bench", "--package", "gk", "--bench", "library"];
    print!("{}", output(Command::new(env!("CARGO")).current_dir(project_root()).args(arguments))?);
    Ok(())
}
