//! Keeps an element in a register while a loop updates it, as in `out[i] += a[k]`: one load before the loop and one
//! store after it.
//!
//! The loop must touch no other element of that memory, and never synchronize, so no other thread may look in between.
//! Each iteration must store, so that nothing is loaded or stored that would not have been.

use gk_ssa::{Block, Builder, Cfg, Edge, Function, LoopId, Memory, MemoryId, Op, Origin, Space, Table, Type, Value};
use rustc_hash::FxHashMap;

use super::{Survey, blocks, innermost, insert_blocks, is_left_only_at, preheader};
use crate::simplify::synchronizes;
use crate::{Changed, Options, arrays};

#[derive(Clone, Copy)]
struct Element {
    memory: MemoryId,
    index: Value,
    origin: Origin,
}

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let survey = Survey::new(function, cfg, options);
    let plans: Vec<_> = innermost(cfg)
        .map(|id| (id, find_elements(&survey, id)))
        .filter(|(_, elements)| !elements.is_empty())
        .collect();
    if plans.is_empty() {
        return Changed::Nothing;
    }
    let old_memories = Table::new(&function.memories, ());
    let additions = plans
        .into_iter()
        .map(|(id, elements)| (cfg.loop_span(id).end, redirect(function, cfg, id, &elements)))
        .collect();
    insert_blocks(function, additions);
    arrays::promote_memories(function, &Cfg::new(function), |memory| old_memories.get(memory).is_none());
    Changed::Graph
}

fn find_elements(survey: &Survey<'_>, id: LoopId) -> Vec<Element> {
    let Survey { function, cfg, .. } = *survey;
    let (sources, latch) = (blocks(function, cfg, id), cfg.loops[id].latch);
    let insts = || sources.iter().flat_map(|&block| function[block].insts.iter().map(move |&inst| (block, inst)));
    let mut elements = Vec::new();
    for (block, inst) in insts() {
        let data = &function[inst];
        match data.op {
            op if synchronizes(op) => return Vec::new(),
            Op::Store(memory) if cfg.dominates(block, latch) && survey.is_invariant(data.args[0], id) => {
                elements.push(Element { memory, index: data.args[0], origin: data.origin });
            }
            _ => {}
        }
    }
    if elements.is_empty() || !is_left_only_at(function, cfg, id, latch) {
        return Vec::new();
    }
    let mut only_indices: FxHashMap<_, _> = elements.iter().map(|element| (element.memory, element.index)).collect();
    for data in insts().map(|(_, inst)| &function[inst]) {
        if let Some(memory) = data.op.memory()
            && (matches!(data.op, Op::Atomic(..)) || only_indices.get(&memory) != Some(&data.args[0]))
        {
            only_indices.remove(&memory);
        }
    }
    elements.retain(|element| only_indices.remove(&element.memory).is_some());
    elements
}

/// Makes the loop use a private array in place of each element. Gives the new block on its way out.
fn redirect(function: &mut Function, cfg: &Cfg, id: LoopId, elements: &[Element]) -> Block {
    let (preheader, latch, exit) = (preheader(function, cfg, id), cfg.loops[id].latch, function.new_block());
    let zero = function.constant(Type::I32, 0);
    let mut stand_ins = FxHashMap::default();
    for &Element { memory, index, origin } in elements {
        let stand_in = function.memories.alloc(Memory { space: Space::Private { len: 1 }, ..function[memory].clone() });
        stand_ins.insert(memory, stand_in);
        let ty = function[memory].element.value_type();
        for (block, from, to) in
            [(preheader, (memory, index), (stand_in, zero)), (exit, (stand_in, zero), (memory, index))]
        {
            let mut builder = Builder::new(function, block, origin);
            let value = builder.append(Op::Load(from.0), ty, &[from.1]);
            builder.append(Op::Store(to.0), Type::Void, &[to.1, value]);
        }
    }
    for &inst in function.layout[cfg.loop_span(id)].iter().flat_map(|&block| &function.blocks[block].insts) {
        let data = &mut function.values[inst];
        if let Op::Load(memory) | Op::Store(memory) = &mut data.op
            && let Some(&stand_in) = stand_ins.get(memory)
        {
            (*memory, data.args[0]) = (stand_in, zero);
        }
    }
    let mut edges = function[latch].terminator.edges_mut().iter_mut();
    let leaving = edges.find(|edge| !cfg.loop_contains(id, edge.target)).expect("the loop is left at its latch");
    let onward = std::mem::replace(leaving, Edge::new(exit, &[]));
    let origin = function[latch].origin;
    Builder::new(function, exit, origin).jump(onward.target, &onward.args);
    exit
}
