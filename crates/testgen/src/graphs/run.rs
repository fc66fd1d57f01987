//! Runs a generated graph with a whole group in step, and holds every verdict against what the threads have.

use std::collections::BTreeSet;

use fastrand::Rng;
use gk_divergence::{Level, Uniformity};
use gk_ssa::{Block, Builtin, Function, Op, Table, Terminator, Type, Value, eval};

use super::WAVE_SIZE;
use super::order::{Order, Time};

const RUNS: u32 = 4;
const BLOCKS_PER_RUN: u32 = 80;

/// How often several threads were compared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checked {
    /// Where the analysis said that they agree.
    pub uniform: u64,
    /// Where they did differ.
    pub differing: u64,
}

impl std::ops::AddAssign for Checked {
    fn add_assign(&mut self, other: Checked) {
        self.uniform += other.uniform;
        self.differing += other.differing;
    }
}

/// Gives the values that differed within a wave too. The error is the first verdict that some run contradicts.
pub fn check(function: &Function, uniformity: &Uniformity, seed: u64) -> Result<(Checked, BTreeSet<Value>), String> {
    let mut random = Rng::with_seed(seed);
    let (mut checked, mut divergent) = Default::default();
    let sizes = function.group_size.unwrap_or([1; 3]);
    for _ in 0..RUNS {
        let order = Order::new(function, &mut random);
        let mut values = Table::new(&function.values, None);
        for (value, data) in function.values.iter() {
            values[value] =
                function.as_constant(value).or(matches!(data.op, Op::Param(_)).then(|| random.u32(..).into()));
        }
        let thread = |id| Thread {
            id,
            time: Some(order.time(&Time::new(), function.entry())),
            block: function.entry(),
            came_by: None,
            values: values.clone(),
        };
        let mut threads: Vec<Thread> = (0..sizes.iter().product()).map(thread).collect();
        let mut run = Run { function, uniformity, order, sizes, epoch: 0, checked, divergent };
        for _ in 0..BLOCKS_PER_RUN {
            let Some(now) = threads.iter().filter_map(|thread| thread.time.clone()).min() else { break };
            let mut active: Vec<_> = threads.iter_mut().filter(|thread| thread.time.as_ref() == Some(&now)).collect();
            run.epoch = random.u64(..);
            if !run.block(&mut active, &now)? {
                break;
            }
        }
        (checked, divergent) = (run.checked, run.divergent);
    }
    Ok((checked, divergent))
}

/// `None` is undefined, and may stand for any value.
type Bits = Option<u64>;

struct Thread {
    id: u32,
    /// `None` once it has returned.
    time: Option<Time>,
    block: Block,
    came_by: Option<(Block, usize)>,
    values: Table<Value, Bits>,
}

struct Run<'a> {
    function: &'a Function,
    uniformity: &'a Uniformity,
    order: Order,
    sizes: [u32; 3],
    /// Decides what memory holds now.
    epoch: u64,
    checked: Checked,
    divergent: BTreeSet<Value>,
}

