//! Chains of causes, from a verdict back to a source of divergence.

use gk_ssa::{Block, Builtin, Function, Op, OpaqueRule, Origin, Table, Value};

use crate::nest::{Nest, Position};
use crate::paths::{Marks, Walk};
use crate::solve::{Cause, Solution, Trace, solve};
use crate::verdicts::extend_over_cycles;
use crate::{Level, Uniformity};

/// One link of a chain. The next one says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub kind: StepKind,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// A value that is computed from the next step's.
    Derived(Value),
    /// A block parameter, which lanes reach by different edges.
    Join(Value),
    /// A value that is used after its loop.
    Escape(Value),
    /// The branch that ends this block parts the lanes.
    Branch(Block),
    /// The same, and some of the lanes leave a loop that others repeat.
    LoopExit(Block),
    /// The same, and the lanes pass different entries of an irreducible cycle.
    Tangle(Block),
    /// A value that differs by its nature. It ends the chain.
    Source(Value),
}

impl Step {
    /// What a label at the step's origin says.
    pub fn message(self, function: &Function) -> String {
        let text = match self.kind {
            StepKind::Derived(_) => "this is computed from a value that differs between threads",
            StepKind::Join(_) => "this depends on the path that each thread took",
            StepKind::Escape(_) => "each thread keeps the value that this had when it left the loop",
            StepKind::Branch(_) => "threads take different paths here",
            StepKind::LoopExit(_) => "this makes threads leave the loop at different iterations",
            StepKind::Tangle(_) => "this sends threads through different entries of an irreducible cycle",
            StepKind::Source(value) => match function[value].op {
                op @ Op::Builtin(Builtin::WaveId) => return format!("`{op}` differs between waves"),
                op @ Op::Builtin(_) => return format!("`{op}` differs between threads"),
                Op::Atomic(..) => "an atomic gives each thread its own result",
                Op::Load(_) => "each thread has its own copy of a private array",
                Op::Scan(..) => "a scan gives each lane its own result",
                Op::Reduce(..) | Op::Ballot | Op::Opaque(OpaqueRule::Uniform) => "each wave has its own result",
                _ => "this differs between threads",
            },
        };
        text.to_owned()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub kind: ViolationKind,
    pub inst: Value,
    pub origin: Origin,
    /// Starts at the branch that keeps threads from the barrier, or at the operand that is not uniform.
    pub chain: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    /// Some of the group's threads may not arrive.
    DivergentBarrier,
    /// The operand of [`Op::RequireUniform`] is divergent.
    NotUniform,
}

/// Answers questions about one function. The first costs as much as the analysis, and the others their chain's length.
pub struct Explainer<'a> {
    function: &'a Function,
    uniformity: &'a Uniformity,
    /// Of what is divergent, and of all that is not group-uniform.
    causes: [Option<Box<Causes<'a>>>; 2],
}

struct Causes<'a> {
    function: &'a Function,
    nest: Nest,
    trace: Trace<'a>,
    solution: Solution,
}

impl<'a> Explainer<'a> {
    pub fn new(function: &'a Function, uniformity: &'a Uniformity) -> Self {
        Explainer { function, uniformity, causes: [None, None] }
    }

    pub fn value(&mut self, value: Value) -> Vec<Step> {
        self.explain(self.uniformity.of_value(value), |causes| causes.chain(Cause::Operand(value)))
    }

    pub fn use_in(&mut self, value: Value, block: Block) -> Vec<Step> {
        let (uniformity, level) = (self.uniformity, self.uniformity.of_use(value, block));
        self.explain(level, |causes| {
            let own = (uniformity.of_value(value) == level).then_some(Cause::Operand(value));
            let chains = own.into_iter().chain(causes.escape(value, block)).map(|cause| causes.chain(cause));
            chains.min_by_key(Vec::len).unwrap_or_default()
        })
    }

    pub fn branch(&mut self, block: Block) -> Vec<Step> {
        self.explain(self.uniformity.of_branch(block), |causes| causes.chain(Cause::Join(block)))
    }

    /// Why part of the group may not run the block with the rest.
    pub fn arrival(&mut self, block: Block) -> Vec<Step> {
        self.explain(self.uniformity.of_arrival(block).min(Level::Wave), |causes| causes.arrival(block))
    }

