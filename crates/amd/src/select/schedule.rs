//! Issues loads early: within a block, loads move ahead of the instructions that wait for earlier loads.
//!
//! Each instruction gets a *round*: the length of the longest chain of loads that it waits for. Sorting by round puts
//! all the loads of one round in flight together.

use std::borrow::Cow;

use gk_ssa::{Block, Function, MemoryId, Op, Ordering, Space, Table, Value};

/// A window ends at this many loaded 32-bit words, which bounds the registers that reordering can add.
const WINDOW_WORDS: u32 = 32;
const WINDOW_INSTRUCTIONS: usize = 192;

#[derive(Clone, Copy, Default)]
struct Timing {
    /// Which window defines the value; 0 for none.
    window: u32,
    round: u32,
    /// The earliest round of a user in the window.
    needed: u32,
}

/// The latest rounds in which a memory was accessed.
#[derive(Clone, Copy, Default)]
struct Accesses {
    window: u32,
    any: u32,
    write: u32,
}

/// The block's instructions, in the order to select them. The scheduler is made when first needed.
pub(super) fn issue_loads_early<'f>(
    function: &'f Function,
    block: Block,
    scheduler: &mut Option<Scheduler>,
) -> Cow<'f, [Value]> {
    let mut insts = Cow::Borrowed(&function[block].insts[..]);
    if insts.iter().filter(|&&inst| matches!(function[inst].op, Op::Load(_))).count() < 2 {
        return insts;
    }
    let scheduler = scheduler.get_or_insert_with(|| Scheduler {
        timings: Table::new(&function.values, Timing::default()),
        accesses: Table::new(&function.memories, Accesses::default()),
        window: 0,
    });
    let mut rest = &mut insts.to_mut()[..];
    while !rest.is_empty() {
        let (window, after) = rest.split_at_mut(window_len(function, rest));
        scheduler.reorder(function, window);
        rest = after;
    }
    insts
}

/// An instruction that orders memory is a window of its own.
fn window_len(function: &Function, insts: &[Value]) -> usize {
    let mut words = 0;
    for (index, &inst) in insts.iter().enumerate() {
        match function[inst].op {
            Op::Atomic(_, _, Ordering::Relaxed) => {}
            Op::Barrier | Op::Fence(_) | Op::Atomic(..) => return index.max(1),
            Op::Load(_) => words += function[inst].ty.bits().div_ceil(32),
            _ => {}
        }
        if words > WINDOW_WORDS || index == WINDOW_INSTRUCTIONS {
            return index;
        }
    }
    insts.len()
}

pub(super) struct Scheduler {
    timings: Table<Value, Timing>,
    accesses: Table<MemoryId, Accesses>,
    window: u32,
}

impl Scheduler {
    fn reorder(&mut self, function: &Function, insts: &mut [Value]) {
        self.window += 1;
        let last_round = insts.iter().map(|&inst| self.place_early(function, inst)).max().unwrap_or(0);
        // Arithmetic waits for its first user, so that its result does not hold a register for longer than before.
        for &inst in insts.iter().rev() {
            let timing = &mut self.timings[inst];
            if function[inst].op.is_pure() {
                timing.round = timing.needed.min(last_round);
            }
            let round = timing.round;
            for &arg in &function[inst].args {
                self.timings[arg].needed = self.timings[arg].needed.min(round);
            }
        }
        insts.sort_by_key(|&inst| self.timings[inst].round);
    }

    fn place_early(&mut self, function: &Function, inst: Value) -> u32 {
        let ready = |&arg: &Value| match self.timings[arg] {
            Timing { window, round, .. } if window == self.window => round + latency(function, arg),
            _ => 0,
        };
        let mut round = function[inst].args.iter().map(ready).max().unwrap_or(0);
        if let Some(memory) = function[inst].op.memory() {
            let accesses = &mut self.accesses[memory];
            if accesses.window != self.window {
                *accesses = Accesses { window: self.window, any: 0, write: 0 };
            }
            if function[inst].op.has_effect() {
                round = round.max(accesses.any);
                accesses.write = round;
            }
            round = round.max(accesses.write);
            accesses.any = accesses.any.max(round);
        }
        self.timings[inst] = Timing { window: self.window, round, needed: u32::MAX };
        round
    }
}

/// In rounds. Device memory is the slower, so what waits for shared memory alone goes first.
fn latency(function: &Function, value: Value) -> u32 {
    match function[value].op.memory().map(|memory| function[memory].space) {
        None => 0,
        Some(Space::Shared { .. }) => 1,
        Some(Space::Global { .. } | Space::Private { .. }) => 4,
    }
}
