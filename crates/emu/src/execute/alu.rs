//! Scalar and vector arithmetic: fetches the operands, with their modifiers, and writes the results.

use gk_isa::{Reg, Unused};
use half::f16;
use smallvec::SmallVec;

use super::{Mode, Scalar};
use crate::registers::{Number, Registers};
use crate::semantics::float::Float;
use crate::semantics::lanewise::{Kind, Lanewise, Results, Words, joined};

/// A bit for each of 32 lanes.
const LANE_BITS: Words = {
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
    fn extract(self, word: u32, signed: bool) -> u32 {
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
}

#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub(crate) place: Place,
    pub(crate) kind: Kind,
    pub(crate) adjustment: Option<Adjustment>,
}

impl Source {
    #[inline]
    fn adjust(&self, mut bits: u64, mode: Mode) -> u64 {
        if let Some(Adjustment { field, signed, widens_half, cleared, flipped }) = self.adjustment {
            if let Some(field) = field {
                bits = field.extract(bits as u32, signed).into();
            }
            if widens_half {
                bits = f16::from_bits(bits as u16).to_f32().to_bits().into();
            }
            bits = bits & !cleared ^ flipped;
        }
        if self.kind.float && mode.flushes(self.kind.bits).0 { flush(self.kind, bits) } else { bits }
    }

    /// Whether the registers' words can be used as they are.
    #[inline]
    fn is_plain(&self, mode: Mode) -> bool {
        self.adjustment.is_none() && mode.keeps_denormals()
    }

    #[inline]
    fn words<'r>(&self, registers: &'r Registers, number: Number, half: usize) -> [&'r Words; 2] {
        [registers.words(number, half), registers.words(number + usize::from(self.kind.bits == 64), half)]
    }

    /// Leaves the operand in `into`, unless it is a plain vector register.
    #[inline]
    fn gather(&self, registers: &Registers, half: usize, mode: Mode, into: &mut [Words; 2]) {
        match self.place {
            Place::Vector(_) if self.is_plain(mode) => {}
            Place::Vector(number) => {
                let words = self.words(registers, number, half);
                self.gather_with(mode, into, |lane| joined(words, lane));
            }
            Place::Scalar(scalar) => {
                let bits =
                    if self.is_plain(mode) { scalar.get(registers) } else { self.adjust(scalar.get(registers), mode) };
                into[0] = [bits as u32; 32];
                if self.kind.bits == 64 {
                    into[1] = [(bits >> 32) as u32; 32];
                }
            }
            Place::Mask(scalar) => {
                let mask = (scalar.get(registers) >> (32 * half)) as u32;
                (0..32).for_each(|lane| into[0][lane] = mask & LANE_BITS[lane]);
            }
            Place::LanesBelow(word) if word == half => into[0] = LANE_BITS.map(|bit| bit - 1),
            Place::LanesBelow(word) => into[0] = [if word < half { u32::MAX } else { 0 }; 32],
        }
    }

    #[inline]
    fn gather_with(&self, mode: Mode, [low, high]: &mut [Words; 2], read: impl Fn(usize) -> u64) {
        for lane in 0..32 {
            let bits = self.adjust(read(lane), mode);
            (low[lane], high[lane]) = (bits as u32, (bits >> 32) as u32);
        }
    }
}

fn flush(kind: Kind, bits: u64) -> u64 {
    match kind.bits {
        16 => f16::from_bits(bits as u16).flushed().to_bits().into(),
        32 => f32::from_bits(bits as u32).flushed().to_bits().into(),
        _ => f64::from_bits(bits).flushed().to_bits(),
    }
}

/// An operation with its sources, and what is done to its result.
pub(crate) struct Calculation {
    pub(crate) operation: Lanewise,
    pub(crate) sources: SmallVec<[Source; 4]>,
    /// `None` unless it is a float.
    pub(crate) float_result: Option<Kind>,
    pub(crate) scale: Option<f64>,
    pub(crate) clamp: bool,
}

