//! Turns a decoded instruction into what [`Execution`](crate::execute::Execution) runs, settling all that does not
//! depend on the values in registers.

mod access;
mod alu;
mod exchange;

use gk_isa::{Class, Counter, Inst, Opcode, Operand, Reg, Target, Waits};

use crate::coherence::Route;
use crate::execute::{Effect, Exit};
use crate::fault::FaultKind;
use crate::memory::Region;
use crate::mode::Mode;
use crate::registers::Scalar;

type Result<T> = std::result::Result<T, FaultKind>;

pub(crate) enum Prepared {
    Nothing,
    Effect(Effect),
    Exit(Exit),
}

pub(crate) struct Preparer {
    pub(crate) target: Target,
    pub(crate) mode: Mode,
    /// Between `s_set_gpr_idx_on` and `s_set_gpr_idx_off`, a bit for each operand that M0 is added to.
    pub(crate) indexed_operands: Option<u64>,
}

impl Preparer {
    /// `dual` is the instruction that issues with `inst`, and `next_address` that of the one after them.
    pub(crate) fn prepare(&mut self, inst: &Inst, dual: Option<&Inst>, next_address: u64) -> Result<Prepared> {
        use Opcode::*;
        let class = inst.opcode.class();
        if let Class::Branch | Class::Barrier | Class::End = class {
            return self.exit(inst).map(Prepared::Exit);
        }
        let set_mode = |mask, value| scalar(value).map(|value| Prepared::Exit(Exit::SetMode { mask, value }));
        let effect = match inst.opcode {
            _ if Waits::of(self.target, inst).get(Counter::Store) == Some(0) => Effect::StoresFinished,
            _ if matches!(class, Class::Wait | Class::Hint) => return Ok(Prepared::Nothing),
            SDcacheInv => Effect::Invalidate(Route::Scalar),
            BufferGl0Inv | GlobalInv | BufferWbinvl1 | BufferWbinvl1Vol | BufferInv => {
                Effect::Invalidate(Route::Cached)
            }
            VNop | SSleep | SSetprio => return Ok(Prepared::Nothing),
            _ if class == Class::Cache => return Ok(Prepared::Nothing),

            SRoundMode => return set_mode(Mode::ROUNDING, inst.srcs[0]),
            SDenormMode => return set_mode(Mode::DENORMALS, inst.srcs[0]),
            SSetregB32 | SSetregImm32B32 => match self.hardware_register(inst.srcs[0])? {
                (None, mask) => return set_mode(mask, inst.srcs[1]),
                (Some(reg), mask) => Effect::SetField { reg, mask, value: scalar(inst.srcs[1])? },
            },
            SGetregB32 => match self.hardware_register(inst.srcs[0])? {
                (None, mask) => {
                    self.alu(&Inst::new(SMovB32, &inst.defs, &[Operand::Const(self.mode.field(mask).into())]), None)?
                }
                (Some(_), _) => return Err(FaultKind::Unsupported("reading this hardware register")),
            },
            SGetpcB64 => self.alu(&Inst::new(SMovB64, &inst.defs, &[Operand::Const(next_address)]), None)?,

            SSetGprIdxOn => {
                self.indexed_operands = inst.srcs[1].constant();
                Effect::SetField { reg: Reg::M0, mask: u32::MAX, value: scalar(inst.srcs[0])? }
            }
            SSetGprIdxOff => {
                self.indexed_operands = None;
                return Ok(Prepared::Nothing);
            }
            SMovrelsB32 | SMovrelsB64 | VMovrelsB32 => indexed_move(inst, true, false, u32::MAX)?,
            SMovreldB32 | SMovreldB64 | VMovreldB32 => indexed_move(inst, false, true, u32::MAX)?,
            _ if let Some(operands) = self.indexed_operands.filter(|_| class.is_valu()) => {
                if inst.opcode != VMovB32 {
                    return Err(FaultKind::Unsupported("register indexing on anything but a move"));
                }
                indexed_move(inst, operands & 1 != 0 && inst.srcs[0].is_vgpr(), operands & 8 != 0, 0xff)?
            }

            _ if let Some(effect) = self.exchange(inst)? => effect,
            _ if class.is_memory() => Effect::Access(self.access(inst)?),
            _ => self.alu(inst, dual)?,
        };
        Ok(Prepared::Effect(effect))
    }

