//! Integer division from a float reciprocal. Each estimate errs on the low side, and is then corrected.
//!
//! What depends on the divisor alone is plain arithmetic, so it is shared between divisions and leaves loops.

use std::cell::LazyCell;

use gk_ssa::BinaryOp::{self, *};
use gk_ssa::UnaryOp::*;
use gk_ssa::{Block, Builder, Cfg, Comparison, Edge, Function, Op, Ranges, Table, Type, Value};

use super::{apply_sign, float_constant, fma, map, power_of_two, scale, sign_mask, wide};

/// Up to here, one `f32` product is exact enough.
const SMALL_DIVIDEND: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Results {
    quotient: Value,
    remainder: Value,
}

/// What is known of a division's operands.
#[derive(Clone, Copy, Default)]
struct Operands {
    has_small_dividend: bool,
    /// In the innermost loop around it.
    has_invariant_divisor: bool,
}

pub(super) struct Divider {
    operands: Table<Value, Operands>,
    /// The latest division, for a quotient and a remainder to share: where it ended, its operands, and if it is signed.
    latest: Option<((Block, Value, Value, bool), Results)>,
}

impl Divider {
    pub(super) fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut operands = Table::new(&function.values, Operands::default());
        let (ranges, homes) =
            (LazyCell::new(|| Ranges::new(function, cfg)), LazyCell::new(|| function.defining_blocks()));
        for (block, inst) in function.instructions() {
            if let (Op::Binary(UDiv | URem | SDiv | SRem), &[x, y]) = (function[inst].op, &*function[inst].args) {
                let is_outside = |id| homes[y].is_none_or(|home| !cfg.loop_contains(id, home));
                operands[inst] = Operands {
                    has_small_dividend: ranges.of(x).max < SMALL_DIVIDEND,
                    has_invariant_divisor: cfg.innermost_loop(block).is_some_and(is_outside),
                };
            }
        }
        Divider { operands, latest: None }
    }

    pub(super) fn divide(&mut self, builder: &mut Builder<'_>, inst: Value, op: BinaryOp, x: Value, y: Value) -> Value {
        let is_signed = matches!(op, SDiv | SRem);
        let unsigned = match (builder.function[x].ty, self.operands[inst]) {
            (Type::I32, Operands { has_small_dividend: true, .. }) => small,
            (Type::I32, _) => narrow,
            (_, Operands { has_invariant_divisor: true, .. }) => wide_by_invariant,
            _ => wide_or_narrow,
        };
        let results = match self.latest {
            Some((key, results)) if key == (builder.block, x, y, is_signed) => results,
            _ if is_signed => signed(builder, x, y, unsigned),
            _ => unsigned(builder, x, y),
        };
        self.latest = Some(((builder.block, x, y, is_signed), results));
        if matches!(op, UDiv | SDiv) { results.quotient } else { results.remainder }
    }
}

