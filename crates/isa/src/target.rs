//! What sets each target apart.

use std::fmt;
use std::ops::RangeInclusive;

use crate::Generation::*;
use crate::processor::{FIXED_SGPRS, MORE_VGPRS, PRELOADS_16, SRAM_ECC, XNACK};
use crate::{Class, Generation, Opcode, Processor, Reg, WaveSize};

/// How data-parallel primitives reach beyond a row of 16 lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DppFlavour {
    /// With `row_bcast` and shifts of the whole wave.
    Broadcast,
    /// Not at all: `v_permlanex16_b32` and `v_readlane_b32` cross rows. Has `row_share` and `row_xmask`.
    Permlane,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetError {
    UnknownProcessor(String),
    UnsupportedWaveSize { processor: &'static str, lanes: u32 },
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TargetError::UnknownProcessor(name) => write!(f, "unknown target `{name}`"),
            TargetError::UnsupportedWaveSize { processor, lanes } => {
                write!(f, "{processor} does not run waves of {lanes} lanes")
            }
        }
    }
}

impl std::error::Error for TargetError {}

/// A processor at one wave size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    processor: u8,
    generation: Generation,
    features: u8,
    wave: WaveSize,
}

impl Target {
    /// VGPRs that an instruction can name.
    pub const VGPRS: u32 = 256;
    /// Bytes of shared memory that one group can have.
    pub const SHARED_BYTES: u32 = 65536;
    /// Shared memory is handed to a group in multiples of this.
    pub const SHARED_GRANULE: u32 = 512;

    /// Without `lanes`, the processor's usual wave size is taken.
    pub fn new(name: &str, lanes: Option<u32>) -> Result<Target, TargetError> {
        let index = Processor::ALL.iter().position(|it| it.name == name || it.aliases.contains(&name));
        Target::at(index.ok_or_else(|| TargetError::UnknownProcessor(name.to_owned()))?, lanes)
    }

    /// The target that an ELF header's flags name.
    pub fn from_elf_flags(flags: u32, lanes: Option<u32>) -> Result<Target, TargetError> {
        let machine = flags as u8;
        let index = Processor::ALL.iter().position(|it| it.machine == machine);
        Target::at(index.ok_or_else(|| TargetError::UnknownProcessor(format!("ELF machine {machine:#x}")))?, lanes)
    }

    fn at(index: usize, lanes: Option<u32>) -> Result<Target, TargetError> {
        let processor = &Processor::ALL[index];
        let sizes = processor.wave_sizes();
        let lanes = lanes.unwrap_or(sizes[0] as u32);
        let wave = sizes.iter().find(|&&size| size as u32 == lanes);
        let wave = *wave.ok_or(TargetError::UnsupportedWaveSize { processor: processor.name, lanes })?;
        Ok(Target { processor: index as u8, generation: processor.generation, features: processor.features, wave })
    }

    /// Every processor at every wave size.
    pub fn all() -> impl Iterator<Item = Target> {
        (0..Processor::ALL.len()).flat_map(|index| [32, 64].map(|lanes| Target::at(index, Some(lanes)))).flatten()
    }

    /// The thirteen targets that stand for their siblings in tests.
    pub fn principal() -> impl Iterator<Item = Target> {
        const NAMES: [&str; 9] =
            ["gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1200"];
        Target::all().filter(|target| NAMES.contains(&target.name()))
    }

