//! The control-flow graph without cycles, in the order that a wave runs it.
//!
//! Each cycle becomes a run of nodes: an [`Enter`](Place::Enter), the cycle's blocks from its header on, and a
//! [`Repeat`](Place::Repeat). An edge into the cycle leads to the first and an edge back to the header leads to the
//! last, so every edge goes forward.

mod free;

use std::ops::Range;

use gk_ssa::graph::Dominators;
use gk_ssa::{Block, Cfg, Form, Function, LoopId, Table};
use la_arena::{Arena, Idx};

use crate::paths::Effort;

/// An index into [`Nest::nodes`].
pub(crate) type Position = u32;
pub(crate) type CycleId = Idx<Cycle>;

pub(crate) struct Nest {
    /// Unreachable blocks come after [`Place::End`], and have no edges.
    pub nodes: Vec<Node>,
    /// Where each edge leads.
    pub targets: Vec<Position>,
    pub positions: Table<Block, Position>,
    /// A cycle comes before those inside it.
    pub cycles: Arena<Cycle>,
    pub end: Position,
    /// Over positions, by the function's own edges. Present if a cycle is irreducible.
    pub dominators: Option<Dominators>,
    pub effort: Effort,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub place: Place,
    /// The innermost cycle around the node. A cycle holds its `Repeat` but not its `Enter`.
    pub cycle: Option<CycleId>,
    /// Indices into [`Nest::targets`], in the terminator's order.
    pub edges: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Block(Block),
    /// Where lanes gather to start a cycle.
    Enter(CycleId),
    /// Where lanes gather for a cycle's next iteration.
    Repeat(CycleId),
    /// Where lanes go that return, or never stop.
    End,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub header: Block,
    pub parent: Option<CycleId>,
    pub enter: Position,
    pub repeat: Position,
    /// Whether it can be entered at a block other than its header.
    pub is_irreducible: bool,
    /// Whether it is irreducible, or any cycle around it is.
    pub in_irreducible: bool,
}

impl Cycle {
    pub fn contains(&self, position: Position) -> bool {
        self.enter < position && position <= self.repeat
    }
}

impl Nest {
    pub fn new(function: &Function) -> Self {
        match function.form {
            Form::Structured => Nest::structured(function, &Cfg::new(function)),
            Form::Free => free::nest(function),
        }
    }

    pub fn structured(function: &Function, cfg: &Cfg) -> Self {
        let cycle_of = |id: LoopId| CycleId::from_raw(id.into_raw());
        let mut nodes = Vec::with_capacity(function.layout.len() + 2 * cfg.loops.len() + 1);
        let mut positions = Table::new(&function.blocks, 0);
        let mut cycles = Arena::with_capacity(cfg.loops.len());
        let mut push = |place, cycle| {
            nodes.push(Node { place, cycle, edges: 0..0 });
            nodes.len() as Position - 1
        };
        for &block in &function.layout {
            if let Some(id) = cfg.loop_headed_by(block) {
                let parent = cfg.loops[id].parent.map(cycle_of);
                let enter = push(Place::Enter(cycle_of(id)), parent);
                cycles.alloc(Cycle {
                    header: block,
                    parent,
                    enter,
                    repeat: 0,
                    is_irreducible: false,
                    in_irreducible: false,
                });
            }
            let innermost = cfg.innermost_loop(block);
            positions[block] = push(Place::Block(block), innermost.map(cycle_of));
            if let Some(cycle) = innermost.filter(|&id| cfg.loops[id].latch == block).map(cycle_of) {
                cycles[cycle].repeat = push(Place::Repeat(cycle), Some(cycle));
            }
        }
        let end = push(Place::End, None);
        let mut targets = Vec::with_capacity(2 * function.layout.len());
        for &block in &function.layout {
            let first = targets.len() as u32;
            targets.extend(function[block].terminator.edges().iter().map(
                |edge| match cfg.loop_headed_by(edge.target) {
                    None => positions[edge.target],
                    Some(id) if cfg.precedes(block, edge.target) => cycles[cycle_of(id)].enter,
                    Some(id) => cycles[cycle_of(id)].repeat,
                },
            ));
            nodes[positions[block] as usize].edges = first..targets.len() as u32;
        }
        Nest { nodes, targets, positions, cycles, end, dominators: None, effort: Effort::USUAL }
    }

    #[inline]
    pub fn node(&self, position: Position) -> &Node {
        &self.nodes[position as usize]
    }

    /// Known only where some cycle is irreducible. Nothing else depends on it.
    pub fn strictly_dominates(&self, a: Position, b: Position) -> bool {
        a != b && self.dominators.as_ref().is_some_and(|dominators| dominators.dominates(a, b))
    }

    pub fn is_in_irreducible_cycle(&self, position: Position) -> bool {
        self.node(position).cycle.is_some_and(|cycle| self.cycles[cycle].in_irreducible)
    }

    /// The block that lanes at this node run next.
    pub fn block_at(&self, position: Position) -> Option<Block> {
        match self.node(position).place {
            Place::Block(block) => Some(block),
            Place::Enter(cycle) | Place::Repeat(cycle) => Some(self.cycles[cycle].header),
            Place::End => None,
        }
    }

    /// Every block, reachable or not.
    pub fn blocks(&self) -> impl Iterator<Item = (Position, Block)> {
        (0..).zip(&self.nodes).filter_map(|(position, node)| match node.place {
            Place::Block(block) => Some((position, block)),
            _ => None,
        })
    }
}
