//! Folding and value numbering. They share one forward sweep, because each exposes work for the other.
//!
//! The rules are in `arithmetic`, `conversion` and `condition`; `memory` has those for loads and stores, and `params`
//! those for block parameters.

mod arithmetic;
mod condition;
mod conversion;
mod expr;
mod memory;
mod params;

use gk_ssa::{BinaryOp, Block, Builtin, Cfg, Comparison, Function, Op, Origin, Range, Ranges, Substitution, Table};
use gk_ssa::{Terminator, Type, UnaryOp, Value, eval};
use rustc_hash::FxHashMap;

use self::expr::Expr;
pub(crate) use self::memory::synchronizes;
use crate::{Changed, Expansion, Options, dead_code};

/// A second sweep is needed only when a loop's parameter turns out not to vary.
const MAX_SWEEPS: u32 = 3;

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let mut changed = Changed::Values;
    let mut fresh_cfg = None;
    for sweeps_left in (0..MAX_SWEEPS).rev() {
        let outcome = Simplifier::new(function, fresh_cfg.as_ref().unwrap_or(cfg), options).sweep();
        changed = changed.max(outcome.changed);
        if !outcome.replaced_too_late || sweeps_left == 0 {
            break;
        }
        if outcome.changed == Changed::Graph {
            fresh_cfg = Some(Cfg::new(function));
        }
    }
    changed
}

struct Outcome {
    changed: Changed,
    /// Whether a value was replaced after its uses had been visited.
    replaced_too_late: bool,
}

#[derive(Clone, Copy)]
struct Place {
    defined_in: Block,
    /// A block that branches on the value.
    tested_in: Option<Block>,
    /// Whether a branch compares it, so that it may have a narrower range in some blocks.
    is_bounded_by_branch: bool,
    is_replaced_param: bool,
}

/// Edges keep their places until the sweep ends, so `cfg` holds throughout. It only misses the dominance that dead
/// edges would add.
struct Simplifier<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    wave_size: u32,
    keeps_signed_indices: bool,
    ranges: Ranges,
    substitution: Substitution,
    numbers: FxHashMap<Expr, Value>,
    places: Table<Value, Place>,
    reachable: Table<Block, bool>,
    elements: Vec<memory::Element>,
    /// Whether some block still lists an instruction that has moved.
    has_raised: bool,
    block: Block,
    origin: Origin,
    /// The block's instructions so far. A store that was overwritten leaves a gap.
    output: Vec<Option<Value>>,
}

impl<'a> Simplifier<'a> {
    fn new(function: &'a mut Function, cfg: &'a Cfg, options: &Options) -> Self {
        let entry = function.entry();
        let instruction_count = function.layout.iter().map(|&block| function[block].insts.len()).sum();
        Simplifier {
            cfg,
            wave_size: options.machine.wave_size,
            keeps_signed_indices: options.expand == Expansion::Amd,
            ranges: Ranges::before_sweep(function),
            substitution: Substitution::new(function),
            numbers: FxHashMap::with_capacity_and_hasher(instruction_count, Default::default()),
            places: Table::from_fn(&function.values, |_| Place::floating(entry)),
            reachable: Table::new(&function.blocks, false),
            elements: Vec::new(),
            has_raised: false,
            block: entry,
            origin: Origin::UNKNOWN,
            output: Vec::with_capacity(32),
            function,
        }
    }

    fn sweep(mut self) -> Outcome {
        self.reachable[self.block] = true;
        let mut replaced_too_late = false;
        for position in 0..self.function.layout.len() {
            self.block = self.function.layout[position];
            if self.reachable[self.block] {
                self.visit_block();
            }
            if let Some(finished) = self.cfg.innermost_loop(self.block).map(|id| &self.cfg.loops[id])
                && finished.latch == self.block
                && self.reachable[finished.header]
            {
                replaced_too_late |= self.replace_redundant_params(finished.header);
            }
        }
        if self.has_raised {
            for &block in &self.function.layout {
                self.function.blocks[block].insts.retain(|&inst| self.places[inst].defined_in == block);
            }
        }
        let changed = Changed::Graph.when(self.settle_branches());
        dead_code::remove_params(self.function, |param| self.places[param].is_replaced_param);
        if replaced_too_late {
            self.substitution.apply(self.function);
        }
        Outcome { changed, replaced_too_late }
    }

