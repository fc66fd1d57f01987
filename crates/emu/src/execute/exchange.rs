//! Instructions that move values between lanes.

use gk_isa::Reg;
use gk_launch::lanes;

use crate::registers::{Number, Registers, Scalar};

pub(crate) enum Exchange {
    /// With no lane named, the first active one, or else lane 0.
    ReadLane {
        to: Reg,
        from: Number,
        lane: Option<Scalar>,
    },
    WriteLane {
        to: Number,
        value: Scalar,
        lane: Scalar,
    },
    /// Each active lane reads the one that the pattern names.
    Gather {
        to: Number,
        from: Number,
        pattern: Pattern,
        inactive: Inactive,
    },
    /// Each active lane writes the one that it addresses, and the highest writer wins.
    Scatter {
        to: Number,
        from: Number,
        addresses: Addresses,
    },
}

/// What a lane gets when it names an inactive one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inactive {
    Read,
    Zero,
    KeepOld,
}

pub(crate) enum Pattern {
    Addressed(Addresses),
    /// `ds_swizzle_b32`'s.
    Swizzle(u16),
    /// Four bits for each lane of a row, which name one of its own row or, if `crossed`, of its partner.
    Rows {
        selectors: [Scalar; 2],
        crossed: bool,
    },
    OtherHalf,
}

/// Lanes named by four times their number.
pub(crate) struct Addresses {
    pub(crate) register: Number,
    pub(crate) offset: u32,
    /// How many lanes each can reach.
    pub(crate) span: usize,
}

impl Addresses {
    fn lane(&self, registers: &Registers, lane: usize) -> usize {
        lane / self.span * self.span
            + registers.row(self.register)[lane].wrapping_add(self.offset) as usize / 4 % self.span
    }
}

impl Pattern {
    fn source(&self, registers: &Registers, lane: usize) -> usize {
        match *self {
            Pattern::Addressed(ref addresses) => addresses.lane(registers, lane),
            Pattern::Swizzle(pattern) if pattern >> 15 != 0 => lane & !3 | usize::from(pattern) >> (lane % 4 * 2) & 3,
            Pattern::Swizzle(pattern) => {
                let [and, or, xor] = [0, 5, 10].map(|shift| usize::from(pattern) >> shift & 31);
                lane & 32 | (lane & and | or) ^ xor
            }
            Pattern::Rows { selectors, crossed } => {
                let selector = selectors[lane / 8 % 2].get(registers) >> (lane % 8 * 4) & 15;
                (lane & !15 ^ if crossed { 16 } else { 0 }) | selector as usize
            }
            Pattern::OtherHalf => lane ^ 32,
        }
    }
}

impl Exchange {
    pub(super) fn run(&self, registers: &mut Registers) {
        let (exec, last_lane) = (registers.exec(), registers.all_lanes.ilog2() as usize);
        match *self {
            Exchange::ReadLane { to, from, lane } => {
                let lane = lane.map_or(exec.trailing_zeros().into(), |lane| lane.get(registers)) as usize & last_lane;
                registers.set_scalar(to, registers.row(from)[lane].into());
            }
            Exchange::WriteLane { to, value, lane } => {
                let (value, lane) = (value.get(registers) as u32, lane.get(registers) as usize & last_lane);
                registers.define_row(to, 1 << lane)[lane] = value;
            }
            Exchange::Gather { to, from, ref pattern, inactive } => {
                let mut result = *registers.row(to);
                for lane in lanes(exec) {
                    let source = pattern.source(registers, lane);
                    match if exec >> source & 1 != 0 { Inactive::Read } else { inactive } {
                        Inactive::Read => result[lane] = registers.row(from)[source],
                        Inactive::Zero => result[lane] = 0,
                        Inactive::KeepOld => {}
                    }
                }
                *registers.define_row(to, exec) = result;
            }
            Exchange::Scatter { to, from, ref addresses } => {
                let mut sent = [0; 64];
                lanes(exec).for_each(|lane| sent[addresses.lane(registers, lane)] = registers.row(from)[lane]);
                let result = registers.define_row(to, exec);
                lanes(exec).for_each(|lane| result[lane] = sent[lane]);
            }
        }
    }
}
