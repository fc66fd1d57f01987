//! What operators, casts and pure functions mean, in SSA operations.
//!
//! A value of a storage type is held as a load gives it: an integer extended by its sign, an `f16` as its bits.

use gk_ssa::{BinaryOp, Comparison, Op, Scalar, Type, UnaryOp};

use crate::builtins::Math;
use crate::types::{integer_bits, integer_bounds};
use crate::{Operator, Scalars};

/// Carries operations out, or writes them down. The provided methods give `None` for types that lack the operation.
pub trait Emit {
    type Value: Copy;

    fn constant(&mut self, ty: Type, bits: u64) -> Self::Value;

    /// `ty` is the type of the result.
    fn emit(&mut self, op: Op, ty: Type, args: &[Self::Value]) -> Self::Value;

    fn negate(&mut self, scalar: Scalar, value: Self::Value) -> Option<Self::Value> {
        if Scalars::FLOAT.contains(scalar) {
            return Some(self.emit(Op::Unary(UnaryOp::FNeg), scalar.value_type(), &[value]));
        }
        let zero = self.constant(scalar.value_type(), 0);
        self.operate(Operator::Sub, (scalar, zero), (scalar, value))
    }

    fn not(&mut self, scalar: Scalar, value: Self::Value) -> Option<Self::Value> {
        Scalars::BITWISE.contains(scalar).then(|| self.emit(Op::Unary(UnaryOp::Not), scalar.value_type(), &[value]))
    }

    fn operate(
        &mut self,
        operator: Operator,
        (scalar, mut left): (Scalar, Self::Value),
        (right_scalar, mut right): (Scalar, Self::Value),
    ) -> Option<Self::Value> {
        if operator.is_shift() {
            right = self.cast(right_scalar, Scalar::U32, right)?;
        } else if scalar != right_scalar {
            return None;
        }
        let Some(comparison) = operator.comparison(scalar) else {
            return Some(self.emit(Op::Binary(operator.binary(scalar)?), scalar.value_type(), &[left, right]));
        };
        if scalar == Scalar::Bool && !matches!(operator, Operator::Eq | Operator::Ne) {
            (left, right) = (self.cast(scalar, Scalar::U32, left)?, self.cast(scalar, Scalar::U32, right)?);
        }
        Some(self.emit(Op::Compare(comparison), Type::Bool, &[left, right]))
    }

    fn cast(&mut self, from: Scalar, to: Scalar, value: Self::Value) -> Option<Self::Value> {
        use UnaryOp::*;
        if from == to {
            return Some(value);
        }
        if !castable_to(to).contains(from) {
            return None;
        }
        let mut convert = |op, ty| self.emit(Op::Unary(op), ty, &[value]);
        let (from_float, to_float) = (from.value_type().is_float(), to.value_type().is_float());
        let target = to.value_type();
        Some(match (from, to) {
            (Scalar::F16, _) => {
                let single = convert(HalfToFloat, Type::F32);
                self.cast(Scalar::F32, to, single)?
            }
            (_, Scalar::F16) if from_float => convert(FloatToHalf, target),
            // An integer that an `f32` cannot hold exactly is too large for an `f16` either way.
            (_, Scalar::F16) => {
                let single = self.cast(from, Scalar::F32, value)?;
                self.cast(Scalar::F32, to, single)?
            }
            (Scalar::Bool, _) => convert(ZeroExtend, target),
            _ if from_float && to_float => convert(FloatToFloat, target),
            _ if to_float => convert(if from.is_signed() { SignedToFloat } else { UnsignedToFloat }, target),
            _ if from_float => {
                let wide = convert(if to.is_signed() { FloatToSigned } else { FloatToUnsigned }, target);
                saturate(self, to, wide)?
            }
            _ => {
                let resized = match (from.value_type(), target) {
                    (Type::I32, Type::I64) => convert(if from.is_signed() { SignExtend } else { ZeroExtend }, target),
                    (Type::I64, Type::I32) => convert(Narrow, target),
                    _ => value,
                };
                wrap(self, to, resized)
            }
        })
    }

    /// `scalar` is the `T` of the function's signature.
    fn math(&mut self, function: Math, scalar: Scalar, args: &[Self::Value]) -> Option<Self::Value> {
        use UnaryOp::*;
        let ty = scalar.value_type();
        Some(match (function, args) {
            (Math::Operator(operator), &[a, b]) => self.operate(operator, (scalar, a), (scalar, b))?,
            (Math::Clamp, &[value, low, high]) => {
                let raised = self.operate(Operator::Max, (scalar, value), (scalar, low))?;
                self.operate(Operator::Min, (scalar, raised), (scalar, high))?
            }
            (Math::Unary(op @ (Popcount | LeadingZeros | TrailingZeros)), [_]) => {
                self.emit(Op::Unary(op), Type::I32, args)
            }
            (Math::Unary(op), [_]) => self.emit(Op::Unary(op), ty, args),
            (Math::Abs, [_]) if ty.is_float() => self.emit(Op::Unary(FAbs), ty, args),
            (Math::Abs, &[value]) if scalar.is_signed() => {
                let negated = self.negate(scalar, value)?;
                self.operate(Operator::Max, (scalar, value), (scalar, negated))?
            }
            (Math::Abs, &[value]) => value,
            (Math::Fma, [_, _, _]) => self.emit(Op::Fma, ty, args),
            (Math::MulHi, [_, _]) => {
                self.emit(Op::Binary(if scalar.is_signed() { BinaryOp::SMulHi } else { BinaryOp::UMulHi }), ty, args)
            }
            (Math::ToBits | Math::FromBits, &[value]) if scalar == Scalar::F16 => value,
            (Math::ToBits, [_]) => self.emit(Op::Unary(Bitcast), bits_of(scalar)?.value_type(), args),
            (Math::FromBits, [_]) => self.emit(Op::Unary(Bitcast), ty, args),
            _ => return None,
        })
    }
}

