//! Loads, stores, atomics and fences, in the terms of PTX's memory model.

use std::fmt::{self, Display};

use gk_ssa::{AtomicOp, BinaryOp, Comparison, MemoryId, Ordering, Scalar, Space, Type, UnaryOp, Value};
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
    fn address(&mut self, memory: MemoryId, index: Operand) -> Address {
        let (base, size) = (self.bases[memory], self.function[memory].element.size());
        let constant_offset = index.as_constant().and_then(|index| index.checked_mul(size.into()));
        if let Some(offset) = constant_offset.filter(|&offset| offset <= i32::MAX as u64) {
            return Address { base, offset: offset as u32 };
        }
        let (opcode, index) = match (base.ty, index.ty) {
            (Type::I64, Type::I64) => ("mad.lo.u64", index),
            (Type::I64, _) => ("mad.wide.u32", index),
            (_, Type::I64) => ("mad.lo.u32", self.writer.unary(UnaryOp::Narrow, Type::I32, index)),
            _ => ("mad.lo.u32", index),
        };
        Address { base: self.writer.define(base.ty, opcode, &[index, Operand::word(size), base]), offset: 0 }
    }

    pub(crate) fn load(&mut self, memory: MemoryId, index: Operand) -> Operand {
        let (address, data) = (self.address(memory, index), &self.function[memory]);
        let space =
            if data.space == (Space::Global { mutable: false }) { "global.nc" } else { state_space(data.space) };
        self.writer.load(space, data.element, address)
    }

    pub(crate) fn store(&mut self, memory: MemoryId, index: Operand, mut value: Operand) {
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
        let address = self.address(memory, operands[0]);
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
        let mut sources: SmallVec<[&dyn Display; 3]> = SmallVec::from_slice(&[&address as &dyn Display]);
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
