//! Loads, stores, atomics and fences.

use gk_launch::{Argument, Thread, coordinates, lanes};
use gk_ssa::{AtomicOp, Function, MemoryId, Op, Ordering, Scalar, Space, Table, Value, eval};

use crate::races::{Conflict, Event};
use crate::wave::{Execution, Row};
use crate::{Access, AccessKind, Fault, FaultKind};

/// The steps that an access costs in each lane, on top of those of any instruction.
const ACCESS_STEPS: u64 = 5;

/// Where the memories lie.
pub(crate) struct Layout {
    /// A buffer's position among the arguments, or an array's offset in shared or private memory.
    homes: Table<MemoryId, usize>,
    /// The number of a shared array's first element among all shared elements.
    first_elements: Table<MemoryId, usize>,
    pub(crate) shared_elements: usize,
    pub(crate) shared_bytes: usize,
    /// For each thread.
    pub(crate) private_bytes: usize,
}

impl Layout {
    /// `homes` comes with the buffers filled in.
    pub(crate) fn new(function: &Function, homes: Table<MemoryId, usize>) -> Self {
        let first_elements = Table::new(&function.memories, 0);
        let mut layout = Layout { homes, first_elements, shared_elements: 0, shared_bytes: 0, private_bytes: 0 };
        for (id, memory) in function.memories.iter() {
            let (used, len) = match memory.space {
                Space::Global { .. } => continue,
                Space::Private { len } => (&mut layout.private_bytes, len),
                Space::Shared { len } => {
                    layout.first_elements[id] = layout.shared_elements;
                    layout.shared_elements += len as usize;
                    (&mut layout.shared_bytes, len)
                }
            };
            layout.homes[id] = *used;
            *used += len as usize * memory.element.size() as usize;
        }
        layout
    }
}

/// The value of the element that `bytes` starts with.
pub(crate) fn read(scalar: Scalar, bytes: &[u8]) -> u64 {
    let bits = bytes[..scalar.size() as usize].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match scalar {
        Scalar::Bool => (bits != 0).into(),
        Scalar::I8 => (bits as i8 as u32).into(),
        Scalar::I16 => (bits as i16 as u32).into(),
        _ => bits,
    }
}

impl Execution<'_, '_> {
    pub(crate) fn access(&mut self, inst: Value, id: MemoryId, result: &mut Row) -> Result<(), Box<Fault>> {
        let function = self.kernel.function;
        let (data, memory) = (&function[inst], &function[id]);
        let size = memory.element.size() as usize;
        for lane in lanes(self.wave.active) {
            let mut operands = [0; 3];
            operands.iter_mut().zip(&data.args).for_each(|(operand, &arg)| *operand = self.row(arg)[lane]);
            let index = operands[0];
            let bytes = self.bytes(id, lane);
            let len = (bytes.len() >> size.trailing_zeros()) as u64;
            if index >= len {
                let kind = FaultKind::OutOfBounds { memory: memory.name.clone(), index, len };
                return Err(self.fault(kind, data.origin, lane));
            }
            let element = &mut bytes[index as usize * size..][..size];
            let old = read(memory.element, element);
            let new = match data.op {
                Op::Atomic(op, ..) => Some(eval::atomic(op, memory.element.value_type(), old, &operands[1..])),
                Op::Store(_) => Some(operands[1]),
                _ => None,
            };
            element.iter_mut().zip(new.iter().flat_map(|new| new.to_le_bytes())).for_each(|(to, from)| *to = from);
            let changed = new.is_some() && read(memory.element, element) != old;
            result[lane] = old;
            self.turn.steps += ACCESS_STEPS;
            if let Op::Atomic(op, ..) = data.op {
                self.count_atomic(inst, op, memory.space, changed);
            }
            self.watch(inst, id, index, lane, changed).map_err(|kind| self.fault(*kind, data.origin, lane))?;
        }
        Ok(())
    }

    fn bytes(&mut self, id: MemoryId, lane: usize) -> &mut [u8] {
        let (layout, memory) = (&self.kernel.layout, &self.kernel.function[id]);
        let (home, size) = (layout.homes[id], memory.element.size() as usize);
        match memory.space {
            Space::Global { .. } => match &mut self.arguments[home] {
                Argument::Buffer(bytes) => bytes,
                Argument::Scalar(_) => &mut [],
            },
            Space::Shared { len } => &mut self.group.shared[home..][..len as usize * size],
            Space::Private { len } => {
                &mut self.wave.private[lane * layout.private_bytes + home..][..len as usize * size]
            }
        }
    }

    fn count_atomic(&mut self, inst: Value, op: AtomicOp, space: Space, changed: bool) {
        let count = u64::from(!matches!(op, AtomicOp::Load | AtomicOp::Store));
        if let Space::Global { .. } = space {
            self.outcome.stats.global_atomics += count;
            self.turn.polled |= !changed && self.kernel.slots.row(inst).is_some();
        } else {
            self.outcome.stats.shared_atomics += count;
        }
    }

    /// Tells the race detector of one lane's access.
    fn watch(
        &mut self,
        inst: Value,
        id: MemoryId,
        index: u64,
        lane: usize,
        changed: bool,
    ) -> Result<(), Box<FaultKind>> {
        let Some(races) = &mut self.group.races else { return Ok(()) };
        let (data, memory) = (&self.kernel.function[inst], &self.kernel.function[id]);
        let thread = self.wave.first_thread + lane;
        let (kind, reads, writes) = match data.op {
            Op::Atomic(AtomicOp::Load, ..) => (AccessKind::Atomic, true, false),
            Op::Atomic(AtomicOp::Store | AtomicOp::Swap, ..) => {
                (AccessKind::Atomic, self.kernel.slots.row(inst).is_some(), true)
            }
            Op::Atomic(..) => (AccessKind::Atomic, true, true),
            Op::Store(_) => (AccessKind::Write, false, true),
            _ => (AccessKind::Read, true, false),
        };
        let ordering = if let Op::Atomic(_, _, ordering) = data.op { Some(ordering) } else { None };
        if let Some(ordering) = ordering.filter(|_| reads) {
            self.turn.steps += races.atomic_read(thread, (id, index), ordering);
        }
        if let Space::Shared { .. } = memory.space {
            let element = self.kernel.layout.first_elements[id] + index as usize;
            let event = Event { thread, kind, origin: data.origin, reads, changed };
            races.access(element, event).map_err(|conflict| {
                let memory = memory.name.clone();
                let Conflict::Race { thread, kind: earlier_kind, origin } = conflict else {
                    return FaultKind::ReadBeforeWrite { memory, index };
                };
                let thread = Thread { group: self.group.id, local: coordinates(thread as u64, self.kernel.group_size) };
                FaultKind::Race { memory, index, kind, earlier: Access { kind: earlier_kind, origin, thread } }
            })?;
        }
        if let Some(ordering) = ordering.filter(|_| writes) {
            self.turn.steps += races.atomic_write(thread, (id, index), ordering);
        }
        Ok(())
    }

    /// Memory is sequentially consistent here, so a fence matters only to the race detector.
    pub(crate) fn fence(&mut self, ordering: Ordering) {
        self.turn.polled |= ordering.acquires();
        if let Some(races) = &mut self.group.races {
            for lane in lanes(self.wave.active) {
                self.turn.steps += races.fence(self.wave.first_thread + lane, ordering);
            }
        }
    }
}
