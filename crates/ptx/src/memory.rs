//! Loads, stores, atomics and fences, in the terms of PTX's memory model.

use std::fmt::{self, Display};

use gk_ssa::{AtomicOp, BinaryOp, Comparison, MemoryId, Op, Ordering, Ranges, Scalar, Space, Type, UnaryOp, Value};
use smallvec::SmallVec;

use crate::arithmetic::spelling;
use crate::emitter::Emitter;
use crate::storage::{state_space, stored_type};
use crate::writer::{Operand, Writer};

struct Address {
    base: Operand,
    offset: u32,
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            0 => write!(f, "[{}]", self.base),
            offset => write!(f, "[{}+{offset}]", self.base),
        }
    }
}

impl Writer {
    pub(crate) fn load(&mut self, space: &str, scalar: Scalar, address: impl Display) -> Operand {
        let ty = if scalar == Scalar::Bool { Type::I32 } else { scalar.value_type() };
        let loaded = self.define(ty, format_args!("ld.{space}.{}", stored_type(scalar)), &[address]);
        if scalar == Scalar::Bool { self.compare_constant(Comparison::Ne, loaded, 0) } else { loaded }
    }

    pub(crate) fn fence(&mut self, ordering: Ordering, scope: &str) {
        match ordering {
            Ordering::Relaxed => {}
            Ordering::SeqCst => self.statement(format_args!("fence.sc.{scope}")),
            _ => self.statement(format_args!("fence.acq_rel.{scope}")),
        }
    }
}

impl Emitter<'_> {
    /// Buffers have 64-bit addresses, and arrays 32-bit ones.
    fn address(&mut self, memory: MemoryId, index: Value) -> Address {
        let (base, size) = (self.bases[memory], self.function[memory].element.size());
        let (variable, offset) = self.split_index(index, size).unwrap_or((Some(index), 0));
        let Some(mut index) = variable.map(|index| self.operands[index]) else { return Address { base, offset } };
        if (base.ty, index.ty) == (Type::I32, Type::I64) {
            index = self.writer.unary(UnaryOp::Narrow, Type::I32, index);
        }
        // ptxas makes one instruction of these two, but two of a `mad.wide`.
        let part = if index.ty == base.ty { "lo" } else { "wide" };
        let bytes =
            self.writer.define(base.ty, format_args!("mul.{part}.u{}", index.ty.bits()), &[index, Operand::word(size)]);
        Address { base: self.writer.binary(BinaryOp::Add, base, bytes), offset }
    }

    /// The variable part of an index, and the bytes of a constant part that an address can hold.
    fn split_index(&self, index: Value, size: u32) -> Option<(Option<Value>, u32)> {
        let function = self.function;
        let ranges = || self.ranges.get_or_init(|| Ranges::new(function, self.cfg));
        let (variable, constant) = match (function[index].op, &function[index].args[..]) {
            (Op::Binary(BinaryOp::Add), &[variable, constant]) => (Some(variable), constant),
            _ => (None, index),
        };
        let elements = function.as_constant(constant)?;
        let offset = i32::try_from(elements.checked_mul(size.into())?).ok()?;
        let never_wraps = |variable| {
            let largest = ranges().of(variable).max.min(ranges().possible_bits(variable));
            largest <= function[index].ty.mask() - elements
        };
        variable.is_none_or(never_wraps).then_some((variable, offset as u32))
    }

    pub(crate) fn load(&mut self, memory: MemoryId, index: Value) -> Operand {
        let (address, data) = (self.address(memory, index), &self.function[memory]);
        let space =
            if data.space == (Space::Global { mutable: false }) { "global.nc" } else { state_space(data.space) };
        self.writer.load(space, data.element, address)
    }

    pub(crate) fn store(&mut self, memory: MemoryId, index: Value, mut value: Operand) {
        let (address, data) = (self.address(memory, index), &self.function[memory]);
        if value.ty == Type::Bool {
            value = self.writer.unary(UnaryOp::ZeroExtend, Type::I32, value);
        }
        let (space, ty) = (state_space(data.space), stored_type(data.element));
        self.writer.statement(format_args!("st.{space}.{ty} {address}, {value}"));
    }

    /// `operands` start with the index. Gives the old value, if the instruction reads it.
    pub(crate) fn atomic(
        &mut self,
        inst: Value,
        (op, memory, ordering): (AtomicOp, MemoryId, Ordering),
        operands: &[Operand],
    ) -> Option<Operand> {
        let data = &self.function[memory];
        let (ty, space) = (data.element.value_type(), state_space(data.space));
        let (bits, scope) = (ty.bits(), if matches!(data.space, Space::Shared { .. }) { "cta" } else { "gpu" });
        let address = self.address(memory, self.function[inst].args[0]);
        if ordering == Ordering::SeqCst {
            self.writer.fence(ordering, scope);
        }
        let acquires = ordering.acquires() && op != AtomicOp::Store;
        let releases = ordering.releases() && op != AtomicOp::Load;
        let semantics = match (acquires, releases) {
            (false, false) => "relaxed",
            (true, false) => "acquire",
            (false, true) => "release",
            (true, true) => "acq_rel",
        };
        let qualifiers = format_args!("{semantics}.{scope}.{space}");
        let (name, letter) = match op {
            AtomicOp::Load => return Some(self.writer.define(ty, format_args!("ld.{qualifiers}.b{bits}"), &[address])),
            AtomicOp::Store => {
                self.writer.statement(format_args!("st.{qualifiers}.b{bits} {address}, {}", operands[1].as_integer()));
                return None;
            }
            AtomicOp::Update(BinaryOp::FAdd) => ("add", 'f'),
            AtomicOp::Update(operator) => spelling(operator),
            AtomicOp::Inc => ("inc", 'u'),
            AtomicOp::Dec => ("dec", 'u'),
            AtomicOp::Swap => ("exch", 'b'),
            AtomicOp::CompareSwap => ("cas", 'b'),
        };
        let mut sources: SmallVec<&dyn Display, 3> = SmallVec::from([&address as &dyn Display]);
        sources.extend(operands[1..].iter().map(|operand| operand as &dyn Display));
        // `red` does not count as a read, so not even a later fence makes it acquire.
        let must_read = self.use_counts[inst] > 0 || acquires || self.has_acquiring_fence;
        if must_read || matches!(op, AtomicOp::Swap | AtomicOp::CompareSwap) {
            return Some(self.writer.define(ty, format_args!("atom.{qualifiers}.{name}.{letter}{bits}"), &sources));
        }
        self.writer.statement(format_args!("red.{qualifiers}.{name}.{letter}{bits} {address}, {}", operands[1]));
        None
    }
}
