//! Places where control flow meets, and the block parameters that they need.

use gk_hir::{List, NodeId};
use gk_ssa::{Block, Edge, Terminator, Type, Value};
use smallvec::SmallVec;

use crate::{Lowerer, Slot};

/// An index into the stack of open joins. The last one made is the first one entered.
#[derive(Clone, Copy, Default)]
pub(crate) struct JoinId(usize);

/// A block that is not laid out yet, and the edges that go to it so far.
pub(crate) struct Join {
    block: Option<Block>,
    /// The variables that may differ between the edges.
    variables: List,
    /// The node whose value the edges carry, and its type.
    result: Option<(NodeId, Type)>,
    /// Each is a block, and which of its edges.
    edges: SmallVec<(Block, u32), 2>,
    /// A row for each edge: the variables, then the result.
    rows: SmallVec<Slot, 6>,
}

impl Lowerer<'_> {
    /// The edges carry the value of `result`, if it is a scalar.
    pub(crate) fn new_join(&mut self, variables: List, result: Option<NodeId>) -> JoinId {
        let result = result.and_then(|id| Some((id, self.type_of(id)?)));
        self.joins.push(Join { block: None, variables, result, edges: SmallVec::new(), rows: SmallVec::new() });
        JoinId(self.joins.len() - 1)
    }

    /// Notes an edge from the current block. It gets its arguments when the join is entered.
    fn edge_to(&mut self, id: JoinId, from: (Block, u32), result: Option<Value>) -> Edge {
        let Join { variables, result: expected, .. } = self.joins[id.0];
        let variables = &self.frame.body[variables];
        for &variable in variables {
            let slot = *self.slot(variable);
            self.joins[id.0].rows.push(slot);
        }
        if let Some((_, ty)) = expected {
            let value = self.conform(result, ty);
            self.joins[id.0].rows.push(Slot::Value(value));
        }
        self.spend(gk_hir::Body::HEADER, variables.len());
        let join = &mut self.joins[id.0];
        join.edges.push(from);
        Edge::new(*join.block.get_or_insert_with(|| self.out.function.new_block()), &[])
    }

    pub(crate) fn jump(&mut self, at: NodeId, to: JoinId, result: Option<Value>) {
        if let Some(block) = self.block {
            let edge = self.edge_to(to, (block, 0), result);
            self.terminate(at, Terminator::Jump(edge));
        }
    }

    pub(crate) fn branch(&mut self, at: NodeId, condition: Value, if_true: JoinId, if_false: JoinId) {
        match (self.block, self.out.function.as_constant(condition)) {
            (Some(block), None) => {
                let edges = [self.edge_to(if_true, (block, 0), None), self.edge_to(if_false, (block, 1), None)];
                self.terminate(at, Terminator::Branch(condition, edges));
            }
            (_, known) => self.jump(at, if known == Some(0) { if_false } else { if_true }, None),
        }
    }

    /// Ends a loop's latch: goes back along `repeat` while the condition holds.
    pub(crate) fn branch_back(&mut self, at: NodeId, condition: Value, repeat: Edge, exit: JoinId) {
        if let Some(block) = self.block {
            let edges = [repeat, self.edge_to(exit, (block, 1), None)];
            self.terminate(at, Terminator::Branch(condition, edges));
        }
    }

    /// Goes to the newest join and enters it, in the same block if nothing else goes there. `None` if it is unreachable.
    pub(crate) fn fall_into(&mut self, id: JoinId, result: Option<Value>) -> Option<Option<Value>> {
        if self.joins[id.0].edges.is_empty() {
            self.joins.pop();
            return self.block.map(|_| result);
        }
        self.jump(self.joins[id.0].result.map_or(gk_hir::Body::HEADER, |result| result.0), id, result);
        self.enter(id)
    }

    /// Lays out the newest join and goes on there, with its result. `None` if it is unreachable.
    pub(crate) fn enter(&mut self, id: JoinId) -> Option<Option<Value>> {
        debug_assert!(id.0 + 1 == self.joins.len() && self.block.is_none());
        let join = self.joins.pop()?;
        let block = join.block.filter(|_| self.refusal.is_none())?;
        self.start(block);
        let variables = &self.frame.body[join.variables];
        for (column, &variable) in variables.iter().enumerate() {
            *self.slot(variable) = self.merge_column(&join, block, column, variable);
        }
        match join.result.map(|(node, _)| self.merge_column(&join, block, variables.len(), node)) {
            Some(Slot::Value(value)) => Some(Some(value)),
            _ => Some(None),
        }
    }

    fn merge_column(&mut self, join: &Join, block: Block, column: usize, node: NodeId) -> Slot {
        let first = join.rows[column];
        let slots = join.rows[column..].iter().copied().step_by(join.rows.len() / join.edges.len());
        if slots.clone().all(|slot| slot == first) {
            return first;
        }
        let (Slot::Value(first), false) = (first, slots.clone().any(|slot| slot == Slot::Unset)) else {
            return Slot::Unset;
        };
        let (origin, function) = (self.origin_of(node), &mut self.out.function);
        for (&(from, index), slot) in join.edges.iter().zip(slots) {
            if let Slot::Value(value) = slot {
                function[from].terminator.edges_mut()[index as usize].args.push(value);
            }
        }
        Slot::Value(function.add_block_param(block, function[first].ty, origin))
    }
}
