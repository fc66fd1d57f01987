//! The two control-flow graphs of the machine code, and its loops. Blocks are named by their index in the layout.

use smallvec::SmallVec;

use crate::mir::{Bank, Mir};

/// Counts half instructions: an instruction reads at an even point, and writes at the odd one after it.
pub(super) type Point = u32;

pub(super) struct Flow {
    pub blocks: Vec<FlowBlock>,
    loops: Vec<FlowLoop>,
}

#[derive(Clone, Default)]
pub(super) struct FlowBlock {
    pub start: Point,
    pub end: Point,
    pub depth: u32,
    lane_predecessors: SmallVec<u32, 4>,
    wave_predecessors: SmallVec<u32, 4>,
    innermost_loop: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct FlowLoop {
    pub start: Point,
    pub end: Point,
    parent: Option<u32>,
}

impl FlowBlock {
    /// Vector values follow the edges that a lane takes, and scalars those that the wave takes.
    pub fn predecessors(&self, bank: Bank) -> impl Iterator<Item = usize> {
        let list = if bank == Bank::Vector { &self.lane_predecessors } else { &self.wave_predecessors };
        list.iter().map(|&index| index as usize)
    }
}

impl Flow {
    pub fn new(mir: &Mir) -> Self {
        let index_of = mir.block_indices();
        let mut blocks = vec![FlowBlock::default(); mir.blocks.len()];
        let mut point = 0;
        for (index, block) in mir.blocks.iter().enumerate() {
            // A point of its own at each end keeps an empty block from being empty, and a dead value from looking live.
            (blocks[index].start, blocks[index].end) = (point, point + 2 * block.insts.len() as Point + 4);
            point = blocks[index].end;
            for &label in &block.lane_successors {
                blocks[index_of(label)].lane_predecessors.push(index as u32);
            }
            let next = block.falls_through().then_some(index + 1).filter(|&next| next < blocks.len());
            for successor in block.branch_targets().map(&index_of).chain(next) {
                blocks[successor].wave_predecessors.push(index as u32);
            }
        }
        let mut loops: Vec<FlowLoop> = Vec::new();
        let mut current = None;
        for index in 0..blocks.len() {
            if let Some(&latch) = blocks[index].wave_predecessors.last().filter(|&&last| last as usize >= index) {
                loops.push(FlowLoop { start: blocks[index].start, end: blocks[latch as usize].end, parent: current });
                current = Some(loops.len() as u32 - 1);
            }
            blocks[index].innermost_loop = current;
            while let Some(finished) = current.map(|id| loops[id as usize]).filter(|it| it.end == blocks[index].end) {
                current = finished.parent;
            }
        }
        let mut flow = Flow { blocks, loops };
        for index in 0..flow.blocks.len() {
            flow.blocks[index].depth = flow.loops_around(index).take(8).count() as u32;
        }
        flow
    }

    /// The point at which a block's instruction reads.
    pub fn point(&self, block: usize, inst: usize) -> Point {
        self.blocks[block].start + 2 + 2 * inst as Point
    }

    pub fn block_at(&self, point: Point) -> usize {
        self.blocks.partition_point(|block| block.end <= point)
    }

    /// Innermost first.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = FlowLoop> {
        let find = |id: Option<u32>| id.map(|id| self.loops[id as usize]);
        std::iter::successors(find(self.blocks[block].innermost_loop), move |inner| find(inner.parent))
    }
}
