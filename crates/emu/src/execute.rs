//! Runs prepared steps on one wave.

pub(crate) mod access;
pub(crate) mod alu;
pub(crate) mod exchange;
pub(crate) mod operand;
pub(crate) mod transfer;

use gk_isa::{Operand, Reg, Target};
use gk_launch::{Stats, Turn, lanes};

use crate::coherence::{Coherence, Route};
use crate::fault::{FaultKind, Result, Sink};
use crate::memory::{Memory, Region};
use crate::mode::Mode;
use crate::registers::{FIRST_VGPR, Registers, Scalar};
use crate::undefined::Footprint;
use access::Access;
use alu::{ScalarOp, VectorOp, Workspace};
use exchange::Exchange;

/// What an instruction costs, in the steps of the run-length limit, when it is run in trials.
const TRIAL_STEPS: u64 = 200;

/// Arithmetic: it changes only registers, and cannot fail.
pub(crate) enum Compute {
    Scalar(ScalarOp),
    Vector(VectorOp),
    Exchange(Exchange),
}

impl Compute {
    #[inline(always)]
    fn run(&self, registers: &mut Registers, workspace: &mut Workspace) {
        match self {
            Compute::Scalar(op) => op.run(registers),
            Compute::Vector(op) => op.run(registers, workspace),
            Compute::Exchange(op) => op.run(registers),
        }
    }
}

pub(crate) enum Effect {
    Compute(Compute, Footprint),
    Access(Access),
    /// Adds M0 to the number of the source or of the result.
    IndexedMove {
        to: Reg,
        from: Operand,
        indexes_source: bool,
        indexes_result: bool,
        index_mask: u64,
    },
    /// Changes the bits of a register that the mask has.
    SetField {
        reg: Reg,
        mask: u32,
        value: Scalar,
    },
    StoresFinished,
    Invalidate(Route),
}

/// How a straight run of code ends. Targets are byte offsets.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Next,
    Branch {
        to: u32,
        tested: Scalar,
        if_zero: bool,
    },
    Indirect(Scalar),
    /// The code after it is prepared anew for each mode.
    SetMode {
        mask: u32,
        value: Scalar,
    },
    Barrier {
        arrives: bool,
        waits: bool,
    },
    End,
    Trap,
}

/// A wave, with all that it can reach.
pub(crate) struct Execution<'m, 'a> {
    pub(crate) target: Target,
    /// The wave's index in its group.
    pub(crate) wave: usize,
    pub(crate) registers: &'m mut Registers,

    pub(crate) memory: Memory<'m, 'a>,
    pub(crate) coherence: &'m mut Coherence,
    pub(crate) workspace: &'m mut Workspace,
    pub(crate) stats: &'m mut Stats,
    pub(crate) turn: &'m mut Turn,
}

impl Execution<'_, '_> {
    /// `offset` is that of the instruction.
    #[inline(always)]
    pub(crate) fn apply(&mut self, effect: &Effect, offset: u32) -> Result {
        match *effect {
            Effect::Compute(ref compute, ref footprint) if footprint.reads_undefined(self.registers) => {
                self.turn.steps += TRIAL_STEPS;
                footprint
                    .run_trials(self.target, self.registers, |registers| compute.run(registers, self.workspace))?;
            }
            Effect::Compute(ref compute, _) => compute.run(self.registers, self.workspace),
            Effect::Access(ref access) => self.access(access, offset)?,
            Effect::IndexedMove { to, from, indexes_source, indexes_result, index_mask } => {
                let index = Scalar::of(Reg::M0).get_defined(self.registers, Sink::Address)? & index_mask;
                let to = self.indexed(to, if indexes_result { index } else { 0 })?;
                let from = match from {
                    Operand::Reg(reg) if indexes_source => Operand::Reg(self.indexed(reg, index)?),
                    _ => from,
                };
                self.copy(to, from);
            }
            Effect::SetField { reg, mask, value } => {
                let bits = (value.get_defined(self.registers, Sink::HardwareRegister)? as u32) << mask.trailing_zeros();
                let (old, undefined) = self.registers.word(reg.number.into(), 0);
                self.registers.set_word(reg.number.into(), 0, (old & !mask | bits & mask, undefined & !mask));
            }
            Effect::StoresFinished => self.coherence.stores_finished(self.wave),
            Effect::Invalidate(route) => self.coherence.invalidated(self.wave, route),
        }
        Ok(())
    }

    /// Gives the offset that a branch goes to, if one is taken. `kernel_address` is that of offset zero, in the image.
    #[inline]
    pub(crate) fn leave(&self, exit: &Exit, mode: &mut Mode, kernel_address: u64) -> Result<Option<u32>> {
        Ok(match *exit {
            Exit::SetMode { mask, value } => {
                *mode = mode.with_field(mask, value.get_defined(self.registers, Sink::HardwareRegister)? as u32)?;
                None
            }
            Exit::Branch { to, tested, if_zero } => {
                ((tested.get_defined(self.registers, Sink::Branch)? == 0) == if_zero).then_some(to)
            }
            Exit::Indirect(target) => {
                let address = target.get_defined(self.registers, Sink::Branch)?;
                let offset = address.wrapping_sub(Region::Image.middle()).wrapping_sub(kernel_address);
                Some(u32::try_from(offset).map_err(|_| FaultKind::WildAddress { address })?)
            }
            Exit::Trap => return Err(FaultKind::Trap.into()),
            Exit::Next | Exit::Barrier { .. } | Exit::End => None,
        })
    }

    fn indexed(&self, reg: Reg, index: u64) -> Result<Reg> {
        let declared = if reg.is_vgpr() { self.registers.vgprs() as u32 } else { self.target.sgprs() };
        if u64::from(reg.index()) + index + u64::from(reg.width) > declared.into() {
            return Err(FaultKind::BeyondRegisterCount { reg, declared }.into());
        }
        Ok(reg.part(index as u8, reg.width))
    }

    /// Undefined bits stay so.
    fn copy(&mut self, to: Reg, from: Operand) {
        for (word, number) in to.numbers().enumerate() {
            for lane in lanes(if number < FIRST_VGPR { 1 } else { self.registers.exec() }) {
                let value = match from.reg() {
                    Some(reg) => self.registers.word((usize::from(reg.number) + word) % Reg::COUNT, lane),
                    None => ((from.constant().unwrap_or(0) >> (32 * word)) as u32, 0),
                };
                self.registers.set_word(number, lane, value);
            }
        }
    }
}
