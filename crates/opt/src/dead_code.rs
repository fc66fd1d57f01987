//! Drops the instructions and block parameters that no effect or branch needs.

use gk_ssa::{Block, Cfg, Function, Op, Table, Terminator, Value};

use crate::{Changed, Options};

pub(crate) fn remove(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    let live = find_live(function, cfg);
    let mut changed = remove_params(function, |param| !live[param]);
    for &block in &function.layout {
        let insts = &mut function.blocks[block].insts;
        let before = insts.len();
        insts.retain(|&inst| live[inst]);
        changed |= insts.len() < before;
    }
    Changed::Values.when(changed)
}

fn find_live(function: &Function, cfg: &Cfg) -> Table<Value, bool> {
    let mut homes: Table<Value, Option<(Block, u32)>> = Table::new(&function.values, None);
    let mut needed = Vec::with_capacity(32);
    for &block in &function.layout {
        let data = &function[block];
        (0..).zip(&data.params).for_each(|(index, &param)| homes[param] = Some((block, index)));
        needed.extend(data.insts.iter().filter(|&&inst| function[inst].op.has_effect()));
        needed.extend(data.terminator.condition());
    }
    let mut live = Table::new(&function.values, false);
    while let Some(value) = needed.pop() {
        if std::mem::replace(&mut live[value], true) {
            continue;
        }
        if function[value].op != Op::BlockParam {
            needed.extend(function[value].args.iter().filter(|&&arg| !live[arg]));
        } else if let Some((block, index)) = homes[value] {
            needed.extend(cfg.incoming(block).iter().map(|edge| edge.arg(function, index as usize)));
        }
    }
    live
}

/// Removes block parameters, with their arguments. Says whether there were any.
pub(crate) fn remove_params(function: &mut Function, is_removed: impl Fn(Value) -> bool) -> bool {
    if !function.layout.iter().any(|&block| function[block].params.iter().any(|&param| is_removed(param))) {
        return false;
    }
    for &block in &function.layout {
        let mut terminator = std::mem::replace(&mut function.blocks[block].terminator, Terminator::Return);
        for edge in terminator.edges_mut() {
            let mut params = function.blocks[edge.target].params.iter();
            edge.args.retain(|_| params.next().is_some_and(|&param| !is_removed(param)));
        }
        function.blocks[block].terminator = terminator;
    }
    for &block in &function.layout {
        function.blocks[block].params.retain(|&mut param| !is_removed(param));
    }
    true
}
