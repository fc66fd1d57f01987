//! The layout of a kernel's argument segment.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Buffer {
        writable: bool,
    },
    Value,
    /// This and the rest are filled in by the runtime. The number is an axis, from 0 to 2.
    GroupCount(u8),
    GroupSize(u8),
    /// How many axes the grid has.
    GridAxes,
    /// The upper word of the address at which flat instructions see shared memory, up to gfx8.
    SharedBase,
    PrivateBase,
    /// Any other, for which zero is right in a plain launch.
    OtherHidden,
}

impl ArgumentKind {
    pub fn is_hidden(self) -> bool {
        !matches!(self, ArgumentKind::Buffer { .. } | ArgumentKind::Value)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Empty if it has none.
    pub name: String,
    pub kind: ArgumentKind,
    pub offset: u32,
    pub size: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    pub list: Vec<Argument>,
    /// Of the whole segment, in bytes.
    pub size: u32,
}

/// The ABI fixes the size of the block of hidden arguments, however few of them a kernel reads.
const HIDDEN_BYTES: u32 = 256;

impl Arguments {
    /// Adds an argument, aligned to its size as HIP passes it, and gives its offset.
    pub fn push(&mut self, name: &str, kind: ArgumentKind, size: u32) -> u32 {
        let offset = self.size.next_multiple_of(size);
        self.list.push(Argument { name: name.to_owned(), kind, offset, size });
        self.size = offset + size;
        offset
    }

    /// Ends the list with the three 32-bit group counts, and gives the offset of the first.
    pub fn push_group_counts(&mut self) -> u32 {
        let start = self.size.next_multiple_of(8);
        self.size = start;
        for axis in 0..3 {
            self.push("", ArgumentKind::GroupCount(axis), 4);
        }
        self.size = start + HIDDEN_BYTES;
        start
    }
}
