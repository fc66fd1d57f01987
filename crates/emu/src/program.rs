//! The kernel's code, decoded one straight run at a time as execution reaches it.

use gk_codeobject::LoadedKernel;
use gk_isa::{Class, Decoded, Inst, Opcode, Reg};

use crate::execute::{Effect, Exit};
use crate::fault::FaultKind;
use crate::group::Located;
use crate::memory::Region;
use crate::mode::Mode;
use crate::prepare::{Prepared, Preparer};

/// Runs overlap where a branch enters one, so they are kept short.
const LONGEST_RUN: usize = 256;

/// Instructions that always run together.
pub(crate) struct Run {
    /// This and the next two are byte offsets: of its first instruction, its last, and the one after.
    pub(crate) start: u32,
    pub(crate) last: u32,
    pub(crate) end: u32,
    /// With their offsets, as has the next.
    pub(crate) insts: Vec<(Decoded, u32)>,
    pub(crate) effects: Vec<(Effect, u32)>,
    pub(crate) exit: Exit,
    mode: Mode,
    /// Its instructions, less waits and hints.
    pub(crate) counted: u64,
    /// In the steps of the run-length limit.
    pub(crate) cost: u64,
}

pub(crate) struct Program<'a> {
    loaded: &'a LoadedKernel,
    /// By the word that they start at, one for each mode that they have been entered in.
    runs: Vec<Vec<Run>>,
    /// What VCC takes from the declared SGPRs, once it has been seen, and the highest SGPR seen.
    vcc_sgprs: u32,
    highest_sgpr: Option<Reg>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(loaded: &'a LoadedKernel) -> Self {
        Program {
            loaded,
            runs: loaded.kernel.code.iter().map(|_| Vec::new()).collect(),
            vcc_sgprs: 0,
            highest_sgpr: None,
        }
    }

    #[inline]
    pub(crate) fn run_at(&mut self, offset: u32, mode: Mode) -> Result<&Run, Located> {
        let word = offset as usize / 4;
        let known =
            self.runs.get(word).and_then(|runs| runs.iter().position(|run| run.mode == mode && run.start == offset));
        let index = known.map_or_else(|| self.decode_run(offset, mode), Ok)?;
        Ok(&self.runs[word][index])
    }

    pub(crate) fn text_at(&self, offset: u32) -> Option<String> {
        let Decoded { inst, dual, .. } = self.decode(offset).ok()?;
        let texts: Vec<_> =
            [Some(inst), dual].iter().flatten().map(|it| it.display(self.loaded.target).to_string()).collect();
        Some(texts.join(" :: "))
    }

    fn decode(&self, offset: u32) -> Result<Decoded, FaultKind> {
        let (code, word) = (&self.loaded.kernel.code, offset as usize / 4);
        if !offset.is_multiple_of(4) || word >= code.len() {
            return Err(FaultKind::Undecodable("control has left the kernel".to_owned()));
        }
        gk_isa::decode(self.loaded.target, code, word).map_err(|error| FaultKind::Undecodable(error.to_string()))
    }

    /// Gives its index among the runs of its word.
    #[cold]
    fn decode_run(&mut self, start: u32, mode: Mode) -> Result<usize, Located> {
        let LoadedKernel { target, address, .. } = *self.loaded;
        let mut preparer = Preparer { target, mode, indexed_operands: None };
        let (insts, effects) = (Vec::new(), Vec::new());
        let mut run =
            Run { start, last: start, end: start, insts, effects, exit: Exit::Next, mode, counted: 0, cost: 4 };
        while matches!(run.exit, Exit::Next) && (run.insts.len() < LONGEST_RUN || preparer.indexed_operands.is_some()) {
            let offset = run.end;
            let here = |kind: FaultKind| (kind.into(), offset);
            let decoded = self.decode(offset).map_err(here)?;
            (run.last, run.end) = (offset, offset + 4 * decoded.words as u32);
            for inst in halves(&decoded) {
                self.check_registers(inst).map_err(here)?;
                run.cost += cost(inst.opcode, target.lanes().into());
            }
            let next_address = Region::Image.middle().wrapping_add(address).wrapping_add(run.end.into());
            match preparer.prepare(&decoded.inst, decoded.dual.as_ref(), next_address).map_err(here)? {
                Prepared::Nothing => {}
                Prepared::Effect(effect) => run.effects.push((effect, offset)),
                Prepared::Exit(exit) => run.exit = exit,
            }
            run.counted += u64::from(!matches!(decoded.inst.opcode.class(), Class::Wait | Class::Hint));
            run.insts.push((decoded, offset));
        }
        let runs = &mut self.runs[start as usize / 4];
        runs.push(run);
        Ok(runs.len() - 1)
    }

    fn check_registers(&mut self, inst: &Inst) -> Result<(), FaultKind> {
        let (target, kernel) = (self.loaded.target, &self.loaded.kernel);
        let end = |reg: Reg| reg.index() + u32::from(reg.width);
        for reg in inst.defs.iter().chain(&inst.srcs).filter_map(|operand| operand.reg()) {
            let declared = kernel.vgprs.min(kernel.descriptor.vgpr_limit).min(gk_isa::Target::VGPRS);
            if reg.is_vgpr() && end(reg) > declared {
                return Err(FaultKind::BeyondRegisterCount { reg, declared });
            }
            if reg.is_sgpr() {
                self.highest_sgpr = self.highest_sgpr.into_iter().chain([reg]).max_by_key(|&reg| end(reg));
            } else if reg.overlaps(Reg::VCC) && target.major() < 10 {
                self.vcc_sgprs = 2;
            }
        }
        let declared = kernel.sgprs.min(kernel.descriptor.sgpr_limit).saturating_sub(self.vcc_sgprs);
        match self.highest_sgpr {
            Some(reg) if end(reg) > declared => Err(FaultKind::BeyondRegisterCount { reg, declared }),
            _ => Ok(()),
        }
    }
}

/// The instruction, and any that issues with it.
pub(crate) fn halves(decoded: &Decoded) -> impl Iterator<Item = &Inst> {
    std::iter::once(&decoded.inst).chain(&decoded.dual)
}

/// In the steps of the run-length limit.
fn cost(opcode: Opcode, lanes: u64) -> u64 {
    match opcode.class() {
        Class::Wait | Class::Hint => 0,
        Class::Valu | Class::Multiply if !opcode.info().srcs().iter().skip(2).any(|slot| slot.ty.is_float()) => {
            lanes / 4
        }
        // Fused arithmetic is a call for each lane.
        Class::Valu | Class::Multiply | Class::Double => lanes,
        Class::Smem => 16,
        class if class.is_memory() || class == Class::Transcendental => 4 * lanes,
        Class::Barrier => 24,
        _ => 4,
    }
}
