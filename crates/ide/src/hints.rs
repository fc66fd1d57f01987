//! Inlay hints: where values, branches and loop exits diverge.

use gk_db::{Item, TextRange, TextSize, built};
use gk_hir::{Body, Node, NodeId};

use crate::Analysis;
use crate::verdicts::{Verdict, Verdicts, conditions};

const DIVERGENT: &str = "divergent";
const EXIT: &str = "divergent exit";
const TEMPORAL: &str = "divergent after loop";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hint {
    pub offset: TextSize,
    pub label: &'static str,
}

impl Analysis<'_> {
    /// In the order of the text.
    pub fn hints(self, range: TextRange) -> Vec<Hint> {
        let items: Vec<_> = self.items_in(range).collect();
        let verdicts = self.verdicts(&items);
        let mut hints = Vec::new();
        for item in items {
            let (built, start) = (built(self.db, item), self.db.start(item));
            let mut add = |node, label| hints.push(Hint { offset: start + built.source_map[node].end(), label });
            built.body.nodes.iter().for_each(|(id, _)| node_hints(&verdicts, item, &built.body, id, &mut add));
        }
        hints.retain(|hint| range.contains_inclusive(hint.offset));
        // Where two meet, the longer label says all that the shorter does.
        hints.sort_by_key(|hint| (hint.offset, std::cmp::Reverse(hint.label.len())));
        hints.dedup_by_key(|hint| hint.offset);
        hints
    }
}

fn node_hints(verdicts: &Verdicts, item: Item, body: &Body, id: NodeId, add: &mut impl FnMut(NodeId, &'static str)) {
    let diverges = |verdict: Option<Verdict>| verdict.is_some_and(|verdict| verdict.is_divergent());
    let value = |id| verdicts.of_value(item, id);
    match body[id] {
        Node::Binding(_) if diverges(value(id)) => add(id, DIVERGENT),
        Node::Local(_) if value(id).is_some_and(|verdict| verdict.is_temporal) => add(id, TEMPORAL),
        Node::Assign { place, .. } => {
            if matches!(body[place], Node::Local(binding) if diverges(value(place)) && !diverges(value(binding))) {
                add(place, DIVERGENT);
            }
        }
        Node::Break { .. } | Node::Continue { .. } | Node::Return(_) if diverges(verdicts.of_exit(item, id)) => {
            add(id, EXIT)
        }
        node => {
            for condition in
                conditions(body, id).into_iter().filter(|&it| diverges(verdicts.of_condition(item, body, it)))
            {
                match node {
                    Node::For(for_loop) => add(for_loop.step.unwrap_or(condition), EXIT),
                    Node::Loop { .. } => add(condition, EXIT),
                    _ => add(condition, DIVERGENT),
                }
            }
        }
    }
}
