//! Carries out the [`WavePlan`](crate::wave_plan::WavePlan): exec masks, branches, and the copies on edges.
//!
//! Each block parameter has a register of its own that the edges write, before their lanes leave, and that the block
//! copies from. No edge is split for it, and the allocator removes nearly all of the copies.

use gk_isa::{Label, Opcode};
use gk_ssa::{BinaryOp, Block, Edge, Op, Terminator, Type, UnaryOp, Value};
use smallvec::SmallVec;

use super::{Location, Selector, width};
use crate::emit::{ALL_LANES, MaskOp, Test, ZERO};
use crate::mir::{Bank, Inst, Operand, Virtual, Words};
use crate::wave_plan::Entry;

#[derive(Clone, Copy, Default)]
pub(super) struct BlockMasks {
    /// The lanes parked for the block.
    parked: Operand,
    /// A copy of the mask that it runs with.
    saved: Operand,
}

/// The instructions that end a block. They are made legal first, so that nothing comes between them.
type Tail = SmallVec<Inst, 3>;
type Copies = SmallVec<(Virtual, Operand), 4>;

/// How many conditions of an `&&` narrow exec one after the other.
const MAX_CONJUNCTS: usize = 6;

impl Selector<'_> {
    fn label(&self, block: Block) -> Label {
        Label(2 * self.cfg.position(block) as u32)
    }

    /// Past the instructions that set exec, where they end in a branch or a back edge must not run them again.
    fn body_label(&self, block: Block) -> Label {
        let stands_apart = match self.plan[block].entry {
            Entry::Direct | Entry::End => false,
            Entry::Restore => self.cfg.loop_headed_by(block).is_some(),
            Entry::Accumulate => true,
        };
        Label(self.label(block).0 + u32::from(stands_apart))
    }

    pub(super) fn enter_block(&mut self, block: Block) {
        let (plan, data) = (self.plan[block], &self.function[block]);
        (self.block, self.last_scan, self.emit.origin) = (block, None, data.origin);
        self.emit.enter_ssa_block(block);
        let mask = match plan.entry {
            Entry::Direct | Entry::End => None,
            Entry::Restore => Some(self.masks[self.plan[plan.anchor].same_lanes].saved),
            Entry::Accumulate => Some(self.masks[block].parked),
        };
        let (label, body, expected_insts) = (self.label(block), self.body_label(block), data.insts.len() * 3 / 2 + 6);
        self.emit.start_block(label, if label == body { expected_insts } else { 2 });
        if let Some(mask) = mask {
            self.emit.push(self.emit.mask_inst(MaskOp::MOVE, self.emit.exec, &[mask]));
        }
        if let Some(next) = self.plan.skip(block).filter(|_| plan.entry == Entry::Accumulate) {
            self.emit.push(Inst::branch(Opcode::SCbranchExecz, self.label(next)));
        }
        if label != body {
            self.emit.continue_in(body);
            self.emit.block().insts.reserve(expected_insts);
        }
        for &param in data.params.iter().filter(|_| plan.entry != Entry::End) {
            let incoming = self.incoming_register(block, param);
            let own = self.emit.new_register(incoming.bank, incoming.width);
            (0..own.width).for_each(|at| {
                self.emit.mir.update(incoming.part(at, 1), |unit| unit.prefers = Some(own.part(at, 1).first))
            });
            let location = if self.is_mask(param, incoming) {
                self.emit.copy(own, incoming.into());
                Location::Test(Test::mask(own.into()))
            } else {
                self.emit.copy_words(own.into(), incoming.into());
                Location::Words(own.into())
            };
            self.define(param, location);
        }
    }

    fn is_mask(&self, param: Value, incoming: Virtual) -> bool {
        self.function[param].ty == Type::Bool && !incoming.is_vector()
    }

    /// A `bool` whose lanes come from different edges lives in a vector register, which spares merging masks.
    fn incoming_register(&mut self, block: Block, param: Value) -> Virtual {
        if let Some(register) = self.carriers[param].incoming {
            return register;
        }
        let (ty, is_uniform) = (self.function[param].ty, self.uniformity.of_value(param).is_uniform());
        let register = match ty {
            Type::Bool if is_uniform && self.plan[block].entry == Entry::Direct => self.emit.new_mask(),
            Type::I32 | Type::I64 if is_uniform => self.emit.new_register(Bank::Scalar, width(ty)),
            _ => self.emit.new_register(Bank::Vector, width(ty)),
        };
        *self.carriers[param].incoming.insert(register)
    }

    fn edge_copies(&mut self, edge: &Edge) -> Copies {
        let mut copies = Copies::new();
        let params =
            if self.plan[edge.target].entry == Entry::End { &[][..] } else { &self.function[edge.target].params };
        for (&param, &arg) in params.iter().zip(&edge.args) {
            let incoming = self.incoming_register(edge.target, param);
            if self.is_mask(param, incoming) {
                copies.push((incoming, self.emit.mask(self.test(arg))));
            } else {
                let words: Words = self.words(arg);
                copies.extend((0..).zip(words.iter()).map(|(offset, &word)| (incoming.part(offset, 1), word)));
            }
        }
        copies
    }

    fn push_copies(&mut self, copies: Copies) {
        copies.into_iter().for_each(|(to, from)| self.emit.copy(to, from));
    }

    pub(super) fn leave_block(&mut self) {
        let data = &self.function[self.block];
        self.emit.origin = data.origin;
        match &data.terminator {
            Terminator::Return => self.emit.push(Inst::new(Opcode::SEndpgm, &[], &[])),
            Terminator::Jump(edge) => {
                let copies = self.edge_copies(edge);
                self.emit.end_body();
                self.prepare_later_blocks(&[]);
                self.push_copies(copies);
                self.jump(edge.target, false);
            }
            Terminator::Branch(condition, [if_true, if_false]) => {
                let true_is_earlier = self.cfg.precedes(if_true.target, if_false.target);
                let (earlier, later) = if true_is_earlier { (if_true, if_false) } else { (if_false, if_true) };
                if self.plan[self.block].splits {
                    self.split(*condition, !true_is_earlier, earlier, later);
                } else {
                    self.branch(self.test(*condition).negated_if(!true_is_earlier), earlier, later);
                }
            }
            Terminator::Switch(..) => unreachable!("a structured function has no switch"),
        }
    }

    /// Saves exec, and empties the masks that this block anchors, but for those that its own edges start.
    fn prepare_later_blocks(&mut self, started: &[Block]) {
        if let Some(saved) = self.new_saved_mask() {
            self.emit.push(self.emit.mask_inst(MaskOp::MOVE, saved, &[self.emit.exec]));
        }
        let mut next = self.plan[self.block].first_anchored;
        while let Some(block) = next {
            let parked = self.parked_mask(block);
            if !started.contains(&block) {
                self.emit.push(self.emit.mask_inst(MaskOp::MOVE, parked, &[ZERO]));
            }
            next = self.plan[block].next_anchored;
        }
    }

    /// The register to copy exec to, if a later block wants the mask and nothing holds it yet.
    fn new_saved_mask(&mut self) -> Option<Operand> {
        let (block, plan) = (self.block, self.plan[self.block]);
        if !plan.saves_exec || !self.masks[block].saved.is_none() {
            return None;
        }
        let held = match plan.entry {
            _ if self.has_all_lanes() => Some(ALL_LANES),
            Entry::Accumulate if self.cfg.loop_headed_by(block).is_none() => Some(self.masks[block].parked),
            _ => None,
        };
        self.masks[block].saved = held.unwrap_or_else(|| self.emit.new_mask().into());
        held.is_none().then_some(self.masks[block].saved)
    }

    fn parked_mask(&mut self, block: Block) -> Operand {
        if self.masks[block].parked.is_none() {
            self.masks[block].parked = self.emit.new_mask().into();
        }
        self.masks[block].parked
    }

    fn accumulates(&self, block: Block) -> bool {
        self.plan[block].entry == Entry::Accumulate && self.cfg.precedes(self.block, block)
    }

    /// Where the wave goes when the active lanes head for `target`: there, or to parked lanes on the way.
    fn wave_target(&mut self, target: Block) -> Label {
        let is_back_edge = !self.cfg.precedes(self.block, target);
        let lanes_go_to = if is_back_edge { self.body_label(target) } else { self.label(target) };
        self.emit.block().lane_successors.push(lanes_go_to);
        let waiting = self.plan.resume(self.block).filter(|&next| self.cfg.precedes(next, target));
        waiting.map_or(lanes_go_to, |next| self.label(next))
    }

    /// `starts` says that no lanes are parked for the target yet.
    fn jump(&mut self, target: Block, starts: bool) {
        if self.accumulates(target) {
            let (parked, exec) = (self.parked_mask(target), self.emit.exec);
            let (op, sources) = if starts { (MaskOp::MOVE, &[exec][..]) } else { (MaskOp::OR, &[parked, exec][..]) };
            self.emit.push(self.emit.mask_inst(op, parked, sources));
        }
        let label = self.wave_target(target);
        self.go_to(label);
    }

    /// Falls through where it can.
    fn go_to(&mut self, label: Label) {
        if label != self.next_label() {
            self.emit.push(Inst::branch(Opcode::SBranch, label));
        }
    }

    /// Makes a fall into the next SSA block explicit, since another block will come between.
    fn close_block(&mut self) {
        if self.emit.block().falls_through() {
            self.emit.push(Inst::branch(Opcode::SBranch, self.next_label()));
        }
    }

    fn next_label(&self) -> Label {
        Label(self.label(self.block).0 + 2)
    }

    /// All lanes go the same way. `test` holds for the earlier edge.
    fn branch(&mut self, test: Test, earlier: &Edge, later: &Edge) {
        let is_back_edge = !self.cfg.precedes(self.block, earlier.target);
        let (test, taken, other) = if is_back_edge { (test, earlier, later) } else { (!test, later, earlier) };
        let (taken_copies, other_copies) = (self.edge_copies(taken), self.edge_copies(other));
        let (compare, if_holds, if_not) = match (self.emit.scalar_compare(test), test) {
            (Some(compare), _) => (compare, Opcode::SCbranchScc1, Opcode::SCbranchScc0),
            (None, Test::Compare(_)) => {
                (self.emit.ballot_inst(test, self.emit.vcc), Opcode::SCbranchVccnz, Opcode::SCbranchVccz)
            }
            (None, Test::Mask { .. }) => {
                (self.emit.ballot_inst(test, self.emit.vcc), Opcode::SCbranchScc1, Opcode::SCbranchScc0)
            }
        };
        self.emit.end_body();
        self.prepare_later_blocks(&[]);
        let other_label = self.emit.mir.new_label();
        if self.accumulates(taken.target) {
            self.emit.push(compare);
            self.emit.push(Inst::branch(if_not, other_label));
            self.emit.block().lane_successors.push(other_label);
            let taken_label = self.emit.mir.new_label();
            self.emit.continue_in(taken_label);
            self.push_copies(taken_copies);
            self.jump(taken.target, false);
            self.close_block();
            self.emit.start_block(other_label, 0);
        } else {
            self.push_copies(taken_copies);
            self.emit.push(compare);
            let label = self.wave_target(taken.target);
            self.emit.push(Inst::branch(if_holds, label));
            self.emit.continue_in(other_label);
        }
        self.push_copies(other_copies);
        self.jump(other.target, false);
    }

    /// Parks the lanes that take the later edge, and goes on with those that stay.
    fn split(&mut self, condition: Value, stays_if_false: bool, stay: &Edge, leave: &Edge) {
        let (stay_copies, leave_copies) = (self.edge_copies(stay), self.edge_copies(leave));
        let [stay_starts, leave_starts] = [stay, leave].map(|edge| self.plan[edge.target].anchor == self.block);
        let tail = if self.accumulates(leave.target) {
            self.park(self.test(condition).negated_if(!stays_if_false), leave.target, leave_starts)
        } else {
            self.narrow(condition, stays_if_false)
        };
        self.emit.end_body();
        self.prepare_later_blocks(&[stay.target, leave.target]);
        self.push_copies(leave_copies);
        self.push_copies(stay_copies);
        tail.into_iter().for_each(|inst| self.emit.push(inst));
        let (leave_label, resume) =
            (self.label(leave.target), self.plan.resume(self.block).expect("lanes were just parked"));
        self.emit.block().lane_successors.push(leave_label);
        if !self.cfg.precedes(self.block, stay.target) {
            let header = self.wave_target(stay.target);
            self.emit.push(Inst::branch(Opcode::SCbranchExecnz, header));
            self.go_to(self.label(resume));
            return;
        }
        let someone_stays =
            self.function[condition].op == Op::Elect && !stays_if_false && self.absorbable(condition).is_some();
        if self.plan[stay.target].entry == Entry::Direct && !someone_stays {
            self.emit.push(Inst::branch(Opcode::SCbranchExecz, self.label(resume)));
        }
        self.jump(stay.target, stay_starts);
    }

    /// Moves the lanes for which `leaves` holds from exec to the target's mask.
    fn park(&mut self, leaves: Test, target: Block, starts: bool) -> Tail {
        let (parked, exec) = (self.parked_mask(target), self.emit.exec);
        let leaving = if starts { parked } else { self.emit.vcc };
        let mut tail = Tail::from([self.emit.ballot_inst(leaves, leaving)]);
        tail.extend((!starts).then(|| self.emit.mask_inst(MaskOp::OR, parked, &[parked, leaving])));
        tail.push(self.emit.mask_inst(MaskOp::AND_NOT, exec, &[exec, leaving]));
        tail
    }

    /// Drops the lanes that leave, of which no record is needed.
    fn narrow(&mut self, condition: Value, negated: bool) -> Tail {
        let mut conjuncts = SmallVec::<Test, MAX_CONJUNCTS>::new();
        self.find_conjuncts(condition, negated, MAX_CONJUNCTS, &mut conjuncts);
        let mut tail = Tail::new();
        if let Test::Mask { mask, negated: false } = conjuncts[0]
            && let Some(saved) = self.new_saved_mask()
        {
            conjuncts.remove(0);
            tail.push(self.emit.mask_inst(MaskOp::AND_SAVE_EXEC, saved, &[mask]));
        }
        tail.extend(conjuncts.into_iter().map(|test| self.emit.ballot_inst(test, self.emit.exec)));
        tail
    }

    fn find_conjuncts(&self, value: Value, negated: bool, depth: usize, conjuncts: &mut SmallVec<Test, MAX_CONJUNCTS>) {
        let both = if negated { BinaryOp::Or } else { BinaryOp::And };
        match self.absorbable(value).filter(|_| depth > 0) {
            Some(data) if data.op == Op::Unary(UnaryOp::Not) => {
                self.find_conjuncts(data.args[0], !negated, depth - 1, conjuncts)
            }
            Some(data) if data.op == Op::Binary(both) => {
                data.args.iter().for_each(|&arg| self.find_conjuncts(arg, negated, depth - 1, conjuncts));
            }
            _ => conjuncts.push(self.test(value).negated_if(negated)),
        }
    }
}
