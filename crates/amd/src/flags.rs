//! SCC and VCC, which carry an answer from one instruction to another nearby, and are never live between blocks.

use gk_isa::{Reg, Traits};

use crate::mir::{Inst, Instruction, Kind, Operand};

/// A set of the two.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    scc: bool,
    vcc: bool,
}

fn is_vcc(operand: &Operand) -> bool {
    matches!(operand, Operand::Fixed(register) if register.overlaps(Reg::VCC))
}

impl Flags {
    pub const NONE: Flags = Flags { scc: false, vcc: false };

    pub fn written_by(inst: &Instruction) -> Flags {
        match inst.machine() {
            Some(inst) => Flags { scc: inst.opcode.info().has(Traits::WRITES_SCC), vcc: inst.defs.iter().any(is_vcc) },
            None if matches!(inst.kind, Kind::Wave(_)) => Flags { scc: true, vcc: true },
            None => Flags::NONE,
        }
    }

    pub fn meets(self, other: Flags) -> bool {
        (self.scc && other.scc) || (self.vcc && other.vcc)
    }

    /// Those that are live before the instruction, if these are live after it.
    pub fn live_before(self, inst: &Instruction) -> Flags {
        let (Some(machine), written) = (inst.machine(), Flags::written_by(inst)) else { return self };
        let info = machine.opcode.info();
        Flags {
            scc: info.has(Traits::READS_SCC) || (self.scc && !written.scc),
            vcc: info.has(Traits::READS_VCC) || machine.srcs.iter().any(is_vcc) || (self.vcc && !written.vcc),
        }
    }
}

/// Whether it changes exec, or another physical register that is not a flag.
pub(crate) fn changes_wave_state(inst: &Inst) -> bool {
    let is_state = |def: &Operand| matches!(def, Operand::Fixed(register) if *register != Reg::NULL) && !is_vcc(def);
    inst.opcode.info().has(Traits::WRITES_EXEC) || inst.defs.iter().any(is_state)
}
