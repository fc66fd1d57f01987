//! Finds accesses that could miss an earlier store of their own group, although a barrier or program order lies
//! between the two.
//!
//! The scalar cache never sees vector stores. From gfx10 on, a group's waves also run on two compute units, each with
//! a vector cache of its own: a store must finish before the barrier, and the cache be invalidated after it.

use rustc_hash::FxHashMap;

use crate::fault::FaultKind;
use crate::memory::Region;

/// How many of a group's stores are remembered.
const CAPACITY: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    Scalar,
    /// A load through the compute unit's own cache.
    Cached,
    /// A store, or a load past that cache.
    Direct,
    Atomic,
}

struct Store {
    address: u64,
    offset: u32,
    wave: usize,
    atomic: bool,
    /// The barriers that its wave had passed.
    epoch: u64,
}

#[derive(Clone, Default)]
struct WaveState {
    epoch: u64,
    /// Its stores before this place in the log have finished, and had at its last barrier.
    finished: usize,
    finished_at_barrier: usize,
    /// Its epoch when it last invalidated its vector cache.
    fresh_since: u64,
    invalidates_scalar_cache: bool,
}

pub(crate) struct Coherence {
    split_caches: bool,
    log: Vec<Store>,
    /// A bit for each buffer in the log, modulo 64.
    written_buffers: u64,
    /// The last store to each address, among the log's first `indexed`. Most kernels never need this.
    latest: FxHashMap<u64, usize>,
    indexed: usize,
    waves: Vec<WaveState>,
}

impl Coherence {
    pub(crate) const MOST_BYTES: usize = CAPACITY * size_of::<Store>();

    pub(crate) fn new(split_caches: bool, waves: usize) -> Self {
        let waves = vec![WaveState::default(); waves];
        Coherence { split_caches, log: Vec::new(), written_buffers: 0, latest: FxHashMap::default(), indexed: 0, waves }
    }

    #[inline]
    pub(crate) fn stored(&mut self, wave: usize, addresses: impl Iterator<Item = u64>, offset: u32, route: Route) {
        let (epoch, atomic, first) = (self.waves[wave].epoch, route == Route::Atomic, self.log.len());
        self.log.extend(addresses.take(CAPACITY - first).map(|address| Store { address, offset, wave, atomic, epoch }));
        self.written_buffers |= self.log.get(first).map_or(0, |store| buffer_bit(store.address));
    }

    pub(crate) fn stores_finished(&mut self, wave: usize) {
        self.waves[wave].finished = self.log.len();
    }

    pub(crate) fn arrived(&mut self, wave: usize) {
        self.waves[wave].finished_at_barrier = self.waves[wave].finished;
    }

    pub(crate) fn passed_barrier(&mut self, wave: usize) {
        self.waves[wave].epoch += 1;
    }

    pub(crate) fn invalidated(&mut self, wave: usize, route: Route) {
        let wave = &mut self.waves[wave];
        match route {
            Route::Scalar => wave.invalidates_scalar_cache = true,
            _ => wave.fresh_since = wave.epoch,
        }
    }

    /// Whether any access of this kind could fail [`check`](Self::check).
    pub(crate) fn may_object(&self, wave: usize, route: Route) -> bool {
        let wave = &self.waves[wave];
        let exposed =
            if route == Route::Scalar { !wave.invalidates_scalar_cache } else { self.split_caches && wave.epoch > 0 };
        exposed && !self.log.is_empty()
    }

    pub(crate) fn check(&mut self, wave: usize, address: u64, route: Route) -> Result<(), FaultKind> {
        if self.written_buffers & buffer_bit(address) == 0 {
            return Ok(());
        }
        self.latest.extend((self.indexed..self.log.len()).map(|index| (self.log[index].address, index)));
        self.indexed = self.log.len();
        let Some(&index) = self.latest.get(&address) else { return Ok(()) };
        let (store, reader) = (&self.log[index], &self.waves[wave]);
        let (own, across_barrier) = (store.wave == wave, store.epoch < reader.epoch);
        let missing = match route {
            Route::Scalar if own || across_barrier => "a vector load in place of this scalar one",
            Route::Atomic if store.atomic => return Ok(()),
            _ if own || !across_barrier => return Ok(()),
            _ if index >= self.waves[store.wave].finished_at_barrier => "a wait for it before the barrier",
            Route::Cached if reader.fresh_since <= store.epoch => "a cache invalidation after the barrier",
            _ => return Ok(()),
        };
        Err(FaultKind::Incoherent { store: store.offset, missing })
    }
}

#[inline]
fn buffer_bit(address: u64) -> u64 {
    if let Some(Region::Buffer(position)) = Region::of(address) { 1 << (position % 64) } else { 0 }
}
