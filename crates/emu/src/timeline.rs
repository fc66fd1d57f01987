//! What follows from a wave's path alone: which loads are in flight, which hazards are open, and when each result is
//! ready in the model of cycles.
//!
//! All times are relative to the present, so a loop soon repeats a state. Each step from a state over a run is worked
//! out once and remembered.

mod costs;

use std::rc::Rc;

use gk_isa::{
    Action, Class, Counter, Decoded, Hazards, Inst, Opcode, Pending, Reading, Reg, RegSet, Target, Uses, Waits,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use costs::TAKEN_BRANCH_CYCLES;

use crate::fault::FaultKind;
use crate::group::Located;
use crate::program::{Run, halves};

/// When this many steps are remembered, all are forgotten.
const REMEMBERED: usize = 1 << 14;
/// What working out one instruction costs, in the steps of the run-length limit.
const STEPS_PER_INSTRUCTION: u64 = 100;

/// Accesses that finish in the order of their issue, but for scalar loads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Queue {
    /// Before gfx10, stores too.
    Loads,
    Stores,
    Shared,
    Scalar,
}

impl Queue {
    const ALL: [Queue; 4] = [Queue::Loads, Queue::Stores, Queue::Shared, Queue::Scalar];

    fn kind(self) -> Pending {
        match self {
            Queue::Loads => Pending::LOADS,
            Queue::Stores => Pending::STORES,
            Queue::Shared => Pending::SHARED,
            Queue::Scalar => Pending::SCALAR_LOADS,
        }
    }

