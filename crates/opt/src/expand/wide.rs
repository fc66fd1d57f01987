//! Operations on `i64`, from those on its halves.

use gk_ssa::BinaryOp::*;
use gk_ssa::UnaryOp::*;
use gk_ssa::{Builder, Comparison, Type, Value};

use super::{apply_sign, float, float_constant, fma, map, power_of_two, scale, sign_mask};

pub(super) fn low_half(builder: &mut Builder<'_>, value: Value) -> Value {
    builder.unary(Narrow, Type::I32, value)
}

pub(super) fn high_half(builder: &mut Builder<'_>, value: Value) -> Value {
    let shifted = builder.binary_constant(LShr, value, 32);
    low_half(builder, shifted)
}

pub(super) fn widen(builder: &mut Builder<'_>, half: Value) -> Value {
    builder.unary(ZeroExtend, Type::I64, half)
}

fn halves(builder: &mut Builder<'_>, value: Value) -> [Value; 2] {
    [low_half(builder, value), high_half(builder, value)]
}

pub(super) fn unsigned_high_product(builder: &mut Builder<'_>, a: Value, b: Value) -> Value {
    let ([a_low, a_high], [b_low, b_high]) = (halves(builder, a), halves(builder, b));
    // Even with two more halves added, the product of two halves fits.
    let multiply_add = |builder: &mut Builder<'_>, operands: [Value; 3]| {
        let [x, y, addend] = operands.map(|half| widen(builder, half));
        let product = builder.binary(Mul, x, y);
        builder.binary(Add, product, addend)
    };
    let carry = builder.binary(UMulHi, a_low, b_low);
    let first = multiply_add(builder, [a_high, b_low, carry]);
    let [first_low, first_high] = halves(builder, first);
    let second = multiply_add(builder, [a_low, b_high, first_low]);
    let top = multiply_add(builder, [a_high, b_high, first_high]);
    let carry = builder.binary_constant(LShr, second, 32);
    builder.binary(Add, top, carry)
}

/// Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high half.
pub(super) fn signed_high_product(builder: &mut Builder<'_>, a: Value, b: Value) -> Value {
    let unsigned = unsigned_high_product(builder, a, b);
    [(a, b), (b, a)].into_iter().fold(unsigned, |product, (factor, other)| {
        let sign = sign_mask(builder, factor);
        let excess = builder.binary(And, sign, other);
        builder.binary(Sub, product, excess)
    })
}

pub(super) fn saturating_sum(builder: &mut Builder<'_>, a: Value, b: Value) -> Value {
    let sum = builder.binary(Add, a, b);
    let (wrapped, largest) = (builder.compare(Comparison::ULt, sum, a), builder.constant(Type::I64, u64::MAX));
    builder.select(wrapped, largest, sum)
}

pub(super) fn to_float(builder: &mut Builder<'_>, value: Value, ty: Type, is_signed: bool) -> Value {
    if ty == Type::F64 {
        let [low, high] = halves(builder, value);
        let low = builder.unary(UnsignedToFloat, ty, low);
        let high = builder.unary(if is_signed { SignedToFloat } else { UnsignedToFloat }, ty, high);
        let weight = float_constant(builder, ty, power_of_two(32));
        return fma(builder, high, weight, low);
    }
    if !is_signed {
        return unsigned_to_single(builder, value);
    }
    let sign = sign_mask(builder, value);
    let magnitude = apply_sign(builder, value, sign);
    let (magnitude, sign) = (unsigned_to_single(builder, magnitude), high_half(builder, value));
    float::with_sign_of(builder, magnitude, sign)
}

/// Rounds once: the top 32 bits are converted, with their lowest set if any bit below them is.
fn unsigned_to_single(builder: &mut Builder<'_>, value: Value) -> Value {
    let high = high_half(builder, value);
    let shift = map(builder, LeadingZeros, high);
    let raised = builder.binary(Shl, value, shift);
    let [rest, top] = halves(builder, raised);
    let sticky = builder.binary_constant(UMin, rest, 1);
    let top = builder.binary(Or, top, sticky);
    let top = builder.unary(UnsignedToFloat, Type::F32, top);
    let biased_exponent = builder.constant(Type::I32, 127 + 32);
    let biased_exponent = builder.binary(Sub, biased_exponent, shift);
    let weight = builder.binary_constant(Shl, biased_exponent, (f32::MANTISSA_DIGITS - 1).into());
    let weight = builder.unary(Bitcast, Type::F32, weight);
    builder.binary(FMul, top, weight)
}

/// Each half saturates by itself: what the high half cannot hold is left for the low one.
pub(super) fn from_float(builder: &mut Builder<'_>, value: Value, is_signed: bool) -> Value {
    let is_double = builder.function[value].ty == Type::F64;
    let mut value = if is_double { value } else { builder.unary(FloatToFloat, Type::F64, value) };
    let (high, high_part);
    if is_signed {
        value = map(builder, Trunc, value);
        let scaled = scale(builder, value, power_of_two(-32));
        let scaled = map(builder, Floor, scaled);
        high = builder.unary(FloatToSigned, Type::I32, scaled);
        high_part = builder.unary(SignedToFloat, Type::F64, high);
    } else {
        let scaled = scale(builder, value, power_of_two(-32));
        high = builder.unary(FloatToUnsigned, Type::I32, scaled);
        high_part = builder.unary(UnsignedToFloat, Type::F64, high);
    }
    let weight = float_constant(builder, Type::F64, -power_of_two(32));
    let rest = fma(builder, high_part, weight, value);
    let low = builder.unary(FloatToUnsigned, Type::I32, rest);
    let [low, high] = [low, high].map(|half| widen(builder, half));
    let high = builder.binary_constant(Shl, high, 32);
    builder.binary(Or, high, low)
}
