//! Exact float operations that no target has.

use gk_ssa::BinaryOp::*;
use gk_ssa::UnaryOp::*;
use gk_ssa::{Builder, Comparison, Edge, Type, Value};

use super::{float_constant, fma, map, power_of_two, scale};

fn bits_of(builder: &mut Builder<'_>, value: Value) -> Value {
    let ty = if builder.function[value].ty == Type::F32 { Type::I32 } else { Type::I64 };
    builder.unary(Bitcast, ty, value)
}

/// `magnitude` must have its sign bit clear, and `sign` is an integer of the same width.
pub(super) fn with_sign_of(builder: &mut Builder<'_>, magnitude: Value, sign: Value) -> Value {
    let ty = builder.function[magnitude].ty;
    let (bits, sign) = (bits_of(builder, magnitude), builder.binary_constant(And, sign, 1 << (ty.bits() - 1)));
    let signed = builder.binary(Or, sign, bits);
    builder.unary(Bitcast, ty, signed)
}

/// Adds the largest number below a half. The sum's own rounding carries exact halves over, and nothing smaller.
pub(super) fn round(builder: &mut Builder<'_>, x: Value) -> Value {
    let ty = builder.function[x].ty;
    let (almost_half, sign) = (builder.constant(ty, gk_ssa::eval::float_bits(ty, 0.5) - 1), bits_of(builder, x));
    let nudge = with_sign_of(builder, almost_half, sign);
    let sum = builder.binary(FAdd, x, nudge);
    map(builder, Trunc, sum)
}

/// Goes through an `f32` that is rounded towards zero and made odd if inexact, so the second rounding decides alone.
pub(super) fn double_to_half(builder: &mut Builder<'_>, x: Value) -> Value {
    let nearest = builder.unary(FloatToFloat, Type::F32, x);
    let restored = builder.unary(FloatToFloat, Type::F64, nearest);
    let [size, restored_size] = [x, restored].map(|value| map(builder, FAbs, value));
    let [grew, is_inexact] = [Comparison::FGt, Comparison::FNe].map(|comparison| {
        let holds = builder.compare(comparison, restored_size, size);
        builder.unary(ZeroExtend, Type::I32, holds)
    });
    let bits = bits_of(builder, nearest);
    let truncated = builder.binary(Sub, bits, grew);
    let odd = builder.binary(Or, truncated, is_inexact);
    let odd = builder.unary(Bitcast, Type::F32, odd);
    builder.unary(FloatToHalf, Type::I32, odd)
}

/// Long division, with digits so short that each step is exact. One loop scales the divisor up towards the dividend,
/// and a second takes a digit off at each scale on the way back down. Most operands need one pass through each.
pub(super) fn remainder(builder: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let (ty, origin) = (builder.function[x].ty, builder.origin);
    let digit_bits = if ty == Type::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS } as i32 - 2;
    let [rise, fall, done] = std::array::from_fn(|_| builder.function.new_block());
    let [dividend, divisor] = [x, y].map(|value| map(builder, FAbs, value));
    let (zero, nan) = (builder.constant(ty, 0), float_constant(builder, ty, f64::NAN));
    // Zero would never rise.
    let is_usable = builder.compare(Comparison::FGt, divisor, zero);
    let divisor = builder.select(is_usable, divisor, nan);
    builder.jump(rise, &[divisor]);

    builder.start(rise);
    let scaled = builder.function.add_block_param(rise, ty, origin);
    let higher = scale(builder, scaled, power_of_two(digit_bits));
    let is_below = builder.compare(Comparison::FLt, higher, dividend);
    builder.branch(is_below, Edge::new(rise, &[higher]), Edge::new(fall, &[scaled, dividend]));

    builder.start(fall);
    let [scaled, rest] = std::array::from_fn(|_| builder.function.add_block_param(fall, ty, origin));
    let digit = builder.binary(FDiv, rest, scaled);
    let digit = map(builder, Trunc, digit);
    let minus_digit = map(builder, FNeg, digit);
    let rest = fma(builder, minus_digit, scaled, rest);
    // The quotient may have been rounded up to the next digit.
    let (overshot, restored) = (builder.compare(Comparison::FLt, rest, zero), builder.binary(FAdd, rest, scaled));
    let rest = builder.select(overshot, restored, rest);
    let lower = scale(builder, scaled, power_of_two(-digit_bits));
    let is_above = builder.compare(Comparison::FGt, scaled, divisor);
    builder.branch(is_above, Edge::new(fall, &[lower, rest]), Edge::new(done, &[]));

    builder.start(done);
    // An infinite divisor made `rest` NaN.
    let is_whole = builder.compare(Comparison::FLt, dividend, divisor);
    let (magnitude, sign) = (builder.select(is_whole, dividend, rest), bits_of(builder, x));
    with_sign_of(builder, magnitude, sign)
}
