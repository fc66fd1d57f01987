//! Reads numbers, and knows the constants that types have.

use std::borrow::Cow;
use std::num::IntErrorKind;

use gk_ssa::Scalar;
use gk_syntax::{Code, Diagnostic, TextRange};

use crate::types::{integer_bits, integer_bounds};
use crate::{Literal, Scalars, habits};

pub(super) fn number(text: &str, negative: bool, range: TextRange) -> Result<Literal, Box<Diagnostic>> {
    if let Ok(magnitude) = text.parse() {
        return Ok(Literal::Integer { magnitude, negative, suffix: None });
    }
    let error = |message: String| Box::new(Diagnostic::new(Code::BadLiteral, range, message));
    let (radix, rest) = match text.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0o", rest)) => (8, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (10, text),
    };
    let (digits, suffix) = rest.split_at(suffix_start(rest, radix));
    let has_fraction = radix == 10 && digits.contains(['.', 'e', 'E']);
    let suffix = match Scalar::from_name(suffix) {
        None if suffix.is_empty() => None,
        Some(scalar) if Scalars::ANY_INTEGER.contains(scalar) && !has_fraction => Some(scalar),
        Some(scalar) if Scalars::ANY_FLOAT.contains(scalar) && radix == 10 => Some(scalar),
        _ => return Err(bad_suffix(&text[..text.len() - suffix.len()], suffix, range)),
    };
    let digits = if digits.contains('_') { Cow::Owned(digits.replace('_', "")) } else { Cow::Borrowed(digits) };
    let malformed = || error(format!("`{text}` is not a number"));
    if has_fraction || suffix.is_some_and(|scalar| Scalars::ANY_FLOAT.contains(scalar)) {
        let (Ok(single), Ok(double)) = (digits.parse::<f32>(), digits.parse::<f64>()) else { return Err(malformed()) };
        let (single, double) = if negative { (-single, -double) } else { (single, double) };
        return Ok(Literal::Float { single: single.to_bits(), double: double.to_bits(), suffix });
    }
    match u64::from_str_radix(&digits, radix) {
        Ok(magnitude) => Ok(Literal::Integer { magnitude, negative, suffix }),
        Err(cause) if *cause.kind() == IntErrorKind::PosOverflow => Err(error("this number needs over 64 bits".into())),
        Err(_) => Err(malformed()),
    }
}

fn suffix_start(text: &str, radix: u32) -> usize {
    let is_part = |byte: &u8| match radix {
        16 => byte.is_ascii_hexdigit() || *byte == b'_',
        _ => matches!(byte, b'0'..=b'9' | b'_' | b'.' | b'e' | b'E' | b'+' | b'-'),
    };
    text.bytes().take_while(is_part).count()
}

#[cold]
fn bad_suffix(number: &str, suffix: &str, range: TextRange) -> Box<Diagnostic> {
    let error = |code| Diagnostic::new(code, range, format!("this number cannot have the suffix `{suffix}`"));
    Box::new(match habits::number_suffix(suffix) {
        Some(ty) => {
            let is_float = ty.starts_with('f');
            let fraction = match number.find(['.', 'e', 'E']) {
                None if is_float => ".0",
                _ if number.ends_with('.') => "0",
                _ => "",
            };
            error(Code::ForeignSyntax)
                .with_help(format!("in gk, write `{number}{fraction}` or `{number}{fraction}{ty}`"))
        }
        None => error(Code::BadLiteral).with_help("a suffix is a type, as in `1u64` or `0.5f64`"),
    })
}

/// The name, type and bits of each constant that is written `TYPE::NAME`.
pub(super) fn associated_constants(scalar: Scalar) -> Vec<(&'static str, Scalar, u64)> {
    macro_rules! of_float {
        ($float:ident: $($name:ident)*) => {
            vec![$((stringify!($name), scalar, u64::from($float::$name.to_bits())),)*]
        };
    }
    match scalar {
        Scalar::Bool | Scalar::F16 => Vec::new(),
        Scalar::F32 => of_float!(f32: MIN MAX MIN_POSITIVE EPSILON INFINITY NEG_INFINITY NAN),
        Scalar::F64 => of_float!(f64: MIN MAX MIN_POSITIVE EPSILON INFINITY NEG_INFINITY NAN),
        _ => {
            let (min, max) = integer_bounds(scalar);
            let bound = |name, value| (name, scalar, integer_bits(scalar, value));
            vec![bound("MIN", min), bound("MAX", max), ("BITS", Scalar::U32, 8 * u64::from(scalar.size()))]
        }
    }
}
