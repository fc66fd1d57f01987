//! The level of every operand.

use gk_ssa::{Block, Function, Table, Value};

use crate::{Divergence, Level, TemporalDivergence};

/// The level of each operand where it is used, whether its definition or a loop's exit makes it so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UseDivergence {
    levels: Vec<Level>,
    /// Where each instruction's operands start and end in `levels`.
    instructions: Table<Value, (u32, u32)>,
    terminators: Table<Block, (u32, u32)>,
}

impl UseDivergence {
    pub fn new(function: &Function, divergence: &Divergence, temporal: &TemporalDivergence) -> Self {
        let mut levels = Vec::with_capacity(2 * function.values.len());
        let mut instructions = Table::new(&function.values, (0, 0));
        let mut terminators = Table::new(&function.blocks, (0, 0));
        for &block in &function.layout {
            let mut start = levels.len() as u32;
            levels.extend(in_block(function, block).map(|(value, block)| temporal.of_use(divergence, value, block)));
            for &inst in &function[block].insts {
                instructions[inst] = (start, start + function[inst].args.len() as u32);
                start = instructions[inst].1;
            }
            terminators[block] = (start, levels.len() as u32);
        }
        UseDivergence { levels, instructions, terminators }
    }

    pub fn of_operands(&self, inst: Value) -> &[Level] {
        self.slice(self.instructions[inst])
    }

    /// In the order of [`Terminator::operands`](gk_ssa::Terminator::operands).
    pub fn of_terminator(&self, block: Block) -> &[Level] {
        self.slice(self.terminators[block])
    }

    fn slice(&self, (start, end): (u32, u32)) -> &[Level] {
        &self.levels[start as usize..end as usize]
    }
}

/// The operands of a block's instructions and terminator, each with the block that it is used in.
pub(crate) fn in_block(function: &Function, block: Block) -> impl Iterator<Item = (Value, Block)> {
    let data = &function[block];
    let own =
        data.insts.iter().flat_map(|&inst| function[inst].args.iter().copied()).chain(data.terminator.condition());
    let passed = data.terminator.edges().iter().flat_map(|edge| edge.args.iter().map(|&arg| (arg, edge.target)));
    own.map(move |value| (value, block)).chain(passed)
}
