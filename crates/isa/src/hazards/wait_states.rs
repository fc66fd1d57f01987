//! Up to gfx9, some results need a number of other instructions, or wait states, before they can be used.

use super::{Event, Family, Remedy, Rule, absorb_all};
use crate::{Class, Format, Generation, Opcode, RegSet, Select};

/// The dot products that gk uses up to gfx9.
const DOTS: [Opcode; 2] = [Opcode::VDot4U32U8, Opcode::VDot4I32I8];

/// In each array, index `n` holds what happened with `n` wait states since.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Recent {
    vector_writes: [RegSet; 5],
    any_writes: [RegSet; 2],
    wide_store_data: [RegSet; 2],
    transcendental_writes: [RegSet; 1],
    partial_writes: [RegSet; 1],
    /// For each of [`DOTS`].
    dot_writes: [[RegSet; 3]; 2],
}

#[inline]
fn keep_apart(remedy: &mut Remedy, rule: Rule, window: &[RegSet], regs: RegSet) {
    if let Some(age) = window.iter().position(|set| set.meets(&regs)) {
        remedy.because(rule).pause((window.len() - age) as u8);
    }
}

#[inline]
fn advance<const N: usize>(window: &mut [RegSet; N], latest: RegSet) {
    window.copy_within(..N - 1, 1);
    window[0] = latest;
}

impl Recent {
    fn check_gfx942(&self, event: &Event<'_>, remedy: &mut Remedy) {
        let (reads, written) = (*event.reads, &self.vector_writes);
        if event.class != Class::Transcendental {
            keep_apart(remedy, Rule::TranscendentalResult, &self.transcendental_writes, reads);
        }
        keep_apart(remedy, Rule::PartialResult, &self.partial_writes, reads | *event.writes);
        keep_apart(remedy, Rule::VectorReadsScalar, &written[..2], reads - RegSet::VGPRS);
        let opcode = event.inst.opcode;
        if matches!(opcode, Opcode::VReadlaneB32 | Opcode::VReadfirstlaneB32 | Opcode::VWritelaneB32) {
            keep_apart(remedy, Rule::LaneAfterWrite, &written[..4], RegSet::EXEC);
            if opcode != Opcode::VWritelaneB32 {
                keep_apart(remedy, Rule::LaneAfterWrite, &written[..1], reads & RegSet::VGPRS);
            }
        }
    }

    /// Only the same instruction may follow at once, and only to add to the result.
    fn check_dots(&self, event: &Event<'_>, remedy: &mut Remedy) {
        let factors = || event.inst.srcs[..2].iter().filter_map(|src| src.reg()).map(RegSet::of);
        for (opcode, window) in DOTS.into_iter().zip(&self.dot_writes) {
            let is_same = event.inst.opcode == opcode;
            let touched =
                if is_same { factors().fold(RegSet::EMPTY, |all, it| all | it) } else { *event.reads | *event.writes };
            keep_apart(remedy, Rule::DotResult, window, touched);
        }
    }

    fn pass_one(&mut self, event: &Event<'_>) {
        let (inst, when) = (event.inst, |holds: bool| if holds { *event.writes } else { RegSet::EMPTY });
        let has_scalar_offset = inst.srcs[3].reg().is_some();
        let data = inst.srcs[1].reg().filter(|data| event.class.is_vmem() && data.width > 2 && !has_scalar_offset);
        let partial = inst.mods.op_sel & 8 != 0 || inst.mods.sdwa.is_some_and(|sdwa| sdwa.dst != Select::Dword);
        // LLVM takes the like-placed bit of a packed instruction for a partial write too.
        let packed = inst.opcode.format(event.target) == Some(Format::Vop3p) && inst.mods.op_sel_hi & 1 != 0;
        let partial = partial || (packed && event.is_wide());
        advance(&mut self.vector_writes, when(event.class.is_valu()));
        advance(&mut self.any_writes, *event.writes);
        advance(&mut self.wide_store_data, data.map_or(RegSet::EMPTY, RegSet::of));
        advance(&mut self.transcendental_writes, when(event.class == Class::Transcendental));
        advance(&mut self.partial_writes, when(partial) & RegSet::VGPRS);
        if has_dot_hazard(event) {
            DOTS.into_iter()
                .zip(&mut self.dot_writes)
                .for_each(|(dot, window)| advance(window, when(inst.opcode == dot)));
        }
    }
}

fn has_dot_hazard(event: &Event<'_>) -> bool {
    event.target.has_unified_vgprs() && event.is_wide()
}

impl Family for Recent {
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        let (inst, written) = (event.inst, &self.vector_writes);
        if event.class.is_vmem() {
            keep_apart(remedy, Rule::MemoryReadsScalar, written, (*event.reads - RegSet::VGPRS) | RegSet::EXEC);
        }
        if has_dot_hazard(event) {
            self.check_dots(event, remedy);
        }
        if !event.class.is_valu() {
            return;
        }
        if inst.mods.dpp.is_some() {
            keep_apart(remedy, Rule::DppReadsVector, &self.any_writes, *event.reads & RegSet::VGPRS);
            keep_apart(remedy, Rule::DppAfterExec, written, RegSet::EXEC);
        }
        match (inst.opcode, inst.srcs[1].reg()) {
            (Opcode::VDivFmasF32 | Opcode::VDivFmasF64, _) => {
                keep_apart(remedy, Rule::DivisionReadsVcc, &written[..4], RegSet::VCC);
            }
            (Opcode::VReadlaneB32 | Opcode::VWritelaneB32, Some(lane)) => {
                keep_apart(remedy, Rule::LaneSelect, &written[..4], RegSet::of(lane));
            }
            _ => {}
        }
        let gfx942 = event.target.generation() == Generation::Gfx942;
        keep_apart(remedy, Rule::WideStoreData, &self.wide_store_data[..1 + usize::from(gfx942)], *event.writes);
        if gfx942 {
            self.check_gfx942(event, remedy);
        }
    }

    fn step(&mut self, event: &Event<'_>) {
        let wait_states = if event.inst.opcode == Opcode::SNop { 1 + (event.immediate() & 7) } else { 1 };
        (0..wait_states).for_each(|_| self.pass_one(event));
    }

    fn join(&mut self, other: &Recent) -> bool {
        absorb_all(&mut self.vector_writes, &other.vector_writes)
            | absorb_all(&mut self.any_writes, &other.any_writes)
            | absorb_all(&mut self.wide_store_data, &other.wide_store_data)
            | absorb_all(&mut self.transcendental_writes, &other.transcendental_writes)
            | absorb_all(&mut self.partial_writes, &other.partial_writes)
            | absorb_all(self.dot_writes.as_flattened_mut(), other.dot_writes.as_flattened())
    }
}
