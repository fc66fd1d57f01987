//! The data of stores of bytes and halves, alone or side by side in one word.

use gk_isa::{Opcode, Opcode::*};
use gk_ssa::{BinaryOp, Op, Scalar, Type, UnaryOp, Value};

use super::{Location, Selector};
use crate::mir::{Operand, OperandExt, Words};

/// An operation on 16 bits that a packed instruction does twice at once.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Packable {
    opcode: Opcode,
    saturates: bool,
    negates_second: bool,
}

impl Selector<'_> {
    /// A narrow store drops the upper bits by itself.
    pub(super) fn stored_words(&mut self, store: Value, element: Scalar) -> Words {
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

    /// The values of two or four narrow stores, side by side.
    pub(super) fn packed(&mut self, stores: &[Value], element: Scalar) -> Operand {
        if let &[first, second] = stores {
            if let Some(both) = self.packed_arithmetic([first, second], element) {
                return both;
            }
            let [(low, low_is_clean), (high, high_is_clean)] = [first, second].map(|store| {
                let (value, stored) = (self.function[store].args[1], self.stored_words(store, element));
                let fits = self.ranges.of(value).max >> (8 * element.size()) == 0;
                (stored.low(), fits && matches!(self.location(value), Location::Words(whole) if whole == stored))
            });
            return self.emit.join_fields(low, high, element.size(), low_is_clean && high_is_clean);
        }
        let [low, high] = [&stores[..2], &stores[2..]].map(|half| self.packed(half, element));
        self.emit.join_fields(low, high, 2, true)
    }

    fn packed_arithmetic(&mut self, stores: [Value; 2], element: Scalar) -> Option<Operand> {
        let [low, high] = stores.map(|store| self.packable(self.function[store].args[1], element));
        let ((operation, low), (same, high)) = (low?, high?);
        let halves = [0, 1].map(|side| [self.word(low[side]), self.word(high[side])]);
        let are_vectors = halves.as_flattened().iter().all(|half| half.is_vector());
        (operation == same && are_vectors && self.target.has(operation.opcode)).then(|| {
            let sources = halves.map(|[low, high]| self.emit.join_fields(low, high, 2, false));
            let mut inst = self.emit.build(operation.opcode, &sources);
            let negated = u8::from(operation.negates_second) << 1;
            (inst.mods.clamp, inst.mods.neg, inst.mods.abs) = (operation.saturates, negated, negated);
            self.emit.finish(inst)
        })
    }

    /// With the values whose low halves are its operands.
    fn packable(&self, stored: Value, element: Scalar) -> Option<(Packable, [Value; 2])> {
        use BinaryOp::*;
        let plain = |opcode| Packable { opcode, saturates: false, negates_second: false };
        let operand_of =
            |op, value| self.visible(value).filter(|data| data.op == Op::Unary(op)).map(|data| data.args[0]);
        if element == Scalar::F16 {
            // An `f32` is so much more precise that rounding to it first changes nothing.
            let single = operand_of(UnaryOp::FloatToHalf, stored).filter(|&it| self.function[it].ty == Type::F32)?;
            let (op @ (FAdd | FSub | FMul), a, b) = self.absorbable_binary(single)? else { return None };
            let operation =
                Packable { negates_second: op == FSub, ..plain(if op == FMul { VPkMulF16 } else { VPkAddF16 }) };
            return Some((operation, [operand_of(UnaryOp::HalfToFloat, a)?, operand_of(UnaryOp::HalfToFloat, b)?]));
        }
        let bounded = |value, op, bound: i16| match self.absorbable_binary(value)? {
            (found, inner, limit) if found == op => {
                (self.function.as_constant(limit)? == u64::from(bound as u32)).then_some(inner)
            }
            _ => None,
        };
        let clamped = bounded(stored, SMin, i16::MAX).and_then(|inner| bounded(inner, SMax, i16::MIN));
        let (op @ (Add | Sub), a, b) = self.absorbable_binary(clamped.unwrap_or(stored))? else { return None };
        let is_exact = clamped.is_none() || [a, b].iter().all(|&value| self.fits_signed(value, 16));
        let operation =
            Packable { saturates: clamped.is_some(), ..plain(if op == Add { VPkAddI16 } else { VPkSubI16 }) };
        (element.size() == 2 && is_exact).then_some((operation, [a, b]))
    }
}
