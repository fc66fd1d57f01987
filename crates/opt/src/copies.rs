//! Drops the copies that name source bindings for the analysis.

use gk_ssa::{Cfg, Function, Op, Substitution};

use crate::{Changed, Options};

pub(crate) fn is_copy(op: Op) -> bool {
    matches!(op, Op::Copy | Op::RequireUniform)
}

pub(crate) fn remove(function: &mut Function, _: &Cfg, _: &Options) -> Changed {
    let mut substitution = Substitution::new(function);
    let mut changed = Changed::Nothing;
    for &block in &function.layout {
        function.blocks[block].insts.retain(|&inst| {
            let data = &function.values[inst];
            if is_copy(data.op) {
                substitution.replace(inst, data.args[0]);
                changed = Changed::Values;
            }
            !is_copy(data.op)
        });
    }
    substitution.apply(function);
    changed
}
