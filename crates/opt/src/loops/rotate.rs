//! Moves a loop's test from its top to its bottom, which saves a jump in every iteration and makes the body sure to
//! run once the loop is entered.
//!
//! The header's code is copied to the end of the preheader and of the latch, where the same lanes run it as before.
//! Its values become parameters of the header, so their uses in the loop stay as they are.

use gk_ssa::{Args, Block, Cfg, Edge, Function, LoopId, Op, Terminator, Type};

use super::close::close;
use super::copy::{Arrival, Copier};
use super::{insert_blocks, preheader};
use crate::{Changed, Options, cost};

const MAX_HEADER_COST: u32 = 32;

pub(crate) fn run(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    let plans: Vec<_> = cfg.loops.iter().filter_map(|(id, _)| Some((id, staying_edge(function, cfg, id)?))).collect();
    if plans.is_empty() {
        return Changed::Nothing;
    }
    let header_span = |id| cfg.loop_span(id).start..cfg.loop_span(id).start + 1;
    close(function, cfg, plans.iter().map(|&(id, _)| (id, header_span(id))));
    let mut copier = Copier::new(function, cfg);
    let additions = plans
        .into_iter()
        .map(|(id, staying)| (cfg.position(cfg.loops[id].header), rotate(&mut copier, cfg, id, staying)))
        .collect();
    insert_blocks(function, additions)
}

/// Which of the header's edges stays in the loop, if the loop is worth rotating.
fn staying_edge(function: &Function, cfg: &Cfg, id: LoopId) -> Option<usize> {
    let (header, latch) = (cfg.loops[id].header, cfg.loops[id].latch);
    let (Terminator::Branch(_, edges), Terminator::Jump(_)) =
        (&function[header].terminator, &function[latch].terminator)
    else {
        return None;
    };
    let leaving = edges.iter().position(|edge| !cfg.loop_contains(id, edge.target))?;
    (cost::of_blocks(function, &[header]) <= MAX_HEADER_COST).then_some(1 - leaving)
}

/// Gives the loop's new preheader.
fn rotate(copier: &mut Copier<'_>, cfg: &Cfg, id: LoopId, staying: usize) -> Block {
    let (header, latch) = (cfg.loops[id].header, cfg.loops[id].latch);
    let function = &*copier.function;
    let guard = preheader(function, cfg, id);
    let results: Args =
        function[header].insts.iter().copied().filter(|&inst| function[inst].ty != Type::Void).collect();
    for block in [guard, latch] {
        let mut arrival = Arrival { block, args: copier.function[block].terminator.edges()[0].args.clone() };
        let mut terminator = copier.copy_block(header, &arrival);
        arrival.args.extend(results.iter().map(|&result| copier.copy_of(result)));
        terminator.edges_mut()[staying] = Edge { target: header, args: arrival.args };
        copier.function[block].terminator = terminator;
    }
    copier.forget(header);

    let function = &mut *copier.function;
    for &result in &results {
        (function[result].op, function[result].args) = (Op::BlockParam, Args::new());
    }
    let data = &mut function[header];
    data.params.extend(results);
    data.insts.clear();
    data.terminator = Terminator::Jump(data.terminator.edges()[staying].clone());

    let preheader = function.new_block();
    let entry = std::mem::replace(&mut function[guard].terminator.edges_mut()[staying], Edge::new(preheader, &[]));
    (function[preheader].terminator, function[preheader].origin) = (Terminator::Jump(entry), function[header].origin);
    preheader
}
