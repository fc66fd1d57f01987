//! The level of every operand.

use gk_ssa::{Block, Function, Origin, Table, Value};

use crate::{Divergence, Level, TemporalDivergence};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub value: Value,
    /// For an edge's argument, the edge's target.
    pub user_block: Block,
    /// Of the instruction, terminator or block parameter that takes the value.
    pub origin: Origin,
}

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
            levels.extend(in_block(function, block).map(|it| temporal.of_use(divergence, it.value, it.user_block)));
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

/// The operands of a block's instructions and terminator.
pub(crate) fn in_block(function: &Function, block: Block) -> impl Iterator<Item = Use> {
    let data = &function[block];
    let own = move |value, origin| Use { value, user_block: block, origin };
    let operands = data
        .insts
        .iter()
        .flat_map(move |&inst| function[inst].args.iter().map(move |&arg| own(arg, function[inst].origin)));
    let passed = data.terminator.edges().iter().flat_map(move |edge| {
        let args = edge.args.iter().zip(&function[edge.target].params);
        args.map(move |(&value, &param)| Use { value, user_block: edge.target, origin: function[param].origin })
    });
    operands.chain(data.terminator.condition().map(|condition| own(condition, data.origin))).chain(passed)
}
