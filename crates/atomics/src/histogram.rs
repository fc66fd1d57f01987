//! Counts in shared memory when the index has a small range, and issues the bins that were hit.

use gk_divergence::Level;
use gk_ssa::{
    AtomicOp, BinaryOp, Builder, Comparison, Edge, Function, MemoryId, Op, Ordering, Range, Rewrite, Space, Type,
    UnaryOp, Value,
};

use crate::build::{Build, edit_each, mark};
use crate::context::{add_memory, shared_bytes};
use crate::facts::{Facts, Place, Site};
use crate::key::{Fit, Key};
use crate::meeting::Meeting;
use crate::overlap::Index;
use crate::reach::Reach;
use crate::remark::{Note, Reason, Step};
use crate::{Context, Mode};

/// Outside a loop, a group must run the atomic this many times for each bin.
const LEAST_HITS_PER_BIN: u32 = 4;
/// A key of unknown range gets a bin for each thread of the group, but no fewer than this.
const LEAST_GUESSED_BINS: u32 = 256;
/// Up to this many passes of a group over the bins are written out.
const MOST_UNROLLED: u32 = 4;
/// How many of the latest histograms an atomic may join.
const HISTOGRAMS_SEARCHED: usize = 32;

/// The atomics that share an array of bins.
struct Plan {
    meeting: Meeting,
    memory: MemoryId,
    operator: BinaryOp,
    members: Vec<(Site, Key)>,
    /// The keys that have a bin.
    range: Range,
    /// Of the array, which may go on past the bins.
    len: u32,
}

impl Plan {
    fn bins(&self) -> u32 {
        (self.range.max - self.range.min + 1) as u32
    }
}

pub(crate) fn run(function: &mut Function, context: &mut Context<'_>) -> bool {
    context.step(function, Mode::Full, plan, apply)
}

fn plan(function: &Function, facts: &Facts, context: &mut Context<'_>) -> Vec<Plan> {
    let mut plans = Vec::new();
    for site in &facts.sites {
        let Ok(AtomicOp::Update(operator)) = site.delayed_op() else { continue };
        let varies = site.level != Level::Group || facts.cfg.innermost_loop(site.block).is_some();
        let is_wanted = varies && site.is_global(function) && site.reach != Reach::OneThread;
        if is_wanted
            && context.is_open(site.atomic)
            && let Err(reason) = include(function, facts, context, &mut plans, site, operator)
        {
            context.note(site.atomic, Note::Refused(Step::Histogram, reason));
        }
    }
    plans.retain_mut(|plan| {
        let verdict = reserve(function, facts, context, plan);
        for (site, key) in &plan.members {
            let done = Note::Histogram { bins: plan.bins(), is_guess: key.fit != Fit::Always };
            context.note(site.atomic, verdict.map_or_else(|reason| Note::Refused(Step::Histogram, reason), |()| done));
        }
        verdict.is_ok()
    });
    // Where every thread has a slot to clear, none needs to ask whether it has.
    for plan in &mut plans {
        let (element, padded) = (function[plan.memory].element, plan.len.next_multiple_of(context.threads()));
        if context.reserve_shared(shared_bytes(element, padded) - shared_bytes(element, plan.len)) {
            plan.len = padded;
        }
    }
    plans.sort_by_key(|plan| plan.meeting);
    plans
}

