//! Before a value in a loop gets copies, its uses after the loop must be able to choose between them. So each is given
//! a block parameter, on the first block after the loop that it is sure to pass.

use std::ops::Range;

use gk_ssa::{Block, Cfg, Function, LoopId, Table, Terminator, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Closes what the blocks at these positions define, with respect to the loop given with them. Operands in later
/// loops change too, so what was read from those is stale.
pub(super) fn close(function: &mut Function, cfg: &Cfg, spans: impl Iterator<Item = (LoopId, Range<usize>)>) {
    let mut closer = Closer {
        cfg,
        owners: Table::new(&function.values, None),
        gates: Table::new(&cfg.loops, SmallVec::new()),
        params: FxHashMap::default(),
        added: Vec::new(),
    };
    for (id, span) in spans {
        for data in function.layout[span].iter().map(|&block| &function[block]) {
            data.params.iter().chain(&data.insts).for_each(|&value| closer.owners[value] = Some(id));
        }
    }
    for &block in &function.layout[1..] {
        let dominator = cfg.immediate_dominator(block).expect("only the entry has none");
        for id in cfg.loops_around(dominator).take_while(|&id| !cfg.loop_contains(id, block)) {
            closer.gates[id].push(block);
        }
    }
    for position in 0..function.layout.len() {
        closer.rewrite_uses(function, function.layout[position]);
    }
    // In the order of the parameters. Passing one may call for more.
    let mut done = 0;
    while let Some(&(gate, value)) = closer.added.get(done) {
        for incoming in cfg.incoming(gate) {
            let arg = closer.seen_from(function, value, incoming.from);
            incoming.edge_mut(function).args.push(arg);
        }
        done += 1;
    }
}

struct Closer<'a> {
    cfg: &'a Cfg,
    owners: Table<Value, Option<LoopId>>,
    /// The blocks outside each loop whose immediate dominator is inside it.
    gates: Table<LoopId, SmallVec<Block, 2>>,
    params: FxHashMap<(Block, Value), Value>,
    added: Vec<(Block, Value)>,
}

impl Closer<'_> {
    fn rewrite_uses(&mut self, function: &mut Function, block: Block) {
        for position in 0..function[block].insts.len() {
            let inst = function[block].insts[position];
            for index in 0..function[inst].args.len() {
                function[inst].args[index] = self.seen_from(function, function[inst].args[index], block);
            }
        }
        let mut terminator = std::mem::replace(&mut function[block].terminator, Terminator::Return);
        terminator.map_operands(|value| self.seen_from(function, value, block));
        function[block].terminator = terminator;
    }

    #[inline]
    fn seen_from(&mut self, function: &mut Function, value: Value, user: Block) -> Value {
        match self.owners[value] {
            Some(id) if !self.cfg.loop_contains(id, user) => self.param_for(function, value, id, user),
            _ => value,
        }
    }

    fn param_for(&mut self, function: &mut Function, value: Value, id: LoopId, user: Block) -> Value {
        let gate = self.gates[id].iter().find(|&&gate| self.cfg.dominates(gate, user));
        let gate = *gate.expect("the value's block dominates its user");
        *self.params.entry((gate, value)).or_insert_with(|| {
            self.added.push((gate, value));
            function.add_block_param(gate, function[value].ty, function[value].origin)
        })
    }
}
