//! NVIDIA's architectures.

use std::fmt;

use gk_atomics::{Costs, Instructions, Machine, Occupancy, Support};

use crate::wave::WAVE_SIZE;

/// The most shared memory that a kernel can declare. More needs a request from the host at each launch.
pub(crate) const SHARED_BYTES_PER_GROUP: u32 = 48 << 10;
pub(crate) const PRIVATE_BYTES_PER_THREAD: u32 = 512 << 10;
pub(crate) const ARGUMENT_BYTES: u32 = 4 << 10;

/// A device runs the PTX of its own target, and of any lesser one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target(&'static Architecture);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Architecture {
    /// The compute capability: ten times the major number, plus the minor.
    capability: u32,
    name: &'static str,
    /// The oldest PTX that names the architecture, so that the oldest driver for it can load the module.
    ptx_version: &'static str,
    /// What one multiprocessor holds at once, as are the next two.
    waves: u32,
    groups: u32,
    shared_kib: u32,
}

macro_rules! architectures {
    ($($capability:literal: ptx $ptx_version:literal, $waves:literal waves, $groups:literal groups, $shared_kib:literal KiB;)*) => {
        &[$(Target(&Architecture {
            name: concat!("sm_", $capability),
            capability: $capability,
            ptx_version: $ptx_version,
            waves: $waves,
            groups: $groups,
            shared_kib: $shared_kib,
        }),)*]
    };
}

impl Target {
    /// Oldest first.
    pub const ALL: &[Target] = architectures! {
        75: ptx "6.3", 32 waves, 16 groups, 64 KiB;
        80: ptx "7.0", 64 waves, 32 groups, 164 KiB;
        86: ptx "7.1", 48 waves, 16 groups, 100 KiB;
        87: ptx "7.4", 48 waves, 16 groups, 164 KiB;
        89: ptx "7.8", 48 waves, 24 groups, 100 KiB;
        90: ptx "7.8", 64 waves, 32 groups, 228 KiB;
        100: ptx "8.6", 64 waves, 32 groups, 228 KiB;
        103: ptx "8.8", 64 waves, 32 groups, 228 KiB;
        120: ptx "8.7", 48 waves, 24 groups, 100 KiB;
    };

    pub fn from_name(name: &str) -> Option<Target> {
        Target::ALL.iter().copied().find(|target| target.name() == name)
    }

    /// The newest target that a device of this compute capability runs.
    pub fn for_capability(major: u32, minor: u32) -> Option<Target> {
        Target::ALL.iter().copied().rfind(|target| target.0.capability <= major * 10 + minor)
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub(crate) fn ptx_version(self) -> &'static str {
        self.0.ptx_version
    }

    pub(crate) fn has_redux(self) -> bool {
        self.0.capability >= 80
    }

    pub fn machine(self) -> Machine {
        const REGISTERS_PER_UNIT: u32 = 64 << 10;
        let shared = Instructions {
            add_f32: Support::Native,
            add_f64: Support::Native,
            min_max_f32: Support::Missing,
            min_max_f64: Support::Missing,
            integer_sub: Support::Missing,
            inc_dec_64: Support::Missing,
        };
        Machine {
            wave_size: WAVE_SIZE,
            global: Instructions { add_f32: Support::FlushesDenormals, ..shared },
            shared,
            orders_whole_wave: false,
            occupancy: Occupancy {
                waves: self.0.waves,
                groups: self.0.groups,
                shared_bytes: self.0.shared_kib << 10,
                shared_bytes_per_group: SHARED_BYTES_PER_GROUP,
                shared_granule: 256,
                registers: REGISTERS_PER_UNIT / (self.0.waves * WAVE_SIZE),
            },
            costs: Costs {
                reduction: if self.has_redux() { 2 } else { 10 },
                contended_global: 16,
                contended_shared: 1,
            },
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
