//! Values that are likely to find faults, and how they are written.

use gk_ssa::{Scalar, Type, UnaryOp, eval};

pub(crate) const INTEGERS: [Scalar; 4] = [Scalar::U32, Scalar::I32, Scalar::U64, Scalar::I64];
pub(crate) const FLOATS: [Scalar; 2] = [Scalar::F32, Scalar::F64];
pub(crate) const STORAGE: [Scalar; 5] = [Scalar::U8, Scalar::I8, Scalar::U16, Scalar::I16, Scalar::F16];

const EDGE_FLOATS: [f64; 20] = [
    0.0,
    0.5,
    1.0,
    1.5,
    2.5,
    0.1,
    3.0,
    0.49999997,
    65504.0,
    65520.0,
    6.0e-8,
    8388609.0,
    2147483648.0,
    4294967296.0,
    9223372036854775808.0,
    18446744073709551616.0,
    f32::MAX as f64,
    f32::MIN_POSITIVE as f64,
    f64::INFINITY,
    f64::NAN,
];

pub(crate) fn is_float(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64)
}

/// The unsigned integer type of an arithmetic type's width.
pub(crate) fn unsigned(scalar: Scalar) -> Scalar {
    if scalar.size() == 8 { Scalar::U64 } else { Scalar::U32 }
}

fn mask(scalar: Scalar) -> u64 {
    if scalar == Scalar::Bool { 1 } else { u64::MAX >> (64 - 8 * scalar.size()) }
}

pub(crate) fn float_bits(scalar: Scalar, value: f64) -> u64 {
    match scalar {
        Scalar::F16 => eval::unary(UnaryOp::FloatToHalf, Type::F64, Type::I32, value.to_bits()),
        _ => eval::float_bits(scalar.value_type(), value),
    }
}

/// `None` for an integer.
pub(crate) fn float_value(scalar: Scalar, bits: u64) -> Option<f64> {
    match scalar {
        Scalar::F16 => Some(eval::float(Type::F32, eval::unary(UnaryOp::HalfToFloat, Type::I32, Type::F32, bits))),
        _ => is_float(scalar).then(|| eval::float(scalar.value_type(), bits)),
    }
}

/// The bits of a value: small, at an edge of the type, or anything.
pub(crate) fn interesting(scalar: Scalar, random: &mut fastrand::Rng) -> u64 {
    let power = 1u64 << random.u32(..8 * scalar.size());
    let sign = if random.bool() { 1.0 } else { -1.0 };
    let bits = match (is_float(scalar), random.u32(..8)) {
        (_, 0) => random.u64(..),
        (false, 1..=3) => random.u64(..12),
        (false, 4) => random.u64(..70),
        (false, 5) => random.u64(..20).wrapping_neg(),
        (false, 6) => power.wrapping_sub(random.u64(..3)).wrapping_add(1),
        (false, _) => (mask(scalar) >> random.u32(..2)).wrapping_add(random.u64(..2)),
        (true, 1..=2) => float_bits(scalar, sign * f64::from(random.u32(..40)) / 4.0),
        (true, 3..=4) => float_bits(scalar, sign * f64::from(random.u32(..)) / 4e9 * f64::from(1 << random.u32(..16))),
        (true, 5) => power | random.u64(..4),
        (true, _) => float_bits(scalar, sign * EDGE_FLOATS[random.usize(..EDGE_FLOATS.len())]),
    };
    bits & mask(scalar)
}

/// As an argument of `gk run`.
pub(crate) fn number(scalar: Scalar, bits: u64) -> String {
    let unused = 64 - 8 * scalar.size();
    match float_value(scalar, bits) {
        Some(value) if scalar == Scalar::F64 => format!("{value:?}"),
        Some(value) => format!("{:?}", value as f32),
        None if scalar == Scalar::Bool => (bits != 0).to_string(),
        None if scalar.is_signed() => ((bits << unused) as i64 >> unused).to_string(),
        None => bits.to_string(),
    }
}

/// As an expression of an arithmetic type.
pub(crate) fn literal(scalar: Scalar, bits: u64) -> String {
    let text = number(scalar, bits);
    match float_value(scalar, bits) {
        _ if scalar == Scalar::Bool => text,
        Some(value) if !value.is_finite() => format!("from_bits({bits:#x}{})", unsigned(scalar)),
        _ if text.starts_with('-') => format!("({text}{scalar})"),
        _ => format!("{text}{scalar}"),
    }
}
