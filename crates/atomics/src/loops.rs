//! Takes atomics out of the loops in which their address does not change.

use gk_ssa::{AtomicOp, Block, Builder, Function, Incoming, LoopId, Op, Origin, Rewrite, Space, Type, Value};
use smallvec::SmallVec;

use crate::accumulator::{Accumulator, Bundle, Carried};
use crate::build::{Build, edit_each};
use crate::facts::{Facts, Place, Site};
use crate::overlap::Index;
use crate::reach::Reach;
use crate::recipe::Recipe;
use crate::remark::{Note, Reason, Step};
use crate::{Context, Mode};

/// The totals are issued once for each block that the loop's exits lead to.
const MOST_EXIT_TARGETS: usize = 4;
/// An atomic leaves at most this many loops, which bounds the time that a deep nest takes.
const MOST_LOOPS: usize = 8;

struct Plan {
    id: LoopId,
    /// Runs before each entry to the loop.
    before: Block,
    latch: Block,
    exits: Vec<Exit>,
    bundles: Vec<Bundle>,
}

/// The edges from a loop to one block.
#[derive(Clone)]
struct Exit {
    target: Block,
    edges: SmallVec<Incoming, 2>,
    /// Whether each bundle has surely run by then. Filled in last.
    has_run: SmallVec<bool, 8>,
}

pub(crate) fn run(function: &mut Function, context: &mut Context<'_>) -> bool {
    context.step(function, Mode::Full, plan, apply)
}

fn plan(function: &Function, facts: &Facts, context: &mut Context<'_>) -> Vec<Plan> {
    let mut planner = Planner { function, facts, plans: Vec::new(), nest: None, nest_start: 0, spare_registers: 0 };
    for site in &facts.sites {
        let (Ok(op), Some(outermost)) = (site.delayed_op(), facts.outermost_loop(site.block)) else { continue };
        if !context.is_open(site.atomic) {
            continue;
        }
        if planner.nest.replace(outermost) != Some(outermost) {
            (planner.nest_start, planner.spare_registers) = (planner.plans.len(), context.spare_registers);
        }
        let note = planner.include(site, op).map_or_else(|reason| Note::Refused(Step::Loops, reason), Note::Loops);
        context.note(site.atomic, note);
    }
    let mut plans = planner.plans;
    plans.retain(|plan| !plan.bundles.is_empty());
    for plan in &mut plans {
        for exit in &mut plan.exits {
            let precedes = |site: &Site| exit.edges.iter().all(|edge| facts.cfg.dominates(site.block, edge.from));
            exit.has_run = plan.bundles.iter().map(|bundle| bundle.sites.iter().any(precedes)).collect();
        }
    }
    // Inner loops first: an edge that leaves two loops then passes the totals of both.
    plans.sort_by_key(|plan| facts.cfg.position(plan.latch));
    plans
}

struct Planner<'a> {
    function: &'a Function,
    facts: &'a Facts,
    plans: Vec<Plan>,
    /// The outermost loop around the last site. Its plans start at `nest_start`, and share the registers.
    nest: Option<LoopId>,
    nest_start: usize,
    spare_registers: u32,
}

impl Planner<'_> {
    /// Gives the number of loops that the atomic leaves.
    fn include(&mut self, site: &Site, op: AtomicOp) -> Result<u32, Reason> {
        let mut farthest = Err(Reason::AddressChanges);
        for (count, id) in (1..).zip(self.facts.cfg.loops_around(site.block).take(MOST_LOOPS)) {
            match self.bundle_in(site, op, id) {
                Ok(bundle) => farthest = Ok((count, id, bundle)),
                Err(reason) => {
                    farthest = farthest.or(Err(reason));
                    break;
                }
            }
        }
        let (count, id, bundle) = farthest?;
        let registers = bundle.registers(self.function);
        let known = self.plans[self.nest_start..].iter().position(|plan| plan.id == id);
        let index = match known {
            Some(index) => self.nest_start + index,
            None if registers > self.spare_registers => return Err(Reason::NoRegisters),
            None => self.add_plan(id),
        };
        let plan = &mut self.plans[index];
        match plan.exits.len() {
            0 => return Err(Reason::NeverEnds),
            1..=MOST_EXIT_TARGETS => {}
            _ => return Err(Reason::ManyExits),
        }
        if let Some(existing) = plan.bundles.iter_mut().find(|existing| existing.accepts(&bundle)) {
            existing.sites.push(*site);
        } else {
            self.spare_registers = self.spare_registers.checked_sub(registers).ok_or(Reason::NoRegisters)?;
            plan.bundles.push(bundle);
        }
        Ok(count)
    }

    fn bundle_in(&self, site: &Site, op: AtomicOp, id: LoopId) -> Result<Bundle, Reason> {
        let Planner { function, facts, .. } = *self;
        let invariant = |value| {
            Recipe::of(function, facts, value, &|value| facts.precedes_loop(value, id)).map(Carried::Recomputed)
        };
        let index = invariant(site.index).ok_or(Reason::AddressChanges)?;
        let span = facts.cfg.loop_span(id);
        let stop = facts.obstacles(function).first(function, facts, site, Index::Fixed, Place::start_of(span.start));
        if let Some(stop) = stop.filter(|stop| stop.place.position < span.end) {
            return Err(stop.reason());
        }
        let operand = function[site.atomic].args[1];
        let swapped = (op == AtomicOp::Swap).then(|| invariant(operand).unwrap_or(Carried::Stored(operand)));
        Ok(Bundle { memory: site.memory, op, index, swapped, sites: [*site].into() })
    }

    fn add_plan(&mut self, id: LoopId) -> usize {
        let (function, cfg) = (self.function, &self.facts.cfg);
        let mut exits: Vec<Exit> = Vec::new();
        for &from in &function.layout[cfg.loop_span(id)] {
            for (index, edge) in (0..).zip(function[from].terminator.edges()) {
                if cfg.loop_contains(id, edge.target) || exits.len() > MOST_EXIT_TARGETS {
                    continue;
                }
                let (target, edge) = (edge.target, Incoming { from, index });
                match exits.iter_mut().find(|exit| exit.target == target) {
                    Some(exit) => exit.edges.push(edge),
                    None => exits.push(Exit { target, edges: [edge].into_iter().collect(), has_run: SmallVec::new() }),
                }
            }
        }
        let before = cfg.immediate_dominator(cfg.loops[id].header).expect("the entry heads no loop");
        self.plans.push(Plan { id, before, latch: cfg.loops[id].latch, exits, bundles: Vec::new() });
        self.plans.len() - 1
    }
}

