//! Passes that reshape branches, and the edits that they share.

mod convert_ifs;
mod simplify;

use gk_ssa::{Block, Cfg, Function, Substitution, Table, Terminator};

use crate::Changed;
pub(crate) use convert_ifs::run as convert_ifs;
pub(crate) use simplify::run as simplify;

/// A function whose blocks are being removed. Those that remain keep their positions and loops, so `cfg` still gives
/// those, but not their edges.
struct Editor<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    /// Zero for a block that is gone. The entry has one.
    edge_counts: Table<Block, u32>,
    substitution: Option<Substitution>,
    changed: bool,
}

impl<'a> Editor<'a> {
    fn new(function: &'a mut Function, cfg: &'a Cfg) -> Self {
        let mut edge_counts = Table::new(&function.blocks, 0);
        function.layout.iter().for_each(|&block| edge_counts[block] = cfg.incoming(block).len() as u32);
        edge_counts[function.entry()] = 1;
        Editor { function, cfg, edge_counts, substitution: None, changed: false }
    }

    /// Whether the block is a latch or returns, so that it has to stay after the blocks before it.
    fn must_stay_last(&self, block: Block) -> bool {
        let edges = self.function[block].terminator.edges();
        edges.last().is_none() || edges.iter().any(|edge| !self.cfg.precedes(block, edge.target))
    }

    /// Whether `block`, which `predecessor` leads to, can become part of it and still run with the same lanes.
    fn can_join(&self, predecessor: Block, block: Block) -> bool {
        let is_next = || {
            let between = &self.function.layout[self.cfg.position(predecessor) + 1..self.cfg.position(block)];
            between.iter().all(|&other| self.edge_counts[other] == 0)
        };
        self.edge_counts[block] == 1
            && self.cfg.innermost_loop(block) == self.cfg.innermost_loop(predecessor)
            && (!self.must_stay_last(block) || is_next())
    }

    /// Moves the instructions of `block` to the end of `predecessor`, removes it, and gives its terminator.
    fn absorb(&mut self, predecessor: Block, block: Block) -> Terminator {
        let mut insts = std::mem::take(&mut self.function[block].insts);
        self.function[predecessor].insts.append(&mut insts);
        self.edge_counts[block] = 0;
        self.changed = true;
        std::mem::replace(&mut self.function[block].terminator, Terminator::Return)
    }

    /// Merges into the block all that always runs straight after it.
    fn merge_successors(&mut self, block: Block) {
        while let Terminator::Jump(edge) = &self.function[block].terminator
            && self.can_join(block, edge.target)
        {
            let next = edge.target;
            for (&param, &arg) in self.function[next].params.iter().zip(&edge.args) {
                let substitution = self.substitution.get_or_insert_with(|| Substitution::new(self.function));
                substitution.replace(param, arg);
            }
            self.function[block].terminator = self.absorb(block, next);
            self.function[block].origin = self.function[next].origin;
        }
    }

    fn finish(self) -> Changed {
        self.function.layout.retain(|&block| self.edge_counts[block] > 0);
        if let Some(substitution) = self.substitution {
            substitution.apply(self.function);
        }
        Changed::Graph.when(self.changed)
    }
}
