//! Where each format keeps each field, on each generation. The encoder and the decoder both read it from here.

use crate::opcode::Code;
use crate::{Class, Format, Generation, Reg, Target};

/// The words of the longest instruction.
pub(crate) type Words = [u32; 3];

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub word: u8,
    pub shift: u8,
    pub width: u8,
    /// Low bits of the value that must be zero, and are not stored.
    pub dropped: u8,
}

pub(crate) const fn bits(start: u8, width: u8) -> Field {
    Field { word: start / 32, shift: start % 32, width, dropped: 0 }
}

pub(crate) const fn bit(at: u8) -> Field {
    bits(at, 1)
}

const ABSENT: Field = bits(0, 0);

const fn when(present: bool, field: Field) -> Field {
    if present { field } else { ABSENT }
}

impl Field {
    #[inline]
    pub const fn mask(self) -> u32 {
        (1 << self.width) - 1
    }

    #[inline]
    pub fn exists(self) -> bool {
        self.width != 0
    }

    #[inline(always)]
    pub fn put(self, words: &mut Words, value: u32) {
        words[self.word as usize] |= (value >> self.dropped & self.mask()) << self.shift;
    }

    /// Reads the field and clears it, so that whatever is left at the end was not understood.
    #[inline]
    pub fn take(self, words: &mut Words) -> u32 {
        let word = &mut words[self.word as usize];
        let value = *word >> self.shift & self.mask();
        *word ^= value << self.shift;
        value << self.dropped
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// Without a literal or a DPP or SDWA word.
    pub words: u8,
    /// The bits of the first word that tell the format, and their value.
    pub prefix_mask: u32,
    pub prefix: u32,
    pub opcode: Field,
    pub dst: Field,
    /// Shares its bits with `abs` and `op_sel`.
    pub carry: Field,
    pub srcs: [Field; 4],
    /// Or a 16-bit immediate.
    pub offset: Field,
    pub neg: Field,
    pub abs: Field,
    pub op_sel: Field,
    /// For the first two sources, and for the third.
    pub op_sel_hi: [Field; 2],
    pub clamp: Field,
    pub omod: Field,
    /// For each bit of a [`Cache`](crate::Cache).
    pub cache: [Field; 5],
    pub has_vector_address: Field,
    pub addr64: Field,
    /// These two are for scalar loads up to gfx9, where `offset` otherwise names an SGPR.
    pub has_offset: Field,
    pub has_scalar_offset: Field,
    pub always_set: Field,
}

const fn blank(words: u8, prefix_bits: u32, prefix: u32, opcode: Field) -> Layout {
    Layout {
        words,
        prefix_mask: !(u32::MAX >> prefix_bits),
        prefix,
        opcode,
        dst: ABSENT,
        carry: ABSENT,
        srcs: [ABSENT; 4],
        offset: ABSENT,
        neg: ABSENT,
        abs: ABSENT,
        op_sel: ABSENT,
        op_sel_hi: [ABSENT; 2],
        clamp: ABSENT,
        omod: ABSENT,
        cache: [ABSENT; 5],
        has_vector_address: ABSENT,
        addr64: ABSENT,
        has_offset: ABSENT,
        has_scalar_offset: ABSENT,
        always_set: ABSENT,
    }
}

const fn two(first: Field, second: Field) -> [Field; 4] {
    [first, second, ABSENT, ABSENT]
}

const fn cache(glc: Field, slc: Field, dlc: Field, sc1: Field) -> [Field; 5] {
    [glc, slc, dlc, sc1, ABSENT]
}

const GFX12_CACHE: [Field; 5] = [bit(52), bit(53), bit(54), bit(50), bit(51)];

const SCALAR_SOURCES: [Field; 4] = two(bits(0, 8), bits(8, 8));
const VECTOR_SOURCES: [Field; 4] = two(bits(0, 9), bits(9, 8));

pub(crate) const SOP2: Layout =
    Layout { dst: bits(16, 7), srcs: SCALAR_SOURCES, ..blank(1, 2, 0x8000_0000, bits(23, 7)) };
pub(crate) const SOPK: Layout =
    Layout { dst: bits(16, 7), offset: bits(0, 16), ..blank(1, 4, 0xb000_0000, bits(23, 5)) };
pub(crate) const SOP1: Layout =
    Layout { dst: bits(16, 7), srcs: two(bits(0, 8), ABSENT), ..blank(1, 9, 0xbe80_0000, bits(8, 8)) };
pub(crate) const SOPC: Layout = Layout { srcs: SCALAR_SOURCES, ..blank(1, 9, 0xbf00_0000, bits(16, 7)) };
pub(crate) const SOPP: Layout = Layout { offset: bits(0, 16), ..blank(1, 9, 0xbf80_0000, bits(16, 7)) };
pub(crate) const VOP2: Layout = Layout { dst: bits(17, 8), srcs: VECTOR_SOURCES, ..blank(1, 1, 0, bits(25, 6)) };
pub(crate) const VOP1: Layout =
    Layout { dst: bits(17, 8), srcs: two(bits(0, 9), ABSENT), ..blank(1, 7, 0x7e00_0000, bits(9, 8)) };
pub(crate) const VOPC: Layout = Layout { srcs: VECTOR_SOURCES, ..blank(1, 7, 0x7c00_0000, bits(17, 8)) };

const fn layout(generation: Generation, format: Format) -> Layout {
    let major = generation.major();
    match format {
        Format::Sop2 => SOP2,
        Format::Sopk => SOPK,
        Format::Sop1 => SOP1,
        Format::Sopc => SOPC,
        Format::Sopp => SOPP,
        Format::Smem => scalar_memory(major),
        Format::Vop2 => VOP2,
        Format::Vop1 => VOP1,
        Format::Vopc => VOPC,
        Format::Vop3 => long_vector(major),
        // Its prefix belongs to the long format until gfx9.
        Format::Vop3p if major < 9 => Layout { prefix_mask: 0, ..long_vector(major) },
        Format::Vop3p => Layout {
            prefix_mask: 0xff80_0000,
            prefix: if major >= 10 { 0xcc00_0000 } else { 0xd380_0000 },
            opcode: bits(16, 7),
            op_sel: bits(11, 3),
            op_sel_hi: [bits(59, 2), bit(14)],
            omod: ABSENT,
            ..long_vector(major)
        },
        Format::Ds => Layout {
            dst: bits(56, 8),
            srcs: [bits(32, 8), bits(40, 8), bits(48, 8), ABSENT],
            offset: bits(0, 16),
            ..blank(2, 6, 0xd800_0000, bits(if major == 8 || major == 9 { 17 } else { 18 }, 8))
        },
        Format::Flat => flat(generation, 0),
        Format::Scratch => flat(generation, 1),
        Format::Global => flat(generation, 2),
        Format::Buffer => buffer(generation),
    }
}

const fn long_vector(major: u32) -> Layout {
    let prefix = if major >= 10 { 0xd400_0000 } else { 0xd000_0000 };
    Layout {
        dst: bits(0, 8),
        carry: bits(8, 7),
        srcs: [bits(32, 9), bits(41, 9), bits(50, 9), ABSENT],
        neg: bits(61, 3),
        abs: bits(8, 3),
        op_sel: when(major >= 9, bits(11, 4)),
        clamp: bit(if major == 7 { 11 } else { 15 }),
        omod: bits(59, 2),
        ..blank(2, 6, prefix, if major == 7 { bits(17, 9) } else { bits(16, 10) })
    }
}

const fn scalar_memory(major: u32) -> Layout {
    let common = Layout {
        dst: bits(6, 7),
        srcs: two(Field { dropped: 1, ..bits(0, 6) }, when(major >= 9, bits(57, 7))),
        offset: bits(32, 21),
        ..blank(2, 6, 0xf400_0000, bits(18, 8))
    };
    match major {
        7 => Layout {
            dst: bits(15, 7),
            srcs: two(Field { dropped: 1, ..bits(9, 6) }, ABSENT),
            offset: bits(0, 8),
            has_offset: bit(8),
            ..blank(1, 5, 0xc000_0000, bits(22, 5))
        },
        8 | 9 => Layout {
            prefix: 0xc000_0000,
            has_offset: bit(17),
            has_scalar_offset: when(major == 9, bit(14)),
            cache: cache(bit(16), ABSENT, ABSENT, ABSENT),
            ..common
        },
        10 => Layout { cache: cache(bit(16), ABSENT, bit(14), ABSENT), ..common },
        11 => Layout { cache: cache(bit(14), ABSENT, bit(13), ABSENT), ..common },
        _ => Layout {
            opcode: bits(13, 6),
            offset: bits(32, 24),
            cache: [bit(23), bit(24), ABSENT, bit(21), bit(22)],
            ..common
        },
    }
}

const fn flat(generation: Generation, segment: u32) -> Layout {
    let (major, scratch) = (generation.major(), segment == 1);
    let gfx942 = matches!(generation, Generation::Gfx942);
    let segment_at = if major == 11 { 16 } else { 14 };
    let common = Layout {
        prefix_mask: 0xfc00_0000 | 3 << segment_at,
        dst: bits(56, 8),
        srcs: [bits(32, 8), bits(40, 8), when(major >= 9, bits(48, 7)), ABSENT],
        offset: when(major >= 9, bits(0, if major == 10 { 12 } else { 13 })),
        ..blank(2, 6, 0xdc00_0000 | segment << segment_at, bits(18, 7))
    };
    match major {
        ..=10 => Layout {
            cache: cache(bit(16), bit(17), when(major == 10, bit(12)), when(gfx942, bit(25))),
            has_vector_address: when(scratch && gfx942, bit(13)),
            ..common
        },
        11 => Layout {
            cache: cache(bit(14), bit(15), bit(13), ABSENT),
            has_vector_address: when(scratch, bit(55)),
            ..common
        },
        _ => Layout {
            dst: bits(32, 8),
            srcs: [bits(64, 8), bits(55, 8), bits(0, 7), ABSENT],
            offset: bits(72, 24),
            cache: GFX12_CACHE,
            has_vector_address: when(scratch, bit(49)),
            ..blank(3, 8, 0xec00_0000 | segment << 24, bits(14, 8))
        },
    }
}

const fn buffer(generation: Generation) -> Layout {
    let common = Layout {
        dst: bits(40, 8),
        srcs: [bits(32, 8), bits(40, 8), Field { dropped: 2, ..bits(48, 5) }, bits(56, 8)],
        offset: bits(0, 12),
        has_vector_address: bit(12),
        ..blank(2, 6, 0xe000_0000, bits(18, 8))
    };
    let sc1 = when(matches!(generation, Generation::Gfx942), bit(15));
    match generation.major() {
        7 => Layout { cache: cache(bit(14), bit(54), ABSENT, ABSENT), addr64: bit(15), ..common },
        8 | 9 => Layout { cache: cache(bit(14), bit(17), ABSENT, sc1), ..common },
        10 => Layout { cache: cache(bit(14), bit(54), bit(15), ABSENT), ..common },
        11 => Layout { cache: cache(bit(14), bit(12), bit(13), ABSENT), has_vector_address: bit(54), ..common },
        _ => Layout {
            dst: bits(32, 8),
            srcs: [bits(64, 8), bits(32, 8), bits(41, 7), bits(0, 7)],
            offset: bits(72, 24),
            cache: GFX12_CACHE,
            has_vector_address: bit(62),
            always_set: bit(55),
            ..blank(3, 6, 0xc400_0000, bits(14, 8))
        },
    }
}

/// Every format. One whose prefix extends another's comes before it.
pub(crate) const FORMATS: [Format; 16] = {
    use Format::*;
    [Sop1, Sopc, Sopp, Sopk, Sop2, Smem, Vop1, Vopc, Vop2, Vop3p, Vop3, Ds, Flat, Global, Scratch, Buffer]
};

static LAYOUTS: [[Layout; FORMATS.len()]; Generation::ALL.len()] = {
    let mut layouts = [[blank(0, 0, 0, ABSENT); FORMATS.len()]; Generation::ALL.len()];
    let mut index = 0;
    while index < Generation::ALL.len() * FORMATS.len() {
        let (generation, format) = (Generation::ALL[index / FORMATS.len()], FORMATS[index % FORMATS.len()]);
        layouts[generation as usize][format as usize] = layout(generation, format);
        index += 1;
    }
    layouts
};

impl Format {
    #[inline]
    pub(crate) fn layout(self, target: Target) -> &'static Layout {
        &LAYOUTS[target.generation() as usize][self as usize]
    }

