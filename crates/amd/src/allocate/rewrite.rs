//! Writes the code out in physical registers, with moves for the copies that remain and spill code for the slots.

use gk_assemble::Line;
use gk_isa::{Action, Inst, Opcode, Operand, Reg, Target, Type};
use smallvec::SmallVec;

use super::coalesce::alignment;
use super::flow::Flow;
use super::moves::Output;
use super::{Assignment, Home, SCALAR_TEMPORARIES, spare_pair};
use crate::emit::MaskOp;
use crate::mir::{Bank, IndexedMove, Instruction, Kind, Mir, OperandExt, Role, Virtual, physical};
use crate::scratch::{self, Place};

/// Modes of `s_set_gpr_idx_on`.
const INDEXES_SOURCE: Operand = Operand::Const(1);
const INDEXES_RESULT: Operand = Operand::Const(8);

pub(super) struct Rewritten {
    pub lines: Vec<Line>,
    pub labels: Vec<u32>,
    pub slots_in_memory: u32,
}

struct Rewriter<'a> {
    assignment: &'a Assignment,
    target: Target,
    output: Output,
    origin: u32,
    /// Scalar slots below this are lanes of vector registers.
    slots_in_lanes: u32,
    /// Where the vector slots start, in words. The scalar ones that are in memory follow them.
    first_word: u32,

    /// The temporaries that stand in for the current instruction's spilled registers.
    stand_ins: SmallVec<(Virtual, Reg), 4>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Reload,
    Spill,
}

pub(super) fn rewrite(mir: &Mir, flow: &Flow, assignment: &Assignment, array_bytes: u32) -> Rewritten {
    let (target, lane_slots) = (mir.target, assignment.lane_registers.len() as u32 * mir.target.lanes());
    let mut rewriter = Rewriter {
        assignment,
        target,
        output: Output::new(target, mir.blocks.iter().map(|block| block.insts.len()).sum()),
        origin: 0,
        slots_in_lanes: if assignment.scalar.slots <= lane_slots { lane_slots } else { lane_slots - target.lanes() },
        first_word: array_bytes / 4,
        stand_ins: SmallVec::new(),
    };
    let mut labels = vec![0; mir.label_count()];
    for (index, block) in mir.blocks.iter().enumerate() {
        labels[block.label.0 as usize] = rewriter.output.lines.len() as u32;
        let is_only_way_in = flow.blocks[index].predecessors(Bank::Scalar).eq(index.checked_sub(1));
        rewriter.output.start_block(is_only_way_in);
        block.insts.iter().for_each(|inst| rewriter.instruction(inst));
    }
    let slots_in_memory = assignment.vector.slots + assignment.scalar.slots.saturating_sub(rewriter.slots_in_lanes);
    Rewritten { lines: rewriter.output.lines, labels, slots_in_memory }
}