    fn visit_block(&mut self) {
        let block = self.block;
        if self.cfg.loop_headed_by(block).is_some() {
            self.elements.clear();
        }
        if !self.function[block].params.is_empty() {
            self.function[block].params.iter().for_each(|&param| self.places[param].defined_in = block);
            self.ranges.visit_params(self.function, self.cfg, block);
            self.replace_redundant_params(block);
        }
        let mut insts = std::mem::take(&mut self.function[block].insts);
        insts.drain(..).for_each(|inst| self.visit_instruction(inst));
        insts.extend(self.output.drain(..).flatten());
        self.function[block].insts = insts;
        self.visit_terminator();
    }

    fn visit_instruction(&mut self, inst: Value) {
        let data = &mut self.function[inst];
        data.args.iter_mut().for_each(|arg| *arg = self.substitution.resolve(*arg));
        self.origin = data.origin;
        match (Expr::of(data), data.op) {
            (Some(expr), _) => {
                let value = self.evaluate(expr, Some(inst));
                if value != inst {
                    self.substitution.replace(inst, value);
                }
            }
            (None, Op::Load(memory)) => {
                let value = self.load(inst, memory);
                self.substitution.replace(inst, value);
            }
            (None, Op::Store(memory)) => self.store(inst, memory),
            (None, _) => {
                self.note_synchronization(inst);
                self.keep(inst);
            }
        }
    }

    fn visit_terminator(&mut self) {
        let block = self.block;
        self.function[block].terminator.map_operands(|value| self.substitution.resolve(value));
        if let Some(condition) = self.function[block].terminator.condition() {
            match self.known_truth(condition) {
                Some(truth) => {
                    let decided = self.boolean(truth);
                    if let Terminator::Branch(condition, _) = &mut self.function[block].terminator {
                        *condition = decided;
                    }
                }
                None => self.note_test(condition),
            }
        }
        for (index, edge) in self.function[block].terminator.edges().iter().enumerate() {
            self.reachable[edge.target] |= may_take(self.function, block, index);
        }
    }

    fn note_test(&mut self, condition: Value) {
        self.places[condition].tested_in = Some(self.block);
        let parts = self.function[condition].args.iter().copied().chain([condition]);
        for data in parts.map(|part| &self.function[part]).filter(|data| matches!(data.op, Op::Compare(_))) {
            for &operand in &data.args {
                self.places[operand].is_bounded_by_branch = self.function.as_constant(operand).is_none();
            }
        }
    }

    /// Drops dead edges and blocks, and branches on `x` in place of `not x`. Says whether anything changed.
    fn settle_branches(&mut self) -> bool {
        let function = &mut *self.function;
        function.layout.retain(|&block| self.reachable[block]);
        let mut changed = false;
        for &block in &function.layout {
            let terminator = &mut function.blocks[block].terminator;
            let Terminator::Branch(condition, edges) = terminator else { continue };
            match function.values[*condition].op {
                Op::Const(truth) => *terminator = Terminator::Jump(edges[usize::from(truth == 0)].clone()),
                Op::Unary(UnaryOp::Not) => {
                    *condition = function.values[*condition].args[0];
                    edges.swap(0, 1);
                }
                _ => continue,
            }
            changed = true;
        }
        changed
    }

    /// The simplest value that computes `expr` here. If an instruction is needed, `recycled` becomes it.
    fn evaluate(&mut self, expr: Expr, recycled: Option<Value>) -> Value {
        let expr = expr.in_canonical_order(self.function);
        match self.fold(expr) {
            Some(value) => value,
            None => self.number(expr, recycled),
        }
    }

    fn fold(&mut self, expr: Expr) -> Option<Value> {
        match expr {
            Expr::Builtin(Builtin::WaveSize) => Some(self.constant(Type::I32, self.wave_size.into())),
            Expr::Builtin(_) | Expr::Load(..) => None,
            Expr::Unary(op, ty, a) => self.fold_unary(op, ty, a),
            Expr::Binary(op, a, b) => self.fold_binary(op, a, b),
            Expr::Compare(comparison, a, b) => self.fold_compare(comparison, a, b),
            Expr::Select(condition, a, b) => self.fold_select(condition, a, b),
            Expr::Fma(a, b, c) => {
                let ty = self.ty(a);
                let bits = eval::fma(ty, self.as_constant(a)?, self.as_constant(b)?, self.as_constant(c)?);
                Some(self.constant(ty, bits))
            }
        }
    }

    fn number(&mut self, expr: Expr, recycled: Option<Value>) -> Value {
        if let Some(&earlier) = self.numbers.get(&expr)
            && (self.is_available(self.places[earlier].defined_in) || self.raise(earlier))
        {
            return earlier;
        }
        let value = match recycled {
            Some(inst) => {
                expr.reorder(&mut self.function[inst]);
                inst
            }
            None => {
                let value = expr.instantiate(self.function, self.origin);
                self.places.grow(&self.function.values, Place::floating(self.function.entry()));
                value
            }
        };
        self.keep(value);
        if let Some(bits) = self.ranges.of(value).as_constant() {
            return self.constant(self.ty(value), bits);
        }
        self.numbers.insert(expr, value);
        value
    }

