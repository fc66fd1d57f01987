//! Orderings, fences and barriers: the waits and cache controls of AMDGPUUsage's memory model. From gfx10 on, a group
//! may span the two compute units of a workgroup processor, each with a first-level cache of its own.

use gk_isa::{Cache, Class, Generation, Opcode, Opcode::*, Pending, Target};
use gk_ssa::{AtomicOp, MemoryId, Ordering};

use super::{Location, Selector};
use crate::emit::ONES;
use crate::mir::{Footprint, Inst};

type CacheControls = &'static [(Opcode, Cache)];

/// What a generation needs to make accesses visible beyond the wave.
struct Model {
    /// The policies that make an access of each kind coherent across the device.
    load: Cache,
    store: Cache,
    update: Cache,
    /// Before the wait of a device-wide release.
    write_back: CacheControls,
    /// After the wait of a device-wide acquire.
    invalidate: CacheControls,
    /// After the wait of a group-wide acquire.
    invalidate_for_group: CacheControls,
    /// Whether a group's waves see each other's vector accesses in the order of issue, with no wait.
    orders_within_group: bool,
}

const GFX7: Model = Model {
    load: Cache::GLC,
    store: Cache::NONE,
    update: Cache::NONE,
    write_back: &[],
    invalidate: &[(BufferWbinvl1Vol, Cache::NONE)],
    invalidate_for_group: &[],
    orders_within_group: false,
};

const GFX942: Model = Model {
    load: Cache::SC1,
    store: Cache::SC1,
    write_back: &[(BufferWbl2, Cache::SC1)],
    invalidate: &[(BufferInv, Cache::SC1)],
    orders_within_group: true,
    ..GFX7
};

const GFX11: Model = Model {
    invalidate: &[(BufferGl1Inv, Cache::NONE), (BufferGl0Inv, Cache::NONE)],
    invalidate_for_group: &[(BufferGl0Inv, Cache::NONE)],
    ..GFX7
};

const GFX12: Model = Model {
    load: Cache::SCOPE_DEV,
    store: Cache::SCOPE_DEV,
    update: Cache::SCOPE_DEV,
    write_back: &[],
    invalidate: &[(GlobalInv, Cache::SCOPE_DEV)],
    invalidate_for_group: &[(GlobalInv, Cache::SCOPE_SE)],
    orders_within_group: false,
};

fn model(target: Target) -> Model {
    use Generation::*;
    match target.generation() {
        Gfx7 | Gfx8 | Gfx9 | Gfx906 => GFX7,
        Gfx90a => Model { orders_within_group: true, ..GFX7 },
        Gfx942 => GFX942,
        Gfx10 | Gfx103 => Model { load: Cache::GLC | Cache::DLC, ..GFX11 },
        Gfx11 | Gfx115 => GFX11,
        Gfx12 => GFX12,
    }
}

fn every_access() -> Pending {
    Pending::LOADS | Pending::STORES | Pending::SHARED
}

impl Selector<'_> {
    fn control_caches(&mut self, controls: CacheControls) {
        controls.iter().for_each(|&(opcode, policy)| self.emit.push(Inst::new(opcode, &[], &[]).with_cache(policy)));
    }

    /// Waits for what the rest of the group could observe. Buffers that are only read need no order.
    fn release_to_group(&mut self) {
        let buffers_need_wait = self.survey.writes_buffers && !model(self.target).orders_within_group;
        let pending = if buffers_need_wait { every_access() } else { Pending::SHARED };
        self.emit.push(Inst::wait_for(pending));
    }

    fn acquire_from_group(&mut self) {
        if self.survey.reloads_buffers {
            self.control_caches(model(self.target).invalidate_for_group);
        }
    }

    fn release_to_device(&mut self) {
        self.control_caches(model(self.target).write_back);
        self.emit.push(Inst::wait_for(every_access()));
    }

    /// Emits an atomic access with what its ordering needs around it.
    pub(super) fn ordered(&mut self, access: Inst, memory: MemoryId, op: AtomicOp, ordering: Ordering) {
        let releases = ordering.releases() && (op != AtomicOp::Load || ordering == Ordering::SeqCst);
        let acquires = ordering.acquires() && op != AtomicOp::Store;
        if access.opcode.class() == Class::Shared {
            if releases {
                self.release_to_group();
            }
            self.emit.push_access(access, Footprint::whole(memory));
            if acquires {
                self.emit.push(Inst::wait_for(Pending::SHARED));
                self.acquire_from_group();
            }
            return;
        }
        let model = model(self.target);
        match op {
            AtomicOp::Load if releases => self.emit.push(Inst::wait_for(every_access())),
            _ if releases => self.release_to_device(),
            _ => {}
        }
        let policy = match op {
            AtomicOp::Load => model.load,
            AtomicOp::Store => model.store,
            _ => model.update,
        };
        self.emit.push_access(access.with_cache(policy), Footprint::whole(memory));
        if acquires {
            self.emit.push(Inst::wait_for(if access.defs[0].is_none() { Pending::STORES } else { Pending::LOADS }));
            self.control_caches(model.invalidate);
        }
    }

    pub(super) fn fence(&mut self, ordering: Ordering) -> Location {
        if ordering.releases() {
            self.release_to_device();
        } else if ordering.acquires() {
            self.emit.push(Inst::wait_for(every_access()));
        }
        if ordering.acquires() {
            self.control_caches(model(self.target).invalidate);
        }
        Location::Nowhere
    }

    pub(super) fn barrier(&mut self) -> Location {
        self.release_to_group();
        if self.threads() > self.target.lanes() {
            if self.target.has(SBarrier) {
                self.emit.push(Inst::new(SBarrier, &[], &[]));
            } else {
                // -1 names the group's own barrier.
                self.emit.push(Inst::new(SBarrierSignal, &[], &[ONES]));
                self.emit.push(Inst::immediate(SBarrierWait, u16::MAX.into()));
            }
        }
        self.acquire_from_group();
        Location::Nowhere
    }
}
