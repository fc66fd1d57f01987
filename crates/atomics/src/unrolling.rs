//! Names the loops that are better unrolled before atomics are merged.

use gk_ssa::{AtomicOp, Cfg, Function, LoopId, Op, Table, Value};

/// Each copy of an atomic may take a register for its total, so only loops this short are worth unrolling.
pub const MOST_UNROLLED_ITERATIONS: u32 = 16;

/// The loops, in order, in which an atomic's index changes with the loop's counter and nothing else, as in
/// `for c in 0..3 { atomic_add(&sums[c], ..) }`. Each copy of such an atomic has an address that does not change.
pub fn loops_to_unroll(function: &Function, cfg: &Cfg) -> Vec<LoopId> {
    let is_update = |inst: Value| matches!(function[inst].op, Op::Atomic(AtomicOp::Update(_), ..));
    if !function.instructions().any(|(block, inst)| is_update(inst) && cfg.innermost_loop(block).is_some()) {
        return Vec::new();
    }
    // For each value, the innermost loop that computes it and whether it follows from that loop's parameters alone.
    let mut homes = Table::new(&function.values, None);
    let mut loops = Vec::new();
    for &block in &function.layout {
        let Some(id) = cfg.innermost_loop(block) else { continue };
        function[block].params.iter().for_each(|&param| homes[param] = Some((id, cfg.loops[id].header == block)));
        for &inst in &function[block].insts {
            let data = &function[inst];
            if is_update(inst) && homes[data.args[0]] == Some((id, true)) {
                loops.push(id);
            }
            let is_counted = data.args.iter().any(|&arg| homes[arg] == Some((id, true)))
                && data.args.iter().all(|&arg| homes[arg] != Some((id, false)));
            homes[inst] = Some((id, data.op.is_pure() && is_counted));
        }
    }
    loops.sort();
    loops.dedup();
    loops
}
