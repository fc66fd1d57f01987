//! Machine IR: the target's instructions over virtual registers, with copies and wave pseudos.

mod print;
mod register;

use gk_isa::{Class, Label, Opcode, Target};
use gk_ssa::{BinaryOp, Origin, Strategy, Type};
use smallvec::SmallVec;

pub(crate) use register::{Bank, Operand, OperandExt, Unit, UnitData, UnitMap, Virtual, Words, physical};

pub(crate) type Inst = gk_isa::Inst<Virtual>;

/// A kernel between selection and register allocation. It prints as text.
pub struct Mir {
    pub(crate) name: String,
    pub(crate) target: Target,
    /// In layout order.
    pub(crate) blocks: Vec<Block>,
    /// What the hardware fills in before the first instruction.
    pub(crate) inputs: Vec<Input>,
    units: UnitMap<UnitData>,
    labels: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Input {
    pub register: Virtual,
    pub number: u32,
}

/// Branches stand only at the end. They and the layout give the edges that the wave takes.
pub(crate) struct Block {
    pub label: Label,
    pub insts: Vec<Instruction>,
    pub lane_successors: SmallVec<[Label; 2]>,
}

pub(crate) struct Instruction {
    pub kind: Kind,
    pub origin: Origin,
}

pub(crate) enum Kind {
    Machine(Inst),
    /// An instruction whose result may share no register with its sources.
    EarlyClobber(Inst),
    /// One word, or a lane mask. From a vector register to a scalar one, it takes the first active lane.
    Copy {
        to: Virtual,
        from: Operand,
    },
    Wave(Box<WavePseudo>),
}

#[derive(Clone, Copy)]
pub(crate) struct WavePseudo {
    pub action: WaveAction,
    pub ty: Type,
    pub source: Words,
    /// The result in each lane, of a scan or a shuffle.
    pub each: Option<Words>,
    /// The reduction, in scalar registers.
    pub total: Option<Words>,
    /// Whether every lane of the wave is known to be active.
    pub all_lanes: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum WaveAction {
    Combine(BinaryOp, Strategy),
    /// Each lane reads the lane that the operand names.
    Shuffle(Operand),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Read,
    Write,
    /// Written while the sources are still being read.
    EarlyWrite,
}

impl Mir {
    /// The labels below `reserved_labels` are the caller's to hand out.
    pub(crate) fn new(name: String, target: Target, reserved_labels: u32, expected_units: usize) -> Self {
        let units = UnitMap::with_capacity(expected_units);
        Mir { name, target, blocks: Vec::with_capacity(8), inputs: Vec::new(), units, labels: reserved_labels }
    }

    pub(crate) fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub(crate) fn label_count(&self) -> usize {
        self.labels as usize
    }

    pub(crate) fn block_indices(&self) -> impl Fn(Label) -> usize + use<> {
        let mut indices = vec![u32::MAX; self.labels as usize];
        (0..).zip(&self.blocks).for_each(|(index, block)| indices[block.label.0 as usize] = index);
        move |label| indices[label.0 as usize] as usize
    }
}

impl Block {
    fn last_machine_insts(&self) -> impl Iterator<Item = &Inst> {
        self.insts.iter().rev().map_while(Instruction::machine)
    }

    pub fn branch_targets(&self) -> impl Iterator<Item = Label> {
        self.last_machine_insts().map_while(Inst::label)
    }

    pub fn falls_through(&self) -> bool {
        !self
            .last_machine_insts()
            .next()
            .is_some_and(|last| last.opcode == Opcode::SBranch || last.opcode.class() == Class::End)
    }
}

impl Instruction {
    #[inline]
    pub fn machine(&self) -> Option<&Inst> {
        match &self.kind {
            Kind::Machine(inst) | Kind::EarlyClobber(inst) => Some(inst),
            Kind::Copy { .. } | Kind::Wave(_) => None,
        }
    }

    /// Reads first, then writes.
    #[inline]
    pub fn visit_registers(&self, mut visit: impl FnMut(Virtual, Role)) {
        let mut operands = |operands: &[Operand], role| {
            for operand in operands {
                if let Operand::Reg(register) = *operand {
                    visit(register, role);
                }
            }
        };
        match &self.kind {
            Kind::Machine(inst) => {
                operands(&inst.srcs, Role::Read);
                // The lanes that DPP leaves out keep their old value.
                if inst.mods.dpp.is_some_and(|dpp| !dpp.bound_ctrl || dpp.row_mask != 0xf) {
                    operands(&inst.defs[..1], Role::Read);
                }
                operands(&inst.defs, Role::Write);
            }
            Kind::EarlyClobber(inst) => {
                operands(&inst.srcs, Role::Read);
                operands(&inst.defs, Role::EarlyWrite);
            }
            Kind::Copy { to, from } => {
                operands(&[*from], Role::Read);
                operands(&[Operand::Reg(*to)], Role::Write);
            }
            Kind::Wave(pseudo) => {
                operands(&pseudo.source, Role::Read);
                if let WaveAction::Shuffle(lane) = pseudo.action {
                    operands(&[lane], Role::Read);
                }
                pseudo.each.iter().chain(&pseudo.total).for_each(|result| operands(result, Role::Write));
            }
        }
    }
}
