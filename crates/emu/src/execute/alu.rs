//! Scalar and vector arithmetic.

use gk_isa::{Reg, Unused};

use super::operand::{Field, Finish, LANE_BITS, LaneShuffle, Place, Source};
use crate::registers::{Registers, Scalar, row_index};
use crate::semantics::lanewise::{Lanewise, Results, SourceRows, Words, joined};

pub(crate) struct Calculation {
    pub(crate) operation: Lanewise,
    pub(crate) sources: Vec<Source>,
    pub(crate) finish: Option<Finish>,
}

pub(crate) struct ScalarOp {
    pub(crate) calculation: Calculation,
    operands: [Scalar; 4],
    has_modifiers: bool,
    pub(crate) result: Option<Reg>,
    pub(crate) writes_scc: bool,
    /// Gets the second operand.
    pub(crate) saves_to: Option<Reg>,
}

impl ScalarOp {
    pub(crate) fn new(calculation: Calculation, result: Option<Reg>, writes_scc: bool, saves_to: Option<Reg>) -> Self {
        let operands = std::array::from_fn(|index| match calculation.sources.get(index).map(|source| source.place) {
            Some(Place::Scalar(scalar) | Place::Mask(scalar)) => scalar,
            _ => Scalar::constant(0),
        });
        let has_modifiers =
            calculation.finish.is_some() || calculation.sources.iter().any(|it| it.adjustment.is_some());
        ScalarOp { calculation, operands, has_modifiers, result, writes_scc, saves_to }
    }

    #[inline(always)]
    pub(super) fn run(&self, registers: &mut Registers) {
        let [a, b, c, _] = &self.operands;
        let operands = [a.get(registers), b.get(registers), c.get(registers), 0];
        let (bits, flag) =
            if self.has_modifiers { self.modified(operands) } else { self.calculation.operation.one(&operands) };
        if let Some(saved) = self.saves_to {
            registers.set_scalar(saved, operands[1]);
        }
        if let Some(result) = self.result {
            registers.set_scalar(result, bits);
        }
        if self.writes_scc {
            registers.set_scalar(Reg::SCC, flag.into());
        }
    }

    #[cold]
    fn modified(&self, mut operands: [u64; 4]) -> (u64, bool) {
        let Calculation { operation, sources, finish } = &self.calculation;
        operands.iter_mut().zip(sources).for_each(|(bits, source)| *bits = source.adjust(*bits));
        let (bits, flag) = operation.one(&operands);
        (finish.map_or(bits, |finish| finish.apply(bits)), flag)
    }
}

/// One calculation of a vector instruction. Dual-issue pairs, packed arithmetic and swaps have two.
pub(crate) struct Part {
    pub(crate) calculation: Calculation,
    shuffle: Option<Box<LaneShuffle>>,
    rows: SourceRows,
    /// The sources that are not plain vector registers, but for a shuffled one, each with its staging row.
    staged: Vec<(Source, usize)>,
    pub(crate) result: Option<Reg>,
    /// The part of the register that is written, and what becomes of the rest.
    pub(crate) field: Option<(Field, Unused)>,
}

impl Part {
    pub(crate) fn new(
        calculation: Calculation,
        shuffle: Option<LaneShuffle>,
        result: Option<Reg>,
        field: Option<(Field, Unused)>,
    ) -> Self {
        let (mut rows, mut staged) = (SourceRows::default(), Vec::new());
        for (index, &source) in calculation.sources.iter().enumerate() {
            let row = match source.place {
                Place::Vector(_) if index == 0 && shuffle.is_some() => 0,
                Place::Vector(number) if source.adjustment.is_none() => row_index(number),
                _ => {
                    staged.push((source, 2 * index));
                    2 * index
                }
            };
            rows[index] = [row as u16, row as u16 + 1];
        }
        Part { calculation, shuffle: shuffle.map(Box::new), rows, staged, result, field }
    }

    /// Gives the lanes that DPP lets be written.
    #[inline(always)]
    fn calculate(&self, registers: &mut Registers, half: usize, results: &mut Results) -> u32 {
        for (source, row) in &self.staged {
            source.stage(registers, *row, half);
        }
        let allowed =
            self.shuffle.as_ref().map_or(u32::MAX, |it| it.stage(&self.calculation.sources[0], registers, half));
        self.calculation.operation.all(&registers.rows, &self.rows, half, results);
        if let Some(finish) = self.calculation.finish {
            finish_all(finish, &mut results.words);
        }
        allowed
    }

