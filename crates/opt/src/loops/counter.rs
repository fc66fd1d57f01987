//! How many times a loop runs.

use gk_ssa::{BinaryOp, Block, Cfg, Comparison, Function, LoopId, Op, Terminator, Value};
use smallvec::SmallVec;

use super::copy::evaluate;
use super::{initial_args, next_args};

/// How many instructions may feed a test that is worked out by running them.
const MAX_SLICE: usize = 16;
/// How many of a loop's tests are tried, from the last one back, beside the header's.
const MAX_TESTS: usize = 8;

/// A branch that every iteration must pass to reach the next.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub block: Block,
    pub condition: Value,
    pub stays_if: bool,
}

impl Test {
    pub(super) fn at(function: &Function, cfg: &Cfg, id: LoopId, block: Block) -> Option<Test> {
        let Terminator::Branch(condition, edges) = &function[block].terminator else { return None };
        let data = &cfg.loops[id];
        let is_needed = |target| {
            target == data.header
                || (cfg.precedes(block, target) && cfg.incoming(target).len() == 1 && cfg.dominates(target, data.latch))
        };
        let staying = edges.iter().position(|edge| is_needed(edge.target))?;
        (cfg.innermost_loop(block) == Some(id)).then_some(Test { block, condition: *condition, stays_if: staying == 0 })
    }
}

/// A test that ends the loop after at most `passes` iterations, since it depends on constants alone.
pub(super) struct Length {
    pub test: Test,
    pub passes: u32,
}

impl Length {
    pub(super) fn find(function: &Function, cfg: &Cfg, id: LoopId, max_passes: u32) -> Option<Length> {
        let (header, latch) = (cfg.loops[id].header, cfg.loops[id].latch);
        let dominators = std::iter::successors(Some(latch), |&block| cfg.immediate_dominator(block));
        let blocks = std::iter::once(header).chain(dominators.take_while(|&block| block != header).take(MAX_TESTS));
        blocks.filter_map(|block| Test::at(function, cfg, id, block)).find_map(|test| {
            let passes = Slice::find(function, cfg, id, test.condition)?.count_passes(function, test, max_passes)?;
            Some(Length { test, passes })
        })
    }
}

/// What a test depends on, with the values of the current iteration.
struct Slice {
    /// Each of the header's parameters that takes part, and its argument on the back edge.
    params: SmallVec<(Value, Value), 2>,
    /// Operands first.
    insts: SmallVec<Value, 4>,
    bits: SmallVec<(Value, u64), 8>,
}

impl Slice {
    fn find(function: &Function, cfg: &Cfg, id: LoopId, condition: Value) -> Option<Slice> {
        let mut slice = Slice { params: SmallVec::new(), insts: SmallVec::new(), bits: SmallVec::new() };
        slice.add(function, cfg, id, condition, MAX_SLICE)?;
        let mut done = 0;
        while let Some(&(_, next)) = slice.params.get(done) {
            slice.add(function, cfg, id, next, MAX_SLICE)?;
            done += 1;
        }
        Some(slice)
    }

    fn add(&mut self, function: &Function, cfg: &Cfg, id: LoopId, value: Value, depth: usize) -> Option<()> {
        if self.get(function, value).is_some() {
            return Some(());
        }
        let initial = match function[value].op {
            _ if self.bits.len() >= MAX_SLICE => return None,
            Op::BlockParam => {
                let index = function[cfg.loops[id].header].params.iter().position(|&param| param == value)?;
                self.params.push((value, next_args(function, cfg, id)[index]));
                function.as_constant(initial_args(function, cfg, id)[index])?
            }
            Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select => {
                let depth = depth.checked_sub(1)?;
                function[value].args.iter().try_for_each(|&arg| self.add(function, cfg, id, arg, depth))?;
                self.insts.push(value);
                0
            }
            _ => return None,
        };
        self.bits.push((value, initial));
        Some(())
    }

    fn get(&self, function: &Function, value: Value) -> Option<u64> {
        function.as_constant(value).or_else(|| self.bits.iter().find(|entry| entry.0 == value).map(|entry| entry.1))
    }

