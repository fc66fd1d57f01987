//! What the back end hands over.

use gk_codeobject::{Arguments, Inputs};
use gk_isa::{Inst, Label, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub inst: Inst,
    /// Whatever the back end wants to be told about the instruction's offset, such as a source position.
    pub origin: u32,
}

/// A kernel in physical registers, with no waits, hazard fixes or hints.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub name: String,
    /// In the order of the final code. Control falls from each line to the next, and a branch may stand anywhere.
    pub lines: Vec<Line>,
    /// For each [`Label`], the index of the line that it stands before. They may come in any order, and
    /// those that no branch names are ignored.
    pub labels: Vec<u32>,
    pub arguments: Arguments,
    pub inputs: Inputs,
    pub group_size: [u32; 3],
    pub shared_bytes: u32,
    /// For each thread.
    pub scratch_bytes: u32,
    /// Constants to put after the code.
    pub tables: Vec<u32>,
    /// How many VGPRs an indexed move may reach, though no line names them.
    pub indexed_vgprs: u32,
    /// An aligned pair of SGPRs that holds nothing across any branch. Needed from [`Program::MAY_JUMP_FAR`] lines on.
    pub far_branch_pair: Option<Reg>,
}

impl Program {
    /// As the second source of an `s_add_u32`: the distance from the last `s_getpc_b64` to the tables.
    pub const TABLES: Label = Label(u32::MAX);

    /// The fewest lines with which a branch may have to go further than a 16-bit offset reaches.
    pub const MAY_JUMP_FAR: usize = 4096;
}
