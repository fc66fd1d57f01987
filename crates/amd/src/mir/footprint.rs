//! What an access may touch, so that the scheduler can reorder those that cannot meet.

use gk_ssa::{MemoryId, Value};

#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub memory: MemoryId,
    /// `None` for an access that keeps its order with all others to its memory.
    pub elements: Option<Elements>,
}

/// A plain load or store of `len` elements from `base + start`, modulo 2^32.
#[derive(Clone, Copy)]
pub(crate) struct Elements {
    pub base: Option<Value>,
    pub start: u32,
    pub len: u32,
    pub is_written: bool,
}

impl Footprint {
    pub fn whole(memory: MemoryId) -> Self {
        Footprint { memory, elements: None }
    }

    pub fn conflicts(&self, other: &Footprint) -> bool {
        let may_meet = |(a, b): (Elements, Elements)| {
            let overlap = a.start.wrapping_sub(b.start) < b.len || b.start.wrapping_sub(a.start) < a.len;
            (a.is_written || b.is_written) && (a.base != b.base || overlap)
        };
        self.memory == other.memory && self.elements.zip(other.elements).is_none_or(may_meet)
    }
}
