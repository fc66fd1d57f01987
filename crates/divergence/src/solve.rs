//! Spreads divergence from values to their users, from branches to their joins, and from loop exits to the uses after
//! the loop.
//!
//! Nothing that is wave-uniform makes anything divergent, so all divergence is spread first, and what differs between
//! waves after it. Each value and each branch is visited at most once for each.

mod sweep;

use fixedbitset::FixedBitSet;
use gk_ssa::{Block, Function, Table, Type, Value};
use smallvec::SmallVec;

use self::sweep::Arguments;
use crate::escapes::{Escape, Escapes};
use crate::nest::{CycleId, Nest, Place, Position};
use crate::paths::{Finding, Marks, Paths, Walk};
use crate::rules::{Geometry, rule};
use crate::shape::Shape;
use crate::verdicts::ValueVerdict;
use crate::{Divergence, Level};

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Value(Value),
    Branch(Block),
}

/// Why a subject is not uniform. The block is that of the branch which parted the lanes.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    Source,
    Operand(Value),
    Join(Block),
    /// The operand comes from a loop with a divergent exit.
    Escape(Value, Block),
    Tangle(Block),
}

/// Makes the solver find, breadth first, why the verdicts that are `threshold` or worse are so.
pub(crate) struct Trace<'a> {
    pub verdicts: &'a Divergence,
    pub threshold: Level,
    pub values: Table<Value, Option<Cause>>,
    pub branches: Table<Block, Option<Cause>>,
}

#[derive(Clone, Copy)]
struct ValueState {
    shape: Shape,
    /// Whether the shape promises nothing.
    is_arbitrary: bool,
    /// What joins and loop exits add to the shape's level.
    spread: Level,
    /// Whether they can add anything.
    may_rise: bool,
    /// The end of the innermost cycle around the definition.
    scope_end: Position,
    first_use: Option<u32>,
    arguments: Arguments,
}

#[derive(Clone, Copy)]
struct Use {
    value: Value,
    user: Subject,
    ceiling: Level,
    next: Option<u32>,
}

pub(crate) struct Solution {
    pub values: Table<Value, ValueVerdict>,
    /// For each node.
    pub marks: Vec<Marks>,
    /// The branch that each walk set out from, the divergent ones first.
    pub walks: SmallVec<(Block, Level), 8>,
}

struct Solver<'n, 'a> {
    function: &'n Function,
    nest: &'n Nest,
    geometry: Geometry,
    values: Table<Value, ValueState>,
    verdicts: Table<Value, ValueVerdict>,
    branches: Table<Block, Level>,
    uses: Vec<Use>,
    escapes: Vec<Escape<u32>>,
    /// All that has become divergent, and all that has become wave-uniform.
    queues: [SmallVec<Subject, 32>; 2],
    /// The tangled cycles, by the position of their `Enter`.
    tangled: FixedBitSet,
    trace: Option<&'n mut Trace<'a>>,
}

pub(crate) fn solve(function: &Function, nest: &Nest, wave_size: u32, trace: Option<&mut Trace<'_>>) -> Solution {
    let (shape, arguments) = Default::default();
    let state = ValueState {
        shape,
        spread: Level::Group,
        is_arbitrary: false,
        may_rise: false,
        scope_end: Position::MAX,
        first_use: None,
        arguments,
    };
    let mut solver = Solver {
        function,
        nest,
        geometry: Geometry::new(function, wave_size),
        values: Table::new(&function.values, state),
        verdicts: Table::new(&function.values, ValueVerdict { level: Level::Group, cycle: None }),
        branches: Table::new(&function.blocks, Level::Group),
        uses: Vec::with_capacity(32),
        escapes: Vec::new(),
        queues: Default::default(),
        tangled: FixedBitSet::new(),
        trace,
    };
    solver.sweep();
    let mut escapes = Escapes::new(std::mem::take(&mut solver.escapes));
    let (mut paths, mut walks) = (None, SmallVec::new());
    for level in [Level::Divergent, Level::Wave] {
        let mut next = 0;
        while let Some(&subject) = solver.queue(level).get(next) {
            next += 1;
            match subject {
                Subject::Value(value) if solver.values[value].spread == level => {
                    solver.raise_users(value, level, Cause::Operand(value));
                }
                Subject::Branch(block) if solver.branches[block] == level => {
                    let paths = paths.get_or_insert_with(|| Paths::new(nest));
                    for finding in paths.walk(nest.positions[block], walks.len() as Walk) {
                        solver.apply(finding, block, level, &mut escapes);
                    }
                    walks.push((block, level));
                }
                _ => {}
            }
        }
    }
    let marks = paths.map_or_else(|| vec![Marks::NONE; nest.nodes.len()], Paths::into_marks);
    Solution { values: solver.verdicts, marks, walks }
}

