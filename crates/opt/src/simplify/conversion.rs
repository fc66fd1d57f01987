//! Rules for unary operations, most of which are conversions.

use gk_ssa::UnaryOp::{self, *};
use gk_ssa::{BinaryOp, Type, Value, eval};

use super::{Expr, Simplifier};

impl Simplifier<'_> {
    pub(super) fn fold_unary(&mut self, op: UnaryOp, ty: Type, a: Value) -> Option<Value> {
        let from = self.ty(a);
        if let Some(bits) = self.as_constant(a) {
            return Some(self.constant(ty, eval::unary(op, from, ty, bits)));
        }
        let range = self.ranges.of(a);
        match op {
            SignExtend if range.is_non_negative(from) => return Some(self.unary(ZeroExtend, ty, a)),
            SignedToFloat if range.is_non_negative(from) => return Some(self.unary(UnsignedToFloat, ty, a)),
            UnsignedToFloat | Popcount if from == Type::I64 && range.max <= Type::I32.mask() => {
                let low = self.low_half(a);
                return Some(self.unary(op, ty, low));
            }
            _ => {}
        }
        match (op, self.definition(a)?) {
            (_, Expr::Unary(inner, _, x)) => self.fold_unary_pair(op, ty, inner, x, a),
            (Not, Expr::Compare(comparison, x, y)) => Some(self.compare(comparison.negated()?, x, y)),
            (Narrow, Expr::Binary(inner, x, y)) => self.narrow_result(inner, x, y),
            _ => None,
        }
    }

    /// `outer` of `middle`, which is `inner` of `x`.
    fn fold_unary_pair(&mut self, outer: UnaryOp, ty: Type, inner: UnaryOp, x: Value, middle: Value) -> Option<Value> {
        let restores_type = self.ty(x) == ty;
        Some(match (outer, inner) {
            (Not | FNeg | Bitcast | ReverseBits, _) if outer == inner => x,
            (Narrow, ZeroExtend | SignExtend) if restores_type => x,
            (FloatToFloat, FloatToFloat) if ty == Type::F32 => x,
            (Narrow | ZeroExtend, ZeroExtend) => self.unary(ZeroExtend, ty, x),
            (FAbs, FNeg | FAbs) => self.unary(FAbs, ty, x),
            (Floor | Ceil | Trunc | Round, Floor | Ceil | Trunc | Round | UnsignedToFloat | SignedToFloat) => middle,
            (FloatToUnsigned | FloatToSigned, Trunc) => self.unary(outer, ty, x),
            (SignedToFloat, SignExtend) => self.unary(outer, ty, x),
            (FloatToHalf, FloatToFloat) if self.ty(x) == Type::F32 => self.unary(outer, ty, x),
            _ => return None,
        })
    }

    /// The low half of `x op y`.
    fn narrow_result(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        use BinaryOp::*;
        let (op, x, y) = match op {
            Add | Sub | Mul | And | Or | Xor if self.is_extended(x) || self.is_extended(y) => {
                // The other operand must end the recursion at once.
                let is_leaf = |value| !matches!(self.definition(value), Some(Expr::Binary(..)));
                (is_leaf(x) && is_leaf(y)).then_some((op, x, y))?
            }
            LShr if self.as_constant(y) == Some(32) => {
                let Expr::Binary(Mul, x, y) = self.definition(x)? else { return None };
                (self.ranges.of(x).max.max(self.ranges.of(y).max) <= Type::I32.mask()).then_some((UMulHi, x, y))?
            }
            _ => return None,
        };
        let (x, y) = (self.low_half(x), self.low_half(y));
        Some(self.binary(op, x, y))
    }

    fn is_extended(&self, value: Value) -> bool {
        matches!(self.definition(value), Some(Expr::Unary(ZeroExtend | SignExtend, ..)))
    }

    /// Leaves an `i32`, such as a shift's count, as it is.
    pub(super) fn low_half(&mut self, value: Value) -> Value {
        if self.ty(value) == Type::I32 { value } else { self.unary(Narrow, Type::I32, value) }
    }
}
