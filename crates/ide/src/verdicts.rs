//! The uniformity of the nodes of the source. A node of a `fn` gets the worst verdict among all the calls.

use gk_db::{Item, ItemKind, Label, divergence, lowered, temporal_divergence, uniformity};
use gk_divergence::{Explainer, Level};
use gk_hir::{Body, Node, NodeId};
use gk_ssa::{Block, Cfg, Origin, Terminator, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Analysis;

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub level: Level,
    /// Uniform in the loop that computes it, and divergent only here, after the loop.
    pub is_temporal: bool,
    kernel: Item,
    subject: Subject,
}

#[derive(Clone, Copy)]
enum Subject {
    Value(Value),
    Use(Value, Block),
    Branch(Block),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Value,
    /// The node decides a branch, or is a jump that leaves a loop.
    Control,
}

#[derive(Default)]
pub(crate) struct Verdicts(FxHashMap<(Item, NodeId, Role), Verdict>);

impl Verdict {
    pub(crate) fn is_divergent(&self) -> bool {
        self.level == Level::Divergent
    }
}

impl Verdicts {
    pub(crate) fn of_value(&self, item: Item, node: NodeId) -> Option<Verdict> {
        self.0.get(&(item, node, Role::Value)).copied()
    }

    /// Of a `break`, `continue` or `return` that takes some lanes out of a loop before others.
    pub(crate) fn of_exit(&self, item: Item, node: NodeId) -> Option<Verdict> {
        self.0.get(&(item, node, Role::Control)).copied()
    }

    /// The worst among the branches that a condition, a loop's bound or a scrutinee decides.
    pub(crate) fn of_condition(&self, item: Item, body: &Body, condition: NodeId) -> Option<Verdict> {
        let part = |operand| self.of_condition(item, body, operand);
        match body[condition] {
            Node::Not(operand) => part(operand),
            Node::Logical { operands, .. } => {
                body[operands].iter().rev().filter_map(|&operand| part(operand)).max_by_key(|verdict| verdict.level)
            }
            _ => self.of_exit(item, condition),
        }
    }

    fn add(&mut self, key: (Item, NodeId, Role), verdict: Verdict) {
        let worst = self.0.entry(key).or_insert(verdict);
        if verdict.level > worst.level {
            *worst = verdict;
        }
    }
}

impl Analysis<'_> {
    /// The kernels that are among the items, or that inline one of them.
    pub(crate) fn kernels_with(self, items: &[Item]) -> impl Iterator<Item = Item> {
        let db = self.db;
        let (kernels, functions): (Vec<Item>, Vec<Item>) =
            items.iter().partition(|&&item| gk_db::built(db, item).body.kind == ItemKind::Kernel);
        let names: FxHashSet<_> = functions.into_iter().map(|function| db.name(function)).collect();
        let candidates = if names.is_empty() { kernels.clone() } else { db.kernels(self.file) };
        let kernels: FxHashSet<_> = kernels.into_iter().collect();
        let inlines = move |kernel| lowered(db, kernel).origins.inlined().any(|name| names.contains(name));
        let mut size = 0;
        let is_affordable = move |&kernel: &Item| {
            size += lowered(db, kernel).size;
            size <= gk_db::MAX_FILE_CODE_SIZE
        };
        candidates.into_iter().take_while(is_affordable).filter(move |&it| kernels.contains(&it) || inlines(it))
    }

    pub(crate) fn verdicts(self, items: &[Item]) -> Verdicts {
        let mut verdicts = Verdicts::default();
        self.kernels_with(items).for_each(|kernel| self.add_verdicts(kernel, &mut verdicts));
        verdicts
    }

    fn add_verdicts(self, kernel: Item, verdicts: &mut Verdicts) {
        let db = self.db;
        let (lowered, divergence, temporal) =
            (lowered(db, kernel), divergence(db, kernel), temporal_divergence(db, kernel));
        let function = &lowered.function;
        let mut add = |origin: Origin, role, level, subject| {
            let is_temporal =
                matches!(subject, Subject::Use(value, block) if temporal.is_temporal(divergence, value, block));
            let (item, node) = db.site(kernel, origin);
            verdicts.add((item, node, role), Verdict { level, is_temporal, kernel, subject });
        };
        for read in &lowered.reads {
            let level = temporal.of_use(divergence, read.value, read.block);
            add(read.origin, Role::Value, level, Subject::Use(read.value, read.block));
        }
        let cfg = Cfg::new(function);
        for &block in &function.layout {
            let data = &function[block];
            for &value in data.params.iter().chain(&data.insts).filter(|&&value| function[value].ty != Type::Void) {
                add(function[value].origin, Role::Value, divergence.of_value(value), Subject::Value(value));
            }
            match &data.terminator {
                Terminator::Branch(..) => {
                    add(data.origin, Role::Control, divergence.of_branch(block), Subject::Branch(block))
                }
                Terminator::Jump(edge) if !temporal.of_exit(divergence, block, edge.target).is_uniform() => {
                    if let Some(branch) =
                        way_out(&cfg, block, edge.target).find(|&it| !divergence.of_branch(it).is_uniform())
                    {
                        add(data.origin, Role::Control, Level::Divergent, Subject::Branch(branch));
                    }
                }
                _ => {}
            }
        }
    }

    /// The chain of causes, back to the source of the divergence.
    pub(crate) fn causes(self, verdict: Verdict) -> Vec<Label> {
        let uniformity = uniformity(self.db, verdict.kernel);
        let mut explainer = Explainer::new(&lowered(self.db, verdict.kernel).function, &uniformity);
        let chain = match verdict.subject {
            Subject::Value(value) => explainer.value(value),
            Subject::Use(value, block) => explainer.use_in(value, block),
            Subject::Branch(block) => explainer.branch(block),
        };
        self.db.chain_labels(verdict.kernel, &chain)
    }
}

/// The blocks whose branches decide whether a lane takes an edge out of a loop: the edge's dominators, back to the
/// first that every iteration passes.
fn way_out(cfg: &Cfg, from: Block, to: Block) -> impl Iterator<Item = Block> {
    let left = cfg.loops_around(from).take_while(|&id| !cfg.loop_contains(id, to)).last();
    let is_on_every_iteration = move |block| left.is_none_or(|id| cfg.dominates(block, cfg.loops[id].latch));
    std::iter::successors(Some(from), move |&block| {
        cfg.immediate_dominator(block).filter(|_| !is_on_every_iteration(block))
    })
}

/// The expressions that decide where a control structure goes.
pub(crate) fn conditions(body: &Body, id: NodeId) -> Vec<NodeId> {
    match body[id] {
        Node::If { branches, .. } => body[branches].iter().copied().step_by(2).collect(),
        Node::Loop { condition, .. } | Node::Arm { guard: condition, .. } => condition.into_iter().collect(),
        Node::For(for_loop) => vec![for_loop.end],
        Node::Match { scrutinee, .. } => vec![scrutinee],
        _ => Vec::new(),
    }
}
