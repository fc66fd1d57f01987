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
        if matches!(op, Or | Xor | Add)
            && let Some(shifted) = orders.clone().find_map(|&(left, right)| self.funnel_shift(left, right))
        {
            return Some(shifted);
        }
        let is_bitwise = matches!(op, And | Or | Xor);
        if self.function[a].ty == Type::I64 {
            return match op {
                Mul => self.signed_multiply64(a, b, Words::two(ZERO, ZERO)),
                Add => orders.clone().find_map(|&(product, addend)| self.multiply_add64(product, addend)),
                _ => is_bitwise.then(|| self.fuse_bitwise(op, a, b))?,
            };
        }
        let special = match op {
            Mul => self.short_multiply(a, b, None).or_else(|| self.shift_and_add(a, b)),
            And => self.bit_field(a, b).or_else(|| orders.clone().find_map(|&(x, mask)| self.low_bits(x, mask))),
            AShr => self.signed_bit_field(a, b),
            Sub => self.add_condition(op, a, b).or_else(|| self.subtract_product(a, b)),
            Add => orders.clone().find_map(|&(x, flag)| self.add_condition(op, x, flag)),
            // A count of zero leaves `x` on both sides, which only `|` makes `x` of.
            Or => orders.clone().find_map(|&(left, right)| self.rotation(left, right)),
            _ => None,
        };
        (special.map(Words::one))
            .or_else(|| is_bitwise.then(|| self.fuse_bitwise(op, a, b))?)
            .or_else(|| orders.clone().find_map(|&(inner, other)| self.absorb(op, inner, other)).map(Words::one))
    }

    pub(super) fn absorbable_binary(&self, value: Value) -> Option<(BinaryOp, Value, Value)> {
        let data = self.absorbable(value)?;
        if let Op::Binary(op) = data.op { Some((op, data.args[0], data.args[1])) } else { None }
    }

    fn absorb(&mut self, outer: BinaryOp, inner: Value, other: Value) -> Option<Operand> {
        let data = self.absorbable(inner)?;
        let (op, a, b) = match data.op {
            Op::Binary(op) if !self.was_fused(inner) => (op, data.args[0], data.args[1]),
            Op::Binary(Mul) if outer == Add => {
                let addend = self.word(other);
                return self.short_multiply(data.args[0], data.args[1], Some(addend));
            }
            Op::Unary(UnaryOp::Popcount) if outer == Add => return self.add_popcount(data.args[0], other),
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
        self.is_result_of_fusion(result)
    }

    pub(super) fn is_result_of_fusion(&mut self, result: Operand) -> bool {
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

    fn add_popcount(&mut self, bits: Value, addend: Value) -> Option<Operand> {
        let (bits, addend) = (self.words(bits), self.word(addend));
        (bits.is_vector() || (addend.is_vector() && !bits.is_wide()))
            .then(|| bits.iter().fold(addend, |sum, &word| self.emit.op(VBcntU32B32, &[word, sum])))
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

    /// The low word of `x >> n`, which needs `x` in no pair of registers
    pub(super) fn narrowed_shift(&mut self, shifted: Value) -> Option<Operand> {
        let (LShr | AShr, x, count) = self.absorbable_binary(shifted)? else { return None };
        let (count, x) = (self.ranges.of(count).max < 32).then(|| (self.word(count), self.words(x)))?;
        x.is_vector().then(|| self.emit.op(VAlignbitB32, &[x.high(), x.low(), count]))
    }
}
