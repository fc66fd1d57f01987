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
    /// Whether the two add up, modulo 2^32, to an `i32` that is in bounds and so not negative. Then the sum is exact if
    /// the base is taken as signed for a positive constant, and as unsigned for any other.
    pub is_signed: bool,
}

impl Index {
    pub fn new(base: Option<Value>, constant: i64) -> Self {
        Index { base, constant, is_signed: false }
    }

    /// Indices that agree in this differ by their constants.
    pub fn family(self) -> (Option<Value>, bool) {
        (self.base, self.is_signed)
    }
}

/// How an index's base goes into a buffer's address.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    /// Its offset in bytes surely fits one word.
    Short,
    /// Its low word is extended with its sign.
    Signed,
    Long,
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
        let mut split = Index::new(Some(index), 0);
        for _ in 0..4 {
            let Some((value, data)) = split.base.and_then(|base| Some((base, self.visible(base)?))) else { break };
            let constant = data.args.get(1).and_then(|&arg| self.function.as_constant(arg));
            split = match (data.op, constant.map(|bits| gk_ssa::eval::signed(data.ty, bits))) {
                (Op::Const(bits), _) if bits < 1 << 40 && !split.is_signed => {
                    Index::new(None, split.constant + bits as i64)
                }
                (Op::Unary(UnaryOp::ZeroExtend), _)
                    if data.ty == Type::I64 && self.function[data.args[0]].ty == Type::I32 =>
                {
                    Index { base: Some(data.args[0]), ..split }
                }
                (Op::Unary(UnaryOp::SignExtend), _) if value == index && is_global => {
                    Index { base: Some(data.args[0]), constant: 0, is_signed: true }
                }
                (Op::Binary(op), Some(constant))
                    if constant.unsigned_abs() < MAX_CONSTANT as u64
                        && self.adds_exactly(op, value, constant, is_global && !split.is_signed) =>
                {
                    Index { base: Some(data.args[0]), constant: split.constant + constant, ..split }
                }
                _ => break,
            };
        }
        split
    }

    /// An index as `base + constant`, modulo 2^32.
    pub(super) fn split_wrapping(&self, mut index: Value) -> (Option<Value>, u32) {
        let mut sum = 0u32;
        for _ in 0..3 {
            let data = &self.function[index];
            match (data.op, data.args.get(1).and_then(|&arg| self.function.as_constant(arg))) {
                (Op::Const(bits), _) => return (None, sum.wrapping_add(bits as u32)),
                (Op::Unary(UnaryOp::SignExtend), _) => index = data.args[0],
                (Op::Binary(BinaryOp::Add), Some(bits)) => (index, sum) = (data.args[0], sum.wrapping_add(bits as u32)),
                _ => break,
            }
        }
        (Some(index), sum)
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

    /// As [`Self::offset_in`], for an index's base. If that is a shift, one does for both.
    fn offset_of(&mut self, bank: Bank, memory: MemoryId, index: Index, bytes: u32) -> Operand {
        let (mut base, mut shift) = (index.base, self.shift_of(memory));
        if let Some(data) = base.and_then(|base| self.visible(base)).filter(|data| data.op == Op::Binary(BinaryOp::Shl))
            && let Some(count) = self.function.as_constant(data.args[1]).filter(|&count| count < 24 && shift > 0)
        {
            (base, shift) = (Some(data.args[0]), shift + count as u8);
        }
        let base = base.map_or(ZERO, |base| self.word(base));
        let base = if bank == Bank::Scalar { self.emit.in_scalar(Words::one(base)).low() } else { base };
        self.offset_in(bank, base, shift, bytes)
    }

    /// The byte offset of an array's element, but for its index's base.
    pub(super) fn array_bytes(&self, memory: MemoryId, index: Index) -> u32 {
        let start = self.abi.bases[memory].low().constant().expect("arrays lie at constant offsets");
        (start as u32).wrapping_add((index.constant as u32) << self.shift_of(memory))
    }

    /// The register part of an array's address, with `bytes` added.
    pub(super) fn array_register(&mut self, memory: MemoryId, index: Index, bytes: u32) -> Operand {
        self.offset_of(Bank::Vector, memory, index, bytes)
    }

    pub(super) fn shared_address(&mut self, memory: MemoryId, index: Index) -> Address {
        let bytes = self.array_bytes(memory, index);
        let offset = if self.target.offsets(Class::Shared).contains(&(bytes as i32)) { bytes } else { 0 };
        let vector = self.array_register(memory, index, bytes - offset);
        Address { class: Class::Shared, vector, scalar: Operand::None, offset: offset as i32 }
    }

    fn buffer_base(&mut self, memory: MemoryId, index: Index) -> (Words, Base) {
        let Some(base) = index.base else { return (Words::two(ZERO, ZERO), Base::Short) };
        let (words, shift) = (self.words(base), self.shift_of(memory));
        let is_at_most = |limit: u32| {
            self.ranges.of(base).max <= limit.into()
                || self.ranges.in_block(self.function, self.cfg, base, self.block).max <= limit.into()
        };
        // An index into a table is in bounds, but once a constant is split off, what remains may be below zero.
        let is_in_table = index.constant == 0 && self.survey.tables.offset(memory).is_some();
        let narrow = Words::two(words.low(), ZERO);
        if index.is_signed && index.constant > 0 && !is_at_most(i32::MAX as u32) {
            (narrow, Base::Signed)
        } else if is_in_table || is_at_most(u32::MAX >> shift) {
            (narrow, Base::Short)
        } else {
            (if !words.is_wide() || self.ranges.of(base).max <= u32::MAX.into() { narrow } else { words }, Base::Long)
        }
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
        let moved = self.emit.shared(
            Purpose::Address { bank: Bank::Scalar, memory, bytes, is_signed: false },
            Words::two(ZERO, ZERO),
            |emit| {
                let sum = emit.binary(BinaryOp::Add, pointer, Words::split(Operand::Const(bytes as u64), 2));
                emit.join(sum)
            },
        );
        (words_of(moved), bytes, offset)
    }

    pub(super) fn global_address(&mut self, memory: MemoryId, index: Index) -> Address {
        let class = global_class(self.target);
        let (pointer, bytes, offset) = self.pointer(memory, index, class);
        let ((words, base), shift) = (self.buffer_base(memory, index), self.shift_of(memory));
        let is_signed = base == Base::Signed;
        if base == Base::Short && class == Class::Global {
            let vector = self.offset_of(Bank::Vector, memory, index, 0);
            return Address { class, vector, scalar: self.emit.join(pointer), offset };
        }
        // A shift is twice as quick as a multiplication, but needs a zero beside the index: worth it if that is set once
        // for several addresses.
        let is_zero_shared = index.base.is_some_and(|base| self.survey.uses[base].indexes_several);
        let shifts = is_zero_shared && !is_signed && words.is_vector() && self.target.has(Opcode::VLshlAddU64);
        let vector =
            self.emit.shared(Purpose::Address { bank: Bank::Vector, memory, bytes, is_signed }, words, |emit| {
                let pointer_operand = emit.join(pointer);
                let address = match (words.low(), words.high()) {
                    (ZERO, ZERO) => pointer,
                    (low, ZERO) if !shifts => {
                        let opcode = if is_signed { Opcode::VMadI64I32 } else { Opcode::VMadU64U32 };
                        words_of(emit.op(opcode, &[low, word(1 << shift), pointer_operand]))
                    }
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
        let ((words, base), shift) = (self.buffer_base(memory, index), self.shift_of(memory));
        let is_signed = base == Base::Signed;
        let words = self.emit.in_scalar(words);
        let (scalar, vector) = if words == Words::two(ZERO, ZERO) {
            (self.emit.join(pointer), Operand::None)
        } else if base == Base::Short && (offset == 0 || self.target.has_scalar_load_double_offset()) {
            (self.emit.join(pointer), self.offset_of(Bank::Scalar, memory, index, 0))
        } else {
            let address =
                self.emit.shared(Purpose::Address { bank: Bank::Scalar, memory, bytes, is_signed }, words, |emit| {
                    let high =
                        if is_signed { emit.binary32(BinaryOp::AShr, words.low(), word(31)) } else { words.high() };
                    let words = Words::two(words.low(), high);
                    let scaled = emit.binary(BinaryOp::Shl, words, Words::one(word(shift.into())));
                    let sum = emit.binary(BinaryOp::Add, scaled, pointer);
                    emit.join(sum)
                });
            (address, Operand::None)
        };
        Address { class: Class::Smem, vector, scalar, offset }
    }
}
