//! Gives each value a row of lanes. Values that are never live together share one, so that the memory a wave takes
//! follows the function's live values and not its length. A copy shares the row of its original.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gk_ssa::{Block, Cfg, Function, Op, Table, Value};

pub(crate) struct Slots {
    /// `None` for a value that nothing uses.
    rows: Table<Value, Option<u32>>,
    pub(crate) count: usize,
    /// The constants and parameters, which keep their rows throughout.
    pub(crate) floating: Vec<Value>,
}

/// Points in the layout, both included.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

impl Slots {
    pub(crate) fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut originals = Table::new(&function.values, None);
        for (_, inst) in function.instructions().filter(|&(_, inst)| function[inst].op == Op::Copy) {
            let copied = function[inst].args[0];
            originals[inst] = originals[copied].or(Some(copied));
        }
        let original = |value| originals[value].unwrap_or(value);
        let mut spans = live_spans(function, cfg, original);
        spans.sort_by_key(|(_, span)| span.start);
        let mut slots = Slots { rows: Table::new(&function.values, None), count: 0, floating: Vec::new() };
        let mut taken: BinaryHeap<Reverse<(u32, u32)>> = BinaryHeap::new();
        for (value, span) in spans {
            let free = taken.peek().is_some_and(|Reverse((end, _))| *end < span.start);
            let row = free.then(|| taken.pop()).flatten().map_or(slots.count as u32, |Reverse((_, row))| row);
            slots.count = slots.count.max(row as usize + 1);
            taken.push(Reverse((span.end, row)));
            slots.rows[value] = Some(row);
            if function[value].op.is_floating() {
                slots.floating.push(value);
            }
        }
        function.instructions().for_each(|(_, inst)| slots.rows[inst] = slots.rows[original(inst)]);
        slots
    }

    pub(crate) fn row(&self, value: Value) -> Option<usize> {
        self.rows[value].map(|row| row as usize)
    }
}

/// For each original in use, a span outside which no lane needs it.
fn live_spans(function: &Function, cfg: &Cfg, original: impl Fn(Value) -> Value) -> Vec<(Value, Span)> {
    let mut block_ends = Table::new(&function.blocks, 0);
    let mut writes = Table::new(&function.values, Span { start: 0, end: u32::MAX });
    let mut homes = Table::new(&function.values, function.entry());
    let mut point = 0;
    for &block in &function.layout {
        for &inst in &function[block].insts {
            point += 1;
            (writes[inst], homes[inst]) = (Span { start: point, end: point }, block);
        }
        point += 1;
        block_ends[block] = point;
    }
    for &block in &function.layout {
        if let (Some(first), Some(last)) = (cfg.incoming(block).first(), cfg.incoming(block).last()) {
            for &param in &function[block].params {
                writes[param] = Span { start: block_ends[first.from], end: block_ends[last.from] };
                homes[param] = block;
            }
        }
    }

    let mut last_uses = Table::new(&function.values, None);
    let mut note_use = |value: Value, block: Block, point: u32| {
        let value = original(value);
        let repeating = cfg.loops_around(block).take_while(|&id| !cfg.loop_contains(id, homes[value])).last();
        let end = repeating.map_or(point, |id| block_ends[cfg.loops[id].latch]);
        last_uses[value] = last_uses[value].max(Some(end));
    };
    for (block, inst) in function.instructions() {
        function[inst].args.iter().for_each(|&arg| note_use(arg, block, writes[inst].start));
    }
    for &block in &function.layout {
        function[block].terminator.operands().for_each(|operand| note_use(operand, block, block_ends[block]));
    }
    let span = |value| Some((value, Span { end: writes[value].end.max(last_uses[value]?), ..writes[value] }));
    function.values.iter().filter_map(|(value, _)| span(value)).collect()
}
