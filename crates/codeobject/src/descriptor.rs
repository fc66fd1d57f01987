//! Kernel descriptors: the 64 bytes from which the hardware sets up each wave.

use gk_isa::{Reg, Target, WaveSize};

use crate::Kernel;

/// The values that a wave is given in registers when it starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    /// The buffer resource for scratch memory, on targets without architected scratch.
    pub scratch_resource: bool,
    pub dispatch_pointer: bool,
    pub queue_pointer: bool,
    pub argument_pointer: bool,
    pub dispatch_id: bool,
    /// The base of the dispatch's scratch memory, on targets without architected scratch.
    pub flat_scratch_init: bool,
    pub scratch_size: bool,
    pub group_ids: [bool; 3],
    /// Gives the wave scratch memory, and without architected scratch, its byte offset in the dispatch's.
    pub scratch: bool,
    /// The last axis whose thread id is given: 0 for x alone, up to 2.
    pub last_thread_axis: u8,
}

/// Where a wave finds its [`Inputs`]. Thread ids start at `v0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub scratch_resource: Option<Reg>,
    pub dispatch_pointer: Option<Reg>,
    pub queue_pointer: Option<Reg>,
    pub argument_pointer: Option<Reg>,
    pub dispatch_id: Option<Reg>,
    pub flat_scratch_init: Option<Reg>,
    pub scratch_size: Option<Reg>,
    /// With architected group ids, y and z are the low and high halves of one register.
    pub group_ids: [Option<Reg>; 3],
    pub scratch_wave_offset: Option<Reg>,
    /// SGPRs that the runtime fills, from `s0`, with any padding.
    pub user_sgprs: u32,
    /// SGPRs that are written before the wave starts, from `s0`.
    pub sgprs: u32,
}

impl Inputs {
    /// The registers of a kernel that gk compiles.
    pub fn entry(&self, target: Target) -> Entry {
        let group_ids = self.group_ids.iter().filter(|&&enabled| enabled).count() as u32;
        self.entry_with(target, target.least_preloaded_sgprs().saturating_sub(group_ids))
    }

    fn entry_with(&self, target: Target, least_user_sgprs: u32) -> Entry {
        fn take(next: &mut u32, enabled: bool, width: u8) -> Option<Reg> {
            let reg = enabled.then_some(Reg::sgpr(*next, width))?;
            *next += u32::from(width);
            Some(reg)
        }
        let next = &mut 0;
        let mut entry = Entry {
            scratch_resource: take(next, self.scratch_resource, 4),
            dispatch_pointer: take(next, self.dispatch_pointer, 2),
            queue_pointer: take(next, self.queue_pointer, 2),
            argument_pointer: take(next, self.argument_pointer, 2),
            dispatch_id: take(next, self.dispatch_id, 2),
            flat_scratch_init: take(next, self.flat_scratch_init, 2),
            scratch_size: take(next, self.scratch_size, 1),
            ..Entry::default()
        };
        *next = least_user_sgprs.max(*next);
        entry.user_sgprs = *next;
        entry.group_ids = if target.has_architected_group_ids() {
            [0, 1, 2].map(|axis| self.group_ids[axis].then_some(if axis == 0 { Reg::TTMP9 } else { Reg::TTMP7 }))
        } else {
            self.group_ids.map(|enabled| take(next, enabled, 1))
        };
        entry.scratch_wave_offset = take(next, self.scratch && !target.has_architected_scratch(), 1);
        entry.sgprs = *next;
        entry
    }
}

/// How float arithmetic starts out. Rounding is always to nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatMode {
    /// Bit 0 keeps denormal sources, and bit 1 denormal results.
    pub f32_denormals: u8,
    /// The same, for `f16` and `f64`.
    pub other_denormals: u8,
    /// Whether minimum and maximum give NaN for a signalling NaN. gfx12 has no such mode: they never do.
    pub ieee: bool,
}

impl FloatMode {
    /// What the gk language asks for.
    pub const EXACT: FloatMode = FloatMode { f32_denormals: 3, other_denormals: 3, ieee: false };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub shared_bytes: u32,
    /// For each thread.
    pub scratch_bytes: u32,
    pub inputs: Inputs,
    pub user_sgprs: u32,
    pub float_mode: FloatMode,
    /// The VGPRs that the code may name: as many as it uses, rounded up to a granule.
    pub vgpr_limit: u32,
    /// The same for SGPRs, with those that the hardware takes. From gfx10 on, every wave has them all.
    pub sgpr_limit: u32,
}

