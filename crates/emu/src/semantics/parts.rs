//! Sums over the nibbles, bytes or halves of two words.

use gk_isa::Opcode::{self, *};
use half::f16;

use super::Setting;
use super::lanewise::{Lanewise, each};

pub(super) fn operation(opcode: Opcode, setting: Setting) -> Option<Lanewise> {
    let dot = |bits, signed: u8| {
        each(move |a: u32, b: u32, c: i32| {
            let pairs = parts(a, bits, signed & 1 != 0).zip(parts(b, bits, signed & 2 != 0));
            pairs.fold(c, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(b)))
        })
    };
    Some(match opcode {
        VDot2F32F16 | VDot2cF32F16 => each(|a: u32, b: u32, c: f32| {
            let half = |part: i32| f16::from_bits(part as u16).to_f64();
            parts(a, 16, false).zip(parts(b, 16, false)).fold(c.into(), |sum: f64, (a, b)| sum + half(a) * half(b))
                as f32
        }),
        _ if setting.clamp => return None,
        VDot2U32U16 => dot(16, 0),
        VDot4U32U8 => dot(8, 0),
        VDot8U32U4 => dot(4, 0),
        VDot2I32I16 | VDot2cI32I16 => dot(16, 3),
        VDot4I32I8 | VDot4cI32I8 => dot(8, 3),
        VDot8I32I4 | VDot8cI32I4 => dot(4, 3),
        VDot4I32Iu8 => dot(8, setting.signed),
        VDot8I32Iu4 => dot(4, setting.signed),
        VSadU8 => each(|a: u32, b: u32, c: u32| c.wrapping_add(distances(a, b, 8).sum())),
        VSadHiU8 => each(|a: u32, b: u32, c: u32| c.wrapping_add(distances(a, b, 8).sum::<u32>() << 16)),
        VSadU16 => each(|a: u32, b: u32, c: u32| c.wrapping_add(distances(a, b, 16).sum())),
        // Leaves out the bytes that are zero in the second source.
        VMsadU8 => each(|a: u32, b: u32, c: u32| {
            c.wrapping_add(distances(a, b, 8).zip(b.to_le_bytes()).filter(|&(_, byte)| byte != 0).map(|it| it.0).sum())
        }),
        // The lowest bit of each byte of the third source says which way to round.
        VLerpU8 => each(|a: u32, b: u32, c: u32| {
            let mean = |shift: u32| (((a >> shift & 0xff) + (b >> shift & 0xff) + (c >> shift & 1)) / 2) << shift;
            mean(0) | mean(8) | mean(16) | mean(24)
        }),
        _ => return None,
    })
}

fn parts(word: u32, bits: u32, signed: bool) -> impl Iterator<Item = i32> {
    (1..=32 / bits).map(move |nth| {
        let top = word << (32 - nth * bits);
        if signed { top as i32 >> (32 - bits) } else { (top >> (32 - bits)) as i32 }
    })
}

fn distances(a: u32, b: u32, bits: u32) -> impl Iterator<Item = u32> {
    parts(a, bits, false).zip(parts(b, bits, false)).map(|(a, b)| a.abs_diff(b))
}
