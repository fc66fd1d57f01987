//! The first gfx10 parts let a write overtake an earlier read by another unit.

use super::{Event, Family, Remedy, Rule, dependency, raise};
use crate::{Class, Counter, Format, Opcode, RegSet, Type, Waits};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Open {
    read_by_vector_memory: RegSet,
    read_by_scalar_load: RegSet,
    exec_read: bool,
    /// For shared and for device memory: whether it had the last access, and whether a branch has followed that.
    accessed: [bool; 2],
    branched: [bool; 2],
}

fn memory_index(event: &Event<'_>) -> Option<usize> {
    let counts = event.is_vector_memory() && (event.class != Class::Flat || event.is_wide());
    counts.then_some(usize::from(event.class != Class::Shared))
}

impl Family for Open {
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        if matches!(event.class, Class::Salu | Class::Smem) {
            let named = event.inst.defs[0].reg().map_or(RegSet::EMPTY, RegSet::of);
            if self.read_by_vector_memory.meets(if event.is_wide() { event.writes } else { &named }) {
                remedy.because(Rule::ScalarWriteAfterMemory).dependencies |= dependency::MEMORY_READS_SOURCES;
            }
        } else if event.class.is_valu() {
            if self.read_by_scalar_load.meets(event.writes) {
                remedy.because(Rule::VectorWriteAfterScalarLoad).scalar_move = true;
            }
            if self.exec_read && event.writes.meets(&RegSet::EXEC) {
                remedy.because(Rule::CompareAfterExecRead).dependencies |= dependency::SCALAR_WRITES_SGPR;
            }
        } else if memory_index(event).is_some_and(|index| self.branched[1 - index]) {
            remedy.because(Rule::MemoryAcrossBranch).finish_stores = true;
        }
    }

    fn step(&mut self, event: &Event<'_>) {
        let (opcode, valu) = (event.inst.opcode, event.class.is_valu());
        let waits_for_all = opcode == Opcode::SWaitcnt && event.immediate() == 0;
        if valu || waits_for_all || event.waits_for(dependency::MEMORY_READS_SOURCES) {
            self.read_by_vector_memory = RegSet::EMPTY;
        } else if event.class.is_vmem() || event.class == Class::Shared {
            self.read_by_vector_memory |= (*event.reads - RegSet::VGPRS) | RegSet::EXEC;
        }

        let computes = event.is_scalar() && opcode.format(event.target) != Some(Format::Sopp);
        if computes
            || (event.class == Class::Wait && Waits::of(event.target, event.inst).get(Counter::Shared) == Some(0))
        {
            self.read_by_scalar_load = RegSet::EMPTY;
        } else if event.class == Class::Smem {
            self.read_by_scalar_load |= *event.reads;
        }

        if valu {
            let writes_mask = opcode.info().defs().iter().any(|slot| slot.ty == Type::Mask);
            self.exec_read &= !(writes_mask || (!event.is_wide() && !(*event.writes - RegSet::VGPRS).is_empty()));
        } else {
            self.exec_read &= !event.waits_for(dependency::SCALAR_WRITES_SGPR);
            self.exec_read |= event.reads.meets(&RegSet::EXEC) || (event.is_wide() && event.is_vector_memory());
        }

        if event.is_vector_memory() || (opcode == Opcode::SWaitcntVscnt && event.immediate() == 0) {
            self.accessed = [0, 1].map(|index| memory_index(event) == Some(index));
            self.branched = [false; 2];
        } else if event.class == Class::Branch {
            self.branched = self.accessed;
        }
    }

    fn join(&mut self, other: &Open) -> bool {
        let mut grew = raise(&mut self.exec_read, other.exec_read);
        for index in 0..2 {
            grew |= raise(&mut self.accessed[index], other.accessed[index]);
            grew |= raise(&mut self.branched[index], other.branched[index]);
        }
        grew | self.read_by_vector_memory.absorb(&other.read_by_vector_memory)
            | self.read_by_scalar_load.absorb(&other.read_by_scalar_load)
    }
}
