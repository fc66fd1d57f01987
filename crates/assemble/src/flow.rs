//! Forward analysis over every path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gk_isa::{Class, Opcode};

use crate::code::{Code, destination};

pub(crate) trait State: Clone {
    /// Allows for another path too, and says whether that made a difference.
    fn join(&mut self, other: &Self) -> bool;
}

/// Calls `visit` on each line that can be reached, with the state before it, which `visit` turns into the state after
/// it, and with whether the line ends its block. A line may be visited again; its last visit has a state that covers every path.
#[inline]
pub(crate) fn solve<S: State>(code: &mut Code, entry: S, mut visit: impl FnMut(&mut Code, &mut S, usize, bool)) {
    let blocks = code.block_starts.len();
    let mut solver = Solver { entries: vec![(None, false); blocks], queue: BinaryHeap::new() };
    solver.reach(0, &entry);
    let mut state = entry;
    'blocks: while let Some(Reverse(block)) = solver.queue.pop() {
        let (entry, queued) = &mut solver.entries[block];
        *queued = false;
        state.clone_from(entry.as_ref().expect("a queued block has been reached"));
        let lines = code.block(block);
        for index in lines.clone() {
            visit(code, &mut state, index, index + 1 == lines.end);
            let inst = &code.lines[index].inst;
            if matches!(inst.opcode.class(), Class::Branch | Class::End) {
                if let Some(label) = destination(inst) {
                    solver.reach(code.block_of(label), &state);
                }
                if matches!(inst.opcode, Opcode::SBranch | Opcode::SSetpcB64 | Opcode::SEndpgm) {
                    continue 'blocks;
                }
            }
        }
        if block + 1 < blocks {
            solver.reach(block + 1, &state);
        }
    }
}

struct Solver<S> {
    /// For each block, its state on entry, and whether it is in the queue.
    entries: Vec<(Option<S>, bool)>,
    /// Earliest first, so that a loop settles before the code after it is visited.
    queue: BinaryHeap<Reverse<usize>>,
}

impl<S: State> Solver<S> {
    fn reach(&mut self, block: usize, state: &S) {
        let (entry, queued) = &mut self.entries[block];
        let changed = match entry {
            Some(entry) => entry.join(state),
            None => entry.replace(state.clone()).is_none(),
        };
        if changed && !std::mem::replace(queued, true) {
            self.queue.push(Reverse(block));
        }
    }
}
