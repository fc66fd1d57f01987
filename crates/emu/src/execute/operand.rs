//! Where arithmetic finds its operands, and what modifiers do to them and to its result.

use gk_isa::Unused;
use half::f16;

use crate::registers::{Number, Registers, Scalar};
use crate::semantics::float::Float;
use crate::semantics::lanewise::{Kind, Words};

/// A bit for each of 32 lanes.
pub(super) const LANE_BITS: Words = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

#[derive(Clone, Copy)]
pub(crate) enum Place {
    Vector(Number),
    Scalar(Scalar),
    /// Each lane reads its own bit.
    Mask(Scalar),
    /// This word of the mask of the lanes below each.
    LanesBelow(usize),
}

/// Some consecutive bits of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) shift: u32,
    pub(crate) bits: u32,
}

impl Field {
    pub(crate) const LOW_HALF: Field = Field { shift: 0, bits: 16 };
    pub(crate) const HIGH_HALF: Field = Field { shift: 16, bits: 16 };

    #[inline]
    pub(super) fn extract(self, word: u32, signed: bool) -> u32 {
        let raised = word << (32 - self.bits - self.shift);
        if signed { (raised as i32 >> (32 - self.bits)) as u32 } else { raised >> (32 - self.bits) }
    }

    #[inline]
    pub(crate) fn insert(self, value: u32, old: u32, rest: Unused) -> u32 {
        let low = Field { shift: 0, ..self };
        let kept = if rest == Unused::Preserve { old & !(low.extract(u32::MAX, false) << self.shift) } else { 0 };
        kept | low.extract(value, rest == Unused::SignExtend) << self.shift
    }
}

/// What is done to a source's bits, in the order of the fields.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Adjustment {
    pub(crate) field: Option<Field>,
    pub(crate) signed: bool,
    pub(crate) widens_half: bool,
    pub(crate) cleared: u64,
    pub(crate) flipped: u64,
    pub(crate) flushes: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub(crate) place: Place,
    pub(crate) kind: Kind,
    pub(crate) adjustment: Option<Adjustment>,
}

impl Source {
    #[inline]
    pub(super) fn adjust(&self, mut bits: u64) -> u64 {
        let Some(Adjustment { field, signed, widens_half, cleared, flipped, flushes }) = self.adjustment else {
            return bits;
        };
        if let Some(field) = field {
            bits = field.extract(bits as u32, signed).into();
        }
        if widens_half {
            bits = f16::from_bits(bits as u16).to_f32().to_bits().into();
        }
        bits = bits & !cleared ^ flipped;
        if flushes { Finish { kind: self.kind, scale: 1.0, clamps: false, flushes }.apply(bits) } else { bits }
    }

    /// Writes the operand's low word in half of the lanes to the staging row `row`, and any high word to the next.
    #[inline(always)]
    pub(super) fn stage(&self, registers: &mut Registers, row: usize, half: usize) {
        match self.place {
            Place::Scalar(scalar) => {
                let bits = self.adjust(scalar.get(registers));
                *staging(registers, row, half) = [bits as u32; 32];
                if self.kind.bits == 64 {
                    *staging(registers, row + 1, half) = [(bits >> 32) as u32; 32];
                }
            }
            Place::Mask(scalar) => {
                let mask = (scalar.get(registers) >> (32 * half)) as u32;
                staging(registers, row, half).iter_mut().zip(LANE_BITS).for_each(|(word, bit)| *word = mask & bit);
            }
            Place::Vector(number) => self.stage_lanes(registers, number, row, half, Some),
            Place::LanesBelow(word) if word == half => *staging(registers, row, half) = LANE_BITS.map(|bit| bit - 1),
            Place::LanesBelow(word) => *staging(registers, row, half) = [if word < half { u32::MAX } else { 0 }; 32],
        }
    }

    /// Each lane reads the one that `from` gives, or else zero.
    #[inline(never)]
    fn stage_lanes(
        &self,
        registers: &mut Registers,
        number: Number,
        row: usize,
        half: usize,
        from: impl Fn(usize) -> Option<usize>,
    ) {
        let (low, high) = (registers.row(number), registers.row(number + usize::from(self.kind.bits == 64)));
        let read = |lane: usize| u64::from(high[lane % 64]) << 32 | u64::from(low[lane % 64]);
        let staged: [u64; 32] = std::array::from_fn(|lane| self.adjust(from(32 * half + lane).map_or(0, read)));
        *staging(registers, row, half) = staged.map(|bits| bits as u32);
        *staging(registers, row + 1, half) = staged.map(|bits| (bits >> 32) as u32);
    }
}

#[inline(always)]
fn staging(registers: &mut Registers, row: usize, half: usize) -> &mut Words {
    &mut registers.rows[row].as_chunks_mut().0[half]
}

/// What is done to a float result, in the order of the fields.
#[derive(Clone, Copy)]
pub(crate) struct Finish {
    pub(crate) kind: Kind,
    pub(crate) scale: f64,
    pub(crate) clamps: bool,
    pub(crate) flushes: bool,
}

impl Finish {
    pub(super) fn apply(self, bits: u64) -> u64 {
        match self.kind.bits {
            16 => self.apply_to::<f16>(bits),
            32 => self.apply_to::<f32>(bits),
            _ => self.apply_to::<f64>(bits),
        }
    }

    fn apply_to<F: Float>(self, bits: u64) -> u64 {
        let scaled = if self.scale == 1.0 { F::of(bits) } else { F::of(bits).map(|x| x * self.scale) };
        let clamped = if self.clamps { scaled.map(|x| if x > 0.0 { x.min(1.0) } else { 0.0 }) } else { scaled };
        if self.flushes { clamped.flushed() } else { clamped }.bits()
    }
}

/// Data-parallel primitives: the lanes that the first source comes from.
pub(crate) struct LaneShuffle {
    pub(crate) from: [Option<u8>; 64],
    /// By the row and bank masks.
    pub(crate) enabled: u64,
    pub(crate) zero_fills: bool,
    pub(crate) reads_inactive: bool,
}

impl LaneShuffle {
    /// Stages the source in the first rows, and gives the lanes of this half that may be written.
    pub(super) fn stage(&self, source: &Source, registers: &mut Registers, half: usize) -> u32 {
        let Place::Vector(number) = source.place else { return u32::MAX };
        let readable = if self.reads_inactive { u64::MAX } else { registers.exec() };
        let from = |lane: usize| self.from[lane].map(usize::from).filter(|from| readable >> from & 1 != 0);
        source.stage_lanes(registers, number, 0, half, from);
        let valid = (0..32).filter(|&lane| self.zero_fills || from(32 * half + lane).is_some());
        valid.fold(0, |mask, lane| mask | 1 << lane) & (self.enabled >> (32 * half)) as u32
    }
}