    /// Whether it is a one-word vector format.
    #[inline]
    pub const fn is_short_vector(self) -> bool {
        matches!(self, Format::Vop1 | Format::Vop2 | Format::Vopc)
    }
}

impl Code {
    /// A short vector instruction's code in the long form. Any other is unchanged.
    #[inline]
    pub(crate) const fn lengthened(self, generation: Generation) -> Code {
        let first = match (self.format, generation.major()) {
            (Format::Vopc, _) => 0,
            (Format::Vop2, _) => 0x100,
            (Format::Vop1, 8 | 9) => 0x140,
            (Format::Vop1, _) => 0x180,
            _ => return self,
        };
        Code { format: Format::Vop3, number: first + self.number }
    }
}

/// Source codes that say another word follows.
pub(crate) const SDWA_FOLLOWS: u32 = 249;
pub(crate) const DPP_FOLLOWS: u32 = 250;
pub(crate) const LITERAL_FOLLOWS: u32 = 255;
/// In place of a flat instruction's scalar address, where the null register does not serve.
pub(crate) const NO_SCALAR_ADDRESS: u32 = 0x7f;
/// In a short form's VGPR field from gfx11 on, names the high half of a 16-bit operand.
pub(crate) const HIGH_HALF: u32 = 0x80;

/// The DPP word.
pub(crate) mod dpp {
    use super::{Field, bit, bits};

