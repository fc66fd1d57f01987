//! What each instruction does to a wave's active lanes.

use gk_launch::lanes;
use gk_ssa::{Builtin, Op, Value, ValueData, eval};

use crate::wave::{Execution, GARBAGE, Row, Status};
use crate::{Fault, FaultKind};

/// How many executions of `assume_uniform` a group remembers between barriers, to compare its waves.
const REMEMBERED_PROMISES: usize = 1 << 16;

impl Execution<'_, '_> {
    pub(crate) fn execute(&mut self, inst: Value, result: &mut Row) -> Result<(), Box<Fault>> {
        let function = self.kernel.function;
        let &ValueData { op, ty, ref args, origin } = &function[inst];
        let (active, checked) = (self.wave.active, self.kernel.options.check_author_bugs);
        let operand = |index: usize| self.row(args[index]);
        let operand_type = || function[args[0]].ty;
        match op {
            Op::Builtin(builtin) => fill(result, active, |lane| self.builtin(builtin, lane).into()),
            Op::RequireUniform | Op::AssumeUniform => {
                *result = *operand(0);
                self.check_wave_uniform(inst, result)?;
                if checked && op == Op::AssumeUniform {
                    self.check_against_other_waves(inst, result[self.wave.first_active()])?;
                }
            }
            Op::Unary(op) => {
                let (from, a) = (operand_type(), operand(0));
                fill(result, active, |lane| eval::unary(op, from, ty, a[lane]));
            }
            Op::Binary(op) => {
                let (a, b) = (operand(0), operand(1));
                let mut by_zero = None;
                for lane in lanes(active) {
                    result[lane] = eval::binary(op, ty, a[lane], b[lane]).unwrap_or_else(|| {
                        by_zero.get_or_insert(lane);
                        GARBAGE & ty.mask()
                    });
                }
                if let Some(lane) = by_zero {
                    self.warn(FaultKind::DivisionByZero, origin, lane);
                }
            }
            Op::Compare(comparison) => {
                let (ty, a, b) = (operand_type(), operand(0), operand(1));
                fill(result, active, |lane| eval::compare(comparison, ty, a[lane], b[lane]).into());
            }
            Op::Fma => {
                let [a, b, c] = [0, 1, 2].map(operand);
                fill(result, active, |lane| eval::fma(ty, a[lane], b[lane], c[lane]));
            }
            Op::Select => {
                let [condition, a, b] = [0, 1, 2].map(operand);
                fill(result, active, |lane| if condition[lane] != 0 { a[lane] } else { b[lane] });
            }
            Op::Load(memory) | Op::Store(memory) | Op::Atomic(_, memory, _) => self.access(inst, memory, result)?,
            Op::Fence(ordering) => self.fence(ordering),
            Op::Barrier => self.wave.status = Status::AtBarrier(inst),
            Op::Reduce(operator, _) | Op::Scan(operator, _) => {
                let combine = |a, b| eval::binary(operator, ty, a, b).expect("reductions do not divide");
                let (source, mut total) = (operand(0), None);
                for lane in lanes(active) {
                    result[lane] = total.or(operator.identity(ty)).expect("reductions have an identity");
                    total = Some(total.map_or(source[lane], |total| combine(total, source[lane])));
                }
                if let (Op::Reduce(..), Some(total)) = (op, total) {
                    result.fill(total);
                }
            }
            Op::Ballot => result.fill(self.ballot(operand(0))),
            Op::Any => result.fill((self.ballot(operand(0)) != 0).into()),
            Op::All => result.fill((self.ballot(operand(0)) == active).into()),
            Op::Elect => fill(result, active, |lane| (lane == self.wave.first_active()).into()),
            Op::ReadFirst => result.fill(operand(0)[self.wave.first_active()]),
            Op::ReadLane => {
                self.check_wave_uniform(inst, operand(1))?;
                self.shuffle(inst, result);
            }
            Op::Shuffle => self.shuffle(inst, result),
            Op::Opaque(_) | Op::Copy | Op::Const(_) | Op::Undef | Op::Param(_) | Op::BlockParam => {
                let why = "this instruction has no meaning to run".to_owned();
                return Err(self.fault(FaultKind::BadLaunch(why), origin, self.wave.first_active()));
            }
        }
        Ok(())
    }

    fn builtin(&self, builtin: Builtin, lane: usize) -> u32 {
        match builtin {
            Builtin::LocalId(axis) => self.thread(lane).local[axis as usize],
            Builtin::GroupId(axis) => self.group.id[axis as usize],
            Builtin::GroupCount(axis) => self.kernel.groups[axis as usize],
            Builtin::LaneId => lane as u32,
            Builtin::WaveId => self.wave.first_thread as u32 / self.kernel.options.wave_size,
            Builtin::WaveSize => self.kernel.options.wave_size,
        }
    }

    fn shuffle(&mut self, inst: Value, result: &mut Row) {
        let (data, active) = (&self.kernel.function[inst], self.wave.active);
        let (values, sources) = (self.row(data.args[0]), self.row(data.args[1]));
        let value_in = |source: u64| (source < 64 && active >> source & 1 != 0).then(|| values[source as usize]);
        fill(result, active, |lane| value_in(sources[lane]).unwrap_or(GARBAGE & data.ty.mask()));
        if let Some(lane) = lanes(active).find(|&lane| value_in(sources[lane]).is_none()) {
            self.warn(FaultKind::InactiveLane { lane: sources[lane] }, data.origin, lane);
        }
    }

    fn check_wave_uniform(&self, inst: Value, row: &Row) -> Result<(), Box<Fault>> {
        let first = self.wave.first_active();
        match lanes(self.wave.active).find(|&lane| row[lane] != row[first]) {
            Some(lane) if self.kernel.options.check_author_bugs => {
                let kind = FaultKind::NotUniform { bits: row[lane], other: self.thread(first), other_bits: row[first] };
                Err(self.fault(kind, self.kernel.function[inst].origin, lane))
            }
            _ => Ok(()),
        }
    }

    /// Waves must agree when they are in the same iteration of every loop around the instruction.
    fn check_against_other_waves(&mut self, inst: Value, bits: u64) -> Result<(), Box<Fault>> {
        let iterations = self.kernel.cfg.loops_around(self.wave.block(self.kernel)).map(|id| self.wave.iterations[id]);
        let (key, lane) = ((inst, iterations.collect()), self.wave.first_active());
        match self.group.promises.get(&key) {
            Some(&(other, other_bits)) if other_bits != bits => {
                let kind = FaultKind::NotUniform { bits, other, other_bits };
                return Err(self.fault(kind, self.kernel.function[inst].origin, lane));
            }
            None if self.group.promises.len() < REMEMBERED_PROMISES => {
                self.group.promises.insert(key, (self.thread(lane), bits));
            }
            _ => {}
        }
        Ok(())
    }
}

#[inline]
fn fill(result: &mut Row, active: u64, value: impl Fn(usize) -> u64) {
    lanes(active).for_each(|lane| result[lane] = value(lane));
}
