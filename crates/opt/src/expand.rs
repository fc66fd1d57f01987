//! Spells out operations in simpler ones: division by constants for every target, and whatever a target lacks.

mod constant_division;
mod division;
mod float;
mod wide;

use gk_ssa::{BinaryOp, Builder, Cfg, Function, Op, Rewrite, Type, UnaryOp, Value};

use crate::{Changed, Expansion, Options};
pub(crate) use constant_division::run as divide_by_constants;

/// Whether the back end lacks the instruction.
pub(crate) fn is_missing(function: &Function, inst: Value, options: &Options) -> bool {
    use {BinaryOp::*, UnaryOp::*};
    let data = &function[inst];
    match data.op {
        Op::Binary(FRem) | Op::Unary(Round) => true,
        _ if options.expand == Expansion::Ptx => false,
        Op::Binary(UDiv | SDiv | URem | SRem) => true,
        Op::Binary(UMulHi | SMulHi | UAddSat) | Op::Unary(FloatToUnsigned | FloatToSigned) => data.ty == Type::I64,
        Op::Unary(UnsignedToFloat | SignedToFloat) => function[data.args[0]].ty == Type::I64,
        Op::Unary(FloatToHalf) => function[data.args[0]].ty == Type::F64,
        _ => false,
    }
}

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    if !function.instructions().any(|(_, inst)| is_missing(function, inst, options)) {
        return Changed::Nothing;
    }
    let mut divider = division::Divider::new(function, cfg);
    let block_count = function.layout.len();
    function.rewrite(|builder, inst| {
        use {BinaryOp::*, UnaryOp::*};
        if !is_missing(builder.function, inst, options) {
            return Rewrite::Keep;
        }
        let data = &builder.function[inst];
        let (ty, a, b) = (data.ty, data.args[0], data.args[data.args.len() - 1]);
        Rewrite::Replace(match data.op {
            Op::Binary(FRem) => float::remainder(builder, a, b),
            Op::Binary(UMulHi) => wide::unsigned_high_product(builder, a, b),
            Op::Binary(SMulHi) => wide::signed_high_product(builder, a, b),
            Op::Binary(UAddSat) => wide::saturating_sum(builder, a, b),
            Op::Binary(op) => divider.divide(builder, inst, op, a, b),
            Op::Unary(Round) => float::round(builder, a),
            Op::Unary(FloatToHalf) => float::double_to_half(builder, a),
            Op::Unary(op @ (FloatToUnsigned | FloatToSigned)) => wide::from_float(builder, a, op == FloatToSigned),
            Op::Unary(op) => wide::to_float(builder, a, ty, op == SignedToFloat),
            op => unreachable!("{op:?} is never missing"),
        })
    });
    if function.layout.len() == block_count { Changed::Values } else { Changed::Graph }
}

/// All ones for a negative integer, and else zero.
fn sign_mask(builder: &mut Builder<'_>, value: Value) -> Value {
    let highest = builder.function[value].ty.bits() - 1;
    builder.binary_constant(BinaryOp::AShr, value, highest.into())
}

/// Negates the integer where `sign` is all ones.
fn apply_sign(builder: &mut Builder<'_>, value: Value, sign: Value) -> Value {
    let flipped = builder.binary(BinaryOp::Xor, value, sign);
    builder.binary(BinaryOp::Sub, flipped, sign)
}

fn float_constant(builder: &mut Builder<'_>, ty: Type, value: f64) -> Value {
    builder.constant(ty, gk_ssa::eval::float_bits(ty, value))
}

fn scale(builder: &mut Builder<'_>, value: Value, factor: f64) -> Value {
    let factor = float_constant(builder, builder.function[value].ty, factor);
    builder.binary(BinaryOp::FMul, value, factor)
}

fn fma(builder: &mut Builder<'_>, a: Value, b: Value, c: Value) -> Value {
    builder.append(Op::Fma, builder.function[a].ty, &[a, b, c])
}

/// An operation whose result has its operand's type.
fn map(builder: &mut Builder<'_>, op: UnaryOp, value: Value) -> Value {
    builder.unary(op, builder.function[value].ty, value)
}

/// Two to the power, exactly.
const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}