    pub const SOURCE: Field = bits(0, 8);
    pub const CONTROL: Field = bits(8, 9);
    pub const FETCH_INACTIVE: Field = bit(18);
    pub const BOUND_CTRL: Field = bit(19);
    pub const NEG: [Field; 2] = [bit(20), bit(22)];
    pub const ABS: [Field; 2] = [bit(21), bit(23)];
    pub const BANK_MASK: Field = bits(24, 4);
    pub const ROW_MASK: Field = bits(28, 4);
}

/// The SDWA word.
pub(crate) mod sdwa {
    use super::{Field, bit, bits};

    pub const SOURCE: Field = bits(0, 8);
    pub const DST_SELECT: Field = bits(8, 3);
    pub const UNUSED: Field = bits(11, 2);
    pub const CLAMP: Field = bit(13);
    pub const OMOD: Field = bits(14, 2);
    /// A comparison has these two in place of the four above.
    pub const MASK: Field = bits(8, 7);
    pub const HAS_MASK: Field = bit(15);
    pub const SELECT: [Field; 2] = [bits(16, 3), bits(24, 3)];
    pub const SEXT: [Field; 2] = [bit(19), bit(27)];
    pub const NEG: [Field; 2] = [bit(20), bit(28)];
    pub const ABS: [Field; 2] = [bit(21), bit(29)];
    pub const IS_SCALAR: [Field; 2] = [bit(23), bit(31)];
}