    fn exit(&self, inst: &Inst) -> Result<Exit> {
        use Opcode::*;
        let branch = |tested, if_zero| Exit::Branch { to: inst.label().map_or(0, |label| label.0), tested, if_zero };
        Ok(match inst.opcode {
            _ if self.indexed_operands.is_some() => {
                return Err(FaultKind::Unsupported("register indexing across a branch"));
            }
            SBranch => branch(Scalar::constant(0), true),
            SCbranchScc0 | SCbranchScc1 => branch(Scalar::of(Reg::SCC), inst.opcode == SCbranchScc0),
            SCbranchVccz | SCbranchVccnz => branch(Scalar::of(self.target.vcc()), inst.opcode == SCbranchVccz),
            SCbranchExecz | SCbranchExecnz => branch(Scalar::of(self.target.exec()), inst.opcode == SCbranchExecz),
            SSetpcB64 => Exit::Indirect(scalar(inst.srcs[0])?),
            SBarrier => Exit::Barrier { arrives: true, waits: true },
            SBarrierSignal => Exit::Barrier { arrives: true, waits: false },
            SBarrierWait => Exit::Barrier { arrives: false, waits: true },
            SEndpgm => Exit::End,
            STrap | SCodeEnd => Exit::Trap,
            _ => return Err(FaultKind::Unsupported("this instruction")),
        })
    }

    /// The register, where `None` is MODE, and the mask of the bits that are meant.
    fn hardware_register(&self, operand: Operand) -> Result<(Option<Reg>, u32)> {
        let fields = operand.constant().unwrap_or(0) as u32;
        let (id, offset, size) = (fields & 63, fields >> 6 & 31, (fields >> 11 & 31) + 1);
        let reg = match id {
            1 => None,
            20 | 21 if self.target.major() == 10 => Some(Reg::FLAT_SCRATCH.part(id as u8 - 20, 1)),
            _ => return Err(FaultKind::Unsupported("this hardware register")),
        };
        Ok((reg, u32::MAX >> (32 - size) << offset))
    }
}

fn indexed_move(inst: &Inst, indexes_source: bool, indexes_result: bool, index_mask: u32) -> Result<Effect> {
    Ok(Effect::IndexedMove {
        to: register(inst.defs[0])?,
        from: inst.srcs[0],
        indexes_source,
        indexes_result,
        index_mask: index_mask.into(),
    })
}

const ODD_OPERAND: FaultKind = FaultKind::Unsupported("such an operand of this instruction");

/// An absent operand counts as zero.
fn scalar(operand: Operand) -> Result<Scalar> {
    let Some(reg) = operand.reg() else { return Ok(Scalar::constant(operand.constant().unwrap_or(0))) };
    Ok(match reg.part(0, 1) {
        Reg::NULL => Scalar::constant(0),
        Reg::SHARED_BASE => Scalar::constant(Region::Shared.middle()),
        Reg::PRIVATE_BASE => Scalar::constant(Region::Private.middle()),
        Reg::SCC => Scalar::of(Reg::SCC),
        _ if reg.is_vgpr() => return Err(ODD_OPERAND),
        _ => Scalar::of(reg),
    })
}

/// `None` where the result is dropped.
fn result(operand: Operand) -> Option<Reg> {
    operand.reg().filter(|reg| reg.number != Reg::NULL.number)
}

fn register(operand: Operand) -> Result<Reg> {
    result(operand).ok_or(ODD_OPERAND)
}

fn vector(operand: Operand) -> Result<Reg> {
    operand.reg().filter(|reg| reg.is_vgpr()).ok_or(ODD_OPERAND)
}