impl Calculation {
    #[inline]
    fn needs_finish(&self, mode: Mode) -> Option<Kind> {
        self.float_result.filter(|_| self.clamp || self.scale.is_some() || !mode.keeps_denormals())
    }

    fn finish(&self, kind: Kind, bits: u64, mode: Mode) -> u64 {
        fn finish<F: Float>(calculation: &Calculation, bits: u64, flushes: bool) -> u64 {
            // The output modifier does nothing where denormal results are kept.
            let scaled = calculation.scale.filter(|_| flushes).map_or(F::of(bits), |by| F::of(bits).map(|x| x * by));
            let clamp = |x: f64| if x > 0.0 { x.min(1.0) } else { 0.0 };
            let result = if calculation.clamp { scaled.map(clamp) } else { scaled };
            if flushes { result.flushed() } else { result }.bits()
        }
        let finish = match kind.bits {
            16 => finish::<f16>,
            32 => finish::<f32>,
            _ => finish::<f64>,
        };
        finish(self, bits, mode.flushes(kind.bits).1)
    }
}

pub(crate) struct ScalarOp {
    pub(crate) calculation: Calculation,
    pub(crate) result: Option<Reg>,
    pub(crate) writes_scc: bool,
    /// Gets what `result` held.
    pub(crate) saves_to: Option<Reg>,
}

impl ScalarOp {
    #[inline]
    pub(super) fn run(&self, registers: &mut Registers, mode: Mode) {
        let mut operands = [0; 4];
        for (operand, source) in operands.iter_mut().zip(&self.calculation.sources) {
            if let Place::Scalar(scalar) | Place::Mask(scalar) = source.place {
                let bits = scalar.get(registers);
                *operand = if source.is_plain(mode) { bits } else { source.adjust(bits, mode) };
            }
        }
        let (mut bits, flag) = self.calculation.operation.one(operands);
        if let Some(kind) = self.calculation.needs_finish(mode) {
            bits = self.calculation.finish(kind, bits, mode);
        }
        if let Some(result) = self.result {
            if let Some(saved) = self.saves_to {
                registers.set_scalar(saved, registers.scalar(result));
            }
            registers.set_scalar(result, bits);
        }
        if self.writes_scc {
            registers.set_scalar(Reg::SCC, flag.into());
        }
    }
}

/// One calculation of a vector instruction. Dual-issue pairs, packed arithmetic and swaps have two.
pub(crate) struct Part {
    pub(crate) calculation: Calculation,
    pub(crate) result: Option<Reg>,
    /// The part of the register that is written, and what becomes of the rest.
    pub(crate) field: Option<(Field, Unused)>,
}

/// Data-parallel primitives: the lanes that the first source comes from.
pub(crate) struct LaneShuffle {
    pub(crate) from: [Option<u8>; 64],
    /// By the row and bank masks.
    pub(crate) enabled: u64,
    pub(crate) zero_fills: bool,
    pub(crate) reads_inactive: bool,
}

pub(crate) struct VectorOp {
    pub(crate) parts: Vec<Part>,
    /// They get the first part's flags, and zero for inactive lanes.
    pub(crate) masks: SmallVec<[Reg; 2]>,
    pub(crate) shuffle: Option<Box<LaneShuffle>>,
}

/// Room for operands and results, kept between instructions so that it is never cleared.
#[derive(Default)]
pub(crate) struct Workspace {
    operands: [[Words; 2]; 4],
    /// By half of the wave, then by part.
    results: [[Results; 2]; 2],
}

