//! Describes a target to the atomic optimizer.

use gk_atomics::{Costs, Instructions, Machine, Occupancy, Support};
use gk_isa::{Class, Opcode, Target};
use gk_ssa::{AtomicOp, BinaryOp, Type};

use crate::select::{atomic_action, global_class};

/// The instructions of a reduction by DPP at 32 lanes, and of each lane's turn in one by a loop.
const DPP_REDUCTION: u32 = 10;
const LOOP_STEP: u32 = 6;

pub fn machine(target: Target) -> Machine {
    let mut global = instructions(target, global_class(target));
    if target.global_f32_add_flushes() {
        global.add_f32 = Support::FlushesDenormals;
    }
    let reduction =
        if target.dpp().is_some() { DPP_REDUCTION + target.lanes() / 64 * 2 } else { LOOP_STEP * target.lanes() };
    Machine {
        wave_size: target.lanes(),
        global,
        shared: instructions(target, Class::Shared),
        // Waits and cache controls act on a whole wave.
        orders_whole_wave: true,
        occupancy: Occupancy {
            waves: target.waves_per_unit(),
            groups: target.barriers_per_unit(),
            shared_bytes: target.shared_bytes_per_unit(),
            shared_bytes_per_group: Target::SHARED_BYTES,
            shared_granule: Target::SHARED_GRANULE,
            registers: target.vgprs_for_occupancy(target.max_occupancy()),
        },
        costs: Costs { reduction, contended_global: 4, contended_shared: 1 },
    }
}

fn instructions(target: Target, class: Class) -> Instructions {
    let support = |op, ty| {
        let opcode = atomic_action(op, ty).and_then(|action| Opcode::memory(class, action, true));
        if opcode.is_some_and(|opcode| target.has(opcode)) { Support::Native } else { Support::Missing }
    };
    let update = |operator, ty| support(AtomicOp::Update(operator), ty);
    Instructions {
        add_f32: update(BinaryOp::FAdd, Type::F32),
        add_f64: update(BinaryOp::FAdd, Type::F64),
        min_max_f32: update(BinaryOp::FMin, Type::F32),
        min_max_f64: update(BinaryOp::FMin, Type::F64),
        integer_sub: update(BinaryOp::Sub, Type::I64),
        inc_dec_64: support(AtomicOp::Inc, Type::I64),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    /// From gfx803 on, LLVM 22 picks the same instructions; on gfx90a the `f32` add only when it may ignore denormals.
    #[test]
    fn float_atomics_by_generation() {
        let rows = Target::principal().filter(|target| target.lanes() == 64).map(|target| {
            let Machine { global, shared, .. } = machine(target);
            let row = |it: Instructions| format!("{:?}", [it.add_f32, it.add_f64, it.min_max_f32, it.min_max_f64]);
            format!("{} global {} shared {}\n", target.name(), row(global), row(shared))
        });
        expect![[r#"
            gfx700 global [Missing, Missing, Native, Native] shared [Missing, Missing, Native, Native]
            gfx803 global [Missing, Missing, Missing, Missing] shared [Native, Missing, Native, Native]
            gfx900 global [Missing, Missing, Missing, Missing] shared [Native, Missing, Native, Native]
            gfx90a global [FlushesDenormals, Native, Missing, Native] shared [Native, Native, Native, Native]
            gfx942 global [Native, Native, Missing, Native] shared [Native, Native, Native, Native]
            gfx1010 global [Missing, Missing, Native, Native] shared [Native, Missing, Native, Native]
            gfx1030 global [Missing, Missing, Native, Native] shared [Native, Missing, Native, Native]
            gfx1100 global [Native, Missing, Native, Missing] shared [Native, Missing, Native, Native]
            gfx1200 global [Native, Missing, Native, Missing] shared [Native, Missing, Native, Native]
        "#]]
        .assert_eq(&rows.collect::<String>());
    }
}
