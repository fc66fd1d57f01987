//! Passes over loops. All but `add_preheaders` expect each loop to have a *preheader*: a block just before its header
//! that ends in a jump there, and is the only way in.

mod close;
mod copy;
mod count_bits;
mod counter;
mod elements;
mod hoist;
mod rotate;
mod strength;
mod unroll_fully;
mod unroll_partly;
mod unswitch;

use std::cell::OnceCell;

use gk_divergence::{Level, Uniformity};
use gk_ssa::{Args, Block, Cfg, Edge, Function, LoopId, Table, Terminator, Value};

use crate::{Changed, Options};
pub(crate) use count_bits::run as count_bits;
pub(crate) use elements::run as promote_elements;
pub(crate) use hoist::run as hoist;
pub(crate) use rotate::run as rotate;
pub(crate) use strength::run as reduce_strength;
pub(crate) use unroll_fully::{for_atomics as unroll_for_atomics, run as unroll_fully};
pub(crate) use unroll_partly::run as unroll_partly;
pub(crate) use unswitch::run as unswitch;

pub(crate) fn add_preheaders(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    let mut additions = Vec::new();
    for header in cfg.loops.values().map(|data| data.header) {
        let entries = cfg.forward_incoming(header);
        if let [only] = entries
            && cfg.position(only.from) + 1 == cfg.position(header)
            && matches!(function[only.from].terminator, Terminator::Jump(_))
        {
            continue;
        }
        let preheader = block_like(function, header);
        function[preheader].terminator = Terminator::Jump(Edge::new(header, &function[preheader].params));
        entries.iter().for_each(|entry| entry.edge_mut(function).target = preheader);
        additions.push((cfg.position(header), preheader));
    }
    insert_blocks(function, additions)
}

/// Analyses that run only if a pass gets as far as asking.
struct Survey<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    wave_size: u32,
    homes: OnceCell<Table<Value, Option<Block>>>,
    uniformity: OnceCell<Uniformity>,
}

impl<'a> Survey<'a> {
    fn new(function: &'a Function, cfg: &'a Cfg, options: &Options) -> Self {
        Survey {
            function,
            cfg,
            wave_size: options.machine.wave_size,
            homes: OnceCell::new(),
            uniformity: OnceCell::new(),
        }
    }

    fn is_invariant(&self, value: Value, id: LoopId) -> bool {
        let home = || self.homes.get_or_init(|| self.function.defining_blocks())[value];
        self.function[value].op.is_floating() || home().is_none_or(|home| !self.cfg.loop_contains(id, home))
    }

    fn level(&self, value: Value, user: Block) -> Level {
        let analyze = || gk_divergence::analyze_with(self.function, self.cfg, self.wave_size);
        self.uniformity.get_or_init(analyze).of_use(value, user)
    }
}

fn preheader(function: &Function, cfg: &Cfg, id: LoopId) -> Block {
    function.layout[cfg.position(cfg.loops[id].header) - 1]
}

/// The arguments with which the loop is entered.
fn initial_args<'f>(function: &'f Function, cfg: &Cfg, id: LoopId) -> &'f Args {
    &cfg.incoming(cfg.loops[id].header)[0].edge(function).args
}

/// The arguments with which the loop goes round again.
fn next_args<'f>(function: &'f Function, cfg: &Cfg, id: LoopId) -> &'f Args {
    &cfg.incoming(cfg.loops[id].header)[1].edge(function).args
}

fn blocks<'f>(function: &'f Function, cfg: &Cfg, id: LoopId) -> &'f [Block] {
    &function.layout[cfg.loop_span(id)]
}

fn instructions<'f>(function: &'f Function, cfg: &Cfg, id: LoopId) -> impl Iterator<Item = Value> + use<'f> {
    blocks(function, cfg, id).iter().flat_map(|&block| function[block].insts.iter().copied())
}

/// The loops with no loop inside them.
fn innermost(cfg: &Cfg) -> impl Iterator<Item = LoopId> {
    let successors = cfg.loops.values().skip(1).map(|next| next.parent).chain([None]);
    cfg.loops.iter().zip(successors).filter(|&((id, _), next_parent)| next_parent != Some(id)).map(|((id, _), _)| id)
}

/// Whether every edge out of the loop starts at `exit`.
fn is_left_only_at(function: &Function, cfg: &Cfg, id: LoopId, exit: Block) -> bool {
    let stays = |block: Block| function[block].terminator.edges().iter().all(|edge| cfg.loop_contains(id, edge.target));
    blocks(function, cfg, id).iter().all(|&block| stays(block) != (block == exit))
}

/// A new, empty block with parameters of the same types as `model`'s.
fn block_like(function: &mut Function, model: Block) -> Block {
    let block = function.new_block();
    function[block].origin = function[model].origin;
    for index in 0..function[model].params.len() {
        let param = &function[function[model].params[index]];
        function.add_block_param(block, param.ty, param.origin);
    }
    block
}

/// Puts each block before the one that has its position now.
fn insert_blocks(function: &mut Function, mut additions: Vec<(usize, Block)>) -> Changed {
    if additions.is_empty() {
        return Changed::Nothing;
    }
    additions.extend(function.layout.drain(..).enumerate());
    additions.sort_by_key(|&(position, _)| position);
    function.layout.extend(additions.into_iter().map(|(_, block)| block));
    Changed::Graph
}
