//! Block parameters that always equal some other value.

use gk_ssa::{Block, Incoming, Value};
use smallvec::SmallVec;

use super::{Simplifier, may_take};

/// How many earlier parameters each is compared with.
const TWIN_SEARCH_WIDTH: usize = 8;

impl Simplifier<'_> {
    /// Runs at the start of a block, and for a header again once its latch is known. Says whether it found any.
    pub(super) fn replace_redundant_params(&mut self, block: Block) -> bool {
        let is_live = |edge: &Incoming| {
            let is_visited = self.cfg.precedes(edge.from, self.block) || self.cfg.precedes(block, self.block);
            (!is_visited || self.reachable[edge.from]) && may_take(self.function, edge.from, edge.index as usize)
        };
        let edges: SmallVec<Incoming, 4> = self.cfg.incoming(block).iter().copied().filter(is_live).collect();
        let mut found = false;
        for index in 0..self.function[block].params.len() {
            let param = self.function[block].params[index];
            if self.places[param].is_replaced_param {
                continue;
            }
            if let Some(value) = self.only_argument(param, index, &edges).or_else(|| self.twin(block, index, &edges)) {
                self.substitution.replace(param, value);
                self.places[param].is_replaced_param = true;
                found = true;
            }
        }
        found
    }

    fn argument(&mut self, edge: Incoming, index: usize) -> Value {
        self.substitution.resolve(edge.arg(self.function, index))
    }

    fn only_argument(&mut self, param: Value, index: usize, edges: &[Incoming]) -> Option<Value> {
        let first = self.argument(edges[0], index);
        edges[1..].iter().all(|&edge| [first, param].contains(&self.argument(edge, index))).then_some(first)
    }

    /// An earlier parameter that gets the same argument on every edge.
    fn twin(&mut self, block: Block, index: usize, edges: &[Incoming]) -> Option<Value> {
        let twin = (index.saturating_sub(TWIN_SEARCH_WIDTH)..index)
            .find(|&other| edges.iter().all(|&edge| self.argument(edge, other) == self.argument(edge, index)))?;
        Some(self.function[block].params[twin])
    }
}