/// Brings an integer into the range of a narrow type by keeping its low bits.
fn wrap<E: Emit + ?Sized>(out: &mut E, to: Scalar, value: E::Value) -> E::Value {
    let mut with = |op, value, bits| {
        let constant = out.constant(Type::I32, bits);
        out.emit(Op::Binary(op), Type::I32, &[value, constant])
    };
    match 32u64.saturating_sub(8 * u64::from(to.size())) {
        0 => value,
        spare if to.is_signed() => {
            let raised = with(BinaryOp::Shl, value, spare);
            with(BinaryOp::AShr, raised, spare)
        }
        spare => with(BinaryOp::And, value, Type::I32.mask() >> spare),
    }
}

/// Brings an integer into the range of a narrow type by stopping at its bounds.
fn saturate<E: Emit + ?Sized>(out: &mut E, to: Scalar, value: E::Value) -> Option<E::Value> {
    if to.size() >= 4 {
        return Some(value);
    }
    let (low, high) = integer_bounds(to);
    let [low, high] = [low, high].map(|bound| out.constant(Type::I32, integer_bits(to, bound)));
    if to.is_signed() {
        out.math(Math::Clamp, Scalar::I32, &[value, low, high])
    } else {
        out.operate(Operator::Min, (Scalar::U32, value), (Scalar::U32, high))
    }
}

/// The types that `as` converts to this one.
pub(crate) fn castable_to(to: Scalar) -> Scalars {
    match to {
        Scalar::Bool => Scalars::BOOL,
        Scalar::F16 | Scalar::F32 | Scalar::F64 => Scalars::ANY_INTEGER.or(Scalars::ANY_FLOAT),
        _ => Scalars::ALL,
    }
}

/// The unsigned integer that holds a float's bits.
pub fn bits_of(float: Scalar) -> Option<Scalar> {
    match float {
        Scalar::F16 => Some(Scalar::U16),
        Scalar::F32 => Some(Scalar::U32),
        Scalar::F64 => Some(Scalar::U64),
        _ => None,
    }
}

/// Picks the unsigned, signed or float form.
fn form<T>(scalar: Scalar, unsigned: T, signed: T, float: T) -> T {
    match scalar {
        Scalar::F32 | Scalar::F64 => float,
        Scalar::I32 | Scalar::I64 => signed,
        _ => unsigned,
    }
}

impl Operator {
    #[inline]
    pub fn is_shift(self) -> bool {
        matches!(self, Operator::Shl | Operator::Shr)
    }

    #[inline]
    pub fn is_comparison(self) -> bool {
        matches!(self, Operator::Eq | Operator::Ne | Operator::Lt | Operator::Le | Operator::Gt | Operator::Ge)
    }

    /// The types that its left operand may have.
    #[inline]
    pub fn accepts(self) -> Scalars {
        match self {
            Operator::And | Operator::Or | Operator::Xor => Scalars::BITWISE,
            Operator::Shl | Operator::Shr => Scalars::INTEGER,
            _ if self.is_comparison() => Scalars::NUMBER.or(Scalars::BOOL),
            _ => Scalars::NUMBER,
        }
    }

    #[inline]
    pub fn binary(self, scalar: Scalar) -> Option<BinaryOp> {
        use BinaryOp::*;
        let op = match self {
            Operator::Add => form(scalar, Add, Add, FAdd),
            Operator::Sub => form(scalar, Sub, Sub, FSub),
            Operator::Mul => form(scalar, Mul, Mul, FMul),
            Operator::Div => form(scalar, UDiv, SDiv, FDiv),
            Operator::Rem => form(scalar, URem, SRem, FRem),
            Operator::Min => form(scalar, UMin, SMin, FMin),
            Operator::Max => form(scalar, UMax, SMax, FMax),
            Operator::And => And,
            Operator::Or => Or,
            Operator::Xor => Xor,
            Operator::Shl => Shl,
            Operator::Shr if scalar.is_signed() => AShr,
            Operator::Shr => LShr,
            _ => return None,
        };
        self.accepts().contains(scalar).then_some(op)
    }

    #[inline]
    fn comparison(self, scalar: Scalar) -> Option<Comparison> {
        use Comparison::*;
        Some(match self {
            Operator::Eq => form(scalar, Eq, Eq, FEq),
            Operator::Ne => form(scalar, Ne, Ne, FNe),
            Operator::Lt => form(scalar, ULt, SLt, FLt),
            Operator::Le => form(scalar, ULe, SLe, FLe),
            Operator::Gt => form(scalar, UGt, SGt, FGt),
            Operator::Ge => form(scalar, UGe, SGe, FGe),
            _ => return None,
        })
    }
}
