//! Blocks and edges, with the votes and meetings that [`crate::masks`] plans.

use std::fmt::{self, Display};

use gk_ssa::{Block, Comparison, Edge, Op, Terminator, Type};

use crate::emitter::Emitter;
use crate::masks::{MaskId, Meeting, diverges};
use crate::writer::{Condition, Operand};

/// The places before a block that an edge can lead to, in order. Each holds the block's position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Meeting(usize),
    Entry(usize),
    Repeat(usize),
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Label::Meeting(position) => write!(f, "$meet{position}"),
            Label::Entry(position) => write!(f, "$block{position}"),
            Label::Repeat(position) => write!(f, "$loop{position}"),
        }
    }
}

impl Emitter<'_> {
    pub(crate) fn start_block(&mut self, block: Block) {
        let (position, lanes) = (self.cfg.position(block), self.plan.blocks[block]);
        if let Some(meeting) = lanes.meeting {
            self.meet(block, meeting);
        }
        if position > 0 {
            self.writer.label(Label::Entry(position));
        }
        if self.cfg.loop_headed_by(block).is_some() {
            if let Some(iteration) = self.iteration_mask(block) {
                self.writer.assign(self.mask(iteration), self.mask(lanes.entering));
            }
            self.writer.label(Label::Repeat(position));
            // The latch fills the inboxes while the parameters are still in use.
            for &param in &self.function[block].params {
                self.operands[param] = self.writer.copy(self.inboxes[param]);
            }
        }
    }

    fn iteration_mask(&self, header: Block) -> Option<MaskId> {
        let lanes = self.plan.blocks[header];
        Some(lanes.running).filter(|&running| running != lanes.entering && self.plan.masks[running].is_needed)
    }

    /// The register that holds, on the way to a meeting, the position of the block that the lane is bound for.
    fn destination(&mut self) -> Operand {
        *self.destination.get_or_insert_with(|| self.writer.register(Type::I32))
    }

    fn is_bound_for(&mut self, block: Block) -> Condition {
        let destination = self.destination();
        let is_equal = self.writer.compare_constant(Comparison::Eq, destination, self.cfg.position(block) as u64);
        self.writer.condition(is_equal)
    }

    fn meet(&mut self, block: Block, meeting: Meeting) {
        let position = self.cfg.position(block);
        self.writer.label(Label::Meeting(position));
        let (stays, entering) = (self.is_bound_for(block), self.mask(self.plan.blocks[block].entering));
        self.lanes_of(meeting.voters).ballot_into(entering, stays);
        let mut onward = std::mem::take(&mut self.bound_through[block]);
        onward.sort_unstable_by_key(|&target| self.cfg.position(target));
        onward.dedup();
        let mut last_label = None;
        for &target in onward.iter().filter(|&&target| target != block) {
            match self.route(meeting.outer, target) {
                label @ Label::Meeting(outer) => {
                    self.bound_through[self.function.layout[outer]].push(target);
                    last_label = Some(label);
                }
                label if onward.last() == Some(&target) => last_label = Some(label),
                label => {
                    let leaves = self.is_bound_for(target);
                    self.writer.statement(format_args!("@{leaves} bra {label}"));
                }
            }
        }
        if let Some(label) = last_label {
            self.writer.statement(format_args!("@{} bra {label}", !stays));
        }
    }

    /// Where a lane goes next on its way forward to a target, from within the region of a meeting.
    fn route(&self, meeting: Option<Block>, target: Block) -> Label {
        match meeting.filter(|&meeting| !self.cfg.precedes(target, meeting)) {
            Some(meeting) => Label::Meeting(self.cfg.position(meeting)),
            None => Label::Entry(self.cfg.position(target)),
        }
    }

    fn label_of(&self, block: Block, edge: &Edge) -> Label {
        if self.cfg.precedes(block, edge.target) {
            self.route(self.plan.blocks[block].next_meeting, edge.target)
        } else {
            Label::Repeat(self.cfg.position(edge.target))
        }
    }

    fn falls_through(&self, block: Block, edge: &Edge) -> bool {
        let next = self.cfg.position(block) + 1;
        [Label::Meeting(next), Label::Entry(next)].contains(&self.label_of(block, edge))
    }

    pub(crate) fn end_block(&mut self, block: Block) {
        match &self.function[block].terminator {
            Terminator::Return => self.writer.statement("ret"),
            Terminator::Jump(edge) => {
                self.pass_mask(block, edge, None);
                self.jump(block, edge);
            }
            Terminator::Branch(condition, edges) => {
                let condition = self.writer.condition(self.operands[*condition]);
                let mut arms = [(&edges[0], condition), (&edges[1], !condition)];
                let is_divergent = diverges(self.function, self.uniformity, block);
                for (edge, taken) in arms {
                    self.pass_mask(block, edge, is_divergent.then_some(taken));
                }
                arms.sort_by_key(|(edge, _)| self.falls_through(block, edge));
                let [(first, taken), (second, _)] = arms;
                let label = self.prepare(block, first);
                self.writer.statement(format_args!("@{taken} bra {label}"));
                self.jump(block, second);
            }
            Terminator::Switch(..) => unreachable!("structured functions have no switches"),
        }
    }

    /// Computes the lanes that take an edge, if its target needs them.
    fn pass_mask(&mut self, block: Block, edge: &Edge, divergent_condition: Option<Condition>) {
        let target = self.plan.blocks[edge.target];
        let mask = if self.cfg.precedes(block, edge.target) {
            target.needs_branch_vote.then_some(target.entering)
        } else {
            self.iteration_mask(edge.target)
        };
        let Some(register) = mask.map(|mask| self.mask(mask)) else { return };
        let mut lanes = self.lanes(block);
        match divergent_condition {
            Some(taken) => lanes.ballot_into(register, taken),
            None => lanes.writer.assign(register, lanes.members),
        }
    }

    /// Passes the edge's arguments, and sets the lane's destination if it must go through a meeting. Gives where to go.
    /// A lane that then takes another edge is none the worse.
    fn prepare(&mut self, block: Block, edge: &Edge) -> Label {
        let function = self.function;
        for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
            if function[arg].op != Op::Undef && arg != param {
                self.writer.assign(self.inboxes[param], self.operands[arg]);
            }
        }
        let label = self.label_of(block, edge);
        if let Label::Meeting(position) = label {
            let destination = self.destination();
            self.writer.assign(destination, Operand::word(self.cfg.position(edge.target) as u32));
            self.bound_through[function.layout[position]].push(edge.target);
        }
        label
    }

    fn jump(&mut self, block: Block, edge: &Edge) {
        let label = self.prepare(block, edge);
        if !self.falls_through(block, edge) {
            self.writer.statement(format_args!("bra {label}"));
        }
    }
}
