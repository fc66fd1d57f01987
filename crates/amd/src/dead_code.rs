//! Removes instructions whose results nothing reads, chiefly those that selection absorbed into their users.

use gk_isa::{Class, Reg, Traits};

use crate::mir::{Inst, Instruction, Mir, Operand, Role};

/// Whether a later instruction of the block reads them. Neither is ever live between blocks.
#[derive(Default)]
struct Flags {
    scc: bool,
    vcc: bool,
}

pub(crate) fn remove_dead_code(mir: &mut Mir) {
    let mut reads = mir.unit_map(0u32);
    for inst in mir.blocks.iter().flat_map(|block| &block.insts) {
        inst.visit_registers(|register, role| {
            register.units().for_each(|unit| reads[unit] += u32::from(role == Role::Read))
        });
    }
    let mut is_dead = Vec::new();
    for block in mir.blocks.iter_mut().rev() {
        let mut flags = Flags::default();
        for inst in block.insts.iter().rev() {
            let mut is_needed = inst.machine().is_some_and(|inst| flags.need(inst));
            inst.visit_registers(|register, role| {
                is_needed |= role != Role::Read && register.units().any(|unit| reads[unit] > 0)
            });
            if is_needed {
                flags.pass(inst);
            } else {
                inst.visit_registers(|register, role| {
                    register.units().for_each(|unit| reads[unit] -= u32::from(role == Role::Read))
                });
            }
            is_dead.push(!is_needed);
        }
        block.insts.retain(|_| is_dead.pop() == Some(false));
    }
}

fn is_vcc(operand: &Operand) -> bool {
    matches!(operand, Operand::Fixed(register) if register.overlaps(Reg::VCC))
}

impl Flags {
    /// Whether the instruction matters for any reason but its virtual results.
    fn need(&self, inst: &Inst) -> bool {
        let info = inst.opcode.info();
        let writes_fixed = |def: &Operand| {
            if is_vcc(def) { self.vcc } else { matches!(def, Operand::Fixed(register) if *register != Reg::NULL) }
        };
        !(info.class.is_valu() || matches!(info.class, Class::Salu | Class::Smem))
            || info.has(Traits::WRITES_EXEC)
            || (self.scc && info.has(Traits::WRITES_SCC))
            || inst.defs.iter().any(writes_fixed)
    }

    fn pass(&mut self, inst: &Instruction) {
        let Some(inst) = inst.machine() else { return };
        let info = inst.opcode.info();
        self.scc = info.has(Traits::READS_SCC) || (self.scc && !info.has(Traits::WRITES_SCC));
        self.vcc =
            info.has(Traits::READS_VCC) || inst.srcs.iter().any(is_vcc) || (self.vcc && !inst.defs.iter().any(is_vcc));
    }
}
