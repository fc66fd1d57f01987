//! The counters of outstanding memory accesses, and the instructions that wait on them.

use crate::{Action, Class, Generation, Inst, Opcode, Pending, Target};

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

    /// Whether it writes only part of its result's register in the lanes that it runs in, or only some of those lanes.
    pub fn keeps_old_result(&self) -> bool {
        matches!(self.opcode.action(), Action::LoadLow(_) | Action::LoadHigh(_))
            || matches!(self.opcode, Opcode::VPermlane16B32 | Opcode::VPermlanex16B32)
            || self.mods.dpp.is_some()
    }
}

/// For each counter, how many accesses may still be outstanding afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waits([u8; 4]);

/// A run of bits in the operand of `s_waitcnt`, which holds `width` bits of a count from bit `from`.
struct Piece {
    counter: Counter,
    from: u32,
    at: u32,
    width: u32,
}

/// The pieces of the operand, and the bits of the export counter, which compute kernels never wait on.
fn pieces(target: Target) -> ([Piece; 3], u32) {
    let piece = |counter, from, at, width| Piece { counter, from, at, width };
    let (load, shared) = (Counter::Load, Counter::Shared);
    match target.major() {
        ..=8 => ([piece(load, 0, 0, 4), piece(load, 4, 0, 0), piece(shared, 0, 8, 4)], 0x70),
        9 => ([piece(load, 0, 0, 4), piece(load, 4, 14, 2), piece(shared, 0, 8, 4)], 0x70),
        10 => ([piece(load, 0, 0, 4), piece(load, 4, 14, 2), piece(shared, 0, 8, 6)], 0x70),
        _ => ([piece(load, 0, 10, 6), piece(load, 6, 0, 0), piece(shared, 0, 4, 6)], 0x7),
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
                let mut counts = [0; 4];
                for Piece { counter, from, at, width } in pieces(target).0 {
                    counts[counter as usize] |= (operand >> at & ((1 << width) - 1)) << from;
                }
                for counter in [Counter::Load, Counter::Shared] {
                    require(counter, counts[counter as usize]);
                }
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
        let (pieces, exports) = pieces(target);
        pieces.iter().fold(exports, |operand, piece| {
            let count = u32::from(self.0[piece.counter as usize]);
            operand | (count >> piece.from & ((1 << piece.width) - 1)) << piece.at
        })
    }

    /// The fewest instructions that do it.
    pub fn emit(self, target: Target, mut emit: impl FnMut(Inst)) {
        let [mut load, mut store, mut shared, scalar] = Counter::ALL.map(|counter| self.get(counter).map(u32::from));
        let mut wait = |opcode, operand: Option<u32>| {
            if let Some(operand) = operand {
                emit(Inst::immediate(opcode, operand));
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