fn include(
    function: &Function,
    facts: &Facts,
    context: &Context<'_>,
    plans: &mut Vec<Plan>,
    site: &Site,
    operator: BinaryOp,
) -> Result<(), Reason> {
    let meeting = Meeting::after(function, facts, site, Index::Varying)?;
    let most = u64::from(context.machine.occupancy.shared_bytes_per_group / function[site.memory].element.size());
    let limits = (most, context.threads().max(LEAST_GUESSED_BINS).into());
    let key =
        Key::find(function, facts, site, &meeting.has(function, facts, site), limits).ok_or(Reason::NoSmallRange)?;
    // Starting at zero saves a subtraction each time.
    let min = if key.range.min <= key.range.max / 8 { 0 } else { key.range.min };
    let range = Range { min, ..key.range };
    let accepts = |plan: &&mut Plan| {
        let (_, first) = &plan.members[0];
        (plan.meeting, plan.memory, plan.operator, &first.index) == (meeting, site.memory, operator, &key.index)
            && function[first.terms[0]].ty == function[key.terms[0]].ty
            && plan.range.min <= range.max
            && range.min <= plan.range.max
    };
    if let Some(plan) = plans.iter_mut().rev().take(HISTOGRAMS_SEARCHED).find(accepts) {
        plan.range = Range { min: plan.range.min.min(range.min), max: plan.range.max.max(range.max) };
        plan.members.push((*site, key));
    } else {
        plans.push(Plan { meeting, memory: site.memory, operator, members: vec![(*site, key)], range, len: 0 });
    }
    Ok(())
}

fn reserve(function: &Function, facts: &Facts, context: &mut Context<'_>, plan: &mut Plan) -> Result<(), Reason> {
    let bins = plan.bins();
    let hits = plan.members.iter().map(|(site, key)| match (site.reach, site.level) {
        (Reach::Many, Level::Divergent) if key.fit == Fit::Likely => u32::MAX,
        _ if facts.cfg.innermost_loop(site.block).is_some() => u32::MAX,
        (Reach::Many, Level::Divergent) => context.threads(),
        _ => context.waves(),
    });
    if hits.fold(0, u32::saturating_add) / LEAST_HITS_PER_BIN < bins {
        return Err(Reason::FewHits { bins });
    }
    let needed = shared_bytes(function[plan.memory].element, bins);
    if !context.reserve_shared(needed) {
        return Err(Reason::NoSharedMemory { needed, spare: context.spare_shared_bytes });
    }
    plan.len = bins;
    Ok(())
}

/// A plan with its array.
type Histogram<'a> = (&'a Plan, MemoryId);

#[derive(Clone, Copy)]
enum Edit<'a> {
    Clear,
    Count(Histogram<'a>, &'a (Site, Key)),
    Meet(&'a [Histogram<'a>]),
}

fn apply(function: &mut Function, context: &mut Context<'_>, plans: &[Plan]) {
    let mut with_array = |plan: &Plan| {
        let element = function[plan.memory].element;
        add_memory(function, plan.memory, "bins", element, Space::Shared { len: plan.len })
    };
    let histograms: Vec<Histogram<'_>> = plans.iter().map(|plan| (plan, with_array(plan))).collect();
    let origin = |function: &Function, plan: &Plan| function[plan.members[0].0.atomic].origin;
    let mut edits = Vec::new();
    for attending in histograms.chunk_by(|(a, _), (b, _)| a.meeting == b.meeting).rev() {
        let (plan, _) = attending[0];
        edits.push((mark(function, plan.meeting.place, origin(function, plan)), Edit::Meet(attending)));
    }
    edits.push((mark(function, Place::start_of(0), origin(function, &plans[0])), Edit::Clear));
    for &histogram in &histograms {
        edits.extend(histogram.0.members.iter().map(|member| (member.0.atomic, Edit::Count(histogram, member))));
    }
    edit_each(function, edits, |b, _, edit| {
        match edit {
            Edit::Clear => clear(b, context, &histograms),
            Edit::Count(histogram, (site, key)) => count(b, context, histogram, site, key),
            Edit::Meet(attending) => attending[0].0.meeting.hold(b, context, |b, context| {
                attending.iter().for_each(|&histogram| issue(b, context, histogram));
            }),
        }
        Rewrite::Remove
    });
}

