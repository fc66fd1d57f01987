//! The conditions under which a block runs.

use gk_ssa::{BinaryOp, Block, Cfg, Comparison, Function, Op, Terminator, UnaryOp, Value};
use smallvec::SmallVec;

const DOMINATORS_SEARCHED: usize = 16;
const MOST_GUARDS: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Guard {
    pub(crate) condition: Value,
    pub(crate) holds: bool,
}

impl Guard {
    /// The comparison that is known to hold, with its operands, both ways round.
    pub(crate) fn comparisons(self, function: &Function) -> Option<[(Comparison, Value, Value); 2]> {
        let data = &function[self.condition];
        let (Op::Compare(comparison), &[left, right]) = (data.op, data.args.as_slice()) else { return None };
        let known = if self.holds { comparison } else { comparison.negated()? };
        Some([(known, left, right), (known.swapped(), right, left)])
    }
}

/// The nearest ones, with their parts: both sides of a conjunction that holds, say.
pub(crate) fn guards(function: &Function, cfg: &Cfg, block: Block) -> impl Iterator<Item = Guard> {
    let mut dominators = std::iter::successors(Some(block), |&block| cfg.immediate_dominator(block))
        .take(DOMINATORS_SEARCHED)
        .filter_map(|dominator| match cfg.forward_incoming(dominator) {
            &[edge] => match function[edge.from].terminator {
                Terminator::Branch(condition, _) => Some(Guard { condition, holds: edge.index == 0 }),
                _ => None,
            },
            _ => None,
        });
    let mut parts = SmallVec::<Guard, 4>::new();
    let next = move || {
        let guard = parts.pop().or_else(|| dominators.next())?;
        let (data, holds) = (&function[guard.condition], guard.holds);
        match data.op {
            Op::Unary(UnaryOp::Not) => parts.push(Guard { condition: data.args[0], holds: !holds }),
            Op::Binary(op) if op == if holds { BinaryOp::And } else { BinaryOp::Or } => {
                parts.extend(data.args.iter().map(|&condition| Guard { condition, holds }));
            }
            _ => {}
        }
        Some(guard)
    };
    std::iter::from_fn(next).take(MOST_GUARDS)
}
