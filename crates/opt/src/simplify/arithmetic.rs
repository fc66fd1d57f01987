//! Rules for binary operations. Each gives `None` where it does not apply.

use gk_ssa::BinaryOp::{self, *};
use gk_ssa::{Op, Scalar, Type, UnaryOp, Value, eval};

use super::{Expr, Simplifier};

impl Simplifier<'_> {
    pub(super) fn fold_binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let (ty, constant) = (self.ty(a), self.as_constant(b));
        if let (Some(a), Some(b)) = (self.as_constant(a), constant) {
            return Some(self.constant(ty, eval::binary(op, ty, a, b).unwrap_or(0)));
        }
        if ty.is_float() {
            return self.fold_float(op, a, b);
        }
        let folded = match constant {
            Some(constant) => self.fold_identity(op, a, constant).or_else(|| self.merge_constants(op, a, constant)),
            None => self.fold_variables(op, a, b),
        };
        match ty {
            Type::Bool => folded.or_else(|| self.fold_logic(op, a, b)),
            _ => folded
                .or_else(|| self.fold_by_ranges(op, a, b))
                .or_else(|| self.narrow_binary(op, a, b))
                .or_else(|| self.reuse_product(op, a, b))
                .or_else(|| self.reuse_product(op, b, a)),
        }
    }

    /// `(x + step) * factor`, where `x * factor` is at hand and the rest needs no multiplying.
    fn reuse_product(&mut self, op: BinaryOp, sum: Value, factor: Value) -> Option<Value> {
        let (Add, x, step) = (op == Mul).then(|| self.with_constant(sum))?? else { return None };
        let product = *self.numbers.get(&Expr::Binary(Mul, x, factor).in_canonical_order(self.function))?;
        let is_cheap = step == 1 || step == self.ty(x).mask() || self.as_constant(factor).is_some();
        (is_cheap && self.is_available(self.places[product].defined_in)).then(|| {
            let rest = self.binary_constant(Mul, factor, step);
            self.binary(Add, product, rest)
        })
    }

    fn fold_float(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let ty = self.ty(a);
        if let Some(bits) = self.as_constant(b) {
            let constant = eval::float(ty, bits);
            return match op {
                FAdd | FSub if constant == 0.0 && constant.is_sign_negative() == (op == FAdd) => Some(a),
                FMul | FDiv if constant == 1.0 => Some(a),
                FDiv => {
                    let is_power_of_two = constant.is_normal() && constant.to_bits() << 12 == 0;
                    let inverse = eval::float_bits(ty, constant.recip());
                    let is_exact = is_power_of_two && eval::float(ty, inverse) * constant == 1.0;
                    is_exact.then(|| self.binary_constant(FMul, a, inverse))
                }
                _ => None,
            };
        }
        (a == b && op.is_idempotent()).then_some(a)
    }

    /// Constants that make the operation trivial, or a cheaper one.
    fn fold_identity(&mut self, op: BinaryOp, a: Value, constant: u64) -> Option<Value> {
        let ty = self.ty(a);
        let (all_ones, exponent) = (ty.mask(), u64::from(constant.trailing_zeros()));
        Some(match (op, constant) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr | UAddSat, 0) | (Mul | UDiv | SDiv, 1) => a,
            (Mul | UMulHi | SMulHi | UDiv | SDiv | URem | SRem, 0) | (SRem, 1) => self.constant(ty, 0),
            (Shl | LShr | AShr, _) if constant >= ty.bits().into() => {
                self.binary_constant(op, a, constant % u64::from(ty.bits()))
            }
            (And, _) if self.ranges.possible_bits(a) & !constant == 0 => a,
            (And, _) if self.ranges.possible_bits(a) & constant == 0 => self.constant(ty, 0),
            (Or, _) if constant == all_ones => self.constant(ty, all_ones),
            (Xor, _) if constant == all_ones => self.not(a),
            (Sub, _) => self.binary_constant(Add, a, constant.wrapping_neg()),
            // Low bits that are free, as in `2 * i | 1`.
            (Or, _) if constant < 1 << self.ranges.trailing_zeros(a).min(16) => self.binary_constant(Add, a, constant),
            (Mul | SDiv, _) if constant == all_ones => {
                let zero = self.constant(ty, 0);
                self.binary(Sub, zero, a)
            }
            (Mul, _) if constant.is_power_of_two() => self.binary_constant(Shl, a, exponent),
            (UDiv, _) if constant.is_power_of_two() => self.binary_constant(LShr, a, exponent),
            (URem, _) if constant.is_power_of_two() => self.binary_constant(And, a, constant - 1),
            _ => return None,
        })
    }

    /// `(x inner first) outer second`, with both constants.
    fn merge_constants(&mut self, outer: BinaryOp, operand: Value, second: u64) -> Option<Value> {
        let (inner, x, first) = self.with_constant(operand)?;
        let ty = self.ty(x);
        let (width, apply) = (u64::from(ty.bits()), |op, a, b| eval::binary(op, ty, a, b));
        Some(match (inner, outer) {
            _ if inner == outer && matches!(outer, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax) => {
                self.binary_constant(outer, x, apply(outer, first, second)?)
            }
            (Shl, Shl) | (LShr, LShr) if first + second >= width => self.constant(ty, 0),
            (Shl, Shl) | (LShr, LShr) | (AShr, AShr) => self.binary_constant(outer, x, (first + second).min(width - 1)),
            // A larger factor needs the slow multiplier, and the shift may be half of a rotation.
            (Mul, Shl) if first.leading_zeros() as u64 >= 40 + second => {
                self.binary_constant(Mul, x, apply(Shl, first, second)?)
            }
            (Shl, Mul) => self.binary_constant(Mul, x, apply(Shl, second, first)?),
            (Shl, LShr) | (LShr | AShr, Shl) if first == second => {
                self.binary_constant(And, x, apply(outer, ty.mask(), second)?)
            }
            (Shl, AShr) if first == second && second <= self.spare_sign_bits(x) => x,
            (Add, And) if self.ranges.trailing_zeros(x) > second.checked_ilog2()? => self.constant(ty, first & second),
            // The inner operation changes only bits that the mask drops.
            (Add | Or | Xor, And) if u64::from(first.trailing_zeros()) > u64::from(second.checked_ilog2()?) => {
                self.binary_constant(And, x, second)
            }
            _ => return None,
        })
    }

    /// How many of the highest bits are known to be copies of the bit below them.
    fn spare_sign_bits(&self, value: Value) -> u64 {
        match self.function[value].op {
            Op::Load(memory) if self.function[memory].element == Scalar::I8 => 24,
            Op::Load(memory) if self.function[memory].element == Scalar::I16 => 16,
            _ => self.with_constant(value).filter(|&(op, ..)| op == AShr).map_or(0, |(_, _, count)| count),
        }
    }

    /// The right operand is not constant.
    fn fold_variables(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let ty = self.ty(a);
        if a == b && op.is_idempotent() {
            return Some(a);
        }
        if (a == b && matches!(op, Sub | Xor)) || (op.is_shift() && self.as_constant(a) == Some(0)) {
            return Some(self.constant(ty, 0));
        }
        match op {
            Add | Xor => self.cancel(op, a, b).or_else(|| self.cancel(op, b, a)),
            Sub => self.fold_difference(a, b),
            Shl | LShr | AShr => match self.with_constant(b)? {
                (And, count, mask) if !mask & u64::from(ty.bits() - 1) == 0 => Some(self.binary(op, a, count)),
                _ => None,
            },
            UDiv | URem => {
                let Expr::Binary(Shl, one, count) = self.definition(b)? else { return None };
                self.as_constant(one).filter(|&one| one == 1)?;
                let (op, operand) = if op == UDiv { (LShr, count) } else { (And, self.binary_constant(Sub, b, 1)) };
                Some(self.binary(op, a, operand))
            }
            _ => None,
        }
    }

    /// `compound op other`, where `compound` undoes `other` or is a negation.
    fn cancel(&mut self, op: BinaryOp, compound: Value, other: Value) -> Option<Value> {
        match (op, self.definition(compound)?) {
            (Add, Expr::Binary(Sub, x, y)) | (Xor, Expr::Binary(Xor, x, y)) if y == other => Some(x),
            (Xor, Expr::Binary(Xor, x, y)) if x == other => Some(y),
            (Add, Expr::Binary(Sub, zero, y)) if self.as_constant(zero) == Some(0) => Some(self.binary(Sub, other, y)),
            _ => None,
        }
    }

    fn fold_difference(&mut self, a: Value, b: Value) -> Option<Value> {
        match (self.definition(a), self.definition(b)) {
            (Some(Expr::Binary(Add, x, y)), _) if x == b || y == b => Some(if x == b { y } else { x }),
            (_, Some(Expr::Binary(Sub, x, y))) if x == a => Some(y),
            (_, Some(Expr::Binary(Sub, zero, y))) if self.as_constant(zero) == Some(0) => Some(self.binary(Add, a, y)),
            (Some(Expr::Binary(Add, x, y)), Some(Expr::Binary(Add, z, w))) if x == z => {
                self.as_constant(y).and(self.as_constant(w)).map(|_| self.binary(Sub, y, w))
            }
            _ => None,
        }
    }

    fn fold_by_ranges(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        if !matches!(op, UDiv | URem | SDiv | SRem | UMin | UMax | SMin | SMax | AShr | UAddSat) {
            return None;
        }
        let (ty, left, right) = (self.ty(a), self.range_here(a), self.range_here(b));
        let are_natural = left.is_non_negative(ty) && right.is_non_negative(ty);
        let cheaper = match op {
            UDiv if left.max < right.min => return Some(self.constant(ty, 0)),
            URem if left.max < right.min => return Some(a),
            UMin | UMax if left.max <= right.min => return Some(if op == UMin { a } else { b }),
            UMin | UMax if right.max <= left.min => return Some(if op == UMin { b } else { a }),
            UAddSat if left.max <= ty.mask() - right.max => Add,
            AShr if left.is_non_negative(ty) => LShr,
            SDiv if are_natural => UDiv,
            SRem if are_natural => URem,
            SMin if are_natural => UMin,
            SMax if are_natural => UMax,
            _ => return None,
        };
        Some(self.binary(cheaper, a, b))
    }

    /// Does a 64-bit operation in 32 bits where its operands and result fit.
    fn narrow_binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        if self.ty(a) != Type::I64 {
            return None;
        }
        let (left, right, limit) = (self.ranges.of(a).max, self.ranges.of(b).max, Type::I32.mask());
        let fits = match op {
            And => left.min(right) <= limit,
            Or | Xor | UDiv | URem | UMin | UMax => left.max(right) <= limit,
            Add => left.saturating_add(right) <= limit,
            Mul => left.saturating_mul(right) <= limit,
            Shl => right < 32 && left <= limit >> right,
            LShr => right < 32 && left <= limit,
            _ => false,
        };
        fits.then(|| {
            let (a, b) = (self.low_half(a), self.low_half(b));
            let narrow = self.binary(op, a, b);
            self.unary(UnaryOp::ZeroExtend, Type::I64, narrow)
        })
    }
}
