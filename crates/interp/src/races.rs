//! Finds races on a group's shared memory, and reads of it before any write.
//!
//! Two threads' accesses to an element race if one changes it, one is not atomic, and neither a barrier nor a chain of
//! releases and acquires orders them. Lanes of one wave are no exception: the compiler may reorder their accesses.

use gk_ssa::{MemoryId, Ordering, Origin};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::AccessKind;

#[derive(Clone, Copy)]
pub(crate) struct Event {
    pub(crate) thread: usize,
    pub(crate) kind: AccessKind,
    pub(crate) origin: Origin,
    /// Whether the old value matters.
    pub(crate) reads: bool,
    pub(crate) changed: bool,
}

pub(crate) enum Conflict {
    Unwritten,
    Race { thread: usize, kind: AccessKind, origin: Origin },
}

/// An element of any memory.
type Place = (MemoryId, u64);

#[derive(Clone, Copy)]
struct Record {
    time: u64,
    origin: Origin,
    thread: u16,
    kind: AccessKind,
}

/// The last two threads' accesses, for each combination of atomic or not and changing or not. Two are enough to hold
/// one by a thread other than the next to come.
#[derive(Clone, Default)]
struct History {
    written: bool,
    records: [[[Option<Record>; 2]; 2]; 2],
}

/// For some threads, in order, the time up to which their accesses have been seen.
#[derive(Clone, Default)]
struct Clock(Vec<(u16, u64)>);

impl Clock {
    /// Gives the steps that it took.
    fn join(&mut self, other: &Clock) -> u64 {
        if other.0.is_empty() {
            return 0;
        }
        self.0.extend_from_slice(&other.0);
        self.0.sort_by_key(|&(thread, time)| (thread, !time));
        self.0.dedup_by_key(|(thread, _)| *thread);
        4 * self.0.len() as u64
    }

    fn has_seen(&self, record: &Record) -> bool {
        let entry = self.0.binary_search_by_key(&record.thread, |&(thread, _)| thread);
        entry.is_ok_and(|entry| self.0[entry].1 >= record.time)
    }
}

#[derive(Default)]
struct Knowledge {
    seen: Clock,
    /// What relaxed reads have found, and an acquire fence would add to `seen`.
    within_reach: Clock,
    /// What the last release covered, which any later atomic write passes on.
    released: Clock,
}

pub(crate) struct Races {
    histories: Vec<History>,
    /// Advances at each barrier and release.
    now: u64,
    last_barrier: u64,
    /// This and the next two hold only what happened since the last barrier.
    threads: FxHashMap<usize, Knowledge>,
    published: FxHashMap<Place, Clock>,
    /// The elements, with threads that stored the value already there: those know what they will read.
    confirmed: FxHashSet<(usize, usize)>,
}

impl Races {
    pub(crate) const BYTES_PER_ELEMENT: usize = size_of::<History>();

    pub(crate) fn new(elements: usize) -> Self {
        Races {
            histories: vec![History::default(); elements],
            now: 0,
            last_barrier: 0,
            threads: FxHashMap::default(),
            published: FxHashMap::default(),
            confirmed: FxHashSet::default(),
        }
    }

    pub(crate) fn barrier(&mut self) {
        self.now += 1;
        self.last_barrier = self.now;
        self.threads.clear();
        self.published.clear();
        self.confirmed.clear();
    }

    pub(crate) fn access(&mut self, element: usize, event: Event) -> Result<(), Conflict> {
        let history = &mut self.histories[element];
        if event.reads && !history.written {
            return Err(Conflict::Unwritten);
        }
        let changes = event.changed || !history.written;
        let is_atomic = event.kind == AccessKind::Atomic;
        history.written = true;
        if !changes && !event.reads {
            self.confirmed.insert((element, event.thread));
        }
        let rivals = history.records[..if is_atomic { 1 } else { 2 }].iter();
        let unordered =
            rivals.flat_map(|by_effect| &by_effect[usize::from(!changes)..]).flatten().flatten().find(|it| {
                it.time >= self.last_barrier
                    && usize::from(it.thread) != event.thread
                    && !self.threads.get(&event.thread).is_some_and(|knowledge| knowledge.seen.has_seen(it))
            });
        if let Some(earlier) = unordered.filter(|_| changes || !self.confirmed.contains(&(element, event.thread))) {
            return Err(Conflict::Race { thread: earlier.thread.into(), kind: earlier.kind, origin: earlier.origin });
        }
        let [latest, previous] = &mut history.records[usize::from(is_atomic)][usize::from(changes)];
        let record = Record { time: self.now, origin: event.origin, thread: event.thread as u16, kind: event.kind };
        if let Some(replaced) = latest.replace(record).filter(|replaced| replaced.thread != record.thread) {
            *previous = Some(replaced);
        }
        Ok(())
    }

    /// This and the next two give the steps that they took.
    pub(crate) fn atomic_read(&mut self, thread: usize, place: Place, ordering: Ordering) -> u64 {
        let Some(published) = self.published.get(&place) else { return 0 };
        let knowledge = self.threads.entry(thread).or_default();
        if ordering.acquires() { knowledge.seen.join(published) } else { knowledge.within_reach.join(published) }
    }

    pub(crate) fn atomic_write(&mut self, thread: usize, place: Place, ordering: Ordering) -> u64 {
        let steps = if ordering.releases() { self.fence(thread, Ordering::Release) } else { 0 };
        match self.threads.get(&thread) {
            Some(knowledge) => steps + self.published.entry(place).or_default().join(&knowledge.released),
            None => steps,
        }
    }

    pub(crate) fn fence(&mut self, thread: usize, ordering: Ordering) -> u64 {
        let Knowledge { seen, within_reach, released } = self.threads.entry(thread).or_default();
        let mut steps = 0;
        if ordering.acquires() {
            steps += seen.join(&std::mem::take(within_reach));
        }
        if ordering.releases() {
            *released = Clock(vec![(thread as u16, self.now)]);
            steps += released.join(seen);
            self.now += 1;
        }
        steps
    }
}
