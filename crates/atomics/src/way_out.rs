//! Moves an atomic from just after a loop to the loop's exits, when its address is uniform there and divergent only
//! because lanes leave at different times. The lanes that leave together are then merged like any others.

use gk_divergence::Level;
use gk_ssa::{AtomicOp, Block, Builder, Builtin, Edge, Function, Incoming, Op, Ordering, Rewrite, Table, Terminator};
use smallvec::SmallVec;

use crate::build::{Build, edit_each};
use crate::facts::{Facts, Place, Site};
use crate::overlap::Index;
use crate::reach::Reach;
use crate::recipe::{Operand, Recipe, Writer};
use crate::remark::{Note, Reason, Step};
use crate::{Context, Machine, Mode};

/// The atomic is copied to each edge into its block.
const MOST_EDGES: usize = 4;
/// In how many different iterations a wave's lanes are taken to leave.
const LIKELY_DEPARTURES: u32 = 8;
/// Counting the lanes, electing one and issuing its atomic.
const ELECTION_COST: u32 = 7;

/// The atomics of one block.
struct Plan {
    block: Block,
    /// Each with whether it leaves from a latch, which then needs a new one behind the exit.
    edges: SmallVec<(Incoming, bool), 2>,
    moves: Vec<Move>,
}

struct Move {
    site: Site,
    /// Both take the arguments of an edge.
    index: Recipe,
    operand: Recipe,
}

pub(crate) fn run(function: &mut Function, context: &mut Context<'_>) -> bool {
    context.step(function, Mode::Full, plan, apply)
}

fn plan(function: &Function, facts: &Facts, context: &mut Context<'_>) -> Vec<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    for site in facts.sites.iter().filter(|site| site.level == Level::Divergent && site.reach == Reach::Many) {
        let is_update = matches!(site.op, AtomicOp::Update(_)) && site.ordering == Ordering::Relaxed;
        let Some(found) = (is_update && context.is_open(site.atomic)).then(|| find(function, facts, site)).flatten()
        else {
            continue;
        };
        if let Err(reason) = check(function, facts, context.machine, &found) {
            context.note(site.atomic, Note::Refused(Step::WayOut, reason));
            continue;
        }
        context.note(site.atomic, Note::WayOut);
        match plans.last_mut().filter(|plan| plan.block == site.block) {
            Some(plan) => plan.moves.push(found),
            None => {
                let is_latch =
                    |block| facts.cfg.innermost_loop(block).is_some_and(|id| facts.cfg.loops[id].latch == block);
                let edges = facts.cfg.incoming(site.block).iter().map(|&edge| (edge, is_latch(edge.from))).collect();
                plans.push(Plan { block: site.block, edges, moves: vec![found] });
            }
        }
    }
    plans
}

/// The move, if the address is uniform on every edge into the block, and one of them leaves a loop.
fn find(function: &Function, facts: &Facts, site: &Site) -> Option<Move> {
    let (cfg, edges) = (&facts.cfg, facts.cfg.incoming(site.block));
    let leaves_loop =
        |edge: &Incoming| cfg.innermost_loop(edge.from).is_some_and(|id| !cfg.loop_contains(id, site.block));
    if edges.len() > MOST_EDGES || !edges.iter().any(leaves_loop) || cfg.loop_headed_by(site.block).is_some() {
        return None;
    }
    let is_given = |value| facts.defining_block(value) != Some(site.block);
    let recipe = |value| {
        let mut writer = Writer::new(function, facts, &is_given);
        let params = function[site.block].params.iter().enumerate();
        params.for_each(|(index, &param)| writer.define(param, Operand::Input(index)));
        writer.finish(value)
    };
    let (index, operand) = (recipe(site.index)?, recipe(function[site.atomic].args[1])?);
    is_uniform_on_edges(function, facts, site.block, &index).then_some(Move { site: *site, index, operand })
}

