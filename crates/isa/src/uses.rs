//! The registers that an instruction reads and writes, as sets.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::{Action, Class, Inst, Opcode, Operand, Reg, Target, Traits};

/// Holds SGPRs, VCC, trap temporaries, M0, EXEC, SCC and VGPRs. Other registers are left out without a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet([u64; 6]);

/// SCC takes the place of the null register.
const SCC_BIT: u16 = Reg::NULL.number;
const FIRST_VGPR_BIT: u16 = 128;

impl RegSet {
    pub const EMPTY: RegSet = RegSet([0; 6]);
    pub const VGPRS: RegSet = RegSet([0, 0, !0, !0, !0, !0]);
    /// The numbered ones.
    pub const SGPRS: RegSet = RegSet([!0, (1 << (Reg::VCC.number - 64)) - 1, 0, 0, 0, 0]);
    pub const VCC: RegSet = RegSet::of(Reg::VCC);
    pub const EXEC: RegSet = RegSet::of(Reg::EXEC);
    pub const SCC: RegSet = RegSet::of(Reg::SCC);

    #[inline]
    pub const fn of(reg: Reg) -> RegSet {
        let mut set = RegSet::EMPTY;
        set.insert(reg);
        set
    }

    /// The index of the register's first word in a set, with its bits in that word and the next.
    #[inline(always)]
    const fn place(reg: Reg) -> (usize, u64, u64) {
        let bit = match reg.number {
            Reg::FIRST_VGPR.. => (reg.number - Reg::FIRST_VGPR) % Target::VGPRS as u16 + FIRST_VGPR_BIT,
            number if number < FIRST_VGPR_BIT && number != Reg::NULL.number => number,
            number if number == Reg::SCC.number => SCC_BIT,
            _ => return (0, 0, 0),
        };
        if reg.width == 1 {
            return (bit as usize / 64, 1 << (bit % 64), 0);
        }
        let (bits, shift) = ((1u64 << (reg.width % 64)) - 1, bit % 64);
        (bit as usize / 64, bits << shift, bits >> 1 >> (63 - shift))
    }

    #[inline(always)]
    pub const fn insert(&mut self, reg: Reg) {
        let (word, low, high) = RegSet::place(reg);
        self.0[word] |= low;
        if high != 0 && word + 1 < self.0.len() {
            self.0[word + 1] |= high;
        }
    }

    /// Whether it holds any part of the register.
    #[inline]
    pub fn touches(&self, reg: Reg) -> bool {
        let (word, low, high) = RegSet::place(reg);
        self.0[word] & low != 0 || (high != 0 && self.0.get(word + 1).is_some_and(|next| next & high != 0))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn meets(&self, other: &RegSet) -> bool {
        !(*self & *other).is_empty()
    }

    /// Adds the other's members, and says whether any was new.
    #[inline]
    pub fn absorb(&mut self, other: &RegSet) -> bool {
        let grows = !(*other - *self).is_empty();
        *self |= *other;
        grows
    }

    /// One more than the index of its last numbered SGPR.
    pub fn sgpr_count(&self) -> u32 {
        bit_length(&(*self & RegSet::SGPRS).0[..2])
    }

    /// One more than the index of its last VGPR.
    pub fn vgpr_count(&self) -> u32 {
        bit_length(&self.0[2..])
    }

    /// With the other half of every aligned pair that it touches.
    #[inline]
    pub(crate) fn whole_pairs(self) -> RegSet {
        RegSet(self.0.map(|word| ((word | word >> 1) & 0x5555_5555_5555_5555) * 3))
    }

    #[inline]
    fn zip(self, other: RegSet, combine: impl Fn(u64, u64) -> u64) -> RegSet {
        let ([a, b, c, d, e, f], [u, v, w, x, y, z]) = (self.0, other.0);
        RegSet([combine(a, u), combine(b, v), combine(c, w), combine(d, x), combine(e, y), combine(f, z)])
    }
}

fn bit_length(words: &[u64]) -> u32 {
    words.iter().rposition(|&word| word != 0).map_or(0, |at| 64 * at as u32 + words[at].ilog2() + 1)
}

impl BitOr for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitor(self, other: RegSet) -> RegSet {
        self.zip(other, |a, b| a | b)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegSet) {
        *self = *self | other;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;

    #[inline]
    fn bitand(self, other: RegSet) -> RegSet {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for RegSet {
    type Output = RegSet;

    #[inline]
    fn sub(self, other: RegSet) -> RegSet {
        self.zip(other, |a, b| a & !b)
    }
}

impl<R> Inst<R> {
    /// Whether it writes only part of its result's register in the lanes that it runs in, or only some of those lanes.
    #[inline]
    pub fn keeps_old_result(&self) -> bool {
        matches!(self.opcode.action(), Action::LoadLow(_) | Action::LoadHigh(_))
            || matches!(self.opcode, Opcode::VPermlane16B32 | Opcode::VPermlanex16B32)
            || self.mods.dpp.is_some()
    }
}

/// Implicit registers are included, except for the EXEC that every vector instruction runs under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uses {
    pub reads: RegSet,
    pub writes: RegSet,
}

impl Uses {
    #[inline(always)]
    pub fn of(target: Target, inst: &Inst) -> Uses {
        let info = inst.opcode.info();
        let (mut reads, mut writes) = (RegSet::EMPTY, RegSet::EMPTY);
        for (set, operands) in [(&mut reads, &inst.srcs[..]), (&mut writes, &inst.defs[..])] {
            for operand in operands {
                if let Operand::Reg(reg) | Operand::Fixed(reg) = *operand {
                    set.insert(reg);
                }
            }
        }
        if inst.keeps_old_result() {
            reads |= writes & RegSet::VGPRS;
        }
        if info.class == Class::Shared && target.shared_needs_m0() {
            reads.insert(Reg::M0);
        }
        if info.has(Traits::IMPLICIT) {
            let implicit = |set: &mut RegSet, wanted, reg| {
                if info.has(wanted) {
                    set.insert(reg);
                }
            };
            implicit(&mut reads, Traits::READS_SCC, Reg::SCC);
            implicit(&mut reads, Traits::READS_EXEC, target.exec());
            implicit(&mut reads, Traits::READS_VCC, target.vcc());
            implicit(&mut reads, Traits::READS_M0, Reg::M0);
            implicit(&mut writes, Traits::WRITES_SCC, Reg::SCC);
            implicit(&mut writes, Traits::WRITES_EXEC, target.exec());
            implicit(&mut writes, Traits::WRITES_M0, Reg::M0);
        }
        Uses { reads, writes }
    }

    #[inline]
    pub fn all(&self) -> RegSet {
        self.reads | self.writes
    }

    /// Whether the two may not change places.
    #[inline]
    pub fn conflicts(&self, other: &Uses) -> bool {
        self.writes.meets(&other.all()) || self.reads.meets(&other.writes)
    }
}
