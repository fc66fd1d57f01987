//! What the atomic optimizer knows of a target.

use gk_ssa::{AtomicOp, BinaryOp, Function, Space, Type};

use crate::context::shared_bytes;

/// Plain data that each back end fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    pub wave_size: u32,
    pub global: Instructions,
    pub shared: Instructions,
    /// Whether one lane's acquire or release orders the accesses of its whole wave. If not, ordered atomics stay apart.
    pub orders_whole_wave: bool,
    pub occupancy: Occupancy,
    pub costs: Costs,
}

/// The atomics that differ between targets. Every other one is native at 32 and 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instructions {
    pub add_f32: Support,
    pub add_f64: Support,
    pub min_max_f32: Support,
    pub min_max_f64: Support,
    /// Where it is missing, the negated operand is added.
    pub integer_sub: Support,
    pub inc_dec_64: Support,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Support {
    Native,
    /// The instruction takes denormal operands and results for zero.
    FlushesDenormals,
    Missing,
}

/// The limits of one compute unit, which decide how many groups run on it at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occupancy {
    pub waves: u32,
    pub groups: u32,
    pub shared_bytes: u32,
    /// The most that one group may have.
    pub shared_bytes_per_group: u32,
    /// Shared memory is handed out in multiples of this.
    pub shared_granule: u32,
    /// The 32-bit registers that a thread may have while the unit holds all of its waves.
    pub registers: u32,
}

/// Rough costs, in instructions that a wave issues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Costs {
    /// Reducing a 32-bit value that differs between lanes.
    pub reduction: u32,
    /// Each lane of an atomic whose element others want too, in global memory.
    pub contended_global: u32,
    /// The same in shared memory.
    pub contended_shared: u32,
}

impl Machine {
    pub(crate) fn support(&self, op: AtomicOp, ty: Type, space: Space) -> Support {
        let instructions = if matches!(space, Space::Global { .. }) { &self.global } else { &self.shared };
        match (op, ty) {
            (AtomicOp::Update(BinaryOp::FAdd), Type::F32) => instructions.add_f32,
            (AtomicOp::Update(BinaryOp::FAdd), _) => instructions.add_f64,
            (AtomicOp::Update(BinaryOp::FMin | BinaryOp::FMax), Type::F32) => instructions.min_max_f32,
            (AtomicOp::Update(BinaryOp::FMin | BinaryOp::FMax), _) => instructions.min_max_f64,
            (AtomicOp::Update(BinaryOp::Sub), _) => instructions.integer_sub,
            (AtomicOp::Inc | AtomicOp::Dec, Type::I64) => instructions.inc_dec_64,
            _ => Support::Native,
        }
    }

    /// How many bytes of shared memory a group can add to those that it has before fewer groups fit on a unit.
    pub fn spare_shared_bytes(&self, function: &Function) -> u32 {
        let threads: u32 = function.group_size.expect("a kernel that is compiled has a shape").iter().product();
        let sizes = function.memories.values().map(|memory| match memory.space {
            Space::Shared { len } => shared_bytes(memory.element, len),
            _ => 0,
        });
        let used = sizes.fold(0, u32::saturating_add);
        let Occupancy { waves, groups, shared_bytes, shared_bytes_per_group, shared_granule, .. } = self.occupancy;
        let by_waves = waves / threads.div_ceil(self.wave_size);
        let by_memory = (shared_bytes / shared_granule).checked_div(used.div_ceil(shared_granule));
        let resident = groups.min(by_waves).min(by_memory.unwrap_or(groups)).max(1);
        let share = shared_bytes / resident / shared_granule * shared_granule;
        share.min(shared_bytes_per_group).saturating_sub(used)
    }
}
