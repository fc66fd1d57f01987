//! What atomics leave in memory.

use gk_isa::{AtomicOp, Type};

use super::float::{Float, NanRule};

/// The element's new bits, of which those beyond its type are to be dropped. Only compare-and-swap has an `expected`.
pub(crate) fn atomic(op: AtomicOp, ty: Type, flushes: bool, old: u64, operand: u64, expected: u64) -> u64 {
    let order = |bits: u64| match ty {
        Type::I32 => bits ^ 1 << 31,
        Type::I64 => bits ^ 1 << 63,
        _ => bits,
    };
    match op {
        AtomicOp::Swap => operand,
        AtomicOp::CompareSwap if old == expected => operand,
        AtomicOp::CompareSwap => old,
        _ if ty == Type::F32 => float::<f32>(op, flushes, old, operand),
        _ if ty == Type::F64 => float::<f64>(op, flushes, old, operand),
        AtomicOp::Add => old.wrapping_add(operand),
        AtomicOp::Sub => old.wrapping_sub(operand),
        AtomicOp::Min => std::cmp::min_by_key(old, operand, |&bits| order(bits)),
        AtomicOp::Max => std::cmp::max_by_key(old, operand, |&bits| order(bits)),
        AtomicOp::And => old & operand,
        AtomicOp::Or => old | operand,
        AtomicOp::Xor => old ^ operand,
        AtomicOp::Inc if old >= operand => 0,
        AtomicOp::Inc => old + 1,
        AtomicOp::Dec if old == 0 || old > operand => operand,
        AtomicOp::Dec => old - 1,
    }
}

fn float<F: Float>(op: AtomicOp, flushes: bool, old: u64, operand: u64) -> u64 {
    let (old, operand) = (F::of(old), F::of(operand));
    let new = match op {
        AtomicOp::Min => NanRule::Ignore.min(old, operand),
        AtomicOp::Max => NanRule::Ignore.max(old, operand),
        _ if flushes => (old.flushed() + operand.flushed()).flushed(),
        _ => old + operand,
    };
    new.bits()
}
