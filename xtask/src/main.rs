//! Development tasks, run as `cargo xtask TASK`. Each is a module with an `Args` and its `run`.

use std::path::Path;

use clap::Parser;

mod bench;
mod codegen;
mod fuzz;
mod gpu;
mod package;
mod uniformity;

/// Development tasks for gk.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure compile time and generated code, beside clang and ACO
    Bench(bench::Args),
    /// Generate the syntax kinds and the typed syntax tree from the grammar
    Codegen(codegen::Args),
    /// Check the compiler on random kernels, and shrink any that it gets wrong
    Fuzz(fuzz::Args),
    /// Check results on a real GPU against the interpreter, then time kernels beside nvcc and CUB
    Gpu(gpu::Args),
    /// Install gk from git and from its packages, and run an example with each
    Package(package::Args),
    /// Check the uniformity analysis on random graphs, by running them and against opt-22
    Uniformity(uniformity::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(args) => args.run(),
        Task::Codegen(args) => args.run(),
        Task::Fuzz(args) => args.run(),
        Task::Gpu(args) => args.run(),
        Task::Package(args) => args.run(),
        Task::Uniformity(args) => args.run(),
    }
}

/// The root of the workspace.
fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}
