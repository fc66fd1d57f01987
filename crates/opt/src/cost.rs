//! Rough sizes, in machine instructions, for the passes that trade size for speed.

use gk_ssa::{BinaryOp, Block, Cfg, Function, Op, Terminator, Type, UnaryOp, Value};

pub(crate) fn of_instruction(function: &Function, inst: Value) -> u32 {
    use BinaryOp::*;
    let data = &function[inst];
    let words = if data.ty == Type::I64 { 2 } else { 1 };
    match data.op {
        Op::Builtin(_) | Op::AssumeUniform | Op::Unary(UnaryOp::Bitcast | UnaryOp::Narrow) => 0,
        Op::Binary(UDiv | SDiv | URem | SRem) if function.as_constant(data.args[1]).is_some() => 3 * words * words,
        Op::Binary(UDiv | SDiv | URem | SRem) => 16 * words * words,
        Op::Unary(UnaryOp::SignExtend) => 1,
        Op::Binary(FRem) => 32,
        Op::Binary(FDiv) | Op::Unary(UnaryOp::Sqrt) => 12,
        Op::Binary(Mul | UMulHi | SMulHi) => words * words,
        Op::Reduce(..) | Op::Scan(..) => 10 * words,
        Op::Load(_) | Op::Store(_) | Op::Atomic(..) => 2,
        _ => words,
    }
}

pub(crate) fn of_blocks(function: &Function, blocks: &[Block]) -> u32 {
    let of_block = |&block: &Block| {
        let branches = matches!(function[block].terminator, Terminator::Branch(..));
        function[block].insts.iter().map(|&inst| of_instruction(function, inst)).sum::<u32>() + u32::from(branches)
    };
    blocks.iter().map(of_block).sum()
}

/// How often the block may run, guessing that each loop goes round eight times.
pub(crate) fn frequency(cfg: &Cfg, block: Block) -> u64 {
    1 << (3 * cfg.loop_depth(block).min(8))
}
