//! Division by a constant, as multiplication by a fixed-point reciprocal.
//!
//! With `m = ceil(2^p / d)` and the excess `e = m * d - 2^p`, the quotient `x / d` is `x * m >> p` while `e * x < 2^p`.

use gk_ssa::BinaryOp::*;
use gk_ssa::{Builder, Cfg, Function, Op, Ranges, Rewrite, Table, Type, Value, eval};

use super::{sign_mask, wide};
use crate::{Changed, Options};

pub(crate) fn run(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    let divisor_of = |function: &Function, inst: Value| match function[inst].op {
        Op::Binary(UDiv | SDiv | URem | SRem) => function.as_constant(function[inst].args[1]).filter(|&bits| bits != 0),
        _ => None,
    };
    let mut divisions = function.instructions().filter(|&(_, inst)| divisor_of(function, inst).is_some()).peekable();
    if divisions.peek().is_none() {
        return Changed::Nothing;
    }
    let ranges = Ranges::new(function, cfg);
    let mut largest_dividends = Table::new(&function.values, 0);
    divisions.for_each(|(_, inst)| largest_dividends[inst] = ranges.of(function[inst].args[0]).max);

    function.rewrite(|builder, inst| {
        let Some(divisor) = divisor_of(builder.function, inst) else { return Rewrite::Keep };
        let (op, dividend) = (builder.function[inst].op, builder.function[inst].args[0]);
        let quotient = match op {
            Op::Binary(UDiv | URem) => unsigned_quotient(builder, dividend, largest_dividends[inst], divisor),
            _ => signed_quotient(builder, dividend, divisor),
        };
        if matches!(op, Op::Binary(UDiv | SDiv)) {
            return Rewrite::Replace(quotient);
        }
        let remainder = |builder: &mut Builder<'_>, [dividend, quotient]: [Value; 2]| {
            let product = builder.binary_constant(Mul, quotient, divisor);
            builder.binary(Sub, dividend, product)
        };
        Rewrite::Replace(if op == Op::Binary(URem) && builder.function[inst].ty == Type::I64 && divisor >> 32 == 0 {
            let halves = [dividend, quotient].map(|value| wide::low_half(builder, value));
            let narrow = remainder(builder, halves);
            wide::widen(builder, narrow)
        } else {
            remainder(builder, [dividend, quotient])
        })
    });
    Changed::Values
}

/// The first multiplier, with its shift, that is exact for dividends up to `largest`, of those from `2^bits / divisor`
/// to `2^(bits + max_shift) / divisor`.
fn find_multiplier(divisor: u64, largest: u64, bits: u32, max_shift: u32) -> Option<(u64, u64)> {
    (0..=max_shift).find_map(|shift| {
        let (power, divisor) = (1u128 << (bits + shift), u128::from(divisor));
        let multiplier = power.div_ceil(divisor);
        ((multiplier * divisor - power) * u128::from(largest) < power).then_some((multiplier as u64, shift.into()))
    })
}

fn unsigned_quotient(builder: &mut Builder<'_>, dividend: Value, largest: u64, divisor: u64) -> Value {
    let (bits, zeros) = (builder.function[dividend].ty.bits(), divisor.trailing_zeros());
    if divisor.is_power_of_two() {
        return builder.binary_constant(LShr, dividend, zeros.into());
    }
    let (dividend, (multiplier, shift)) = match find_multiplier(divisor, largest, bits, divisor.ilog2()) {
        Some(found) => (dividend, found),
        None if zeros > 0 => {
            let halved = builder.binary_constant(LShr, dividend, zeros.into());
            return unsigned_quotient(builder, halved, largest >> zeros, divisor >> zeros);
        }
        // Where rounding the reciprocal up errs too much, rounding it down does not, given one more in the dividend.
        // Such a divisor never divides the largest integer, so saturating there changes nothing.
        None => {
            let multiplier = (1u128 << (bits + divisor.ilog2())) / u128::from(divisor);
            (builder.binary_constant(UAddSat, dividend, 1), (multiplier as u64, divisor.ilog2().into()))
        }
    };
    let high = builder.binary_constant(UMulHi, dividend, multiplier);
    builder.binary_constant(LShr, high, shift)
}

fn signed_quotient(builder: &mut Builder<'_>, dividend: Value, divisor: u64) -> Value {
    let ty = builder.function[dividend].ty;
    let (divisor, sign_bit) = (eval::signed(ty, divisor), 1 << (ty.bits() - 1));
    let magnitude = divisor.unsigned_abs();
    let sign = sign_mask(builder, dividend);
    let quotient = if magnitude.is_power_of_two() {
        let bias = builder.binary_constant(And, sign, magnitude - 1);
        let biased = builder.binary(Add, dividend, bias);
        builder.binary_constant(AShr, biased, magnitude.ilog2().into())
    } else {
        let found = find_multiplier(magnitude, sign_bit, ty.bits(), magnitude.ilog2());
        let (multiplier, shift) = found.expect("the excess is below the divisor, so the last shift is exact");
        let mut high = builder.binary_constant(SMulHi, dividend, multiplier);
        if multiplier >= sign_bit {
            high = builder.binary(Add, high, dividend);
        }
        let rounded_down = builder.binary_constant(AShr, high, shift);
        builder.binary(Sub, rounded_down, sign)
    };
    let zero = builder.constant(ty, 0);
    if divisor < 0 { builder.binary(Sub, zero, quotient) } else { quotient }
}
