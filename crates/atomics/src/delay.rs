//! How far an atomic may move: up to a barrier, a fence, an ordered atomic, an access that may touch the same element,
//! or a loop that waits on memory.

use gk_ssa::{AtomicOp, BinaryOp, Function, MemoryId, Op, Ordering, Origin, Space, Table, Value};

use crate::facts::{Facts, Place, Site};
use crate::overlap::{Index, may_overlap};
use crate::remark::{Obstacle, Reason};
use crate::waits::waiting_loops;

/// How many accesses an atomic is compared with, before the next is taken to overlap.
const MOST_COMPARISONS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub(crate) place: Place,
    pub(crate) obstacle: Obstacle,
    origin: Origin,
}

impl Stop {
    pub(crate) fn reason(self) -> Reason {
        Reason::Blocked(self.obstacle, self.origin)
    }
}

#[derive(Clone, Copy, Debug)]
struct Access {
    memory: MemoryId,
    place: Place,
    inst: Value,
    /// Updates that nobody observes commute when they have the same operator.
    commuting: Option<BinaryOp>,
    /// The index of the next access that does not commute as this one does.
    run_end: usize,
}

pub(crate) struct Obstacles {
    /// What stops every atomic, in order. A waiting loop is listed at both of its ends.
    stops: Vec<Stop>,
    /// By memory, then in order.
    accesses: Vec<Access>,
    first_wait: Option<Stop>,
    /// A loop that may wait for each memory to change.
    awaited: Table<MemoryId, Option<Stop>>,
    /// The positions of the blocks that every thread runs exactly once.
    spine: Vec<usize>,
}

impl Obstacles {
    /// `ignored` is a barrier that the optimizer put in.
    pub(crate) fn new(function: &Function, facts: &Facts, ignored: Option<Value>) -> Self {
        let awaited = Table::new(&function.memories, None);
        let mut obstacles =
            Obstacles { stops: Vec::new(), accesses: Vec::new(), first_wait: None, awaited, spine: Vec::new() };
        obstacles.find_instructions(function, facts, ignored);
        obstacles.find_waits(function, facts);
        obstacles.find_spine(function, facts);
        obstacles
    }

    fn find_instructions(&mut self, function: &Function, facts: &Facts, ignored: Option<Value>) {
        let mut sites = facts.sites.iter();
        for (position, &block) in function.layout.iter().enumerate() {
            for (index, &inst) in function[block].insts.iter().enumerate() {
                let (op, place) = (function[inst].op, Place { position, index });
                let obstacle = match op {
                    Op::Barrier if Some(inst) != ignored => Some(Obstacle::Barrier),
                    Op::Fence(_) => Some(Obstacle::Fence),
                    Op::Atomic(.., ordering) if ordering != Ordering::Relaxed => Some(Obstacle::OrderedAtomic),
                    _ => None,
                };
                self.stops.extend(obstacle.map(|obstacle| Stop { place, obstacle, origin: function[inst].origin }));
                let site = if matches!(op, Op::Atomic(..)) { sites.next() } else { None };
                let may_have_atomics = |&memory: &MemoryId| {
                    matches!(function[memory].space, Space::Global { mutable: true } | Space::Shared { .. })
                };
                if let Some(memory) = op.memory().filter(may_have_atomics) {
                    self.accesses.push(Access { memory, place, inst, commuting: site.and_then(commuting), run_end: 0 });
                }
            }
        }
        self.accesses.sort_by_key(|access| access.memory);
        let mut run_end = 0;
        for run in self.accesses.chunk_by_mut(|a, b| (a.memory, a.commuting) == (b.memory, b.commuting)) {
            run_end += run.len();
            run.iter_mut().for_each(|access| access.run_end = run_end);
        }
    }

    fn find_waits(&mut self, function: &Function, facts: &Facts) {
        let cfg = &facts.cfg;
        let readers = facts.sites.iter().filter(|site| site.is_used).map(|site| site.block);
        let fences = self.stops.iter().filter(|stop| stop.obstacle == Obstacle::Fence);
        let waits = waiting_loops(function, cfg, readers, fences.map(|stop| function.layout[stop.place.position]));
        // The waiting loop around each loop, which comes first in the arena.
        let mut around = Table::new(&cfg.loops, None);
        for (id, data) in cfg.loops.iter() {
            around[id] = data.parent.and_then(|parent| around[parent]);
            if waits[id] {
                let (span, origin) = (cfg.loop_span(id), function[data.latch].origin);
                let stop = Stop { place: Place::start_of(span.start), obstacle: Obstacle::Wait, origin };
                self.stops.extend([stop, Stop { place: Place::end_of(function, span.end - 1), ..stop }]);
                self.first_wait.get_or_insert(stop);
                around[id] = Some(stop);
            }
        }
        self.stops.sort_by_key(|stop| stop.place);
        for access in self.accesses.iter().filter(|access| access.commuting.is_none()) {
            let wait = cfg.innermost_loop(function.layout[access.place.position]).and_then(|id| around[id]);
            self.awaited[access.memory] = self.awaited[access.memory].or(wait);
        }
    }

    fn find_spine(&mut self, function: &Function, facts: &Facts) {
        let mut farthest = 0;
        for (position, &block) in function.layout.iter().enumerate() {
            if farthest <= position && facts.cfg.innermost_loop(block).is_none() {
                self.spine.push(position);
            }
            let targets = function[block].terminator.edges().iter().map(|edge| facts.cfg.position(edge.target));
            farthest = targets.fold(farthest, usize::max);
        }
    }

    /// The first thing from `start` on that the atomic may not be moved across.
    pub(crate) fn first(
        &self,
        function: &Function,
        facts: &Facts,
        site: &Site,
        index: Index,
        start: Place,
    ) -> Option<Stop> {
        let stop = self.stops.get(self.stops.partition_point(|stop| stop.place < start)).copied();
        let commuting = commuting(site);
        let mut next = self.accesses.partition_point(|access| (access.memory, access.place) < (site.memory, start));
        let mut comparisons = 0;
        while let Some(access) = self.accesses.get(next)
            && access.memory == site.memory
            && stop.is_none_or(|stop| access.place < stop.place)
        {
            if commuting.is_some() && access.commuting == commuting {
                next = access.run_end;
                continue;
            }
            next += 1;
            comparisons += 1;
            let other = (function[access.inst].args[0], function.layout[access.place.position]);
            if access.inst != site.atomic
                && (comparisons > MOST_COMPARISONS || may_overlap(function, facts, (site, index), other))
            {
                return Some(Stop {
                    place: access.place,
                    obstacle: Obstacle::Access,
                    origin: function[access.inst].origin,
                });
            }
        }
        stop
    }

    /// The last place up to `limit` that every thread passes exactly once.
    pub(crate) fn last_common_place(&self, function: &Function, limit: Place) -> Place {
        let position = self.spine[self.spine.partition_point(|&position| position <= limit.position) - 1];
        limit.min(Place::end_of(function, position))
    }

    /// A loop that starts before the place, in which a thread may wait for what others do after it.
    pub(crate) fn wait_before(&self, place: Place) -> Option<Stop> {
        self.first_wait.filter(|wait| wait.place < place)
    }

    pub(crate) fn wait_on(&self, memory: MemoryId) -> Option<Stop> {
        self.awaited[memory]
    }
}

fn commuting(site: &Site) -> Option<BinaryOp> {
    match site.delayed_op() {
        Ok(AtomicOp::Update(operator)) => Some(operator),
        _ => None,
    }
}
