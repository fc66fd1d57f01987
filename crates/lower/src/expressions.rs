//! Lowers operators, variables and assignments.

use gk_hir::builtins::{Builtin, Kind, Vector};
use gk_hir::semantics::Emit;
use gk_hir::{BindingKind, Meaning, Name, Node, NodeId, Operator, Ty};
use gk_ssa::{Axis, BinaryOp, Op, Scalar, Type, Value};
use gk_syntax::{Code, Diagnostic};

use crate::{Lowerer, Read, Slot};

impl Lowerer<'_> {
    /// `None` if the node gives no scalar, has an error, or is unreachable.
    pub(crate) fn expr(&mut self, id: NodeId) -> Option<Value> {
        match self.frame.typed.meanings[id] {
            Meaning::Bits(bits) => return Some(self.constant(self.type_of(id)?, bits)),
            Meaning::Builtin(&Builtin { kind: Kind::Value(builtin), .. }) => {
                return Some(self.at(id).emit(Op::Builtin(builtin), Type::I32, &[]));
            }
            _ => {}
        }
        self.nested(id, |this| match this.frame.body[id] {
            Node::Local(binding) => this.read(id, binding),
            Node::Field { base, name } => this.field(id, base, name),
            Node::Index { base, index } => this.load(id, base, index),
            Node::Call { callee, args } => this.call(id, callee, args),
            Node::Negate(operand) | Node::Not(operand) | Node::Cast { operand, .. } => this.unary(id, operand),
            Node::Binary { .. } => this.chain(id),
            Node::Assign { operator, place, value } => this.assignment(id, operator, place, value),
            Node::Array(_) | Node::Repeat { .. } | Node::Ref { .. } => this.memory(id).and(None),
            _ => this.control(id),
        })
    }

    /// A value of this type, whatever was there.
    #[inline]
    pub(crate) fn conform(&mut self, value: Option<Value>, ty: Type) -> Value {
        value.filter(|&value| self.out.function[value].ty == ty).unwrap_or_else(|| self.out.function.undef(ty))
    }

    #[inline]
    pub(crate) fn operand(&mut self, id: NodeId, ty: Type) -> Value {
        let value = self.expr(id);
        self.conform(value, ty)
    }

    #[inline]
    pub(crate) fn typed_operand(&mut self, id: NodeId) -> (Scalar, Value) {
        let scalar = self.scalar_of(id);
        (scalar, self.operand(id, scalar.value_type()))
    }

    fn read(&mut self, id: NodeId, binding: NodeId) -> Option<Value> {
        let slot = *self.slot(binding);
        match slot {
            Slot::Value(value) => {
                self.note_read(id, value);
                return Some(if self.may_lose_uniformity(binding) {
                    self.copy(id, Op::RequireUniform, value)
                } else {
                    value
                });
            }
            Slot::Unset if self.type_of(id).is_some() => self.report_unset(id, binding),
            Slot::Unset | Slot::Memory(_) => {}
        }
        None
    }

    /// A `uniform` variable may be given uniform values on paths that diverge.
    #[inline]
    fn may_lose_uniformity(&self, binding: NodeId) -> bool {
        let body = self.frame.body;
        body.binding(binding).is_some_and(|it| it.kind != BindingKind::Immutable && body.is_uniform(it.ty))
    }

    #[inline]
    pub(crate) fn note_read(&mut self, id: NodeId, value: Value) {
        if let Some(block) = self.block {
            self.out.reads.push(Read { origin: self.origin_of(id), value, block });
        }
    }

    #[cold]
    fn report_unset(&mut self, id: NodeId, binding: NodeId) {
        let message = format!("`{}` may have no value yet", self.name_of(id));
        let error = Diagnostic::new(Code::Uninitialized, self.origin_of(id), message);
        self.error(error.with_label(self.origin_of(binding), "declared here without one"));
    }

    fn field(&mut self, id: NodeId, base: NodeId, name: Name) -> Option<Value> {
        use gk_ssa::Builtin::{GroupCount, GroupId, LocalId};
        let Meaning::Builtin(&Builtin { kind: Kind::Vector(vector), .. }) = self.frame.typed.meanings[base] else {
            return None;
        };
        let axis = Axis::from_name(&self.frame.body[name])?;
        let size = u64::from(self.out.function.group_size?[axis as usize]);
        let read = |this: &mut Self, builtin| this.at(id).emit(Op::Builtin(builtin), Type::I32, &[]);
        let threads_in = |this: &mut Self, groups| {
            let args = [read(this, groups), this.constant(Type::I32, size)];
            this.emit(Op::Binary(BinaryOp::Mul), Type::I32, &args)
        };
        Some(match vector {
            Vector::LocalId => read(self, LocalId(axis)),
            Vector::GroupId => read(self, GroupId(axis)),
            Vector::GroupCount => read(self, GroupCount(axis)),
            Vector::GroupSize => self.constant(Type::I32, size),
            Vector::GridSize => threads_in(self, GroupCount(axis)),
            Vector::GlobalId => {
                let args = [threads_in(self, GroupId(axis)), read(self, LocalId(axis))];
                self.emit(Op::Binary(BinaryOp::Add), Type::I32, &args)
            }
        })
    }

    fn unary(&mut self, id: NodeId, operand: NodeId) -> Option<Value> {
        let ((from, value), to) = (self.typed_operand(operand), self.frame.typed.types[id].scalar()?);
        match self.at(id).frame.body[id] {
            Node::Negate(_) => self.negate(from, value),
            Node::Not(_) => self.not(from, value),
            _ => self.cast(from, to, value),
        }
    }

    fn chain(&mut self, id: NodeId) -> Option<Value> {
        let (first, links) = self.frame.body.chain(id);
        let mut left = self.typed_operand(first);
        for (link, operator, right) in links {
            let (right, scalar) = (self.typed_operand(right), self.scalar_of(link));
            let value = self.at(link).operate(operator, left, right);
            left = (scalar, self.conform(value, scalar.value_type()));
        }
        Some(left.1)
    }

    pub(crate) fn copy(&mut self, at: NodeId, op: Op, value: Value) -> Value {
        let ty = self.out.function[value].ty;
        self.at(at).emit(op, ty, &[value])
    }

    /// Gives a variable a value, through a copy that carries its name. `id` declares the variable or refers to it.
    pub(crate) fn bind(&mut self, id: NodeId, value: Value) {
        let body = self.frame.body;
        let is_uniform = body.binding(id).is_some_and(|binding| body.is_uniform(binding.ty));
        let ty = self.scalar_of(id).value_type();
        let value = self.conform(Some(value), ty);
        let copy = self.copy(id, if is_uniform { Op::RequireUniform } else { Op::Copy }, value);
        *self.slot(if let Node::Local(binding) = body[id] { binding } else { id }) = Slot::Value(copy);
    }

    pub(crate) fn declaration(&mut self, binding: NodeId, value: Option<NodeId>) {
        let kind = self.frame.body.binding(binding).map(|binding| binding.kind);
        *self.slot(binding) = Slot::Unset;
        match (self.frame.typed.types[binding], value) {
            _ if kind == Some(BindingKind::Const) => {}
            (Ty::Array { .. }, _) => _ = self.declare_array(binding, value),
            (ty @ Ty::Buffer { .. }, Some(value)) => *self.slot(binding) = self.buffer(value, ty),
            (Ty::Scalar(scalar), Some(value)) => {
                let value = self.operand(value, scalar.value_type());
                self.bind(binding, value);
            }
            (_, Some(value)) => _ = self.expr(value),
            (_, None) => {}
        }
    }

    /// As in Rust, the value is computed before the place.
    fn assignment(&mut self, id: NodeId, operator: Option<Operator>, place: NodeId, value: NodeId) -> Option<Value> {
        let Ty::Scalar(scalar) = self.frame.typed.types[place] else {
            let memory = self.memory(place)?;
            return self.fill(memory, value).and(None);
        };
        let right = self.typed_operand(value);
        let combine = |this: &mut Self, old: Option<Value>| {
            let new = match operator.zip(old) {
                Some((operator, old)) => this.at(id).operate(operator, (scalar, old), right),
                None => Some(right.1),
            };
            this.conform(new, scalar.value_type())
        };
        match self.frame.body[place] {
            Node::Local(binding) => {
                let old = operator.map(|_| self.operand(place, scalar.value_type()));
                let new = combine(self, old);
                self.check_first_assignment(place, binding);
                self.bind(place, new);
            }
            Node::Index { base, index } => {
                let (memory, index) = self.element(base, index, scalar, true)?;
                let old = operator.map(|_| self.at(place).emit(Op::Load(memory), scalar.value_type(), &[index]));
                let new = combine(self, old);
                self.at(place).emit(Op::Store(memory), Type::Void, &[index, new]);
            }
            _ => {}
        }
        None
    }

    fn check_first_assignment(&mut self, place: NodeId, binding: NodeId) {
        let is_deferred = self.frame.body.binding(binding).is_some_and(|it| it.kind == BindingKind::Deferred);
        if is_deferred && self.block.is_some() && *self.slot(binding) != Slot::Unset {
            let message = format!("`{}` has a value already, and is not mutable", self.name_of(place));
            self.error(
                Diagnostic::new(Code::NotWritable, self.origin_of(place), message).with_help("declare it with `mut`"),
            );
        }
    }
}
