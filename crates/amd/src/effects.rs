//! What an instruction does apart from reading and writing virtual registers.

use gk_isa::{Class, Reg, Traits};

use crate::mir::{Inst, Kind, Operand};

/// A set of SCC and VCC. They carry an answer from one instruction to another nearby, and are never live between blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Flags(u8);

impl Flags {
    pub const NONE: Flags = Flags(0);

    fn new(scc: bool, vcc: bool) -> Self {
        Flags(u8::from(scc) | u8::from(vcc) << 1)
    }

    pub fn meets(self, other: Flags) -> bool {
        self.0 & other.0 != 0
    }

    /// Those that are live before an instruction, if these are live after it.
    pub fn live_before(self, effects: Effects) -> Flags {
        Flags(effects.reads.0 | (self.0 & !effects.writes.0))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Effects {
    pub reads: Flags,
    pub writes: Flags,
    pub freedom: Freedom,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freedom {
    /// It may move, and may go if its results are unused.
    Pure,
    /// It may move, in order with the other accesses to its memory.
    Access,
    /// It changes exec or another physical register, or steers or holds up the wave.
    Fixed,
}

impl Effects {
    #[inline]
    pub fn of(kind: &Kind) -> Self {
        let pure = |writes| Effects { reads: Flags::NONE, writes, freedom: Freedom::Pure };
        match kind {
            Kind::Machine(inst) => Effects::of_machine(inst),
            Kind::Copy { .. } | Kind::Indexed(_) => pure(Flags::NONE),
            Kind::Wave(_) => pure(Flags::new(true, true)),
        }
    }

    fn of_machine(inst: &Inst) -> Self {
        let info = inst.opcode.info();
        let is_vcc =
            |operand: &Operand| matches!(operand, Operand::Fixed(register) if register.number == Reg::VCC.number);
        let is_state =
            |def: &Operand| matches!(def, Operand::Fixed(register) if *register != Reg::NULL) && !is_vcc(def);
        let freedom = match info.class {
            _ if info.has(Traits::WRITES_EXEC) || is_state(&inst.defs[0]) => Freedom::Fixed,
            Class::Salu | Class::Smem => Freedom::Pure,
            class if class.is_valu() => Freedom::Pure,
            class if class.is_memory() => Freedom::Access,
            _ => Freedom::Fixed,
        };
        Effects {
            reads: Flags::new(info.has(Traits::READS_SCC), info.has(Traits::READS_VCC) || inst.srcs.iter().any(is_vcc)),
            writes: Flags::new(info.has(Traits::WRITES_SCC), inst.defs.iter().any(is_vcc)),
            freedom,
        }
    }
}
