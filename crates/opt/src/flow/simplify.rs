//! Sends edges past empty blocks, then merges blocks that always run in a row.

use gk_ssa::{Block, Cfg, Edge, Function, Table, Terminator, Value};

use super::Editor;
use crate::{Changed, Options};

/// Past this many parameters, an empty block costs less than copying its edge.
const MAX_SKIPPED_PARAMS: usize = 32;

pub(crate) fn run(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    if function.layout.len() == 1 {
        return Changed::Nothing;
    }
    let skippable = find_skippable(function);
    let mut editor = Editor::new(function, cfg);
    // Backwards, so that a chain of empty blocks is walked once.
    for position in (0..editor.function.layout.len()).rev() {
        let block = editor.function.layout[position];
        if !editor.function[block].terminator.edges().iter().any(|edge| skippable[edge.target]) {
            continue;
        }
        // Skipping a way out may let the other edge skip the latch.
        for index in [0, 1, 0] {
            while editor.thread(block, index, &skippable) {}
        }
    }
    if editor.changed {
        editor.count_reachable_edges();
    }
    for position in 0..editor.function.layout.len() {
        let block = editor.function.layout[position];
        if editor.edge_counts[block] > 0 {
            editor.merge_successors(block);
        }
    }
    editor.finish()
}

/// The blocks that have no instructions, and whose parameters their own terminator alone uses.
fn find_skippable(function: &Function) -> Table<Block, bool> {
    let mut skippable = Table::new(&function.blocks, false);
    let mut uses = None;
    for &block in &function.layout {
        let data = &function[block];
        skippable[block] = data.insts.is_empty();
        if skippable[block] && !data.params.is_empty() {
            // Only counts of this block's own parameters are read, and no earlier terminator can have used those.
            let uses = uses.get_or_insert_with(|| function.use_counts());
            let total = |uses: &Table<Value, u32>| data.params.iter().map(|&param| uses[param]).sum::<u32>();
            data.terminator.operands().for_each(|operand| uses[operand] -= 1);
            skippable[block] = total(uses) == 0;
        }
    }
    skippable
}

impl Editor<'_> {
    /// Sends one of the block's edges to where its empty target would send it. Says whether it could.
    fn thread(&mut self, block: Block, index: usize, skippable: &Table<Block, bool>) -> bool {
        let edges = self.function[block].terminator.edges();
        let Some(edge) = edges.get(index).filter(|edge| skippable[edge.target]) else { return false };
        let skipped = edge.target;
        let Some(onward) = self.onward_edge(edge) else { return false };
        let is_allowed = match self.cfg.precedes(skipped, onward.target) {
            // A header keeps the one block that leads into its loop.
            true => self.cfg.loop_headed_by(onward.target).is_none(),
            false => self.can_join(block, skipped),
        };
        let rival = edges.get(1 - index).filter(|other| other.target == onward.target);
        if !is_allowed || rival.is_some_and(|rival| *rival != onward) {
            return false;
        }
        self.edge_counts[skipped] -= 1;
        if self.edge_counts[skipped] == 0 {
            self.function[skipped].terminator.edges().iter().for_each(|edge| self.edge_counts[edge.target] -= 1);
        }
        if rival.is_some() {
            self.function[block].terminator = Terminator::Jump(onward);
        } else {
            self.edge_counts[onward.target] += 1;
            self.function[block].terminator.edges_mut()[index] = onward;
        }
        self.changed = true;
        true
    }

    /// Where lanes that take the edge leave its empty target, if that is known.
    fn onward_edge(&self, edge: &Edge) -> Option<Edge> {
        let data = &self.function[edge.target];
        if self.cfg.loop_headed_by(edge.target).is_some() || data.params.len() > MAX_SKIPPED_PARAMS {
            return None;
        }
        let passed = |value| data.params.iter().position(|&param| param == value).map_or(value, |at| edge.args[at]);
        let onward = match &data.terminator {
            Terminator::Jump(onward) => onward,
            Terminator::Branch(condition, edges) => {
                &edges[usize::from(self.function.as_constant(passed(*condition))? == 0)]
            }
            Terminator::Switch(..) | Terminator::Return => return None,
        };
        Some(Edge { target: onward.target, args: onward.args.iter().map(|&arg| passed(arg)).collect() })
    }

    fn count_reachable_edges(&mut self) {
        self.function.layout[1..].iter().for_each(|&block| self.edge_counts[block] = 0);
        for &block in &self.function.layout {
            if self.edge_counts[block] > 0 {
                self.function[block].terminator.edges().iter().for_each(|edge| self.edge_counts[edge.target] += 1);
            }
        }
    }
}
