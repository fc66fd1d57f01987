//! Constants as operands: those that have a code of their own, and literals that follow the instruction.

use std::fmt;

use crate::{Generation, Target, Type};

const ZERO: u32 = 128;
const FIRST_FLOAT: u32 = 240;

/// The inline floats as `f16`, `f32` and `f64`: 0.5, 1, 2 and 4 with both signs, then 1 / 2π.
const FLOATS: [[u64; 9]; 3] = [
    [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118],
    [
        0x3f00 << 16,
        0xbf00 << 16,
        0x3f80 << 16,
        0xbf80 << 16,
        0x4000 << 16,
        0xc000 << 16,
        0x4080 << 16,
        0xc080 << 16,
        0x3e22_f983,
    ],
    [
        0x3fe0 << 48,
        0xbfe0 << 48,
        0x3ff0 << 48,
        0xbff0 << 48,
        0x4000 << 48,
        0xc000 << 48,
        0x4010 << 48,
        0xc010 << 48,
        0x3fc4_5f30_6dc9_c882,
    ],
];

impl Target {
    /// Whether the constant costs neither a literal nor a place on the constant bus.
    #[inline]
    pub fn is_inline(self, bits: u64, ty: Type) -> bool {
        self.inline_code(bits, ty).is_some()
    }

    /// Whether the constant can be an operand at all. Only some 64-bit ones cannot.
    #[inline]
    pub fn is_encodable(self, bits: u64, ty: Type) -> bool {
        self.literal(bits, ty).is_some() || self.is_inline(bits, ty)
    }

    #[inline]
    fn constant_bits(self, ty: Type) -> u32 {
        match ty {
            Type::I16 | Type::U16 | Type::F16 => 16,
            Type::I64 | Type::U64 | Type::F64 => 64,
            Type::Mask => self.lanes(),
            _ => 32,
        }
    }

    #[inline]
    pub(crate) fn truncate(self, bits: u64, ty: Type) -> u64 {
        bits & (u64::MAX >> (64 - self.constant_bits(ty)))
    }

    fn inline_floats(self, ty: Type) -> &'static [u64] {
        let row = match ty {
            Type::I16 | Type::U16 => return &[],
            Type::F16 | Type::PkF16 => 0,
            _ => self.constant_bits(ty) as usize / 32,
        };
        &FLOATS[row][..if self.generation() == Generation::Gfx7 { 8 } else { 9 }]
    }

    #[inline]
    pub(crate) fn inline_code(self, bits: u64, ty: Type) -> Option<u32> {
        let spare = 64 - self.constant_bits(ty);
        match (bits << spare) as i64 >> spare {
            value @ 0..=64 => Some(ZERO + value as u32),
            value @ -16..0 => Some(ZERO + 64 + -value as u32),
            _ => {
                let bits = self.truncate(bits, ty);
                self.inline_floats(ty).iter().position(|&float| float == bits).map(|index| FIRST_FLOAT + index as u32)
            }
        }
    }

    /// The word that stands for the constant.
    #[inline]
    pub(crate) fn literal(self, bits: u64, ty: Type) -> Option<u32> {
        match ty {
            Type::F64 => (bits as u32 == 0).then_some((bits >> 32) as u32),
            // Manuals and compilers disagree on how a signed operand extends a literal.
            Type::I64 => (bits < 1 << 31).then_some(bits as u32),
            _ => self.truncate(bits, ty).try_into().ok(),
        }
    }

    pub(crate) fn literal_value(self, word: u32, ty: Type) -> u64 {
        self.truncate(u64::from(word) << if ty == Type::F64 { 32 } else { 0 }, ty)
    }

    pub(crate) fn inline_value(self, code: u32, ty: Type) -> Option<u64> {
        let float = || self.inline_floats(ty).get(code.checked_sub(FIRST_FLOAT)? as usize).copied();
        inline_integer(code).map(|value| self.truncate(value as u64, ty)).or_else(float)
    }
}

fn inline_integer(code: u32) -> Option<i64> {
    match i64::from(code) - i64::from(ZERO) {
        value @ 0..=64 => Some(value),
        value @ 65..=80 => Some(64 - value),
        _ => None,
    }
}

pub(crate) fn write_inline(f: &mut fmt::Formatter<'_>, code: u32, ty: Type) -> fmt::Result {
    if let Some(value) = inline_integer(code) {
        return write!(f, "{value}");
    }
    let index = (code - FIRST_FLOAT) as usize;
    match ty {
        Type::I64 | Type::U64 | Type::F64 => write!(f, "{:?}", f64::from_bits(FLOATS[2][index])),
        _ => write!(f, "{:?}", f32::from_bits(FLOATS[1][index] as u32)),
    }
}
