//! Runs clang's code for `test_data/emu/cases.hip`, and compares it with the same source built for the host.

use std::process::Command;

use gk_isa::Target;
use gk_launch::Argument;

use crate::{clang, project_path, run};

const THREADS: usize = 256;
/// By default, clang flushes denormals on gfx7 and gfx8.
const FLAGS: [&str; 2] = ["-fno-gpu-flush-denormals-to-zero", "-fno-strict-aliasing"];

fn bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Random bits, mixed with the edges of each integer and float type.
fn operand(random: &mut fastrand::Rng) -> u64 {
    let mut edge = |bits: u32, fraction_bits: u32| {
        let (most, fractions) = ((1 << (bits - fraction_bits - 1)) - 1, (1 << fraction_bits) - 1);
        let exponent = [0, 0, 1, most / 2, most / 2 + 1, most - 1, most, random.u64(..=most)][random.usize(..8)];
        let fraction = [0, 0, 1, fractions, random.u64(..=fractions), random.u64(..=fractions)][random.usize(..6)];
        random.u64(..2) << (bits - 1) | exponent << fraction_bits | fraction
    };
    let edges = [edge(64, 52), edge(32, 23) << 32 | edge(32, 23), edge(16, 10) * 0x1_0001];
    [edges[0], edges[1], edges[2], random.u64(..), random.u64(..), random.u64(..) >> random.u32(..64)]
        [random.usize(..6)]
}

/// Lines of a case's name, a wave size, and the words that it leaves.
fn host_answers(input: &[u8]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (program, input_file) = (folder.path().join("cases"), folder.path().join("input"));
    let flags = "-x c++ -O1 -w -ffp-contract=off -fno-strict-aliasing -nostdlib++ -lm -o".split(' ');
    clang::succeed(Command::new(clang::CLANG).args(flags).arg(&program).arg(project_path("test_data/emu/cases.hip")));
    std::fs::write(&input_file, input).unwrap();
    String::from_utf8(clang::succeed(Command::new(program).stdin(std::fs::File::open(input_file).unwrap()))).unwrap()
}

#[test]
fn agree_with_the_host() {
    if !clang::is_installed() {
        return;
    }
    let mut random = fastrand::Rng::with_seed(1);
    let operands: Vec<_> = (0..3 * THREADS).map(|_| operand(&mut random)).collect();
    let answers = host_answers(&bytes(&operands));
    let mut failures = Vec::new();
    // These take clang seconds each, so processors with two wave sizes take turns at them.
    let is_chosen = |target: &Target| {
        target.major() < 10 || (target.lanes() == 64) == matches!(target.name(), "gfx1030" | "gfx1200")
    };
    for target in Target::principal().filter(is_chosen) {
        let strategy = if target.dpp().is_some() { "DPP" } else { "Iterative" };
        let object = clang::compile(&project_path("test_data/emu/cases.hip"), target, strategy, &FLAGS);
        for name in object.kernels.iter().map(|loaded| &loaded.kernel.name) {
            let line = answers.lines().find_map(|line| line.strip_prefix(&format!("{name} {} ", target.lanes())));
            let expected: Vec<u64> = line.unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
            let mut arguments = [vec![0; 8 * expected.len()], bytes(&operands)].map(Argument::Buffer);
            let outcome = run(&object, name, [1; 3], [THREADS as u32, 1, 1], &mut arguments);
            let found = arguments[0].bytes().as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
            match (outcome, found.zip(expected).position(|(found, expected)| found != expected)) {
                (Err(fault), _) => failures.push(format!("{name} on {target}: {fault}")),
                (Ok(_), Some(index)) => {
                    let inputs: Vec<_> = operands.iter().skip(index).step_by(THREADS).collect();
                    failures.push(format!("{name} on {target}: word {index} is wrong, with the operands {inputs:x?}"));
                }
                (Ok(_), None) => {}
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