    pub fn violations(&mut self) -> Vec<Violation> {
        let (function, uniformity) = (self.function, self.uniformity);
        let check = |(block, inst): (Block, Value)| {
            let data = &function[inst];
            let (kind, chain) = match data.op {
                Op::Barrier if uniformity.of_arrival(block) != Level::Group => {
                    (ViolationKind::DivergentBarrier, self.arrival(block))
                }
                Op::RequireUniform if !uniformity.of_use(data.args[0], block).is_uniform() => {
                    (ViolationKind::NotUniform, self.use_in(data.args[0], block))
                }
                _ => return None,
            };
            Some(Violation { kind, inst, origin: data.origin, chain })
        };
        function.instructions().filter_map(check).collect()
    }

    fn explain(&mut self, level: Level, chain: impl FnOnce(&Causes<'a>) -> Vec<Step>) -> Vec<Step> {
        if level == Level::Group {
            return Vec::new();
        }
        let causes = &mut self.causes[usize::from(level.is_uniform())];
        chain(causes.get_or_insert_with(|| Box::new(Causes::new(self.function, self.uniformity, level))))
    }
}

impl<'a> Causes<'a> {
    fn new(function: &'a Function, uniformity: &'a Uniformity, threshold: Level) -> Self {
        let (verdicts, nest) = (&uniformity.divergence, Nest::new(function));
        let (values, branches) = (Table::new(&function.values, None), Table::new(&function.blocks, None));
        let mut trace = Trace { verdicts, threshold, values, branches };
        let mut solution = solve(function, &nest, verdicts.wave_size, Some(&mut trace));
        extend_over_cycles(&nest, &mut solution.marks);
        Causes { function, nest, trace, solution }
    }

    fn marks(&self, position: Position) -> Marks {
        self.solution.marks[position as usize]
    }

    fn branch_of(&self, walk: Walk) -> Option<Block> {
        self.solution.walks.get(walk as usize).map(|&(block, _)| block)
    }

    /// Walks were made breadth first, so the earliest has the shortest chain.
    fn escape(&self, value: Value, block: Block) -> Option<Cause> {
        let (cycles, innermost) = (&self.nest.cycles, self.trace.verdicts.values[value].cycle?);
        let around = std::iter::successors(Some(&cycles[innermost]), |cycle| Some(&cycles[cycle.parent?]));
        let left = around.take_while(|cycle| !cycle.contains(self.nest.positions[block]));
        let exit = left.map(|cycle| self.marks(cycle.repeat).escape).min().and_then(|walk| self.branch_of(walk));
        let tangle = || self.branch_of(self.marks(cycles[innermost].enter).tangle).map(Cause::Tangle);
        exit.map(|branch| Cause::Escape(value, branch)).or_else(tangle)
    }

    fn arrival(&self, block: Block) -> Vec<Step> {
        let position = self.nest.positions[block];
        let Some(branch) = self.branch_of(self.marks(position).apart) else { return Vec::new() };
        let mut chain = self.chain(Cause::Join(branch));
        if self.marks(position).tangle == self.marks(position).apart {
            chain[0].kind = StepKind::Tangle(branch);
        } else if self.nest.positions[branch] >= position {
            // Only by coming round a loop can a branch keep threads from an earlier block.
            chain[0].kind = StepKind::LoopExit(branch);
        }
        chain
    }

    fn chain(&self, first: Cause) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut next = Some(first);
        while let Some(cause) = next {
            let of_value =
                |kind: fn(Value) -> StepKind, value| Step { kind: kind(value), origin: self.function[value].origin };
            let (kind, block): (fn(Block) -> StepKind, _) = match cause {
                Cause::Source => break,
                Cause::Operand(value) => {
                    next = self.trace.values[value];
                    steps.push(match next {
                        Some(Cause::Source) => of_value(StepKind::Source, value),
                        Some(Cause::Join(_) | Cause::Tangle(_)) => of_value(StepKind::Join, value),
                        _ => of_value(StepKind::Derived, value),
                    });
                    continue;
                }
                Cause::Join(block) => (StepKind::Branch, block),
                Cause::Tangle(block) => (StepKind::Tangle, block),
                Cause::Escape(value, block) => {
                    steps.push(of_value(StepKind::Escape, value));
                    (StepKind::LoopExit, block)
                }
            };
            steps.push(Step { kind: kind(block), origin: self.function[block].origin });
            next = self.trace.branches[block];
        }
        steps
    }
}
