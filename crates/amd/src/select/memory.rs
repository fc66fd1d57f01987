//! Loads, stores and atomics.

use gk_isa::{Action, Class, Opcode, Type};
use gk_ssa::{AtomicOp, BinaryOp, MemoryId, Ordering, Scalar, Space, Value};
use smallvec::SmallVec;

use super::address::{Address, Index};
use super::combine::Group;
use super::{Location, Selector, width};
use crate::emit::{Field, words_of};
use crate::mir::{Bank, Elements, Footprint, Inst, Operand, OperandExt, Words};

/// The type of an access of so many words.
pub(super) fn words_type(words: u32) -> Type {
    match words {
        1 => Type::U32,
        2 => Type::U64,
        3 => Type::B96,
        4 => Type::B128,
        _ => Type::B256,
    }
}

pub(super) fn loaded_type(element: Scalar, count: u32) -> Type {
    match (element, count) {
        (Scalar::I8, 1) => Type::I8,
        (Scalar::I16, 1) => Type::I16,
        _ => stored_type(element, count),
    }
}

pub(super) fn stored_type(element: Scalar, count: u32) -> Type {
    match element.size() * count {
        1 => Type::U8,
        2 => Type::U16,
        size => words_type(size / 4),
    }
}

/// The table's name for an atomic, which says whether its operands are signed or floats through their type.
pub(crate) fn atomic_action(op: AtomicOp, ty: gk_ssa::Type) -> Option<Action> {
    use gk_isa::AtomicOp as Machine;
    let [unsigned, signed, float] =
        if ty.bits() == 64 { [Type::U64, Type::I64, Type::F64] } else { [Type::U32, Type::I32, Type::F32] };
    let (op, ty) = match op {
        AtomicOp::Load => return Some(Action::Load(unsigned)),
        AtomicOp::Store => return Some(Action::Store(unsigned)),
        AtomicOp::Swap => (Machine::Swap, unsigned),
        AtomicOp::CompareSwap => (Machine::CompareSwap, unsigned),
        AtomicOp::Inc => (Machine::Inc, unsigned),
        AtomicOp::Dec => (Machine::Dec, unsigned),
        AtomicOp::Update(BinaryOp::Add) => (Machine::Add, unsigned),
        AtomicOp::Update(BinaryOp::Sub) => (Machine::Sub, unsigned),
        AtomicOp::Update(BinaryOp::And) => (Machine::And, unsigned),
        AtomicOp::Update(BinaryOp::Or) => (Machine::Or, unsigned),
        AtomicOp::Update(BinaryOp::Xor) => (Machine::Xor, unsigned),
        AtomicOp::Update(BinaryOp::UMin) => (Machine::Min, unsigned),
        AtomicOp::Update(BinaryOp::UMax) => (Machine::Max, unsigned),
        AtomicOp::Update(BinaryOp::SMin) => (Machine::Min, signed),
        AtomicOp::Update(BinaryOp::SMax) => (Machine::Max, signed),
        AtomicOp::Update(BinaryOp::FAdd) => (Machine::Add, float),
        AtomicOp::Update(BinaryOp::FMin) => (Machine::Min, float),
        AtomicOp::Update(BinaryOp::FMax) => (Machine::Max, float),
        AtomicOp::Update(_) => return None,
    };
    Some(Action::Atomic(op, ty))
}

