//! A group's waves: they take turns, and meet at barriers.

use std::rc::Rc;

use gk_launch::{Machine, Stats, Thread, Turn, coordinates};

use crate::abi::Dispatch;
use crate::coherence::Coherence;
use crate::execute::alu::Workspace;
use crate::execute::{Execution, Exit};
use crate::fault::{Fault, FaultKind, Stop};
use crate::memory::{GlobalMemory, LocalMemory, Memory};
use crate::mode::Mode;
use crate::program::Program;
use crate::registers::{Registers, Row};
use crate::timeline::{TAKEN_BRANCH_CYCLES, Timeline, Timelines};

pub(crate) struct Emulator<'a> {
    dispatch: Dispatch<'a>,
    program: Program<'a>,
    timelines: Timelines,
    memory: GlobalMemory<'a>,
    workspace: Box<Workspace>,
    pub(crate) stats: Stats,
}

pub(crate) struct Group {
    id: [u32; 3],
    waves: Vec<Wave>,
    shared: LocalMemory,
    coherence: Coherence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Running,
    AtBarrier,
    Ended,
}

struct Wave {
    status: Status,
    /// The offset of its next instruction.
    next: u32,
    /// That of the last branch by which it went back.
    last_loop: u32,
    /// How many barriers it has arrived at.
    arrivals: u64,
    registers: Box<Registers>,
    mode: Mode,
    private: LocalMemory,
    timeline: Rc<Timeline>,
}

/// A fault, with the offset of its instruction.
pub(crate) type Located = (Box<Stop>, u32);

impl<'a> Emulator<'a> {
    pub(crate) fn new(dispatch: Dispatch<'a>, memory: GlobalMemory<'a>) -> Self {
        let (target, kernel) = (dispatch.loaded.target, &dispatch.loaded.kernel);
        Emulator {
            dispatch,
            program: Program::new(dispatch.loaded),
            timelines: Timelines::new(target, dispatch.threads() > target.lanes()),
            memory,
            workspace: Box::default(),
            stats: Stats { vgprs: kernel.vgprs, sgprs: kernel.sgprs, ..Stats::default() },
        }
    }

    fn take_turn(&mut self, group: &mut Group, index: usize, turn: &mut Turn) -> Result<(), Located> {
        let wave = &mut group.waves[index];
        if wave.status != Status::Running {
            return Ok(());
        }
        let private_bytes = self.dispatch.private_bytes();
        let mut execution = Execution {
            target: self.dispatch.loaded.target,
            wave: index,
            registers: &mut wave.registers,

            memory: Memory {
                global: &mut self.memory,
                shared: &mut group.shared,
                private: &mut wave.private,
                private_bytes,
            },
            coherence: &mut group.coherence,
            workspace: &mut self.workspace,
            stats: &mut self.stats,
            turn,
        };
        let mut length = 0;
        while wave.status == Status::Running && length < execution.turn.length() {
            let run = self.program.run_at(wave.next, wave.mode)?;
            execution.stats.cycles += self.timelines.advance(&mut wave.timeline, run, &mut execution.turn.steps)?;
            execution.stats.instructions += run.counted;
            execution.turn.steps += run.cost;
            length += run.insts.len() as u64;
            for (effect, offset) in &run.effects {
                execution.apply(effect, *offset).map_err(|stop| (stop, *offset))?;
            }
            let taken = execution
                .leave(&run.exit, &mut wave.mode, self.dispatch.loaded.address)
                .map_err(|stop| (stop, run.last))?;
            wave.next = taken.unwrap_or(run.end);
            if let Some(target) = taken {
                execution.stats.cycles += TAKEN_BRANCH_CYCLES;
                wave.last_loop = if target <= run.last { run.last } else { wave.last_loop };
            }
            let (arrives, status) = match run.exit {
                Exit::Barrier { arrives, waits } => (arrives, if waits { Status::AtBarrier } else { Status::Running }),
                Exit::End => {
                    execution.coherence.stores_finished(index);
                    execution.turn.wave_ended = true;
                    (true, Status::Ended)
                }
                _ => continue,
            };
            if arrives {
                wave.arrivals += 1;
                execution.coherence.arrived(index);
            }
            wave.status = status;
        }
        Ok(())
    }

    fn fault(&self, group: &Group, wave: usize, (stop, offset): Located) -> Box<Fault> {
        let first_thread = wave * self.dispatch.loaded.target.lanes() as usize;
        let lane = stop.lane.unwrap_or(group.waves[wave].registers.exec().trailing_zeros() as usize % 64);
        let thread =
            Thread { group: group.id, local: coordinates((first_thread + lane) as u64, self.dispatch.group_size) };
        Box::new(Fault {
            kind: stop.kind,
            offset: Some(offset),
            instruction: self.program.text_at(offset),
            thread: Some(thread),
        })
    }
}

impl Machine for Emulator<'_> {
    type Group = Group;
    type Fault = Box<Fault>;

    fn group_bytes(&self) -> usize {
        let Dispatch { loaded, .. } = self.dispatch;
        let (threads, lanes) = (self.dispatch.threads() as usize, loaded.target.lanes() as usize);
        let wave = self.dispatch.vgprs() as usize * size_of::<Row>() + lanes * self.dispatch.private_bytes();
        2 * (threads.div_ceil(lanes) * wave + loaded.kernel.descriptor.shared_bytes as usize) + Coherence::MOST_BYTES
    }

    fn start(&mut self, id: [u32; 3]) -> Group {
        let (target, descriptor) = (self.dispatch.loaded.target, &self.dispatch.loaded.kernel.descriptor);
        let wave = |first_thread| Wave {
            status: Status::Running,
            next: 0,
            last_loop: 0,
            arrivals: 0,
            registers: self.dispatch.registers(id, first_thread),
            mode: Mode::new(descriptor.float_mode),
            private: LocalMemory::new(self.dispatch.private_bytes() * target.lanes() as usize),
            timeline: self.timelines.initial(),
        };
        let waves: Vec<_> = (0..self.dispatch.threads()).step_by(target.lanes() as usize).map(wave).collect();
        let coherence = Coherence::new(target.major() >= 10, waves.len());
        Group { id, waves, shared: LocalMemory::new(descriptor.shared_bytes as usize), coherence }
    }

    fn advance(&mut self, group: &mut Group) -> Result<Turn, Box<Fault>> {
        let leader = group.waves.iter().position(|wave| wave.status != Status::Ended);
        let turn = Turn::take(group.waves.len(), leader, |index, turn| {
            self.take_turn(group, index, turn).map_err(|located| self.fault(group, index, located))
        })?;
        // A barrier does not wait for waves that have ended.
        let live = group.waves.iter().filter(|wave| wave.status != Status::Ended);
        let complete = live.map(|wave| wave.arrivals).min();
        for (index, wave) in group.waves.iter_mut().enumerate() {
            if wave.status == Status::AtBarrier && Some(wave.arrivals) <= complete {
                wave.status = Status::Running;
                group.coherence.passed_barrier(index);
            }
        }
        Ok(Turn { group_ended: complete.is_none(), ..turn })
    }

    fn runaway(&self, group: &Group, step_limit: u64) -> Box<Fault> {
        let wave = group.waves.iter().position(|wave| wave.status == Status::Running).unwrap_or(0);
        self.fault(group, wave, (FaultKind::Runaway { step_limit }.into(), group.waves[wave].last_loop))
    }
}
