//! Computes a value again somewhere else.

use gk_ssa::{BinaryOp, Builder, Function, Op, Type, Value};
use smallvec::SmallVec;

use crate::facts::Facts;

/// The most instructions that are copied. It also bounds the recursion.
const LONGEST: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    /// A value that can be used as it is.
    Given(Value),
    /// One of the inputs of [`Recipe::build`].
    Input(usize),
    Step(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Step {
    op: Op,
    ty: Type,
    operands: SmallVec<Operand, 3>,
}

/// Equal recipes give equal values from equal inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    steps: Vec<Step>,
    result: Operand,
}

impl Recipe {
    /// A recipe with no inputs.
    pub(crate) fn of(
        function: &Function,
        facts: &Facts,
        value: Value,
        is_given: &dyn Fn(Value) -> bool,
    ) -> Option<Self> {
        Writer::new(function, facts, is_given).finish(value)
    }

    /// A recipe may load, so it is built only where the value that it stands for has been computed by some thread.
    pub(crate) fn build(&self, b: &mut Builder<'_>, inputs: &[Value]) -> Value {
        let mut built = SmallVec::<Value, 8>::new();
        let value = |operand, built: &[Value]| match operand {
            Operand::Given(value) => value,
            Operand::Input(index) => inputs[index],
            Operand::Step(index) => built[index],
        };
        for step in &self.steps {
            let args: SmallVec<Value, 3> = step.operands.iter().map(|&operand| value(operand, &built)).collect();
            built.push(b.append(step.op, step.ty, &args));
        }
        value(self.result, &built)
    }

    /// What the result is computed from, with no regard to the steps between.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Operand> {
        let operands = self.steps.iter().flat_map(|step| step.operands.iter().copied());
        operands.chain([self.result]).filter(|operand| !matches!(operand, Operand::Step(_)))
    }

    pub(crate) fn ops(&self) -> impl Iterator<Item = Op> {
        self.steps.iter().map(|step| step.op)
    }
}

pub(crate) struct Writer<'a> {
    function: &'a Function,
    facts: &'a Facts,
    is_given: &'a dyn Fn(Value) -> bool,
    steps: Vec<Step>,
    known: SmallVec<(Value, Operand), 8>,
    visited: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(function: &'a Function, facts: &'a Facts, is_given: &'a dyn Fn(Value) -> bool) -> Self {
        Writer { function, facts, is_given, steps: Vec::new(), known: SmallVec::new(), visited: 0 }
    }

    /// Uses `operand` wherever the value is needed.
    pub(crate) fn define(&mut self, value: Value, operand: Operand) {
        self.known.push((value, operand));
    }

    pub(crate) fn add(&mut self, left: Operand, right: Value) -> Option<Operand> {
        let operands = [left, self.operand(right)?].into_iter().collect();
        Some(self.push(Step { op: Op::Binary(BinaryOp::Add), ty: self.function[right].ty, operands }))
    }

    pub(crate) fn finish(mut self, value: Value) -> Option<Recipe> {
        let result = self.operand(value)?;
        Some(Recipe { steps: self.steps, result })
    }

    fn operand(&mut self, value: Value) -> Option<Operand> {
        if let Some(&(_, operand)) = self.known.iter().find(|&&(known, _)| known == value) {
            return Some(operand);
        }
        let data = &self.function[value];
        if data.op.is_floating() || (self.is_given)(value) {
            return Some(Operand::Given(value));
        }
        self.visited += 1;
        if self.visited > LONGEST || !self.facts.is_repeatable(data.op) {
            return None;
        }
        let operands = data.args.iter().map(|&arg| self.operand(arg)).collect::<Option<_>>()?;
        let operand = self.push(Step { op: data.op, ty: data.ty, operands });
        self.define(value, operand);
        Some(operand)
    }

    fn push(&mut self, step: Step) -> Operand {
        self.steps.push(step);
        Operand::Step(self.steps.len() - 1)
    }
}