    fn counter(self, target: Target) -> Counter {
        self.kind().counter(target)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct InFlight {
    queue: Queue,
    result: Option<Reg>,
    touches_shared_memory: bool,
    offset: u32,
    due: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Timeline {
    hazards: Hazards,
    /// Oldest first.
    in_flight: Vec<InFlight>,
    /// Results of arithmetic that are not ready yet, and when they will be.
    busy: Vec<(RegSet, u32)>,
}

struct Transition {
    /// Keeps the address in the key from being used again.
    _from: Rc<Timeline>,
    to: Rc<Timeline>,
    cycles: u64,
}

pub(crate) struct Timelines {
    target: Target,
    has_several_waves: bool,
    initial: Rc<Timeline>,
    states: FxHashSet<Rc<Timeline>>,
    transitions: FxHashMap<(u32, *const Timeline), Transition>,
}

impl Timelines {
    pub(crate) fn new(target: Target, has_several_waves: bool) -> Self {
        let hazards = Hazards::new(target, Reading::Narrow);
        let initial = Rc::new(Timeline { hazards, in_flight: Vec::new(), busy: Vec::new() });
        Timelines {
            target,
            has_several_waves,
            initial,
            states: FxHashSet::default(),
            transitions: FxHashMap::default(),
        }
    }

    pub(crate) fn initial(&self) -> Rc<Timeline> {
        self.initial.clone()
    }

    /// Takes the timeline over the run, and gives the cycles that pass.
    #[inline]
    pub(crate) fn advance(&mut self, timeline: &mut Rc<Timeline>, run: &Run, steps: &mut u64) -> Result<u64, Located> {
        let key = (run.start, Rc::as_ptr(timeline));
        if let Some(Transition { to, cycles, .. }) = self.transitions.get(&key) {
            *timeline = to.clone();
            return Ok(*cycles);
        }
        *steps += STEPS_PER_INSTRUCTION * (run.insts.len() as u64 + 4);
        let (next, cycles) = self.work_out(timeline, run)?;
        if self.transitions.len() >= REMEMBERED {
            self.transitions.clear();
            self.states.clear();
        }
        let to = self.states.get(&next).cloned().unwrap_or_else(|| Rc::new(next));
        self.states.insert(to.clone());
        self.transitions.insert(key, Transition { _from: std::mem::replace(timeline, to.clone()), to, cycles });
        Ok(cycles)
    }

    fn work_out(&self, from: &Timeline, run: &Run) -> Result<(Timeline, u64), Located> {
        let mut clock = Clock { target: self.target, now: 0, state: from.clone() };
        for (decoded, offset) in &run.insts {
            let checked = if self.has_several_waves { clock.check_barrier(&decoded.inst) } else { Ok(()) };
            checked.and_then(|()| clock.issue(decoded, *offset)).map_err(|kind| (kind.into(), *offset))?;
        }
        let Clock { now, mut state, .. } = clock;
        state.busy.iter_mut().for_each(|(_, ready)| *ready -= now);
        state.in_flight.iter_mut().for_each(|access| access.due = access.due.saturating_sub(now));
        // A finished store matters only by its place behind a load.
        let mut behind_load = false;
        state.in_flight.retain(|access| {
            behind_load |= access.queue == Queue::Loads && access.result.is_some();
            access.due > 0
                || access.result.is_some()
                || access.queue == Queue::Shared
                || (access.queue == Queue::Loads && behind_load)
        });
        Ok((state, now.into()))
    }
}

/// A timeline within a run, where times count from the run's start.
struct Clock {
    target: Target,
    now: u32,
    state: Timeline,
}

impl Clock {
    fn check_barrier(&self, inst: &Inst) -> Result<(), FaultKind> {
        let arrives = matches!(inst.opcode, Opcode::SBarrier | Opcode::SBarrierSignal);
        match self.state.in_flight.iter().find(|access| arrives && access.touches_shared_memory) {
            Some(access) => Err(FaultKind::PendingAtBarrier { access: access.offset }),
            None => Ok(()),
        }
    }

    fn issue(&mut self, decoded: &Decoded, offset: u32) -> Result<(), FaultKind> {
        let uses: SmallVec<_, 2> = halves(decoded).map(|inst| (inst, Uses::of(self.target, inst))).collect();
        for (inst, uses) in &uses {
            self.check_awaited(inst, uses)?;
            if let Some(rule) = self.state.hazards.check(inst, uses).rule {
                return Err(FaultKind::Hazard(rule));
            }
            let class = inst.opcode.class();
            let is_vector = class.is_valu() || class.is_vmem() || class == Class::Shared;
            let reads = if is_vector { uses.reads | RegSet::EXEC } else { uses.reads };
            let awaited = self.state.busy.iter().filter(|(results, _)| results.meets(&reads));
            self.now = awaited.fold(self.now, |now, &(_, ready)| now.max(ready));
        }
        uses.iter().for_each(|(inst, uses)| self.state.hazards.step(inst, uses));
        let (inst, start) = (&decoded.inst, self.now);
        let cost = costs::of(self.target, inst);
        self.now += cost.issue;
        let waits = Waits::of(self.target, inst);
        for queue in Queue::ALL {
            if let Some(left) =
                waits.get(queue.counter(self.target)).filter(|&left| queue != Queue::Scalar || left == 0)
            {
                self.retire(queue, left);
            }
        }
        if let Some(queue) = self.queue(inst) {
            let touches_shared_memory = queue == Queue::Shared && inst.opcode.action() != Action::Other;
            let (result, due) = (inst.defs[0].reg(), start + cost.latency);
            let offset = if result.is_some() || touches_shared_memory { offset } else { 0 };
            self.state.in_flight.push(InFlight { queue, result, touches_shared_memory, offset, due });
            // The hardware holds an access back until its counter has room.
            if queue != Queue::Scalar {
                self.retire(queue, queue.counter(self.target).limit(self.target));
            }
        } else {
            self.state.busy.extend(uses.iter().map(|(_, uses)| (uses.writes, start + cost.latency)));
        }
        self.state.busy.retain(|&(_, ready)| ready > self.now);
        Ok(())
    }

    fn check_awaited(&self, inst: &Inst, uses: &Uses) -> Result<(), FaultKind> {
        let queue = self.queue(inst);
        for access in &self.state.in_flight {
            let Some(reg) = access.result else { continue };
            // A later load of the same queue lands later, even in half of the register, except on gfx12.
            let lands_later = queue == Some(access.queue)
                && (access.queue == Queue::Shared || (access.queue == Queue::Loads && self.target.major() < 12));
            let is_source = inst.srcs.iter().filter_map(|source| source.reg()).any(|source| source.overlaps(reg));
            if is_source || (!lands_later && RegSet::of(reg).meets(&uses.all())) {
                return Err(FaultKind::NotAwaited { reg, load: access.offset });
            }
        }
        Ok(())
    }

    /// A flat instruction is taken to reach device memory.
    fn queue(&self, inst: &Inst) -> Option<Queue> {
        let stores = if Queue::Stores.counter(self.target) == Counter::Store { Queue::Stores } else { Queue::Loads };
        Queue::ALL
            .into_iter()
            .find(|queue| inst.starts().contains(queue.kind()))
            .map(|queue| if queue == Queue::Stores { stores } else { queue })
    }

    /// Waits until at most `left` accesses of the queue are in flight.
    fn retire(&mut self, queue: Queue, left: u8) {
        let count = self.state.in_flight.iter().filter(|access| access.queue == queue).count();
        for access in
            self.state.in_flight.extract_if(.., |access| access.queue == queue).take(count.saturating_sub(left.into()))
        {
            self.now = self.now.max(access.due);
        }
    }
}