fn clear(b: &mut Builder<'_>, context: &Context<'_>, histograms: &[Histogram<'_>]) {
    for &(plan, array) in histograms {
        let identity = b.identity(plan.operator, b.function[array].element.value_type());
        for_each_slot(b, context.threads(), plan.len, |b, slot| b.store(array, slot, identity));
    }
    b.append(Op::Barrier, Type::Void, &[]);
}

fn count(b: &mut Builder<'_>, context: &mut Context<'_>, (plan, array): Histogram<'_>, site: &Site, key: &Key) {
    let operand = b.function[site.atomic].args[1];
    let value = key.build(b);
    let bin = b.binary_constant(BinaryOp::Sub, value, plan.range.min);
    let mut update = |b: &mut Builder<'_>, memory, index| {
        let atomic = b.atomic(site.op, memory, Ordering::Relaxed, &[index, operand]);
        context.replace(site.atomic, atomic);
        atomic
    };
    let test = match key.fit {
        Fit::Always => None,
        Fit::Likely => Some((Comparison::ULt, bin)),
        Fit::Below(limit) => Some((Comparison::ULe, limit)),
        Fit::UpTo(limit) => Some((Comparison::ULt, limit)),
    };
    if let Some((comparison, tested)) = test {
        let has_bin = b.compare_constant(comparison, tested, plan.bins().into());
        b.either(
            has_bin,
            |b, has_bin| if has_bin { update(b, array, bin) } else { update(b, site.memory, site.index) },
        );
        return;
    }
    let counted = update(b, array, bin);
    if site.level != Level::Divergent {
        context.open(counted);
    }
}

fn issue(b: &mut Builder<'_>, context: &mut Context<'_>, (plan, array): Histogram<'_>) {
    let (first_site, first_key) = &plan.members[0];
    b.origin = b.function[first_site.atomic].origin;
    let key_type = b.function[first_key.terms[0]].ty;
    // Whole waves then skip the bins that do not exist.
    let slots = plan.bins().next_multiple_of(context.machine.wave_size).min(plan.len);
    for_each_slot(b, context.threads(), slots, |b, slot| {
        let total = b.load(array, slot);
        let was_hit = b.is_not_identity(plan.operator, total);
        b.when(was_hit, |b| {
            let bin = if key_type == Type::I64 { b.unary(UnaryOp::ZeroExtend, key_type, slot) } else { slot };
            let key = b.binary_constant(BinaryOp::Add, bin, plan.range.min);
            let index = first_key.index.build(b, &[key]);
            let atomic = b.atomic(AtomicOp::Update(plan.operator), plan.memory, Ordering::Relaxed, &[index, total]);
            plan.members.iter().for_each(|(site, _)| context.replace(site.atomic, atomic));
        });
    });
}

/// Shares the slots out among the group's threads.
fn for_each_slot(b: &mut Builder<'_>, threads: u32, slots: u32, mut visit: impl FnMut(&mut Builder<'_>, Value)) {
    let (thread, whole) = (b.thread_number(), slots / threads * threads);
    if slots / threads <= MOST_UNROLLED {
        for start in (0..whole).step_by(threads as usize) {
            let slot = b.binary_constant(BinaryOp::Add, thread, start.into());
            visit(b, slot);
        }
    } else {
        let (header, after, zero) = (b.function.new_block(), b.function.new_block(), b.word(0));
        let start = b.function.add_block_param(header, Type::I32, b.origin);
        b.jump(header, &[zero]);
        b.start(header);
        let slot = b.binary(BinaryOp::Add, thread, start);
        visit(b, slot);
        let next = b.binary_constant(BinaryOp::Add, start, threads.into());
        let has_more = b.compare_constant(Comparison::ULt, next, whole.into());
        b.branch(has_more, Edge::new(header, &[next]), Edge::new(after, &[]));
        b.start(after);
    }
    if whole < slots {
        let has_slot = b.compare_constant(Comparison::ULt, thread, (slots - whole).into());
        b.when(has_slot, |b| {
            let slot = b.binary_constant(BinaryOp::Add, thread, whole.into());
            visit(b, slot);
        });
    }
}
