//! The encoder, decoder and printer, against each other and against LLVM's assembler.

use std::process::Command;

use fastrand::Rng;
use gk_isa::*;

use crate::samples::samples;

/// The principal targets, and one of each generation that they leave out.
fn targets() -> impl Iterator<Item = Target> {
    Target::principal().chain(["gfx906", "gfx1151"].map(|name| Target::new(name, None).unwrap()))
}

/// Samples of every row that the target has, each with the form that it is encoded in.
fn every_row(target: Target) -> Vec<Inst> {
    let rng = &mut Rng::with_seed(target.generation() as u64);
    let mut all = Vec::new();
    for &opcode in Opcode::ALL.iter().filter(|&&opcode| target.has(opcode)) {
        let has_dpp_samples = matches!(opcode, Opcode::VMovB32 | Opcode::VAddF32 | Opcode::VAddcCoU32);
        let found = samples(rng, target, opcode, if has_dpp_samples { 100 } else { 4 });
        assert!(!found.is_empty(), "no legal {opcode:?} on {target}");
        // The first keeps its opcode, so that no row escapes by being shortened.
        for (index, mut inst) in found.into_iter().enumerate() {
            if index > 0 {
                inst.shorten(target);
            } else if opcode.class().is_valu() {
                inst.mods.form = decode(target, &encoded(target, &inst), 0).unwrap().inst.mods.form;
            }
            all.push(inst);
        }
    }
    all
}

fn encoded(target: Target, inst: &Inst) -> Vec<u32> {
    let mut words = Vec::new();
    encode(target, inst, &mut words).unwrap_or_else(|why| panic!("{target}: {}: {why}", inst.display(target)));
    words
}

fn pairs(target: Target) -> Vec<([Inst; 2], Vec<u32>)> {
    let rng = &mut Rng::with_seed(1);
    let short = |mut inst: Inst| {
        inst.shorten(target);
        inst.can_be_dual().then_some(inst)
    };
    let opcodes =
        Opcode::ALL.iter().filter(|opcode| matches!(opcode.format(target), Some(Format::Vop1 | Format::Vop2)));
    let halves: Vec<Inst> = opcodes.flat_map(|&opcode| samples(rng, target, opcode, 30)).filter_map(short).collect();
    let pair = |_| {
        let [mut x, mut y] = [(); 2].map(|()| halves[rng.usize(..halves.len())]);
        (x.mods.form, y.mods.form) = (Form::DualX, Form::DualY);
        let mut words = Vec::new();
        can_pair(target, &x, &y).then(|| encode_pair(target, &x, &y, &mut words).unwrap()).map(|()| ([x, y], words))
    };
    (0..2000).filter_map(pair).collect()
}

fn assert_llvm_agrees(target: Target, cases: &[(String, Vec<u32>)]) {
    let source = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&source, cases.iter().map(|(text, _)| format!("{text}\n")).collect::<String>()).unwrap();
    let output = Command::new("llvm-mc-22")
        .args(["-triple=amdgcn-amd-amdhsa", "-show-encoding", &format!("-mcpu={}", target.name())])
        .arg(format!("-mattr=+wavefrontsize{}", target.lanes()))
        .arg(source.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{target}: {}", String::from_utf8_lossy(&output.stderr));
    let listing = String::from_utf8(output.stdout).unwrap();
    let encodings: Vec<_> =
        listing.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']')).collect();
    assert_eq!(encodings.len(), cases.len());
    let mut differences = String::new();
    for ((text, words), theirs) in cases.iter().zip(encodings) {
        let ours: Vec<_> =
            words.iter().flat_map(|word| word.to_le_bytes()).map(|byte| format!("{byte:#04x}")).collect();
        // `A` stands for a byte of a branch's distance.
        if ours.join(",") != theirs.replace('A', "0x00") {
            differences += &format!("{text}\n  gk   {}\n  LLVM {theirs}\n", ours.join(","));
        }
    }
    assert!(differences.is_empty(), "{target}:\n{differences}");
}

#[test]
fn every_row_decodes_to_itself() {
    for target in targets() {
        for inst in every_row(target) {
            let mut words = encoded(target, &inst);
            if inst.label().is_some() {
                set_branch_distance(&mut words[0], -1);
            }
            let expected = Decoded { inst, dual: None, words: words.len() };
            assert_eq!(decode(target, &words, 0), Ok(expected), "{target}: {}", inst.display(target));
        }
    }
}

#[test]
fn every_row_assembles_as_in_llvm() {
    if !gk_testgen::tools::require("llvm-mc-22") {
        return;
    }
    for target in targets() {
        let case = |inst: &Inst| (inst.display(target).to_string(), encoded(target, inst));
        assert_llvm_agrees(target, &every_row(target).iter().map(case).collect::<Vec<_>>());
    }
}

#[test]
fn pairs_decode_to_themselves_and_assemble_as_in_llvm() {
    for target in Target::principal().filter(|target| target.has_dual_issue()) {
        let mut cases = Vec::new();
        for ([x, y], words) in pairs(target) {
            assert_eq!(decode(target, &words, 0), Ok(Decoded { inst: x, dual: Some(y), words: words.len() }));
            cases.push((format!("{} :: {}", x.display(target), y.display(target)), words));
        }
        assert!(cases.len() > 100);
        if gk_testgen::tools::require("llvm-mc-22") {
            assert_llvm_agrees(target, &cases);
        }
    }
}

#[test]
fn damaged_instructions_decode_or_are_refused() {
    let rng = &mut Rng::with_seed(2);
    for target in targets() {
        for inst in every_row(target) {
            let mut words = encoded(target, &inst);
            words.push(rng.u32(..));
            for _ in 0..3 {
                let at = rng.usize(..words.len());
                words[at] ^= 1 << rng.u32(..32) | 1 << rng.u32(..32);
                let code = &words[..rng.usize(1..=words.len())];
                if let Ok(decoded) = decode(target, code, 0) {
                    assert!(decoded.words <= code.len());
                    assert!(!decoded.inst.display(target).to_string().is_empty());
                }
            }
        }
    }
}
