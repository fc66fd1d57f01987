//! Bitwise operations that one instruction does together. They treat each word of a 64-bit value alike.

use gk_isa::Opcode::*;
use gk_ssa::{BinaryOp, BinaryOp::*, Op, UnaryOp, Value};

use super::Selector;
use crate::emit::{ONES, ZERO};
use crate::mir::{Operand, OperandExt, Words};

impl Selector<'_> {
    /// `op` is `And`, `Or` or `Xor`.
    pub(super) fn fuse_bitwise(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Words> {
        let orders = [(a, b), (b, a)];
        if op != And
            && let Some(chosen) = orders.into_iter().find_map(|(left, right)| self.bit_choice(op, left, right))
        {
            return Some(chosen);
        }
        orders.into_iter().find_map(|(inner, other)| self.absorb_bitwise(op, inner, other))
    }

    fn absorb_bitwise(&mut self, outer: BinaryOp, inner: Value, other: Value) -> Option<Words> {
        let data = self.absorbable(inner)?;
        let opcode = match (outer, data.op) {
            (And | Or, Op::Unary(UnaryOp::Not)) => None,
            (Or, Op::Binary(And)) => Some(VAndOrB32),
            (Or, Op::Binary(Or)) => Some(VOr3B32),
            (Xor, Op::Binary(Xor)) => Some(VXor3B32),
            _ => return None,
        };
        let [result, other, a] = [inner, other, data.args[0]].map(|value| self.words(value));
        let b = if opcode.is_some() { self.words(data.args[1]) } else { a };
        let mut fused = [None; 2];
        for (at, fused) in fused.iter_mut().enumerate().take(result.len()) {
            let operands @ [a, _, other] = [a[at], b[at], other[at]];
            if operands.iter().any(|word| [ZERO, ONES].contains(word)) || self.is_result_of_fusion(result[at]) {
                continue;
            }
            *fused = match (opcode, operands.iter().any(|word| word.is_vector())) {
                (None, false) => Some(self.emit.op(if outer == And { SAndn2B32 } else { SOrn2B32 }, &[other, a])),
                (None, true) if outer == And => Some(self.emit.op(VBfiB32, &[a, ZERO, other])),
                (None, true) => Some(self.emit.op(VBfiB32, &[a, other, ONES])),
                (Some(opcode), true) if self.target.has(opcode) && self.fits_in_one(opcode, &operands) => {
                    Some(self.emit.op(opcode, &operands))
                }
                (Some(_), _) => None,
            };
        }
        let mut halves = fused.into_iter();
        fused.iter().any(Option::is_some).then(|| {
            result.zip(other, |inner, other| {
                halves.next().flatten().unwrap_or_else(|| self.emit.binary32(outer, inner, other))
            })
        })
    }

    /// `(mask & a) | (!mask & b)`, or `(mask & (a ^ b)) ^ b`
    fn bit_choice(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Words> {
        let (And, l0, l1) = self.absorbable_binary(left)? else { return None };
        let inverts = |not: Value, mask: Value| match self.function.as_constant(mask) {
            Some(bits) => self.function.as_constant(not) == Some(!bits & self.function[mask].ty.mask()),
            None => self.visible(not).is_some_and(|data| data.op == Op::Unary(UnaryOp::Not) && data.args[0] == mask),
        };
        let choice = [(l0, l1), (l1, l0)].into_iter().find_map(|(mask, a)| {
            match (self.absorbable_binary(a), self.absorbable_binary(right)) {
                (Some((Xor, x, y)), _) if op == Xor && (x == right || y == right) => {
                    Some([mask, if x == right { y } else { x }, right])
                }
                (_, Some((And, not, b))) if inverts(not, mask) => Some([mask, a, b]),
                (_, Some((And, b, not))) if inverts(not, mask) => Some([mask, a, b]),
                _ => None,
            }
        })?;
        let [mask, a, b] = choice.map(|value| self.words(value));
        let mut masks = mask.iter();
        [mask, a, b].iter().any(|words| words.is_vector()).then(|| {
            a.zip(b, |a, b| match *masks.next().expect("the three are as wide") {
                ZERO => b,
                ONES => a,
                mask => self.emit.op(VBfiB32, &[mask, a, b]),
            })
        })
    }

    /// `(high << n) | (low >> (width - n))`, which includes rotation
    pub(super) fn funnel_shift(&mut self, left: Value, right: Value) -> Option<Words> {
        let ((Shl, high, up), (LShr, low, down)) = (self.absorbable_binary(left)?, self.absorbable_binary(right)?)
        else {
            return None;
        };
        let width = u64::from(self.function[left].ty.bits());
        let (up, down) = (self.function.as_constant(up)? % width, self.function.as_constant(down)? % width);
        let (high, low) = (self.words(high), self.words(low));
        if up + down != width || down % 32 == 0 || !(high.is_vector() || low.is_vector()) {
            return None;
        }
        let mut row = low.iter().chain(high.iter()).copied().skip(down as usize / 32);
        let mut lower = row.next()?;
        Some(low.map(|_| {
            let upper = row.next().expect("the shift is shorter than `low`");
            self.emit.op(VAlignbitB32, &[upper, std::mem::replace(&mut lower, upper), Operand::Const(down % 32)])
        }))
    }

    /// `(x << n) | (x >> (32 - n))` or the reverse, by a count that varies
    pub(super) fn rotation(&mut self, left: Value, right: Value) -> Option<Operand> {
        let ((Shl, x, up), (LShr, same, down)) = (self.absorbable_binary(left)?, self.absorbable_binary(right)?) else {
            return None;
        };
        let negates = |difference: Value, count: Value| {
            let data = self.visible(difference).filter(|data| data.op == Op::Binary(Sub) && data.args[1] == count);
            data.and_then(|data| self.function.as_constant(data.args[0])).is_some_and(|width| width % 32 == 0)
        };
        let is_rotation = x == same && (negates(up, down) || negates(down, up));
        let [x, down] = is_rotation.then(|| [x, down].map(|value| self.word(value)))?;
        (x.is_vector() || down.is_vector()).then(|| self.emit.op(VAlignbitB32, &[x, x, down]))
    }
}