impl Target {
    fn flat_scratch_code(self) -> Option<u32> {
        match self.major() {
            7 => Some(104),
            8 | 9 => Some(102),
            _ => None,
        }
    }

    /// gfx11 exchanged the codes of M0 and the null register.
    #[inline]
    fn exchange_m0(self, number: u32) -> u32 {
        number ^ u32::from(number & !1 == Reg::M0.number.into() && self.generation() >= Generation::Gfx11)
    }

    /// The register's code as a nine-bit source.
    #[inline]
    pub(crate) fn reg_code(self, reg: Reg) -> u32 {
        let number = u32::from(reg.number);
        if !(Reg::M0.number..Reg::FLAT_SCRATCH.number + 2).contains(&reg.number) {
            return number;
        }
        if number & !1 == Reg::FLAT_SCRATCH.number.into() {
            return self.flat_scratch_code().unwrap_or(0) + (number & 1);
        }
        self.exchange_m0(number)
    }

    pub(crate) fn reg_of_code(self, code: u32, width: u8) -> Reg {
        if self.flat_scratch_code() == Some(code & !1) {
            return Reg::FLAT_SCRATCH.part(code as u8 & 1, width);
        }
        let number = self.exchange_m0(code) as u16;
        if number == Reg::NULL.number { Reg::NULL } else { Reg { number, width } }
    }

    #[inline]
    pub(crate) fn has_signed_offsets(self, class: Class) -> bool {
        matches!(class, Class::Smem | Class::Flat | Class::Global | Class::Scratch) && self.major() >= 9
    }

    #[inline]
    pub fn has_half_registers(self) -> bool {
        self.generation() >= Generation::Gfx11
    }
}
