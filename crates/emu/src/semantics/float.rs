//! The hardware's floating-point behaviour, where it is not plain IEEE 754 arithmetic.

use std::ops::{Add, Mul, Neg, Sub};

use half::f16;

use super::lanewise::Lane;

pub(crate) trait Float:
    Lane + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    const FRACTION_BITS: u32;
    const BIAS: i32;

    fn widen(self) -> f64;
    /// Rounds once.
    fn round_from(value: f64) -> Self;

    fn fma(self, b: Self, c: Self) -> Self {
        Self::round_from(self.widen().mul_add(b.widen(), c.widen()))
    }

    /// The biased exponent.
    fn exponent(self) -> i32 {
        (self.bits() >> Self::FRACTION_BITS) as i32 & (2 * Self::BIAS + 1)
    }

    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    fn is_negative(self) -> bool {
        self.bits() >> (Self::KIND.bits - 1) != 0
    }

    fn is_denormal(self) -> bool {
        self.exponent() == 0 && self.widen() != 0.0
    }

    fn is_signalling(self) -> bool {
        self.is_nan() && self.quieted().bits() != self.bits()
    }

    /// For a NaN.
    fn quieted(self) -> Self {
        Self::of(self.bits() | 1 << (Self::FRACTION_BITS - 1))
    }

    fn flushed(self) -> Self {
        if self.exponent() == 0 { Self::of(self.bits() & 1 << (Self::KIND.bits - 1)) } else { self }
    }

    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::round_from(function(self.widen()))
    }
}

impl Float for f16 {
    const FRACTION_BITS: u32 = 10;
    const BIAS: i32 = 15;

    fn widen(self) -> f64 {
        self.to_f64()
    }

    fn round_from(value: f64) -> Self {
        // Adding and taking away a large number rounds to the unit of the result, so the conversion is exact.
        let large = power_of_two((value.exponent() - f64::BIAS).clamp(-14, 16) + 42);
        f16::from_f64((value.abs() + large - large).copysign(value))
    }
}

impl Float for f32 {
    const FRACTION_BITS: u32 = 23;
    const BIAS: i32 = 127;

    fn widen(self) -> f64 {
        self.into()
    }

    fn round_from(value: f64) -> Self {
        value as f32
    }

    fn fma(self, b: Self, c: Self) -> Self {
        self.mul_add(b, c)
    }
}

impl Float for f64 {
    const FRACTION_BITS: u32 = 52;
    const BIAS: i32 = 1023;

    fn widen(self) -> f64 {
        self
    }

    fn round_from(value: f64) -> Self {
        value
    }
}

/// For a normal result.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + f64::BIAS) as u64) << f64::FRACTION_BITS)
}

/// What a minimum or maximum does with a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NanRule {
    Ignore,
    /// IEEE mode, before gfx12.
    PropagateSignalling,
}

impl NanRule {
    pub(crate) fn min<F: Float>(self, a: F, b: F) -> F {
        self.choose(a, b, a < b || (a == b && a.is_negative()))
    }

    pub(crate) fn max<F: Float>(self, a: F, b: F) -> F {
        self.choose(a, b, a > b || (a == b && b.is_negative()))
    }

    /// This and the next give NaN if either operand is one.
    pub(crate) fn minimum<F: Float>(self, a: F, b: F) -> F {
        [a, b].into_iter().find(|x| x.is_nan()).map_or_else(|| self.min(a, b), F::quieted)
    }

    pub(crate) fn maximum<F: Float>(self, a: F, b: F) -> F {
        [a, b].into_iter().find(|x| x.is_nan()).map_or_else(|| self.max(a, b), F::quieted)
    }

    pub(crate) fn median<F: Float>(self, a: F, b: F, c: F) -> F {
        if a.is_nan() || b.is_nan() || c.is_nan() {
            return self.min(self.min(a, b), c);
        }
        self.max(self.min(a, b), self.min(self.max(a, b), c))
    }

    fn choose<F: Float>(self, a: F, b: F, first: bool) -> F {
        let wins = |x: F| match self {
            NanRule::Ignore => a.is_nan() && b.is_nan(),
            NanRule::PropagateSignalling => x.is_signalling(),
        };
        match [a, b].into_iter().find(|&x| wins(x)) {
            Some(nan) => nan.quieted(),
            None if first || b.is_nan() => a,
            None => b,
        }
    }
}

/// The unfused multiply-add, which flushes denormals whatever the mode.
pub(crate) fn mad<F: Float>(a: F, b: F, c: F) -> F {
    ((a.flushed() * b.flushed()).flushed() + c.flushed()).flushed()
}

pub(crate) fn fract<F: Float>(x: F) -> F {
    let (fraction, one) = (x.map(|x| x - x.floor()), F::round_from(1.0));
    if fraction >= one { F::of(one.bits() - 1) } else { fraction }
}

pub(crate) fn frexp<F: Float>(x: F) -> (F, i32) {
    let (fraction, exponent) = libm::frexp(x.widen());
    (F::round_from(fraction), exponent)
}

pub(crate) fn ldexp<F: Float>(x: F, exponent: i32) -> F {
    x.map(|x| libm::scalbn(x, exponent))
}

/// Whether `classes` has the bit of the value's class: the two NaNs, then from negative to positive infinity.
pub(crate) fn in_class<F: Float>(x: F, classes: u32) -> bool {
    let magnitude = if x.exponent() == 0 { u32::from(x.is_denormal()) } else { 2 + u32::from(x.widen().is_infinite()) };
    let signed_class = if x.is_negative() { 5 - magnitude } else { 6 + magnitude };
    classes >> if x.is_nan() { u32::from(!x.is_signalling()) } else { signed_class } & 1 != 0
}

