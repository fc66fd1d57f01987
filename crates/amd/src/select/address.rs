//! Addressing modes.

use gk_isa::{Class, Opcode};
use gk_ssa::{BinaryOp, MemoryId, Op, Space, Type, UnaryOp, Value};

use super::Selector;
use crate::emit::{Purpose, ZERO, word, words_of};
use crate::mir::{Bank, Operand, OperandExt, Words};

/// An index as `base + constant`, in elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Index {
    pub base: Option<Value>,
    pub constant: i64,
}

/// The operands of a memory instruction that say where.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub class: Class,
    pub vector: Operand,
    pub scalar: Operand,
    pub offset: i32,
}

/// Larger constants fit no instruction's offset.
const MAX_CONSTANT: i64 = 1 << 22;

/// The instructions that reach a buffer.
pub(crate) fn global_class(target: gk_isa::Target) -> Class {
    if target.has(Opcode::GlobalLoadB32) { Class::Global } else { Class::Flat }
}

impl Selector<'_> {
    pub(super) fn split_index(&self, memory: MemoryId, index: Value) -> Index {
        let is_global = matches!(self.space(memory), Space::Global { .. });
        let mut split = Index { base: Some(index), constant: 0 };
        for _ in 0..3 {
            let Some((value, data)) = split.base.and_then(|base| Some((base, self.visible(base)?))) else { break };
            let constant = data.args.get(1).and_then(|&arg| self.function.as_constant(arg));
            split = match (data.op, constant.map(|bits| gk_ssa::eval::signed(data.ty, bits))) {
                (Op::Const(bits), _) if bits < 1 << 40 => Index { base: None, constant: split.constant + bits as i64 },
                (Op::Unary(UnaryOp::ZeroExtend), _)
                    if data.ty == Type::I64 && self.function[data.args[0]].ty == Type::I32 =>
                {
                    Index { base: Some(data.args[0]), ..split }
                }
                (Op::Binary(op), Some(constant))
                    if constant.unsigned_abs() < MAX_CONSTANT as u64
                        && self.adds_exactly(op, value, constant, is_global) =>
                {
                    Index { base: Some(data.args[0]), constant: split.constant + constant }
                }
                _ => break,
            };
        }
        split
    }

    /// Whether the operation adds the constant as the address calculation would. Arrays have 32-bit addresses, which
    /// wrap just as a 32-bit index does; buffers do not.
    fn adds_exactly(&self, op: BinaryOp, sum: Value, constant: i64, is_global: bool) -> bool {
        let (ty, base) = (self.function[sum].ty, self.function[sum].args[0]);
        match op {
            BinaryOp::Or => self.ranges.possible_bits(base) & constant as u64 == 0 && constant >= 0,
            BinaryOp::Add if !is_global || ty == Type::I64 => true,
            BinaryOp::Add => {
                let range = self.ranges.in_block(self.function, self.cfg, base, self.block);
                let max = range.max.min(self.ranges.possible_bits(base));
                range.min as i64 + constant >= 0 && max as i64 + constant <= u32::MAX.into()
            }
            _ => false,
        }
    }

    fn shift_of(&self, memory: MemoryId) -> u8 {
        self.function[memory].element.size().ilog2() as u8
    }

    /// `(index << shift) + bytes`, in one word of this bank.
    fn offset_in(&mut self, bank: Bank, index: Operand, shift: u8, bytes: u32) -> Operand {
        let in_bank = index.register().is_some_and(|register| register.bank == bank);
        if in_bank && shift == 0 && bytes == 0 {
            return index;
        }
        if let (Some(index), Bank::Vector) = (index.constant(), bank) {
            return self.emit.in_vector(Words::one(word(((index as u32) << shift).wrapping_add(bytes))));
        }
        let count = word(shift.into());
        self.emit.shared(Purpose::Offset { bank, shift, bytes }, Words::one(index), |emit| {
            if bank == Bank::Vector && bytes != 0 && shift != 0 && emit.target.has(Opcode::VLshlAddU32) {
                return emit.op(Opcode::VLshlAddU32, &[index, count, word(bytes)]);
            }
            let scaled = match bank {
                Bank::Vector => emit.op(Opcode::VLshlrevB32, &[count, index]),
                Bank::Scalar => emit.op(Opcode::SLshlB32, &[index, count]),
            };
            emit.binary32(BinaryOp::Add, scaled, word(bytes))
        })
    }

    /// The byte offset of an array's element, but for its index's base.
    pub(super) fn array_bytes(&self, memory: MemoryId, index: Index) -> u32 {
        let start = self.abi.bases[memory].low().constant().expect("arrays lie at constant offsets");
        (start as u32).wrapping_add((index.constant as u32) << self.shift_of(memory))
    }

    /// The register part of an array's address, with `bytes` added.
    pub(super) fn array_register(&mut self, memory: MemoryId, index: Index, bytes: u32) -> Operand {
        let base = index.base.map_or(ZERO, |base| self.word(base));
        self.offset_in(Bank::Vector, base, self.shift_of(memory), bytes)
    }

    pub(super) fn shared_address(&mut self, memory: MemoryId, index: Index) -> Address {
        let bytes = self.array_bytes(memory, index);
        let offset = if self.target.offsets(Class::Shared).contains(&(bytes as i32)) { bytes } else { 0 };
        let vector = self.array_register(memory, index, bytes - offset);
        Address { class: Class::Shared, vector, scalar: Operand::None, offset: offset as i32 }
    }

    /// The base's words, and whether the offset in bytes surely fits the low one.
    fn buffer_index(&mut self, memory: MemoryId, index: Index) -> (Words, bool) {
        let Some(base) = index.base else { return (Words::two(ZERO, ZERO), true) };
        let (words, shift) = (self.words(base), self.shift_of(memory));
        let fits = |range: gk_ssa::Range| range.max <= u64::from(u32::MAX >> shift);
        // An index into a table is in bounds, but once a constant is split off, what remains may be below zero.
        let is_in_table = index.constant == 0 && self.survey.tables.offset(memory).is_some();
        let is_short = is_in_table
            || fits(self.ranges.of(base))
            || fits(self.ranges.in_block(self.function, self.cfg, base, self.block));
        let is_narrow = is_short || !words.is_wide() || self.ranges.of(base).max <= u32::MAX.into();
        (if is_narrow { Words::two(words.low(), ZERO) } else { words }, is_short)
    }

    /// The buffer's pointer, moved by as much of the index's constant as the instruction cannot hold, and the rest.
    fn pointer(&mut self, memory: MemoryId, index: Index, class: Class) -> (Words, i64, i32) {
        let bytes =
            (index.constant << self.shift_of(memory)) + i64::from(self.survey.tables.offset(memory).unwrap_or(0));
        let held = i32::try_from(bytes).ok().filter(|bytes| self.target.offsets(class).contains(bytes));
        let (pointer, bytes, offset) =
            (self.abi.bases[memory], bytes - i64::from(held.unwrap_or(0)), held.unwrap_or(0));
        if bytes == 0 {
            return (pointer, 0, offset);
        }
        let moved =
            self.emit.shared(Purpose::Address { bank: Bank::Scalar, memory, bytes }, Words::two(ZERO, ZERO), |emit| {
                let sum = emit.binary(BinaryOp::Add, pointer, Words::split(Operand::Const(bytes as u64), 2));
                emit.join(sum)
            });
        (words_of(moved), bytes, offset)
    }

    pub(super) fn global_address(&mut self, memory: MemoryId, index: Index) -> Address {
        let class = global_class(self.target);
        let (pointer, bytes, offset) = self.pointer(memory, index, class);
        let ((words, is_short), shift) = (self.buffer_index(memory, index), self.shift_of(memory));
        if is_short && class == Class::Global {
            let vector = self.offset_in(Bank::Vector, words.low(), shift, 0);
            return Address { class, vector, scalar: self.emit.join(pointer), offset };
        }
        let vector = self.emit.shared(Purpose::Address { bank: Bank::Vector, memory, bytes }, words, |emit| {
            let pointer_operand = emit.join(pointer);
            let address = match (words.low(), words.high()) {
                (ZERO, ZERO) => pointer,
                (low, ZERO) => words_of(emit.op(Opcode::VMadU64U32, &[low, word(1 << shift), pointer_operand])),
                _ if emit.target.has(Opcode::VLshlAddU64) => {
                    emit.op_on_words(Opcode::VLshlAddU64, &[words, Words::one(word(shift.into())), pointer])
                }
                _ => {
                    let scaled = emit.binary(BinaryOp::Shl, words, Words::one(word(shift.into())));
                    emit.binary(BinaryOp::Add, scaled, pointer)
                }
            };
            emit.in_vector(address)
        });
        Address { class, vector, scalar: Operand::None, offset }
    }

    /// For a uniform index. `vector` is the offset register, if there is one.
    pub(super) fn scalar_address(&mut self, memory: MemoryId, index: Index) -> Address {
        let (pointer, bytes, offset) = self.pointer(memory, index, Class::Smem);
        let ((words, is_short), shift) = (self.buffer_index(memory, index), self.shift_of(memory));
        let words = self.emit.in_scalar(words);
        let (scalar, vector) = if words == Words::two(ZERO, ZERO) {
            (self.emit.join(pointer), Operand::None)
        } else if is_short && (offset == 0 || self.target.has_scalar_load_double_offset()) {
            (self.emit.join(pointer), self.offset_in(Bank::Scalar, words.low(), shift, 0))
        } else {
            let address = self.emit.shared(Purpose::Address { bank: Bank::Scalar, memory, bytes }, words, |emit| {
                let scaled = emit.binary(BinaryOp::Shl, words, Words::one(word(shift.into())));
                let sum = emit.binary(BinaryOp::Add, scaled, pointer);
                emit.join(sum)
            });
            (address, Operand::None)
        };
        Address { class: Class::Smem, vector, scalar, offset }
    }
}
