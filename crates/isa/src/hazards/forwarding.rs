//! gfx11 forwards some fresh VGPR results wrongly. Distances count vector arithmetic alone.

use super::{Event, Family, Remedy, Rule, absorb_all, dependency, raise};
use crate::{Class, Form, RegSet};

fn drains_results(event: &Event<'_>) -> bool {
    event.is_vector_memory() || event.waits_for(dependency::VECTOR_WRITES_VGPR)
}

/// A transcendental result is unsafe until six vector instructions, or two transcendental ones, have followed it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Transcendental {
    /// The last two results, and how many more vector instructions each is unsafe for.
    results: [RegSet; 2],
    remaining: [u8; 2],
}

impl Family for Transcendental {
    #[inline]
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        if self.remaining != [0; 2] && event.class.is_valu() && (self.results[0] | self.results[1]).meets(event.reads) {
            remedy.because(Rule::TranscendentalResult).dependencies |= dependency::VECTOR_WRITES_VGPR;
        }
    }

    #[inline]
    fn step(&mut self, event: &Event<'_>) {
        if self.remaining != [0; 2] {
            let counts = event.class.is_valu() && event.inst.mods.form != Form::DualX;
            let passed = if drains_results(event) { u8::MAX } else { counts.into() };
            for (result, remaining) in self.results.iter_mut().zip(&mut self.remaining) {
                *remaining = remaining.saturating_sub(passed);
                if *remaining == 0 {
                    *result = RegSet::EMPTY;
                }
            }
        }
        if event.class == Class::Transcendental {
            self.results = [*event.writes, self.results[0]];
            self.remaining = [6, self.remaining[0]];
        }
    }

    fn join(&mut self, other: &Self) -> bool {
        raise(&mut self.remaining[0], other.remaining[0])
            | raise(&mut self.remaining[1], other.remaining[1])
            | absorb_all(&mut self.results, &other.results)
    }
}

/// In a wave of 64, an instruction may not read two fresh results that have a scalar write of EXEC between them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Partial {
    /// Index `n` holds what was written with `n` vector instructions since.
    results: [RegSet; LATER_AGES + GAP],
    /// Bit `n` says that EXEC was written right after `results[n]`.
    exec_writes: u8,
}

/// The later result is among this many last ones, and the earlier one at most `GAP` before it.
const LATER_AGES: usize = 5;
const GAP: usize = 3;

impl Partial {
    /// A bit for each age at which one of the sources was written. The narrow reading counts each one's last write.
    fn source_ages(&self, event: &Event<'_>) -> u32 {
        let ages = |regs: &RegSet| {
            (0..self.results.len()).filter(|&age| self.results[age].meets(regs)).map(|age| 1 << age).sum()
        };
        if event.is_wide() {
            return ages(event.reads);
        }
        let each = event.inst.srcs.iter().filter_map(|src| src.reg()).map(|reg| ages(&RegSet::of(reg)));
        each.fold(0, |all, ages: u32| all | ages.isolate_lowest_one())
    }
}

impl Family for Partial {
    fn check(&self, event: &Event<'_>, remedy: &mut Remedy) {
        if self.exec_writes <= 1 || !event.class.is_valu() {
            return;
        }
        let ages = self.source_ages(event);
        let candidates = (0..LATER_AGES).filter(|later| ages >> later & 1 != 0);
        for later in candidates.take(if event.is_wide() { LATER_AGES } else { 1 }) {
            let exec_age = later + 1 + (u32::from(self.exec_writes) >> (later + 1)).trailing_zeros() as usize;
            if (exec_age..=later + GAP).any(|earlier| ages >> earlier & 1 != 0) {
                remedy.because(Rule::PartialForwarding).dependencies |= dependency::VECTOR_WRITES_VGPR;
            }
        }
    }

    fn step(&mut self, event: &Event<'_>) {
        if drains_results(event) {
            *self = Partial::default();
        } else if event.class.is_valu() {
            let written = *event.writes & RegSet::VGPRS;
            self.results = std::array::from_fn(|age| if age == 0 { written } else { self.results[age - 1] - written });
            self.exec_writes <<= 1;
        } else if event.class == Class::Salu && event.writes.meets(&RegSet::EXEC) {
            self.exec_writes |= 1;
        }
    }

    fn join(&mut self, other: &Self) -> bool {
        let exec_writes = self.exec_writes | other.exec_writes;
        raise(&mut self.exec_writes, exec_writes) | absorb_all(&mut self.results, &other.results)
    }
}
