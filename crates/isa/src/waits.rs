//! The counters of outstanding memory accesses, and the instructions that wait on them.

use crate::layout::{Field, bits};
use crate::{Class, Generation, Inst, Opcode, Pending, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// `vmcnt`, or `loadcnt` on gfx12. Before gfx10 it counts stores too.
    Load,
    /// `vscnt` or `storecnt`.
    Store,
    /// `lgkmcnt`, which counts scalar loads too, or `dscnt` on gfx12.
    Shared,
    /// gfx12's `kmcnt`.
    Scalar,
}

impl Counter {
    pub const ALL: [Counter; 4] = [Counter::Load, Counter::Store, Counter::Shared, Counter::Scalar];

    /// The greatest count. The hardware holds back an access that would pass it, so waiting for it does nothing.
    #[inline]
    pub fn limit(self, target: Target) -> u8 {
        match (self, target.major()) {
            (Counter::Load, ..=8) | (Counter::Shared, ..=9) => 15,
            (Counter::Scalar, _) => 31,
            _ => 63,
        }
    }
}

impl Pending {
    pub const KINDS: [Pending; 4] = [Pending::LOADS, Pending::STORES, Pending::SHARED, Pending::SCALAR_LOADS];

    /// The counter of one kind of access.
    #[inline]
    pub fn counter(self, target: Target) -> Counter {
        match self {
            Pending::STORES if target.generation() >= Generation::Gfx10 => Counter::Store,
            Pending::LOADS | Pending::STORES => Counter::Load,
            Pending::SCALAR_LOADS if target.generation() >= Generation::Gfx12 => Counter::Scalar,
            _ => Counter::Shared,
        }
    }
}

impl<R> Inst<R> {
    /// The kinds of access that it starts, each of which adds one to its [counter](Pending::counter). Accesses finish
    /// in the order of their counter, with two exceptions. Scalar loads finish in any order. A flat instruction, which
    /// counts as a vector access and a shared one, may leave the counter that it does not need at any time.
    #[inline]
    pub fn starts(&self) -> Pending {
        let vector = if self.defs[0].is_none() { Pending::STORES } else { Pending::LOADS };
        match (self.opcode.class(), self.opcode) {
            (Class::Smem, _) | (_, Opcode::SDcacheInv) => Pending::SCALAR_LOADS,
            (Class::Shared, _) => Pending::SHARED,
            (Class::Flat, _) => vector | Pending::SHARED,
            (Class::Global | Class::Scratch | Class::Buffer, _) => vector,
            (_, Opcode::GlobalInv) => Pending::LOADS,
            (_, Opcode::GlobalWb | Opcode::BufferWbl2) => Pending::STORES,
            _ => Pending::NONE,
        }
    }
}

/// For each counter, how many accesses may still be outstanding afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waits([u8; 4]);

/// Where the operand of `s_waitcnt` holds the counts.
struct Packing {
    /// The low bits of the load count, and any that a later generation added.
    load: [Field; 2],
    shared: Field,
    /// Compute kernels never wait for exports.
    exports: Field,
}

#[inline]
fn packing(target: Target) -> &'static Packing {
    const fn old(high_load_bits: u8, shared_bits: u8) -> Packing {
        let load = [bits(0, 4), Field { dropped: 4, ..bits(14, high_load_bits) }];
        Packing { load, shared: bits(8, shared_bits), exports: bits(4, 3) }
    }
    match target.major() {
        ..=8 => &const { old(0, 4) },
        9 => &const { old(2, 4) },
        10 => &const { old(2, 6) },
        _ => &const { Packing { load: [bits(10, 6), bits(0, 0)], shared: bits(4, 6), exports: bits(0, 3) } },
    }
}

impl Waits {
    pub const NONE: Waits = Waits([u8::MAX; 4]);

    #[inline]
    pub fn get(self, counter: Counter) -> Option<u8> {
        Some(self.0[counter as usize]).filter(|&count| count != u8::MAX)
    }

    /// Waits until at most `count` are outstanding, unless it already waits for fewer.
    #[inline]
    pub fn require(&mut self, counter: Counter, count: u8) {
        self.0[counter as usize] = self.0[counter as usize].min(count);
    }

    /// What a machine instruction waits for.
    pub fn of<R>(target: Target, inst: &Inst<R>) -> Waits {
        let operand = inst.srcs[0].constant().unwrap_or(0) as u32;
        let mut waits = Waits::NONE;
        let mut require = |counter: Counter, count: u32| {
            let limit = counter.limit(target);
            if count as u8 & limit < limit {
                waits.require(counter, count as u8 & limit);
            }
        };
        match inst.opcode {
            Opcode::SWaitcnt => {
                let (Packing { load, shared, .. }, words) = (packing(target), &mut [operand, 0, 0]);
                require(Counter::Load, load[0].take(words) | load[1].take(words));
                require(Counter::Shared, shared.take(words));
            }
            Opcode::SWaitLoadcnt => require(Counter::Load, operand),
            Opcode::SWaitcntVscnt | Opcode::SWaitStorecnt => require(Counter::Store, operand),
            Opcode::SWaitDscnt => require(Counter::Shared, operand),
            Opcode::SWaitKmcnt => require(Counter::Scalar, operand),
            Opcode::SWaitLoadcntDscnt | Opcode::SWaitStorecntDscnt => {
                require(
                    if inst.opcode == Opcode::SWaitLoadcntDscnt { Counter::Load } else { Counter::Store },
                    operand >> 8,
                );
                require(Counter::Shared, operand);
            }
            _ => {}
        }
        waits
    }

    /// The operand of the `s_waitcnt` that does the part of this that it can.
    pub(crate) fn operand(self, target: Target) -> u32 {
        let (Packing { load, shared, exports }, words) = (packing(target), &mut [0; 3]);
        load.iter().for_each(|field| field.put(words, self.0[Counter::Load as usize].into()));
        shared.put(words, self.0[Counter::Shared as usize].into());
        exports.put(words, u32::MAX);
        words[0]
    }

    /// The fewest instructions that do it, each with its operand.
    #[inline]
    pub fn emit(self, target: Target, mut emit: impl FnMut(Opcode, u16)) {
        let [mut load, mut store, mut shared, scalar] = Counter::ALL.map(|counter| self.get(counter).map(u32::from));
        let mut wait = |opcode, operand: Option<u32>| {
            if let Some(operand) = operand {
                emit(opcode, operand as u16);
            }
        };
        if target.has(Opcode::SWaitcnt) {
            wait(Opcode::SWaitcnt, load.or(shared).map(|_| self.operand(target)));
            return wait(Opcode::SWaitcntVscnt, store);
        }
        for (opcode, vector) in [(Opcode::SWaitLoadcntDscnt, &mut load), (Opcode::SWaitStorecntDscnt, &mut store)] {
            if let (Some(high), Some(low)) = (*vector, shared) {
                wait(opcode, Some(high << 8 | low));
                (*vector, shared) = (None, None);
            }
        }
        wait(Opcode::SWaitLoadcnt, load);
        wait(Opcode::SWaitStorecnt, store);
        wait(Opcode::SWaitDscnt, shared);
        wait(Opcode::SWaitKmcnt, scalar);
    }
}
