//! Where the lanes of a wave must wait for one another so that memory looks as it would if they ran in step.
//!
//! Two promises of the language rest on that:
//!
//! - A plain load is as uniform as its address. So no lane may write the element while others have yet to read it,
//!   and none may read it before an earlier write of another has landed.
//! - A fence orders a thread's atomics even when another lane does them on its behalf. Votes and shuffles order no
//!   memory, so in a kernel with a fence the lanes synchronize at each wave operation.
//!
//! Any other pair of accesses by two threads with no barrier between them is a race.

use gk_divergence::Uniformity;
use gk_ssa::{AtomicOp, Block, Function, Op, Space, Table, Value};

/// Where `bar.warp.sync` goes.
pub(crate) struct WaveSyncs {
    pub(crate) before: Table<Value, bool>,
    pub(crate) after: Table<Value, bool>,
}

impl WaveSyncs {
    pub(crate) fn new(function: &Function, uniformity: &Uniformity) -> Self {
        let none = Table::new(&function.values, false);
        let mut syncs = WaveSyncs { before: none.clone(), after: none };
        syncs.guard_uniform_loads(function, uniformity);
        syncs.guard_merged_atomics(function);
        syncs
    }

    fn guard_uniform_loads(&mut self, function: &Function, uniformity: &Uniformity) {
        let written = function.instructions().fold(0, |set, (_, inst)| set | writes(function, inst));
        let mut reads = Table::new(&function.values, 0);
        let mut any_read = false;
        for (block, inst) in function.instructions() {
            if let Op::Load(_) = function[inst].op
                && uniformity.of_use(function[inst].args[0], block).is_uniform()
            {
                reads[inst] = touches(function, inst) & written;
                any_read |= reads[inst] != 0;
            }
        }
        if any_read {
            self.find_earlier_writes(function, &reads);
            self.find_later_writes(function, &reads);
        }
    }

    fn find_earlier_writes(&mut self, function: &Function, reads: &Table<Value, MemorySet>) {
        let mut at_entry: Table<Block, MemorySet> = Table::new(&function.blocks, 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &function.layout {
                let insts = function[block].insts.iter().copied();
                let at_exit = scan_block(function, reads, insts, at_entry[block], &mut self.before);
                for edge in function[block].terminator.edges() {
                    changed |= at_exit & !at_entry[edge.target] != 0;
                    at_entry[edge.target] |= at_exit;
                }
            }
        }
    }

    fn find_later_writes(&mut self, function: &Function, reads: &Table<Value, MemorySet>) {
        let mut at_entry: Table<Block, MemorySet> = Table::new(&function.blocks, 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in function.layout.iter().rev() {
                let at_exit =
                    function[block].terminator.edges().iter().fold(0, |set, edge| set | at_entry[edge.target]);
                let insts = function[block].insts.iter().rev().copied();
                let ahead = scan_block(function, reads, insts, at_exit, &mut self.after);
                changed |= std::mem::replace(&mut at_entry[block], ahead) != ahead;
            }
        }
    }

    fn guard_merged_atomics(&mut self, function: &Function) {
        if function.instructions().any(|(_, inst)| matches!(function[inst].op, Op::Fence(_))) {
            for (_, inst) in function.instructions() {
                self.before[inst] |= function[inst].op.is_wave_operation();
            }
        }
    }
}

/// One bit for each memory. Past 64 they share bits, which can only add waits.
type MemorySet = u64;

/// The memory that an instruction uses, if other lanes can see it.
fn touches(function: &Function, inst: Value) -> MemorySet {
    let memory = function[inst].op.memory().filter(|&memory| !matches!(function[memory].space, Space::Private { .. }));
    memory.map_or(0, |memory| 1 << (memory.into_raw().into_u32() % MemorySet::BITS))
}

fn writes(function: &Function, inst: Value) -> MemorySet {
    match function[inst].op {
        Op::Load(_) | Op::Atomic(AtomicOp::Load, ..) => 0,
        _ => touches(function, inst),
    }
}

/// Walks a block in either direction, given the memories that are written on the side that it comes from with no
/// barrier between. Marks the uniform loads that need a wait on that side, and gives the set at the other end.
fn scan_block(
    function: &Function,
    reads: &Table<Value, MemorySet>,
    insts: impl Iterator<Item = Value>,
    mut written: MemorySet,
    needs_wait: &mut Table<Value, bool>,
) -> MemorySet {
    // A wait covers only this block's lanes, so later blocks still see the writes.
    let mut since_wait = written;
    for inst in insts {
        needs_wait[inst] = reads[inst] & since_wait != 0;
        if function[inst].op == Op::Barrier {
            (written, since_wait) = (0, 0);
        } else if needs_wait[inst] {
            since_wait = 0;
        }
        written |= writes(function, inst);
        since_wait |= writes(function, inst);
    }
    written
}
