//! Selects `select`.

use gk_isa::Opcode::{SCselectB32, VBfeI32};
use gk_ssa::{BinaryOp, Comparison, Op, Type, Value, ValueData};

use super::{Location, Selector};
use crate::emit::{ALL_LANES, Test, word};
use crate::mir::{OperandExt, Words};

impl Selector<'_> {
    pub(super) fn choice(&mut self, data: &ValueData) -> Location {
        let (condition, if_true, if_false) = (self.test(data.args[0]), data.args[1], data.args[2]);
        if data.ty != Type::Bool {
            return Location::Words(self.apply_if_bit_is_set(data.args[0], if_true, if_false).unwrap_or_else(|| {
                let (if_true, if_false) = (self.words(if_true), self.words(if_false));
                self.choose(data.args[0], if_true, if_false)
            }));
        }
        let (mask, negated) = self.emit.mask_or_opposite(condition);
        let condition = Test::Mask { mask, negated };
        let [if_true, if_false] =
            [(condition, if_true), (!condition, if_false)].map(|(taken, value)| match self.test(value) {
                Test::Mask { mask: ALL_LANES, negated: false } => taken,
                test => self.logic(BinaryOp::And, taken, test),
            });
        Location::Test(self.logic(BinaryOp::Or, if_true, if_false))
    }

    fn choose(&mut self, condition: Value, if_true: Words, if_false: Words) -> Words {
        let test = self.test(condition);
        let is_scalar = !if_true.is_vector() && !if_false.is_vector() && self.is_uniform(condition);
        if !is_scalar || matches!(test, Test::Compare(_)) {
            return self.emit.select(test, if_true, if_false);
        }
        let is_scalar_test = |value| self.emit.scalar_opcode(self.test(value)).is_some();
        match self.absorbable_binary(condition).filter(|&(_, a, b)| is_scalar_test(a) && is_scalar_test(b)) {
            Some((op @ (BinaryOp::And | BinaryOp::Or), a, b)) => {
                let inner = self.choose(b, if_true, if_false);
                if op == BinaryOp::And { self.choose(a, inner, if_false) } else { self.choose(a, if_true, inner) }
            }
            _ => {
                let any = self.emit.ballot_inst(test, self.emit.vcc);
                self.emit.push(any);
                if_true.zip(if_false, |a, b| if a == b { a } else { self.emit.op(SCselectB32, &[a, b]) })
            }
        }
    }

    /// `if x has the bit { a op b } else { a }`, as `a op (b & the bit in every place)`
    fn apply_if_bit_is_set(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Words> {
        use BinaryOp::*;
        let test = self.absorbable(condition).filter(|_| self.function[if_true].ty == Type::I32)?;
        let Op::Compare(comparison @ (Comparison::Eq | Comparison::Ne)) = test.op else { return None };
        let (And, x, mask) = self.absorbable_binary(test.args[0]).filter(|it| self.function[it.1].ty == Type::I32)?
        else {
            return None;
        };
        let (mask, expected) = (self.function.as_constant(mask)?, self.function.as_constant(test.args[1])?);
        if !mask.is_power_of_two() || expected & !mask != 0 || !self.word(x).is_vector() {
            return None;
        }
        let holds_if_set = (comparison == Comparison::Eq) == (expected == mask);
        let (applied, a) = if holds_if_set { (if_true, if_false) } else { (if_false, if_true) };
        let (op, b) = match self.absorbable_binary(applied) {
            Some((op @ (Add | Sub | Or | Xor), left, b)) if left == a => (op, b),
            Some((op @ (Add | Or | Xor), b, right)) if right == a => (op, b),
            _ if self.function.as_constant(a) == Some(0) => (Or, applied),
            _ => return None,
        };
        let (x, place) = match self.absorbable_binary(x) {
            Some((LShr, source, count)) if mask == 1 => (self.word(source), self.word(count)),
            _ => (self.word(x), word(mask.ilog2())),
        };
        let (spread, a, b) = (self.emit.op(VBfeI32, &[x, place, word(1)]), self.word(a), self.word(b));
        let masked = self.emit.binary32(And, b, spread);
        Some(Words::one(self.emit.binary32(op, a, masked)))
    }
}
