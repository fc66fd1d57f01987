//! Replaces a loop of known length by copies of its iteration. They stay in order, each with its own ways out, so the
//! same lanes meet in them.

use gk_ssa::{Cfg, Function, LoopId, Space, Table, Value};
use rustc_hash::FxHashSet;

use super::close::close;
use super::copy::replace_loops;
use super::counter::{Counter, Length};
use super::{initial_args, instructions, next_args};
use crate::{Changed, Options, cost};

/// The most that all the copies of a loop may cost.
const FULL_BUDGET: u32 = 800;
/// The same for a loop that indexes a private array, which may then move to registers.
const PRIVATE_ARRAY_BUDGET: u32 = 8000;
/// What a loop inside is taken to multiply the cost by.
const INNER_LOOP_FACTOR: u32 = 4;
/// How many times smaller the copies may be expected to become, once their counters are constants.
const MAX_FOLDING_FACTOR: u32 = 3;
const MAX_FULL_PASSES: u32 = 256;
/// For a loop whose copies may have to keep their tests.
const MAX_INEXACT_PASSES: u32 = 8;
/// One run adds no more than this, and so many times the function's size.
const GROWTH_BUDGET: u32 = 8000;
const GROWTH_PER_VALUE: u32 = 4;

pub(crate) fn run(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    unroll(function, cfg, &|_| MAX_FULL_PASSES)
}

/// Unrolls only the loops that keep an atomic's address from being invariant.
pub(crate) fn for_atomics(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let is_wanted = options.atomics == gk_atomics::Mode::Full;
    let loops = if is_wanted { gk_atomics::loops_to_unroll(function, cfg) } else { Vec::new() };
    if loops.is_empty() {
        return Changed::Nothing;
    }
    unroll(function, cfg, &|id| if loops.binary_search(&id).is_ok() { gk_atomics::MOST_UNROLLED_ITERATIONS } else { 0 })
}

fn unroll(function: &mut Function, cfg: &Cfg, most_passes: &dyn Fn(LoopId) -> u32) -> Changed {
    let plans = plan(function, cfg, most_passes);
    if plans.is_empty() {
        return Changed::Nothing;
    }
    close(function, cfg, plans.iter().map(|&(id, _)| (id, cfg.loop_span(id))));
    replace_loops(function, cfg, plans, |copier, sources, entry, Length { test, passes }| {
        if let Some(last) = (0..passes).try_fold(entry, |arrival, _| copier.copy_iteration(sources, arrival)) {
            copier.assume(test.block, !test.stays_if);
            let onward = copier.copy_iteration(sources, last);
            debug_assert!(onward.is_none(), "every iteration passes the test");
        }
    })
}

/// Inner loops go first: a loop around a planned one waits for the next run.
fn plan(function: &Function, cfg: &Cfg, most_passes: &dyn Fn(LoopId) -> u32) -> Vec<(LoopId, Length)> {
    #[derive(Clone, Copy, Default)]
    struct Contents {
        cost: u32,
        indexes_private_array: bool,
        has_loop: bool,
        has_plan: bool,
    }
    let mut contents = Table::new(&cfg.loops, Contents::default());
    for &block in &function.layout {
        if let Some(id) = cfg.innermost_loop(block) {
            contents[id].cost += cost::of_blocks(function, &[block]);
            contents[id].indexes_private_array |=
                function[block].insts.iter().any(|&inst| indexes_private_array(function, inst));
        }
    }
    let mut growth_left = GROWTH_BUDGET + GROWTH_PER_VALUE * function.values.len() as u32;
    let mut plans = Vec::new();
    for (id, data) in cfg.loops.iter().rev() {
        let Contents { cost, indexes_private_array, has_loop, mut has_plan } = contents[id];
        let budget = if indexes_private_array { PRIVATE_ARRAY_BUDGET } else { FULL_BUDGET }.min(growth_left);
        let cost_of_pass = cost.max(1) * if has_loop { INNER_LOOP_FACTOR } else { 1 };
        let max_passes = (budget / cost_of_pass).min(most_passes(id));
        let inexact = || {
            let mut counters =
                [data.latch, data.header].into_iter().filter_map(|block| Counter::at(function, cfg, id, block));
            counters.find_map(|counter| counter.length(function, max_passes.min(MAX_INEXACT_PASSES)))
        };
        let fits = |length: &Length| {
            length.passes <= max_passes
                || (!has_loop && length.passes * (cost - folded_cost(function, cfg, id)) <= budget)
        };
        let hoped_passes = (MAX_FOLDING_FACTOR * max_passes).min(most_passes(id));
        if !has_plan
            && most_passes(id) > 0
            && let Some(length) = Length::find(function, cfg, id, hoped_passes).filter(fits).or_else(inexact)
        {
            growth_left = growth_left.saturating_sub(length.passes * cost_of_pass);
            plans.push((id, length));
            has_plan = true;
        }
        if let Some(outer) = data.parent.map(|parent| &mut contents[parent]) {
            outer.cost += cost;
            outer.indexes_private_array |= indexes_private_array;
            outer.has_loop = true;
            outer.has_plan |= has_plan;
        }
    }
    plans.reverse();
    plans
}

/// How much of an iteration's cost goes when its counters are constants: arithmetic on those, and on the addresses that
/// they make.
fn folded_cost(function: &Function, cfg: &Cfg, id: LoopId) -> u32 {
    let is_constant = |value: Value| function.as_constant(value).is_some();
    let is_counter = |param: Value, initial: Value, next: Value| {
        let data = &function[next];
        is_constant(initial) && data.op.is_pure() && data.args.iter().all(|&arg| arg == param || is_constant(arg))
    };
    let params = function[cfg.loops[id].header]
        .params
        .iter()
        .zip(initial_args(function, cfg, id))
        .zip(next_args(function, cfg, id));
    let mut known: FxHashSet<Value> =
        params.filter(|&((&param, &initial), &next)| is_counter(param, initial, next)).map(|it| *it.0.0).collect();
    let saving = |inst: Value| {
        let (data, is_known) = (&function[inst], |arg: &Value| is_constant(*arg) || known.contains(arg));
        if data.op.is_pure() && !data.args.is_empty() && data.args.iter().all(is_known) {
            known.insert(inst);
            return cost::of_instruction(function, inst);
        }
        u32::from(data.op.memory().is_some() && is_known(&data.args[0]))
    };
    instructions(function, cfg, id).map(saving).sum()
}

fn indexes_private_array(function: &Function, inst: Value) -> bool {
    let data = &function[inst];
    data.op.memory().is_some_and(|memory| matches!(function[memory].space, Space::Private { .. }))
        && function.as_constant(data.args[0]).is_none()
}
