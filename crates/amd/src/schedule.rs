//! Orders each block's instructions so that loads issue early and other work fills the wait.
//!
//! It is list scheduling: of the instructions whose operands have arrived, the one with the longest path to the end goes
//! first. Once the values in flight fill a budget of registers, the original order takes over.

mod graph;

use self::graph::{Graph, Node, Nodes, members};
use crate::mir::{Instruction, Mir};

/// How many scalar registers may hold what has been loaded and not yet used: about half of them.
const SCALAR_BUDGET: u32 = 56;

/// `budget` is how many vector registers may hold values that a stretch of code has made and not yet used. Returns how
/// much of it was spent: any budget between the two gives the same order.
pub(crate) fn schedule(mir: &mut Mir, budget: u32) -> u32 {
    let mut blocks = std::mem::take(&mut mir.blocks);
    let mut graph = Graph::new(mir);
    let (mut order, mut spent) = (Vec::with_capacity(32), 0);
    for block in &mut blocks {
        let mut end = block.insts.len();
        while let Some(region) = graph.build_last_region(mir, &block.insts[..end]) {
            end = region.start;
            spent = spent.max(choose_order(&mut graph, budget, &mut order));
            permute(&mut block.insts[region], &mut order);
        }
    }
    mir.blocks = blocks;
    spent
}

fn choose_order(graph: &mut Graph, budget: u32, order: &mut Vec<u8>) -> u32 {
    let nodes = &mut graph.nodes[..];
    let mut ready =
        (0..nodes.len()).filter(|&index| nodes[index].after == 0).fold(0, |all: Nodes, index| all | 1 << index);
    let (mut done, mut using_flags, mut now, mut held): (Nodes, Nodes, _, _) = (0, 0, 0, 0);
    let (mut scalars_held, mut spent) = (0, 0);
    order.clear();
    while ready != 0 {
        let eligible = if using_flags == 0 { ready } else { ready & (using_flags | !graph.flag_writers) };
        let first = eligible.trailing_zeros() as usize;
        let fits = |node: &Node| {
            held + node.holds <= budget
                && (node.holds_scalars == 0 || scalars_held + node.holds_scalars <= SCALAR_BUDGET)
        };
        let affordable = members(eligible).filter(|&index| index == first || fits(&nodes[index]));
        let chosen =
            affordable.min_by_key(|&index| (nodes[index].earliest.max(now), !nodes[index].height)).unwrap_or(first);
        let node = nodes[chosen];
        order.push(chosen as u8);
        (done, ready) = (done | 1 << chosen, ready & !(1 << chosen));
        using_flags = (using_flags | node.opens) & !done;
        now = now.max(node.earliest);
        for user in members(node.users) {
            nodes[user].earliest = nodes[user].earliest.max(now + node.latency);
        }
        ready |= members(node.before)
            .filter(|&next| nodes[next].after & !done == 0)
            .fold(0, |all: Nodes, next| all | 1 << next);
        now += node.issue;
        (held, scalars_held) = (held + node.holds, scalars_held + node.holds_scalars);
        if chosen != first {
            spent = spent.max(held);
        }
        for used in members(node.uses).map(|used| &nodes[used]).filter(|used| used.users & !done == 0) {
            (held, scalars_held) = (held - used.holds, scalars_held - used.holds_scalars);
        }
    }
    spent
}

/// Moves `insts[order[n]]` to place `n`.
fn permute(insts: &mut [Instruction], order: &mut [u8]) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = usize::from(std::mem::replace(&mut order[place], place as u8));
            if source == start || source == place {
                break;
            }
            insts.swap(place, source);
            place = source;
        }
    }
}
