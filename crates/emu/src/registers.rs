//! A wave's registers, with which of their bits are undefined.

use gk_isa::{Reg, Target};
use gk_launch::first_lanes;

use crate::fault::{FaultKind, Result, Sink};

/// One register's number, as [`Reg`] has it.
pub(crate) type Number = usize;

pub(crate) const FIRST_VGPR: Number = Reg::FIRST_VGPR as Number;
const EXEC: Number = Reg::EXEC.number as Number;

/// A register in all 64 lanes.
pub(crate) type Row = [u32; 64];

/// Rows before the VGPRs', for operands that are not plain vector registers.
const STAGING_ROWS: usize = 8;

/// A VGPR's place among the [rows](Registers::rows).
#[inline]
pub(crate) fn row_index(number: Number) -> usize {
    number - (FIRST_VGPR - STAGING_ROWS)
}

/// A scalar source of up to two words: the sum of two registers and a constant, of which some are zero. That takes no
/// branch to read.
#[derive(Clone, Copy)]
pub(crate) struct Scalar {
    words: [u8; 2],
    constant: u64,
}

impl Scalar {
    pub(crate) const fn constant(constant: u64) -> Scalar {
        Scalar { words: [Reg::NULL.number as u8; 2], constant }
    }

    pub(crate) const fn of(reg: Reg) -> Scalar {
        Scalar {
            words: [reg.number as u8, if reg.width > 1 { reg.number + 1 } else { Reg::NULL.number } as u8],
            constant: 0,
        }
    }

    pub(crate) fn reg(self) -> Option<Reg> {
        let width = self.words.iter().filter(|&&number| u16::from(number) != Reg::NULL.number).count() as u8;
        (width > 0).then_some(Reg { number: self.words[0].into(), width })
    }

    #[inline(always)]
    pub(crate) fn get(self, registers: &Registers) -> u64 {
        let [low, high] = self.words;
        u64::from(registers.scalars[usize::from(high)]) << 32
            | u64::from(registers.scalars[usize::from(low)])
            | self.constant
    }

    #[inline(always)]
    pub(crate) fn get_defined(self, registers: &Registers, sink: Sink) -> Result<u64> {
        match registers.taints[usize::from(self.words[0])] | registers.taints[usize::from(self.words[1])] {
            0 => Ok(self.get(registers)),
            _ => Err(FaultKind::Undefined { reg: self.reg().unwrap_or(Reg::NULL), sink }.into()),
        }
    }
}

pub(crate) struct Registers {
    scalars: [u32; FIRST_VGPR],
    /// The staging rows, then the VGPRs.
    pub(crate) rows: Vec<Row>,
    /// For a scalar register, its undefined bits. For a vector one, the lanes that have any.
    taints: [u64; Reg::COUNT],
    /// Meaningful only in tainted lanes.
    undefined_vector_bits: Vec<Row>,
    /// A bit for each lane of the wave.
    pub(crate) all_lanes: u64,
}

impl Registers {
    /// All undefined.
    pub(crate) fn new(target: Target, vgprs: u32) -> Self {
        let all_lanes = first_lanes(target.lanes());
        let mut taints = [all_lanes; Reg::COUNT];
        taints[..FIRST_VGPR].fill(u32::MAX.into());
        taints[usize::from(Reg::NULL.number)] = 0;
        Registers {
            scalars: [0; FIRST_VGPR],
            rows: vec![[0; 64]; STAGING_ROWS + vgprs as usize],
            taints,
            undefined_vector_bits: vec![[u32::MAX; 64]; vgprs as usize],
            all_lanes,
        }
    }

    pub(crate) fn vgprs(&self) -> usize {
        self.undefined_vector_bits.len()
    }

    #[inline]
    pub(crate) fn exec(&self) -> u64 {
        (u64::from(self.scalars[EXEC + 1]) << 32 | u64::from(self.scalars[EXEC])) & self.all_lanes
    }

    #[inline(always)]
    pub(crate) fn set_scalar(&mut self, reg: Reg, bits: u64) {
        let (low, high) = (usize::from(reg.number) % FIRST_VGPR, (usize::from(reg.number) + 1) % FIRST_VGPR);
        (self.scalars[low], self.taints[low]) = (bits as u32, 0);
        if reg.width > 1 {
            (self.scalars[high], self.taints[high]) = ((bits >> 32) as u32, 0);
        }
    }

    #[inline]
    pub(crate) fn row(&self, number: Number) -> &Row {
        &self.rows[row_index(number)]
    }

    /// Gives the row, in which the caller defines the lanes in `mask`.
    #[inline]
    pub(crate) fn define_row(&mut self, number: Number, mask: u64) -> &mut Row {
        self.taints[number] &= !mask;
        &mut self.rows[row_index(number)]
    }

    #[inline]
    pub(crate) fn taint(&self, number: Number) -> u64 {
        self.taints[number % Reg::COUNT]
    }

    /// One register's bits in one lane, and those of them that are undefined.
    #[inline]
    pub(crate) fn word(&self, number: Number, lane: usize) -> (u32, u32) {
        let taint = self.taints[number];
        match number.checked_sub(FIRST_VGPR) {
            None => (self.scalars[number], taint as u32),
            Some(index) if taint >> lane & 1 == 0 => (self.rows[STAGING_ROWS + index][lane], 0),
            Some(index) => (self.rows[STAGING_ROWS + index][lane], self.undefined_vector_bits[index][lane]),
        }
    }

    #[inline]
    pub(crate) fn set_word(&mut self, number: Number, lane: usize, (bits, undefined): (u32, u32)) {
        let taint = &mut self.taints[number];
        match number.checked_sub(FIRST_VGPR) {
            None => (self.scalars[number], *taint) = (bits, undefined.into()),
            Some(index) => {
                (self.rows[STAGING_ROWS + index][lane], self.undefined_vector_bits[index][lane]) = (bits, undefined);
                *taint = *taint & !(1 << lane) | u64::from(undefined != 0) << lane;
            }
        }
    }

    /// A register's bits in every lane that it has: one, for a scalar.
    pub(crate) fn lanes_mut(&mut self, number: Number) -> &mut [u32] {
        match number.checked_sub(FIRST_VGPR) {
            None => std::slice::from_mut(&mut self.scalars[number]),
            Some(index) => &mut self.rows[STAGING_ROWS + index][..self.all_lanes.count_ones() as usize],
        }
    }

    /// The active lanes in which a vector register has undefined bits.
    #[inline]
    pub(crate) fn tainted_lanes(&self, reg: Reg) -> u64 {
        reg.numbers().fold(0, |taint, number| taint | self.taints[number]) & self.exec()
    }
}