impl Rewriter<'_> {
    fn push(&mut self, inst: Inst) {
        self.output.push(Line { inst, origin: self.origin });
    }

    #[inline]
    fn home(&self, register: Virtual) -> Home {
        self.assignment.homes[register.first].expect("every mentioned register has a home")
    }

    #[inline]
    fn physical(&self, register: Virtual) -> Reg {
        match self.home(register) {
            Home::Register(number) => physical(register.bank, number, register.width),
            Home::Slot(_) => self.stand_ins.iter().find(|it| it.0 == register).expect("it was given a stand-in").1,
        }
    }

    fn instruction(&mut self, inst: &Instruction) {
        if let Kind::Copy { to, from } = inst.kind
            && from.register().is_some_and(|from| from.bank == to.bank && self.home(from) == self.home(to))
        {
            return;
        }
        self.origin = inst.origin.0;
        let may_spill = self.assignment.scalar.slots + self.assignment.vector.slots > 0;
        if may_spill {
            self.reload_operands(inst);
        }
        let rewritten = match &inst.kind {
            Kind::Machine(inst) => inst.map(|register| self.physical(register)),
            Kind::Copy { to, from } => {
                let opcode = match to.bank {
                    Bank::Vector => Opcode::VMovB32,
                    Bank::Scalar if from.is_vector() => Opcode::VReadfirstlaneB32,
                    Bank::Scalar if to.width == 1 => Opcode::SMovB32,
                    Bank::Scalar => Opcode::SMovB64,
                };
                Inst::new(opcode, &[self.physical(*to).into()], &[from.map(|register| self.physical(register))])
            }
            Kind::Indexed(indexed) => self.begin_indexed_move(indexed),
            Kind::Wave(_) => unreachable!("pseudos are expanded before allocation"),
        };
        match inst.kind {
            Kind::Copy { .. } => self.output.push_copy(Line { inst: rewritten, origin: self.origin }),
            _ => self.push(rewritten),
        }
        if may_spill {
            inst.visit_writes(|register| self.transfer(register, Direction::Spill));
        }
    }

    /// Writes all but the last instruction, and gives that.
    fn begin_indexed_move(&mut self, &IndexedMove { array, index, word, is_store }: &IndexedMove) -> Inst {
        let (first, word) = (self.physical(array).part(0, 1).into(), self.physical(word).into());
        let index = index.map(|register| self.physical(register));
        let (to, from, opcode, mode) = match is_store {
            true => (first, word, Opcode::VMovreldB32, INDEXES_RESULT),
            false => (word, first, Opcode::VMovrelsB32, INDEXES_SOURCE),
        };
        if self.target.has(opcode) {
            self.push(Inst::new(Opcode::SMovB32, &[Reg::M0.into()], &[index]));
            return Inst::new(opcode, &[to], &[from]);
        }
        self.push(Inst::new(Opcode::SSetGprIdxOn, &[], &[index, mode]));
        self.push(Inst::new(Opcode::VMovB32, &[to], &[from]));
        Inst::new(Opcode::SSetGprIdxOff, &[], &[])
    }

    fn reload_operands(&mut self, inst: &Instruction) {
        let mut spilled = SmallVec::<(Virtual, Role), 6>::new();
        inst.visit_registers(self.target, |register, role| {
            if matches!(self.home(register), Home::Slot(_)) && spilled.iter().all(|seen| seen.0 != register) {
                spilled.push((register, role));
            }
        });
        // The widest first, so that alignment wastes nothing.
        spilled.sort_by_key(|(register, _)| std::cmp::Reverse(register.width));
        self.stand_ins.clear();
        let (mut next_scalar, mut next_vector) = (self.assignment.scalar.limit, self.assignment.vector.limit);
        for (register, role) in spilled {
            let next = if register.is_vector() { &mut next_vector } else { &mut next_scalar };
            let first = next.next_multiple_of(alignment(self.target, register));
            *next = first + u32::from(register.width);
            self.stand_ins.push((register, physical(register.bank, first, register.width)));
            if role == Role::Read {
                self.transfer(register, Direction::Reload);
            }
        }
    }

    /// Moves a spilled register between its slots and its stand-in. No instruction here touches SCC or VCC.
    fn transfer(&mut self, register: Virtual, direction: Direction) {
        let Home::Slot(first) = self.home(register) else { return };
        let stand_in = self.physical(register);
        for (slot, offset) in (first..).zip(0..register.width) {
            let word = stand_in.part(offset, 1);
            if register.is_vector() {
                self.access_memory(word, slot, direction);
            } else if slot < self.slots_in_lanes {
                let holder = Reg::vgpr(self.assignment.lane_registers.start + slot / self.target.lanes(), 1);
                self.access_lane(word, holder, slot % self.target.lanes(), direction);
            } else {
                self.transfer_through_memory(
                    word,
                    self.assignment.vector.slots + slot - self.slots_in_lanes,
                    direction,
                );
            }
        }
    }

    fn access_lane(&mut self, word: Reg, holder: Reg, lane: u32, direction: Direction) {
        let (word, holder, lane) = (word.into(), holder.into(), Operand::Const(lane.into()));
        self.push(match direction {
            Direction::Reload => Inst::new(Opcode::VReadlaneB32, &[word], &[holder, lane]),
            Direction::Spill => Inst::new(Opcode::VWritelaneB32, &[holder], &[word, lane, holder]),
        });
    }

    fn access_memory(&mut self, word: Reg, slot: u32, direction: Direction) {
        let bytes = (self.first_word + slot).wrapping_mul(4);
        let offset = bytes & scratch::max_offset(self.target);
        let mut wave = Operand::None;
        if offset != bytes {
            wave = spare_pair(self.target).part(0, 1).into();
            let far = scratch::wave_offset(self.target, bytes - offset);
            self.push(Inst::new(Opcode::SMovB32, &[wave], &[Operand::Const(far.into())]));
        }
        let action = if direction == Direction::Reload { Action::Load(Type::U32) } else { Action::Store(Type::U32) };
        self.push(scratch::access(self.target, action, word.into(), Place { lane: Operand::None, wave, offset }));
    }

    /// Through the first lane of a vector register, whichever lanes are active.
    fn transfer_through_memory(&mut self, word: Reg, slot: u32, direction: Direction) {
        let (exec, opcode) = (Operand::from(self.target.exec()), MaskOp::MOVE.on(self.target));
        let saved = Reg::sgpr(self.assignment.scalar.limit + SCALAR_TEMPORARIES - 2, self.target.mask_width()).into();
        let holder = Reg::vgpr(self.assignment.lane_registers.end - 1, 1);
        if direction == Direction::Spill {
            self.access_lane(word, holder, 0, direction);
        }
        self.push(Inst::new(opcode, &[saved], &[exec]));
        self.push(Inst::new(opcode, &[exec], &[Operand::Const(1)]));
        self.access_memory(holder, slot, direction);
        self.push(Inst::new(opcode, &[exec], &[saved]));
        if direction == Direction::Reload {
            self.access_lane(word, holder, 0, direction);
        }
    }
}
