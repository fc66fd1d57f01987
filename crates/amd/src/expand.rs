//! Replaces each wave pseudo with instructions: arithmetic for a uniform source, else a loop or a DPP sequence.

mod dpp;
mod iterative;
mod uniform;

use gk_ssa::{BinaryOp, Strategy};

use crate::emit::Emitter;
use crate::mir::{Block, Kind, Mir, Operand, WaveAction, WavePseudo, Words};

pub(crate) fn expand_pseudos(mut mir: Mir) -> Mir {
    let has_pseudo = |block: &Block| block.insts.iter().any(|inst| matches!(inst.kind, Kind::Wave(_)));
    if !mir.blocks.iter().any(has_pseudo) {
        return mir;
    }
    let blocks = std::mem::take(&mut mir.blocks);
    let mut emit = Emitter::new(mir, None);
    let mut whole_wave = dpp::WholeWaveRegisters::default();
    for block in blocks {
        if !has_pseudo(&block) {
            emit.mir.blocks.push(block);
            continue;
        }
        emit.start_block(block.label, block.insts.len() + 16);
        for inst in block.insts {
            emit.origin = inst.origin;
            let Kind::Wave(pseudo) = inst.kind else {
                emit.push_kind(inst.kind);
                continue;
            };
            match pseudo.action {
                WaveAction::Shuffle(lane) => iterative::shuffle(&mut emit, &pseudo, lane),
                WaveAction::Combine(op, _) if !pseudo.source.is_vector() => uniform::combine(&mut emit, &pseudo, op),
                WaveAction::Combine(op, Strategy::Dpp) => dpp::combine(&mut emit, &mut whole_wave, &pseudo, op),
                WaveAction::Combine(op, _) => iterative::combine(&mut emit, &pseudo, op),
            }
        }
        emit.block().lane_successors = block.lane_successors;
    }
    emit.mir
}

fn identity(pseudo: &WavePseudo, op: BinaryOp) -> Words {
    let bits = op.identity(pseudo.ty).expect("a wave combines only with operators that have an identity");
    Words::split(Operand::Const(bits), pseudo.source.width())
}
