//! Gives `i * a + b` a parameter of its own, which each iteration adds to, where `i` is a counter and `a` and `b` are
//! invariant. A constant `a` is left alone: it is cheap, and keeps what is known of the result's range.

use gk_ssa::BinaryOp::{Add, Mul};
use gk_ssa::{BinaryOp, Builder, Cfg, Comparison, Function, LoopId, Op, Substitution, Table, Value};

use super::counter::{Counter, other_operand};
use super::{Survey, initial_args, next_args, preheader};
use crate::{Changed, Options};

/// Each takes a register.
const MAX_PER_LOOP: usize = 8;

/// `value = (counter + shift) * factor + base`, with the counter as its initial value and its step.
struct Product {
    value: Value,
    initial: Value,
    step: Value,
    shift: Option<Value>,
    factor: Value,
    base: Value,
}

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let survey = Survey::new(function, cfg, options);
    let mut products = Vec::new();
    let mut counts = Table::new(&cfg.loops, 0);
    for &block in &function.layout {
        let Some(id) = cfg.innermost_loop(block).filter(|&id| cfg.dominates(block, cfg.loops[id].latch)) else {
            continue;
        };
        let found = function[block].insts.iter().filter_map(|&inst| Product::find(&survey, id, inst));
        for product in found.take(MAX_PER_LOOP - counts[id]) {
            products.push((id, product));
            counts[id] += 1;
        }
    }
    if products.is_empty() {
        return Changed::Nothing;
    }
    let mut substitution = Substitution::new(function);
    for (id, product) in products {
        substitution.replace(product.value, product.add_param(function, cfg, id));
    }
    substitution.apply(function);
    Changed::Values
}

impl Product {
    fn find(survey: &Survey<'_>, id: LoopId, value: Value) -> Option<Product> {
        let function = survey.function;
        let split = |value: Value, op: BinaryOp| {
            let args = &Some(&function[value]).filter(|data| data.op == Op::Binary(op))?.args;
            let invariant = args.iter().position(|&arg| survey.is_invariant(arg, id))?;
            Some((args[1 - invariant], args[invariant]))
        };
        let has_product = function[value].args.iter().any(|&arg| function[arg].op == Op::Binary(Mul));
        let (product, base) = has_product.then(|| split(value, Add))??;
        let (varying, factor) = split(product, Mul).filter(|&(_, factor)| function.as_constant(factor).is_none())?;
        let (counter, shift) = split(varying, Add).map_or((varying, None), |(counter, shift)| (counter, Some(shift)));
        let (initial, step) = progression(survey, id, counter)?;
        Some(Product { value, initial, step, shift, factor, base })
    }

    fn add_param(&self, function: &mut Function, cfg: &Cfg, id: LoopId) -> Value {
        let (header, ty, origin) = (cfg.loops[id].header, function[self.value].ty, function[self.value].origin);
        let (param, preheader) = (function.add_block_param(header, ty, origin), preheader(function, cfg, id));
        let mut builder = Builder::new(function, preheader, origin);
        let shifted = self.shift.map_or(self.initial, |shift| builder.binary(Add, self.initial, shift));
        let [scaled, stride] = [shifted, self.step].map(|value| builder.binary(Mul, value, self.factor));
        let first = builder.binary(Add, scaled, self.base);
        builder.block = cfg.loops[id].latch;
        let next = builder.binary(Add, param, stride);
        cfg.incoming(header).iter().zip([first, next]).for_each(|(edge, arg)| edge.edge_mut(function).args.push(arg));
        param
    }
}

/// The first value and the invariant step, if the value is a parameter of the header that has them.
fn progression(survey: &Survey<'_>, id: LoopId, param: Value) -> Option<(Value, Value)> {
    let Survey { function, cfg, .. } = *survey;
    let index = function[cfg.loops[id].header].params.iter().position(|&other| other == param)?;
    let next = next_args(function, cfg, id)[index];
    // A sum that saturates is below no bound, so it never comes round.
    let tested_step = || {
        let counter = Counter::at(function, cfg, id, cfg.loops[id].latch)?;
        (counter.index == index && counter.tested == next && counter.comparison == Comparison::ULt)
            .then_some(counter.step)
    };
    let step = other_operand(function, next, Add, param).or_else(tested_step)?;
    survey.is_invariant(step, id).then_some((initial_args(function, cfg, id)[index], step))
}