    pub fn processor(self) -> &'static Processor {
        &Processor::ALL[self.processor as usize]
    }

    pub fn name(self) -> &'static str {
        self.processor().name
    }

    #[inline]
    pub fn generation(self) -> Generation {
        self.generation
    }

    #[inline]
    pub fn major(self) -> u32 {
        self.generation.major()
    }

    #[inline]
    pub fn wave_size(self) -> WaveSize {
        self.wave
    }

    #[inline]
    pub fn lanes(self) -> u32 {
        self.wave as u32
    }

    /// SGPRs in a mask of lanes.
    #[inline]
    pub fn mask_width(self) -> u8 {
        self.wave as u8 / 32
    }

    #[inline]
    pub fn exec(self) -> Reg {
        Reg::EXEC.part(0, self.mask_width())
    }

    #[inline]
    pub fn vcc(self) -> Reg {
        Reg::VCC.part(0, self.mask_width())
    }

    #[inline]
    pub fn has(self, opcode: Opcode) -> bool {
        opcode.code(self.generation).is_some()
    }

    /// The flags of a code object that runs whether or not page-fault replay and SRAM ECC are turned on.
    pub fn elf_flags(self) -> u32 {
        let any = |feature, bit: u32| if self.features & feature != 0 { bit } else { 0 };
        u32::from(self.processor().machine) | any(XNACK, 0x100) | any(SRAM_ECC, 0x400)
    }

    /// Whether a run of memory instructions may be issued again after a page fault.
    #[inline]
    pub fn may_replay(self) -> bool {
        self.features & XNACK != 0
    }

    /// Whether a 16-bit load may clear the other half of its register.
    pub fn has_sram_ecc(self) -> bool {
        self.features & SRAM_ECC != 0
    }

    /// SGPRs that a kernel may use, from `s0`. VCC is apart from them.
    pub fn sgprs(self) -> u32 {
        match (self.fixed_sgprs(), self.major()) {
            (Some(fixed), _) => fixed - 6,
            (None, 7) => self.addressable_sgprs() - 4,
            (None, _) => self.addressable_sgprs(),
        }
    }

    /// SGPRs that an instruction can name.
    #[inline]
    pub fn addressable_sgprs(self) -> u32 {
        match self.major() {
            7 => 104,
            8 | 9 => 102,
            _ => 106,
        }
    }

    /// The number of SGPRs that every kernel must declare, where the hardware demands one.
    pub fn fixed_sgprs(self) -> Option<u32> {
        (self.features & FIXED_SGPRS != 0).then_some(96)
    }

    /// SGPRs that the hardware takes from a wave's allocation for VCC, replay and the base of flat scratch.
    pub fn extra_sgprs(self, flat_scratch: bool) -> u32 {
        match self.major() {
            7 if flat_scratch => 4,
            8 | 9 if flat_scratch || self.has_architected_scratch() => 6,
            8 | 9 if self.may_replay() => 4,
            _ => 2,
        }
    }

    /// The least number of SGPRs, user and system together, that a wave must start with.
    pub fn least_preloaded_sgprs(self) -> u32 {
        if self.features & PRELOADS_16 != 0 && self.wave == WaveSize::W32 { 16 } else { 0 }
    }

    /// Whether matrix registers share the VGPR file, so that a descriptor says where they start.
    #[inline]
    pub fn has_unified_vgprs(self) -> bool {
        matches!(self.generation, Gfx90a | Gfx942)
    }

    /// What the first register of a VGPR tuple must be a multiple of.
    #[inline]
    pub fn vgpr_tuple_alignment(self) -> u32 {
        if self.has_unified_vgprs() { 2 } else { 1 }
    }

    /// VGPRs are handed to a wave in multiples of this.
    pub fn vgpr_granule(self) -> u32 {
        let wide = match self.generation {
            _ if self.features & MORE_VGPRS != 0 => 12,
            Gfx7 | Gfx8 | Gfx9 | Gfx906 | Gfx10 => 4,
            _ => 8,
        };
        wide * 64 / self.lanes()
    }

    /// The unit in which a descriptor counts VGPRs.
    pub fn vgpr_encoding_granule(self) -> u32 {
        if self.has_unified_vgprs() || self.wave == WaveSize::W32 { 8 } else { 4 }
    }

    fn vgprs_per_simd(self) -> u32 {
        let wide = match self.generation {
            _ if self.features & MORE_VGPRS != 0 => 768,
            Gfx7 | Gfx8 | Gfx9 | Gfx906 => 256,
            _ => 512,
        };
        wide * 64 / self.lanes()
    }

    /// The most waves that one SIMD holds.
    pub fn max_occupancy(self) -> u32 {
        match self.generation {
            Gfx7 | Gfx8 | Gfx9 | Gfx906 => 10,
            Gfx90a | Gfx942 => 8,
            Gfx10 => 20,
            Gfx103 | Gfx11 | Gfx115 | Gfx12 => 16,
        }
    }

    /// The most VGPRs with which a SIMD still holds this many waves.
    pub fn vgprs_for_occupancy(self, waves: u32) -> u32 {
        let granule = self.vgpr_granule();
        (self.vgprs_per_simd() / waves.max(1) / granule * granule).min(Target::VGPRS)
    }

    /// The most VGPRs with which a group of this many threads can be launched at all.
    pub fn vgprs_for_group(self, threads: u32) -> u32 {
        self.vgprs_for_occupancy(threads.div_ceil(self.lanes()).div_ceil(SIMDS))
    }

    /// Waves that each SIMD holds of a kernel. `sgprs` includes the [extra ones](Target::extra_sgprs).
    pub fn occupancy(self, vgprs: u32, sgprs: u32, shared_bytes: u32, group_threads: u32) -> u32 {
        let by_vgprs = self.vgprs_per_simd() / vgprs.max(1).next_multiple_of(self.vgpr_granule());
        let by_sgprs = match self.major() {
            7 => 512 / sgprs.max(1).next_multiple_of(8),
            8 | 9 => 800 / sgprs.max(1),
            _ => u32::MAX,
        };
        let waves_per_group = group_threads.max(1).div_ceil(self.lanes());
        let granules = self.shared_bytes_per_unit() / Target::SHARED_GRANULE;
        let groups = (self.waves_per_unit() / waves_per_group)
            .min(if waves_per_group > 1 { self.barriers_per_unit() } else { u32::MAX })
            .min(granules.checked_div(shared_bytes.div_ceil(Target::SHARED_GRANULE)).unwrap_or(u32::MAX));
        (groups * waves_per_group).div_ceil(SIMDS).min(by_vgprs).min(by_sgprs)
    }

    /// The most waves on a compute unit, or from gfx10 on a workgroup processor.
    pub fn waves_per_unit(self) -> u32 {
        SIMDS * self.max_occupancy()
    }

    pub fn shared_bytes_per_unit(self) -> u32 {
        if self.generation >= Gfx10 { 2 * Target::SHARED_BYTES } else { Target::SHARED_BYTES }
    }

    /// Each group of more than one wave takes one.
    pub fn barriers_per_unit(self) -> u32 {
        if self.generation >= Gfx10 { 32 } else { 16 }
    }

    /// Bytes of scratch memory that one thread can have.
    pub fn scratch_bytes(self) -> u32 {
        let per_wave = match self.major() {
            12 => 256 * ((1 << 18) - 1),
            11 => 256 * ((1 << 15) - 1),
            _ => 1024 * ((1 << 13) - 1),
        };
        per_wave / self.lanes()
    }

    /// How many different SGPRs and literals a vector instruction can read. A carry or a selecting mask counts.
    #[inline]
    pub fn constant_bus_limit(self, opcode: Opcode) -> u32 {
        let wide_shift = matches!(opcode, Opcode::VLshlrevB64 | Opcode::VLshrrevB64 | Opcode::VAshrrevI64);
        if self.generation >= Gfx10 && !wide_shift { 2 } else { 1 }
    }

    /// Whether the long form of a vector instruction can hold a literal.
    #[inline]
    pub fn has_vop3_literals(self) -> bool {
        self.generation >= Gfx10
    }

    pub fn dpp(self) -> Option<DppFlavour> {
        match self.major() {
            7 => None,
            8 | 9 => Some(DppFlavour::Broadcast),
            _ => Some(DppFlavour::Permlane),
        }
    }

    /// Whether the long form of a vector instruction can take DPP.
    #[inline]
    pub fn has_vop3_dpp(self) -> bool {
        self.generation >= Gfx11
    }

    pub fn has_sdwa(self) -> bool {
        (8..=10).contains(&self.major())
    }

    /// Whether `v_mad_u64_u32` and `v_mad_i64_i32` go wrong when their result overlaps a source.
    pub fn has_mad_overlap_bug(self) -> bool {
        self.major() == 11
    }

    /// Whether a 64-bit shift misreads a count that is in the last VGPR of the wave's allocation.
    pub fn has_last_vgpr_shift_bug(self) -> bool {
        self.generation == Gfx90a
    }

    /// Whether a branch over exactly 63 words goes astray.
    pub fn has_branch_distance_bug(self) -> bool {
        self.generation == Gfx10
    }

    /// Whether a branch on VCC goes wrong after a scalar load, until VCC is written again.
    pub fn has_stale_vccz_bug(self) -> bool {
        self.generation == Gfx7
    }

    /// Whether a wave may wait at a barrier while its memory accesses are outstanding.
    pub fn has_back_off_barrier(self) -> bool {
        self.generation >= Gfx90a
    }

    /// Whether vector loads write their registers in the order in which they were issued.
    pub fn loads_write_in_order(self) -> bool {
        self.generation < Gfx12
    }

    /// Whether two vector instructions can issue as one.
    #[inline]
    pub fn has_dual_issue(self) -> bool {
        self.generation >= Gfx11 && self.wave == WaveSize::W32
    }

    /// Whether `ds_bpermute_b32` reaches every lane, and not just those of the same half of the wave.
    pub fn bpermute_spans_wave(self) -> bool {
        self.wave == WaveSize::W32 || !(10..=11).contains(&self.major())
    }

    /// Whether shared-memory addresses are checked against M0, which must first be set to -1.
    #[inline]
    pub fn shared_needs_m0(self) -> bool {
        self.generation < Gfx9
    }

    /// Whether the three thread ids arrive in `v0`, ten bits each, and not in `v0`, `v1` and `v2`.
    pub fn has_packed_thread_ids(self) -> bool {
        self.has_unified_vgprs() || self.generation >= Gfx11
    }

    /// Whether group ids arrive in `ttmp9` (x) and the halves of `ttmp7` (y low, z high), and not after the user SGPRs.
    pub fn has_architected_group_ids(self) -> bool {
        self.generation >= Gfx12
    }

    /// Whether `s_getpc_b64` extends the 48-bit address with zeros, where an address needs its sign extended.
    pub fn zero_extends_pc(self) -> bool {
        self.generation >= Gfx12
    }

    /// Whether `scratch_*` instructions work with no set-up.
    pub fn has_architected_scratch(self) -> bool {
        self.generation == Gfx942 || self.generation >= Gfx11
    }

    /// Whether a `scratch_*` instruction can take a constant for its whole address.
    pub fn has_constant_scratch_address(self) -> bool {
        self.generation == Gfx942 || self.generation >= Gfx103
    }

    /// Whether a scalar load can add both an SGPR and a constant to its base.
    pub fn has_scalar_load_double_offset(self) -> bool {
        self.generation >= Gfx9
    }

    /// Whether `f32` atomic addition in device memory flushes denormals. That in shared memory never does.
    pub fn global_f32_add_flushes(self) -> bool {
        self.generation == Gfx90a
    }

    /// The constant byte offsets that are safe on a memory instruction of this class.
    #[inline]
    pub fn offsets(self, class: Class) -> RangeInclusive<i32> {
        let bits = match (class, self.major()) {
            (Class::Shared, _) => 16,
            (_, 12) => 23,
            (Class::Smem, _) => 20,
            (Class::Buffer, _) => 12,
            (_, 7 | 8) => 0,
            (Class::Flat, _) if self.generation == Gfx10 => 0,
            (_, 10) => 11,
            _ => 12,
        };
        // Only global instructions handle a negative offset rightly on every generation.
        (if class == Class::Global { -(1 << bits) } else { 0 })..=(1 << bits) - 1
    }
}

/// SIMDs that one group's waves are spread over: a compute unit's, or from gfx10 on a workgroup processor's.
const SIMDS: u32 = 4;

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.name(), self.lanes())
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
