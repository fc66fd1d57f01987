//! Follows undefined bits through arithmetic, with no rule for each instruction: one that reads any is run several
//! times, with different values in those bits, and the bits of its results that vary are undefined in turn.

use gk_isa::{Reg, Target};
use gk_launch::lanes;

use crate::fault::{Result, Sink};
use crate::registers::{FIRST_VGPR, Number, Registers, Row, Scalar};

/// The registers that an arithmetic step depends on and changes, one word each.
#[derive(Default)]
pub(crate) struct Footprint {
    /// With any result of which a part stays as it was.
    pub(crate) inputs: Vec<u16>,
    pub(crate) outputs: Vec<u16>,
    pub(crate) reads_inactive_lanes: bool,
    /// The results of a comparison. No few trials would find the one value that is equal to the other operand.
    pub(crate) verdicts: Vec<Reg>,
}

struct Saved {
    number: Number,
    bits: Row,
    undefined: Row,
    first_result: Row,
    varying: Row,
}

impl Footprint {
    #[inline]
    pub(crate) fn reads_undefined(&self, registers: &Registers) -> bool {
        let is_read = |number: u16, taint: u64| {
            number < Reg::FIRST_VGPR || self.reads_inactive_lanes || taint & registers.exec() != 0
        };
        self.inputs.iter().any(|&number| match registers.taint(number.into()) {
            0 => false,
            taint => is_read(number, taint),
        })
    }

    #[inline(never)]
    pub(crate) fn run_trials(
        &self,
        target: Target,
        registers: &mut Registers,
        mut step: impl FnMut(&mut Registers),
    ) -> Result {
        let undecided = self.undecided_lanes(registers);
        let only_read = self.inputs.iter().filter(|number| !self.outputs.contains(number));
        let mut saved: Vec<_> =
            self.outputs.iter().chain(only_read).map(|&number| save(registers, number.into())).collect();
        for trial in 0..4 {
            for Saved { number, bits, undefined, .. } in &saved {
                let pattern = (*number as u32 + 1).wrapping_mul(0x9e37_79b9);
                let filling = [0, u32::MAX, pattern, !pattern][trial];
                for (lane, word) in registers.lanes_mut(*number).iter_mut().enumerate() {
                    *word = bits[lane] & !undefined[lane] | filling & undefined[lane];
                }
            }
            step(registers);
            for Saved { number, first_result, varying, .. } in &mut saved[..self.outputs.len()] {
                let result = registers.lanes_mut(*number);
                if trial == 0 {
                    first_result[..result.len()].copy_from_slice(result);
                }
                (0..result.len()).for_each(|lane| varying[lane] |= result[lane] ^ first_result[lane]);
            }
        }
        for Saved { number, first_result, varying, .. } in &saved[..self.outputs.len()] {
            for lane in 0..registers.lanes_mut(*number).len() {
                registers.set_word(*number, lane, (first_result[lane], varying[lane]));
            }
        }
        for &verdict in &self.verdicts {
            let undecided = if verdict == Reg::SCC { u64::from(undecided != 0) } else { undecided };
            for (word, number) in verdict.numbers().enumerate() {
                let (bits, undefined) = registers.word(number, 0);
                registers.set_word(number, 0, (bits, undefined | (undecided >> (32 * word)) as u32));
            }
        }
        Scalar::of(target.exec()).get_defined(registers, Sink::Exec).map(drop)
    }

    /// The lanes in which a comparison has an operand with a whole word undefined.
    fn undecided_lanes(&self, registers: &Registers) -> u64 {
        let compared = match self.verdicts.first() {
            None => 0,
            Some(&Reg::SCC) => 1,
            Some(_) => registers.exec(),
        };
        let undecided =
            |&lane: &usize| self.inputs.iter().any(|&number| registers.word(number.into(), lane).1 == u32::MAX);
        lanes(compared).filter(undecided).fold(0, |mask, lane| mask | 1 << lane)
    }
}

fn save(registers: &mut Registers, number: Number) -> Saved {
    let mut saved = Saved { number, bits: [0; 64], undefined: [0; 64], first_result: [0; 64], varying: [0; 64] };
    let bits = registers.lanes_mut(number);
    saved.bits[..bits.len()].copy_from_slice(bits);
    for lane in lanes(if number < FIRST_VGPR { 1 } else { registers.taint(number) }) {
        saved.undefined[lane] = registers.word(number, lane).1;
    }
    saved
}
