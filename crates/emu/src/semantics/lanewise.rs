//! Turns a function of one lane's operands into a loop over 32 lanes, of a kind that the host's compiler vectorizes.

use std::marker::PhantomData;

use half::f16;

use crate::registers::Row;

/// One register of 32 lanes: all of a narrow wave's, or half of a wide wave's.
pub(crate) type Words = [u32; 32];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    /// 1 for a lane's bit in a mask.
    pub(crate) bits: u32,
    pub(crate) float: bool,
    pub(crate) signed: bool,
}

/// What one lane of an operand holds.
pub(crate) trait Lane: Copy + 'static {
    const KIND: Kind;

    /// Drops the bits that the type does not have.
    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! lanes {
    ($($type:ty: $bits:literal $float:literal $signed:literal, |$from:ident| $of:expr, |$to:ident| $into:expr;)*) => {$(
        impl Lane for $type {
            const KIND: Kind = Kind { bits: $bits, float: $float, signed: $signed };

            #[inline(always)]
            fn of($from: u64) -> Self {
                $of
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                let $to = self;
                $into as u64
            }
        }
    )*};
}

lanes! {
    bool: 1 false false, |bits| bits as u32 != 0, |x| x;
    u16: 16 false false, |bits| bits as u16, |x| x;
    i16: 16 false true, |bits| bits as i16, |x| x as u16;
    u32: 32 false false, |bits| bits as u32, |x| x;
    i32: 32 false true, |bits| bits as i32, |x| x as u32;
    u64: 64 false false, |bits| bits, |x| x;
    i64: 64 false true, |bits| bits as i64, |x| x;
    f16: 16 true true, |bits| f16::from_bits(bits as u16), |x| x.to_bits();
    f32: 32 true true, |bits| f32::from_bits(bits as u32), |x| x.to_bits();
    f64: 64 true true, |bits| f64::from_bits(bits), |x| x.to_bits();
}

/// For each source, the rows that hold its low and high words.
pub(crate) type SourceRows = [[u16; 2]; 4];

#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Results {
    pub(crate) words: [Words; 2],
    /// All ones or zero.
    pub(crate) flags: Words,
}

/// What one lane gets: a value, a flag, or both. A flag is a bit of a mask, or SCC.
pub(crate) trait Output: 'static {
    const VALUE: Option<Kind>;
    const HAS_FLAG: bool;

    fn split(self) -> (u64, bool);
}

impl<L: Lane> Output for L {
    const VALUE: Option<Kind> = if Self::HAS_FLAG { None } else { Some(L::KIND) };
    const HAS_FLAG: bool = L::KIND.bits == 1;

    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.bits(), self.bits() != 0)
    }
}

impl<L: Lane> Output for (L, bool) {
    const VALUE: Option<Kind> = L::VALUE;
    const HAS_FLAG: bool = true;

    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.0.bits(), self.1)
    }
}

/// An operation on [`Lane`]s.
pub(crate) trait Operation {
    fn sources(&self) -> &'static [Kind];
    fn result(&self) -> Option<Kind>;
    fn one(&self, sources: &[u64; 4]) -> (u64, bool);
    /// For the lower or upper half of the lanes.
    fn all(&self, rows: &[Row], sources: &SourceRows, half: usize, results: &mut Results);
}

pub(crate) type Lanewise = Box<dyn Operation>;

/// A function of up to four lanes.
pub(crate) trait LaneFunction<Signature>: 'static {
    type Output: Output;
    const SOURCES: &'static [Kind];

    fn apply(&self, sources: [u64; 4]) -> Self::Output;
}

macro_rules! arities {
    ($(($($source:ident $index:literal),*))*) => {$(
        impl<F: Fn($($source),*) -> R + 'static, $($source: Lane,)* R: Output> LaneFunction<($($source,)* R)> for F {
            type Output = R;
            const SOURCES: &'static [Kind] = &[$($source::KIND),*];

            #[inline(always)]
            fn apply(&self, sources: [u64; 4]) -> R {
                self($($source::of(sources[$index])),*)
            }
        }
    )*};
}

arities! { (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) }

impl<Signature, F: LaneFunction<Signature>> Operation for (F, PhantomData<Signature>) {
    fn sources(&self) -> &'static [Kind] {
        F::SOURCES
    }

    fn result(&self) -> Option<Kind> {
        F::Output::VALUE
    }

    fn one(&self, sources: &[u64; 4]) -> (u64, bool) {
        self.0.apply(*sources).split()
    }

    fn all(&self, rows: &[Row], sources: &SourceRows, half: usize, results: &mut Results) {
        let words = |source: usize, word: usize| match F::SOURCES.get(source) {
            Some(kind) if kind.bits > 32 * word as u32 => {
                &rows[usize::from(sources[source][word])].as_chunks().0[half % 2]
            }
            _ => &[0; 32],
        };
        let (a, b) = ([words(0, 0), words(0, 1)], [words(1, 0), words(1, 1)]);
        let (c, d) = ([words(2, 0), words(2, 1)], [words(3, 0), words(3, 1)]);
        for lane in 0..32 {
            let sources = [joined(a, lane), joined(b, lane), joined(c, lane), joined(d, lane)];
            let (value, flag) = self.0.apply(sources).split();
            results.words[0][lane] = value as u32;
            if const { matches!(F::Output::VALUE, Some(Kind { bits: 64, .. })) } {
                results.words[1][lane] = (value >> 32) as u32;
            }
            if F::Output::HAS_FLAG {
                results.flags[lane] = u32::from(flag).wrapping_neg();
            }
        }
    }
}

#[inline(always)]
pub(crate) fn joined([low, high]: [&Words; 2], lane: usize) -> u64 {
    (high[lane] as u64) << 32 | low[lane] as u64
}

pub(crate) fn each<Signature: 'static>(function: impl LaneFunction<Signature>) -> Lanewise {
    Box::new((function, PhantomData::<Signature>))
}