impl VectorOp {
    #[inline]
    pub(super) fn run(&self, registers: &mut Registers, mode: Mode, workspace: &mut Workspace) {
        let exec = registers.exec();
        let mut written = [exec as u32, (exec >> 32) as u32];
        for (half, written) in written.iter_mut().enumerate().filter(|(_, written)| **written != 0) {
            for (part, results) in self.parts.iter().zip(&mut workspace.results[half]) {
                *written &= self.calculate(&part.calculation, registers, half, mode, &mut workspace.operands, results);
            }
        }
        let mut flags = 0;
        for (half, &written) in written.iter().enumerate().filter(|(_, written)| **written != 0) {
            let results = &mut workspace.results[half];
            for (part, results) in self.parts.iter().zip(&mut *results) {
                part.write(registers, half, written, results);
            }
            if !self.masks.is_empty() {
                let mask = (0..32).fold(0, |mask, lane| mask | results[0].flags[lane] & LANE_BITS[lane]);
                flags |= u64::from(mask & written) << (32 * half);
            }
        }
        self.masks.iter().for_each(|&mask| registers.set_scalar(mask, flags));
    }

    /// Gives the lanes that DPP lets be written.
    #[inline]
    fn calculate(
        &self,
        calculation: &Calculation,
        registers: &Registers,
        half: usize,
        mode: Mode,
        operands: &mut [[Words; 2]; 4],
        results: &mut Results,
    ) -> u32 {
        for (source, into) in calculation.sources.iter().zip(&mut *operands) {
            source.gather(registers, half, mode, into);
        }
        let shuffle = |it: &LaneShuffle| it.gather(&calculation.sources[0], registers, half, mode, &mut operands[0]);
        let allowed = self.shuffle.as_deref().map(shuffle);
        let mut sources = operands.each_ref().map(|words| words.each_ref());
        for (source, words) in calculation.sources.iter().zip(&mut sources).skip(allowed.is_some().into()) {
            if let (Place::Vector(number), true) = (source.place, source.is_plain(mode)) {
                *words = source.words(registers, number, half);
            }
        }
        calculation.operation.all(&sources, results);
        if let Some(kind) = calculation.needs_finish(mode) {
            for lane in 0..32 {
                let bits = calculation.finish(kind, joined(results.words.each_ref(), lane), mode);
                (results.words[0][lane], results.words[1][lane]) = (bits as u32, (bits >> 32) as u32);
            }
        }
        allowed.unwrap_or(u32::MAX)
    }
}

impl Part {
    #[inline]
    fn write(&self, registers: &mut Registers, half: usize, mask: u32, results: &mut Results) {
        let Some(result) = self.result else { return };
        for (number, new) in result.numbers().zip(&mut results.words) {
            let old: &mut Words =
                &mut registers.define_row(number, u64::from(mask) << (32 * half)).as_chunks_mut().0[half];
            if let Some((field, rest)) = self.field {
                (0..32).for_each(|lane| new[lane] = field.insert(new[lane], old[lane], rest));
            }
            if mask == u32::MAX {
                *old = *new;
            } else {
                for lane in 0..32 {
                    let kept = u32::from(mask & LANE_BITS[lane] == 0).wrapping_neg();
                    old[lane] = old[lane] & kept | new[lane] & !kept;
                }
            }
        }
    }
}

impl LaneShuffle {
    /// Gives the lanes that may be written.
    fn gather(&self, source: &Source, registers: &Registers, half: usize, mode: Mode, into: &mut [Words; 2]) -> u32 {
        let Place::Vector(number) = source.place else { return u32::MAX };
        let readable = if self.reads_inactive { u64::MAX } else { registers.exec() };
        let from = |lane: usize| self.from[32 * half + lane].map(usize::from).filter(|from| readable >> from & 1 != 0);
        source.gather_with(mode, into, |lane| {
            from(lane).map_or(0, |from| joined(source.words(registers, number, from / 32), from % 32))
        });
        let valid =
            (0..32).filter(|&lane| self.zero_fills || from(lane).is_some()).fold(0, |mask, lane| mask | 1 << lane);
        valid & (self.enabled >> (32 * half)) as u32
    }
}