    /// Moves a value from a block that does not dominate this one to a block that dominates both, if its operands are
    /// there. A wave often runs both blocks, whichever its lanes take.
    fn raise(&mut self, value: Value) -> bool {
        let (data, source) = (&self.function[value], self.places[value].defined_in);
        let target = self.cfg.common_dominator(source, self.block);
        let is_there = |&arg: &Value| self.cfg.dominates(self.places[arg].defined_in, target);
        // A load may go only where one of the two is sure to follow.
        let is_arm = |block| matches!(self.cfg.incoming(block), [only] if only.from == target);
        let may_run = data.op.is_pure() || (is_arm(source) && is_arm(self.block));
        let can_move = may_run && !self.has_left_loop_of(target) && data.args.iter().all(is_there);
        if can_move {
            self.places[value].defined_in = target;
            self.function[target].insts.push(value);
            self.has_raised = true;
        }
        can_move
    }

    fn keep(&mut self, inst: Value) {
        self.ranges.visit(self.function, inst);
        self.places[inst].defined_in = self.block;
        self.output.push(Some(inst));
    }

    /// Whether what the block defines may be reused here.
    fn is_available(&self, block: Block) -> bool {
        block == self.block || (self.cfg.dominates(block, self.block) && !self.has_left_loop_of(block))
    }

    /// Past its loop, a uniform value may be divergent, and costs a copy in every iteration.
    fn has_left_loop_of(&self, block: Block) -> bool {
        self.cfg.innermost_loop(block).is_some_and(|id| self.cfg.precedes(self.cfg.loops[id].latch, self.block))
    }

    /// How the value is computed, if a rule may look through it.
    #[inline(always)]
    fn definition(&self, value: Value) -> Option<Expr> {
        Expr::of(&self.function[value]).filter(|_| self.is_transparent(value))
    }

    /// The value as `x op constant`.
    #[inline]
    fn with_constant(&self, value: Value) -> Option<(BinaryOp, Value, u64)> {
        let data = &self.function[value];
        let (Op::Binary(op), &[a, b]) = (data.op, &*data.args) else { return None };
        Some((op, a, self.as_constant(b).filter(|_| self.is_transparent(value))?))
    }

    #[inline]
    fn is_transparent(&self, value: Value) -> bool {
        let block = self.places[value].defined_in;
        block == self.block || !self.has_left_loop_of(block)
    }

    #[inline]
    fn range_here(&self, value: Value) -> Range {
        match self.places[value].is_bounded_by_branch {
            true => self.ranges.in_block(self.function, self.cfg, value, self.block),
            false => self.ranges.of(value),
        }
    }

    fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    fn as_constant(&self, value: Value) -> Option<u64> {
        self.function.as_constant(value)
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let value = self.function.constant(ty, bits);
        if self.places.get(value).is_none() {
            self.places.grow(&self.function.values, Place::floating(self.function.entry()));
            self.ranges.visit(self.function, value);
        }
        value
    }

    fn boolean(&mut self, truth: bool) -> Value {
        self.constant(Type::Bool, truth.into())
    }

    fn unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Value {
        self.evaluate(Expr::Unary(op, ty, operand), None)
    }

    fn not(&mut self, operand: Value) -> Value {
        self.unary(UnaryOp::Not, self.ty(operand), operand)
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.evaluate(Expr::Binary(op, left, right), None)
    }

    fn binary_constant(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.constant(if op.is_shift() { Type::I32 } else { self.ty(left) }, right);
        self.binary(op, left, right)
    }

    fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.evaluate(Expr::Compare(comparison, left, right), None)
    }

    fn compare_constant(&mut self, comparison: Comparison, left: Value, right: u64) -> Value {
        let right = self.constant(self.ty(left), right);
        self.compare(comparison, left, right)
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.evaluate(Expr::Select(condition, if_true, if_false), None)
    }
}

impl Place {
    fn floating(entry: Block) -> Self {
        Place { defined_in: entry, tested_in: None, is_bounded_by_branch: false, is_replaced_param: false }
    }
}

/// Whether the block's terminator can take its edge of this index.
fn may_take(function: &Function, block: Block, index: usize) -> bool {
    let truth = function[block].terminator.condition().and_then(|condition| function.as_constant(condition));
    truth.is_none_or(|truth| index == usize::from(truth == 0))
}
