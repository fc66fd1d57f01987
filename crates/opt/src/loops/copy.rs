//! Copies blocks and whole iterations, working out constants on the way.

use gk_ssa::{Args, Block, Cfg, Edge, Function, LoopId, Op, Table, Terminator, Type, Value, ValueData, eval};

use super::block_like;
use crate::Changed;

/// The result of a pure instruction, if `bits` knows its operands.
pub(super) fn evaluate(function: &Function, data: &ValueData, bits: impl Fn(Value) -> Option<u64>) -> Option<u64> {
    let (arg, operand_type) = (|index: usize| bits(data.args[index]), || function[data.args[0]].ty);
    match data.op {
        Op::Unary(op) => Some(eval::unary(op, operand_type(), data.ty, arg(0)?)),
        Op::Binary(op) => eval::binary(op, data.ty, arg(0)?, arg(1)?),
        Op::Compare(comparison) => Some(eval::compare(comparison, operand_type(), arg(0)?, arg(1)?).into()),
        Op::Select => arg(if arg(0)? != 0 { 1 } else { 2 }),
        _ => None,
    }
}

/// A block that still lacks its terminator, and what its lanes would pass to the loop's header.
pub(super) struct Arrival {
    pub block: Block,
    pub args: Args,
}

pub(super) struct Copier<'a> {
    pub function: &'a mut Function,
    assumption: Option<(Value, Value)>,
    cfg: &'a Cfg,
    /// The latest copy of each value.
    values: Table<Value, Option<Value>>,
    /// `None` outside the loop that is being copied.
    blocks: Table<Block, Option<Target>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Unreached,
    Copied(Block),
}

