//! Loads, stores and atomics.

use gk_isa::{Action, Class, Opcode, Type};
use gk_ssa::{AtomicOp, BinaryOp, MemoryId, Op, Ordering, Scalar, Space, UnaryOp, Value};
use smallvec::SmallVec;

use super::address::{Address, Index};
use super::combine::Group;
use super::{Location, Selector, width};
use crate::emit::words_of;
use crate::mir::{Bank, Inst, Operand, OperandExt, Words};
use crate::scratch::{self, Place};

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

fn loaded_type(element: Scalar, count: u32) -> Type {
    match element {
        Scalar::I8 => Type::I8,
        Scalar::I16 => Type::I16,
        _ => stored_type(element, count),
    }
}

fn stored_type(element: Scalar, count: u32) -> Type {
    match element.size() {
        1 => Type::U8,
        2 => Type::U16,
        size => words_type(size / 4 * count),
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
        let Some(Group { members, index, distance }) = self.group_at(inst, memory) else { return self.locations[inst] };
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
        self.emit.push_access(load, memory);
        let (result, width) = (load.defs[0].register().expect("a new register"), width(element.value_type()));
        for (position, member) in (0..).zip(members) {
            self.locations[member] = Location::Words(result.part(position * width, width).into());
        }
        self.locations[inst]
    }

    /// A narrow store drops the upper bits by itself.
    fn stored_words(&mut self, store: Value, element: Scalar) -> Words {
        let (value, kept) = (self.function[store].args[1], (1u64 << (8 * element.size().min(4))) - 1);
        let Some(data) = self.absorbable(value).filter(|_| element.size() < 4 && element != Scalar::Bool) else {
            return self.words(value);
        };
        match data.op {
            Op::Unary(UnaryOp::FloatToHalf) => Words::one(self.half_in_low_bits(data.args[0])),
            Op::Binary(BinaryOp::And)
                if self.function.as_constant(data.args[1]).is_some_and(|mask| mask & kept == kept) =>
            {
                self.words(data.args[0])
            }
            _ => self.words(value),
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
        let values: SmallVec<[Words; 4]> = members.iter().map(|&member| self.stored_words(member, element)).collect();
        let store = if let Some(distance) = distance {
            let (address, stride) = self.pair_address(memory, index, distance);
            let data = [values[0], values[1]].map(|value| self.emit.in_vector(value));
            self.access(address, Action::StorePair(stored_type(element, 1), stride), &data, false)
        } else {
            let (address, data) = (self.vector_address(memory, index), self.tuple(&values));
            self.access(address, Action::Store(stored_type(element, values.len() as u32)), &[data], false)
        };
        self.emit.push_access(store, memory);
        Location::Nowhere
    }

    fn tuple(&mut self, values: &[Words]) -> Operand {
        if let [only] = values {
            return self.emit.in_vector(*only);
        }
        let words: SmallVec<[Operand; 4]> = values.iter().flat_map(|words| words.iter().copied()).collect();
        self.emit.gather(Bank::Vector, &words).into()
    }

    pub(super) fn atomic(&mut self, inst: Value, op: AtomicOp, memory: MemoryId, ordering: Ordering) -> Location {
        let (args, ty) = (&self.function[inst].args, self.function[memory].element.value_type());
        let address = self.vector_address(memory, self.split_index(memory, args[0]));
        // Compare-and-swap takes the desired value first.
        let values: SmallVec<[Words; 2]> = args[1..].iter().rev().map(|&arg| self.words(arg)).collect();
        let data: SmallVec<[Operand; 2]> = match address.class {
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

    /// Scratch memory interleaves the lanes word by word, so a wide element takes two accesses.
    fn private_place(&mut self, memory: MemoryId, index: Value, word: u32) -> Place<crate::mir::Virtual> {
        // A register part that wraps below zero would fail the hardware's range check, so only constants are split off.
        let index = match self.function.as_constant(index) {
            Some(constant) => Index { base: None, constant: constant as i64 },
            None => Index { base: Some(index), constant: 0 },
        };
        let bytes = self.array_bytes(memory, index).wrapping_add(4 * word);
        let offset = bytes & scratch::max_offset(self.target);
        let is_constant = index.base.is_none() && offset == bytes;
        let lane = if is_constant { Operand::None } else { self.array_register(memory, index, bytes - offset) };
        Place { lane, wave: Operand::None, offset }
    }

    fn private_load(&mut self, inst: Value, memory: MemoryId) -> Location {
        let (element, index) = (self.function[memory].element, self.function[inst].args[0]);
        let ty = if element.size() < 4 { loaded_type(element, 1) } else { Type::U32 };
        let result = self.emit.new_register(Bank::Vector, width(element.value_type()));
        for word in 0..result.width {
            let place = self.private_place(memory, index, word.into());
            self.emit.push_access(
                scratch::access(self.target, Action::Load(ty), result.part(word, 1).into(), place),
                memory,
            );
        }
        Location::Words(result.into())
    }

    fn private_store(&mut self, inst: Value, memory: MemoryId) -> Location {
        let (element, index) = (self.function[memory].element, self.function[inst].args[0]);
        let ty = if element.size() < 4 { stored_type(element, 1) } else { Type::U32 };
        for (word, &value) in (0..).zip(self.stored_words(inst, element).iter()) {
            let (place, data) = (self.private_place(memory, index, word), self.emit.in_vector(Words::one(value)));
            self.emit.push_access(scratch::access(self.target, Action::Store(ty), data, place), memory);
        }
        Location::Nowhere
    }
}
