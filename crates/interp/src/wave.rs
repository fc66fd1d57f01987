//! One wave's way through the layout.

use gk_launch::{Argument, Thread, Turn, coordinates, first_lanes, lanes};
use gk_ssa::{Block, LoopId, Op, Origin, ParamKind, Table, Value};

use crate::group::GroupState;
use crate::plan::{BlockPlan, EdgePlan};
use crate::{Fault, FaultKind, Kernel, Outcome, memory};

/// A value in each lane.
pub(crate) type Row = [u64; 64];

/// What stands in for a value that the language leaves unspecified.
pub(crate) const GARBAGE: u64 = 0xdead_beef_dead_beef;

/// The steps that an instruction costs. Those with no vectorized loop also cost one for each lane.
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
    /// In the layout.
    position: usize,
    next_step: usize,
    /// The other lanes, after the position of the block that they wait at. The earliest come last.
    waiting: Vec<(usize, u64)>,
    /// How often each loop has repeated since the wave last entered it.
    pub(crate) iterations: Table<LoopId, u64>,
    /// Boxed, so that a result changes places with its row and is not copied.
    #[expect(clippy::vec_box)]
    rows: Vec<Box<Row>>,
    pub(crate) private: Vec<u8>,
}

impl Wave {
    pub(crate) fn new(kernel: &Kernel<'_>, arguments: &[Argument], first_thread: u32) -> Self {
        let function = kernel.function;
        let lane_count = kernel.options.wave_size.min(kernel.threads() - first_thread);
        let mut rows = vec![Box::new([GARBAGE; 64]); kernel.slots.count];
        for &value in &kernel.slots.floating {
            let bits = match function[value].op {
                Op::Const(bits) => bits,
                Op::Param(index) => match (function.params[index as usize].kind, &arguments[index as usize]) {
                    (ParamKind::Scalar(scalar), Argument::Scalar(bits)) => memory::read(scalar, &bits.to_le_bytes()),
                    _ => GARBAGE,
                },
                _ => GARBAGE,
            };
            *rows[kernel.slots.row(value).expect("floating values have rows")] = [bits & function[value].ty.mask(); 64];
        }
        Wave {
            status: Status::Running,
            first_thread: first_thread as usize,
            present: first_lanes(lane_count),
            active: first_lanes(lane_count),
            position: 0,
            next_step: 0,
            waiting: Vec::new(),
            iterations: Table::new(&kernel.cfg.loops, 0),
            rows,
            private: vec![GARBAGE as u8; kernel.layout.private_bytes * lane_count as usize],
        }
    }

    pub(crate) fn block(&self, kernel: &Kernel<'_>) -> Block {
        kernel.plan[self.position].block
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
        let (mut result, mut length) = (Box::new([0; 64]), 0);
        while self.wave.status == Status::Running && length < self.turn.length() {
            let block = &self.kernel.plan[self.wave.position];
            let width = self.width();
            for step in &block.steps[self.wave.next_step..] {
                self.wave.next_step += 1;
                self.turn.steps += DISPATCH_STEPS;
                length += 1;
                if let Some((kernel, [a, b])) = step.kernel {
                    kernel(&self.wave.rows[a][..], &self.wave.rows[b][..], &mut result[..width]);
                } else {
                    self.turn.steps += u64::from(self.wave.active.count_ones());
                    self.execute(step.inst, &mut result)?;
                    if self.wave.status != Status::Running {
                        return Ok(());
                    }
                }
                if let Some(row) = step.result {
                    self.keep(&mut result, row);
                }
            }
            length += 1;
            self.leave(block);
        }
        Ok(())
    }

    /// Puts the active lanes of `result` in the row, by copying either those or the others, whichever are fewer.
    #[inline]
    fn keep(&mut self, result: &mut Box<Row>, row: usize) {
        let Wave { rows, active, present, .. } = self.wave;
        let inactive = *present & !*active;
        if inactive == 0 || inactive.count_ones() < active.count_ones() {
            assign(result, &rows[row], inactive);
            std::mem::swap(&mut rows[row], result);
        } else {
            assign(&mut rows[row], result, *active);
        }
    }

    /// The lanes up to the last active one.
    fn width(&self) -> usize {
        self.wave.active.bit_width() as usize
    }

    pub(crate) fn row(&self, value: Value) -> &Row {
        &self.wave.rows[self.kernel.slots.row(value).expect("operands have rows")]
    }

    /// The active lanes in which a condition holds.
    pub(crate) fn ballot(&self, condition: &Row) -> u64 {
        let eights = condition.as_chunks::<8>().0[..self.width().div_ceil(8)].iter().rev();
        let byte = |lanes: &[u64; 8]| lanes.iter().rev().fold(0, |mask, holds| 2 * mask + (holds & 1));
        eights.fold(0, |mask, lanes| mask << 8 | byte(lanes)) & self.wave.active
    }

    fn leave(&mut self, block: &BlockPlan) {
        self.outcome.stats.instructions += self.kernel.function[block.block].insts.len() as u64 + 1;
        self.turn.steps += DISPATCH_STEPS;
        let taken = block.condition.map_or(self.wave.active, |condition| self.ballot(&self.wave.rows[condition]));
        for (edge, mask) in block.edges.iter().zip([taken, self.wave.active & !taken]) {
            if mask != 0 {
                self.follow(edge, mask);
            }
        }
        match self.wave.waiting.pop() {
            Some((position, mask)) => (self.wave.position, self.wave.next_step, self.wave.active) = (position, 0, mask),
            None => (self.wave.status, self.turn.wave_ended) = (Status::Ended, true),
        }
    }

    fn follow(&mut self, edge: &EdgePlan, mask: u64) {
        let Wave { rows, iterations, waiting, .. } = self.wave;
        self.turn.steps += edge.moves.len() as u64 * DISPATCH_STEPS;
        if edge.moves_overlap {
            let sources: Vec<Row> = edge.moves.iter().map(|&[from, _]| *rows[from]).collect();
            edge.moves.iter().zip(&sources).for_each(|(&[_, to], source)| assign(&mut rows[to], source, mask));
        } else {
            for &pair in &edge.moves {
                let [from, to] = rows.get_disjoint_mut(pair).expect("a move has two rows");
                assign(to, from, mask);
            }
        }
        if let Some((id, repeats)) = edge.iteration {
            iterations[id] = if repeats { iterations[id] + 1 } else { 0 };
        }
        match waiting.iter().rposition(|&(position, _)| position >= edge.position) {
            Some(index) if waiting[index].0 == edge.position => waiting[index].1 |= mask,
            later => waiting.insert(later.map_or(0, |index| index + 1), (edge.position, mask)),
        }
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

/// Other lanes keep what they had: they may use it after the loop that they have left.
#[inline]
fn assign(row: &mut Row, source: &Row, mask: u64) {
    if mask == u32::MAX.into() {
        row[..32].copy_from_slice(&source[..32]);
    } else if mask == u64::MAX {
        *row = *source;
    } else {
        lanes(mask).for_each(|lane| row[lane] = source[lane]);
    }
}