/// A descriptor as it lies in the file.
#[derive(Clone, Copy)]
pub(crate) struct Raw(pub [u32; 16]);

#[derive(Clone, Copy)]
pub(crate) struct Field {
    word: usize,
    shift: u32,
    width: u32,
}

const fn field(word: usize, shift: u32, width: u32) -> Field {
    Field { word, shift, width }
}

/// The fields, in the order of the ABI's table. Words 11 to 13 are the three program resource registers.
pub(crate) mod fields {
    use super::{Field, field};

    pub const SHARED_BYTES: Field = field(0, 0, 32);
    pub const SCRATCH_BYTES: Field = field(1, 0, 32);
    pub const ARGUMENT_BYTES: Field = field(2, 0, 32);
    pub const CODE_OFFSET: [Field; 2] = [field(4, 0, 32), field(5, 0, 32)];
    pub const MATRIX_OFFSET: Field = field(11, 0, 6);
    pub const PREFETCH_LINES: Field = field(11, 4, 8);
    pub const VGPR_BLOCKS: Field = field(12, 0, 6);
    pub const SGPR_BLOCKS: Field = field(12, 6, 4);
    pub const ROUNDING: Field = field(12, 12, 4);
    pub const F32_DENORMALS: Field = field(12, 16, 2);
    pub const OTHER_DENORMALS: Field = field(12, 18, 2);
    pub const DX10_CLAMP: Field = field(12, 21, 1);
    pub const IEEE: Field = field(12, 23, 1);
    pub const WGP_MODE: Field = field(12, 29, 1);
    pub const MEMORY_ORDERED: Field = field(12, 30, 1);
    pub const FORWARD_PROGRESS: Field = field(12, 31, 1);
    pub const SCRATCH: Field = field(13, 0, 1);
    pub const USER_SGPRS: Field = field(13, 1, 5);
    pub const GROUP_IDS: [Field; 3] = [field(13, 7, 1), field(13, 8, 1), field(13, 9, 1)];
    pub const GROUP_INFO: Field = field(13, 10, 1);
    pub const LAST_THREAD_AXIS: Field = field(13, 11, 2);
    pub const SCRATCH_RESOURCE: Field = field(14, 0, 1);
    pub const DISPATCH_POINTER: Field = field(14, 1, 1);
    pub const QUEUE_POINTER: Field = field(14, 2, 1);
    pub const ARGUMENT_POINTER: Field = field(14, 3, 1);
    pub const DISPATCH_ID: Field = field(14, 4, 1);
    pub const FLAT_SCRATCH_INIT: Field = field(14, 5, 1);
    pub const SCRATCH_SIZE: Field = field(14, 6, 1);
    pub const WAVE32: Field = field(14, 10, 1);
    pub const DYNAMIC_STACK: Field = field(14, 11, 1);
    pub const PRELOADED_ARGUMENTS: Field = field(14, 16, 7);
}

use fields::*;

const SGPR_GRANULE: u32 = 8;
const MATRIX_GRANULE: u32 = 4;
/// What every wave has from gfx10 on.
const ALL_SGPRS: u32 = 128;

impl Raw {
    pub const BYTES: usize = 64;

    pub fn get(&self, field: Field) -> u32 {
        self.0[field.word] >> field.shift & u32::MAX >> (32 - field.width)
    }

    pub fn is_set(&self, field: Field) -> bool {
        self.get(field) != 0
    }

    #[inline]
    fn set(&mut self, field: Field, value: impl Into<u32>) {
        self.0[field.word] |= value.into() << field.shift;
    }

    /// From the descriptor to the first instruction, wrapping.
    pub fn code_offset(&self) -> u64 {
        u64::from(self.get(CODE_OFFSET[1])) << 32 | u64::from(self.get(CODE_OFFSET[0]))
    }

