//! Takes each wait and each hazard fix out of gk's own code, and expects the emulator to notice.

use gk_codeobject::LoadedKernel;
use gk_emu::FaultKind;
use gk_isa::{Counter, Inst, Opcode, Target, Waits};
use gk_launch::Launch;

use crate::benchmarks::{Case, NAMES, case};
use crate::project_path;

/// Each instruction, with the index of its first word.
fn instructions(target: Target, code: &[u32]) -> Vec<(usize, gk_isa::Decoded)> {
    let at = |word| gk_isa::decode(target, code, word).ok().map(|decoded| (word, decoded));
    std::iter::successors(at(0), |(word, decoded)| at(word + decoded.words)).collect()
}

/// Without the one-word instruction at `removed`.
fn without(target: Target, code: &[u32], removed: usize) -> Vec<u32> {
    let moved = |word: usize| (word - usize::from(word > removed)) as i16;
    let mut mutant = code.to_vec();
    for (word, decoded) in instructions(target, code) {
        if let Some(label) = decoded.inst.label() {
            gk_isa::set_branch_distance(&mut mutant[word], moved(label.0 as usize / 4) - moved(word) - 1);
        }
    }
    mutant.remove(removed);
    mutant
}

/// A copy for each conditional branch, in which that one goes the other way.
fn detours(target: Target, code: &[u32]) -> Vec<Vec<u32>> {
    use Opcode::*;
    let opposites = [[SCbranchScc0, SCbranchScc1], [SCbranchVccz, SCbranchVccnz], [SCbranchExecz, SCbranchExecnz]];
    let detour = |(word, decoded): (usize, gk_isa::Decoded)| {
        let pair = opposites.iter().find(|pair| pair.contains(&decoded.inst.opcode))?;
        let opposite = Inst { opcode: pair[usize::from(pair[0] == decoded.inst.opcode)], ..decoded.inst };
        let (mut encoded, mut copy) = (Vec::new(), code.to_vec());
        gk_isa::encode(target, &opposite, &mut encoded).unwrap();
        gk_isa::set_branch_distance(&mut encoded[0], code[word] as i16);
        copy[word] = encoded[0];
        Some(copy)
    };
    instructions(target, code).into_iter().filter_map(detour).collect()
}

/// Whether one group, running `code` in place of the kernel's, is stopped for a missing wait or a hazard.
fn is_refused(loaded: &LoadedKernel, case: &Case, code: &[u32]) -> bool {
    let (mut loaded, mut arguments) = (loaded.clone(), case.arguments.clone());
    loaded.kernel.code = code.to_vec();
    let mut launch = Launch { step_limit: 1_000_000, ..Launch::new([1; 3], &mut arguments) };
    gk_emu::run(&loaded, &[], case.group_size, &mut launch).is_err_and(|fault| {
        matches!(fault.kind, FaultKind::NotAwaited { .. } | FaultKind::PendingAtBarrier { .. } | FaultKind::Hazard(_))
    })
}

/// The same, where up to `depth` branches may go the other way: some waits serve paths that the inputs do not take.
fn is_refused_on_some_path(loaded: &LoadedKernel, case: &Case, code: &[u32], depth: u32) -> bool {
    match depth {
        0 => is_refused(loaded, case, code),
        _ => detours(loaded.target, code).iter().any(|code| is_refused_on_some_path(loaded, case, code, depth - 1)),
    }
}

/// Removes each instruction that `is_tried`. Gives how many of those the emulator noticed, and the others.
fn mutate(is_tried: impl Fn(Target, &Inst) -> bool, detours: u32) -> (usize, Vec<String>) {
    let (mut noticed, mut survivors) = (0, Vec::new());
    for (index, name) in NAMES.into_iter().enumerate() {
        let source = std::fs::read_to_string(project_path(&format!("bench/kernels/{name}.gk"))).unwrap();
        for target in Target::principal().skip(index % 3).step_by(3) {
            let options = gk::Options {
                target: gk::Target::new(target.name(), Some(target.lanes())).unwrap(),
                ..Default::default()
            };
            let loaded = gk_codeobject::load(&gk::compile(&source, &options).unwrap().code).unwrap().kernels.remove(0);
            let (case, code) = (case(name, target.lanes()), &loaded.kernel.code);
            assert!(!is_refused(&loaded, &case, code), "{name} on {target}");
            for (word, decoded) in instructions(target, code).iter().filter(|(_, it)| is_tried(target, &it.inst)) {
                let mutant = without(target, code, *word);
                if (0..=detours).any(|depth| is_refused_on_some_path(&loaded, &case, &mutant, depth)) {
                    noticed += 1;
                } else {
                    survivors.push(format!("{name} on {target}, at {:#x}: {}", 4 * word, decoded.inst.display(target)));
                }
            }
        }
    }
    (noticed, survivors)
}

#[test]
fn every_removed_wait_for_a_load_is_noticed() {
    let waits_for_loads = |target, inst: &Inst| {
        [Counter::Load, Counter::Shared, Counter::Scalar].iter().any(|&it| Waits::of(target, inst).get(it).is_some())
    };
    let (noticed, survivors) = mutate(waits_for_loads, 2);
    assert!(noticed > 0 && survivors.is_empty(), "{}", survivors.join("\n"));
}

/// Not all are: gk also keeps rules that only one of LLVM and Mesa has, which the emulator cannot demand.
#[test]
fn removed_hazard_fixes_are_noticed() {
    let (noticed, survivors) = mutate(|_, inst| matches!(inst.opcode, Opcode::SNop | Opcode::SWaitcntDepctr), 0);
    assert!(noticed > 4 * survivors.len(), "{noticed} were noticed, but not:\n{}", survivors.join("\n"));
}
