//! Runs kernels on the GPU and in the interpreter, and compares what they leave.

use std::fs;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Error, Result, bail, ensure};
use gk::cli::run::{default_launch, gpu::entry};
use gk::{Argument, Atomics, Launch, Options, Program, Target};
use gk_gpu::Device;
use rayon::prelude::*;

/// The oldest NVIDIA target has its own reductions, and every later device runs it.
const OLDEST_NVIDIA_TARGET: &str = "sm_75";

struct Checker {
    /// The device's own target first.
    settings: [Options; 2],
    failures: AtomicU32,
}

pub fn check(target: Target, seeds: Range<u64>) -> Result<()> {
    let own = Options { target, ..Options::default() };
    let other = if let Target::Nvidia(_) = target { Target::new(OLDEST_NVIDIA_TARGET, None)? } else { target };
    let settings = [own, Options { target: other, atomics: Atomics::Wave, ..own }];
    let checker = Checker { settings, failures: AtomicU32::new(0) };

    for folder in ["examples", "test_data/traps"] {
        let mut sources = Vec::new();
        for file in
            fs::read_dir(folder).with_context(|| format!("cannot read {folder}: run from the project's root"))?
        {
            let path = file?.path();
            sources.push((path.display().to_string(), fs::read_to_string(path)?));
        }
        sources.retain(|(path, source)| path.ends_with(".gk") && source.contains("// run:"));
        checker.each(folder, sources, |device, source| checker.with_run_line(device, &source));
    }
    let edge_cases = gk_testgen::edge_cases().into_iter().enumerate();
    let edge_cases = edge_cases.map(|(index, kernel)| (format!("edge case {index}"), kernel)).collect();
    checker.each("edge cases", edge_cases, |device, kernel| checker.generated(device, &kernel));
    let seeds = seeds.map(|seed| (format!("seed {seed}"), seed)).collect();
    checker.each("generated", seeds, |device, seed| checker.generated(device, &gk_testgen::Kernel::generate(seed)));

    let failures = checker.failures.into_inner();
    ensure!(failures == 0, "{failures} kernels failed");
    Ok(())
}

impl Checker {
    /// Uses all threads, since the driver takes long to compile PTX.
    fn each<T: Send>(&self, title: &str, cases: Vec<(String, T)>, check: impl Fn(&Device, T) -> Result<()> + Sync) {
        let count = cases.len();
        let passes = cases.into_par_iter().map_init(Device::open, |device, (name, case)| {
            let outcome = device.as_ref().map_err(|error| error.clone().into()).and_then(|device| check(device, case));
            outcome.inspect_err(|error| println!("{name}: {error:#}")).is_ok()
        });
        let passed = passes.filter(|&passed| passed).count();
        println!("{title}: {passed} of {count} agree with the interpreter");
        self.failures.fetch_add((count - passed) as u32, Ordering::Relaxed);
    }

    fn with_run_line(&self, device: &Device, source: &str) -> Result<()> {
        let mut program = Program::new(source);
        for (index, kernel) in program.compile(&self.settings[0])?.kernels.iter().enumerate() {
            let inputs = default_launch(&mut program, &kernel.name).map_err(Error::msg)?;
            self.compare(device, &mut program, index, inputs, |expected, found| {
                let differing = kernel.parameters.iter().zip(expected.iter().zip(found)).find(|(_, (a, b))| a != b);
                differing.map_or(Ok(()), |(parameter, _)| bail!("`{}` differs", parameter.name))
            })?;
        }
        Ok(())
    }

    fn generated(&self, device: &Device, kernel: &gk_testgen::Kernel) -> Result<()> {
        let (mut program, inputs) = (Program::new(&kernel.source), (kernel.groups, kernel.arguments()));
        self.compare(device, &mut program, 0, inputs, |expected, found| Ok(kernel.compare(expected, found)?))
    }

    fn compare(
        &self,
        device: &Device,
        program: &mut Program,
        kernel_index: usize,
        (groups, arguments): ([u32; 3], Vec<Argument>),
        compare: impl Fn(&[Argument], &[Argument]) -> Result<()>,
    ) -> Result<()> {
        let (own, mut expected) = (&self.settings[0], arguments.clone());
        let name = &program.compile(own)?.kernels[kernel_index].name;
        program.interpret(name, own.target, &mut Launch::new(groups, &mut expected))?;
        for options @ Options { target, atomics, .. } in &self.settings {
            let (module, mut found) = (program.compile(options)?, arguments.clone());
            let entry = entry(&module.kernels[kernel_index]);
            let run = device.run(&module.code, &entry, &mut Launch::new(groups, &mut found), None);
            let verdict = run.map_err(Error::from).and_then(|_| compare(&expected, &found));
            verdict.with_context(|| format!("`{name}` for {target}, with {atomics:?} atomics"))?;
        }
        Ok(())
    }
}