/// The result of an approximate instruction: off by less than the manuals allow, by an amount that the operand
/// decides, so that code which counts on more accuracy fails. The `f32` forms flush denormals whatever the mode.
pub(crate) fn approximate<F: Float>(x: F, function: impl Fn(f64) -> f64) -> F {
    let flush = |x: F| if F::KIND.bits == 32 { x.flushed() } else { x };
    let exact = function(flush(x).widen());
    let fraction_mask = (1 << F::FRACTION_BITS) - 1;
    // Powers of two come out exactly. Division counts on the reciprocal of a fraction of all ones being the nearest:
    // no Newton step can mend that one.
    if !exact.is_normal() || exact.to_bits() << 12 == 0 || x.bits() & fraction_mask == fraction_mask {
        return flush(F::round_from(exact));
    }
    // In units in the last place, before rounding adds up to a half. The manuals allow 1 and 2^29, and
    // compilers take the `f16` square root as exact.
    let units = match F::KIND.bits {
        16 => 0.0,
        32 => 0.49,
        _ => power_of_two(28),
    };
    let noise = (x.bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) as i64) as f64 / i64::MAX as f64;
    // LLVM's sequence for integer division counts on the reciprocals of these never being rounded further up.
    let noise = if (power_of_two(24)..=power_of_two(32)).contains(&x.widen()) { -noise.abs() } else { noise };
    let error = libm::scalbn(noise * units, exact.exponent() - f64::BIAS - F::FRACTION_BITS as i32);
    flush(F::round_from(exact + error))
}

/// `v_sin` and `v_cos` take turns. Where the range is `reduced`, an angle beyond 256 turns counts as zero.
pub(crate) fn trigonometric<F: Float>(x: F, reduced: bool, function: fn(f64) -> f64) -> F {
    let radians = |turns: f64| if reduced && turns.abs() > 256.0 { 0.0 } else { turns % 1.0 * std::f64::consts::TAU };
    x.map(|turns| function(radians(turns)))
}

/// The power of two by which division scales its operands.
fn division_scale<F: Float>() -> i32 {
    if F::KIND.bits == 64 { 128 } else { 64 }
}

/// Scales `x`, one of the other two, to keep a division's Newton steps clear of denormals. The flag says that only
/// one of them gets scaled, so that the quotient must be scaled back.
pub(crate) fn div_scale<F: Float>(x: F, denominator: F, numerator: F) -> (F, bool) {
    let (up, (far_apart, tiny)) = (division_scale::<F>(), if F::KIND.bits == 64 { (768, 53) } else { (96, 23) });
    let (n, d, least_normal) = (numerator.widen().abs(), denominator.widen().abs(), power_of_two(1 - F::BIAS));
    let only = |which: F, exponent| (if x == which { ldexp(x, exponent) } else { x }, true);
    let (tiny_reciprocal, tiny_quotient) = (d * least_normal > 1.0, n / d < least_normal);
    if n == 0.0 || d == 0.0 {
        (F::round_from(f64::NAN), false)
    } else if numerator.exponent() - denominator.exponent() >= far_apart {
        only(denominator, up)
    } else if denominator.is_denormal() {
        (ldexp(x, up), false)
    } else if tiny_reciprocal && tiny_quotient {
        only(denominator, -up)
    } else if tiny_reciprocal {
        (ldexp(x, -up), false)
    } else if tiny_quotient {
        only(numerator, up)
    } else if numerator.exponent() <= tiny {
        (ldexp(x, up), false)
    } else {
        (x, false)
    }
}

/// A division's last step, `a * b + c`. If `scaled`, it undoes [`div_scale`] before its one rounding.
pub(crate) fn div_fmas<F: Float>(a: F, b: F, c: F, scaled: bool) -> F {
    let (sum, scale) = (a.fma(b, c), division_scale::<F>());
    if !scaled {
        return sum;
    }
    if c.exponent() > F::BIAS {
        return ldexp(sum, scale);
    }
    // A denormal result has a coarser unit. Adding the least normal number first makes the sum round to that unit.
    let least_normal = F::round_from(power_of_two(1 - F::BIAS + scale).copysign(sum.widen()));
    if sum.widen().abs() >= least_normal.widen().abs() {
        return ldexp(sum, -scale);
    }
    let coarse = (c + least_normal) - least_normal;
    let remainder = a.fma(b, c - coarse);
    let left_out = a.fma(b, (c - coarse) - remainder);
    let inexact_and_even = left_out.widen() != 0.0 && remainder.bits() & 1 == 0;
    let outward = if left_out.is_negative() == remainder.is_negative() { 1 } else { -1 };
    let odd = F::of(remainder.bits().wrapping_add_signed(if inexact_and_even { outward } else { 0 }));
    ldexp((coarse + least_normal + odd) - least_normal, -scale)
}

/// Gives a division its sign, and its result for zeros, infinities, NaNs and quotients out of range.
pub(crate) fn div_fixup<F: Float>(quotient: F, denominator: F, numerator: F) -> F {
    let (n, d) = (numerator.widen(), denominator.widen());
    let underflows = numerator.exponent() - denominator.exponent() < -(F::BIAS + F::FRACTION_BITS as i32);
    let magnitude = if n == 0.0 || d == 0.0 || !n.is_finite() || !d.is_finite() {
        return F::round_from(n / d);
    } else if underflows {
        0.0
    } else if quotient.is_nan() {
        f64::INFINITY
    } else {
        quotient.widen()
    };
    F::round_from(magnitude.copysign(n.signum() * d.signum()))
}