impl Run<'_> {
    /// Whether the run can go on: a branch on an undefined value ends it.
    fn block(&mut self, active: &mut [&mut Thread], now: &Time) -> Result<bool, String> {
        let (function, uniformity, block) = (self.function, self.uniformity, active[0].block);
        let data = &function[block];
        let place = |what: &str| format!("{what} in b{}", block.into_raw());
        self.check_arrival(active, uniformity.of_arrival(block)).map_err(|problem| place(&problem))?;
        self.compare(active, uniformity.of_join(block), |thread| thread.came_by).map_err(|()| place("the join"))?;
        self.enter(active).map_err(|()| place("an edge's argument"))?;
        for (index, &value) in data.params.iter().chain(&data.insts).enumerate() {
            for &arg in &function[value].args {
                self.compare(active, uniformity.of_use(arg, block), |thread| thread.values[arg])
                    .map_err(|()| place(&format!("an operand of value {index}")))?;
            }
            if function[value].op != Op::BlockParam {
                let results: Vec<Bits> = active.iter().map(|thread| self.evaluate(value, thread, active)).collect();
                active.iter_mut().zip(results).for_each(|(thread, bits)| thread.values[value] = bits);
            }
            self.compare(active, uniformity.of_value(value), |thread| thread.values[value])
                .map_err(|()| place(&format!("value {index}")))?;
            if compare(active, Level::Wave, |thread| thread.values[value]).is_none() {
                self.divergent.insert(value);
            }
        }
        let choice = |thread: &Thread| match &data.terminator {
            Terminator::Branch(condition, _) => Some(usize::from(thread.values[*condition]? == 0)),
            Terminator::Switch(selector, edges) => Some(thread.values[*selector]? as usize % edges.len()),
            Terminator::Jump(_) | Terminator::Return => Some(0),
        };
        self.compare(active, uniformity.of_branch(block), choice).map_err(|()| place("the branch"))?;
        for thread in active {
            let Some(index) = choice(thread) else { return Ok(false) };
            let target = data.terminator.edges().get(index).map(|edge| edge.target);
            (thread.block, thread.came_by) = (target.unwrap_or(block), Some((block, index)));
            thread.time = target.map(|target| self.order.time(now, target));
        }
        Ok(true)
    }

    /// Checks the arguments that the threads bring, and gives them to the block's parameters.
    fn enter(&mut self, active: &mut [&mut Thread]) -> Result<(), ()> {
        let (function, block) = (self.function, active[0].block);
        let arguments = |thread: &Thread| {
            thread.came_by.map_or(&[][..], |(from, edge)| &function[from].terminator.edges()[edge].args)
        };
        for &arg in arguments(active[0]) {
            let brought = |thread: &Thread| thread.values[arg].filter(|_| arguments(thread).contains(&arg));
            self.compare(active, self.uniformity.of_use(arg, block), brought)?;
        }
        for thread in active {
            let values: Vec<Bits> = arguments(thread).iter().map(|&arg| thread.values[arg]).collect();
            function[block].params.iter().zip(values).for_each(|(&param, bits)| thread.values[param] = bits);
        }
        Ok(())
    }

    fn check_arrival(&self, active: &[&mut Thread], level: Level) -> Result<(), String> {
        let is_active = |id| active.iter().any(|thread| thread.id == id);
        let is_expected = |id| active.iter().any(|thread| must_agree(level, thread.id, id));
        match (0..self.sizes.iter().product()).find(|&id| is_expected(id) && !is_active(id)) {
            Some(id) => Err(format!("thread {id} is missing from a {level} arrival")),
            None => Ok(()),
        }
    }

    fn compare<T: PartialEq>(
        &mut self,
        active: &[&mut Thread],
        level: Level,
        of: impl Fn(&Thread) -> Option<T>,
    ) -> Result<(), ()> {
        self.checked += compare(active, level, of).ok_or(())?;
        Ok(())
    }

    fn evaluate(&self, value: Value, thread: &Thread, active: &[&mut Thread]) -> Bits {
        let data = &self.function[value];
        let argument = |thread: &Thread, index: usize| thread.values[data.args[index]];
        let own = |index| argument(thread, index);
        let wave = || active.iter().filter(|other| must_agree(Level::Wave, other.id, thread.id));
        let fold = |op: gk_ssa::BinaryOp, end: u32| {
            let mut operands = wave().filter(|other| other.id < end).map(|other| argument(other, 0));
            operands.try_fold(op.identity(Type::I32)?, |total, bits| eval::binary(op, Type::I32, total, bits?))
        };
        match data.op {
            Op::Builtin(builtin) => Some(self.builtin(builtin, thread.id).into()),
            Op::Unary(op) => Some(eval::unary(op, self.function[data.args[0]].ty, data.ty, own(0)?)),
            Op::Binary(op) => eval::binary(op, data.ty, own(0)?, own(1)?),
            Op::Compare(comparison) => Some(eval::compare(comparison, Type::I32, own(0)?, own(1)?).into()),
            Op::Select => own(if own(0)? != 0 { 1 } else { 2 }),
            Op::Load(_) => Some(Rng::with_seed(self.epoch ^ own(0)?).u32(..).into()),
            Op::ReadFirst => argument(wave().next()?, 0),
            Op::Shuffle => argument(wave().nth(own(1)? as usize % wave().count())?, 0),
            Op::Reduce(op, _) => fold(op, u32::MAX),
            Op::Scan(op, _) => fold(op, thread.id),
            op => unreachable!("the generator makes no `{op}`"),
        }
    }

    fn builtin(&self, builtin: Builtin, id: u32) -> u32 {
        match builtin {
            Builtin::LocalId(axis) => {
                id / self.sizes[..axis as usize].iter().product::<u32>() % self.sizes[axis as usize]
            }
            Builtin::LaneId => id % WAVE_SIZE,
            Builtin::WaveId => id / WAVE_SIZE,
            Builtin::WaveSize | Builtin::GroupId(_) | Builtin::GroupCount(_) => WAVE_SIZE,
        }
    }
}

/// `None` if two threads differ that must agree at this level.
fn compare<T: PartialEq>(active: &[&mut Thread], level: Level, of: impl Fn(&Thread) -> Option<T>) -> Option<Checked> {
    let mut checked = Checked::default();
    let mut last: Option<(u32, T)> = None;
    for (id, own) in active.iter().filter_map(|thread| Some((thread.id, of(thread)?))) {
        match last.as_ref().map(|(other, theirs)| (must_agree(level, *other, id), *theirs == own)) {
            Some((true, false)) => return None,
            Some((true, true)) => checked.uniform = 1,
            Some((false, false)) => checked.differing = 1,
            Some((false, true)) | None => {}
        }
        last = Some((id, own));
    }
    Some(checked)
}

fn must_agree(level: Level, a: u32, b: u32) -> bool {
    level == Level::Group || level == Level::Wave && a / WAVE_SIZE == b / WAVE_SIZE
}
