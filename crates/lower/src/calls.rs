//! Inlines calls to functions, and lowers calls to built-ins.

use gk_hir::builtins::{Builtin, Kind, Slot as Param};
use gk_hir::semantics::{Emit, bits_of};
use gk_hir::{List, Meaning, Node, NodeId, Operator, Ty, Typed};
use gk_ssa::{Args, AtomicOp, MemoryId, Op, Ordering, Scalar, Space, Strategy, Type, UnaryOp, Value};
use gk_syntax::{Code, Diagnostic};
use smallvec::SmallVec;

use crate::{Frame, Lowerer, Slot};

/// The arguments of a built-in.
struct Arguments {
    /// An atomic's index comes first.
    values: Args,
    memory: Option<MemoryId>,
    ordering: Ordering,
    strategy: Strategy,
}

impl<'a> Lowerer<'a> {
    pub(crate) fn call(&mut self, id: NodeId, callee: NodeId, args: List) -> Option<Value> {
        let (body, typed) = (self.frame.body, self.frame.typed);
        match typed.meanings[callee] {
            _ if typed.types[id] == Ty::Error => None,
            Meaning::Builtin(builtin) => self.builtin_call(id, builtin, &body[args]),
            Meaning::Function => self.inline(id, (self.functions)(body.name_of(callee)?)?, &body[args]),
            _ => None,
        }
    }

    fn inline(&mut self, id: NodeId, typed: &'a Typed, args: &[NodeId]) -> Option<Value> {
        let (body, caller) = (&*typed.body, self.frame);
        if self.callees.iter().any(|&open| std::ptr::eq(open, typed)) {
            return None;
        }
        let params = &body[body.params];
        let slots: SmallVec<_, 4> = params.iter().zip(args).map(|(&it, &arg)| self.argument(typed, it, arg)).collect();
        self.spend(id, body.nodes.len());
        self.block?;
        let exit = self.new_join(List::default(), Some(id));
        let call = self.origin_of(id);
        let first_origin = self.out.origins.add_call(&typed.body, call);
        self.frame = Frame { typed, body, first_origin, first_slot: self.slots.len(), exit };
        self.slots.resize(self.slots.len() + body.nodes.len(), Slot::Unset);
        self.callees.push(typed);
        for (&param, slot) in params.iter().zip(slots) {
            *self.slot(param) = match slot {
                Slot::Value(value) => Slot::Value(self.copy(param, Op::Copy, value)),
                other => other,
            };
        }
        let result = self.block(body.root);
        self.callees.pop();
        self.slots.truncate(self.frame.first_slot);
        self.frame = caller;
        let result = self.fall_into(exit, result)??;
        self.note_read(id, result);
        Some(if body.is_uniform(body.result) { self.copy(id, Op::RequireUniform, result) } else { result })
    }

    fn argument(&mut self, callee: &Typed, param: NodeId, arg: NodeId) -> Slot {
        let Ty::Scalar(scalar) = callee.types[param] else { return self.buffer(arg, callee.types[param]) };
        let value = self.operand(arg, scalar.value_type());
        let is_uniform = callee.body.binding(param).is_some_and(|param| callee.body.is_uniform(param.ty));
        Slot::Value(if is_uniform { self.copy(arg, Op::RequireUniform, value) } else { value })
    }

    fn builtin_call(&mut self, id: NodeId, builtin: &Builtin, args: &[NodeId]) -> Option<Value> {
        let scalar = match builtin.params.first() {
            Some((_, Param::T | Param::Place)) => {
                Some(self.scalar_of(self.place(*args.first()?))).filter(|&scalar| builtin.accepts.contains(scalar))?
            }
            _ => self.scalar_of(id),
        };
        let (arguments, ty) = (self.arguments(builtin, scalar, args)?, self.type_of(id).unwrap_or(Type::Void));
        self.at(id).apply(builtin.kind, scalar, ty, &arguments)
    }

    fn place(&self, arg: NodeId) -> NodeId {
        if let Node::Ref { operand, .. } = self.frame.body[arg] { operand } else { arg }
    }

    fn arguments(&mut self, builtin: &Builtin, t: Scalar, args: &[NodeId]) -> Option<Arguments> {
        let mut all =
            Arguments { values: Args::new(), memory: None, ordering: Ordering::Relaxed, strategy: Strategy::Auto };
        for (&arg, &(_, param)) in args.iter().zip(builtin.params) {
            match (param, self.frame.typed.meanings[arg]) {
                (_, Meaning::Ordering(ordering)) => all.ordering = ordering,
                (_, Meaning::Strategy(strategy)) => all.strategy = strategy,
                (Param::T, _) => all.values.push(self.operand(arg, t.value_type())),
                (Param::BitsOfT, _) => all.values.push(self.operand(arg, bits_of(t)?.value_type())),
                (Param::Fixed(scalar), _) => all.values.push(self.operand(arg, scalar.value_type())),
                (Param::Place, _) => {
                    let (memory, index) = self.atomic_element(self.place(arg), t)?;
                    all.memory = Some(memory);
                    all.values.push(index);
                }
                _ => return None,
            }
        }
        if builtin.kind == Kind::Instruction(Op::ReadLane) {
            all.values[1] = self.copy(args[1], Op::RequireUniform, all.values[1]);
        }
        Some(all)
    }

    fn atomic_element(&mut self, place: NodeId, scalar: Scalar) -> Option<(MemoryId, Value)> {
        let Node::Index { base, index } = self.frame.body[place] else { return None };
        let (memory, index) = self.element(base, index, scalar, true)?;
        let Space::Private { .. } = self.out.function[memory].space else { return Some((memory, index)) };
        if matches!(self.frame.typed.types[base], Ty::Buffer { .. }) {
            let error =
                Diagnostic::new(Code::Misplaced, self.origin_of(place), "an atomic cannot work on a private array");
            self.error(error.with_label(self.out.function[memory].origin, "it is given this one"));
        }
        None
    }

    fn apply(&mut self, kind: Kind, scalar: Scalar, ty: Type, arguments: &Arguments) -> Option<Value> {
        let Arguments { ref values, memory, ordering, strategy } = *arguments;
        let op = match kind {
            Kind::Vector(_) | Kind::Value(_) => return None,
            Kind::Math(function) => return self.math(function, scalar, values),
            Kind::Reduce(Operator::And) if scalar == Scalar::Bool => Op::All,
            Kind::Reduce(Operator::Or) if scalar == Scalar::Bool => Op::Any,
            Kind::Reduce(operator) => Op::Reduce(operator.binary(scalar)?, strategy),
            Kind::Scan(operator) => Op::Scan(operator.binary(scalar)?, strategy),
            Kind::AtomicUpdate(operator) => Op::Atomic(AtomicOp::Update(operator.binary(scalar)?), memory?, ordering),
            Kind::Atomic(op) => Op::Atomic(op, memory?, ordering),
            Kind::Fence => Op::Fence(ordering),
            Kind::Instruction(op) => op,
        };
        if ty != Type::Bool || matches!(op, Op::Any | Op::All | Op::AssumeUniform) {
            return Some(self.emit(op, ty, values));
        }
        // The other wave operations move whole registers.
        let mut values = values.clone();
        values[0] = self.emit(Op::Unary(UnaryOp::ZeroExtend), Type::I32, &values[..1]);
        let (wide, zero) = (self.emit(op, Type::I32, &values), self.constant(Type::I32, 0));
        self.operate(Operator::Ne, (Scalar::U32, wide), (Scalar::U32, zero))
    }
}
