//! Combines the atomics on a group-uniform address, across their loops and across the group, into one.
//!
//! Each thread keeps a total in a register. At the meeting it writes that to shared memory, and the first wave alone
//! reads the totals back and reduces them: a wave that is not the first pays for a store, a barrier and a branch.

use gk_divergence::Level;
use gk_ssa::{
    AtomicOp, BinaryOp, Builder, Builtin, Comparison, Function, MemoryId, Op, Ordering, Rewrite, Space, Strategy, Type,
    Value,
};

use crate::accumulator::{Accumulator, Bundle, Carried};
use crate::build::{Build, edit_each, mark};
use crate::context::{add_memory, shared_bytes};
use crate::facts::{Facts, Place, Site};
use crate::meeting::Meeting;
use crate::overlap::Index;
use crate::reach::Reach;
use crate::recipe::Recipe;
use crate::remark::{Note, Reason, Step};
use crate::{Context, Mode};

struct Plan {
    bundle: Bundle,
    meeting: Meeting,
    slots: Slots,
}

/// Who has a place in shared memory for its total.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slots {
    EachThread,
    /// Takes less memory, and a reduction in every wave.
    EachWave,
}

impl Slots {
    fn count(self, context: &Context<'_>) -> u32 {
        if self == Slots::EachThread { context.threads() } else { context.waves() }
    }
}

pub(crate) fn run(function: &mut Function, context: &mut Context<'_>) -> bool {
    context.step(function, Mode::Full, plan, apply)
}

fn plan(function: &Function, facts: &Facts, context: &mut Context<'_>) -> Vec<Plan> {
    let mut plans = Vec::new();
    // Registers and memory may run out, so the atomics that run most often come first.
    let mut sites: Vec<&Site> = facts.sites.iter().collect();
    sites.sort_by_key(|site| std::cmp::Reverse(facts.cfg.loop_depth(site.block)));
    for site in sites {
        let in_loop = facts.cfg.innermost_loop(site.block).is_some();
        let note = match (site.delayed_op(), site.reach.refusal()) {
            (Err(reason @ (Reason::Wraps | Reason::DoesNotUpdate)), _) => Note::Refused(Step::Merge, reason),
            (_, Some(reason)) if !in_loop => Note::Refused(Step::Merge, reason),
            (Err(reason), _) => Note::Refused(Step::Delay, reason),
            _ if !site.is_global(function) || context.waves() == 1 || site.level == Level::Divergent => continue,
            (Ok(op), _) => match include(function, facts, context, &mut plans, site, op) {
                Ok(()) => Note::Group { in_loop },
                Err(reason) => Note::Refused(Step::Group, reason),
            },
        };
        if matches!(note, Note::Refused(Step::Merge, _)) {
            context.close(site.atomic);
        }
        context.note(site.atomic, note);
    }
    widen(function, facts, context, &mut plans);
    plans.sort_by_key(|plan| plan.meeting);
    plans
}

fn include(
    function: &Function,
    facts: &Facts,
    context: &mut Context<'_>,
    plans: &mut Vec<Plan>,
    site: &Site,
    op: AtomicOp,
) -> Result<(), Reason> {
    if site.reach == Reach::OneThread {
        return Err(Reason::OneThread);
    }
    if site.level != Level::Group {
        return Err(Reason::DiffersBetweenWaves);
    }
    let meeting = Meeting::after(function, facts, site, Index::Fixed)?;
    let is_given = meeting.has(function, facts, site);
    let recomputed = |value| {
        let recipe = Recipe::of(function, facts, value, &is_given)?;
        (facts.uniformity.of_use(value, site.block) == Level::Group).then_some(Carried::Recomputed(recipe))
    };
    let is_computed_once = facts.defining_block(site.index).is_none_or(|block| facts.cfg.loop_depth(block) == 0);
    let index = recomputed(site.index).or(is_computed_once.then_some(Carried::Stored(site.index)));
    let operand = function[site.atomic].args[1];
    let bundle = Bundle {
        memory: site.memory,
        op,
        index: index.ok_or(Reason::AddressChanges)?,
        swapped: (op == AtomicOp::Swap).then(|| recomputed(operand).unwrap_or(Carried::Stored(operand))),
        sites: [*site].into(),
    };
    if let Some(plan) = plans.iter_mut().find(|plan| plan.meeting == meeting && plan.bundle.accepts(&bundle)) {
        plan.bundle.sites.push(*site);
        return Ok(());
    }
    let spare_registers = context.spare_registers.checked_sub(bundle.registers(function)).ok_or(Reason::NoRegisters)?;
    let needed = shared_bytes(bundle.total_element(function), context.waves()) + bundle.cell_bytes();
    if !context.reserve_shared(needed) {
        return Err(Reason::NoSharedMemory { needed, spare: context.spare_shared_bytes });
    }
    context.spare_registers = spare_registers;
    plans.push(Plan { bundle, meeting, slots: Slots::EachWave });
    Ok(())
}