fn signed(
    builder: &mut Builder<'_>,
    x: Value,
    y: Value,
    unsigned: fn(&mut Builder<'_>, Value, Value) -> Results,
) -> Results {
    let [x_sign, y_sign] = [x, y].map(|value| sign_mask(builder, value));
    let (x, y) = (apply_sign(builder, x, x_sign), apply_sign(builder, y, y_sign));
    let Results { quotient, remainder } = unsigned(builder, x, y);
    let sign = builder.binary(Xor, x_sign, y_sign);
    Results { quotient: apply_sign(builder, quotient, sign), remainder: apply_sign(builder, remainder, x_sign) }
}

fn reciprocal(builder: &mut Builder<'_>, y: Value) -> Value {
    let y = builder.unary(UnsignedToFloat, Type::F32, y);
    map(builder, Reciprocal, y)
}

/// `(x + 0.5) / y` is at least `0.5 / y` from an integer, which is more than the rounding errors come to.
fn small(builder: &mut Builder<'_>, x: Value, y: Value) -> Results {
    let inverse = reciprocal(builder, y);
    let (half_inverse, float_x) = (scale(builder, inverse, 0.5), builder.unary(UnsignedToFloat, Type::F32, x));
    let quotient = fma(builder, float_x, inverse, half_inverse);
    let quotient = builder.unary(FloatToUnsigned, Type::I32, quotient);
    with_remainder(builder, x, y, quotient)
}

/// Scaling by a little under 2^32 outweighs the rounding errors, which come to less than 2^-21. One Newton step in
/// integers then brings the inverse within 2 of `2^32 / y`, and so the quotient within 2 of the truth.
fn narrow(builder: &mut Builder<'_>, x: Value, y: Value) -> Results {
    let inverse = reciprocal(builder, y);
    let inverse = scale(builder, inverse, power_of_two(32) - power_of_two(11));
    let inverse = builder.unary(FloatToUnsigned, Type::I32, inverse);
    let zero = builder.constant(Type::I32, 0);
    let minus_y = builder.binary(Sub, zero, y);
    let shortfall = builder.binary(Mul, minus_y, inverse);
    let correction = builder.binary(UMulHi, inverse, shortfall);
    let inverse = builder.binary(Add, inverse, correction);
    let quotient = builder.binary(UMulHi, x, inverse);
    let estimate = with_remainder(builder, x, y, quotient);
    (0..2).fold(estimate, |estimate, _| correct(builder, estimate, y))
}

/// The exact inverse is dear, but leaves the loop. It gives a quotient that is short by at most 1.
fn wide_by_invariant(builder: &mut Builder<'_>, x: Value, y: Value) -> Results {
    let largest = builder.constant(Type::I64, u64::MAX);
    let inverse = long(builder, largest, y).quotient;
    let quotient = wide::unsigned_high_product(builder, x, inverse);
    let estimate = with_remainder(builder, x, y, quotient);
    correct(builder, estimate, y)
}

/// Most 64-bit divisions have small operands, and a wave in which all do skips the long way.
fn wide_or_narrow(builder: &mut Builder<'_>, x: Value, y: Value) -> Results {
    let [short_way, long_way, join] = std::array::from_fn(|_| builder.function.new_block());
    let [x_high, y_high] = [x, y].map(|value| wide::high_half(builder, value));
    let high_bits = builder.binary(Or, x_high, y_high);
    let are_small = builder.compare_constant(Comparison::Eq, high_bits, 0);
    builder.branch(are_small, Edge::new(short_way, &[]), Edge::new(long_way, &[]));

    builder.start(short_way);
    let [x_low, y_low] = [x, y].map(|value| wide::low_half(builder, value));
    let Results { quotient, remainder } = narrow(builder, x_low, y_low);
    let results = [quotient, remainder].map(|value| wide::widen(builder, value));
    builder.jump(join, &results);

    builder.start(long_way);
    let Results { quotient, remainder } = long(builder, x, y);
    builder.jump(join, &[quotient, remainder]);

    builder.start(join);
    let [quotient, remainder] =
        std::array::from_fn(|_| builder.function.add_block_param(join, Type::I64, builder.origin));
    Results { quotient, remainder }
}

/// Two Newton steps make the inverse as exact as an `f64` can be, and scaling by `1 - 2^-50` outweighs all rounding.
/// The first estimate is then short by at most 2^16, and the second by at most 1.
fn long(builder: &mut Builder<'_>, x: Value, y: Value) -> Results {
    let float_y = wide::to_float(builder, y, Type::F64, false);
    let single_y = builder.unary(FloatToFloat, Type::F32, float_y);
    let inverse = map(builder, Reciprocal, single_y);
    let inverse = builder.unary(FloatToFloat, Type::F64, inverse);
    let (minus_y, one) = (map(builder, FNeg, float_y), float_constant(builder, Type::F64, 1.0));
    let inverse = (0..2).fold(inverse, |inverse, _| {
        let shortfall = fma(builder, minus_y, inverse, one);
        fma(builder, inverse, shortfall, inverse)
    });
    let inverse = scale(builder, inverse, 1.0 - power_of_two(-50));
    let estimate = |builder: &mut Builder<'_>, dividend| {
        let dividend = wide::to_float(builder, dividend, Type::F64, false);
        builder.binary(FMul, dividend, inverse)
    };

    let quotient = estimate(builder, x);
    let quotient = wide::from_float(builder, quotient, false);
    let first = with_remainder(builder, x, y, quotient);
    let quotient = estimate(builder, first.remainder);
    let quotient = builder.unary(FloatToUnsigned, Type::I32, quotient);
    let quotient = wide::widen(builder, quotient);
    let second = with_remainder(builder, first.remainder, y, quotient);
    let quotient = builder.binary(Add, first.quotient, second.quotient);
    correct(builder, Results { quotient, ..second }, y)
}

fn with_remainder(builder: &mut Builder<'_>, x: Value, y: Value, quotient: Value) -> Results {
    let product = builder.binary(Mul, quotient, y);
    Results { quotient, remainder: builder.binary(Sub, x, product) }
}

/// Adds one to a quotient that is short.
fn correct(builder: &mut Builder<'_>, estimate: Results, y: Value) -> Results {
    let ty = builder.function[y].ty;
    let is_short = builder.compare(Comparison::UGe, estimate.remainder, y);
    let carry = builder.unary(ZeroExtend, ty, is_short);
    let reduced = builder.binary(Sub, estimate.remainder, y);
    let remainder = match ty {
        // A difference that wraps is the larger.
        Type::I32 => builder.binary(UMin, reduced, estimate.remainder),
        _ => builder.select(is_short, reduced, estimate.remainder),
    };
    Results { quotient: builder.binary(Add, estimate.quotient, carry), remainder }
}
