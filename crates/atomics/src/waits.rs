//! Finds the loops that may wait on memory: those whose end depends on what an atomic in them has read.

use gk_ssa::{Block, Cfg, Function, LoopId, MemoryId, Op, Table, Value};

/// After this many sweeps that still find more, every loop that reads by an atomic counts as waiting.
const MOST_SWEEPS: usize = 6;

/// `readers` are the blocks that hold an atomic whose result is used, and `fences` those that hold a fence.
pub(crate) fn waiting_loops(
    function: &Function,
    cfg: &Cfg,
    readers: impl Iterator<Item = Block>,
    fences: impl Iterator<Item = Block>,
) -> Table<LoopId, bool> {
    let reads = loops_around(cfg, readers);
    // A fence in a loop is there to make plain loads see other threads' stores.
    let mut waits = loops_around(cfg, fences);
    if cfg.loops.iter().any(|(id, _)| reads[id]) {
        let mut taint = Taint {
            values: Table::new(&function.values, false),
            memories: Table::new(&function.memories, false),
            exits: Table::new(&cfg.loops, false),
            has_grown: false,
        };
        let is_complete = (0..MOST_SWEEPS).any(|_| !taint.sweep(function, cfg));
        cfg.loops.iter().for_each(|(id, _)| waits[id] |= reads[id] && (taint.exits[id] || !is_complete));
    }
    waits
}

fn loops_around(cfg: &Cfg, blocks: impl Iterator<Item = Block>) -> Table<LoopId, bool> {
    let mut found = Table::new(&cfg.loops, false);
    for block in blocks {
        for id in cfg.loops_around(block) {
            if std::mem::replace(&mut found[id], true) {
                break;
            }
        }
    }
    found
}

/// What depends, through data or control, on the result of an atomic in a loop.
struct Taint {
    values: Table<Value, bool>,
    memories: Table<MemoryId, bool>,
    exits: Table<LoopId, bool>,
    has_grown: bool,
}

impl Taint {
    /// Says whether it found more.
    fn sweep(&mut self, function: &Function, cfg: &Cfg) -> bool {
        // The position at which the lanes that tainted branches have parted are all together again.
        let mut join = 0;
        for (position, &block) in function.layout.iter().enumerate() {
            if let Some(id) = cfg.loop_headed_by(block).filter(|&id| self.exits[id]) {
                join = join.max(cfg.loop_span(id).end);
            }
            for (index, &param) in function[block].params.iter().enumerate() {
                let is_fed = cfg.incoming(block).iter().any(|edge| self.values[edge.arg(function, index)]);
                raise(&mut self.values[param], is_fed || position <= join, &mut self.has_grown);
            }
            let is_steered = position < join;
            for &inst in &function[block].insts {
                self.visit(function, inst, is_steered, cfg.innermost_loop(block).is_some());
            }
            let terminator = &function[block].terminator;
            if is_steered || terminator.condition().is_some_and(|condition| self.values[condition]) {
                for edge in terminator.edges() {
                    join = join.max(cfg.position(edge.target));
                    for id in cfg.loops_around(block).take_while(|&id| !cfg.loop_contains(id, edge.target)) {
                        raise(&mut self.exits[id], true, &mut self.has_grown);
                    }
                }
            }
        }
        std::mem::take(&mut self.has_grown)
    }

    fn visit(&mut self, function: &Function, inst: Value, is_steered: bool, is_in_loop: bool) {
        let op = function[inst].op;
        let mut is_tainted = is_steered || function[inst].args.iter().any(|&arg| self.values[arg]);
        if let Some(memory) = op.memory() {
            raise(&mut self.memories[memory], is_tainted && op.has_effect(), &mut self.has_grown);
            is_tainted |= self.memories[memory] || (is_in_loop && matches!(op, Op::Atomic(..)));
        }
        raise(&mut self.values[inst], is_tainted, &mut self.has_grown);
    }
}

fn raise(flag: &mut bool, condition: bool, has_grown: &mut bool) {
    *has_grown |= condition && !*flag;
    *flag |= condition;
}