/// Gives each thread a slot, for as long as there is memory. Histograms gain more from it, so most is left to them.
fn widen(function: &Function, facts: &Facts, context: &mut Context<'_>, plans: &mut [Plan]) {
    let may_count = |site: &Site| site.level != Level::Group && site.delayed_op().is_ok() && site.is_global(function);
    let kept = if facts.sites.iter().any(may_count) { context.spare_shared_bytes / 4 * 3 } else { 0 };
    for plan in plans {
        let bytes = |slots: Slots| shared_bytes(plan.bundle.total_element(function), slots.count(context));
        let more = bytes(Slots::EachThread) - bytes(Slots::EachWave);
        if context.spare_shared_bytes >= kept + more && context.reserve_shared(more) {
            plan.slots = Slots::EachThread;
        }
    }
}

#[derive(Clone, Copy)]
enum Edit<'a> {
    Clear,
    Absorb(&'a Accumulator<'a>),
    Meet(&'a [(&'a Plan, Accumulator<'a>)]),
}

fn apply(function: &mut Function, context: &mut Context<'_>, plans: &[Plan]) {
    let cells = Space::Shared { len: 1 };
    let totals: Vec<_> = plans.iter().map(|plan| (plan, Accumulator::new(function, &plan.bundle, cells))).collect();
    let mut edits = Vec::new();
    for attending in totals.chunk_by(|(a, _), (b, _)| a.meeting == b.meeting).rev() {
        let (plan, _) = attending[0];
        let origin = function[plan.bundle.sites[0].atomic].origin;
        edits.push((mark(function, plan.meeting.place, origin), Edit::Meet(attending)));
    }
    edits.push((mark(function, Place::start_of(0), function[edits[0].0].origin), Edit::Clear));
    for (plan, accumulator) in &totals {
        edits.extend(plan.bundle.sites.iter().map(|site| (site.atomic, Edit::Absorb(accumulator))));
    }
    edit_each(function, edits, |b, inst, edit| {
        match edit {
            Edit::Clear => totals.iter().for_each(|(_, accumulator)| accumulator.clear(b)),
            Edit::Absorb(accumulator) => accumulator.absorb(b, inst),
            Edit::Meet(attending) => meet(b, context, attending),
        }
        Rewrite::Remove
    });
}

fn meet(b: &mut Builder<'_>, context: &mut Context<'_>, attending: &[(&Plan, Accumulator<'_>)]) {
    let thread = b.thread_number();
    let written: Vec<_> = attending.iter().map(|(plan, total)| write_slot(b, context, thread, plan, total)).collect();
    attending[0].0.meeting.hold(b, context, |b, context| {
        let is_first_wave = b.compare_constant(Comparison::ULt, thread, context.machine.wave_size.into());
        b.when(is_first_wave, |b| {
            let totals = attending.iter().zip(written).map(|((plan, _), (array, own))| {
                let operator = plan.bundle.operator();
                let column = read_column(b, context, thread, array, operator, own);
                b.append(Op::Reduce(operator, Strategy::Auto), b.function[column].ty, &[column])
            });
            let totals: Vec<Value> = totals.collect();
            let is_first_thread = b.compare_constant(Comparison::Eq, thread, 0);
            b.when(is_first_thread, |b| {
                for ((plan, accumulator), total) in attending.iter().zip(totals) {
                    let has_effect = b.is_not_identity(plan.bundle.operator(), total);
                    b.when(has_effect, |b| _ = accumulator.issue(b, context, total));
                }
            });
        });
    });
}

/// Gives the array, and the value of the slot with the thread's own number if the thread knows it.
fn write_slot(
    b: &mut Builder<'_>,
    context: &Context<'_>,
    thread: Value,
    plan: &Plan,
    accumulator: &Accumulator<'_>,
) -> (MemoryId, Option<Value>) {
    let (element, space) = (plan.bundle.total_element(b.function), Space::Shared { len: plan.slots.count(context) });
    let array = add_memory(b.function, plan.bundle.memory, "totals", element, space);
    let total = accumulator.total(b);
    if plan.slots == Slots::EachThread {
        b.store(array, thread, total);
        return (array, Some(total));
    }
    let total = b.append(Op::Reduce(plan.bundle.operator(), Strategy::Auto), element.value_type(), &[total]);
    let wave = b.append(Op::Builtin(Builtin::WaveId), Type::I32, &[]);
    // The lanes all store one value, which is cheaper than electing one of them.
    b.atomic(AtomicOp::Store, array, Ordering::Relaxed, &[wave, total]);
    (array, None)
}

/// Combines, in a lane of the first wave, every slot whose number is the lane's modulo the wave size.
fn read_column(
    b: &mut Builder<'_>,
    context: &Context<'_>,
    lane: Value,
    array: MemoryId,
    operator: BinaryOp,
    own: Option<Value>,
) -> Value {
    let Space::Shared { len } = b.function[array].space else { unreachable!("the slots are in shared memory") };
    let wave_size = context.machine.wave_size;
    let rows = (0..len).step_by(wave_size as usize).skip(own.iter().len());
    let loaded = rows.map(|row| {
        let slot = b.binary_constant(BinaryOp::Add, lane, row.into());
        if row + wave_size <= len {
            return b.load(array, slot);
        }
        let nearest = b.binary_constant(BinaryOp::UMin, slot, (len - 1).into());
        let (total, exists) = (b.load(array, nearest), b.compare_constant(Comparison::ULt, slot, len.into()));
        let identity = b.identity(operator, b.function[total].ty);
        b.select(exists, total, identity)
    });
    let totals: Vec<Value> = own.into_iter().chain(loaded).collect();
    totals.into_iter().reduce(|left, right| b.binary(operator, left, right)).expect("a group has a wave")
}
