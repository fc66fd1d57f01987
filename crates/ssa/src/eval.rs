//! What the pure operations compute, on bits that are extended with zeros. Constant evaluation, folding and the
//! interpreter all use this one definition.

use half::f16;

use crate::{AtomicOp, BinaryOp, Comparison, Type, UnaryOp};

/// The bits as a signed number.
#[inline]
pub fn signed(ty: Type, bits: u64) -> i64 {
    if ty == Type::I64 { bits as i64 } else { i64::from(bits as i32) }
}

/// The value of either float type, exactly.
#[inline]
pub fn float(ty: Type, bits: u64) -> f64 {
    if ty == Type::F64 { f64::from_bits(bits) } else { f64::from(f32::from_bits(bits as u32)) }
}

/// Rounds to the float type. An `f64` is so much wider than an `f32` that rounding twice after `+ - * / sqrt` is the
/// same as rounding once.
#[inline]
pub fn float_bits(ty: Type, value: f64) -> u64 {
    if ty == Type::F64 { value.to_bits() } else { u64::from((value as f32).to_bits()) }
}

#[inline]
pub fn unary(op: UnaryOp, from: Type, to: Type, a: u64) -> u64 {
    use UnaryOp::*;
    let real = |function: fn(f64) -> f64| float_bits(to, function(float(from, a)));
    let unused_bits = 64 - from.bits();
    let result = match op {
        Not => !a,
        Popcount => u64::from(a.count_ones()),
        LeadingZeros => u64::from(a.leading_zeros() - unused_bits),
        TrailingZeros => u64::from(a.trailing_zeros().min(from.bits())),
        ReverseBits => a.reverse_bits() >> unused_bits,
        FNeg => a ^ (1 << (from.bits() - 1)),
        FAbs => a & (from.mask() >> 1),
        Sqrt => real(f64::sqrt),
        Floor => real(f64::floor),
        Ceil => real(f64::ceil),
        Trunc => real(f64::trunc),
        Round => real(f64::round),
        Exp2 => real(f64::exp2),
        Log2 => real(f64::log2),
        Sin => real(f64::sin),
        Cos => real(f64::cos),
        Rsqrt => real(|x| x.sqrt().recip()),
        Reciprocal => real(f64::recip),
        FloatToFloat => real(|x| x),
        ZeroExtend | Narrow | Bitcast => a,
        SignExtend => signed(from, a) as u64,
        UnsignedToFloat if to == Type::F32 => u64::from((a as f32).to_bits()),
        UnsignedToFloat => (a as f64).to_bits(),
        SignedToFloat if to == Type::F32 => u64::from((signed(from, a) as f32).to_bits()),
        SignedToFloat => (signed(from, a) as f64).to_bits(),
        FloatToUnsigned => (float(from, a) as u64).min(to.mask()),
        FloatToSigned if to == Type::I32 => float(from, a) as i32 as u64,
        FloatToSigned => float(from, a) as i64 as u64,
        HalfToFloat => u64::from(f16::from_bits(a as u16).to_f32().to_bits()),
        FloatToHalf => u64::from(f16::from_f32(round_to_odd(float(from, a))).to_bits()),
    };
    result & to.mask()
}

/// Narrows so that a second rounding, to a much shorter type, gives what one rounding would have.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if value.is_nan() || f64::from(nearest) == value {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1)
}

/// `None` for an integer division by zero.
#[inline(always)]
pub fn binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> Option<u64> {
    use BinaryOp::*;
    let (signed_a, signed_b, count) = (signed(ty, a), signed(ty, b), b as u32 & (ty.bits() - 1));
    let real = |function: fn(f64, f64) -> f64| float_bits(ty, function(float(ty, a), float(ty, b)));
    let result = match op {
        UDiv | SDiv | URem | SRem if b == 0 => return None,
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UMulHi => ((u128::from(a) * u128::from(b)) >> ty.bits()) as u64,
        SMulHi => ((i128::from(signed_a) * i128::from(signed_b)) >> ty.bits()) as u64,
        UDiv => a / b,
        SDiv => signed_a.wrapping_div(signed_b) as u64,
        URem => a % b,
        SRem => signed_a.wrapping_rem(signed_b) as u64,
        UAddSat => a.saturating_add(b).min(ty.mask()),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << count,
        LShr => a >> count,
        AShr => (signed_a >> count) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => signed_a.min(signed_b) as u64,
        SMax => signed_a.max(signed_b) as u64,
        FAdd => real(|x, y| x + y),
        FSub => real(|x, y| x - y),
        FMul => real(|x, y| x * y),
        FDiv => real(|x, y| x / y),
        FRem => real(|x, y| x % y),
        FMin | FMax => {
            let (x, y) = (float(ty, a), float(ty, b));
            let keeps_a = y.is_nan() || (!x.is_nan() && x.total_cmp(&y).is_le() == (op == FMin));
            if keeps_a { a } else { b }
        }
    };
    Some(result & ty.mask())
}

#[inline(always)]
pub fn compare(comparison: Comparison, ty: Type, a: u64, b: u64) -> bool {
    use Comparison::*;
    match comparison {
        Eq => a == b,
        Ne => a != b,
        ULt => a < b,
        ULe => a <= b,
        UGt => a > b,
        UGe => a >= b,
        SLt => signed(ty, a) < signed(ty, b),
        SLe => signed(ty, a) <= signed(ty, b),
        SGt => signed(ty, a) > signed(ty, b),
        SGe => signed(ty, a) >= signed(ty, b),
        FEq => float(ty, a) == float(ty, b),
        FNe => float(ty, a) != float(ty, b),
        FLt => float(ty, a) < float(ty, b),
        FLe => float(ty, a) <= float(ty, b),
        FGt => float(ty, a) > float(ty, b),
        FGe => float(ty, a) >= float(ty, b),
    }
}

#[inline]
pub fn fma(ty: Type, a: u64, b: u64, c: u64) -> u64 {
    if ty == Type::F64 {
        return float(ty, a).mul_add(float(ty, b), float(ty, c)).to_bits();
    }
    let [a, b, c] = [a, b, c].map(|bits| f32::from_bits(bits as u32));
    u64::from(a.mul_add(b, c).to_bits())
}

/// What an atomic leaves in an element that held `old`. `operands` are those after the index.
pub fn atomic(op: AtomicOp, ty: Type, old: u64, operands: &[u64]) -> u64 {
    match op {
        AtomicOp::Update(operator) => binary(operator, ty, old, operands[0]).expect("atomics do not divide"),
        AtomicOp::Swap | AtomicOp::Store => operands[0],
        AtomicOp::Inc if old >= operands[0] => 0,
        AtomicOp::Inc => old + 1,
        AtomicOp::Dec if old == 0 || old > operands[0] => operands[0],
        AtomicOp::Dec => old - 1,
        AtomicOp::CompareSwap if old == operands[0] => operands[1],
        AtomicOp::CompareSwap | AtomicOp::Load => old,
    }
}