/// Lets `build` append blocks to the layout in place of each planned loop, given the loop's blocks and its preheader.
/// The loops must be in order, and none inside another.
pub(super) fn replace_loops<Plan>(
    function: &mut Function,
    cfg: &Cfg,
    plans: Vec<(LoopId, Plan)>,
    mut build: impl FnMut(&mut Copier<'_>, &[Block], Arrival, Plan),
) -> Changed {
    let old_layout = std::mem::take(&mut function.layout);
    let mut copier = Copier::new(function, cfg);
    let mut done = 0;
    for (id, plan) in plans {
        let span = cfg.loop_span(id);
        copier.function.layout.extend_from_slice(&old_layout[done..span.start]);
        let block = old_layout[span.start - 1];
        let args = copier.function[block].terminator.edges()[0].args.clone();
        done = span.end;
        build(&mut copier, &old_layout[span.clone()], Arrival { block, args }, plan);
        copier.assumption = None;
        old_layout[span].iter().for_each(|&source| copier.forget(source));
    }
    function.layout.extend_from_slice(&old_layout[done..]);
    remove_unreachable_blocks(function);
    Changed::Graph
}

/// A way out of a loop may be missing from all of its copies.
fn remove_unreachable_blocks(function: &mut Function) {
    let mut reachable = Table::new(&function.blocks, false);
    reachable[function.entry()] = true;
    function.layout.retain(|&block| {
        if reachable[block] {
            function.blocks[block].terminator.edges().iter().for_each(|edge| reachable[edge.target] = true);
        }
        reachable[block]
    });
}

impl<'a> Copier<'a> {
    pub(super) fn new(function: &'a mut Function, cfg: &'a Cfg) -> Self {
        let (values, blocks) = (Table::new(&function.values, None), Table::new(&function.blocks, None));
        Copier { function, assumption: None, cfg, values, blocks }
    }

    /// Takes the block's condition to have a constant value, until the next loop.
    pub(super) fn assume(&mut self, block: Block, truth: bool) {
        let condition = self.function[block].terminator.condition().expect("the block branches");
        self.assumption = Some((condition, self.function.constant(Type::Bool, truth.into())));
    }

    pub(super) fn copy_of(&self, value: Value) -> Value {
        match self.assumption {
            Some((condition, truth)) if condition == value => truth,
            _ => self.values.get(value).copied().flatten().unwrap_or(value),
        }
    }

    /// Appends copies of `source`'s instructions to the arrival's block, and gives a copy of its terminator that still
    /// has the original targets.
    pub(super) fn copy_block(&mut self, source: Block, arrival: &Arrival) -> Terminator {
        for (&param, &arg) in self.function[source].params.iter().zip(&arrival.args) {
            self.values[param] = Some(arg);
        }
        let count = self.function[source].insts.len();
        self.function[arrival.block].insts.reserve(count);
        for position in 0..count {
            let inst = self.function[source].insts[position];
            let original = &self.function[inst];
            let data = ValueData { args: self.copy_args(&original.args), ..*original };
            self.values[inst] = Some(match evaluate(self.function, &data, |arg| self.function.as_constant(arg)) {
                Some(bits) => self.function.constant(data.ty, bits),
                None => {
                    let copy = self.function.values.alloc(data);
                    self.function[arrival.block].insts.push(copy);
                    copy
                }
            });
        }
        self.function[arrival.block].origin = self.function[source].origin;
        match &self.function[source].terminator {
            Terminator::Jump(edge) => Terminator::Jump(self.copy_edge(edge)),
            Terminator::Branch(condition, [if_true, if_false]) => {
                Terminator::Branch(self.copy_of(*condition), [self.copy_edge(if_true), self.copy_edge(if_false)])
            }
            Terminator::Switch(..) | Terminator::Return => unreachable!("a loop's blocks jump or branch"),
        }
    }

    pub(super) fn copy_edge(&self, edge: &Edge) -> Edge {
        Edge { target: edge.target, args: self.copy_args(&edge.args) }
    }

    fn copy_args(&self, args: &[Value]) -> Args {
        let mut copies = Args::from(args);
        copies.iter_mut().for_each(|arg| *arg = self.copy_of(*arg));
        copies
    }

    /// Lets the block's values stand for themselves again.
    pub(super) fn forget(&mut self, source: Block) {
        let data = &self.function[source];
        data.params.iter().chain(&data.insts).for_each(|&value| self.values[value] = None);
    }

    /// Appends one pass through a loop's blocks, starting in the arrival's block, which must be the layout's last.
    /// Gives the lanes that go round again, if any can, in what is then the last block.
    pub(super) fn copy_iteration(&mut self, sources: &[Block], arrival: Arrival) -> Option<Arrival> {
        sources.iter().for_each(|&source| self.blocks[source] = Some(Target::Unreached));
        let mut open = Some(arrival);
        for (position, &source) in sources.iter().enumerate() {
            let Some(arrival) = open.take().or_else(|| self.start_copy_of(source)) else {
                continue;
            };
            let terminator = self.copy_block(source, &arrival);
            let mut terminator = without_dead_edge(self.function, terminator);
            let next = sources.get(position + 1).copied().unwrap_or(sources[0]);
            if let Terminator::Jump(edge) = &mut terminator
                && edge.target == next
                && self.blocks[next] == Some(Target::Unreached)
                && (next == sources[0] || self.cfg.loop_headed_by(next).is_none())
            {
                open = Some(Arrival { block: arrival.block, args: std::mem::take(&mut edge.args) });
                continue;
            }
            terminator.edges_mut().iter_mut().for_each(|edge| self.retarget(edge));
            self.function[arrival.block].terminator = terminator;
        }
        let onward = open.or_else(|| self.start_copy_of(sources[0]));
        sources.iter().for_each(|&source| self.blocks[source] = None);
        onward
    }

    /// Appends a block like `model`, with its parameters as the arguments.
    pub(super) fn start_block_like(&mut self, model: Block) -> Arrival {
        let block = block_like(self.function, model);
        self.start(block)
    }

    fn start(&mut self, block: Block) -> Arrival {
        self.function.layout.push(block);
        Arrival { block, args: self.function[block].params.clone() }
    }

    fn start_copy_of(&mut self, source: Block) -> Option<Arrival> {
        let Some(Target::Copied(block)) = self.blocks[source] else { return None };
        Some(self.start(block))
    }

    fn retarget(&mut self, edge: &mut Edge) {
        let Some(target) = self.blocks[edge.target] else { return };
        let copy = match target {
            Target::Copied(copy) => copy,
            Target::Unreached => block_like(self.function, edge.target),
        };
        self.blocks[edge.target] = Some(Target::Copied(copy));
        edge.target = copy;
    }
}

fn without_dead_edge(function: &Function, terminator: Terminator) -> Terminator {
    match terminator {
        Terminator::Branch(condition, [if_true, if_false]) if let Some(truth) = function.as_constant(condition) => {
            Terminator::Jump(if truth != 0 { if_true } else { if_false })
        }
        other => other,
    }
}
