//! One pass over the function, definitions before uses. It finds each value's [`Shape`], which settles most verdicts,
//! and lists the uses along which the solver may yet have to spread divergence.

use gk_ssa::{Block, Edge, Form, Op, Type, Value, ValueData};

use super::{Cause, Solver, Subject, Use};
use crate::Level;
use crate::escapes::Escape;
use crate::nest::{Place, Position};
use crate::rules::rule;
use crate::shape::Shape;

/// What the edges into a block pass for one parameter.
#[derive(Clone, Copy, Default)]
pub(super) struct Arguments {
    /// The latest that is neither undefined nor the parameter itself.
    value: Option<Value>,
    differ: bool,
    has_undefined: bool,
    has_itself: bool,
}

impl Arguments {
    /// Whether lanes that come by different edges still get one value. An undefined one may be taken for any other,
    /// but that cannot make a parameter's old value equal to a new one.
    pub fn agree(self) -> bool {
        !(self.differ || self.has_undefined && self.has_itself && self.value.is_some())
    }
}

impl Solver<'_, '_> {
    pub(super) fn sweep(&mut self) {
        for (position, block) in self.nest.blocks() {
            let data = &self.function[block];
            let is_header = position > 0 && matches!(self.nest.node(position - 1).place, Place::Enter(_));
            for &param in &data.params {
                let state = &mut self.values[param];
                state.position = position;
                if is_header {
                    state.shape = state.shape.widened(self.function[param].ty);
                }
            }
            for &inst in data.insts.iter().filter(|&&inst| self.function[inst].ty != Type::Void) {
                self.instruction(inst, position);
            }
            self.terminator(block, position);
        }
    }

    #[inline]
    fn shape(&self, value: Value) -> Shape {
        match self.function[value] {
            ValueData { op: Op::Const(bits), .. } => Shape::constant(bits),
            ValueData { op: Op::Param(_) | Op::Undef, ty, .. } => Shape::unknown(ty, Level::Group),
            _ => self.values[value].shape,
        }
    }

    fn instruction(&mut self, inst: Value, position: Position) {
        let ValueData { op, ty, ref args, .. } = self.function[inst];
        let rule = rule(self.function, op, self.geometry);
        // The ceilings for the first operand and for the others.
        let ceilings = match op {
            // A shuffle is uniform if the value is, and if the lane is. Only one of the two can be followed.
            Op::Shuffle if self.trace.is_some() => [Level::Divergent; 2],
            Op::Shuffle if self.shape(args[1]).level().is_uniform() => [self.geometry.per_wave, Level::Divergent],
            Op::Shuffle | Op::ReadLane => [rule.ceiling, Level::Group],
            _ => [rule.ceiling; 2],
        };
        let operands = || args.iter().enumerate().map(|(index, &arg)| (arg, ceilings[index.min(1)]));
        let shape = match (op, &args[..]) {
            _ if self.trace.is_some() => {
                if rule.floor > Level::Group || matches!(op, Op::Builtin(_)) {
                    self.raise(Subject::Value(inst), Level::Divergent, Cause::Source);
                }
                Shape::default()
            }
            (Op::Builtin(builtin), _) => Shape::builtin(builtin, self.geometry),
            (Op::Copy | Op::RequireUniform, &[a]) => self.shape(a),
            (Op::Unary(op), &[a]) => self.shape(a).unary(op, self.function[a].ty, ty),
            (Op::Binary(op), &[a, b]) if !op.is_float() => self.shape(a).binary(op, ty, self.shape(b)),
            (Op::Compare(comparison), &[a, b]) => self.shape(a).compare(comparison, self.function[a].ty, self.shape(b)),
            (Op::Select, &[condition, a, b]) => self.shape(condition).select(ty, self.shape(a), self.shape(b)),
            _ => {
                let levels = operands().map(|(arg, ceiling)| self.values[arg].shape.level().min(ceiling));
                Shape::unknown(ty, levels.fold(rule.floor, Level::max))
            }
        };
        (self.values[inst].shape, self.values[inst].position) = (shape, position);
        if !shape.is_arbitrary(ty) {
            operands().for_each(|(arg, ceiling)| self.add_use(arg, position, Subject::Value(inst), ceiling));
        }
    }

    fn terminator(&mut self, block: Block, position: Position) {
        let (terminator, nest) = (&self.function[block].terminator, self.nest);
        if let (Some(condition), [_, _, ..]) = (terminator.condition(), terminator.edges()) {
            self.raise(Subject::Branch(block), self.values[condition].shape.level(), Cause::Operand(condition));
            self.add_use(condition, position, Subject::Branch(block), Level::Divergent);
        }
        let mut targets = nest.node(position).edges.clone().map(|edge| nest.targets[edge as usize]);
        for edge in terminator.edges() {
            let target = nest.positions[edge.target];
            // An edge that is never taken passes nothing to a block that runs.
            if let Some(used_at) = targets.next().or(Some(target).filter(|&target| target > nest.end)) {
                self.edge(edge, used_at, target > position);
            }
        }
    }

    fn edge(&mut self, edge: &Edge, used_at: Position, is_forward: bool) {
        let function = self.function;
        for (&arg, &param) in edge.args.iter().zip(&function[edge.target].params) {
            let shape = self.shape(arg);
            let state = &mut self.values[param];
            let arguments = &mut state.arguments;
            match function[arg].op {
                // Machine code need not keep one edge's value in the place of another's undefined one.
                Op::Undef if function.form == Form::Free => arguments.has_undefined = true,
                _ if arg == param => arguments.has_itself = true,
                _ => arguments.differ |= arguments.value.replace(arg).is_some_and(|other| other != arg),
            }
            if is_forward {
                state.shape = state.shape.either(shape);
            } else {
                // The loop's body was swept in the hope that it spreads the differences no further.
                let excess = shape.excess_over(state.shape);
                self.raise(Subject::Value(param), excess, Cause::Operand(arg));
            }
            if !self.values[param].shape.is_arbitrary(function[param].ty) {
                self.add_use(arg, used_at, Subject::Value(param), Level::Divergent);
            }
        }
    }

    fn add_use(&mut self, value: Value, used_at: Position, user: Subject, ceiling: Level) {
        if self.function[value].op.is_floating() {
            return;
        }
        let (state, index) = (&mut self.values[value], self.uses.len() as u32);
        self.uses.push(Use { value, user, ceiling, next: state.first_use.replace(index) });
        if self.nest.node(state.position).cycle.is_some_and(|cycle| used_at > self.nest.cycles[cycle].repeat) {
            self.escapes.push(Escape { defined_at: state.position, used_at, item: index });
        }
    }
}
