//! Runs short, pure arms of a branch unconditionally. A wave whose lanes disagree would run them anyway, and would
//! also pay for switching masks.

use gk_ssa::{BinaryOp, Block, Builder, Cfg, Edge, Function, Op, Terminator, Type, UnaryOp, Value};

use super::Editor;
use crate::{Changed, Options, cost};

const MAX_ARM_COST: u32 = 8;
/// For an arm of one instruction, such as a guarded float division.
const MAX_SINGLE_COST: u32 = 12;
const MAX_SELECTS: usize = 4;
/// For a chain of conditions, whose selects run though the branch stays.
const MAX_CHAIN_SELECTS: usize = 1;
/// For an arm whose sibling stays.
const MAX_LONE_ARM_COST: u32 = 2;
/// Each round converts one level of nesting.
const MAX_ROUNDS: u32 = 6;

pub(crate) fn run(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    if function.layout.len() == 1 {
        return Changed::Nothing;
    }
    let mut editor = Editor::new(function, cfg);
    for _ in 0..MAX_ROUNDS {
        if !editor.apply_everywhere(|editor, block| editor.convert_to_selects(block) || editor.merge_conditions(block))
        {
            break;
        }
    }
    editor.apply_everywhere(Editor::speculate_lone_arm);
    editor.finish()
}

/// A block that can run whatever its predecessor's condition says, but for a store at its end.
#[derive(Clone, Copy)]
struct Arm {
    block: Block,
    cost: u32,
    store: Option<Value>,
}

