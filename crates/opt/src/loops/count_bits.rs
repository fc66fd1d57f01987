//! Replaces a loop that only counts while it clears a value's bits, with `v &= v - 1` or `v >>= 1`, by its last
//! iteration: one instruction gives the loop's length, and that gives each parameter's final value.

use gk_ssa::BinaryOp::{Add, And, LShr, Mul, Sub, UMax};
use gk_ssa::{Builder, Cfg, Comparison, Function, LoopId, Op, Substitution, Terminator, Type, UnaryOp, Value};

use super::counter::{Test, other_operand};
use super::{Survey, initial_args, next_args, preheader};
use crate::{Changed, Options};

#[derive(Clone, Copy)]
enum Clearing {
    LowestSetBit,
    ShiftRight,
}

struct Plan {
    test: Test,
    clearing: Clearing,
    /// Which of the header's parameters is cleared.
    cleared: usize,
    /// What is added to each of the others.
    steps: Vec<Option<Value>>,
}

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let survey = Survey::new(function, cfg, options);
    let plans: Vec<_> = cfg.loops.iter().filter_map(|(id, _)| Some((id, Plan::find(&survey, id)?))).collect();
    if plans.is_empty() {
        return Changed::Nothing;
    }
    let mut substitution = Substitution::new(function);
    plans.iter().for_each(|(id, plan)| plan.skip_to_last_iteration(function, cfg, *id, &mut substitution));
    substitution.apply(function);
    Changed::Graph
}

impl Plan {
    fn find(survey: &Survey<'_>, id: LoopId) -> Option<Plan> {
        let Survey { function, cfg, .. } = *survey;
        let block = Some(cfg.loops[id].header).filter(|&header| header == cfg.loops[id].latch)?;
        let test = Test::at(function, cfg, id, block)?;
        let condition = &function[test.condition];
        let expected = Op::Compare(if test.stays_if { Comparison::Ne } else { Comparison::Eq });
        if condition.op != expected || function.as_constant(condition.args[1]) != Some(0) {
            return None;
        }
        let (params, next_args) = (&function[block].params, next_args(function, cfg, id));
        let cleared = next_args.iter().position(|&next| next == condition.args[0])?;
        let (param, next) = (params[cleared], next_args[cleared]);
        let constant_in = |value, op| function.as_constant(other_operand(function, value, op, param)?);
        let clearing = match other_operand(function, next, And, param) {
            Some(less) if constant_in(less, Add) == Some(function[param].ty.mask()) => Clearing::LowestSetBit,
            _ if constant_in(next, LShr) == Some(1) && function[next].args[0] == param => Clearing::ShiftRight,
            _ => return None,
        };
        let step =
            |(&param, &next)| other_operand(function, next, Add, param).filter(|&it| survey.is_invariant(it, id));
        let steps: Vec<_> = params.iter().zip(next_args).map(step).collect();
        let only_counts = steps.iter().flatten().count() == params.len() - 1
            && function[block].insts.iter().all(|&inst| function[inst].op.is_pure());
        only_counts.then_some(Plan { test, clearing, cleared, steps })
    }

    fn skip_to_last_iteration(&self, function: &mut Function, cfg: &Cfg, id: LoopId, substitution: &mut Substitution) {
        let (block, preheader) = (self.test.block, preheader(function, cfg, id));
        let initial = initial_args(function, cfg, id).clone();
        let bits = initial[self.cleared];
        let (ty, origin) = (function[bits].ty, function[block].origin);
        let mut builder = Builder::new(function, preheader, origin);
        let leading = builder.unary(UnaryOp::LeadingZeros, Type::I32, bits);
        let (length, last_bits) = match self.clearing {
            Clearing::LowestSetBit => {
                let top = builder.constant(ty, 1 << (ty.bits() - 1));
                let highest = builder.binary(LShr, top, leading);
                (builder.unary(UnaryOp::Popcount, Type::I32, bits), builder.binary(And, bits, highest))
            }
            Clearing::ShiftRight => {
                let width = builder.constant(Type::I32, ty.bits().into());
                let is_set = builder.compare_constant(Comparison::Ne, bits, 0);
                (builder.binary(Sub, width, leading), builder.unary(UnaryOp::ZeroExtend, ty, is_set))
            }
        };
        // The loop is tested at its end, so it runs once even for zero.
        let length = builder.binary_constant(UMax, length, 1);
        let skipped = builder.binary_constant(Sub, length, 1);
        let params = std::mem::take(&mut builder.function[block].params);
        for ((param, start), step) in params.into_iter().zip(initial).zip(&self.steps) {
            let last = step.map_or(last_bits, |step| {
                let is_wide = builder.function[step].ty == Type::I64;
                let count = if is_wide { builder.unary(UnaryOp::ZeroExtend, Type::I64, skipped) } else { skipped };
                let distance = builder.binary(Mul, count, step);
                builder.binary(Add, distance, start)
            });
            substitution.replace(param, last);
        }
        builder.jump(block, &[]);
        let exit = function[block].terminator.edges()[usize::from(self.test.stays_if)].clone();
        function[block].terminator = Terminator::Jump(exit);
    }
}
