//! Puts a loop that does several iterations with one test before the original, which then does the remainder. That
//! saves tests, and lets the loads of several iterations be in flight together. The loop must be tested at its
//! latch.

use gk_ssa::{BinaryOp, Block, Builder, Cfg, Comparison, Edge, Function, LoopId, Op, Space, Value};

use super::close::close;
use super::copy::{Arrival, Copier, replace_loops};
use super::counter::Counter;
use super::{Survey, blocks, initial_args, innermost, instructions, is_left_only_at};
use crate::simplify::synchronizes;
use crate::{Changed, Expansion, Options, cost};

/// The most that the copies may cost.
const BUDGET: u32 = 128;
const MAX_FACTOR: u32 = 8;
/// Where the length is not known, up to `factor - 1` iterations are left for the slower loop.
const MAX_RUNTIME_FACTOR: u32 = 4;

struct Plan {
    counter: Counter,
    factor: u32,
}

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let survey = Survey::new(function, cfg, options);
    let mut plans: Vec<_> = innermost(cfg).filter_map(|id| Some((id, plan(&survey, id, options.expand)?))).collect();
    if plans.is_empty() {
        return Changed::Nothing;
    }
    close(function, cfg, plans.iter().map(|&(id, _)| (id, cfg.loop_span(id))));
    for (id, Plan { counter, .. }) in &mut plans {
        *counter = Counter::at(function, cfg, *id, counter.test.block).expect("closing renames only invariants");
    }
    replace_loops(function, cfg, plans, add_unrolled_loop)
}

fn plan(survey: &Survey<'_>, id: LoopId, target: Expansion) -> Option<Plan> {
    let Survey { function, cfg, .. } = *survey;
    let latch = cfg.loops[id].latch;
    let counter = Counter::at(function, cfg, id, latch)?;
    let ops = || instructions(function, cfg, id).map(|inst| function[inst].op);
    let initial = initial_args(function, cfg, id)[counter.index];
    let is_length_known = [initial, counter.bound, counter.step].iter().all(|&v| function.as_constant(v).is_some());
    // Lanes that differ in length part ways between the two loops.
    let is_possible = is_left_only_at(function, cfg, id, latch)
        && (is_length_known || !ops().any(|op| op.is_wave_operation() || synchronizes(op)))
        && [counter.bound, counter.step].iter().all(|&value| survey.is_invariant(value, id));
    let cost = is_possible.then(|| cost::of_blocks(function, blocks(function, cfg, id)))?;

    // NVIDIA's loops are bound by the latency of their loads, however the lanes differ.
    let waits_for_loads = target == Expansion::Ptx
        && ops().any(|op| matches!(op, Op::Load(memory) if matches!(function[memory].space, Space::Global { .. })));
    let is_tiny = cost <= BUDGET / (2 * MAX_FACTOR);
    let max_factor = if is_length_known || (waits_for_loads && is_tiny) { MAX_FACTOR } else { MAX_RUNTIME_FACTOR };
    let factor = 1 << (BUDGET / cost).min(max_factor).checked_ilog2().filter(|&exponent| exponent > 0)?;
    let is_uniform =
        || counter.small_step(function).is_some() && survey.level(counter.test.condition, latch).is_uniform();
    (is_length_known || waits_for_loads || is_uniform()).then_some(Plan { counter, factor })
}

fn add_unrolled_loop(copier: &mut Copier<'_>, sources: &[Block], entry: Arrival, plan: Plan) {
    let (original, latch, counter) = (sources[0], sources[sources.len() - 1], &plan.counter);
    let (origin, initial) = (copier.function[latch].origin, entry.args[counter.index]);
    let below = if counter.is_signed() { Comparison::SLt } else { Comparison::ULt };
    let start = copier.start_block_like(original);
    let (header, first) = (start.block, start.args[counter.index]);
    let mut builder = Builder::new(copier.function, entry.block, origin);
    let limit = plan.limit(&mut builder, initial);
    let has_room = builder.compare(below, initial, limit);
    builder.branch(has_room, Edge::new(header, &entry.args), Edge::new(original, &entry.args));

    copier.assume(counter.test.block, counter.test.stays_if);
    let end = (1..=plan.factor).try_fold(start, |arrival, number| {
        let onward = copier.copy_iteration(sources, arrival)?;
        let next = copier.copy_of(counter.next);
        if number < plan.factor {
            copier.function[next].op = Op::Binary(BinaryOp::Add);
        } else if let Some(step) = counter.small_step(copier.function)
            && copier.function[next].op == Op::Binary(BinaryOp::Add)
        {
            // One whole step shows which low bits of the counter stay as they are.
            let whole = copier.function.constant(copier.function[next].ty, step * u64::from(plan.factor));
            copier.function[next].args.copy_from_slice(&[first, whole]);
        }
        Some(onward)
    });
    if let Some(Arrival { block, mut args }) = end {
        copier.assume(counter.test.block, !counter.test.stays_if);
        let exit = copier.copy_edge(&copier.function[latch].terminator.edges()[usize::from(counter.test.stays_if)]);
        let (mut tested, after) = (copier.copy_of(counter.tested), copier.function.new_block());
        let mut builder = Builder::new(copier.function, block, origin);
        let has_room = builder.compare(below, args[counter.index], limit);
        builder.branch(has_room, Edge::new(header, &args), Edge::new(after, &[]));

        builder.start(after);
        if let Some(bits) = plan.counter_at_remainder(builder.function, initial) {
            args[counter.index] = builder.constant(builder.function[initial].ty, bits);
            tested = if counter.tested == counter.next { args[counter.index] } else { tested };
        }
        let has_remainder = builder.compare(counter.comparison, tested, counter.bound);
        builder.branch(has_remainder, Edge::new(original, &args), exit);
    }
    copier.function.layout.extend_from_slice(sources);
}

impl Plan {
    /// While the counter is below this, its next `factor - 1` values are below the bound too.
    fn limit(&self, builder: &mut Builder<'_>, initial: Value) -> Value {
        let Counter { step, bound, .. } = self.counter;
        let (ty, extra_steps) = (builder.function[bound].ty, u64::from(self.factor - 1));
        let lead = builder.binary_constant(BinaryOp::Mul, step, extra_steps);
        let fits = builder.compare_constant(Comparison::ULe, step, ty.mask() / extra_steps);
        let largest = builder.constant(ty, ty.mask());
        let lead = builder.select(fits, lead, largest);
        let clamped = if self.counter.is_signed() {
            // A limit that is never negative has a known range.
            let sign_bit = 1 << (ty.bits() - 1);
            let is_natural = builder.function.as_constant(initial).is_some_and(|bits| bits < sign_bit);
            let lowest = builder.binary_constant(BinaryOp::Add, lead, if is_natural { 0 } else { sign_bit });
            builder.binary(BinaryOp::SMax, bound, lowest)
        } else {
            builder.binary(BinaryOp::UMax, bound, lead)
        };
        builder.binary(BinaryOp::Sub, clamped, lead)
    }

    /// Where the unrolled loop leaves the counter, if that is known. The remainder may then fold away.
    fn counter_at_remainder(&self, function: &Function, initial: Value) -> Option<u64> {
        let known = |value| function.as_constant(value).filter(|&bits| bits < 1 << 30);
        let (initial, bound, step) = (known(initial)?, known(self.counter.bound)?, self.counter.small_step(function)?);
        let factor = u64::from(self.factor);
        Some(initial + bound.saturating_sub((factor - 1) * step + initial).next_multiple_of(factor * step))
    }
}
