//! The verdicts on definitions, branches and loops.

use gk_ssa::{Block, Function, Table, Value};
use la_arena::Arena;

use crate::Level;
use crate::nest::{Cycle, CycleId, Nest, Place, Position};
use crate::paths::{Marks, NEVER, Walk};
use crate::solve::solve;

/// The level of each value where it is defined, and of each branch, join and loop exit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    pub(crate) wave_size: u32,
    pub(crate) values: Table<Value, ValueVerdict>,
    pub(crate) blocks: Table<Block, BlockVerdict>,
    pub(crate) cycles: Arena<Cycle>,
    pub(crate) cycle_verdicts: Table<CycleId, CycleVerdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ValueVerdict {
    pub level: Level,
    /// The innermost around its definition.
    pub cycle: Option<CycleId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockVerdict {
    branch: Level,
    arrival: Level,
    join: Level,
    pub position: Position,
    pub cycle: Option<CycleId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CycleVerdict {
    pub exit: Level,
    pub tangle: Level,
}

impl Divergence {
    pub fn new(function: &Function, wave_size: u32) -> Self {
        Divergence::with_nest(function, &Nest::new(function), wave_size)
    }

    pub(crate) fn with_nest(function: &Function, nest: &Nest, wave_size: u32) -> Self {
        let mut solution = solve(function, nest, wave_size, None);
        extend_over_cycles(nest, &mut solution.marks);
        let level = |walk: Walk| solution.walks.get(walk as usize).map_or(Level::Group, |&(_, level)| level);
        let marks = |position: Position| solution.marks[position as usize];

        let uniform =
            BlockVerdict { branch: Level::Group, arrival: Level::Group, join: Level::Group, position: 0, cycle: None };
        let mut blocks = Table::new(&function.blocks, uniform);
        for (position, block) in nest.blocks() {
            let (cycle, Marks { join, apart, .. }) = (nest.node(position).cycle, marks(position));
            blocks[block] = BlockVerdict { arrival: level(apart), join: level(join), position, cycle, ..uniform };
        }
        solution.walks.iter().for_each(|&(block, level)| blocks[block].branch = level);
        let mut cycle_verdicts = Table::new(&nest.cycles, CycleVerdict { exit: Level::Group, tangle: Level::Group });
        for (id, cycle) in nest.cycles.iter() {
            let (enter, repeat) = (marks(cycle.enter), marks(cycle.repeat));
            cycle_verdicts[id] =
                CycleVerdict { exit: level(repeat.escape.min(enter.tangle)), tangle: level(enter.tangle) };
        }
        Divergence { wave_size, values: solution.values, blocks, cycles: nest.cycles.clone(), cycle_verdicts }
    }

    #[inline]
    pub fn of_value(&self, value: Value) -> Level {
        self.values[value].level
    }

    #[inline]
    pub fn of_branch(&self, block: Block) -> Level {
        self.blocks[block].branch
    }

    #[inline]
    pub fn of_arrival(&self, block: Block) -> Level {
        self.blocks[block].arrival
    }

    pub fn of_join(&self, block: Block) -> Level {
        self.blocks[block].join
    }
}

/// Passes the marks of each cycle on to what it holds. A cycle's blocks run without some lanes if those never entered
/// it, or have left it. Its header is a join if either of its gathering places is.
pub(crate) fn extend_over_cycles(nest: &Nest, marks: &mut [Marks]) {
    if nest.cycles.is_empty() {
        return;
    }
    for (position, node) in nest.nodes.iter().enumerate() {
        if let Some(around) = node.cycle.filter(|_| !matches!(node.place, Place::Repeat(_))) {
            let around = marks[nest.cycles[around].enter as usize];
            marks[position].apart = marks[position].apart.min(around.apart);
            marks[position].tangle = marks[position].tangle.min(around.tangle);
            marks[position].join = marks[position].join.min(around.tangle);
        }
        if let Place::Enter(cycle) = node.place {
            let (enter, repeat) = (marks[position], marks[nest.cycles[cycle].repeat as usize]);
            marks[position].apart = [enter.apart, enter.tangle, repeat.apart].into_iter().fold(NEVER, Walk::min);
            marks[position + 1].join = enter.join.min(repeat.join);
        }
    }
}
