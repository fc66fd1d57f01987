//! Instructions with their operands.

use std::ops::BitOr;

use crate::{Cache, Dpp, Modifiers, Opcode, Reg};

/// Where a branch goes: a block's index in code being built, or a byte offset in code that was decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand<R = Reg> {
    #[default]
    None,
    Reg(R),
    /// A physical register among virtual ones, such as EXEC, VCC or M0. The decoder never gives one.
    Fixed(Reg),
    /// The bits that the instruction sees. Those beyond the operand's width are ignored, and are zero when decoded.
    Const(u64),
    Label(Label),
}

impl<R> Operand<R> {
    #[inline]
    pub fn is_none(&self) -> bool {
        matches!(self, Operand::None)
    }

    #[inline]
    pub fn constant(&self) -> Option<u64> {
        if let Operand::Const(bits) = *self { Some(bits) } else { None }
    }

    #[inline]
    pub fn map<S>(self, f: impl FnOnce(R) -> S) -> Operand<S> {
        match self {
            Operand::None => Operand::None,
            Operand::Reg(reg) => Operand::Reg(f(reg)),
            Operand::Fixed(reg) => Operand::Fixed(reg),
            Operand::Const(bits) => Operand::Const(bits),
            Operand::Label(label) => Operand::Label(label),
        }
    }
}

impl Operand {
    /// The register, whichever of the two variants holds it.
    #[inline]
    pub fn reg(self) -> Option<Reg> {
        match self {
            Operand::Reg(reg) | Operand::Fixed(reg) => Some(reg),
            _ => None,
        }
    }

    #[inline]
    pub fn is_vgpr(self) -> bool {
        self.reg().is_some_and(Reg::is_vgpr)
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Operand::Reg(reg)
    }
}

/// Kinds of memory access that a [`Opcode::WaitFor`] lets finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pending(pub(crate) u8);

impl Pending {
    pub const NONE: Pending = Pending(0);
    /// Vector loads and atomics that return a value.
    pub const LOADS: Pending = Pending(1);
    /// Vector stores and atomics that return nothing.
    pub const STORES: Pending = Pending(2);
    pub const SHARED: Pending = Pending(4);
    pub const SCALAR_LOADS: Pending = Pending(8);

    pub fn contains(self, other: Pending) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Pending {
    type Output = Pending;

    fn bitor(self, other: Pending) -> Pending {
        Pending(self.0 | other.0)
    }
}

/// An instruction. Its operands stand in the order of the opcode's [`Info`](crate::Info), on every generation:
///
/// | kind | `defs` | `srcs` |
/// |---|---|---|
/// | arithmetic | result, carry out | as in the manuals, then the carry in or selecting mask |
/// | vector comparison | mask (none for `v_cmpx` from gfx10 on) | left, right |
/// | multiply-add, in any form | result | `a`, `b`, `c` of `a * b + c` |
/// | `v_writelane`, `s_bitset` | result | as in the manuals, then the old value |
/// | scalar load | data | base, SGPR offset or none |
/// | shared memory | data | address, data, second data (compare-and-swap: desired, expected) |
/// | flat, global, scratch | data | vector address, data, scalar address or none |
/// | buffer | data | vector offset or none, data, resource, scalar offset |
///
/// A global instruction's vector address is a 32-bit offset when there is a scalar one. An atomic outside shared memory
/// returns the old value exactly if it has a definition; its compare-and-swap takes desired and expected as one tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst<R = Reg> {
    pub opcode: Opcode,
    pub defs: [Operand<R>; 2],
    pub srcs: [Operand<R>; 4],
    pub mods: Modifiers,
}

impl<R: Copy> Inst<R> {
    #[inline]
    pub fn new(opcode: Opcode, defs: &[Operand<R>], srcs: &[Operand<R>]) -> Self {
        let mut inst = Inst { opcode, defs: [Operand::None; 2], srcs: [Operand::None; 4], mods: Modifiers::NONE };
        inst.defs[..defs.len()].copy_from_slice(defs);
        inst.srcs[..srcs.len()].copy_from_slice(srcs);
        inst
    }

    /// An instruction whose one operand is a number, such as `s_nop`.
    #[inline]
    pub fn immediate(opcode: Opcode, value: u32) -> Self {
        Inst::new(opcode, &[], &[Operand::Const(value.into())])
    }

    #[inline]
    pub fn branch(opcode: Opcode, to: Label) -> Self {
        Inst::new(opcode, &[], &[Operand::Label(to)])
    }

    /// Asks that earlier accesses of these kinds finish first. It becomes whatever waits are still needed.
    pub fn wait_for(pending: Pending) -> Self {
        Inst::immediate(Opcode::WaitFor, pending.0.into())
    }

    /// What a [`Opcode::WaitFor`] waits for.
    pub fn awaited(&self) -> Option<Pending> {
        self.srcs[0].constant().filter(|_| self.opcode == Opcode::WaitFor).map(|bits| Pending(bits as u8))
    }

    #[inline]
    pub fn label(&self) -> Option<Label> {
        if let Operand::Label(label) = self.srcs[0] { Some(label) } else { None }
    }

    #[inline]
    pub fn with_offset(mut self, offset: i32) -> Self {
        self.mods.offset = offset;
        self
    }

    /// The two offsets of a paired shared-memory access, which count elements, or strides of 64 of them.
    pub fn offset_pair(&self) -> [u8; 2] {
        (self.mods.offset as u16).to_le_bytes()
    }

    pub fn with_cache(mut self, cache: Cache) -> Self {
        self.mods.cache = cache;
        self
    }

    pub fn with_dpp(mut self, dpp: Dpp) -> Self {
        self.mods.dpp = Some(dpp);
        self
    }

    #[inline]
    pub fn map<S>(&self, mut f: impl FnMut(R) -> S) -> Inst<S> {
        let ([d0, d1], [s0, s1, s2, s3]) = (&self.defs, &self.srcs);
        let mut map = |operand: &Operand<R>| operand.map(&mut f);
        Inst {
            opcode: self.opcode,
            defs: [map(d0), map(d1)],
            srcs: [map(s0), map(s1), map(s2), map(s3)],
            mods: self.mods,
        }
    }
}