#[derive(Clone, Copy)]
enum Edit<'a> {
    Absorb(&'a Accumulator<'a>),
    Issue(&'a [Accumulator<'a>], &'a Exit),
}

fn apply(function: &mut Function, context: &mut Context<'_>, plans: &[Plan]) {
    let cells = Space::Private { len: 1 };
    let accumulators: Vec<Vec<_>> = plans
        .iter()
        .map(|plan| plan.bundles.iter().map(|bundle| Accumulator::new(function, bundle, cells)).collect())
        .collect();
    let mut edits = Vec::new();
    let mut landings = Landings::default();
    for (plan, accumulators) in plans.iter().zip(&accumulators) {
        let origin = function[plan.bundles[0].sites[0].atomic].origin;
        for accumulator in accumulators {
            accumulator.clear(&mut Builder::new(function, plan.before, origin));
            edits.extend(accumulator.bundle.sites.iter().map(|site| (site.atomic, Edit::Absorb(accumulator))));
        }
        for exit in &plan.exits {
            edits.push((landings.add(function, plan.latch, exit, origin), Edit::Issue(accumulators, exit)));
        }
    }
    landings.lay_out(function);
    edit_each(function, edits, |b, inst, edit| {
        match edit {
            Edit::Absorb(accumulator) => accumulator.absorb(b, inst),
            Edit::Issue(accumulators, exit) => {
                accumulators.iter().zip(&exit.has_run).for_each(|(total, &has_run)| issue(b, context, total, has_run));
            }
        }
        Rewrite::Remove
    });
}

fn issue(b: &mut Builder<'_>, context: &mut Context<'_>, accumulator: &Accumulator<'_>, has_run: bool) {
    let total = accumulator.total(b);
    let mut issue = |b: &mut Builder<'_>| {
        let atomic = accumulator.issue(b, context, total);
        if accumulator.bundle.sites.iter().any(|site| site.reach == Reach::Many) {
            context.open(atomic);
        }
    };
    if has_run {
        issue(b);
    } else {
        let has_effect = b.is_not_identity(accumulator.bundle.operator(), total);
        b.when(has_effect, issue);
    }
}

/// New blocks just after loops, in which the lanes that are bound for one target gather.
#[derive(Default)]
struct Landings {
    /// Each with the latch that it follows, in the order of the layout.
    blocks: Vec<(Block, Block)>,
}

impl Landings {
    /// Gives a marker in the new block.
    fn add(&mut self, function: &mut Function, latch: Block, exit: &Exit, origin: Origin) -> Value {
        let landing = function.new_block();
        for &edge in &exit.edges {
            // The edge may already pass the landings of inner loops.
            let mut last = edge;
            while ![exit.target, landing].contains(&last.edge(function).target) {
                last = Incoming { from: last.edge(function).target, index: 0 };
            }
            last.edge_mut(function).target = landing;
        }
        let params = function[exit.target].params.clone();
        let args: Vec<_> = params
            .iter()
            .map(|&param| function.add_block_param(landing, function[param].ty, function[param].origin))
            .collect();
        self.blocks.push((latch, landing));
        let mut b = Builder::new(function, landing, origin);
        b.jump(exit.target, &args);
        b.append(Op::Undef, Type::Void, &[])
    }

    fn lay_out(self, function: &mut Function) {
        let mut landings = self.blocks.into_iter().peekable();
        for block in std::mem::take(&mut function.layout) {
            function.layout.push(block);
            while let Some((_, landing)) = landings.next_if(|&(latch, _)| latch == block) {
                function.layout.push(landing);
            }
        }
    }
}
