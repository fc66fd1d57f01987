//! The processors that gk knows, by generation.

/// Processors that share an instruction set: a column of the instruction table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx906,
    Gfx90a,
    Gfx942,
    Gfx10,
    Gfx103,
    Gfx11,
    Gfx115,
    Gfx12,
}

use Generation::*;

impl Generation {
    pub const ALL: [Generation; 11] = [Gfx7, Gfx8, Gfx9, Gfx906, Gfx90a, Gfx942, Gfx10, Gfx103, Gfx11, Gfx115, Gfx12];

    /// The architecture's number, from 7 to 12, which decides the layout of instructions.
    pub const fn major(self) -> u32 {
        match self {
            Gfx7 => 7,
            Gfx8 => 8,
            Gfx9 | Gfx906 | Gfx90a | Gfx942 => 9,
            Gfx10 | Gfx103 => 10,
            Gfx11 | Gfx115 => 11,
            Gfx12 => 12,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Processor {
    pub name: &'static str,
    /// Other names that LLVM knows it by.
    pub aliases: &'static [&'static str],
    pub generation: Generation,
    /// Its number in the flags of an ELF header.
    pub(crate) machine: u8,
    pub(crate) features: u8,
}

/// May replay memory instructions after a page fault.
pub(crate) const XNACK: u8 = 1;
pub(crate) const SRAM_ECC: u8 = 2;
/// Starts a wave correctly only if it declares exactly 96 SGPRs.
pub(crate) const FIXED_SGPRS: u8 = 4;
/// Has half as many VGPRs again as its generation's smaller parts.
pub(crate) const MORE_VGPRS: u8 = 8;
/// Starts a 32-lane wave correctly only if at least 16 SGPRs are preloaded.
pub(crate) const PRELOADS_16: u8 = 16;

const fn processor(
    name: &'static str,
    aliases: &'static [&'static str],
    generation: Generation,
    machine: u8,
    features: u8,
) -> Processor {
    Processor { name, aliases, generation, machine, features }
}

impl Processor {
    pub const ALL: &[Processor] = &[
        processor("gfx700", &["kaveri"], Gfx7, 0x22, 0),
        processor("gfx701", &["hawaii"], Gfx7, 0x23, 0),
        processor("gfx702", &[], Gfx7, 0x24, 0),
        processor("gfx703", &["kabini", "mullins"], Gfx7, 0x25, 0),
        processor("gfx704", &["bonaire"], Gfx7, 0x26, 0),
        processor("gfx705", &[], Gfx7, 0x3b, 0),
        processor("gfx801", &["carrizo"], Gfx8, 0x28, XNACK),
        processor("gfx802", &["tonga", "iceland"], Gfx8, 0x29, FIXED_SGPRS),
        processor("gfx803", &["fiji", "polaris10", "polaris11"], Gfx8, 0x2a, 0),
        processor("gfx805", &["tongapro"], Gfx8, 0x3c, FIXED_SGPRS),
        processor("gfx810", &["stoney"], Gfx8, 0x2b, XNACK),
        processor("gfx900", &[], Gfx9, 0x2c, XNACK),
        processor("gfx902", &[], Gfx9, 0x2d, XNACK),
        processor("gfx904", &[], Gfx9, 0x2e, XNACK),
        processor("gfx906", &[], Gfx906, 0x2f, XNACK | SRAM_ECC),
        processor("gfx908", &[], Gfx906, 0x30, XNACK | SRAM_ECC),
        processor("gfx909", &[], Gfx9, 0x31, XNACK),
        processor("gfx90a", &[], Gfx90a, 0x3f, XNACK | SRAM_ECC),
        processor("gfx90c", &[], Gfx9, 0x32, XNACK),
        processor("gfx942", &[], Gfx942, 0x4c, XNACK | SRAM_ECC),
        processor("gfx950", &[], Gfx942, 0x4f, XNACK | SRAM_ECC),
        processor("gfx1010", &[], Gfx10, 0x33, XNACK),
        processor("gfx1011", &[], Gfx10, 0x34, XNACK),
        processor("gfx1012", &[], Gfx10, 0x35, XNACK),
        processor("gfx1013", &[], Gfx10, 0x42, XNACK),
        processor("gfx1030", &[], Gfx103, 0x36, 0),
        processor("gfx1031", &[], Gfx103, 0x37, 0),
        processor("gfx1032", &[], Gfx103, 0x38, 0),
        processor("gfx1033", &[], Gfx103, 0x39, 0),
        processor("gfx1034", &[], Gfx103, 0x3e, 0),
        processor("gfx1035", &[], Gfx103, 0x3d, 0),
        processor("gfx1036", &[], Gfx103, 0x45, 0),
        processor("gfx1100", &[], Gfx11, 0x41, MORE_VGPRS | PRELOADS_16),
        processor("gfx1101", &[], Gfx11, 0x46, MORE_VGPRS),
        processor("gfx1102", &[], Gfx11, 0x47, PRELOADS_16),
        processor("gfx1103", &[], Gfx11, 0x44, 0),
        processor("gfx1150", &[], Gfx115, 0x43, 0),
        processor("gfx1151", &[], Gfx115, 0x4a, MORE_VGPRS),
        processor("gfx1152", &[], Gfx115, 0x55, 0),
        processor("gfx1153", &[], Gfx115, 0x58, 0),
        processor("gfx1200", &[], Gfx12, 0x48, MORE_VGPRS),
        processor("gfx1201", &[], Gfx12, 0x4e, MORE_VGPRS),
    ];

    /// The wave sizes that it runs, the usual one first.
    pub fn wave_sizes(&self) -> &'static [WaveSize] {
        if self.generation >= Gfx10 { &[WaveSize::W32, WaveSize::W64] } else { &[WaveSize::W64] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveSize {
    W32 = 32,
    W64 = 64,
}
