//! Removes instructions whose results nothing reads, chiefly those that selection absorbed into their users.

use gk_isa::Class;

use crate::flags::{Flags, changes_wave_state};
use crate::mir::{Instruction, Mir, UnitMap};

pub(crate) fn remove_dead_code(mir: &mut Mir) {
    let mut reads = mir.unit_map(0);
    mir.blocks.iter().flat_map(|block| &block.insts).for_each(|inst| count_reads(inst, &mut reads, 1));
    let mut is_dead = Vec::with_capacity(64);
    for block in mir.blocks.iter_mut().rev() {
        let mut live = Flags::NONE;
        for inst in block.insts.iter().rev() {
            let mut is_read = false;
            inst.visit_writes(|register| is_read |= register.units().any(|unit| reads[unit] > 0));
            let is_needed = is_read || has_effect(inst) || live.meets(Flags::written_by(inst));
            if is_needed {
                live = live.live_before(inst);
            } else {
                count_reads(inst, &mut reads, -1);
            }
            is_dead.push(!is_needed);
        }
        block.insts.retain(|_| is_dead.pop() == Some(false));
    }
}

fn count_reads(inst: &Instruction, reads: &mut UnitMap<i32>, change: i32) {
    inst.visit_reads(|register| register.units().for_each(|unit| reads[unit] += change));
}

fn has_effect(inst: &Instruction) -> bool {
    inst.machine().is_some_and(|inst| {
        let class = inst.opcode.class();
        !(class.is_valu() || matches!(class, Class::Salu | Class::Smem)) || changes_wave_state(inst)
    })
}