    fn set(&mut self, value: Value, bits: u64) {
        self.bits.iter_mut().filter(|entry| entry.0 == value).for_each(|entry| entry.1 = bits);
    }

    fn count_passes(mut self, function: &Function, test: Test, max_passes: u32) -> Option<u32> {
        let (params, insts) = (std::mem::take(&mut self.params), std::mem::take(&mut self.insts));
        for passes in 0..=max_passes {
            for &inst in &insts {
                self.set(inst, evaluate(function, &function[inst], |arg| self.get(function, arg))?);
            }
            if (self.get(function, test.condition)? != 0) != test.stays_if {
                return Some(passes);
            }
            let next: Option<SmallVec<u64, 2>> = params.iter().map(|&(_, next)| self.get(function, next)).collect();
            params.iter().zip(next?).for_each(|(&(param, _), bits)| self.set(param, bits));
        }
        None
    }
}

/// A header's parameter that rises by a step, while a test finds it, or its next value, below a bound.
pub(super) struct Counter {
    pub test: Test,
    /// Among the header's parameters.
    pub index: usize,
    pub next: Value,
    /// It may vary, as may the bound.
    pub step: Value,
    /// The parameter, or `next`.
    pub tested: Value,
    /// `ULt`, `ULe`, `SLt` or `SLe`.
    pub comparison: Comparison,
    pub bound: Value,
}

impl Counter {
    /// The one that the block's branch tests.
    pub(super) fn at(function: &Function, cfg: &Cfg, id: LoopId, block: Block) -> Option<Counter> {
        use Comparison::*;
        let test = Test::at(function, cfg, id, block)?;
        let Op::Compare(comparison) = function[test.condition].op else { return None };
        let (left, right) = (function[test.condition].args[0], function[test.condition].args[1]);
        let (comparison, tested, bound) = match if test.stays_if { comparison } else { comparison.negated()? } {
            below @ (ULt | ULe | SLt | SLe) => (below, left, right),
            above @ (UGt | UGe | SGt | SGe) => (above.swapped(), right, left),
            _ => return None,
        };
        let (params, next_args) = (&function[cfg.loops[id].header].params, next_args(function, cfg, id));
        let index = params.iter().zip(next_args).position(|(&param, &next)| param == tested || next == tested)?;
        let next = next_args[index];
        let wrapping_step = other_operand(function, next, BinaryOp::Add, params[index]);
        let step = wrapping_step.or_else(|| other_operand(function, next, BinaryOp::UAddSat, params[index]))?;
        let found = Counter { test, index, next, step, tested, comparison, bound };
        (!found.is_signed() || (wrapping_step.is_some() && found.small_step(function).is_some())).then_some(found)
    }

    /// A signed counter has a small step.
    pub(super) fn is_signed(&self) -> bool {
        matches!(self.comparison, Comparison::SLt | Comparison::SLe)
    }

    /// The step, if it is a constant so small that a few of them cannot wrap.
    pub(super) fn small_step(&self, function: &Function) -> Option<u64> {
        function.as_constant(self.step).filter(|step| (1..=1 << 20).contains(step))
    }

    /// The most iterations, wherever the counter starts.
    pub(super) fn length(&self, function: &Function, max_passes: u32) -> Option<Length> {
        let bound = function.as_constant(self.bound).filter(|_| self.comparison == Comparison::ULt)?;
        let passes =
            u32::try_from(bound.div_ceil(self.small_step(function)?)).ok().filter(|&passes| passes <= max_passes)?;
        Some(Length { test: self.test, passes })
    }
}

/// `y`, if the value is `x op y` or `y op x`.
pub(super) fn other_operand(function: &Function, value: Value, op: BinaryOp, x: Value) -> Option<Value> {
    let data = Some(&function[value]).filter(|data| data.op == Op::Binary(op))?;
    data.args.iter().position(|&arg| arg == x).map(|position| data.args[1 - position])
}
