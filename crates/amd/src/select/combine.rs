//! Finds the loads, and the stores, of a block that one wide or paired instruction can do together.

use gk_isa::{Action, Class, Opcode};
use gk_ssa::{MemoryId, Op, Space, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Selector;
use super::address::Index;
use crate::emit::Field;

/// Accesses combine only within a run of this many bytes of one memory, which bounds the registers that they hold.
const MAX_RUN_BYTES: u32 = 128;
/// As many bytes as the widest vector access holds.
const MAX_MEMBERS: usize = 16;

#[derive(Clone)]
pub(super) struct Group {
    /// In the order of their addresses.
    pub members: SmallVec<Value, 4>,
    /// Of the first member.
    pub index: Index,
    /// For a pair in shared memory that is not one wide access: how many elements apart the two lie.
    pub distance: Option<u32>,
}

/// A group of loads is emitted at its first member, and a group of stores at its last.
#[derive(Default)]
pub(super) struct Combined {
    groups: FxHashMap<Value, Option<Group>>,
    /// Where the narrow loads that have been done lie in their registers.
    pub fields: FxHashMap<Value, Field>,
}

#[derive(Clone, Copy)]
struct Access {
    inst: Value,
    position: u32,
    /// Accesses with the same run may be reordered among themselves.
    run: u32,
    memory: MemoryId,
    index: Index,
}

/// Accesses to one memory among which no load follows a store to its element, so that loads may rise and stores sink.
#[derive(Default)]
struct Run {
    number: u32,
    /// Of its loads, and of its stores.
    bytes: [u32; 2],
    /// What all its indices have as their base, if they agree.
    base: Option<Option<Value>>,
    stored: SmallVec<i64, 8>,
}

impl Run {
    fn admits(&self, index: Index, is_store: bool) -> bool {
        let is_apart = || self.base == Some(index.base) && !self.stored.contains(&index.constant);
        self.bytes[usize::from(is_store)] < MAX_RUN_BYTES && ((self.stored.is_empty() && !is_store) || is_apart())
    }
}

impl Selector<'_> {
    /// The group to emit at this access, if any.
    pub(super) fn group_at(&mut self, inst: Value, memory: MemoryId) -> Option<Group> {
        self.combined.groups.remove(&inst).unwrap_or_else(|| {
            let index = self.split_index(memory, self.function[inst].args[0]);
            Some(Group { members: [inst].into(), index, distance: None })
        })
    }

    pub(super) fn combine_accesses(&mut self) {
        let function = self.function;
        let insts = &function[self.block].insts;
        let mut memories = insts.iter().filter_map(|&inst| function[inst].op.memory()).collect::<SmallVec<_, 16>>();
        memories.sort_unstable();
        if !memories.windows(2).any(|pair| pair[0] == pair[1]) {
            return;
        }
        let mut accesses = self.find_accesses(insts);
        accesses
            .sort_unstable_by_key(|access| (access.run, access.index.family(), access.index.constant, access.position));
        for neighbours in accesses.chunk_by(|a, b| (a.run, a.index.family()) == (b.run, b.index.family())) {
            if neighbours.len() > 1 && neighbours.windows(2).all(|pair| pair[0].index != pair[1].index) {
                self.form_groups(neighbours);
            }
        }
    }

    fn find_accesses(&self, insts: &[Value]) -> SmallVec<Access, 8> {
        let (mut accesses, mut runs, mut run_count) = (SmallVec::new(), FxHashMap::<MemoryId, Run>::default(), 0);
        for (position, &inst) in (0..).zip(insts) {
            let data = &self.function[inst];
            let (Op::Load(memory) | Op::Store(memory)) = data.op else {
                if data.op.has_effect() {
                    runs.clear();
                }
                continue;
            };
            if self.survey.fills_table(data.op) || matches!(self.space(memory), Space::Private { .. }) {
                continue;
            }
            let index = self.split_index(memory, data.args[0]);
            let (is_store, run) = (data.op.has_effect(), runs.entry(memory).or_default());
            if run.number == 0 || !run.admits(index, is_store) {
                run_count += 2;
                *run = Run { number: run_count, base: Some(index.base), ..Run::default() };
            }
            run.base.take_if(|base| *base != index.base);
            run.bytes[usize::from(is_store)] += self.function[memory].element.size();
            run.stored.extend(is_store.then_some(index.constant));
            accesses.push(Access { inst, position, run: run.number + u32::from(is_store), memory, index });
        }
        accesses
    }

    fn form_groups(&mut self, mut rest: &[Access]) {
        while let [first, later @ ..] = rest {
            let adjacent = 1
                + (1..)
                    .zip(later)
                    .take(MAX_MEMBERS - 1)
                    .take_while(|(step, next)| next.index.constant == first.index.constant + step)
                    .count();
            let (count, distance) = match (2..=adjacent).rev().find(|&count| self.has_wide_access(first, count as u32))
            {
                Some(count) => (count, None),
                None => later
                    .first()
                    .and_then(|second| self.pair_distance(first, second))
                    .map_or((1, None), |distance| (2, Some(distance))),
            };
            let members;
            (members, rest) = rest.split_at(count);
            let positions = members.iter().map(|member| member.position);
            let emitted_at = if self.function[first.inst].op.has_effect() { positions.max() } else { positions.min() };
            for member in members {
                let group = || Group {
                    members: members.iter().map(|member| member.inst).collect(),
                    index: first.index,
                    distance,
                };
                self.combined.groups.insert(member.inst, (Some(member.position) == emitted_at).then(group));
            }
        }
    }

    fn has_wide_access(&self, first: &Access, count: u32) -> bool {
        let memory = &self.function[first.memory];
        let bytes = count * memory.element.size();
        let packs = memory.element.size() < 4 && self.function[first.inst].op.has_effect();
        if !bytes.is_multiple_of(4) || (packs && !self.target.has(Opcode::VPermB32)) {
            return false;
        }
        if let Space::Shared { .. } = memory.space {
            let base_zeros =
                first.index.base.map_or(32, |base| self.ranges.trailing_zeros(base) + memory.element.size().ilog2());
            let alignment = base_zeros.min(self.array_bytes(first.memory, first.index).trailing_zeros());
            return matches!(bytes, 4 | 8 | 16) && alignment >= bytes.ilog2();
        }
        if self.function[first.inst].op.has_effect() || !self.may_load_as_scalar(first.memory, first.index) {
            // Under HSA, a vector access to device memory need not be aligned.
            return bytes <= 16;
        }
        let exists = || {
            Opcode::memory(Class::Smem, Action::Load(super::memory::words_type(bytes / 4)), false)
                .is_some_and(|load| self.target.has(load))
        };
        matches!(bytes, 8 | 12 | 16 | 32) && exists()
    }

    /// Each of a pair's two offsets has eight bits, and counts either elements or strides of 64 of them.
    fn pair_distance(&self, first: &Access, second: &Access) -> Option<u32> {
        let distance = u32::try_from(second.index.constant - first.index.constant).ok()?;
        let memory = &self.function[first.memory];
        let has_pairs = matches!(memory.space, Space::Shared { .. }) && memory.element.size() >= 4;
        (has_pairs && (distance < 256 || (distance.is_multiple_of(64) && distance / 64 < 256))).then_some(distance)
    }
}
