//! Prepares loads, stores and atomics.

use gk_isa::{Action, AtomicOp, Cache, Class, Generation, Inst, Operand, Type, Unused};
use smallvec::SmallVec;

use super::{ODD_OPERAND, Preparer, Result, register, scalar, vector};
use crate::coherence::Route;
use crate::execute::access::{Access, Base, Transfer};
use crate::execute::operand::Field;
use crate::execute::transfer::TransferKind;
use crate::fault::FaultKind;
use crate::registers::Scalar;

impl Preparer {
    pub(super) fn access(&self, inst: &Inst) -> Result<Access> {
        let (class, action, [first, second, third, fourth]) = (inst.opcode.class(), inst.opcode.action(), inst.srcs);
        let (size, transfers) = self.transfers(inst)?;
        let base = match class {
            Class::Smem => Base::Global(scalar(first)?, scalar(second)?),
            Class::Shared => Base::Shared,
            Class::Scratch => Base::Scratch(scalar(third)?),
            Class::Buffer => Base::Buffer { resource: register(third)?, offset: scalar(fourth)? },
            _ => Base::Global(scalar(third)?, Scalar::constant(0)),
        };
        let route = match action {
            _ if class == Class::Smem => Route::Scalar,
            Action::Atomic(..) => Route::Atomic,
            Action::Load(_) | Action::LoadLow(_) | Action::LoadHigh(_) if !self.bypasses_cache(inst) => Route::Cached,
            _ => Route::Direct,
        };
        // gfx7 and gfx8 cannot misalign shared memory, and gfx1010 gets it wrong.
        let aligns_shared = self.target.major() < 9 || self.target.generation() == Generation::Gfx10;
        let aligned = matches!(route, Route::Scalar | Route::Atomic) || (class == Class::Shared && aligns_shared);
        Ok(Access {
            base,
            vector: first.reg().filter(|reg| reg.is_vgpr()),
            transfers,
            size,
            alignment: if aligned { size.next_power_of_two() as u64 } else { 1 },
            route,
            polls: matches!(action, Action::Load(_)) && self.bypasses_cache(inst),
        })
    }

    /// Whether a load goes past the cache of its compute unit.
    fn bypasses_cache(&self, inst: &Inst) -> bool {
        let bits = match self.target.generation() {
            Generation::Gfx12 => [Cache::SCOPE_SE, Cache::SCOPE_DEV],
            _ => [Cache::GLC, Cache::SC1],
        };
        bits.into_iter().any(|bit| inst.mods.cache.contains(bit))
    }

    /// With the bytes that each moves.
    fn transfers(&self, inst: &Inst) -> Result<(usize, SmallVec<Transfer, 2>)> {
        let bytes = |ty: Type| ty.bytes(self.target) as usize;
        let offset = i64::from(inst.mods.offset);
        let single = |ty, kind| (bytes(ty), [Transfer { offset, kind }].into());
        let pair = |ty, stride: u8, kinds: [TransferKind; 2]| {
            let offsets = inst.offset_pair().map(|elements| i64::from(elements) * i64::from(stride) * bytes(ty) as i64);
            (bytes(ty), std::iter::zip(offsets, kinds).map(|(offset, kind)| Transfer { offset, kind }).collect())
        };
        let load = |to, ty, field| TransferKind::Load { to, signed: matches!(ty, Type::I8 | Type::I16), field };
        let store = |from: Operand, shift| vector(from).map(|from| TransferKind::Store { from, shift });
        let rest = if self.target.has_sram_ecc() { Unused::Zero } else { Unused::Preserve };
        let to = register(inst.defs[0]);
        Ok(match inst.opcode.action() {
            Action::Load(ty) if inst.opcode.class() == Class::Smem && bytes(ty) > 4 => {
                let to = to?;
                let word =
                    |index| Transfer { offset: offset + 4 * i64::from(index), kind: load(to.part(index, 1), ty, None) };
                (4, (0..to.width).map(word).collect())
            }
            Action::Load(ty) => single(ty, load(to?, ty, None)),
            Action::LoadLow(ty) => single(ty, load(to?, ty, Some((Field::LOW_HALF, rest)))),
            Action::LoadHigh(ty) => single(ty, load(to?, ty, Some((Field::HIGH_HALF, rest)))),
            Action::LoadPair(ty, stride) => {
                let (to, width) = (to?, ty.width(self.target));
                pair(ty, stride, [0, width].map(|start| load(to.part(start, width), ty, None)))
            }
            Action::Store(ty) => single(ty, store(inst.srcs[1], 0)?),
            Action::StoreHigh(ty) => single(ty, store(inst.srcs[1], 16)?),
            Action::StorePair(ty, stride) => pair(ty, stride, [store(inst.srcs[1], 0)?, store(inst.srcs[2], 0)?]),
            Action::Atomic(op, ty) => single(ty, self.atomic(inst, op, ty)?),
            Action::Other | Action::Compare(_) => return Err(FaultKind::Unsupported("this instruction")),
        })
    }

    fn atomic(&self, inst: &Inst, op: AtomicOp, ty: Type) -> Result<TransferKind> {
        let (data, width, shared) =
            (vector(inst.srcs[1])?, ty.width(self.target), inst.opcode.class() == Class::Shared);
        let expected = match op {
            AtomicOp::CompareSwap if shared => Some(vector(inst.srcs[2])?),
            AtomicOp::CompareSwap if data.width < 2 * width => return Err(ODD_OPERAND),
            AtomicOp::CompareSwap => Some(data.part(width, width)),
            _ => None,
        };
        let flushes = ty == Type::F32 && !shared && self.target.global_f32_add_flushes();
        let old = inst.defs[0].reg().map(|old| old.part(0, width));
        Ok(TransferKind::Atomic { op, ty, operand: data.part(0, width), expected, old, flushes })
    }
}
