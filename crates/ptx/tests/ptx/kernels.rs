//! Source text, through the optimizer, to ptxas and the simulator.

use std::fs;
use std::process::Command;

use gk_launch::Argument;
use gk_ptx::{Kernel, Target};
use gk_testgen::edge_cases;

use crate::{compile, interpret, lower, seeds, simulator, target};

/// Without `redux.sync`, and with it.
const TARGETS: [&str; 2] = ["sm_75", "sm_90"];

fn check_against_interpreter(kernel: &gk_testgen::Kernel, targets: &[&str], seed: u64) {
    let function = lower(&kernel.source);
    let expected = interpret(&function, kernel.groups, kernel.arguments());
    for &name in targets {
        let ptx = compile(&function, target(name)).unwrap().text;
        let found = simulator::run(&ptx, kernel.groups, kernel.arguments(), seed);
        if let Err(error) = found.and_then(|found| kernel.compare(&expected, &found).map_err(|error| error.to_string()))
        {
            panic!("seed {seed}, {name}: {error}\n{}", kernel.runnable_source());
        }
    }
}

fn assemble(target: Target, kernels: &[Kernel]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ptx"), gk_ptx::module(target, kernels)).unwrap();
    let mut ptxas = Command::new("ptxas");
    ptxas.args(["in.ptx", "--warning-as-error", "-O0", "--gpu-name", target.name()]).current_dir(folder.path());
    let output = ptxas.output().unwrap();
    assert!(output.status.success(), "{target}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The examples, and the traps that compile.
fn runnable_sources() -> Vec<String> {
    let list = |folder| fs::read_dir(format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = ["examples", "test_data/traps"].into_iter().flat_map(list).map(|entry| entry.unwrap().path());
    let sources =
        paths.filter(|path| path.extension() == Some("gk".as_ref())).map(|path| fs::read_to_string(path).unwrap());
    sources.filter(|source| source.contains("// run:")).collect()
}

#[test]
fn examples_and_traps_agree_with_the_interpreter() {
    for source in runnable_sources() {
        let function = lower(&source);
        let (groups, arguments) = gk::cli::run::default_launch(&mut gk::Program::new(&source), &function.name).unwrap();
        let expected = Ok(interpret(&function, groups, arguments.clone()));
        for (seed, name) in (0..).zip(TARGETS) {
            let ptx = compile(&function, target(name)).unwrap().text;
            assert_eq!(simulator::run(&ptx, groups, arguments.clone(), seed), expected, "{ptx}");
        }
    }
}

#[test]
fn every_operation_agrees_with_the_interpreter() {
    for kernel in edge_cases() {
        let differs_by_target = kernel.source.contains("wave_");
        check_against_interpreter(&kernel, &TARGETS[usize::from(!differs_by_target)..], 0);
    }
}

#[test]
fn generated_kernels_agree_with_the_interpreter() {
    for seed in seeds(40) {
        check_against_interpreter(&gk_testgen::Kernel::generate(seed), &[TARGETS[seed as usize % 2]], seed);
    }
}

#[test]
fn ptxas_takes_all_of_those() {
    if !gk_testgen::tools::require("ptxas") {
        return;
    }
    let kernels = edge_cases().into_iter().chain(seeds(20).map(gk_testgen::Kernel::generate));
    let sources = kernels.map(|kernel| kernel.source).chain(runnable_sources());
    let named = |(index, source): (usize, String)| {
        let mut function = lower(&source);
        function.name = format!("{}_{index}", function.name);
        function
    };
    let functions: Vec<_> = sources.enumerate().map(named).collect();
    for target in TARGETS.map(target) {
        assemble(target, &functions.iter().map(|function| compile(function, target).unwrap()).collect::<Vec<_>>());
    }
}

#[test]
fn ptxas_takes_any_name_on_every_target() {
    if !gk_testgen::tools::require("ptxas") {
        return;
    }
    let names =
        ["größe", "名前", "mov", "WARP_SZ", "A7", "function_name", "inlined_at", "__cuda_sm20_div_u64", "param0"];
    let source =
        |name| format!("kernel {name}(größe: &mut [u64], n: u64) {{ größe[0] = wave_max(größe[lane_id]) / n; }}");
    for &target in Target::ALL {
        assemble(target, &names.map(|name| compile(&lower(&source(name)), target).unwrap()));
    }
}

/// One lane keeps a count for its wave, and all of them read it.
const COUNTER: &str = "#[group_size(32)]
kernel counter(count: &mut [u32], seen: &mut [u32], rounds: u32) {
    for round in 0..rounds {
        let before = count[0];
        seen[round * 32 + lane_id] = before;
        if lane_id == round {
            count[0] = before + 1;
        }
    }
}";

#[test]
fn a_uniform_load_stays_uniform_beside_a_lanes_store() {
    let function = lower(COUNTER);
    let arguments = vec![Argument::Buffer(vec![0; 4]), Argument::Buffer(vec![0; 4 * 32 * 6]), Argument::Scalar(6)];
    let expected = Ok(interpret(&function, [1; 3], arguments.clone()));
    let agrees = |ptx: &str| (0..20).all(|seed| simulator::run(ptx, [1; 3], arguments.clone(), seed) == expected);
    let ptx = compile(&function, target("sm_90")).unwrap().text;
    assert!(agrees(&ptx));
    assert!(!agrees(&ptx.replace("bar.warp.sync 0xffffffff", "fence.sc.gpu")));
}

#[test]
fn the_simulator_refuses_wrong_masks() {
    let source = "#[group_size(32)] kernel k(out: &mut [u32]) { if lane_id < 8 { out[lane_id] = wave_max(lane_id); } }";
    let ptx = compile(&lower(source), target("sm_90")).unwrap().text;
    let reduction = ptx.lines().find(|line| line.contains("redux")).unwrap();
    let run_with = |mask: &str| {
        let changed = format!("{}, {mask};", reduction.rsplit_once(',').unwrap().0);
        simulator::run(&ptx.replace(reduction, &changed), [1; 3], vec![Argument::Buffer(vec![0; 32])], 0)
    };
    assert!(run_with("0xff").is_ok());
    assert!(run_with("0x1ff").unwrap_err().contains("waits for ever"));
    assert!(run_with("0x7f").unwrap_err().contains("not in the mask"));
}

#[test]
fn too_much_memory_is_an_error_with_both_numbers() {
    let with_array = |declaration: &str| {
        let source =
            format!("kernel k(out: &mut [u32]) {{ {declaration}; a[out[0]] = 1; barrier(); out[1] = a[out[2]]; }}");
        compile(&lower(&source), target("sm_90")).map(|kernel| kernel.shared_bytes).map_err(|error| error.to_string())
    };
    assert_eq!(with_array("shared a: [u32; 12288]"), Ok(49152));
    assert_eq!(
        with_array("shared a: [u32; 12289]").unwrap_err(),
        "the kernel has 49156 bytes of shared memory, but NVIDIA targets allow 49152"
    );
}
