//! After a page fault, the hardware issues a whole run of memory instructions again. So none may overwrite a source
//! of any in the run, and no store may follow a load in it.

use super::{Event, Family, Remedy, Rule, raise};
use crate::{Action, Class, RegSet};

/// LLVM looks back over this many instructions.
const NARROW_LENGTH: u8 = 5;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Run {
    scalar: bool,
    vector: bool,
    length: u8,
    reads: RegSet,
    writes: RegSet,
}

impl Run {
    fn is_continued_by(&self, event: &Event<'_>) -> bool {
        let checks_vector = event.is_wide() || event.target.major() < 10;
        (self.scalar && event.class == Class::Smem) || (self.vector && event.class.is_vmem() && checks_vector)
    }
}

impl Family for Run {
    #[inline]
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        if self.is_continued_by(event) && !self.writes.is_empty() {
            let loads =
                matches!(event.inst.opcode.action(), Action::Load(_) | Action::LoadLow(_) | Action::LoadHigh(_));
            if !loads || (self.writes | *event.writes).meets(&(self.reads | *event.reads)) {
                remedy.because(Rule::Replay).pause(1);
            }
        }
    }

    #[inline]
    fn step(&mut self, event: &Event<'_>) {
        if (self.scalar || self.vector) && (!self.is_continued_by(event) || self.length == NARROW_LENGTH) {
            *self = Run::default();
        }
        if event.class == Class::Smem || event.class.is_vmem() {
            (self.scalar, self.vector) = (event.class == Class::Smem, event.class != Class::Smem);
            self.length += u8::from(!event.is_wide());
            self.reads |= *event.reads;
            self.writes |= *event.writes;
        }
    }

    fn join(&mut self, other: &Run) -> bool {
        raise(&mut self.scalar, other.scalar)
            | raise(&mut self.vector, other.vector)
            | self.reads.absorb(&other.reads)
            | self.writes.absorb(&other.writes)
    }
}
