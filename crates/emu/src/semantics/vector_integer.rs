//! Vector arithmetic on integers and bits.

use gk_isa::Opcode::{self, *};

use super::lanewise::{Lane, Lanewise, each};

pub(super) fn operation(opcode: Opcode) -> Option<Lanewise> {
    Some(match opcode {
        VMovB16 => each(|a: u16| a),
        VMovB32 => each(|a: u32| a),
        VMovB64 => each(|a: u64| a),
        VCndmaskB16 => each(|a: u16, b: u16, second: bool| if second { b } else { a }),
        VCndmaskB32 => each(|a: u32, b: u32, second: bool| if second { b } else { a }),

        VAddU32 | VAddI32 => each(u32::wrapping_add),
        VSubU32 | VSubI32 => each(u32::wrapping_sub),
        VSubrevU32 => each(|a: u32, b: u32| b.wrapping_sub(a)),
        VAddCoU32 => each(|a: u32, b: u32| (a.wrapping_add(b), b > !a)),
        VSubCoU32 => each(|a: u32, b: u32| a.borrowing_sub(b, false)),
        VSubrevCoU32 => each(|a: u32, b: u32| b.borrowing_sub(a, false)),
        VAddcCoU32 => each(|a: u32, b: u32, carry: bool| {
            (a.wrapping_add(b).wrapping_add(carry.into()), (b > !a) | (carry & (b == !a)))
        }),
        VSubbCoU32 => each(u32::borrowing_sub),
        VSubbrevCoU32 => each(|a: u32, b: u32, borrow: bool| b.borrowing_sub(a, borrow)),
        VAdd3U32 => each(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        VXadU32 => each(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        VAddLshlU32 => each(|a: u32, b: u32, n: u32| a.wrapping_add(b).wrapping_shl(n)),
        VLshlAddU32 => each(|a: u32, n: u32, c: u32| a.wrapping_shl(n).wrapping_add(c)),
        // The hardware shifts by at most 4, and takes more as 0.
        VLshlAddU64 => each(|a: u64, n: u32, c: u64| (a << if n & 7 > 4 { 0 } else { n & 7 }).wrapping_add(c)),
        VSadU32 => each(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),

        VMulLoU32 => each(u32::wrapping_mul),
        VMulHiU32 => each(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        VMulHiI32 => each(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        VMulU32U24 => each(|a: u32, b: u32| unsigned_24(a, b) as u32),
        VMulI32I24 => each(|a: u32, b: u32| signed_24(a, b) as u32),
        VMulHiU32U24 => each(|a: u32, b: u32| (unsigned_24(a, b) >> 32) as u32),
        VMulHiI32I24 => each(|a: u32, b: u32| (signed_24(a, b) >> 32) as u32),
        VMadU32U24 => each(|a: u32, b: u32, c: u32| c.wrapping_add(unsigned_24(a, b) as u32)),
        VMadI32I24 => each(|a: u32, b: u32, c: u32| c.wrapping_add(signed_24(a, b) as u32)),
        VMadU32U16 => each(|a: u16, b: u16, c: u32| c.wrapping_add(u32::from(a) * u32::from(b))),
        VMadI32I16 => each(|a: i16, b: i16, c: i32| c.wrapping_add(i32::from(a) * i32::from(b))),
        VMadU64U32 => each(|a: u32, b: u32, c: u64| c.overflowing_add(u64::from(a) * u64::from(b))),
        VMadI64I32 => each(|a: i32, b: i32, c: i64| {
            let sum = i128::from(a) * i128::from(b) + i128::from(c);
            (sum as i64, sum < 0)
        }),

        VAndB32 => each(|a: u32, b: u32| a & b),
        VOrB32 => each(|a: u32, b: u32| a | b),
        VXorB32 => each(|a: u32, b: u32| a ^ b),
        VXnorB32 => each(|a: u32, b: u32| !(a ^ b)),
        VNotB32 => each(|a: u32| !a),
        VAndOrB32 => each(|a: u32, b: u32, c: u32| a & b | c),
        VOr3B32 => each(|a: u32, b: u32, c: u32| a | b | c),
        VXor3B32 => each(|a: u32, b: u32, c: u32| a ^ b ^ c),
        VLshlOrB32 => each(|a: u32, n: u32, c: u32| a.wrapping_shl(n) | c),
        VLshlB32 => each(u32::wrapping_shl),
        VLshrB32 => each(u32::wrapping_shr),
        VAshrI32 => each(i32::wrapping_shr),
        VLshlB64 => each(u64::wrapping_shl),
        VLshrB64 => each(u64::wrapping_shr),
        VAshrI64 => each(i64::wrapping_shr),
        VLshlrevB32 => each(|n: u32, a: u32| a.wrapping_shl(n)),
        VLshrrevB32 => each(|n: u32, a: u32| a.wrapping_shr(n)),
        VAshrrevI32 => each(|n: u32, a: i32| a.wrapping_shr(n)),
        VLshlrevB64 => each(|n: u32, a: u64| a.wrapping_shl(n)),
        VLshrrevB64 => each(|n: u32, a: u64| a.wrapping_shr(n)),
        VAshrrevI64 => each(|n: u32, a: i64| a.wrapping_shr(n)),

        VBfeU32 => each(|a: u32, offset: u32, width: u32| low_bits(a.wrapping_shr(offset), width)),
        VBfeI32 => each(|a: i32, offset: u32, width: u32| sign_bits(a.wrapping_shr(offset) as u32, width)),
        VBfiB32 => each(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        VBfmB32 => each(|width: u32, offset: u32| low_bits(u32::MAX, width).wrapping_shl(offset)),
        VBfrevB32 => each(u32::reverse_bits),
        VAlignbitB32 => each(|high: u32, low: u32, n: u32| (pair(high, low) >> (n % 32)) as u32),
        VAlignbyteB32 => each(|high: u32, low: u32, n: u32| (pair(high, low) >> (n % 4 * 8)) as u32),
        VPermB32 => each(permute_bytes),
        VBcntU32B32 => each(|a: u32, b: u32| b.wrapping_add(a.count_ones())),
        VMbcntLoU32B32 | VMbcntHiU32B32 => each(|a: u32, b: u32, below: u32| b.wrapping_add((a & below).count_ones())),
        VFfblB32 => each(|a: u32| bit_position(a.trailing_zeros(), 32)),
        VFfbhU32 => each(|a: u32| bit_position(a.leading_zeros(), 32)),
        VFfbhI32 => each(|a: i32| bit_position((a ^ a >> 31).leading_zeros(), 32)),

        VMinU32 | VMaxU32 | VMin3U32 | VMax3U32 | VMed3U32 | VMinmaxU32 | VMaxminU32 => extremes::<u32>(opcode),
        VMinI32 | VMaxI32 | VMin3I32 | VMax3I32 | VMed3I32 | VMinmaxI32 | VMaxminI32 => extremes::<i32>(opcode),
        VMinU16 | VMaxU16 | VMin3U16 | VMax3U16 | VMed3U16 => extremes::<u16>(opcode),
        VMinI16 | VMaxI16 | VMin3I16 | VMax3I16 | VMed3I16 => extremes::<i16>(opcode),

        VAddU16 | VAddI16 => each(u16::wrapping_add),
        VSubU16 | VSubI16 => each(u16::wrapping_sub),
        VSubrevU16 => each(|a: u16, b: u16| b.wrapping_sub(a)),
        VMulLoU16 => each(u16::wrapping_mul),
        VMadU16 | VMadI16 => each(|a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c)),
        VAndB16 => each(|a: u16, b: u16| a & b),
        VOrB16 => each(|a: u16, b: u16| a | b),
        VXorB16 => each(|a: u16, b: u16| a ^ b),
        VNotB16 => each(|a: u16| !a),
        VLshlrevB16 => each(|n: u16, a: u16| a << (n % 16)),
        VLshrrevB16 => each(|n: u16, a: u16| a >> (n % 16)),
        VAshrrevI16 => each(|n: u16, a: i16| a >> (n % 16)),
        VCvtU32U16 => each(|a: u16| u32::from(a)),
        VCvtI32I16 => each(|a: i16| i32::from(a)),
        VCvtPkU16U32 => each(|a: u32, b: u32| a.min(0xffff) | b.min(0xffff) << 16),
        VCvtPkI16I32 => each(|a: i32, b: i32| a.clamp(-0x8000, 0x7fff) & 0xffff | b.clamp(-0x8000, 0x7fff) << 16),
        _ => return None,
    })
}

/// With the `clamp` modifier.
pub(super) fn saturating(opcode: Opcode) -> Option<Lanewise> {
    Some(match opcode {
        VAddU32 => each(u32::saturating_add),
        VSubU32 => each(u32::saturating_sub),
        VSubrevU32 => each(|a: u32, b: u32| b.saturating_sub(a)),
        VAddI32 => each(i32::saturating_add),
        VSubI32 => each(i32::saturating_sub),
        VAddCoU32 => each(|a: u32, b: u32| (a.saturating_add(b), b > !a)),
        VSubCoU32 => each(|a: u32, b: u32| (a.saturating_sub(b), b > a)),
        VSubrevCoU32 => each(|a: u32, b: u32| (b.saturating_sub(a), a > b)),
        VAddU16 => each(u16::saturating_add),
        VSubU16 => each(u16::saturating_sub),
        VSubrevU16 => each(|a: u16, b: u16| b.saturating_sub(a)),
        VAddI16 => each(i16::saturating_add),
        VSubI16 => each(i16::saturating_sub),
        _ => return None,
    })
}

fn extremes<T: Lane + Ord>(opcode: Opcode) -> Lanewise {
    match opcode {
        VMinU32 | VMinI32 | VMinU16 | VMinI16 => each(T::min),
        VMaxU32 | VMaxI32 | VMaxU16 | VMaxI16 => each(T::max),
        VMin3U32 | VMin3I32 | VMin3U16 | VMin3I16 => each(|a: T, b: T, c: T| a.min(b).min(c)),
        VMax3U32 | VMax3I32 | VMax3U16 | VMax3I16 => each(|a: T, b: T, c: T| a.max(b).max(c)),
        VMinmaxU32 | VMinmaxI32 => each(|a: T, b: T, c: T| a.min(b).max(c)),
        VMaxminU32 | VMaxminI32 => each(|a: T, b: T, c: T| a.max(b).min(c)),
        _ => each(|a: T, b: T, c: T| a.min(b).max(a.max(b).min(c))),
    }
}

/// The width is taken modulo 32, here and in the next.
pub(super) fn low_bits(a: u32, width: u32) -> u32 {
    a & (1u32.wrapping_shl(width) - 1)
}

pub(super) fn sign_bits(a: u32, width: u32) -> i32 {
    let spare = 32 - width % 32;
    (a.unbounded_shl(spare) as i32).unbounded_shr(spare)
}

/// A search that passes over all of the bits gives -1.
pub(super) fn bit_position(passed: u32, bits: u32) -> u32 {
    if passed == bits { u32::MAX } else { passed }
}

fn unsigned_24(a: u32, b: u32) -> u64 {
    u64::from(low_bits(a, 24)) * u64::from(low_bits(b, 24))
}

fn signed_24(a: u32, b: u32) -> i64 {
    i64::from(sign_bits(a, 24)) * i64::from(sign_bits(b, 24))
}

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = pair(high, low).to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        byte @ ..8 => bytes[byte],
        sign @ 8..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}
