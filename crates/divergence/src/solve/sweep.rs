//! One pass over the function, definitions before uses. It finds each value's [`Shape`], which settles most verdicts,
//! and lists the uses along which the solver may yet have to spread divergence.

use gk_ssa::{Block, Edge, Form, Op, Type, Value, ValueData};

use super::{Cause, Solver, Subject, Use};
use crate::Level;
use crate::escapes::Escape;
use crate::nest::Position;
use crate::rules::rule;
use crate::shape::Shape;
use crate::verdicts::ValueVerdict;

/// What the edges into a block pass for one parameter.
#[derive(Clone, Copy, Default)]
pub(super) struct Arguments {
    /// The latest that is neither undefined nor the parameter itself.
    value: Option<Value>,
    differ: bool,
    has_undefined: bool,
    has_itself: bool,
    is_from_cycle: bool,
}

impl Arguments {
    /// Whether lanes that come by different edges still get one value. An undefined one may be taken for any other,
    /// but that cannot make a parameter's old value equal to one that a later iteration computes.
    pub fn agree(self) -> bool {
        !(self.differ || self.has_undefined && self.has_itself && self.is_from_cycle)
    }
}

impl Solver<'_, '_> {
    pub(super) fn sweep(&mut self) {
        let (function, nest) = (self.function, self.nest);
        // A tangle raises every use, and a trace follows every one.
        let lists_all_uses = nest.dominators.is_some() || self.trace.is_some();
        for (position, block) in nest.blocks() {
            let cycle = nest.node(position).cycle;
            let (is_header, scope_end) =
                cycle.map_or((false, Position::MAX), |id| (nest.cycles[id].header == block, nest.cycles[id].repeat));
            for &param in &function[block].params {
                let (state, ty) = (&mut self.values[param], function[param].ty);
                if is_header {
                    state.shape = state.shape.widened(ty);
                }
                (state.scope_end, state.may_rise, state.is_arbitrary) = (scope_end, true, state.shape.is_arbitrary(ty));
                self.verdicts[param] = ValueVerdict { level: state.shape.level().max(state.spread), cycle };
            }
            for &inst in &function[block].insts {
                let data = &function[inst];
                if data.ty == Type::Void {
                    continue;
                }
                // Most of a kernel is arithmetic on what is wholly divergent.
                if data.op.is_pure() && data.args.iter().any(|&arg| self.values[arg].is_arbitrary) {
                    let state = &mut self.values[inst];
                    (state.shape, state.is_arbitrary) = (Shape::unknown(data.ty, Level::Divergent), true);
                    self.verdicts[inst] = ValueVerdict { level: Level::Divergent, cycle };
                    continue;
                }
                let (shape, ceilings) = self.instruction(inst, data);
                let (mut may_rise, is_arbitrary) = (lists_all_uses, shape.is_arbitrary(data.ty));
                if !is_arbitrary {
                    for (index, &arg) in data.args.iter().enumerate() {
                        may_rise |= self.add_use(arg, position, Subject::Value(inst), ceilings[index.min(1)]);
                    }
                }
                let state = &mut self.values[inst];
                (state.shape, state.scope_end, state.may_rise, state.is_arbitrary) =
                    (shape, scope_end, may_rise, is_arbitrary);
                self.verdicts[inst] = ValueVerdict { level: shape.level().max(state.spread), cycle };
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

    /// Gives the result's shape, and the most that its first operand and its others can make of its level.
    #[inline]
    fn instruction(&mut self, inst: Value, data: &ValueData) -> (Shape, [Level; 2]) {
        let ty = data.ty;
        let shape = match (data.op, &data.args[..]) {
            _ if self.trace.is_some() => return self.by_rule(inst, data),
            (Op::Builtin(builtin), _) => Shape::builtin(builtin, self.geometry),
            (Op::Copy | Op::RequireUniform, &[a]) => self.shape(a),
            (Op::Unary(op), &[a]) => self.shape(a).unary(op, self.function[a].ty, ty),
            (Op::Binary(op), &[a, b]) if !ty.is_float() => self.shape(a).binary(op, ty, self.shape(b)),
            (Op::Compare(comparison), &[a, b]) => self.shape(a).compare(comparison, self.function[a].ty, self.shape(b)),
            (Op::Select, &[condition, a, b]) => self.shape(condition).select(ty, self.shape(a), self.shape(b)),
            _ => return self.by_rule(inst, data),
        };
        (shape, [Level::Divergent; 2])
    }

    /// The same, for an instruction whose bits are not followed.
    fn by_rule(&mut self, inst: Value, &ValueData { op, ty, ref args, .. }: &ValueData) -> (Shape, [Level; 2]) {
        let rule = rule(self.function, op, self.geometry);
        let ceilings = match op {
            // A shuffle is uniform if the value is, and if the lane is. Only one of the two can be followed.
            Op::Shuffle if self.trace.is_some() => [Level::Divergent; 2],
            Op::Shuffle if self.shape(args[1]).level().is_uniform() => [self.geometry.per_wave, Level::Divergent],
            Op::Shuffle | Op::ReadLane => [rule.ceiling, Level::Group],
            _ => [rule.ceiling; 2],
        };
        if self.trace.is_some() {
            if rule.floor > Level::Group || matches!(op, Op::Builtin(_)) {
                self.raise(Subject::Value(inst), Level::Divergent, Cause::Source);
            }
            return (Shape::default(), ceilings);
        }
        let levels = args.iter().enumerate().map(|(index, &arg)| self.verdicts[arg].level.min(ceilings[index.min(1)]));
        (Shape::unknown(ty, levels.fold(rule.floor, Level::max)), ceilings)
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
            let is_from_cycle = self.verdicts[arg].cycle.is_some();
            let state = &mut self.values[param];
            let arguments = &mut state.arguments;
            match function[arg].op {
                // Machine code need not keep one edge's value in the place of another's undefined one.
                Op::Undef if function.form == Form::Free => arguments.has_undefined = true,
                _ if arg == param => arguments.has_itself = true,
                _ => {
                    arguments.differ |= arguments.value.replace(arg).is_some_and(|other| other != arg);
                    arguments.is_from_cycle = is_from_cycle;
                }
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

    /// Lists the use if it may yet turn out less uniform than the value's shape says. Gives whether it may.
    #[inline]
    fn add_use(&mut self, value: Value, used_at: Position, user: Subject, ceiling: Level) -> bool {
        let state = &mut self.values[value];
        let escapes = used_at > state.scope_end;
        if !state.may_rise && !escapes {
            return false;
        }
        let index = self.uses.len() as u32;
        self.uses.push(Use { value, user, ceiling, next: state.first_use.replace(index) });
        if escapes {
            self.escapes.push(Escape { defined_at: state.scope_end, used_at, item: index });
        }
        true
    }
}
