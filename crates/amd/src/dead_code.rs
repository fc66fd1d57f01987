//! Removes instructions whose results nothing reads, chiefly those that selection absorbed into their users.

use crate::effects::{Flags, Freedom};
use crate::mir::{Instruction, Mir, UnitMap};

pub(crate) fn remove_dead_code(mir: &mut Mir) {
    let mut reads = mir.unit_map(0);
    mir.blocks.iter().flat_map(|block| &block.insts).for_each(|inst| count_reads(inst, &mut reads, 1));
    let mut is_dead = Vec::with_capacity(64);
    for block in mir.blocks.iter_mut().rev() {
        let mut live = Flags::NONE;
        for inst in block.insts.iter().rev() {
            let mut is_needed = inst.effects.freedom != Freedom::Pure || live.meets(inst.effects.writes);
            if !is_needed {
                inst.visit_writes(|register| is_needed |= register.units().any(|unit| reads[unit] > 0));
            }
            if is_needed {
                live = live.live_before(inst.effects);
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
