//! What a step plans from.

use std::cell::OnceCell;

use gk_divergence::{Level, Uniformity};
use gk_ssa::{AtomicOp, BinaryOp, Block, Cfg, Function, LoopId, MemoryId, Op, Ordering, Ranges, Space, Table, Value};

use crate::Context;
use crate::delay::Obstacles;
use crate::reach::{self, Reach};
use crate::remark::Reason;

/// A place between two instructions. Places are ordered as the layout is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// Of the block, in the layout.
    pub(crate) position: usize,
    /// Of the instruction that follows, in the block.
    pub(crate) index: usize,
}

impl Place {
    pub(crate) fn start_of(position: usize) -> Self {
        Place { position, index: 0 }
    }

    pub(crate) fn end_of(function: &Function, position: usize) -> Self {
        Place { position, index: function[function.layout[position]].insts.len() }
    }
}

/// An atomic instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub(crate) atomic: Value,
    pub(crate) op: AtomicOp,
    pub(crate) memory: MemoryId,
    pub(crate) ordering: Ordering,
    pub(crate) index: Value,
    pub(crate) block: Block,
    pub(crate) place: Place,
    pub(crate) is_used: bool,
    /// How uniform the index is here.
    pub(crate) level: Level,
    pub(crate) reach: Reach,
}

impl Site {
    /// The atomic that can do the work of several like this one, later.
    pub(crate) fn delayed_op(&self) -> Result<AtomicOp, Reason> {
        match self.op {
            AtomicOp::Inc | AtomicOp::Dec => Err(Reason::Wraps),
            AtomicOp::Load | AtomicOp::Store => Err(Reason::DoesNotUpdate),
            _ if self.is_used => Err(Reason::ResultIsUsed),
            _ if self.ordering != Ordering::Relaxed => Err(Reason::Ordered(self.ordering)),
            AtomicOp::CompareSwap => Err(Reason::Compares),
            AtomicOp::Update(BinaryOp::Sub) => Ok(AtomicOp::Update(BinaryOp::Add)),
            op @ (AtomicOp::Update(_) | AtomicOp::Swap) => Ok(op),
        }
    }

    pub(crate) fn is_global(&self, function: &Function) -> bool {
        matches!(function[self.memory].space, Space::Global { .. })
    }
}

pub(crate) struct Facts {
    pub(crate) cfg: Cfg,
    pub(crate) uniformity: Uniformity,
    /// Every atomic, in the order of the layout.
    pub(crate) sites: Vec<Site>,
    defining_blocks: Table<Value, Option<Block>>,
    is_written: Table<MemoryId, bool>,
    last_barrier: Option<Value>,
    ranges: OnceCell<Ranges>,
    obstacles: OnceCell<Obstacles>,
}

impl Facts {
    pub(crate) fn new(function: &Function, context: &Context<'_>) -> Self {
        let cfg = Cfg::new(function);
        let uniformity = gk_divergence::analyze_with(function, &cfg, context.machine.wave_size);
        let use_counts = function.use_counts();
        let mut is_written = Table::new(&function.memories, false);
        let mut sites = Vec::new();
        for (position, &block) in function.layout.iter().enumerate() {
            for (offset, &atomic) in function[block].insts.iter().enumerate() {
                match function[atomic].op {
                    Op::Store(memory) => is_written[memory] = true,
                    Op::Atomic(op, memory, ordering) => {
                        is_written[memory] = true;
                        let index = function[atomic].args[0];
                        sites.push(Site {
                            atomic,
                            op,
                            memory,
                            ordering,
                            index,
                            block,
                            place: Place { position, index: offset },
                            is_used: use_counts[atomic] > 0,
                            level: uniformity.of_use(index, block),
                            reach: reach::of_block(function, &cfg, &uniformity, context, block),
                        });
                    }
                    _ => {}
                }
            }
        }
        Facts {
            cfg,
            uniformity,
            sites,
            defining_blocks: function.defining_blocks(),
            is_written,
            last_barrier: context.last_barrier,
            ranges: OnceCell::new(),
            obstacles: OnceCell::new(),
        }
    }

    pub(crate) fn ranges(&self, function: &Function) -> &Ranges {
        self.ranges.get_or_init(|| Ranges::new(function, &self.cfg))
    }

    pub(crate) fn obstacles(&self, function: &Function) -> &Obstacles {
        self.obstacles.get_or_init(|| Obstacles::new(function, self, self.last_barrier))
    }

    /// `None` for a constant or a parameter.
    pub(crate) fn defining_block(&self, value: Value) -> Option<Block> {
        self.defining_blocks[value]
    }

    /// Whether the instruction gives the same result wherever its operands do.
    pub(crate) fn is_repeatable(&self, op: Op) -> bool {
        op.is_pure() || matches!(op, Op::Load(memory) if !self.is_written[memory])
    }

    pub(crate) fn outermost_loop(&self, block: Block) -> Option<LoopId> {
        self.cfg.loops_around(block).last()
    }

    /// Whether a value that is used in the loop is computed before it.
    pub(crate) fn precedes_loop(&self, value: Value, id: LoopId) -> bool {
        self.defining_block(value).is_none_or(|block| self.cfg.precedes(block, self.cfg.loops[id].header))
    }
}
