//! The numbers in the model of cycles. `docs/emulator.md` has the same, as a table.

use gk_isa::{Action, Class, Inst, Opcode, Target, Type};

/// To fetch instructions from the new place.
pub(crate) const TAKEN_BRANCH_CYCLES: u64 = 16;

const SCALAR_MEMORY_LATENCY: u32 = 40;
const SHARED_MEMORY_LATENCY: u32 = 40;
const VECTOR_MEMORY_LATENCY: u32 = 320;

pub(super) struct Cost {
    /// Until the wave can issue again.
    pub(super) issue: u32,
    /// From the start of issue until the result can be used.
    pub(super) latency: u32,
}

pub(super) fn of(target: Target, inst: &Inst) -> Cost {
    let class = inst.opcode.class();
    // Before gfx10 a wave issues every fourth cycle, which hides the latency of arithmetic.
    let (scalar, vector, scalar_depth, vector_depth) =
        if target.major() < 10 { (4, 4, 0, 0) } else { (1, target.lanes() / 32, 1, 4) };
    let arithmetic = |passes: u32| Cost { issue: passes * vector, latency: passes * vector + vector_depth };
    let access = |latency| Cost { issue: vector * words_moved(target, inst.opcode), latency };
    match class {
        _ if inst.opcode == Opcode::SNop => {
            Cost { issue: scalar * (inst.srcs[0].constant().unwrap_or(0) as u32 % 16 + 1), latency: 0 }
        }
        Class::Wait | Class::Hint => Cost { issue: 0, latency: 0 },
        Class::Salu | Class::Branch | Class::Barrier | Class::End | Class::Cache => {
            Cost { issue: scalar, latency: scalar + scalar_depth }
        }
        Class::Valu if has_wide_integers(inst.opcode) => arithmetic(2),
        Class::Valu => arithmetic(1),
        Class::Multiply => arithmetic(4),
        Class::Double => arithmetic(double_passes(target)),
        Class::Transcendental if inst.opcode.info().srcs()[0].ty == Type::F64 => {
            arithmetic(double_passes(target).max(4))
        }
        Class::Transcendental => arithmetic(4),
        Class::Smem => Cost { issue: scalar, latency: SCALAR_MEMORY_LATENCY },
        Class::Shared => access(SHARED_MEMORY_LATENCY),
        Class::Flat | Class::Global | Class::Scratch | Class::Buffer => access(VECTOR_MEMORY_LATENCY),
    }
}

/// Only the processors made for computing run `f64` at the full rate.
fn double_passes(target: Target) -> u32 {
    if target.has_unified_vgprs() { 1 } else { 16 }
}

fn has_wide_integers(opcode: Opcode) -> bool {
    opcode.info().srcs().iter().any(|slot| matches!(slot.ty, Type::I64 | Type::U64))
}

/// For each lane.
fn words_moved(target: Target, opcode: Opcode) -> u32 {
    match opcode.action() {
        Action::Load(ty) | Action::Store(ty) | Action::Atomic(_, ty) => ty.width(target).into(),
        Action::LoadPair(ty, _) | Action::StorePair(ty, _) => 2 * u32::from(ty.width(target)),
        _ => 1,
    }
}