    pub fn new(target: Target, kernel: &Kernel, code_offset: u64) -> Raw {
        let Descriptor { inputs, float_mode, .. } = kernel.descriptor;
        let mut raw = Raw([0; 16]);
        raw.set(SHARED_BYTES, kernel.descriptor.shared_bytes);
        raw.set(SCRATCH_BYTES, kernel.descriptor.scratch_bytes);
        raw.set(ARGUMENT_BYTES, kernel.arguments.size);
        raw.set(CODE_OFFSET[0], code_offset as u32);
        raw.set(CODE_OFFSET[1], (code_offset >> 32) as u32);
        raw.set(VGPR_BLOCKS, blocks(kernel.vgprs, target.vgpr_encoding_granule()));
        if target.has_unified_vgprs() {
            raw.set(MATRIX_OFFSET, blocks(kernel.vgprs, MATRIX_GRANULE));
        }
        if target.major() < 10 {
            raw.set(SGPR_BLOCKS, blocks(kernel.sgprs, SGPR_GRANULE));
        } else {
            for field in [WGP_MODE, MEMORY_ORDERED, FORWARD_PROGRESS] {
                raw.set(field, true);
            }
        }
        if target.major() >= 11 {
            let most = if target.major() == 11 { 63 } else { 255 };
            raw.set(PREFETCH_LINES, (4 * kernel.code.len()).div_ceil(128).min(most) as u32);
        }
        if target.major() < 12 {
            raw.set(DX10_CLAMP, true);
            raw.set(IEEE, float_mode.ieee);
        }
        raw.set(F32_DENORMALS, float_mode.f32_denormals);
        raw.set(OTHER_DENORMALS, float_mode.other_denormals);
        raw.set(USER_SGPRS, kernel.descriptor.user_sgprs);
        raw.set(LAST_THREAD_AXIS, inputs.last_thread_axis);
        raw.set(WAVE32, target.wave_size() == WaveSize::W32);
        for (field, enabled) in { inputs }.switches() {
            raw.set(field, *enabled);
        }
        raw
    }

    pub fn descriptor(&self, target: Target) -> Descriptor {
        let mut inputs = Inputs { last_thread_axis: self.get(LAST_THREAD_AXIS) as u8, ..Inputs::default() };
        for (field, enabled) in inputs.switches() {
            *enabled = self.is_set(field);
        }
        let vgprs = (self.get(VGPR_BLOCKS) + 1) * target.vgpr_encoding_granule();
        Descriptor {
            shared_bytes: self.get(SHARED_BYTES),
            scratch_bytes: self.get(SCRATCH_BYTES),
            inputs,
            user_sgprs: self.get(USER_SGPRS),
            float_mode: FloatMode {
                f32_denormals: self.get(F32_DENORMALS) as u8,
                other_denormals: self.get(OTHER_DENORMALS) as u8,
                ieee: target.major() < 12 && self.is_set(IEEE),
            },
            vgpr_limit: vgprs.min(if target.has_unified_vgprs() { self.matrix_offset() } else { Target::VGPRS }),
            sgpr_limit: if target.major() < 10 { (self.get(SGPR_BLOCKS) + 1) * SGPR_GRANULE } else { ALL_SGPRS },
        }
    }

    /// Where a wave's VGPRs end, and its matrix registers start.
    pub fn matrix_offset(&self) -> u32 {
        (self.get(MATRIX_OFFSET) + 1) * MATRIX_GRANULE
    }
}

/// Descriptors count granules, less one.
fn blocks(count: u32, granule: u32) -> u32 {
    count.max(1).div_ceil(granule) - 1
}

impl Inputs {
    fn switches(&mut self) -> [(Field, &mut bool); 11] {
        let [x, y, z] = &mut self.group_ids;
        [
            (SCRATCH_RESOURCE, &mut self.scratch_resource),
            (DISPATCH_POINTER, &mut self.dispatch_pointer),
            (QUEUE_POINTER, &mut self.queue_pointer),
            (ARGUMENT_POINTER, &mut self.argument_pointer),
            (DISPATCH_ID, &mut self.dispatch_id),
            (FLAT_SCRATCH_INIT, &mut self.flat_scratch_init),
            (SCRATCH_SIZE, &mut self.scratch_size),
            (GROUP_IDS[0], x),
            (GROUP_IDS[1], y),
            (GROUP_IDS[2], z),
            (SCRATCH, &mut self.scratch),
        ]
    }
}

impl Descriptor {
    /// For a gk kernel that declares these registers, and has neither shared nor scratch memory yet.
    pub fn new(target: Target, inputs: Inputs, vgprs: u32, sgprs: u32) -> Descriptor {
        let vgpr_granule = if target.has_unified_vgprs() { MATRIX_GRANULE } else { target.vgpr_encoding_granule() };
        Descriptor {
            shared_bytes: 0,
            scratch_bytes: 0,
            inputs,
            user_sgprs: inputs.entry(target).user_sgprs,
            float_mode: FloatMode::EXACT,
            vgpr_limit: (blocks(vgprs, vgpr_granule) + 1) * vgpr_granule,
            sgpr_limit: if target.major() < 10 { (blocks(sgprs, SGPR_GRANULE) + 1) * SGPR_GRANULE } else { ALL_SGPRS },
        }
    }

    pub fn entry(&self, target: Target) -> Entry {
        self.inputs.entry_with(target, self.user_sgprs)
    }
}
