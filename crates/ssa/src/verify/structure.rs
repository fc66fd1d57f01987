//! The rules of [`Form::Structured`](crate::Form::Structured).

use super::{Result, fail};
use crate::graph::Graph;
use crate::{Function, Terminator};

/// `graph` numbers the blocks by their positions.
pub(super) fn check(function: &Function, graph: &Graph) -> Result {
    let predecessors = graph.reversed();
    // The header and latch of each loop around the current block, outermost first.
    let mut loops: Vec<(u32, u32)> = Vec::new();
    for (position, &block) in (0..).zip(&function.layout) {
        let problem = |message| fail(function[block].origin, Some(position), message);
        match &function[block].terminator {
            Terminator::Switch(..) => return problem("only a `free kernel` has `switch`"),
            Terminator::Branch(_, [a, b]) if a.target == b.target => return problem("both edges have one target"),
            Terminator::Return if position as usize + 1 < function.layout.len() => {
                return problem("in a structured kernel, only the last block returns");
            }
            _ => {}
        }
        let incoming = predecessors.of(position);
        let (forward, back) = incoming.split_at(incoming.partition_point(|&from| from < position));
        match (forward.first(), loops.last()) {
            (None, _) if position > 0 => return problem("no earlier block leads to this one"),
            (Some(&from), Some(&(header, _))) if from < header => {
                return problem("an edge enters a loop at this block, past its header: that needs a `free kernel`");
            }
            _ => {}
        }
        match (back, loops.last()) {
            ([], _) => {}
            (&[latch], Some(&(_, outer_latch))) if latch >= outer_latch => {
                return problem("the loop that this block heads does not end before the one around it");
            }
            (&[latch], _) => loops.push((position, latch)),
            _ => return problem("in a structured kernel, one edge at most leads back to a block"),
        }
        loops.pop_if(|&mut (_, latch)| latch == position);
    }
    Ok(())
}
