//! A wave's registers, with which of their bits are undefined.

use gk_isa::{Reg, Target};
use gk_launch::first_lanes;

use crate::fault::{FaultKind, Result, Sink};
use crate::semantics::lanewise::Words;

/// One register's number, as [`Reg`] has it.
pub(crate) type Number = usize;

pub(crate) const FIRST_VGPR: Number = Reg::FIRST_VGPR as Number;
const EXEC: Number = Reg::EXEC.number as Number;

/// A register in all 64 lanes.
pub(crate) type Row = [u32; 64];

pub(crate) struct Registers {
    scalars: [u32; FIRST_VGPR],
    vectors: Vec<Row>,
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
        Registers {
            scalars: [0; FIRST_VGPR],
            vectors: vec![[0; 64]; vgprs as usize],
            taints,
            undefined_vector_bits: vec![[u32::MAX; 64]; vgprs as usize],
            all_lanes,
        }
    }

    pub(crate) fn vgprs(&self) -> usize {
        self.vectors.len()
    }

    #[inline]
    pub(crate) fn exec(&self) -> u64 {
        (u64::from(self.scalars[EXEC + 1]) << 32 | u64::from(self.scalars[EXEC])) & self.all_lanes
    }

    /// The first two words of a scalar register, or its one.
    #[inline]
    pub(crate) fn scalar(&self, reg: Reg) -> u64 {
        let word = |offset: usize| u64::from(self.scalars[(usize::from(reg.number) + offset) % FIRST_VGPR]);
        if reg.width > 1 { word(1) << 32 | word(0) } else { word(0) }
    }

    #[inline]
    pub(crate) fn set_scalar(&mut self, reg: Reg, bits: u64) {
        let number = usize::from(reg.number);
        (self.scalars[number], self.taints[number]) = (bits as u32, 0);
        if reg.width > 1 {
            (self.scalars[number + 1], self.taints[number + 1]) = ((bits >> 32) as u32, 0);
        }
    }

    #[inline]
    pub(crate) fn row(&self, number: Number) -> &Row {
        &self.vectors[number - FIRST_VGPR]
    }

    /// The lower or upper 32 lanes.
    #[inline]
    pub(crate) fn words(&self, number: Number, half: usize) -> &Words {
        &self.row(number).as_chunks().0[half]
    }

    /// Gives the row, in which the caller defines the lanes in `mask`.
    #[inline]
    pub(crate) fn define_row(&mut self, number: Number, mask: u64) -> &mut Row {
        self.taints[number] &= !mask;
        &mut self.vectors[number - FIRST_VGPR]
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
            Some(index) if taint >> lane & 1 == 0 => (self.vectors[index][lane], 0),
            Some(index) => (self.vectors[index][lane], self.undefined_vector_bits[index][lane]),
        }
    }

    #[inline]
    pub(crate) fn set_word(&mut self, number: Number, lane: usize, (bits, undefined): (u32, u32)) {
        let taint = &mut self.taints[number];
        match number.checked_sub(FIRST_VGPR) {
            None => (self.scalars[number], *taint) = (bits, undefined.into()),
            Some(index) => {
                (self.vectors[index][lane], self.undefined_vector_bits[index][lane]) = (bits, undefined);
                *taint = *taint & !(1 << lane) | u64::from(undefined != 0) << lane;
            }
        }
    }

    /// A register's bits in every lane that it has: one, for a scalar.
    pub(crate) fn lanes_mut(&mut self, number: Number) -> &mut [u32] {
        match number.checked_sub(FIRST_VGPR) {
            None => std::slice::from_mut(&mut self.scalars[number]),
            Some(index) => &mut self.vectors[index][..self.all_lanes.count_ones() as usize],
        }
    }

    /// Fails if a scalar register has an undefined bit, or a vector one has in an active lane.
    #[inline]
    pub(crate) fn require_defined(&self, reg: Reg, sink: Sink) -> Result {
        let taint = reg.numbers().fold(0, |taint, number| taint | self.taints[number]);
        match if reg.is_vgpr() { taint & self.exec() } else { taint } {
            0 => Ok(()),
            lanes if reg.is_vgpr() => Err(FaultKind::Undefined { reg, sink }.in_lane(lanes.trailing_zeros() as usize)),
            _ => Err(FaultKind::Undefined { reg, sink }.into()),
        }
    }
}
