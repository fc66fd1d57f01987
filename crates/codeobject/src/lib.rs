//! Writes and reads HSA code objects, version 5.
//!
//! - [`Kernel`] is machine code with what a runtime must know to launch it: its [`Arguments`] and [`Descriptor`].
//! - [`Inputs`] chooses the registers that a wave starts with, and [`Entry`] says where they are.
//! - [`write`] makes the ELF file, [`listing`] the same as assembly text, and [`load`] reads any compiler's file.

mod arguments;
mod descriptor;
mod listing;
mod load;
mod metadata;
mod write;

pub use arguments::{Argument, ArgumentKind, Arguments};
pub use descriptor::{Descriptor, Entry, FloatMode, Inputs};
pub use listing::listing;
pub use load::{LoadError, load};
pub use write::write;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    pub name: String,
    pub code: Vec<u32>,
    /// How many of the last words of the code are known to be constants, and not instructions.
    pub table_words: usize,
    pub descriptor: Descriptor,
    pub arguments: Arguments,
    /// The one shape of group that it may be launched with, if there is one.
    pub group_size: Option<[u32; 3]>,
    pub max_group_threads: u32,
    /// The VGPRs that it declares, before they are rounded up to a granule.
    pub vgprs: u32,
    /// The SGPRs that it declares, with those that the hardware takes for VCC and the like.
    pub sgprs: u32,
}

/// Part of a code object's image in memory. Code finds constant tables in it relative to its own address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub address: u64,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadedKernel {
    pub target: gk_isa::Target,
    /// Of its first instruction, in the image.
    pub address: u64,
    pub kernel: Kernel,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeObject {
    pub kernels: Vec<LoadedKernel>,
    pub segments: Vec<Segment>,
}
