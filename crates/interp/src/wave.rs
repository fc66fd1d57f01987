//! One wave's way through the layout.

use std::collections::BTreeMap;

use gk_launch::{Argument, Thread, Turn, coordinates, first_lanes, lanes};
use gk_ssa::{Block, Edge, LoopId, Op, Origin, ParamKind, Table, Terminator, Value};

use crate::group::GroupState;
use crate::{Fault, FaultKind, Kernel, Outcome, memory};

/// A value in each lane.
pub(crate) type Row = [u64; 64];

/// What stands in for a value that the language leaves unspecified.
pub(crate) const GARBAGE: u64 = 0xdead_beef_dead_beef;

/// How many instructions a wave runs before the next has its turn.
const TURN_LENGTH: u32 = 509;
/// The steps that an instruction costs on top of one for each lane.
const DISPATCH_STEPS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Running,
    AtBarrier(Value),
    Ended,
}

pub(crate) struct Wave {
    pub(crate) status: Status,
    /// The index in its group of lane 0's thread.
    pub(crate) first_thread: usize,
    /// The lanes that have a thread.
    pub(crate) present: u64,
    pub(crate) active: u64,
    pub(crate) block: Block,
    next_inst: usize,
    /// The other lanes, by the position of the block that they wait at.
    waiting: BTreeMap<usize, u64>,
    /// How often each loop has repeated since the wave last entered it.
    pub(crate) iterations: Table<LoopId, u64>,
    rows: Vec<Row>,
    pub(crate) private: Vec<u8>,
}

impl Wave {
    pub(crate) fn new(kernel: &Kernel<'_>, arguments: &[Argument], first_thread: u32) -> Self {
        let function = kernel.function;
        let lane_count = kernel.options.wave_size.min(kernel.threads() - first_thread);
        let mut rows = vec![[GARBAGE; 64]; kernel.slots.count];
        for &value in &kernel.slots.floating {
            let bits = match function[value].op {
                Op::Const(bits) => bits,
                Op::Param(index) => match (function.params[index as usize].kind, &arguments[index as usize]) {
                    (ParamKind::Scalar(scalar), Argument::Scalar(bits)) => memory::read(scalar, &bits.to_le_bytes()),
                    _ => GARBAGE,
                },
                _ => GARBAGE,
            };
            rows[kernel.slots.row(value).expect("floating values have rows")] = [bits & function[value].ty.mask(); 64];
        }
        Wave {
            status: Status::Running,
            first_thread: first_thread as usize,
            present: first_lanes(lane_count),
            active: first_lanes(lane_count),
            block: function.entry(),
            next_inst: 0,
            waiting: BTreeMap::new(),
            iterations: Table::new(&kernel.cfg.loops, 0),
            rows,
            private: vec![GARBAGE as u8; kernel.layout.private_bytes * lane_count as usize],
        }
    }

    pub(crate) fn first_active(&self) -> usize {
        self.active.trailing_zeros() as usize
    }

    pub(crate) fn thread(&self, kernel: &Kernel<'_>, group: [u32; 3], lane: usize) -> Thread {
        Thread { group, local: coordinates((self.first_thread + lane) as u64, kernel.group_size) }
    }
}

/// A wave, with all that it can reach.
pub(crate) struct Execution<'a, 'f> {
    pub(crate) kernel: &'a Kernel<'f>,
    pub(crate) arguments: &'a mut [Argument],
    pub(crate) outcome: &'a mut Outcome,
    pub(crate) turn: &'a mut Turn,
    pub(crate) group: &'a mut GroupState,
    pub(crate) wave: &'a mut Wave,
}

impl Execution<'_, '_> {
    pub(crate) fn take_turn(&mut self) -> Result<(), Box<Fault>> {
        if self.wave.status != Status::Running {
            return Ok(());
        }
        let mut result = [0; 64];
        for _ in 0..TURN_LENGTH {
            if self.wave.status != Status::Running {
                break;
            }
            self.outcome.stats.instructions += 1;
            self.turn.steps += DISPATCH_STEPS + u64::from(self.wave.active.count_ones());
            let block = &self.kernel.function[self.wave.block];
            match block.insts.get(self.wave.next_inst) {
                Some(&inst) => {
                    self.wave.next_inst += 1;
                    self.execute(inst, &mut result)?;
                    self.assign(inst, self.wave.active, &result);
                }
                None => self.leave_block(&block.terminator),
            }
        }
        Ok(())
    }

    pub(crate) fn row(&self, value: Value) -> &Row {
        &self.wave.rows[self.kernel.slots.row(value).expect("operands have rows")]
    }

    /// Other lanes keep what they had: they may use it after the loop that they have left.
    fn assign(&mut self, value: Value, mask: u64, source: &Row) {
        if let Some(row) = self.kernel.slots.row(value) {
            let row = &mut self.wave.rows[row];
            if mask == self.wave.present {
                *row = *source;
            } else {
                lanes(mask).for_each(|lane| row[lane] = source[lane]);
            }
        }
    }

    /// The active lanes in which a condition holds.
    pub(crate) fn ballot(&self, condition: Value) -> u64 {
        let row = self.row(condition);
        lanes(self.wave.active).fold(0, |mask, lane| mask | (row[lane] & 1) << lane)
    }

    fn leave_block(&mut self, terminator: &Terminator) {
        let taken = terminator.condition().map_or(self.wave.active, |condition| self.ballot(condition));
        for (edge, mask) in terminator.edges().iter().zip([taken, self.wave.active & !taken]) {
            if mask != 0 {
                self.follow(edge, mask);
            }
        }
        match self.wave.waiting.pop_first() {
            Some((position, mask)) => {
                (self.wave.block, self.wave.next_inst) = (self.kernel.function.layout[position], 0);
                self.wave.active = mask;
            }
            None => (self.wave.status, self.turn.wave_ended) = (Status::Ended, true),
        }
    }

    fn follow(&mut self, edge: &Edge, mask: u64) {
        let Kernel { function, cfg, .. } = self.kernel;
        let sources: smallvec::SmallVec<[Row; 4]> = edge.args.iter().map(|&arg| *self.row(arg)).collect();
        for (&param, source) in function[edge.target].params.iter().zip(&sources) {
            self.assign(param, mask, source);
        }
        self.turn.steps += sources.len() as u64 * 2 * DISPATCH_STEPS;
        if let Some(id) = cfg.loop_headed_by(edge.target) {
            let repeats = cfg.loops[id].latch == self.wave.block;
            self.wave.iterations[id] = if repeats { self.wave.iterations[id] + 1 } else { 0 };
        }
        *self.wave.waiting.entry(cfg.position(edge.target)).or_default() |= mask;
    }

    pub(crate) fn thread(&self, lane: usize) -> Thread {
        self.wave.thread(self.kernel, self.group.id, lane)
    }

    pub(crate) fn warn(&mut self, kind: FaultKind, origin: Origin, lane: usize) {
        if self.kernel.options.check_author_bugs && self.outcome.warnings.iter().all(|it| it.origin != origin) {
            self.outcome.warnings.push(*self.fault(kind, origin, lane));
        }
    }

    pub(crate) fn fault(&self, kind: FaultKind, origin: Origin, lane: usize) -> Box<Fault> {
        Box::new(Fault { kind, origin, thread: Some(self.thread(lane)) })
    }
}
