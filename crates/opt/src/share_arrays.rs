//! Moves the private arrays that did not become values to shared memory, for as long as that costs no occupancy. AMD's
//! scratch memory is as far away as a buffer.

use gk_ssa::{BinaryOp, Builder, Cfg, Function, MemoryId, Op, Rewrite, Space, Table, Type, UnaryOp};

use crate::{Changed, Expansion, Options, cost};

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let has_arrays = function.memories.values().any(|memory| matches!(memory.space, Space::Private { .. }));
    if options.expand != Expansion::Amd || !has_arrays {
        return Changed::Nothing;
    }
    let threads: u32 = function.group_size.expect("a kernel that is compiled has a shape").iter().product();
    let (mut spare, mut moved) = (options.machine.spare_shared_bytes(function), Vec::new());
    for (id, len) in busiest_arrays(function, cfg) {
        let bytes = u64::from(len) * u64::from(threads * function[id].element.size());
        if bytes <= spare.into() {
            spare -= bytes as u32;
            function[id].space = Space::Shared { len: len * threads };
            moved.push(id);
        }
    }
    if moved.is_empty() {
        return Changed::Nothing;
    }
    moved.sort_unstable();
    let (entry, origin) = (function.entry(), function[moved[0]].origin);
    let rest = std::mem::take(&mut function[entry].insts);
    let thread = Builder::new(function, entry, origin).thread_number();
    function[entry].insts.extend(rest);
    function.rewrite(|builder, inst| {
        if builder.function[inst].op.memory().is_some_and(|memory| moved.binary_search(&memory).is_ok()) {
            let index = builder.function[inst].args[0];
            let is_wide = builder.function[index].ty == Type::I64;
            let index = if is_wide { builder.unary(UnaryOp::Narrow, Type::I32, index) } else { index };
            // Neighbouring threads' elements lie side by side, so a wave meets no conflict of banks.
            let row = builder.binary_constant(BinaryOp::Mul, index, threads.into());
            builder.function[inst].args[0] = builder.binary(BinaryOp::Add, row, thread);
        }
        Rewrite::Keep
    });
    Changed::Values
}

/// With their lengths. An array that is only ever given constants is left out, since it may become a table.
fn busiest_arrays(function: &Function, cfg: &Cfg) -> Vec<(MemoryId, u32)> {
    let (mut loads, mut varies) = (Table::new(&function.memories, 0u64), Table::new(&function.memories, false));
    for (block, inst) in function.instructions() {
        match function[inst].op {
            Op::Load(memory) => loads[memory] += cost::frequency(cfg, block),
            Op::Store(memory) => {
                varies[memory] |= function[inst].args.iter().any(|&it| function.as_constant(it).is_none())
            }
            _ => {}
        }
    }
    let candidates = function.memories.iter().filter_map(|(id, memory)| match memory.space {
        Space::Private { len } if varies[id] && loads[id] > 0 => Some((id, len)),
        _ => None,
    });
    let mut arrays: Vec<_> = candidates.collect();
    arrays.sort_by_key(|&(id, _)| std::cmp::Reverse(loads[id]));
    arrays
}
