//! Integer operations that one instruction does together, or that a cheaper one does for small operands.

use gk_isa::{Opcode, Opcode::*};
use gk_ssa::{BinaryOp, BinaryOp::*, Op, Type, UnaryOp, Value};

use super::{Location, Selector};
use crate::emit::{ONES, ZERO, word};
use crate::mir::{Operand, OperandExt, Words};

/// `outer(inner(a, b), c)` as a vector instruction of `a`, `b` and `c`.
const THREE_OPERANDS: &[(BinaryOp, BinaryOp, Opcode)] = &[
    (Add, Shl, VLshlAddU32),
    (Add, Add, VAdd3U32),
    (Add, Xor, VXadU32),
    (Shl, Add, VAddLshlU32),
    (Or, Shl, VLshlOrB32),
    (Or, And, VAndOrB32),
    (Or, Or, VOr3B32),
    (Xor, Xor, VXor3B32),
    (UMin, UMin, VMin3U32),
    (UMax, UMax, VMax3U32),
    (SMin, SMin, VMin3I32),
    (SMax, SMax, VMax3I32),
    (UMin, UMax, VMaxminU32),
    (UMax, UMin, VMinmaxU32),
    (SMin, SMax, VMaxminI32),
    (SMax, SMin, VMinmaxI32),
];

