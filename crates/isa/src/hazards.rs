//! Sequences that the hardware does not interlock, and what must be put between their instructions.
//!
//! [`Hazards`] follows a path, an instruction at a time. The assembler asks it what to insert, and the emulator whether
//! anything is missing. Each submodule holds one family of rules.

mod forwarding;
mod gfx10;
mod replay;
mod scalar_writes;
mod wait_states;

use std::fmt;

use crate::{Class, Generation, Inst, Opcode, Reg, RegSet, Target, Traits, Uses};

/// Compilers differ on how far some rules reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// What both LLVM and Mesa avoid: the standard to hold any compiler's code to.
    Narrow,
    /// What either of them avoids: the standard that gk's own code meets.
    Wide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Replay,
    MemoryReadsScalar,
    DppReadsVector,
    DppAfterExec,
    DivisionReadsVcc,
    LaneSelect,
    WideStoreData,
    TranscendentalResult,
    PartialResult,
    DotResult,
    VectorReadsScalar,
    LaneAfterWrite,
    PermuteAfterCompare,
    ScalarWriteAfterMemory,
    VectorWriteAfterScalarLoad,
    CompareAfterExecRead,
    MemoryAcrossBranch,
    PartialForwarding,
    ScalarRewritten,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Rule::Replay => "a run of memory instructions could not be replayed after a page fault",
            Rule::MemoryReadsScalar => "a memory instruction reads an SGPR too soon after a vector write",
            Rule::DppReadsVector => "DPP reads a VGPR too soon after it was written",
            Rule::DppAfterExec => "DPP comes too soon after a vector write of EXEC",
            Rule::DivisionReadsVcc => "`v_div_fmas` reads VCC too soon after a vector write",
            Rule::LaneSelect => "a lane's number is read too soon after a vector write",
            Rule::WideStoreData => "the data of a wide store is overwritten too soon",
            Rule::TranscendentalResult => "a transcendental result is read too soon",
            Rule::PartialResult => "a register is used too soon after part of it was written",
            Rule::DotResult => "the result of a dot product is used too soon",
            Rule::VectorReadsScalar => "a vector instruction reads an SGPR too soon after a vector write",
            Rule::LaneAfterWrite => "one lane is accessed too soon after a vector write of its VGPR or of EXEC",
            Rule::PermuteAfterCompare => "`v_permlane` follows `v_cmpx` with no vector instruction between",
            Rule::ScalarWriteAfterMemory => "a scalar instruction overwrites what a memory instruction may yet read",
            Rule::VectorWriteAfterScalarLoad => "a vector instruction overwrites what a scalar load may yet read",
            Rule::CompareAfterExecRead => "a vector instruction overwrites EXEC while another kind may yet read it",
            Rule::MemoryAcrossBranch => "shared and device memory are accessed on either side of a branch",
            Rule::PartialForwarding => "two sources were just written, on either side of a change of EXEC",
            Rule::ScalarRewritten => "an SGPR that a vector instruction read is read again too soon after a write",
        })
    }
}

/// Fields of `s_waitcnt_depctr`, each of which is cleared to wait for what it names.
mod dependency {
    pub const VECTOR_WRITES_VGPR: u16 = 0xf000;
    pub const VECTOR_WRITES_SGPR: u16 = 0x0e00;
    pub const MEMORY_READS_SOURCES: u16 = 0x001c;
    pub const VECTOR_WRITES_VCC: u16 = 0x0002;
    pub const SCALAR_WRITES_SGPR: u16 = 0x0001;
}

/// What must come before an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Remedy {
    /// One of the rules that ask for it. With none, nothing is needed.
    pub rule: Option<Rule>,
    wait_states: u8,
    dependencies: u16,
    finish_stores: bool,
    scalar_move: bool,
    vector_move: Option<Reg>,
}

impl Remedy {
    #[inline]
    fn because(&mut self, rule: Rule) -> &mut Remedy {
        self.rule = Some(rule);
        self
    }

    fn pause(&mut self, wait_states: u8) {
        self.wait_states = self.wait_states.max(wait_states);
    }

    pub fn emit(&self, mut emit: impl FnMut(Inst)) {
        if self.wait_states > 0 {
            emit(Inst::immediate(Opcode::SNop, u32::from(self.wait_states) - 1));
        }
        if self.dependencies != 0 {
            emit(Inst::immediate(Opcode::SWaitcntDepctr, (!self.dependencies).into()));
        }
        if self.finish_stores {
            emit(Inst::immediate(Opcode::SWaitcntVscnt, 0));
        }
        if self.scalar_move {
            emit(Inst::new(Opcode::SMovB32, &[Reg::NULL.into()], &[crate::Operand::Const(0)]));
        }
        if let Some(reg) = self.vector_move {
            emit(Inst::new(Opcode::VMovB32, &[reg.into()], &[reg.into()]));
        }
    }
}

/// An instruction as the rules see it.
struct Event<'a> {
    target: Target,
    reading: Reading,
    inst: &'a Inst,
    class: Class,
    reads: &'a RegSet,
    writes: &'a RegSet,
}

