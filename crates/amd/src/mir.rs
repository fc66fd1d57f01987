//! Machine IR: the target's instructions over virtual registers, with copies and wave pseudos.

mod footprint;
mod print;
mod register;

use gk_isa::{Class, Label, Opcode, Target};
use gk_ssa::{BinaryOp, Origin, Strategy, Type};
use la_arena::{Arena, Idx};
use smallvec::SmallVec;

pub(crate) use footprint::{Elements, Footprint};
pub(crate) use register::{Bank, Operand, OperandExt, Unit, UnitData, UnitMap, Virtual, Words, physical};

use crate::effects::Effects;

pub(crate) type Inst = gk_isa::Inst<Virtual>;

/// A kernel between selection and register allocation. It prints as text.
pub struct Mir {
    pub(crate) name: String,
    pub(crate) target: Target,
    /// In layout order.
    pub(crate) blocks: Vec<Block>,
    /// What the hardware fills in before the first instruction.
    pub(crate) inputs: Vec<Input>,
    pub(crate) footprints: Arena<Footprint>,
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
    pub lane_successors: SmallVec<Label, 2>,
}

pub(crate) struct Instruction {
    pub kind: Kind,
    pub effects: Effects,
    pub origin: Origin,
    /// For an access to memory that the kernel writes.
    pub footprint: Option<Idx<Footprint>>,
}

pub(crate) enum Kind {
    Machine(Inst),
    /// One word, or a lane mask. From a vector register to a scalar one, it takes the first active lane.
    Copy {
        to: Virtual,
        from: Operand,
    },
    Wave(Box<WavePseudo>),
    Indexed(IndexedMove),
}

/// Moves a word out of an array in vector registers, or into it.
#[derive(Clone, Copy)]
pub(crate) struct IndexedMove {
    pub array: Virtual,
    /// In a scalar register.
    pub index: Operand,
    pub word: Virtual,
    pub is_store: bool,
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
        Mir {
            name,
            target,
            blocks: Vec::with_capacity(8),
            inputs: Vec::new(),
            footprints: Arena::new(),
            units,
            labels: reserved_labels,
        }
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
            Kind::Machine(inst) => Some(inst),
            Kind::Copy { .. } | Kind::Wave(_) | Kind::Indexed(_) => None,
        }
    }

    #[inline]
    pub fn visit_reads(&self, mut visit: impl FnMut(Virtual)) {
        match &self.kind {
            Kind::Machine(inst) => {
                visit_each(&inst.srcs, &mut visit);
                // The lanes that DPP leaves out keep their old value.
                if inst.mods.dpp.is_some_and(|dpp| !dpp.bound_ctrl || dpp.row_mask != 0xf) {
                    visit_each(&inst.defs[..1], visit);
                }
            }
            Kind::Copy { from, .. } => visit_each(&[*from], visit),
            &Kind::Indexed(IndexedMove { array, index, word, is_store }) => {
                visit_each(&[array.into(), index, if is_store { word.into() } else { Operand::None }], visit)
            }
            Kind::Wave(pseudo) => {
                visit_each(&pseudo.source, &mut visit);
                if let WaveAction::Shuffle(lane) = pseudo.action {
                    visit_each(&[lane], visit);
                }
            }
        }
    }

    #[inline]
    pub fn visit_writes(&self, mut visit: impl FnMut(Virtual)) {
        match &self.kind {
            Kind::Machine(inst) => visit_each(&inst.defs, visit),
            Kind::Copy { to, .. } => visit(*to),
            Kind::Indexed(indexed) => visit(if indexed.is_store { indexed.array } else { indexed.word }),
            Kind::Wave(pseudo) => {
                pseudo.each.iter().chain(&pseudo.total).for_each(|result| visit_each(result, &mut visit))
            }
        }
    }

    /// Reads first, then writes.
    #[inline]
    pub fn visit_registers(&self, target: Target, mut visit: impl FnMut(Virtual, Role)) {
        self.visit_reads(|register| visit(register, Role::Read));
        let role =
            if self.machine().is_some_and(|inst| writes_early(target, inst)) { Role::EarlyWrite } else { Role::Write };
        self.visit_writes(|register| visit(register, role));
    }
}

#[inline]
fn visit_each(operands: &[Operand], mut visit: impl FnMut(Virtual)) {
    for operand in operands {
        if let Operand::Reg(register) = *operand {
            visit(register);
        }
    }
}

/// Whether the result may share no register with the sources.
#[inline]
fn writes_early(target: Target, inst: &Inst) -> bool {
    match inst.opcode {
        Opcode::VMadU64U32 | Opcode::VMadI64I32 => target.has_mad_overlap_bug(),
        // A scalar load that faults half-way is issued again, with its address read afresh.
        opcode => target.may_replay() && opcode.class() == Class::Smem,
    }
}
