//! Predecessors, dominators and loops of a structured function.

use la_arena::{Arena, Idx};

use crate::{Block, Edge, Function, Table, Value};

pub type LoopId = Idx<Loop>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: Block,
    pub latch: Block,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
}

/// An edge, as its target sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incoming {
    pub from: Block,
    /// Which of the terminator's edges it is.
    pub index: u32,
}

impl Incoming {
    pub fn edge(self, function: &Function) -> &Edge {
        &function[self.from].terminator.edges()[self.index as usize]
    }

    pub fn edge_mut(self, function: &mut Function) -> &mut Edge {
        &mut function[self.from].terminator.edges_mut()[self.index as usize]
    }

    pub fn arg(self, function: &Function, param_index: usize) -> Value {
        self.edge(function).args[param_index]
    }
}

/// The shape of a function in [`Form::Structured`](crate::Form::Structured). It holds until an edge or the layout
/// changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cfg {
    nodes: Table<Block, Node>,
    incoming: Vec<Incoming>,
    /// In the order of their headers, so a loop comes before those inside it.
    pub loops: Arena<Loop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Node {
    position: u32,
    first_incoming: u32,
    incoming_count: u32,
    innermost_loop: Option<LoopId>,
    /// The immediate dominator. The entry has itself.
    parent: Block,
    /// A farther dominator, at a skew-binary distance, which makes searches up the tree logarithmic.
    skip: Block,
    depth: u32,
    /// The blocks that this one dominates have the preorder numbers `preorder..preorder + subtree`.
    preorder: u32,
    subtree: u32,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let entry = function.entry();
        let node = Node {
            position: 0,
            first_incoming: 0,
            incoming_count: 0,
            innermost_loop: None,
            parent: entry,
            skip: entry,
            depth: 0,
            preorder: 0,
            subtree: 1,
        };
        let mut cfg = Cfg { nodes: Table::new(&function.blocks, node), incoming: Vec::new(), loops: Arena::new() };
        cfg.find_predecessors(function);
        cfg.find_dominators(function);
        cfg.find_loops(function);
        cfg
    }

    fn find_predecessors(&mut self, function: &Function) {
        for (position, &block) in (0..).zip(&function.layout) {
            self.nodes[block].position = position;
            function[block].terminator.edges().iter().for_each(|edge| self.nodes[edge.target].incoming_count += 1);
        }
        let mut total = 0;
        for &block in &function.layout {
            let node = &mut self.nodes[block];
            node.first_incoming = total;
            total += std::mem::take(&mut node.incoming_count);
        }
        self.incoming = vec![Incoming { from: function.entry(), index: 0 }; total as usize];
        for &from in &function.layout {
            for (index, edge) in (0..).zip(function[from].terminator.edges()) {
                let node = &mut self.nodes[edge.target];
                self.incoming[(node.first_incoming + node.incoming_count) as usize] = Incoming { from, index };
                node.incoming_count += 1;
            }
        }
    }

    /// The layout is a topological order but for back edges, which dominate nothing, so one sweep is enough.
    fn find_dominators(&mut self, function: &Function) {
        let (entry, rest) = (function.entry(), &function.layout[1..]);
        for &block in rest {
            let forward = self.forward_incoming(block).iter().map(|incoming| incoming.from);
            let parent = forward.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(entry);
            let above = self.nodes[parent];
            let skipped = self.nodes[above.skip];
            let doubles = above.depth - skipped.depth == skipped.depth - self.nodes[skipped.skip].depth;
            let node = &mut self.nodes[block];
            (node.parent, node.depth) = (parent, above.depth + 1);
            node.skip = if doubles { skipped.skip } else { parent };
        }
        for &block in rest.iter().rev() {
            let Node { parent, subtree, .. } = self.nodes[block];
            // For now, the offset within the parent's subtree.
            self.nodes[block].preorder = self.nodes[parent].subtree;
            self.nodes[parent].subtree += subtree;
        }
        for &block in rest {
            self.nodes[block].preorder += self.nodes[self.nodes[block].parent].preorder;
        }
    }

    fn find_loops(&mut self, function: &Function) {
        let mut current: Option<LoopId> = None;
        for &block in &function.layout {
            if let Some(back) = self.incoming(block).last().filter(|last| !self.precedes(last.from, block)) {
                let depth = current.map_or(1, |parent| self.loops[parent].depth + 1);
                current = Some(self.loops.alloc(Loop { header: block, latch: back.from, parent: current, depth }));
            }
            self.nodes[block].innermost_loop = current;
            if let Some(finished) = current.filter(|&id| self.loops[id].latch == block) {
                current = self.loops[finished].parent;
            }
        }
    }

    /// The block's index in the layout.
    #[inline]
    pub fn position(&self, block: Block) -> usize {
        self.nodes[block].position as usize
    }

    #[inline]
    pub fn precedes(&self, a: Block, b: Block) -> bool {
        self.nodes[a].position < self.nodes[b].position
    }

    /// In layout order, so a header's back edge is last.
    #[inline]
    pub fn incoming(&self, block: Block) -> &[Incoming] {
        let node = &self.nodes[block];
        &self.incoming[node.first_incoming as usize..][..node.incoming_count as usize]
    }

    /// The incoming edges, less a header's back edge.
    #[inline]
    pub fn forward_incoming(&self, block: Block) -> &[Incoming] {
        match self.incoming(block) {
            [forward @ .., last] if !self.precedes(last.from, block) => forward,
            all => all,
        }
    }

    #[inline]
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        Some(self.nodes[block].parent).filter(|&parent| parent != block)
    }

    /// A block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.nodes[b].preorder.wrapping_sub(self.nodes[a].preorder) < self.nodes[a].subtree
    }

    /// The nearest block that dominates both.
    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.nodes[a].depth < self.nodes[b].depth {
                std::mem::swap(&mut a, &mut b);
            }
            let (deep, other) = (&self.nodes[a], &self.nodes[b]);
            if deep.depth > other.depth {
                a = if self.nodes[deep.skip].depth >= other.depth { deep.skip } else { deep.parent };
            } else {
                (a, b) = if deep.skip == other.skip { (deep.parent, other.parent) } else { (deep.skip, other.skip) };
            }
        }
        a
    }

    #[inline]
    pub fn innermost_loop(&self, block: Block) -> Option<LoopId> {
        self.nodes[block].innermost_loop
    }

    /// The loops around a block, innermost first.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost_loop(block), |&id| self.loops[id].parent)
    }

    pub fn loop_depth(&self, block: Block) -> u32 {
        self.innermost_loop(block).map_or(0, |id| self.loops[id].depth)
    }

    /// The loop that the block is the header of.
    pub fn loop_headed_by(&self, block: Block) -> Option<LoopId> {
        self.innermost_loop(block).filter(|&id| self.loops[id].header == block)
    }

    /// The loop's blocks, as indices of the layout.
    #[inline]
    pub fn loop_span(&self, id: LoopId) -> std::ops::Range<usize> {
        self.position(self.loops[id].header)..self.position(self.loops[id].latch) + 1
    }

    #[inline]
    pub fn loop_contains(&self, id: LoopId, block: Block) -> bool {
        self.loop_span(id).contains(&self.position(block))
    }
}