impl Event<'_> {
    fn is_wide(&self) -> bool {
        self.reading == Reading::Wide
    }

    /// Cache controls, other than the scalar cache's, go the way of vector memory instructions.
    fn is_vmem(&self) -> bool {
        self.class.is_vmem() || (self.class == Class::Cache && self.inst.opcode != Opcode::SDcacheInv)
    }

    fn is_vector_memory(&self) -> bool {
        self.is_vmem() || self.class == Class::Shared
    }

    fn is_scalar(&self) -> bool {
        matches!(self.class, Class::Salu | Class::Branch)
    }

    fn immediate(&self) -> u16 {
        self.inst.srcs[0].constant().unwrap_or(0) as u16
    }

    fn waits_for(&self, dependency: u16) -> bool {
        self.inst.opcode == Opcode::SWaitcntDepctr && self.immediate() & dependency == 0
    }
}

/// One family of rules, with what it remembers of the path so far.
trait Family {
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy);

    fn step(&mut self, event: &Event<'_>);

    /// Allows for another path too, and says whether that made a difference.
    fn join(&mut self, other: &Self) -> bool;
}

#[inline]
fn raise<T: Ord + Copy>(value: &mut T, other: T) -> bool {
    let grows = other > *value;
    *value = other.max(*value);
    grows
}

fn absorb_all(sets: &mut [RegSet], others: &[RegSet]) -> bool {
    sets.iter_mut().zip(others).fold(false, |grew, (set, other)| set.absorb(other) | grew)
}

fn is_permute(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::VPermlane16B32 | Opcode::VPermlanex16B32 | Opcode::VPermlane64B32)
}

/// Whether `v_cmpx` was the last vector instruction.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct AfterCompare(bool);

impl Family for AfterCompare {
    #[inline]
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        if self.0 && is_permute(event.inst.opcode) {
            remedy.because(Rule::PermuteAfterCompare).vector_move = event.inst.srcs[0].reg();
        }
    }

    #[inline]
    fn step(&mut self, event: &Event<'_>) {
        if event.class.is_valu() && event.inst.opcode != Opcode::VNop {
            self.0 = event.inst.opcode.info().has(Traits::WRITES_EXEC);
        }
    }

    fn join(&mut self, other: &Self) -> bool {
        raise(&mut self.0, other.0)
    }
}

/// Defines [`Hazards`] from its families, each with the targets that have it.
macro_rules! families {
    ($target:ident; $($name:ident: $family:ty = $applies:expr,)*) => {
        /// The hazards that are open at a point of a kernel.
        #[derive(Clone, PartialEq, Eq, Hash)]
        pub struct Hazards {
            target: Target,
            reading: Reading,
            $($name: Option<$family>,)*
        }

        impl Hazards {
            /// At the start of a kernel.
            pub fn new($target: Target, reading: Reading) -> Hazards {
                Hazards { target: $target, reading, $($name: $applies.then(<$family>::default),)* }
            }

            /// What must come between the path so far and `inst`.
            #[inline]
            pub fn check(&self, inst: &Inst, uses: &Uses) -> Remedy {
                let mut remedy = Remedy::default();
                self.check_into(inst, uses, &mut remedy);
                remedy
            }

            /// Adds to a remedy, as for the second half of a dual-issue pair.
            #[inline]
            pub fn check_into(&self, inst: &Inst, uses: &Uses, remedy: &mut Remedy) {
                let event = self.event(inst, uses);
                $(if let Some(family) = &self.$name {
                    family.check(&event, remedy);
                })*
            }

            /// Goes past `inst`.
            #[inline]
            pub fn step(&mut self, inst: &Inst, uses: &Uses) {
                let event = self.event(inst, uses);
                $(if let Some(family) = &mut self.$name {
                    family.step(&event);
                })*
            }

            /// Allows for another path too, and says whether that made a difference.
            pub fn join(&mut self, other: &Hazards) -> bool {
                false $(| self.$name.as_mut().zip(other.$name.as_ref()).is_some_and(|(ours, theirs)| ours.join(theirs)))*
            }
        }
    };
}

families! {
    target;
    replay: replay::Run = target.may_replay(),
    wait_states: Box<wait_states::Recent> = target.major() <= 9,
    gfx10: Box<gfx10::Open> = target.generation() == Generation::Gfx10,
    after_compare: AfterCompare = target.major() >= 10 && target.generation() != Generation::Gfx103,
    transcendental: forwarding::Transcendental = target.generation() == Generation::Gfx11,
    partial: Box<forwarding::Partial> = target.major() == 11 && target.lanes() == 64,
    scalar_writes: Box<scalar_writes::Watch> = target.major() == 12 || (target.major() == 11 && target.lanes() == 64),
}

/// Large families are boxed, so that targets without them copy little.
impl<F: Family> Family for Box<F> {
    #[inline]
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        F::check(self, event, remedy);
    }

    #[inline]
    fn step(&mut self, event: &Event<'_>) {
        F::step(self, event);
    }

    fn join(&mut self, other: &Self) -> bool {
        F::join(self, other)
    }
}

impl Hazards {
    /// Whether a hazard can arise from this instruction. Code that has none such needs no checking.
    #[inline]
    pub fn may_involve(target: Target, opcode: Opcode) -> bool {
        match target.generation() {
            Generation::Gfx103 => false,
            Generation::Gfx11 | Generation::Gfx115 if target.lanes() == 32 => {
                is_permute(opcode) || opcode.class() == Class::Transcendental
            }
            _ => true,
        }
    }

    #[inline]
    fn event<'a>(&self, inst: &'a Inst, uses: &'a Uses) -> Event<'a> {
        let class = inst.opcode.class();
        Event { target: self.target, reading: self.reading, inst, class, reads: &uses.reads, writes: &uses.writes }
    }
}