impl Selector<'_> {
    /// The scalar cache does not see vector stores, so it serves only buffers that the kernel never writes.
    pub(super) fn may_load_as_scalar(&self, memory: MemoryId, index: Index) -> bool {
        matches!(self.space(memory), Space::Global { .. })
            && !self.survey.memories[memory].is_written
            && self.function[memory].element.size() >= 4
            && index.base.is_none_or(|base| self.is_uniform(base))
    }

    fn vector_address(&mut self, memory: MemoryId, index: Index) -> Address {
        match self.space(memory) {
            Space::Shared { .. } => self.shared_address(memory, index),
            _ => self.global_address(memory, index),
        }
    }

    /// An instruction with a new register for its result if `returns`.
    fn access(&mut self, address: Address, action: Action, data: &[Operand], returns: bool) -> Inst {
        let opcode = Opcode::memory(address.class, action, returns).filter(|&opcode| self.target.has(opcode));
        let opcode =
            opcode.unwrap_or_else(|| unreachable!("{} has no {action:?} for {:?}", self.target, address.class));
        let data = |index: usize| data.get(index).copied().unwrap_or_default();
        let sources = match address.class {
            Class::Smem => [address.scalar, address.vector, Operand::None],
            Class::Shared => [address.vector, data(0), data(1)],
            _ => [address.vector, data(0), address.scalar],
        };
        let inst = if returns { self.emit.build(opcode, &sources) } else { Inst::new(opcode, &[], &sources) };
        inst.with_offset(address.offset)
    }

    /// For the load or store of `count` elements, of which `first` is the SSA access to the lowest.
    pub(super) fn push_plain(&mut self, inst: Inst, first: Value, count: usize) {
        let data = &self.function[first];
        let memory = data.op.memory().expect("it is an access");
        // Accesses to shared memory finish in order anyway.
        if inst.opcode.class() == Class::Shared {
            self.emit.push_access(inst, Footprint::whole(memory));
        } else if self.survey.memories[memory].is_written {
            let (base, start) = self.split_wrapping(data.args[0]);
            let elements = Elements { base, start, len: count as u32, is_written: data.op.has_effect() };
            self.emit.push_access(inst, Footprint { memory, elements: Some(elements) });
        } else {
            self.emit.push(inst);
        }
    }

    /// The address of a pair, whose offset holds both of theirs, and the stride that those count.
    fn pair_address(&mut self, memory: MemoryId, index: Index, distance: u32) -> (Address, u8) {
        let (bytes, size) = (self.array_bytes(memory, index), self.function[memory].element.size());
        let fits = |stride: u32, held: u32| {
            held.is_multiple_of(size * stride)
                && distance.is_multiple_of(stride)
                && held / size / stride + distance / stride < 256
        };
        // Neighbouring pairs share a register best if what goes into it is round.
        let choices = [(1, bytes), (64, bytes), (1, bytes % (256 * size)), (1, bytes % (128 * size)), (1, 0), (64, 0)];
        let (stride, held) =
            choices.into_iter().find(|&(stride, held)| fits(stride, held)).expect("the distance was checked");
        let vector = self.array_register(memory, index, bytes - held);
        let offsets = [held / size, held / size + distance].map(|elements| (elements / stride) as u8);
        let offset = u16::from_le_bytes(offsets).into();
        (Address { class: Class::Shared, vector, scalar: Operand::None, offset }, stride as u8)
    }

    pub(super) fn load(&mut self, inst: Value, memory: MemoryId) -> Location {
        let element = self.function[memory].element;
        if let Space::Private { .. } = self.space(memory) {
            return self.private_load(inst, memory);
        }
        if let Some(group) = self.group_at(inst, memory) {
            self.load_group(group, memory);
        }
        match (element.size() < 4).then(|| self.combined.fields.remove(&inst)).flatten() {
            Some(field) => Location::Words(Words::one(self.emit.extract_field(field))),
            None => self.locations[inst],
        }
    }

    fn load_group(&mut self, Group { members, index, distance }: Group, memory: MemoryId) {
        let element = self.function[memory].element;
        let whole = Action::Load(loaded_type(element, members.len() as u32));
        let (address, action) = match distance {
            Some(distance) => {
                let (address, stride) = self.pair_address(memory, index, distance);
                (address, Action::LoadPair(loaded_type(element, 1), stride))
            }
            None if self.may_load_as_scalar(memory, index) => (self.scalar_address(memory, index), whole),
            None => (self.vector_address(memory, index), whole),
        };
        let load = self.access(address, action, &[], true);
        self.push_plain(load, members[0], members.len());
        let (mut result, width) = (load.defs[0].register().expect("a new register"), width(element.value_type()));
        let (size, is_signed, is_alone) = (element.size() as u8, element.is_signed(), members.len() == 1);
        if size < 4 && is_alone {
            self.emit.note_narrow(result, size, is_signed);
        }
        // Fields that outlast their block, as those do that left a loop, are best kept in scalar registers.
        let are_lasting = size < 4 && !is_alone && members.iter().all(|&it| self.survey.uses[it].in_other_block);
        if are_lasting && self.uniformity.of_value(members[0]).is_uniform() {
            let words: SmallVec<Operand, 4> = (0..result.width).map(|at| result.part(at, 1).into()).collect();
            result = self.emit.gather(Bank::Scalar, &words);
        }
        for (position, member) in (0..).zip(members) {
            let (source, offset) = (result.part(position * size / 4, width), position * size % 4);
            if size >= 4 || is_alone {
                self.locations[member] = Location::Words(source.into());
            } else {
                self.combined.fields.insert(member, Field { source, offset, size, is_signed });
            }
        }
    }

    pub(super) fn store(&mut self, inst: Value, memory: MemoryId) -> Location {
        let element = self.function[memory].element;
        if self.survey.fills_table(self.function[inst].op) {
            return Location::Nowhere;
        }
        if let Space::Private { .. } = self.space(memory) {
            return self.private_store(inst, memory);
        }
        let Some(Group { members, index, distance }) = self.group_at(inst, memory) else { return Location::Nowhere };
        let values: SmallVec<Words, 4> = if element.size() < 4 && members.len() > 1 {
            members.chunks(4 / element.size() as usize).map(|word| Words::one(self.packed(word, element))).collect()
        } else {
            members.iter().map(|&member| self.stored_words(member, element)).collect()
        };
        let store = if let Some(distance) = distance {
            let (address, stride) = self.pair_address(memory, index, distance);
            let data = [values[0], values[1]].map(|value| self.emit.in_vector(value));
            self.access(address, Action::StorePair(stored_type(element, 1), stride), &data, false)
        } else {
            let (address, data) = (self.vector_address(memory, index), self.tuple(&values));
            self.access(address, Action::Store(stored_type(element, members.len() as u32)), &[data], false)
        };
        self.push_plain(store, members[0], members.len());
        Location::Nowhere
    }

    fn tuple(&mut self, values: &[Words]) -> Operand {
        if let [only] = values {
            return self.emit.in_vector(*only);
        }
        let words: SmallVec<Operand, 4> = values.iter().flat_map(|words| words.iter().copied()).collect();
        self.emit.gather(Bank::Vector, &words).into()
    }

    pub(super) fn atomic(&mut self, inst: Value, op: AtomicOp, memory: MemoryId, ordering: Ordering) -> Location {
        let (args, ty) = (&self.function[inst].args, self.function[memory].element.value_type());
        let address = self.vector_address(memory, self.split_index(memory, args[0]));
        // Compare-and-swap takes the desired value first.
        let values: SmallVec<Words, 2> = args[1..].iter().rev().map(|&arg| self.words(arg)).collect();
        let data: SmallVec<Operand, 2> = match address.class {
            Class::Shared => values.iter().map(|&value| self.emit.in_vector(value)).collect(),
            _ => (!values.is_empty()).then(|| self.tuple(&values)).into_iter().collect(),
        };
        let must_return = op == AtomicOp::Load || (op == AtomicOp::Swap && address.class == Class::Shared);
        let returns = must_return || self.survey.uses[inst].count > 0;
        let action = atomic_action(op, ty).expect("the optimizer leaves only atomics that the target has");
        let access = self.access(address, action, &data, returns);
        self.ordered(access, memory, op, ordering);
        if returns { Location::Words(words_of(access.defs[0])) } else { Location::Nowhere }
    }
}
