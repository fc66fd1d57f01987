//! Drops the instructions and block parameters that no effect or branch needs.

use gk_ssa::{Block, Cfg, Function, Table, Terminator, Value};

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

/// Sweeps backwards, which meets each use before its definition but for those on back edges. Those are followed
/// afterwards.
fn find_live(function: &Function, cfg: &Cfg) -> Table<Value, bool> {
    let mut live = Table::new(&function.values, false);
    let mut homes: Table<Value, Option<(Block, u32)>> = Table::new(&function.values, None);
    let mut late = Vec::new();
    for &block in function.layout.iter().rev() {
        let data = &function[block];
        data.terminator.condition().into_iter().for_each(|condition| live[condition] = true);
        for &inst in data.insts.iter().rev() {
            if live[inst] || function[inst].op.has_effect() {
                live[inst] = true;
                function[inst].args.iter().for_each(|&arg| live[arg] = true);
            }
        }
        for (index, &param) in (0..).zip(&data.params) {
            homes[param] = Some((block, index));
            if live[param] {
                for edge in cfg.incoming(block) {
                    let arg = edge.arg(function, index as usize);
                    if cfg.precedes(edge.from, block) { live[arg] = true } else { late.push(arg) }
                }
            }
        }
    }
    while let Some(value) = late.pop() {
        if !std::mem::replace(&mut live[value], true) {
            late.extend_from_slice(&function[value].args);
            if let Some((block, index)) = homes[value] {
                late.extend(cfg.incoming(block).iter().map(|edge| edge.arg(function, index as usize)));
            }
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
        function.blocks[block].params.retain(|&param| !is_removed(param));
    }
    true
}