    #[inline(always)]
    fn write(&self, registers: &mut Registers, half: usize, mask: u32, results: &mut Results) {
        let Some(result) = self.result else { return };
        let [low, high] = &mut results.words;
        let (number, lanes) = (usize::from(result.number), u64::from(mask) << (32 * half));
        let old: &mut Words = &mut registers.define_row(number, lanes).as_chunks_mut().0[half];
        if let Some((field, rest)) = self.field {
            insert_all(field, rest, low, old);
        }
        merge(old, low, mask);
        if result.width > 1 {
            merge(&mut registers.define_row(number + 1, lanes).as_chunks_mut().0[half], high, mask);
        }
    }
}

#[inline(never)]
fn finish_all(finish: Finish, [low, high]: &mut [Words; 2]) {
    for lane in 0..32 {
        let bits = finish.apply(joined([low, high], lane));
        (low[lane], high[lane]) = (bits as u32, (bits >> 32) as u32);
    }
}

#[inline(never)]
fn insert_all(field: Field, rest: Unused, new: &mut Words, old: &Words) {
    new.iter_mut().zip(old).for_each(|(new, &old)| *new = field.insert(*new, old, rest));
}

#[inline(always)]
fn merge(old: &mut Words, new: &Words, mask: u32) {
    if mask == u32::MAX { *old = *new } else { blend(old, new, mask) }
}

/// A function of its own, as is the next, so that the host's compiler sees a simple loop and vectorizes it.
#[inline(never)]
fn blend(old: &mut Words, new: &Words, mask: u32) {
    for lane in 0..32 {
        let kept = u32::from(mask & LANE_BITS[lane] == 0).wrapping_neg();
        old[lane] = old[lane] & kept | new[lane] & !kept;
    }
}

#[inline(never)]
fn pack(flags: &Words) -> u32 {
    flags.iter().zip(&LANE_BITS).fold(0, |mask, (flag, bit)| mask | flag & bit)
}

pub(crate) struct VectorOp {
    /// One or two.
    pub(crate) parts: Vec<Part>,
    /// They get the first part's flags, and zero for inactive lanes.
    pub(crate) masks: Vec<Reg>,
}

/// Room for results, by part and then by half of the wave. It is kept between instructions so that it is never cleared.
pub(crate) type Workspace = [[Results; 2]; 2];

impl VectorOp {
    #[inline(always)]
    pub(super) fn run(&self, registers: &mut Registers, workspace: &mut Workspace) {
        let (exec, mut flags) = (registers.exec(), 0);
        if self.parts[0].shuffle.is_some() {
            flags = self.run_shuffled(registers, &mut workspace[0]);
        } else {
            if exec as u32 != 0 {
                flags = self.run_half(registers, 0, exec as u32, workspace).into();
            }
            if exec >> 32 != 0 {
                flags |= u64::from(self.run_half(registers, 1, (exec >> 32) as u32, workspace)) << 32;
            }
        }
        self.masks.iter().for_each(|&mask| registers.set_scalar(mask, flags));
    }

    /// Gives the flags, as does the next.
    #[inline(always)]
    fn run_half(&self, registers: &mut Registers, half: usize, mask: u32, [first, second]: &mut Workspace) -> u32 {
        let (first, second, part) = (&mut first[half], &mut second[half], &self.parts[0]);
        part.calculate(registers, half, first);
        let other = self.parts.get(1).inspect(|other| _ = other.calculate(registers, half, second));
        part.write(registers, half, mask, first);
        other.inspect(|other| other.write(registers, half, mask, second));
        if self.masks.is_empty() { 0 } else { pack(&first.flags) & mask }
    }

    /// Lanes read across the halves, so neither is written until both are worked out.
    #[inline(never)]
    fn run_shuffled(&self, registers: &mut Registers, results: &mut [Results; 2]) -> u64 {
        let (exec, part) = (registers.exec(), &self.parts[0]);
        let masks = [0, 1].map(|half| match (exec >> (32 * half)) as u32 {
            0 => 0,
            active => active & part.calculate(registers, half, &mut results[half]),
        });
        (0..2).fold(0, |flags, half| {
            part.write(registers, half, masks[half], &mut results[half]);
            flags | u64::from(pack(&results[half].flags) & masks[half]) << (32 * half)
        })
    }
}
