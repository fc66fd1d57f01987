//! Integer products: the cheapest multiplier that the operands allow, with any addition that it can do too.

use gk_isa::Opcode::*;
use gk_ssa::{BinaryOp::*, Op, UnaryOp, Value};

use super::Selector;
use crate::emit::{word, words_of};
use crate::mir::{Operand, OperandExt, Words};

/// How many operations deep a value is searched for a small signed range.
const SIGNED_DEPTH: u32 = 3;

impl Selector<'_> {
    /// The 24-bit multiplier runs at four times the rate of the full one.
    pub(super) fn short_multiply(&mut self, a: Value, b: Value, addend: Option<Operand>) -> Option<Operand> {
        let factors = [self.word(a), self.word(b)];
        let is_vector = factors.iter().chain(&addend).any(|operand| operand.is_vector());
        let (multiply, multiply_add) = if [a, b].iter().all(|&factor| self.ranges.of(factor).max < 1 << 24) {
            (VMulU32U24, VMadU32U24)
        } else if [a, b].iter().all(|&factor| self.fits_signed(factor, 24)) {
            (VMulI32I24, VMadI32I24)
        } else {
            return None;
        };
        match addend {
            _ if !is_vector => None,
            None => Some(self.emit.op(multiply, &factors)),
            Some(addend) => {
                let operands = [factors[0], factors[1], addend];
                self.fits_in_one(multiply_add, &operands).then(|| self.emit.op(multiply_add, &operands))
            }
        }
    }

    /// `x * (2^n + 1)`, at the full rate
    pub(super) fn shift_and_add(&mut self, x: Value, factor: Value) -> Option<Operand> {
        let power = self.function.as_constant(factor)?.checked_sub(1).filter(|power| power.is_power_of_two())?;
        let x = Some(self.word(x)).filter(|x| x.is_vector() && self.target.has(VLshlAddU32))?;
        Some(self.emit.op(VLshlAddU32, &[x, word(power.ilog2()), x]))
    }

    pub(super) fn fits_signed(&self, value: Value, bits: u32) -> bool {
        self.signed_bits(value, SIGNED_DEPTH) <= bits
    }

    /// How many bits an `i32` needs at most, with its sign.
    fn signed_bits(&self, value: Value, depth: u32) -> u32 {
        let (data, range) = (&self.function[value], self.ranges.of(value));
        let by_range = 33 - (range.max as u32).leading_zeros().max((range.min as u32).leading_ones());
        let operand = |index: usize| self.signed_bits(data.args[index], depth - 1);
        let by_definition = match data.op {
            _ if by_range <= 24 || depth == 0 => 32,
            Op::Load(memory) if self.function[memory].element.is_signed() => 8 * self.function[memory].element.size(),
            Op::Binary(AShr) if let Some(count) = self.function.as_constant(data.args[1]) => {
                operand(0).saturating_sub(count as u32 % 32).max(1)
            }
            Op::Binary(Add | Sub) => operand(0).max(operand(1)) + 1,
            Op::Binary(Mul) => operand(0) + operand(1),
            Op::Binary(SMin | SMax) => operand(0).max(operand(1)),
            _ => 32,
        };
        by_range.min(by_definition).min(32)
    }

    /// `x - y * constant`, as a sum.
    pub(super) fn subtract_product(&mut self, x: Value, product: Value) -> Option<Operand> {
        let (Mul, y, factor) = self.absorbable_binary(product)? else { return None };
        let factor = self.function.as_constant(factor).filter(|&factor| factor < 1 << 23)?;
        let operands = [self.word(y), word((factor as u32).wrapping_neg()), self.word(x)];
        let fits = operands[0].is_vector() && self.fits_signed(y, 24) && self.fits_in_one(VMadI32I24, &operands);
        fits.then(|| self.emit.op(VMadI32I24, &operands))
    }

    /// The low half of a 64-bit multiply-add, whatever the addend's high half holds.
    pub(super) fn multiply_add(&mut self, operands: [Operand; 3]) -> Option<Operand> {
        let [a, b, addend] = operands;
        if !(a.is_vector() || b.is_vector()) || !self.fits_in_one(VMadU64U32, &operands) {
            return None;
        }
        let addend = match addend.register() {
            None => addend.constant().map(Operand::Const)?,
            Some(register) => {
                let pair = self.emit.new_register(register.bank, 2);
                self.emit.copy(pair.part(0, 1), addend);
                pair.into()
            }
        };
        Some(words_of(self.emit.op(VMadU64U32, &[a, b, addend])).low())
    }

    pub(super) fn multiply_add64(&mut self, product: Value, addend: Value) -> Option<Words> {
        let (Mul, a, b) = self.absorbable_binary(product)? else { return None };
        let addend = self.words(addend);
        self.signed_multiply64(a, b, addend).or_else(|| {
            let [a, b] = [a, b].map(|value| self.words(value));
            (a.is_vector() || b.is_vector()).then(|| self.emit.multiply64(a, b, addend))
        })
    }

    /// `a * b + addend`, of two that are extended from 32 bits with their signs.
    pub(super) fn signed_multiply64(&mut self, a: Value, b: Value, addend: Words) -> Option<Words> {
        let is_extended = |value: Value| self.function[value].op == Op::Unary(UnaryOp::SignExtend);
        let fits = |value: Value| {
            let range = self.ranges.of(value);
            is_extended(value) || range.max < 1 << 31 || range.min >= i32::MIN as u64
        };
        let is_wanted = (is_extended(a) || is_extended(b)) && fits(a) && fits(b);
        let [a, b] = is_wanted.then(|| [a, b].map(|value| self.word(value)))?;
        (a.is_vector() || b.is_vector()).then(|| {
            let addend = self.emit.join(addend);
            words_of(self.emit.op(VMadI64I32, &[a, b, addend]))
        })
    }
}
