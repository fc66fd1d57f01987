//! What PTX's pure instructions compute, including where the ISA differs from gk: shift counts are clamped, some
//! conversions take NaN to the sign bit, and `f32` arithmetic gives one NaN.

use gk_ssa::{Type, UnaryOp, eval};

pub type Pure = Box<dyn Fn([u64; 3]) -> u64>;

/// An instruction's type, such as `s32`.
#[derive(Clone, Copy)]
pub struct Suffix {
    letter: char,
    pub bits: u32,
}

impl Suffix {
    pub fn new(text: &str) -> Self {
        Suffix { letter: text.chars().next().unwrap(), bits: text[1..].parse().unwrap_or(1) }
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn integer(self, bits: u64) -> i128 {
        let unused = 64 - self.bits;
        if self.letter == 's' { ((bits << unused) as i64 >> unused).into() } else { (bits & self.mask()).into() }
    }

    fn float(self, bits: u64) -> f64 {
        match self.bits {
            16 => eval::float(Type::F32, eval::unary(UnaryOp::HalfToFloat, Type::I32, Type::F32, bits)),
            32 => eval::float(Type::F32, bits),
            _ => eval::float(Type::F64, bits),
        }
    }

    fn round(self, value: f64) -> u64 {
        match self.bits {
            64 => value.to_bits(),
            _ if value.is_nan() => self.mask() >> 1,
            32 => (value as f32).to_bits().into(),
            _ => eval::unary(UnaryOp::FloatToHalf, Type::F64, Type::I32, value.to_bits()),
        }
    }
}

/// `None` for the instructions that involve memory, other lanes or control.
pub fn pure(parts: &[&str]) -> Option<Pure> {
    let ty = Suffix::new(parts.last()?);
    let (bits, is_float) = (ty.bits, ty.letter == 'f');
    let integer = |f: fn(i128, i128, i128, u32) -> i128| -> Pure {
        Box::new(move |[a, b, c]| f(ty.integer(a), ty.integer(b), ty.integer(c), bits) as u64 & ty.mask())
    };
    let float = |f: fn(f64, f64) -> f64| -> Pure { Box::new(move |[a, b, _]| ty.round(f(ty.float(a), ty.float(b)))) };
    Some(match parts[..parts.len() - 1] {
        ["mov"] | ["cvta", "to", "global"] => integer(|a, _, _, _| a),
        ["selp"] => integer(|a, b, c, _| if c == 1 { a } else { b }),
        ["setp", relation] => compare(relation, ty),
        ["cvt", .., to] => convert(parts[1], Suffix::new(to), ty),

        ["add", "rn"] => float(|a, b| a + b),
        ["sub", "rn"] => float(|a, b| a - b),
        ["mul", "rn"] => float(|a, b| a * b),
        ["div", "rn"] => float(|a, b| a / b),
        ["sqrt", "rn"] => float(|a, _| a.sqrt()),
        ["fma", "rn"] => {
            let float = if bits == 32 { Type::F32 } else { Type::F64 };
            Box::new(move |[a, b, c]| ty.round(ty.float(eval::fma(float, a, b, c))))
        }
        ["neg"] => float(|a, _| -a),
        ["abs"] => float(|a, _| a.abs()),
        ["min"] if is_float => float(|a, b| {
            if a == b && b.is_sign_negative() {
                b
            } else if a == b {
                a
            } else {
                a.min(b)
            }
        }),
        ["max"] if is_float => float(|a, b| {
            if a == b && a.is_sign_negative() {
                b
            } else if a == b {
                a
            } else {
                a.max(b)
            }
        }),
        ["ex2", "approx"] => float(|a, _| a.exp2()),
        ["lg2", "approx"] => float(|a, _| a.log2()),
        ["sin", "approx"] => float(|a, _| a.sin()),
        ["cos", "approx"] => float(|a, _| a.cos()),
        ["rsqrt", "approx"] => float(|a, _| a.sqrt().recip()),
        ["rcp", "approx"] => float(|a, _| a.recip()),

        ["add"] if !is_float => integer(|a, b, _, _| a + b),
        ["sub"] if !is_float => integer(|a, b, _, _| a - b),
        ["mul", "lo"] => integer(|a, b, _, _| a.wrapping_mul(b)),
        ["mul", "hi"] => integer(|a, b, _, bits| a.wrapping_mul(b) >> bits),
        ["mad", "lo"] => integer(|a, b, c, _| a.wrapping_mul(b).wrapping_add(c)),
        ["mul", "wide"] => Box::new(move |[a, b, _]| (ty.integer(a) * ty.integer(b)) as u64),
        ["mad", "wide"] => Box::new(move |[a, b, c]| c.wrapping_add((ty.integer(a) * ty.integer(b)) as u64)),
        ["div"] if !is_float => integer(|a, b, _, _| a.checked_div(b).unwrap_or(-1)),
        ["rem"] => integer(|a, b, _, _| a.checked_rem(b).unwrap_or(-1)),
        ["min"] => integer(|a, b, _, _| a.min(b)),
        ["max"] => integer(|a, b, _, _| a.max(b)),
        ["and"] => integer(|a, b, _, _| a & b),
        ["or"] => integer(|a, b, _, _| a | b),
        ["xor"] => integer(|a, b, _, _| a ^ b),
        ["not"] => integer(|a, _, _, _| !a),
        ["shl"] => integer(|a, b, _, bits| a << (b as u32).min(bits)),
        ["shr"] => integer(|a, b, _, bits| a >> (b as u32).min(bits)),
        ["popc"] => integer(|a, _, _, _| a.count_ones().into()),
        ["clz"] => integer(|a, _, _, bits| (a.leading_zeros() - (128 - bits)).into()),
        ["brev"] => integer(|a, _, _, bits| a.reverse_bits() >> (128 - bits)),
        ["bfind"] => integer(|a, _, _, _| a.checked_ilog2().map_or(-1, i128::from)),
        ["bfe"] => integer(|a, start, length, _| a >> start & ((1 << length) - 1)),
        _ => return None,
    })
}

fn compare(relation: &str, ty: Suffix) -> Pure {
    use std::cmp::Ordering::*;
    let holds: &[_] = match relation {
        "eq" => &[Some(Equal)],
        "ne" => &[Some(Less), Some(Greater)],
        "neu" => &[Some(Less), Some(Greater), None],
        "lt" => &[Some(Less)],
        "le" => &[Some(Less), Some(Equal)],
        "gt" => &[Some(Greater)],
        "ge" => &[Some(Greater), Some(Equal)],
        _ => panic!("unknown relation {relation}"),
    };
    Box::new(move |[a, b, _]| {
        let order = if ty.letter == 'f' {
            ty.float(a).partial_cmp(&ty.float(b))
        } else {
            Some(ty.integer(a).cmp(&ty.integer(b)))
        };
        holds.contains(&order).into()
    })
}

fn convert(rounding: &str, to: Suffix, from: Suffix) -> Pure {
    let to_whole = match rounding {
        "rmi" => f64::floor,
        "rpi" => f64::ceil,
        "rzi" => f64::trunc,
        _ => |value| value,
    };
    Box::new(move |[a, _, _]| match (to.letter, from.letter) {
        ('f', 'f') => to.round(to_whole(from.float(a))),
        ('f', _) if to.bits == 32 => (from.integer(a) as f32).to_bits().into(),
        ('f', _) => (from.integer(a) as f64).to_bits(),
        (_, 'f') if from.float(a).is_nan() => u64::from((to.bits, from.bits) != (32, 32)) << (to.bits - 1),
        (_, 'f') => {
            let least = to.integer(1 << (to.bits - 1)).min(0);
            (to_whole(from.float(a)) as i128).clamp(least, least + i128::from(to.mask())) as u64 & to.mask()
        }
        _ => from.integer(a) as u64 & to.mask(),
    })
}

/// What `atom`, `red` and `redux` make of the old value and their operands.
pub fn combine(operation: &str, ty: &str, is_global: bool, [old, a, b]: [u64; 3]) -> u64 {
    let flush = |bits: u64| if is_global && ty == "f32" && bits & 0x7f80_0000 == 0 { bits & 0x8000_0000 } else { bits };
    match operation {
        "exch" => a,
        "cas" if old == a => b,
        "cas" => old,
        "inc" if old >= a => 0,
        "inc" => old + 1,
        "dec" if old == 0 || old > a => a,
        "dec" => old - 1,
        "add" if ty.starts_with('f') => flush(pure(&["add", "rn", ty]).unwrap()([flush(old), flush(a), 0])),
        _ => pure(&[operation, ty]).unwrap()([old, a, 0]),
    }
}
