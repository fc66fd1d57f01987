//! The scalar loop over a copy of exec, which visits one active lane in each iteration.

use gk_isa::{Condition, Opcode, Reg, Type};
use gk_ssa::BinaryOp;

use super::identity;
use crate::emit::{Emitter, MaskOp, ONES, Test, ZERO};
use crate::mir::{Bank, Inst, Operand, WavePseudo, Words};

pub(super) fn combine(emit: &mut Emitter<'_>, pseudo: &WavePseudo, op: BinaryOp) {
    let total = Words::from(emit.gather(Bank::Scalar, &identity(pseudo, op)));
    // Where only one scalar register can be read, the lane must come through M0.
    let through_m0 = pseudo.each.is_some() && emit.target.constant_bus_limit(Opcode::VWritelaneB32) == 1;
    let m0 = Operand::Fixed(Reg::M0);
    for_each_lane(emit, pseudo.source, |emit, lane, value| {
        if through_m0 {
            emit.push(Inst::new(Opcode::SMovB32, &[m0], &[lane]));
        }
        for (&each, &so_far) in pseudo.each.iter().flat_map(|each| each.iter()).zip(total.iter()) {
            emit.push(Inst::new(Opcode::VWritelaneB32, &[each], &[so_far, if through_m0 { m0 } else { lane }, each]));
        }
        let next = emit.binary(op, total, value);
        emit.copy_words(total, next);
    });
    if through_m0 && emit.target.shared_needs_m0() {
        emit.push(Inst::new(Opcode::SMovB32, &[m0], &[ONES]));
    }
    if let Some(result) = pseudo.total {
        emit.copy_words(result, total);
    }
}

/// For targets whose `ds_bpermute_b32` is missing or reaches only half of the wave.
pub(super) fn shuffle(emit: &mut Emitter<'_>, pseudo: &WavePseudo, wanted: Operand) {
    let result = pseudo.each.expect("a shuffle has a result in each lane");
    emit.copy_words(result, result.map(|_| ZERO));
    for_each_lane(emit, pseudo.source, |emit, lane, value| {
        let next = emit.select(Test::compare(Condition::Eq, Type::U32, lane, wanted), value, result);
        emit.copy_words(result, next);
    });
}

/// `body` gets the lane, and the source's value in it.
fn for_each_lane(emit: &mut Emitter<'_>, source: Words, body: impl FnOnce(&mut Emitter<'_>, Operand, Words)) {
    let remaining = emit.mask_op(MaskOp::MOVE, &[emit.exec]);
    let (header, exit) = (emit.mir.new_label(), emit.mir.new_label());
    emit.continue_in(header);
    let lane = emit.mask_op(MaskOp::FIND_FIRST, &[remaining]);
    let value = source.map(|word| emit.op(Opcode::VReadlaneB32, &[word, lane]));
    body(emit, lane, value);
    emit.push(emit.mask_inst(MaskOp::CLEAR_BIT, remaining, &[lane, remaining]));
    let compare = MaskOp::COMPARE_UNEQUAL.on(emit.target);
    emit.push(if emit.target.has(compare) {
        Inst::new(compare, &[], &[remaining, ZERO])
    } else {
        // Sets SCC just as the missing comparison would.
        emit.mask_inst(MaskOp::OR, remaining, &[remaining, ZERO])
    });
    emit.push(Inst::branch(Opcode::SCbranchScc1, header));
    emit.block().lane_successors.push(header);
    emit.continue_in(exit);
}
