//! Kernel descriptors: the 64 bytes from which the hardware sets up each wave.

use gk_isa::{Reg, Target};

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

impl Descriptor {
    pub fn entry(&self, target: Target) -> Entry {
        self.inputs.entry_with(target, self.user_sgprs)
    }
}
