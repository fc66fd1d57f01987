//! The contents of a buffer: made from a `VALUE`, and printed.

use gk_ssa::Scalar;

use super::number;

/// The largest buffer that `gk run` makes or reads.
pub const MAX_BYTES: u64 = 8 << 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub element: Scalar,
    /// A kernel sees one dimension, but a saved array gets back the shape that it was read with.
    pub shape: Vec<u64>,
    /// Little-endian, with the last index changing fastest.
    pub bytes: Vec<u8>,
}

impl Array {
    /// Reads `1,2,3`, `zeros:N`, `iota:N` or `random:N`. The seed decides the random elements.
    pub fn parse(element: Scalar, text: &str, seed: u64) -> Result<Array, String> {
        let Some((generator, count)) = text.split_once(':') else {
            let list = text.strip_circumfix('[', ']').unwrap_or(text);
            let numbers = list.split_terminator(',').map(|item| number::parse(element, item));
            return Ok(Array::collect(element, numbers.collect::<Result<Vec<_>, _>>()?.into_iter()));
        };
        if !["zeros", "iota", "random"].contains(&generator) {
            return Err(format!("`{generator}:` is none of `zeros:`, `iota:` and `random:`"));
        }
        let count = number::parse(Scalar::U64, count)?;
        if count > MAX_BYTES / u64::from(element.size()) {
            return Err(format!("{count} elements of `{element}` are past the limit of {} GiB", MAX_BYTES >> 30));
        }
        let indices = 0..count as usize;
        let mut rng = fastrand::Rng::with_seed(seed);
        Ok(match generator {
            "zeros" => Array { element, shape: vec![count], bytes: vec![0; indices.len() * element.size() as usize] },
            "iota" => Array::collect(element, indices.map(|index| iota(element, index as u64))),
            _ => Array::collect(element, indices.map(|_| random(element, rng.u64(..)))),
        })
    }

    /// Drops the bits that the elements have no room for.
    fn collect(element: Scalar, elements: impl ExactSizeIterator<Item = u64>) -> Array {
        let size = element.size() as usize;
        let shape = vec![elements.len() as u64];
        let mut bytes = Vec::with_capacity(elements.len() * size);
        elements.for_each(|bits| bytes.extend_from_slice(&bits.to_le_bytes()[..size]));
        Array { element, shape, bytes }
    }

    /// The bits of each element.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = u64> {
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        self.bytes.chunks_exact(self.element.size() as usize).map(bits)
    }

    /// `[1, 2, 3]`, or `[1, 2, .. 1 more]` past the limit.
    pub fn display(&self, limit: usize) -> String {
        let mut out = String::from("[");
        for (index, bits) in self.elements().take(limit).enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            number::write(&mut out, self.element, bits);
        }
        match self.elements().len().saturating_sub(limit) {
            0 => out + "]",
            rest => format!("{out}, .. {rest} more]"),
        }
    }
}

fn iota(element: Scalar, index: u64) -> u64 {
    match element {
        Scalar::Bool => index & 1,
        Scalar::F16 | Scalar::F32 | Scalar::F64 => number::from_float(element, index as f64),
        _ => index,
    }
}

/// Any integer, or a float from 0 up to but not including 1.
fn random(element: Scalar, bits: u64) -> u64 {
    let fraction = |digits: u32| number::from_float(element, (bits >> (64 - digits)) as f64 / (1u64 << digits) as f64);
    match element {
        Scalar::Bool => bits & 1,
        Scalar::F16 => fraction(11),
        Scalar::F32 => fraction(f32::MANTISSA_DIGITS),
        Scalar::F64 => fraction(f64::MANTISSA_DIGITS),
        _ => bits,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_read() {
        let show = |element, text| Array::parse(element, text, 0).unwrap().display(4);
        assert_eq!(show(Scalar::I16, "1,-2, 3"), "[1, -2, 3]");
        assert_eq!(show(Scalar::F32, "[1.5, -0.0]"), "[1.5, -0.0]");
        assert_eq!(show(Scalar::U64, "7"), "[7]");
        assert_eq!(show(Scalar::Bool, "zeros:2"), "[false, false]");
        assert_eq!(show(Scalar::U8, "zeros:0"), "[]");
        assert_eq!(show(Scalar::F16, "iota:1_000"), "[0.0, 1.0, 2.0, 3.0, .. 996 more]");
        assert_eq!(Array::parse(Scalar::U8, "iota:258", 0).unwrap().bytes[255..], [255, 0, 1]);
    }

    #[test]
    fn random_floats_stay_below_one() {
        for element in [Scalar::F16, Scalar::F32, Scalar::F64] {
            assert_eq!(random(element, u64::MAX) + 1, number::from_float(element, 1.0));
        }
    }

    #[test]
    fn bad_values_are_refused() {
        for text in ["1,,2", "ones:3", "zeros:-1", "zeros:", "iota:18446744073709551615", "random:3000000000"] {
            assert!(Array::parse(Scalar::U32, text, 0).is_err(), "{text}");
        }
    }
}
