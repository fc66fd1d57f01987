//! Edits that many passes share.

use crate::{Builder, Function, Origin, Table, Terminator, Value};

/// Values that stand for others from now on. Passes collect these and apply them in one sweep, which saves use lists.
pub struct Substitution {
    replacements: Table<Value, Option<Value>>,
    is_empty: bool,
}

impl Substitution {
    pub fn new(function: &Function) -> Self {
        Substitution { replacements: Table::new(&function.values, None), is_empty: true }
    }

    /// `old` must be older than the substitution; `new` need not be.
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if new != old {
            self.replacements[old] = Some(new);
            self.is_empty = false;
        }
    }

    pub fn resolve(&mut self, value: Value) -> Value {
        let mut end = value;
        while let Some(&Some(next)) = self.replacements.get(end) {
            end = next;
        }
        let mut step = value;
        while step != end {
            step = self.replacements[step].replace(end).unwrap_or(end);
        }
        end
    }

    /// Rewrites every operand in the layout's blocks. Definitions stay where they are.
    pub fn apply(mut self, function: &mut Function) {
        if self.is_empty {
            return;
        }
        for &block in &function.layout {
            let block = &mut function.blocks[block];
            for &inst in &block.insts {
                for arg in &mut function.values[inst].args {
                    *arg = self.resolve(*arg);
                }
            }
            block.terminator.map_operands(|value| self.resolve(value));
        }
    }
}

/// What [`Function::rewrite`] does with an instruction.
pub enum Rewrite {
    /// Append it after whatever was built.
    Keep,
    Replace(Value),
    /// Drop it. Its result must be unused.
    Remove,
}

impl Function {
    /// Visits each instruction in layout order, with a builder that stands just before it and has its origin. The
    /// visitor may build control flow with [`Builder::start`]: the rest of the block moves to where the builder ends.
    /// The instruction's operands already reflect earlier replacements.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Builder<'_>, Value) -> Rewrite) {
        let mut substitution = Substitution::new(self);
        let mut insts = Vec::new();
        for block in std::mem::take(&mut self.layout) {
            insts.append(&mut self[block].insts);
            let terminator = std::mem::replace(&mut self[block].terminator, Terminator::Return);
            let terminator_origin = self[block].origin;
            let mut builder = Builder::new(self, block, Origin::UNKNOWN);
            builder.start(block);
            for inst in insts.drain(..) {
                let data = &mut builder.function[inst];
                data.args.iter_mut().for_each(|arg| *arg = substitution.resolve(*arg));
                builder.origin = data.origin;
                match visit(&mut builder, inst) {
                    Rewrite::Keep => builder.function[builder.block].insts.push(inst),
                    Rewrite::Replace(value) => substitution.replace(inst, value),
                    Rewrite::Remove => {}
                }
            }
            builder.origin = terminator_origin;
            builder.terminate(terminator);
        }
        substitution.apply(self);
    }

    pub fn use_counts(&self) -> Table<Value, u32> {
        let mut counts = Table::new(&self.values, 0);
        for &block in &self.layout {
            let operands = self[block].insts.iter().flat_map(|&inst| self[inst].args.iter().copied());
            operands.chain(self[block].terminator.operands()).for_each(|value| counts[value] += 1);
        }
        counts
    }

    /// The block that defines each live value. Floating values have none.
    pub fn defining_blocks(&self) -> Table<Value, Option<crate::Block>> {
        let mut blocks = Table::new(&self.values, None);
        for &block in &self.layout {
            self[block].params.iter().chain(&self[block].insts).for_each(|&value| blocks[value] = Some(block));
        }
        blocks
    }
}