impl Solver<'_, '_> {
    fn queue(&mut self, level: Level) -> &mut SmallVec<Subject, 32> {
        &mut self.queues[usize::from(level.is_uniform())]
    }

    fn raise(&mut self, subject: Subject, mut level: Level, cause: Cause) {
        let current = match subject {
            Subject::Value(value) => &mut self.values[value].spread,
            Subject::Branch(block) => &mut self.branches[block],
        };
        if level <= *current {
            return;
        }
        if let Some(trace) = &mut self.trace {
            let (verdict, recorded) = match subject {
                Subject::Value(value) => (trace.verdicts.of_value(value), &mut trace.values[value]),
                Subject::Branch(block) => (trace.verdicts.of_branch(block), &mut trace.branches[block]),
            };
            if verdict.min(level) < trace.threshold {
                return;
            }
            // One queue keeps the search breadth first.
            (*recorded, level) = (Some(cause), Level::Divergent);
        }
        *current = level;
        if let Subject::Value(value) = subject {
            self.verdicts[value].level = level.max(self.verdicts[value].level);
        }
        self.queue(level).push(subject);
    }

    fn raise_users(&mut self, value: Value, level: Level, cause: Cause) {
        let mut next = self.values[value].first_use;
        while let Some(index) = next {
            let entry = self.uses[index as usize];
            self.raise(entry.user, level.min(entry.ceiling), cause);
            next = entry.next;
        }
    }

    fn apply(&mut self, finding: Finding, branch: Block, level: Level, escapes: &mut Escapes<u32>) {
        match finding {
            Finding::Join(position) => {
                let function = self.function;
                for &param in self.nest.block_at(position).iter().flat_map(|&block| &function[block].params) {
                    if !self.values[param].arguments.agree() {
                        self.raise(Subject::Value(param), level, Cause::Join(branch));
                    }
                }
            }
            Finding::Escape(cycle) => {
                while let Some(index) = escapes.take(&self.nest.cycles[cycle]) {
                    let Use { value, user, ceiling, .. } = self.uses[index as usize];
                    self.raise(user, level.min(ceiling), Cause::Escape(value, branch));
                }
            }
            Finding::Tangle(cycle) => self.tangle(cycle, level, Cause::Tangle(branch)),
        }
    }

    /// Nothing is known about which lanes run a tangled cycle's blocks together.
    fn tangle(&mut self, cycle: CycleId, level: Level, cause: Cause) {
        let (function, nest) = (self.function, self.nest);
        self.tangled.grow(nest.nodes.len());
        let mut position = nest.cycles[cycle].enter;
        while position < nest.cycles[cycle].repeat {
            match nest.node(position).place {
                Place::Enter(inner) if self.tangled.put(position as usize) => position = nest.cycles[inner].repeat,
                Place::Block(block) => {
                    let defined = function[block].params.iter().chain(&function[block].insts);
                    for &value in defined.filter(|&&value| function[value].ty != Type::Void) {
                        let ceiling = rule(function, function[value].op, self.geometry).ceiling;
                        self.raise(Subject::Value(value), level.min(ceiling), cause);
                        self.raise_users(value, level, cause);
                    }
                }
                _ => {}
            }
            position += 1;
        }
    }
}
