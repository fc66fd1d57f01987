//! Numbers of every element type, between text and bits.

use std::fmt::Write;
use std::num::IntErrorKind;

use gk_ssa::{Scalar, Type, UnaryOp, eval};

/// The bits of a number, extended with zeros. One that the type cannot hold is refused, not wrapped.
pub fn parse(scalar: Scalar, text: &str) -> Result<u64, String> {
    let plain = text.trim().replace('_', "");
    match scalar {
        Scalar::Bool => match plain.to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(1),
            "false" | "0" => Ok(0),
            _ => Err(format!("`{text}` is not a `bool`: write `true` or `false`")),
        },
        Scalar::F16 | Scalar::F32 | Scalar::F64 => {
            let Some(bits) = parse_float(scalar, &plain) else { return Err(format!("`{text}` is not a number")) };
            let overflowed = to_float(scalar, bits).is_infinite() && plain.contains(|c: char| c.is_ascii_digit());
            if overflowed { Err(format!("`{text}` is too large for `{scalar}`")) } else { Ok(bits) }
        }
        _ => {
            let values = 1i128 << (scalar.size() * 8);
            let least = if scalar.is_signed() { -values / 2 } else { 0 };
            let most = least + values - 1;
            match parse_integer(&plain) {
                Some(value) if (least..=most).contains(&value) => Ok((value & (values - 1)) as u64),
                Some(_) => Err(format!("`{text}` is outside the range of `{scalar}`, {least} to {most}")),
                None => Err(format!("`{text}` is not an integer, as `{scalar}` needs")),
            }
        }
    }
}

/// Decimal, `0x` or `0b`. Saturates.
pub fn parse_integer(text: &str) -> Option<i128> {
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match magnitude.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, magnitude),
    };
    let value = match i128::from_str_radix(digits, radix) {
        _ if digits.starts_with(['-', '+']) => return None,
        Ok(value) => value,
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => i128::MAX,
        Err(_) => return None,
    };
    Some(if text.starts_with('-') { -value } else { value })
}

fn parse_float(scalar: Scalar, text: &str) -> Option<u64> {
    match scalar {
        // Going through `f64` would round twice.
        Scalar::F32 => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        _ => text.parse().ok().map(|value| from_float(scalar, value)),
    }
}

/// Rounds to a float type.
pub fn from_float(scalar: Scalar, value: f64) -> u64 {
    match scalar {
        Scalar::F16 => eval::unary(UnaryOp::FloatToHalf, Type::F64, Type::I32, value.to_bits()),
        _ => eval::float_bits(scalar.value_type(), value),
    }
}

fn to_float(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::F16 => eval::float(Type::F32, eval::unary(UnaryOp::HalfToFloat, Type::I32, Type::F32, bits)),
        _ => eval::float(scalar.value_type(), bits),
    }
}

/// Appends text that [`parse`] reads back to the same number.
pub fn write(out: &mut String, scalar: Scalar, bits: u64) {
    let unused_bits = 64 - scalar.size() * 8;
    let _ = match scalar {
        Scalar::Bool => write!(out, "{}", bits != 0),
        Scalar::F16 | Scalar::F32 => write!(out, "{:?}", to_float(scalar, bits) as f32),
        Scalar::F64 => write!(out, "{:?}", f64::from_bits(bits)),
        _ if scalar.is_signed() => write!(out, "{}", (bits << unused_bits) as i64 >> unused_bits),
        _ => write!(out, "{bits}"),
    };
}

#[cfg(test)]
mod tests {
    use Scalar::*;

    use super::*;

    #[test]
    fn numbers_are_exact() {
        let cases = [
            (U64, "18446744073709551615", u64::MAX),
            (I64, "-9_223_372_036_854_775_807", (1 << 63) + 1),
            (I8, "-128", 0x80),
            (I16, "-0x1", 0xffff),
            (U8, "0b101", 5),
            (Bool, "True", 1),
            (F32, "-0.0", 0x8000_0000),
            (F32, "-inf", 0xff80_0000),
            (F32, "1e-45", 1),
            // Just above halfway between two floats, by less than an `f64` can tell.
            (F32, "1.00000005960464477539062500001", 0x3f80_0001),
            (F16, "65504", 0x7bff),
            (F16, "1.00048828126", 0x3c01),
            (F64, "0.1", 0.1f64.to_bits()),
        ];
        for (scalar, text, bits) in cases {
            assert_eq!(parse(scalar, text), Ok(bits), "{text}");
            let mut printed = String::new();
            write(&mut printed, scalar, bits);
            assert_eq!(parse(scalar, &printed), Ok(bits), "{printed}");
        }
    }

    #[test]
    fn numbers_that_do_not_fit_are_refused() {
        let long = "9".repeat(60);
        let integers = [(U32, "-1"), (U32, "4294967296"), (I8, "128"), (U64, &long), (U32, "1.5"), (I32, "--1")];
        let others = [(U32, ""), (U32, "é"), (F32, "1e39"), (F16, "65520"), (F64, "1e999"), (F32, "1f"), (Bool, "2")];
        for (scalar, text) in integers.into_iter().chain(others) {
            assert!(parse(scalar, text).is_err(), "{text} as {scalar}");
        }
    }
}
