//! Register allocation. Each virtual register gets one home for its whole life: registers, or spill slots.
//!
//! When a bank overflows, a few of its registers are set aside, and each instruction that mentions a spilled value
//! moves it through them: in just before, and out just after. So a vector spill always runs under the very mask of the
//! instruction that it serves. Scalars spill to the lanes of vector registers, whatever the mask.

mod assign;
mod check;
mod coalesce;
mod flow;
mod liveness;
mod moves;
mod rewrite;

use gk_assemble::{Line, Program};
use gk_isa::{Reg, Target};

use self::assign::Assigner;
use self::flow::Flow;
use crate::mir::{Bank, Mir, UnitMap, Virtual};
use crate::select::Interface;

/// Enough for the operands of any one instruction, and for a scalar bank, for saving exec too.
const SCALAR_TEMPORARIES: u32 = 16;
const VECTOR_TEMPORARIES: u32 = 8;
/// Scalars beyond what this many vector registers hold go to memory.
const MAX_LANE_REGISTERS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Home {
    Register(u32),
    Slot(u32),
}

#[derive(Clone, Copy, Default)]
struct BankLayout {
    /// No virtual register lives from here up. If there are slots, the temporaries start here.
    limit: u32,
    slots: u32,
}

struct Assignment {
    homes: UnitMap<Option<Home>>,
    scalar: BankLayout,
    vector: BankLayout,
    /// The vector registers whose lanes hold scalar slots. If some slots are in memory, the last is their way there.
    lane_registers: std::ops::Range<u32>,
}

impl Assignment {
    fn set(&mut self, register: Virtual, first: u32, home: fn(u32) -> Home) {
        (first..).zip(register.units()).for_each(|(number, unit)| self.homes[unit] = Some(home(number)));
    }
}

impl std::ops::Index<Bank> for Assignment {
    type Output = BankLayout;

    fn index(&self, bank: Bank) -> &BankLayout {
        if bank == Bank::Scalar { &self.scalar } else { &self.vector }
    }
}

pub(crate) struct Allocated {
    pub lines: Vec<Line>,
    /// For each label, the index of the line that it stands before.
    pub labels: Vec<u32>,
    /// With the spill slots.
    pub scratch_bytes: u64,
    pub far_branch_pair: Option<Reg>,
    pub indexed_vgprs: u32,
    pub shortage: Shortage,
}

/// What a kernel loses for want of vector registers, the worse first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shortage {
    slots_in_memory: u32,
    /// Waves that a SIMD would hold, but for the registers.
    waves: u32,
}

impl Shortage {
    pub const NONE: Shortage = Shortage { slots_in_memory: 0, waves: 0 };
}

impl Allocated {
    /// False if values went to scratch memory, and the kernel has not set that up.
    pub fn suits(&self, interface: &Interface) -> bool {
        self.scratch_bytes == 0 || interface.inputs.scratch
    }
}

pub(crate) fn allocate(mir: Mir, interface: &Interface, verify: bool) -> Allocated {
    let mir = &mir;
    let (target, flow, threads) = (mir.target, Flow::new(mir), interface.group_size.iter().product());
    let occupancy = |vectors| target.occupancy(vectors, 0, interface.shared_bytes, threads);
    let assign = |keeps_addresses| assign_homes(mir, &flow, target.vgprs_for_group(threads), keeps_addresses);
    let mut assignment = assign(target.may_replay());
    if target.may_replay() && occupancy(assignment.lane_registers.end) < occupancy(0) {
        assignment = assign(false);
    }
    if verify && let Err(fault) = check::check(mir, &flow, &assignment) {
        panic!("wrong register allocation: {fault}\n{mir}");
    }
    let rewrite::Rewritten { lines, labels, slots_in_memory } =
        rewrite::rewrite(mir, &flow, &assignment, interface.scratch_bytes);
    Allocated {
        far_branch_pair: (lines.len() >= Program::MAY_JUMP_FAR).then_some(spare_pair(target)),
        indexed_vgprs: if interface.indexes_registers { assignment.vector.limit } else { 0 },
        lines,
        labels,
        scratch_bytes: u64::from(interface.scratch_bytes) + 4 * u64::from(slots_in_memory),
        shortage: Shortage { slots_in_memory, waves: occupancy(0) - occupancy(assignment.lane_registers.end) },
    }
}

/// The last two scalar registers are left for far branches and far spill slots: few kernels need them, but few would
/// miss them.
fn spare_pair(target: Target) -> Reg {
    Reg::sgpr(target.sgprs() - 2, 2)
}

/// `keeps_addresses` spends registers on keeping runs of loads together.
fn assign_homes(mir: &Mir, flow: &Flow, vectors: u32, keeps_addresses: bool) -> Assignment {
    let bundles = coalesce::coalesce(mir, liveness::analyze(mir, flow, keeps_addresses));
    let none = BankLayout::default();
    let mut assignment = Assignment { homes: mir.unit_map(None), scalar: none, vector: none, lane_registers: 0..0 };
    let fit = |bank, available: u32, temporaries: u32, assignment: &mut Assignment| {
        let mut assigner = Assigner::new(mir, &bundles, bank);
        if let Some(used) = assigner.fit(available, assignment) {
            return BankLayout { limit: used, slots: 0 };
        }
        let limit = (available - temporaries) / 4 * 4;
        BankLayout { limit, slots: assigner.fit_or_spill(flow, limit, assignment) }
    };

    assignment.scalar = fit(Bank::Scalar, spare_pair(mir.target).index(), SCALAR_TEMPORARIES, &mut assignment);
    let lane_registers = assignment.scalar.slots.div_ceil(mir.target.lanes()).min(MAX_LANE_REGISTERS);
    assignment.vector = fit(Bank::Vector, vectors - lane_registers, VECTOR_TEMPORARIES, &mut assignment);
    let first_free = assignment.vector.limit + if assignment.vector.slots > 0 { VECTOR_TEMPORARIES } else { 0 };
    assignment.lane_registers = first_free..first_free + lane_registers;
    for unit in mir.units() {
        assignment.homes[unit] = assignment.homes[bundles.leader(unit)];
    }
    assignment
}
