//! Runs prepared steps on one wave.

pub(crate) mod access;
pub(crate) mod alu;
pub(crate) mod exchange;

use gk_isa::{Reg, Target};
use gk_launch::{Stats, Turn, lanes};

use crate::coherence::{Coherence, Route};
use crate::fault::{FaultKind, Result, Sink};
use crate::memory::{Memory, Region};
use crate::registers::{FIRST_VGPR, Registers};
use crate::undefined::Footprint;
use access::Access;
use alu::{ScalarOp, VectorOp, Workspace};
use exchange::Exchange;

/// What an instruction costs, in the steps of the run-length limit, when it is run in trials.
const TRIAL_STEPS: u64 = 200;

/// The MODE hardware register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mode(pub(crate) u32);

impl Mode {
    const ROUNDING: u32 = 0xf;
    const DENORMALS: u32 = 0xf0;
    const IEEE: u32 = 1 << 9;

    pub(crate) fn new(float: gk_codeobject::FloatMode) -> Self {
        Mode(u32::from(float.f32_denormals << 4 | float.other_denormals << 6) | if float.ieee { Mode::IEEE } else { 0 })
    }

    #[inline]
    fn keeps_denormals(self) -> bool {
        self.0 & Mode::DENORMALS == Mode::DENORMALS
    }

    /// Whether denormal sources, and results, of this width become zero.
    fn flushes(self, bits: u32) -> (bool, bool) {
        let kept = self.0 >> if bits == 32 { 4 } else { 6 };
        (kept & 1 == 0, kept & 2 == 0)
    }
}

/// A scalar source.
#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    Reg(Reg),
    Const(u64),
}

impl Scalar {
    #[inline]
    fn get(self, registers: &Registers) -> u64 {
        match self {
            Scalar::Reg(reg) => registers.scalar(reg),
            Scalar::Const(bits) => bits,
        }
    }

    #[inline]
    fn get_defined(self, registers: &Registers, sink: Sink) -> Result<u64> {
        if let Scalar::Reg(reg) = self {
            registers.require_defined(reg, sink)?;
        }
        Ok(self.get(registers))
    }
}

/// Arithmetic: it changes only registers, and cannot fail.
pub(crate) enum Compute {
    Scalar(ScalarOp),
    Vector(VectorOp),
    Exchange(Exchange),
}

pub(crate) enum Effect {
    Compute(Compute, Footprint),
    Access(Access),
    /// Adds M0 to the number of the source or of the result.
    IndexedMove {
        to: Reg,
        from: Scalar,
        indexes_source: bool,
        indexes_result: bool,
        index_mask: u64,
    },
    /// Changes some bits of a hardware register, given as a mask. `None` is MODE.
    SetBits {
        reg: Option<Reg>,
        mask: u32,
        value: Scalar,
    },
    GetMode {
        to: Reg,
        mask: u32,
    },
    StoresFinished,
    Invalidate(Route),
}

/// How a straight run of code ends. Targets are byte offsets.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Next,
    Branch { to: u32, tested: Scalar, if_zero: bool },
    Indirect(Scalar),
    Barrier { arrives: bool, waits: bool },
    End,
    Trap,
}

/// A wave, with all that it can reach.
pub(crate) struct Execution<'m, 'a> {
    pub(crate) target: Target,
    /// The wave's index in its group.
    pub(crate) wave: usize,
    pub(crate) registers: &'m mut Registers,
    pub(crate) mode: &'m mut Mode,
    pub(crate) memory: Memory<'m, 'a>,
    pub(crate) coherence: &'m mut Coherence,
    pub(crate) workspace: &'m mut Workspace,
    pub(crate) stats: &'m mut Stats,
    pub(crate) turn: &'m mut Turn,
}

impl Execution<'_, '_> {
    /// `offset` is that of the instruction.
    #[inline]
    pub(crate) fn apply(&mut self, effect: &Effect, offset: u32) -> Result {
        match *effect {
            Effect::Compute(ref compute, ref footprint) => {
                let (mode, workspace) = (*self.mode, &mut *self.workspace);
                let mut run = |registers: &mut Registers| match compute {
                    Compute::Scalar(op) => op.run(registers, mode),
                    Compute::Vector(op) => op.run(registers, mode, workspace),
                    Compute::Exchange(op) => op.run(registers),
                };
                if footprint.reads_undefined(self.registers) {
                    self.turn.steps += TRIAL_STEPS;
                    return footprint.run_trials(self.target, self.registers, run);
                }
                run(self.registers);
            }
            Effect::Access(ref access) => self.access(access, offset)?,
            Effect::IndexedMove { to, from, indexes_source, indexes_result, index_mask } => {
                let index = Scalar::Reg(Reg::M0).get_defined(self.registers, Sink::Address)? & index_mask;
                let to = self.indexed(to, if indexes_result { index } else { 0 })?;
                let from = match from {
                    Scalar::Reg(reg) if indexes_source => Scalar::Reg(self.indexed(reg, index)?),
                    _ => from,
                };
                self.copy(to, from);
            }
            Effect::SetBits { reg, mask, value } => self.set_bits(reg, mask, value)?,
            Effect::GetMode { to, mask } => {
                self.registers.set_scalar(to, ((self.mode.0 & mask) >> mask.trailing_zeros()).into());
            }
            Effect::StoresFinished => self.coherence.stores_finished(self.wave),
            Effect::Invalidate(route) => {
                self.coherence.invalidated(self.wave, route);
                self.turn.polled = true;
            }
        }
        Ok(())
    }

    /// The offset that a branch goes to, if it is taken. `kernel_address` is that of offset zero, in the image.
    #[inline]
    pub(crate) fn branch_target(&self, exit: Exit, kernel_address: u64) -> Result<Option<u32>> {
        Ok(match exit {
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
    fn copy(&mut self, to: Reg, from: Scalar) {
        for (word, number) in to.numbers().enumerate() {
            for lane in lanes(if number < FIRST_VGPR { 1 } else { self.registers.exec() }) {
                let value = match from {
                    Scalar::Reg(reg) => self.registers.word(usize::from(reg.number) + word, lane),
                    Scalar::Const(bits) => ((bits >> (32 * word)) as u32, 0),
                };
                self.registers.set_word(number, lane, value);
            }
        }
    }

    fn set_bits(&mut self, reg: Option<Reg>, mask: u32, value: Scalar) -> Result {
        let bits = (value.get_defined(self.registers, Sink::HardwareRegister)? as u32) << mask.trailing_zeros() & mask;
        if let Some(reg) = reg {
            let (old, undefined) = self.registers.word(reg.number.into(), 0);
            self.registers.set_word(reg.number.into(), 0, (old & !mask | bits, undefined & !mask));
            return Ok(());
        }
        let new = self.mode.0 & !mask | bits;
        if (new ^ self.mode.0) & (Mode::ROUNDING | Mode::IEEE) != 0 {
            return Err(FaultKind::Unsupported("a change of the rounding or IEEE mode").into());
        }
        self.mode.0 = new;
        Ok(())
    }
}
