//! Lowers blocks, branches, loops and jumps, laying blocks out in source order.

use gk_hir::semantics::Emit;
use gk_hir::{ForLoop, List, Meaning, Node, NodeId, Operator, Scalars};
use gk_ssa::{Args, BinaryOp, Block, Comparison, Edge, Op, Scalar, Terminator, Type, Value, eval};
use smallvec::SmallVec;

use crate::join::JoinId;
use crate::{Lowerer, Slot, Target};

/// The first block of a loop, and the variables that its parameters carry.
struct Header {
    block: Block,
    carried: SmallVec<NodeId, 4>,
}

/// The values of a `for` loop's range, read once before it starts.
#[derive(Clone, Copy)]
struct Range {
    scalar: Scalar,
    start: Value,
    end: Value,
    step: Value,
    inclusive: bool,
}

impl Lowerer<'_> {
    pub(crate) fn control(&mut self, id: NodeId) -> Option<Value> {
        match self.frame.body[id] {
            Node::Block { .. } => self.block(id),
            Node::Logical { assigned, .. } => self.logical_value(id, assigned),
            Node::If { branches, otherwise, assigned } => self.if_chain(id, branches, otherwise, assigned),
            Node::Match { scrutinee, arms, assigned } => self.match_expr(id, scrutinee, arms, assigned),
            Node::Labelled { body, assigned } => self.labelled(id, body, assigned),
            Node::Loop { condition, body, assigned } => self.plain_loop(id, condition, body, assigned),
            Node::For(ref for_loop) => self.for_loop(id, for_loop),
            Node::Break { target, value } => self.leave(id, self.target(target)?.exit, value),
            Node::Continue { target } => self.leave(id, self.target(target)?.latch, None),
            Node::Return(value) => self.leave(id, self.frame.exit, value),
            _ => None,
        }
    }

    pub(crate) fn block(&mut self, id: NodeId) -> Option<Value> {
        let Node::Block { statements, tail } = self.frame.body[id] else { return None };
        self.statements(statements);
        self.expr(tail?)
    }

    pub(crate) fn statements(&mut self, statements: List) {
        let body = self.frame.body;
        for &statement in &body[statements] {
            if self.block.is_none() {
                return;
            }
            match body[statement] {
                Node::Let { binding, value } => self.declaration(binding, value),
                Node::BlockStatement(inner) => _ = self.expr(inner),
                _ => _ = self.expr(statement),
            }
        }
    }

    fn target(&self, node: NodeId) -> Option<Target> {
        self.targets.iter().copied().rfind(|target| target.node == node)
    }

    fn leave(&mut self, id: NodeId, to: JoinId, value: Option<NodeId>) -> Option<Value> {
        let result = value.and_then(|value| self.expr(value));
        self.jump(id, to, result);
        None
    }

    /// Ends the current block with branches to one join or the other.
    fn condition(&mut self, id: NodeId, if_true: JoinId, if_false: JoinId) {
        match self.frame.body[id] {
            Node::Not(operand) if self.type_of(id) == Some(Type::Bool) => {
                self.nested(id, |this| {
                    this.condition(operand, if_false, if_true);
                    Some(())
                });
            }
            Node::Logical { is_and, operands, assigned } => {
                self.nested(id, |this| this.short_circuit(is_and, operands, assigned, [if_true, if_false]));
            }
            _ => {
                let value = self.operand(id, Type::Bool);
                self.branch(id, value, if_true, if_false);
            }
        }
    }

    fn short_circuit(&mut self, is_and: bool, operands: List, assigned: List, ends: [JoinId; 2]) -> Option<()> {
        let (&last, others) = self.frame.body[operands].split_last()?;
        for &operand in others {
            // Variables that this chain does not assign are as they were on every edge to `next`.
            let next = self.new_join(assigned, None);
            let [if_true, if_false] = if is_and { [next, ends[1]] } else { [ends[0], next] };
            self.condition(operand, if_true, if_false);
            self.enter(next)?;
        }
        self.condition(last, ends[0], ends[1]);
        Some(())
    }

    /// Runs `test`, which branches to one of two joins. Lowers `taken` at the first, and goes on at the second.
    #[inline]
    fn fork(&mut self, assigned: List, test: impl FnOnce(&mut Self, JoinId, JoinId), taken: impl FnOnce(&mut Self)) {
        let (if_false, if_true) = (self.new_join(assigned, None), self.new_join(assigned, None));
        test(self, if_true, if_false);
        if self.enter(if_true).is_some() {
            taken(self);
        }
        self.enter(if_false);
    }

    fn logical_value(&mut self, id: NodeId, assigned: List) -> Option<Value> {
        let Node::Logical { is_and, operands, .. } = self.frame.body[id] else { return None };
        let (&last, others) = self.frame.body[operands].split_last()?;
        let end = self.new_join(assigned, Some(id));
        for &operand in others {
            self.fork(
                assigned,
                |this, decided, next| {
                    let [if_true, if_false] = if is_and { [next, decided] } else { [decided, next] };
                    this.condition(operand, if_true, if_false);
                },
                |this| {
                    let outcome = this.constant(Type::Bool, (!is_and).into());
                    this.jump(id, end, Some(outcome));
                },
            );
        }
        let result = self.operand(last, Type::Bool);
        self.fall_into(end, Some(result))?
    }

    fn if_chain(&mut self, id: NodeId, branches: List, otherwise: Option<NodeId>, assigned: List) -> Option<Value> {
        let end = self.new_join(assigned, Some(id));
        let branches = self.frame.body[branches].as_chunks().0;
        for (index, &[condition, body]) in branches.iter().enumerate() {
            let is_last = index + 1 == branches.len() && otherwise.is_none();
            let if_false = if is_last { end } else { self.new_join(assigned, None) };
            let if_true = self.new_join(assigned, None);
            self.condition(condition, if_true, if_false);
            if self.enter(if_true).is_some() {
                let result = self.block(body);
                self.jump(id, end, result);
            }
            if !is_last {
                self.enter(if_false);
            }
        }
        let result = otherwise.and_then(|otherwise| self.block(otherwise));
        self.fall_into(end, result)?
    }

    fn match_expr(&mut self, id: NodeId, scrutinee: NodeId, arms: List, assigned: List) -> Option<Value> {
        let (scalar, matched) = self.typed_operand(scrutinee);
        let end = self.new_join(assigned, Some(id));
        let arms = &self.frame.body[arms];
        for (index, &arm) in arms.iter().enumerate() {
            let Node::Arm { patterns, guard, body } = self.frame.body[arm] else { continue };
            // The arms take every value, so the last needs no test.
            let is_certain = index + 1 == arms.len() && guard.is_none();
            let test = |this: &mut Self, if_true, if_false| {
                let test = this.test_patterns(patterns, scalar, matched, is_certain);
                let Some(guard) = guard else { return this.branch(scrutinee, test, if_true, if_false) };
                let guarded = this.new_join(assigned, None);
                this.branch(scrutinee, test, guarded, if_false);
                this.enter(guarded);
                this.condition(guard, if_true, if_false);
            };
            self.fork(assigned, test, |this| _ = this.leave(arm, end, Some(body)));
        }
        self.fall_into(end, None)?
    }

    /// Whether any of the patterns takes the value. Binds the name that one of them may give it.
    fn test_patterns(&mut self, patterns: List, scalar: Scalar, matched: Value, is_certain: bool) -> Value {
        let (always, mut any) = (self.constant(Type::Bool, 1), None);
        for &pattern in &self.frame.body[patterns] {
            if let Node::Binding(_) = self.frame.body[pattern] {
                self.bind(pattern, matched);
            }
            if is_certain {
                return always;
            }
            let Some(test) = self.at(pattern).test_pattern(pattern, scalar, matched) else { return always };
            any = Some(any.map_or(test, |any| self.emit(Op::Binary(BinaryOp::Or), Type::Bool, &[any, test])));
        }
        any.unwrap_or(always)
    }

    /// `None` if the pattern takes every value.
    fn test_pattern(&mut self, pattern: NodeId, scalar: Scalar, matched: Value) -> Option<Value> {
        let node = self.frame.body[pattern];
        let mut test = |operator, bound: NodeId| {
            let Meaning::Bits(bits) = self.frame.typed.meanings[bound] else { return None };
            let bound = self.constant(scalar.value_type(), bits);
            let widened = match scalar {
                _ if !Scalars::STORAGE.contains(scalar) => scalar,
                _ if scalar.is_signed() => Scalar::I32,
                _ => Scalar::U32,
            };
            self.operate(operator, (widened, matched), (widened, bound))
        };
        let Node::Range { start, end, inclusive } = node else { return test(Operator::Eq, pattern) };
        let above = start.and_then(|start| test(Operator::Ge, start));
        match (above, end.and_then(|end| test(if inclusive { Operator::Le } else { Operator::Lt }, end))) {
            (Some(above), Some(below)) => Some(self.emit(Op::Binary(BinaryOp::And), Type::Bool, &[above, below])),
            (above, below) => above.or(below),
        }
    }

    fn labelled(&mut self, id: NodeId, body: NodeId, assigned: List) -> Option<Value> {
        let exit = self.new_join(assigned, Some(id));
        self.targets.push(Target { node: id, exit, latch: exit });
        let result = self.block(body);
        self.targets.pop();
        self.fall_into(exit, result)?
    }

    /// Starts a loop whose header has a parameter for each scalar variable that it assigns.
    fn open_loop(&mut self, id: NodeId, assigned: List, counter: Option<(NodeId, Value)>) -> Header {
        let mut header = Header { block: self.out.function.new_block(), carried: SmallVec::new() };
        let mut args = Args::new();
        if let Some((binding, start)) = counter {
            *self.slot(binding) = Slot::Value(start);
        }
        for variable in self.frame.body[assigned].iter().copied().chain(counter.map(|counter| counter.0)) {
            let Slot::Value(value) = *self.slot(variable) else { continue };
            let (ty, origin) = (self.out.function[value].ty, self.origin_of(variable));
            *self.slot(variable) = Slot::Value(self.out.function.add_block_param(header.block, ty, origin));
            header.carried.push(variable);
            args.push(value);
        }
        self.terminate(id, Terminator::Jump(Edge { target: header.block, args }));
        self.start(header.block);
        self.spend(id, header.carried.len());
        header
    }

    /// Lowers an iteration, up to the start of the latch. Gives `None` if no lane gets there.
    fn iteration(&mut self, target: Target, condition: Option<NodeId>, body: NodeId, assigned: List) -> Option<()> {
        self.targets.push(target);
        if let Some(condition) = condition {
            let inside = self.new_join(assigned, None);
            self.condition(condition, inside, target.exit);
            self.enter(inside);
        }
        self.block(body);
        self.targets.pop();
        self.fall_into(target.latch, None).map(drop)
    }

    fn back_edge(&mut self, header: &Header) -> Edge {
        let value = |&variable| match *self.slot(variable) {
            Slot::Value(value) => value,
            _ => unreachable!("a variable that has a value keeps one"),
        };
        Edge { target: header.block, args: header.carried.iter().map(value).collect() }
    }

    fn plain_loop(&mut self, id: NodeId, condition: Option<NodeId>, body: NodeId, assigned: List) -> Option<Value> {
        let (exit, latch) = (self.new_join(assigned, Some(id)), self.new_join(assigned, None));
        let header = self.open_loop(id, assigned, None);
        if self.iteration(Target { node: id, exit, latch }, condition, body, assigned).is_some() {
            let repeat = self.back_edge(&header);
            self.terminate(id, Terminator::Jump(repeat));
        }
        self.enter(exit)?
    }

    /// A guard, then a loop that tests at its end.
    fn for_loop(&mut self, id: NodeId, for_loop: &ForLoop) -> Option<Value> {
        let &ForLoop { binding, end, body, assigned, .. } = for_loop;
        let range = self.range(for_loop);
        let exit = self.new_join(assigned, None);
        if self.guard(end, range, exit).is_some() {
            let latch = self.new_join(assigned, None);
            let header = self.open_loop(id, assigned, Some((binding, range.start)));
            let counter = *self.out.function[header.block].params.last().expect("the counter is the last parameter");
            self.bind(binding, counter);
            if self.iteration(Target { node: id, exit, latch }, None, body, assigned).is_some() {
                let (next, goes_on) = self.at(end).advance(range, counter);
                *self.slot(binding) = Slot::Value(next);
                let repeat = self.back_edge(&header);
                self.branch_back(end, goes_on, repeat, exit);
            }
        }
        self.enter(exit)?
    }

    fn range(&mut self, for_loop: &ForLoop) -> Range {
        let scalar = Some(self.scalar_of(for_loop.binding)).filter(|&it| Scalars::INTEGER.contains(it));
        let (scalar, inclusive) = (scalar.unwrap_or(Scalar::U32), for_loop.inclusive);
        let ty = scalar.value_type();
        let (start, end) = (self.operand(for_loop.start, ty), self.operand(for_loop.end, ty));
        let step = match for_loop.step {
            Some(step) => self.operand(step, ty),
            None => self.constant(ty, 1),
        };
        Range { scalar, start, end, step, inclusive }
    }

    /// Goes to `exit` if the range is empty. Gives `None` if it always is.
    fn guard(&mut self, at: NodeId, range: Range, exit: JoinId) -> Option<()> {
        let (comparison, ty) = (range.below(), range.scalar.value_type());
        let enters = match [range.start, range.end].map(|bound| self.out.function.as_constant(bound)) {
            [Some(start), Some(end)] if eval::compare(comparison, ty, start, end) => return self.block.map(drop),
            [Some(_), Some(_)] => self.constant(Type::Bool, 0),
            _ => self.at(at).emit(Op::Compare(comparison), Type::Bool, &[range.start, range.end]),
        };
        let preheader = self.new_join(List::default(), None);
        self.branch(at, enters, preheader, exit);
        self.enter(preheader).map(drop)
    }

    /// The counter's next value, and whether that is in the range. The counter never wraps into the range again.
    fn advance(&mut self, range: Range, counter: Value) -> (Value, Value) {
        let (ty, is_unit) = (range.scalar.value_type(), self.out.function.as_constant(range.step) == Some(1));
        let mut binary = |op, left, right| self.emit(Op::Binary(op), ty, &[left, right]);
        let (next, comparison, operands) = if !range.inclusive && (is_unit || !range.scalar.is_signed()) {
            let next = binary(if is_unit { BinaryOp::Add } else { BinaryOp::UAddSat }, counter, range.step);
            (next, range.below(), [next, range.end])
        } else if is_unit {
            (
                binary(BinaryOp::Add, counter, range.step),
                Range { inclusive: false, ..range }.below(),
                [counter, range.end],
            )
        } else {
            // The distance to the end is exact as an unsigned number.
            let distance = binary(BinaryOp::Sub, range.end, counter);
            let comparison = if range.inclusive { Comparison::ULe } else { Comparison::ULt };
            (binary(BinaryOp::Add, counter, range.step), comparison, [range.step, distance])
        };
        (next, self.emit(Op::Compare(comparison), Type::Bool, &operands))
    }
}

impl Range {
    /// How a value in the range compares with its end.
    fn below(self) -> Comparison {
        match (self.scalar.is_signed(), self.inclusive) {
            (false, false) => Comparison::ULt,
            (false, true) => Comparison::ULe,
            (true, false) => Comparison::SLt,
            (true, true) => Comparison::SLe,
        }
    }
}
