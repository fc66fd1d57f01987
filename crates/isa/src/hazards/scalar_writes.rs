//! Once a vector instruction has read an SGPR, a later write of it must be waited for before it is read again. On
//! gfx11 that concerns lane masks in waves of 64. On gfx12 it concerns any read, and the register's whole pair, for good.

use super::{Event, Family, Remedy, Rule, dependency};
use crate::{Class, RegSet, Type};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Watch {
    watched: RegSet,
    written_by_scalar: RegSet,
    written_by_vector: RegSet,
}

/// Each group of registers, with the wait for vector writes of it.
const GROUPS: [(RegSet, u16); 2] =
    [(RegSet::SGPRS, dependency::VECTOR_WRITES_SGPR), (RegSet::VCC, dependency::VECTOR_WRITES_VCC)];

impl Family for Watch {
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        let valu = event.class.is_valu();
        if (valu || event.is_scalar()) && self.written_by_scalar.meets(event.reads) {
            remedy.because(Rule::ScalarRewritten).dependencies |= dependency::SCALAR_WRITES_SGPR;
        }
        for (group, wait) in GROUPS {
            if valu && (self.written_by_vector & group).meets(event.reads) {
                remedy.because(Rule::ScalarRewritten).dependencies |= wait;
            }
        }
    }

    fn step(&mut self, event: &Event<'_>) {
        let (valu, gfx12) = (event.class.is_valu(), event.target.major() == 12);
        let drains = gfx12 && matches!(event.class, Class::Smem | Class::Buffer);
        if drains || event.waits_for(dependency::SCALAR_WRITES_SGPR) {
            self.written_by_scalar = RegSet::EMPTY;
        }
        for (group, wait) in GROUPS {
            // The hardware holds a scalar read back until all vector writes of the group are done.
            if drains || event.waits_for(wait) || (event.is_scalar() && event.reads.meets(&group)) {
                self.written_by_vector = self.written_by_vector - group;
            }
        }
        let tracked = RegSet::SGPRS | RegSet::VCC;
        if valu && gfx12 {
            self.watched |= (*event.reads & tracked).whole_pairs();
        }
        let rewritten = self.watched & *event.writes;
        if valu {
            self.written_by_vector |= rewritten;
            if gfx12 && !event.is_wide() {
                self.written_by_scalar = self.written_by_scalar - (rewritten & RegSet::VCC).whole_pairs();
            }
        } else if event.class == Class::Salu {
            self.written_by_scalar |= rewritten;
            if gfx12 && !event.is_wide() {
                self.written_by_vector = self.written_by_vector - (rewritten & RegSet::VCC).whole_pairs();
            }
        }
        if !gfx12 {
            self.watched = self.watched - *event.writes;
            let slots = event.inst.opcode.info().srcs().iter().zip(event.inst.srcs);
            for mask in slots.filter(|(slot, _)| slot.ty == Type::Mask).filter_map(|(_, src)| src.reg()) {
                self.watched |= RegSet::of(mask) & tracked;
            }
        }
    }

    fn join(&mut self, other: &Watch) -> bool {
        self.watched.absorb(&other.watched)
            | self.written_by_scalar.absorb(&other.written_by_scalar)
            | self.written_by_vector.absorb(&other.written_by_vector)
    }
}
