//! Turns private arrays whose indices are all constant into values: each element becomes an SSA variable.

use gk_ssa::{BinaryOp, Block, Builder, Cfg, Function, MemoryId, Op, Origin, Rewrite, Scalar, Space, Substitution};
use gk_ssa::{Table, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Changed, Options};

pub(crate) fn promote(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    if !function.memories.values().any(|memory| matches!(memory.space, Space::Private { .. })) {
        return Changed::Nothing;
    }
    let mut promoted = Table::new(&function.memories, None);
    for (_, inst) in function.instructions() {
        if let Some(memory) = function[inst].op.memory() {
            let is_private = matches!(function[memory].space, Space::Private { .. });
            *promoted[memory].get_or_insert(is_private) &= function.as_constant(function[inst].args[0]).is_some();
        }
    }
    let is_promoted = |memory| promoted[memory] == Some(true);
    if !function.memories.iter().any(|(memory, _)| is_promoted(memory)) {
        return Changed::Nothing;
    }
    promote_memories(function, cfg, is_promoted);
    Changed::Values
}

/// The memories must be private, and have constant indices alone.
pub(crate) fn promote_memories(function: &mut Function, cfg: &Cfg, is_promoted: impl Fn(MemoryId) -> bool) {
    if function.memories.iter().any(|(id, memory)| is_promoted(id) && is_narrow(memory.element)) {
        narrow_stored_values(function, &is_promoted);
    }
    let variables = Variables::find(function, is_promoted);
    let params = add_params(function, cfg, &variables);
    rename(function, cfg, &variables, &params);
}

fn is_narrow(element: Scalar) -> bool {
    element != Scalar::Bool && element.size() < 4
}

/// Makes each store's value what a load of the element would give.
fn narrow_stored_values(function: &mut Function, is_promoted: impl Fn(MemoryId) -> bool) {
    function.rewrite(|builder, inst| {
        if let Op::Store(memory) = builder.function[inst].op
            && is_promoted(memory)
        {
            let (value, element) = (builder.function[inst].args[1], builder.function[memory].element);
            builder.function[inst].args[1] = as_loaded(builder, value, element);
        }
        Rewrite::Keep
    });
}

fn as_loaded(builder: &mut Builder<'_>, value: Value, element: Scalar) -> Value {
    if !is_narrow(element) {
        return value;
    }
    let dropped = u64::from(32 - 8 * element.size());
    let raised = builder.binary_constant(BinaryOp::Shl, value, dropped);
    builder.binary_constant(if element.is_signed() { BinaryOp::AShr } else { BinaryOp::LShr }, raised, dropped)
}

#[derive(Clone, Copy)]
struct VariableId(u32);

struct Variable {
    ty: Type,
    origin: Origin,
    stored_in: SmallVec<Block, 4>,
}

struct Variables {
    all: Vec<Variable>,
    /// What each load and store accesses.
    accessed_by: Table<Value, Option<VariableId>>,
}

impl Variables {
    fn find(function: &Function, is_promoted: impl Fn(MemoryId) -> bool) -> Self {
        let mut variables = Variables { all: Vec::new(), accessed_by: Table::new(&function.values, None) };
        let mut ids = FxHashMap::default();
        for (block, inst) in function.instructions() {
            let data = &function[inst];
            let Some(memory) = data.op.memory().filter(|&memory| is_promoted(memory)) else { continue };
            let id = *ids.entry((memory, function.as_constant(data.args[0]))).or_insert_with(|| {
                let (ty, origin) = (function[memory].element.value_type(), function[memory].origin);
                variables.all.push(Variable { ty, origin, stored_in: SmallVec::new() });
                VariableId(variables.all.len() as u32 - 1)
            });
            variables.accessed_by[inst] = Some(id);
            if matches!(data.op, Op::Store(_)) {
                variables.all[id.0 as usize].stored_in.push(block);
            }
        }
        variables
    }
}

/// The parameters that each block has gained, in order.
type NewParams = Table<Block, Vec<(VariableId, Value)>>;

/// Gives a variable a parameter wherever two of its definitions meet: at their iterated dominance frontier.
fn add_params(function: &mut Function, cfg: &Cfg, variables: &Variables) -> NewParams {
    let mut frontiers = Table::new(&function.blocks, SmallVec::<Block, 2>::new());
    for &join in &function.layout {
        for edge in cfg.incoming(join) {
            let mut runner = Some(edge.from);
            while let Some(block) = runner.filter(|_| runner != cfg.immediate_dominator(join)) {
                if frontiers[block].last() == Some(&join) {
                    break;
                }
                frontiers[block].push(join);
                runner = cfg.immediate_dominator(block);
            }
        }
    }
    let mut params: NewParams = Table::new(&function.blocks, Vec::new());
    let mut defining = Vec::new();
    for (id, variable) in (0..).zip(&variables.all) {
        defining.extend_from_slice(&variable.stored_in);
        while let Some(block) = defining.pop() {
            for &join in &frontiers[block] {
                if params[join].last().is_none_or(|(last, _)| last.0 != id) {
                    params[join].push((VariableId(id), function.add_block_param(join, variable.ty, variable.origin)));
                    defining.push(join);
                }
            }
        }
    }
    params
}

/// Walks down the dominator tree, knowing each variable's value.
fn rename(function: &mut Function, cfg: &Cfg, variables: &Variables, params: &NewParams) {
    let mut children = Table::new(&function.blocks, SmallVec::<Block, 4>::new());
    for &block in &function.layout {
        if let Some(parent) = cfg.immediate_dominator(block) {
            children[parent].push(block);
        }
    }
    let mut current: Vec<Value> = variables.all.iter().map(|variable| function.undef(variable.ty)).collect();
    let mut overwritten: Vec<(VariableId, Value)> = Vec::new();
    let mut substitution = Substitution::new(function);
    let mut pending = vec![(function.entry(), 0)];
    while let Some((block, inherited)) = pending.pop() {
        overwritten.drain(inherited..).rev().for_each(|(id, value)| current[id.0 as usize] = value);
        for &(id, param) in &params[block] {
            overwritten.push((id, std::mem::replace(&mut current[id.0 as usize], param)));
        }
        let data = &mut function.blocks[block];
        data.insts.retain(|&inst| {
            let Some(id) = variables.accessed_by[inst] else { return true };
            let value = &mut current[id.0 as usize];
            match function.values[inst].args.get(1) {
                Some(&stored) => overwritten.push((id, std::mem::replace(value, stored))),
                None => substitution.replace(inst, *value),
            }
            false
        });
        for edge in data.terminator.edges_mut() {
            edge.args.extend(params[edge.target].iter().map(|(id, _)| current[id.0 as usize]));
        }
        pending.extend(children[block].iter().map(|&child| (child, overwritten.len())));
    }
    substitution.apply(function);
}
