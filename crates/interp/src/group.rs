//! A group's waves: they take turns, and meet at barriers.

use gk_launch::{Argument, Machine, Thread, Turn};
use gk_ssa::Value;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::races::Races;
use crate::wave::{Execution, GARBAGE, Row, Status, Wave};
use crate::{Fault, FaultKind, Kernel, Outcome};

pub(crate) struct Interpreter<'a> {
    pub(crate) kernel: Kernel<'a>,
    pub(crate) arguments: &'a mut [Argument],
    pub(crate) outcome: Outcome,
}

pub(crate) struct Group {
    state: GroupState,
    waves: Vec<Wave>,
}

/// An instruction, and the iteration of each loop around it.
type Instance = (Value, SmallVec<u64, 2>);

/// What a group's waves share.
pub(crate) struct GroupState {
    pub(crate) id: [u32; 3],
    pub(crate) shared: Vec<u8>,
    pub(crate) races: Option<Races>,
    /// What the first wave to run each `assume_uniform` had.
    pub(crate) promises: FxHashMap<Instance, (Thread, u64)>,
}

impl Interpreter<'_> {
    /// Lets the waves go on, once none is running. Every thread must be at the one barrier.
    fn pass_barrier(&self, group: &mut Group, barrier: Value, arrived: Thread) -> Result<(), Box<Fault>> {
        for wave in &mut group.waves {
            let absent = if wave.status == Status::AtBarrier(barrier) { wave.present & !wave.active } else { 1 };
            if absent != 0 {
                let absent = wave.thread(&self.kernel, group.state.id, absent.trailing_zeros() as usize);
                let (kind, origin) = (FaultKind::DivergentBarrier { absent }, self.kernel.function[barrier].origin);
                return Err(Box::new(Fault { kind, origin, thread: Some(arrived) }));
            }
            wave.status = Status::Running;
        }
        group.state.races.iter_mut().for_each(Races::barrier);
        group.state.promises.clear();
        Ok(())
    }
}

impl Machine for Interpreter<'_> {
    type Group = Group;
    type Fault = Box<Fault>;

    fn group_bytes(&self) -> usize {
        let Kernel { layout, slots, options, .. } = &self.kernel;
        let threads = self.kernel.threads();
        threads.div_ceil(options.wave_size) as usize * slots.count * size_of::<Row>()
            + threads as usize * layout.private_bytes
            + layout.shared_elements * Races::BYTES_PER_ELEMENT
    }

    fn start(&mut self, id: [u32; 3]) -> Group {
        let Kernel { layout, options, .. } = &self.kernel;
        let watched = options.check_author_bugs && layout.shared_elements > 0;
        let state = GroupState {
            id,
            shared: vec![GARBAGE as u8; layout.shared_bytes],
            races: watched.then(|| Races::new(layout.shared_elements)),
            promises: FxHashMap::default(),
        };
        let first_threads = (0..self.kernel.threads()).step_by(options.wave_size as usize);
        Group { state, waves: first_threads.map(|first| Wave::new(&self.kernel, self.arguments, first)).collect() }
    }

    fn advance(&mut self, group: &mut Group) -> Result<Turn, Box<Fault>> {
        let leader = group.waves.iter().position(|wave| wave.status != Status::Ended);
        let mut turn = Turn::take(group.waves.len(), leader, |index, turn| {
            let (Interpreter { kernel, arguments, outcome }, wave) = (&mut *self, &mut group.waves[index]);
            Execution { kernel, arguments, outcome, turn, group: &mut group.state, wave }.take_turn()
        })?;
        if group.waves.iter().all(|wave| wave.status != Status::Running) {
            let waiting = group.waves.iter().find_map(|wave| match wave.status {
                Status::AtBarrier(at) => Some((at, wave.thread(&self.kernel, group.state.id, wave.first_active()))),
                Status::Running | Status::Ended => None,
            });
            match waiting {
                Some((barrier, arrived)) => self.pass_barrier(group, barrier, arrived)?,
                None => turn.group_ended = true,
            }
        }
        Ok(turn)
    }

    fn runaway(&self, group: &Group, step_limit: u64) -> Box<Fault> {
        let Kernel { function, cfg, .. } = &self.kernel;
        let wave = group.waves.iter().find(|wave| wave.status == Status::Running).unwrap_or(&group.waves[0]);
        let block = wave.block(&self.kernel);
        let longest = cfg.loops_around(block).max_by_key(|&id| wave.iterations[id]);
        let origin = function[longest.map_or(block, |id| cfg.loops[id].latch)].origin;
        let thread = Some(wave.thread(&self.kernel, group.state.id, wave.first_active()));
        Box::new(Fault { kind: FaultKind::Runaway { step_limit }, origin, thread })
    }
}
