//! When every lane holds the same value, combining any number of them follows from that number.

use gk_isa::{Condition, Opcode::*, Type};
use gk_ssa::BinaryOp;

use super::identity;
use crate::emit::{Emitter, MaskOp, Test, ZERO, word};
use crate::mir::{Operand, WavePseudo, Words};

pub(super) fn combine(emit: &mut Emitter<'_>, pseudo: &WavePseudo, op: BinaryOp) {
    if let Some(result) = pseudo.each {
        let rank = emit.count_below(emit.exec);
        let mut each = repeated(emit, op, pseudo.source, |_| rank);
        // Zero times a float is not the identity.
        if op.is_idempotent() || op.is_float() {
            each = emit.select(Test::compare(Condition::Eq, Type::U32, rank, ZERO), identity(pseudo, op), each);
        }
        emit.copy_words(result, each);
    }
    if let Some(result) = pseudo.total {
        let count = |emit: &mut Emitter<'_>| {
            if pseudo.all_lanes { word(emit.target.lanes()) } else { emit.mask_op(MaskOp::COUNT, &[emit.exec]) }
        };
        let total = repeated(emit, op, pseudo.source, count);
        emit.copy_words(result, total);
    }
}

fn repeated(
    emit: &mut Emitter<'_>,
    op: BinaryOp,
    value: Words,
    count: impl FnOnce(&mut Emitter<'_>) -> Operand,
) -> Words {
    if op.is_idempotent() {
        return value;
    }
    let count = count(emit);
    match op {
        BinaryOp::FAdd => {
            let (scalar, vector) = if value.is_wide() { (VCvtF64U32, VCvtF64U32) } else { (SCvtF32U32, VCvtF32U32) };
            let count = emit.float_unary(scalar, vector, Words::one(count).into());
            emit.binary(BinaryOp::FMul, value, count)
        }
        BinaryOp::Xor => {
            let parity = emit.binary32(BinaryOp::And, count, word(1));
            value.map(|word| emit.binary32(BinaryOp::Mul, word, parity))
        }
        _ => {
            emit.binary(BinaryOp::Mul, value, if value.is_wide() { Words::two(count, ZERO) } else { Words::one(count) })
        }
    }
}