impl Editor<'_> {
    fn apply_everywhere(&mut self, rule: impl Fn(&mut Self, Block) -> bool) -> bool {
        let mut applied = false;
        for position in 0..self.function.layout.len() {
            let block = self.function.layout[position];
            while self.edge_counts[block] > 0 && rule(self, block) {
                self.merge_successors(block);
                applied = true;
            }
        }
        applied
    }

    fn arm(&self, predecessor: Block, block: Block) -> Option<Arm> {
        let data = &self.function[block];
        let store = data.insts.last().copied().filter(|&last| matches!(self.function[last].op, Op::Store(_)));
        let (mut cost, max_cost) = (0, if data.insts.len() == 1 { MAX_SINGLE_COST } else { MAX_ARM_COST });
        for &inst in &data.insts[..data.insts.len() - usize::from(store.is_some())] {
            cost += cost::of_instruction(self.function, inst);
            if !self.function[inst].op.is_pure() || cost > max_cost {
                return None;
            }
        }
        (data.params.is_empty() && self.can_join(predecessor, block)).then_some(Arm { block, cost, store })
    }

    /// The arm on one side of the block's branch, with the edge that it ends in.
    fn jumping_arm(&self, block: Block, side: usize) -> Option<(Arm, &Edge)> {
        let Terminator::Branch(_, edges) = &self.function[block].terminator else { return None };
        let Terminator::Jump(onward) = &self.function[edges[side].target].terminator else { return None };
        self.cfg.loop_headed_by(onward.target).is_none().then_some(())?;
        Some((self.arm(block, edges[side].target)?, onward))
    }

    /// Two arms that meet, or one that meets the other edge. If both end by storing to one memory, so does the result.
    fn convert_to_selects(&mut self, block: Block) -> bool {
        let Terminator::Branch(condition, edges) = &self.function[block].terminator else { return false };
        let (arms, ends) = match (self.jumping_arm(block, 0), self.jumping_arm(block, 1)) {
            (Some((a, a_end)), Some((b, b_end))) if a_end.target == b_end.target => {
                ([Some(a), Some(b)], [a_end, b_end])
            }
            (Some((a, end)), _) if end.target == edges[1].target => ([Some(a), None], [end, &edges[1]]),
            (_, Some((b, end))) if end.target == edges[0].target => ([None, Some(b)], [&edges[0], end]),
            _ => return false,
        };
        let stores = arms.map(|arm| arm?.store);
        let [first_kind, second_kind] = stores.map(|store| {
            let data = &self.function[store?];
            Some((data.op, self.function[data.args[0]].ty))
        });
        if first_kind != second_kind || differences(ends[0], ends[1]) > MAX_SELECTS {
            return false;
        }
        let (condition, ends) = (*condition, ends.map(Edge::clone));
        for arm in arms.into_iter().flatten() {
            self.function[arm.block].insts.pop_if(|&mut last| Some(last) == arm.store);
            self.absorb(block, arm.block);
        }
        self.edge_counts[ends[0].target] -= 1;
        let origin = self.function[block].origin;
        let mut builder = Builder::new(self.function, block, origin);
        if let [Some(kept), Some(other)] = stores {
            let (kept_args, other_args) = (builder.function[kept].args.clone(), builder.function[other].args.clone());
            builder.function[kept].args = select_each(&mut builder, condition, &kept_args, &other_args);
            builder.function[block].insts.push(kept);
        }
        let args = select_each(&mut builder, condition, &ends[0].args, &ends[1].args);
        builder.jump(ends[0].target, &args);
        true
    }

    /// An arm that branches again, to the other edge's target or onward, as `a && b` and `a || b` do.
    fn merge_conditions(&mut self, block: Block) -> bool {
        let Some((side, shared_side)) = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find(|&(side, shared_side)| {
            let Terminator::Branch(_, edges) = &self.function[block].terminator else { return false };
            let Terminator::Branch(_, next) = &self.function[edges[side].target].terminator else { return false };
            next[shared_side].target == edges[1 - side].target
                && differences(&next[shared_side], &edges[1 - side]) <= MAX_CHAIN_SELECTS
                && self.arm(block, edges[side].target).is_some_and(|arm| arm.store.is_none())
        }) else {
            return false;
        };
        let Terminator::Branch(first, edges) = self.function[block].terminator.clone() else { return false };
        let Terminator::Branch(second, next) = self.absorb(block, edges[side].target) else { unreachable!() };
        let (direct, indirect) = (&edges[1 - side], &next[shared_side]);
        self.edge_counts[direct.target] -= 1;
        let origin = self.function[block].origin;
        let mut builder = Builder::new(self.function, block, origin);
        let mut takes = |condition, side| match side {
            0 => condition,
            _ => builder.unary(UnaryOp::Not, Type::Bool, condition),
        };
        let (enters, passes) = (takes(first, side), takes(second, 1 - shared_side));
        let goes_onward = builder.binary(BinaryOp::And, enters, passes);
        let args = select_each(&mut builder, enters, &indirect.args, &direct.args);
        builder.branch(goes_onward, next[1 - shared_side].clone(), Edge { target: direct.target, args });
        true
    }

    /// A tiny arm whose sibling has to stay: the branch is then left with one arm to mask.
    fn speculate_lone_arm(&mut self, block: Block) -> bool {
        let Some((side, arm)) = [0, 1].into_iter().find_map(|side| {
            let (arm, end) = self.jumping_arm(block, side)?;
            let is_distinct = end.target != self.function[block].terminator.edges()[1 - side].target;
            (is_distinct && arm.store.is_none() && arm.cost <= MAX_LONE_ARM_COST).then_some((side, arm))
        }) else {
            return false;
        };
        let end = self.absorb(block, arm.block).edges()[0].clone();
        self.function[block].terminator.edges_mut()[side] = end;
        true
    }
}

fn differences(a: &Edge, b: &Edge) -> usize {
    a.args.iter().zip(&b.args).filter(|(a, b)| a != b).count()
}

fn select_each(builder: &mut Builder<'_>, condition: Value, if_true: &[Value], if_false: &[Value]) -> gk_ssa::Args {
    if_true.iter().zip(if_false).map(|(&a, &b)| if a == b { a } else { builder.select(condition, a, b) }).collect()
}