fn is_uniform_on_edges(function: &Function, facts: &Facts, block: Block, recipe: &Recipe) -> bool {
    let is_uniform = |edge: Incoming, source| {
        let value = match source {
            Operand::Given(value) => value,
            Operand::Input(index) => edge.arg(function, index),
            Operand::Step(_) => return true,
        };
        facts.uniformity.of_use(value, edge.from) != Level::Divergent
    };
    !recipe.ops().any(|op| matches!(op, Op::Builtin(Builtin::LocalId(_) | Builtin::LaneId)))
        && facts.cfg.incoming(block).iter().all(|&edge| recipe.sources().all(|source| is_uniform(edge, source)))
}

fn check(
    function: &Function,
    facts: &Facts,
    machine: &Machine,
    Move { site, operand, .. }: &Move,
) -> Result<(), Reason> {
    let cfg = &facts.cfg;
    // A lane that leaves early overtakes all that the others do between the earliest exit and the atomic.
    let starts = cfg.incoming(site.block).iter().map(|edge| {
        let left = cfg.loops_around(edge.from).take_while(|&id| !cfg.loop_contains(id, site.block)).last();
        left.map_or(Place::end_of(function, cfg.position(edge.from)), |id| Place::start_of(cfg.loop_span(id).start))
    });
    let stop =
        facts.obstacles(function).first(function, facts, site, Index::Varying, starts.min().unwrap_or(site.place));
    if let Some(stop) = stop.filter(|stop| stop.place < site.place) {
        return Err(stop.reason());
    }
    let costs = machine.costs;
    let words = function[site.atomic].ty.bits() / 32;
    let reduction = if is_uniform_on_edges(function, facts, site.block, operand) { 0 } else { costs.reduction * words };
    let merge = (ELECTION_COST + reduction) * if site.is_used { 3 } else { 2 } / 2;
    let contended = if site.is_global(function) { costs.contended_global } else { costs.contended_shared };
    let pays = LIKELY_DEPARTURES * merge < (machine.wave_size - LIKELY_DEPARTURES) * contended;
    pays.ok_or(Reason::DoesNotPay)
}

fn apply(function: &mut Function, context: &mut Context<'_>, plans: &[Plan]) {
    // The new blocks that follow each block, and the latch that then comes after those.
    let mut followers = Table::new(&function.blocks, (SmallVec::<Block, 2>::new(), None));
    let mut results = Vec::new();
    for plan in plans {
        for &(edge, is_latch) in &plan.edges {
            followers[edge.from].0.push(copy_to_edge(function, context, plan, edge));
            if is_latch {
                followers[edge.from].1 = Some(split(function, Incoming { index: 1 - edge.index, ..edge }));
            }
        }
        for Move { site, .. } in &plan.moves {
            let (ty, origin) = (function[site.atomic].ty, function[site.atomic].origin);
            results.push((site.atomic, site.is_used.then(|| function.add_block_param(plan.block, ty, origin))));
        }
    }
    for block in std::mem::take(&mut function.layout) {
        let (exits, latch) = &followers[block];
        function.layout.extend([block].iter().chain(exits).chain(latch));
    }
    edit_each(function, results, |_, _, param| param.map_or(Rewrite::Remove, Rewrite::Replace));
}

/// Gives the block that now lies on the edge.
fn copy_to_edge(function: &mut Function, context: &mut Context<'_>, plan: &Plan, edge: Incoming) -> Block {
    let inputs = edge.edge(function).args.clone();
    let block = split(function, edge);
    for Move { site, index, operand } in &plan.moves {
        let origin = function[site.atomic].origin;
        let mut b = Builder::new(function, block, origin);
        let args = [index.build(&mut b, &inputs), operand.build(&mut b, &inputs)];
        let atomic = b.atomic(site.op, site.memory, site.ordering, &args);
        context.replace(site.atomic, atomic);
        context.open(atomic);
        if site.is_used {
            Incoming { from: block, index: 0 }.edge_mut(function).args.push(atomic);
        }
    }
    block
}

/// Puts a new block on the edge, and leaves it out of the layout.
fn split(function: &mut Function, edge: Incoming) -> Block {
    let block = function.new_block();
    let onward = std::mem::replace(edge.edge_mut(function), Edge::new(block, &[]));
    (function[block].terminator, function[block].origin) = (Terminator::Jump(onward), function[edge.from].origin);
    block
}