impl Selector<'_> {
    pub(super) fn fuse(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Words> {
        let orders = [(a, b), (b, a)];
        let orders = orders.iter().take(1 + usize::from(op.is_commutative()));
        if self.function[a].ty == Type::I64 {
            if op == Mul {
                return self.signed_multiply64(a, b, Words::two(ZERO, ZERO));
            }
            return orders.filter(|_| op == Add).find_map(|&(product, addend)| self.multiply_add64(product, addend));
        }
        let special = match op {
            Mul => self.short_multiply(a, b, None).or_else(|| self.shift_and_add(a, b)),
            And => self.bit_field(a, b).or_else(|| orders.clone().find_map(|&(x, mask)| self.low_bits(x, mask))),
            AShr => self.signed_bit_field(a, b),
            Sub => self.add_condition(op, a, b).or_else(|| self.subtract_product(a, b)),
            Add => orders
                .clone()
                .find_map(|&(x, flag)| self.add_condition(op, x, flag).or_else(|| self.funnel_shift(x, flag))),
            Or | Xor => orders.clone().find_map(|&(left, right)| {
                let shifted = self.funnel_shift(left, right).or_else(|| self.rotation(op, left, right));
                shifted.or_else(|| self.bit_choice(left, right))
            }),
            _ => None,
        };
        special.or_else(|| orders.clone().find_map(|&(inner, other)| self.absorb(op, inner, other))).map(Words::one)
    }

    pub(super) fn absorbable_binary(&self, value: Value) -> Option<(BinaryOp, Value, Value)> {
        let data = self.absorbable(value)?;
        if let Op::Binary(op) = data.op { Some((op, data.args[0], data.args[1])) } else { None }
    }

    fn absorb(&mut self, outer: BinaryOp, inner: Value, other: Value) -> Option<Operand> {
        let data = self.absorbable(inner)?;
        let (op, a, b) = match data.op {
            Op::Binary(op) if !self.was_fused(inner) => (op, data.args[0], data.args[1]),
            Op::Unary(op) => return self.absorb_unary(outer, op, data.args[0], other),
            _ => return None,
        };
        let operands = [a, b, other].map(|value| self.word(value));
        if !operands.iter().any(|operand| operand.is_vector()) {
            let shift = operands[1].constant().filter(|_| (outer, op) == (Add, Shl))?;
            let opcode =
                *[SLshl1AddU32, SLshl2AddU32, SLshl3AddU32, SLshl4AddU32].get((shift as usize).wrapping_sub(1))?;
            return self.target.has(opcode).then(|| self.emit.op(opcode, &[operands[0], operands[2]]));
        }
        if (outer, op) == (Add, Mul) {
            return self.short_multiply(a, b, Some(operands[2])).or_else(|| self.multiply_add(operands));
        }
        let opcode = match THREE_OPERANDS.iter().find(|row| (row.0, row.1) == (outer, op) && self.target.has(row.2)) {
            Some(row) => row.2,
            None => self.median(outer, op, operands)?,
        };
        self.fits_in_one(opcode, &operands).then(|| self.emit.op(opcode, &operands))
    }

    /// Absorbing an instruction that has itself absorbed one would bring that one back.
    pub(super) fn was_fused(&mut self, value: Value) -> bool {
        let result = self.word(value);
        let last = self.emit.block().insts.iter().rev().take(16).filter_map(|inst| inst.machine());
        last.into_iter().find(|inst| inst.defs[0] == result).is_some_and(|inst| !inst.srcs[2].is_none())
    }

    /// A clamp between constants.
    fn median(&self, outer: BinaryOp, inner: BinaryOp, [_, first, second]: [Operand; 3]) -> Option<Opcode> {
        let (first, second) = (first.constant()? as u32, second.constant()? as u32);
        match (outer, inner) {
            (UMin, UMax) if first <= second => Some(VMed3U32),
            (UMax, UMin) if first >= second => Some(VMed3U32),
            (SMin, SMax) if first as i32 <= second as i32 => Some(VMed3I32),
            (UMin, SMax) if first <= second && second < 1 << 31 => Some(VMed3I32),
            (SMax, SMin) if first as i32 >= second as i32 => Some(VMed3I32),
            _ => None,
        }
    }

    fn absorb_unary(&mut self, outer: BinaryOp, inner: UnaryOp, a: Value, other: Value) -> Option<Operand> {
        if self.function[a].ty != Type::I32
            || !matches!((outer, inner), (And | Or, UnaryOp::Not) | (Add, UnaryOp::Popcount))
        {
            return None;
        }
        let (a, other) = (self.word(a), self.word(other));
        match (outer, a.is_vector() || other.is_vector()) {
            (And, false) => Some(self.emit.op(SAndn2B32, &[other, a])),
            (Or, false) => Some(self.emit.op(SOrn2B32, &[other, a])),
            (And, true) => Some(self.emit.op(VBfiB32, &[a, ZERO, other])),
            (Add, true) => Some(self.emit.op(VBcntU32B32, &[a, other])),
            _ => None,
        }
    }

    /// Whether a long instruction takes the operands with at most one constant moved to a register, or in a loop any.
    pub(super) fn fits_in_one(&self, opcode: Opcode, operands: &[Operand]) -> bool {
        let is_literal =
            |operand: &Operand| operand.constant().is_some_and(|bits| !self.target.is_inline(bits, gk_isa::Type::U32));
        let literals = operands.iter().filter(|operand| is_literal(operand)).count() as u32;
        let scalars =
            operands.iter().filter(|operand| !operand.is_vector() && operand.constant().is_none()).count() as u32;
        let limit = self.target.constant_bus_limit(opcode);
        let literals_fit = literals <= 1 + u32::from(self.target.has_vop3_literals() && scalars < limit);
        scalars <= limit && (literals_fit || self.cfg.loop_depth(self.block) > 0)
    }

    /// `x ± (condition as integer)`, through the carry
    fn add_condition(&mut self, op: BinaryOp, x: Value, flag: Value) -> Option<Operand> {
        let data = self.absorbable(flag).filter(|data| data.op == Op::Unary(UnaryOp::ZeroExtend))?;
        let (Location::Test(test), x) = (self.location(data.args[0]), self.word(x)) else { return None };
        if !x.is_vector() {
            return None;
        }
        // `x + !c` is `x - (-1) - c`.
        let (carry, negated) = self.emit.mask_or_opposite(test);
        let opcode = if (op == Add) != negated { VAddcCoU32 } else { VSubbCoU32 };
        Some(self.emit.op(opcode, &[x, if negated { ONES } else { ZERO }, carry]))
    }

    /// `(x >> offset) & (2^bits - 1)`
    fn bit_field(&mut self, shifted: Value, mask: Value) -> Option<Operand> {
        let mask = self.function.as_constant(mask).filter(|mask| (mask + 1).is_power_of_two() && *mask < 1 << 31)?;
        let (LShr, source, offset) = self.absorbable_binary(shifted)? else { return None };
        let (source, offset) = (self.word(source), self.word(offset));
        self.extract((SBfeU32, VBfeU32), source, offset, mask.count_ones())
    }

    /// `x & ((1 << n) - 1)`
    fn low_bits(&mut self, x: Value, mask: Value) -> Option<Operand> {
        let (Add, power, minus_one) = self.absorbable_binary(mask)? else { return None };
        let (Shl, one, bits) = self.absorbable_binary(power)? else { return None };
        if [one, minus_one].map(|value| self.function.as_constant(value)) != [Some(1), Some(u32::MAX.into())] {
            return None;
        }
        let [x, bits] = [x, bits].map(|value| self.word(value));
        (x.is_vector() || bits.is_vector()).then(|| self.emit.op(VBfeU32, &[x, ZERO, bits]))
    }

    /// `(x << left) >> right`, with the sign
    fn signed_bit_field(&mut self, shifted: Value, right: Value) -> Option<Operand> {
        let (Shl, source, left) = self.absorbable_binary(shifted)? else { return None };
        let [left, right] =
            [self.function.as_constant(left)?, self.function.as_constant(right)?].map(|count| count as u32 % 32);
        let (source, offset) = (self.word(source), right.checked_sub(left).filter(|_| right > 0)?);
        self.extract((SBfeI32, VBfeI32), source, word(offset), 32 - right)
    }

    fn extract(
        &mut self,
        (scalar, vector): (Opcode, Opcode),
        source: Operand,
        offset: Operand,
        bits: u32,
    ) -> Option<Operand> {
        if source.is_vector() || offset.is_vector() {
            return Some(self.emit.op(vector, &[source, offset, word(bits)]));
        }
        Some(self.emit.op(scalar, &[source, word((offset.constant()? as u32 % 32) | bits << 16)]))
    }

    /// `(mask & a) | (!mask & b)`
    fn bit_choice(&mut self, left: Value, right: Value) -> Option<Operand> {
        let ((And, l0, l1), (And, r0, r1)) = (self.absorbable_binary(left)?, self.absorbable_binary(right)?) else {
            return None;
        };
        let inverts = |not: Value, mask: Value| match (self.visible(not), self.function.as_constant(mask)) {
            (_, Some(bits)) => self.function.as_constant(not) == Some(!bits & 0xffff_ffff),
            (data, None) => data.is_some_and(|data| data.op == Op::Unary(UnaryOp::Not) && data.args[0] == mask),
        };
        let choices = [(l0, l1, r0, r1), (l0, l1, r1, r0), (l1, l0, r0, r1), (l1, l0, r1, r0)];
        let (mask, a, _, b) = choices.into_iter().find(|&(mask, _, not, _)| inverts(not, mask))?;
        let operands = [mask, a, b].map(|value| self.word(value));
        operands.iter().any(|operand| operand.is_vector()).then(|| self.emit.op(VBfiB32, &operands))
    }

    /// `(high << n) | (low >> (32 - n))`, which includes rotation
    fn funnel_shift(&mut self, left: Value, right: Value) -> Option<Operand> {
        let ((Shl, high, up), (LShr, low, down)) = (self.absorbable_binary(left)?, self.absorbable_binary(right)?)
        else {
            return None;
        };
        let (up, down) = (self.function.as_constant(up)? % 32, self.function.as_constant(down)? % 32);
        let (high, low) = (self.word(high), self.word(low));
        (up + down == 32 && (high.is_vector() || low.is_vector()))
            .then(|| self.emit.op(VAlignbitB32, &[high, low, Operand::Const(down)]))
    }

    /// `(x << n) | (x >> (32 - n))` or the reverse, by a count that varies
    fn rotation(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Operand> {
        let ((Shl, x, up), (LShr, same, down)) = (self.absorbable_binary(left)?, self.absorbable_binary(right)?) else {
            return None;
        };
        let negates = |difference: Value, count: Value| {
            let data = self.visible(difference).filter(|data| data.op == Op::Binary(Sub) && data.args[1] == count);
            data.and_then(|data| self.function.as_constant(data.args[0])).is_some_and(|width| width % 32 == 0)
        };
        // A count of zero leaves `x` on both sides, which only `|` makes `x` of.
        let is_rotation = op == Or && x == same && (negates(up, down) || negates(down, up));
        let [x, down] = is_rotation.then(|| [x, down].map(|value| self.word(value)))?;
        (x.is_vector() || down.is_vector()).then(|| self.emit.op(VAlignbitB32, &[x, x, down]))
    }

    /// The low word of `x >> n`, which needs `x` in no pair of registers
    pub(super) fn narrowed_shift(&mut self, shifted: Value) -> Option<Operand> {
        let (LShr | AShr, x, count) = self.absorbable_binary(shifted)? else { return None };
        let (count, x) = (self.ranges.of(count).max < 32).then(|| (self.word(count), self.words(x)))?;
        x.is_vector().then(|| self.emit.op(VAlignbitB32, &[x.high(), x.low(), count]))
    }
}
