//! The types of operators, places, arrays and declarations.

use gk_ssa::{Axis, Scalar};
use gk_syntax::{Code, Diagnostic};

use super::unify::Term;
use super::{Checker, Inferred, Meaning};
use crate::builtins::{Kind, Vector};
use crate::semantics::castable_to;
use crate::{BindingKind, List, Literal, Name, Node, NodeId, Operator, Scalars, Ty};

pub(super) const BOOL: Inferred = Ty::Scalar(Term::Known(Scalar::Bool));
pub(super) const U32: Inferred = Ty::Scalar(Term::Known(Scalar::U32));

impl Checker<'_> {
    pub(super) fn infer(&mut self, id: NodeId) -> Inferred {
        let ty = match self.body[id] {
            Node::Literal(literal) => self.literal(literal),
            Node::Bits(scalar, bits) => {
                self.meanings[id] = Meaning::Bits(bits);
                Ty::Scalar(Term::Known(scalar))
            }
            Node::Local(binding) => {
                self.meanings[id] = self.meanings[binding];
                self.types[binding]
            }
            Node::Global(name) => self.global_value(id, name),
            Node::Field { base, name } => self.field(id, base, name),
            Node::Index { base, index } => self.index(base, index),
            Node::Call { callee, args } => self.call(id, callee, args),
            Node::Negate(operand) => {
                self.prefix(operand, Scalars::SIGNED.and(Scalars::INTEGER).or(Scalars::FLOAT), "`-`")
            }
            Node::Not(operand) => self.prefix(operand, Scalars::BITWISE, "`!`"),
            Node::Ref { operand, mutable } => self.reference(id, operand, mutable),
            Node::Cast { operand, ty } => self.cast(id, operand, ty),
            Node::Binary { .. } => self.chain(id),
            Node::Assign { operator, place, value } => self.assignment(operator, place, value),
            Node::Array(elements) => self.array(id, elements),
            Node::Repeat { value, length } => self.repeat(value, length),
            Node::Let { binding, value } => self.declaration(binding, value),
            _ => self.control(id),
        };
        self.types[id] = ty;
        ty
    }

    #[inline]
    pub(super) fn operand(&mut self, id: NodeId, allowed: Scalars, user: &str) -> Option<Term> {
        let found = self.infer(id);
        self.require(id, found, allowed, user)
    }

    fn literal(&mut self, literal: Literal) -> Inferred {
        let candidates = match literal {
            Literal::Integer { suffix: Some(scalar), .. } | Literal::Float { suffix: Some(scalar), .. } => {
                return Ty::Scalar(Term::Known(scalar));
            }
            Literal::Integer { negative: true, .. } => Scalars::SIGNED,
            Literal::Integer { .. } => Scalars::ANY_INTEGER,
            Literal::Float { .. } => Scalars::ANY_FLOAT,
        };
        Ty::Scalar(self.variables.fresh(candidates))
    }

    fn prefix(&mut self, operand: NodeId, allowed: Scalars, symbol: &str) -> Inferred {
        self.operand(operand, allowed, symbol).map_or(Ty::Error, Ty::Scalar)
    }

    fn field(&mut self, id: NodeId, base: NodeId, name: Name) -> Inferred {
        let name = &self.body[name];
        let builtin = self.builtin(base).filter(|builtin| matches!(builtin.kind, Kind::Vector(_)));
        let error = match builtin {
            Some(builtin) => {
                self.meanings[base] = Meaning::Builtin(builtin);
                if let Some(axis) = Axis::from_name(name) {
                    if let (Kind::Vector(Vector::GroupSize), Some(shape)) = (builtin.kind, self.group_size) {
                        self.meanings[id] = Meaning::Bits(shape[axis as usize].into());
                    }
                    return U32;
                }
                format!("`{}` has `.x`, `.y` and `.z`, but no `.{name}`", builtin.name)
            }
            None => match self.infer(base) {
                Ty::Error => return Ty::Error,
                ty => format!("{} has no field `{name}`", self.describe(ty)),
            },
        };
        if name.is_empty() { Ty::Error } else { self.error(Diagnostic::new(Code::UnknownName, id, error)) }
    }

    fn index(&mut self, base: NodeId, index: NodeId) -> Inferred {
        let memory = self.infer(base);
        self.operand(index, Scalars::ANY_INTEGER, "an index");
        match memory {
            Ty::Buffer { element, .. } | Ty::Array { element, .. } => Ty::Scalar(element),
            Ty::Error => Ty::Error,
            Ty::Scalar(_) | Ty::Unit | Ty::Never => {
                let message = format!("only a buffer or an array has elements, and this is {}", self.describe(memory));
                self.error(Diagnostic::new(Code::BadOperand, base, message))
            }
        }
    }

    fn reference(&mut self, id: NodeId, operand: NodeId, mutable: bool) -> Inferred {
        match self.infer(operand) {
            Ty::Buffer { element, .. } | Ty::Array { element, .. } => {
                if mutable {
                    self.check_writable(operand);
                }
                Ty::Buffer { element, mutable }
            }
            Ty::Error => Ty::Error,
            Ty::Scalar(_) | Ty::Unit | Ty::Never => {
                let message = "`&` takes a whole buffer or array, or the element of an atomic";
                self.error(Diagnostic::new(Code::Misplaced, id, message).with_help("pass the buffer and an index"))
            }
        }
    }

    fn cast(&mut self, id: NodeId, operand: NodeId, ty: NodeId) -> Inferred {
        let from = self.operand(operand, Scalars::ALL, "`as`");
        let target = self.written_type(Some(ty)).unwrap_or(Ty::Error);
        let (Some(from), Ty::Scalar(Term::Known(to))) = (from, target) else { return target };
        if matches!(self.body[operand], Node::Literal(_)) && to.size() == 8 {
            // The literal need not fit 32 bits first.
            self.variables.unify(from, Term::Known(to));
        }
        if !self.variables.narrow(from, castable_to(to)) {
            let message = format!("`as` cannot convert {} to `{to}`", self.describe(Ty::Scalar(from)));
            let help = if to == Scalar::Bool { "compare it with zero: `x != 0`" } else { "go by way of `as u32`" };
            self.error(Diagnostic::new(Code::BadOperand, id, message).with_help(help));
        }
        target
    }

    fn chain(&mut self, id: NodeId) -> Inferred {
        let (mut left, links) = self.body.chain(id);
        let mut ty = self.infer(left);
        for (link, operator, right) in links {
            let found = self.infer(right);
            ty = self.operation(operator, (left, ty), (right, found));
            (self.types[link], left) = (ty, link);
        }
        ty
    }

    fn operation(&mut self, operator: Operator, left: (NodeId, Inferred), right: (NodeId, Inferred)) -> Inferred {
        let user = if operator.is_comparison() { "a comparison" } else { "this operator" };
        let term = self.require(left.0, left.1, operator.accepts(), user);
        let fits = match term {
            _ if operator.is_shift() => self.require(right.0, right.1, Scalars::ANY_INTEGER, "a shift").is_some(),
            Some(term) => {
                self.require(right.0, right.1, operator.accepts(), user).is_some()
                    && self.coerce(right.0, right.1, Ty::Scalar(term))
            }
            None => false,
        };
        if operator.is_comparison() { BOOL } else { term.filter(|_| fits).map_or(Ty::Error, Ty::Scalar) }
    }

    fn assignment(&mut self, operator: Option<Operator>, place: NodeId, value: NodeId) -> Inferred {
        let (ty, found) = (self.infer(place), self.infer(value));
        let not_writable = |message| Diagnostic::new(Code::NotWritable, place, message);
        match (self.body[place], self.body.binding(place).map(|binding| binding.kind), ty) {
            (_, _, Ty::Error) => {}
            (Node::Index { base, .. }, ..) => self.check_writable(base),
            (_, _, Ty::Buffer { .. }) | (_, Some(BindingKind::Shared), _) => {
                self.error(not_writable("this cannot be assigned as a whole").with_help("assign its elements"));
                return Ty::Unit;
            }
            (Node::Local(_), Some(BindingKind::Deferred), _) if operator.is_none() => {}
            (Node::Local(_), ..) => self.check_writable(place),
            _ => _ = self.error(not_writable("only a variable or an element can be assigned")),
        }
        match operator {
            Some(operator) => _ = self.operation(operator, (place, ty), (value, found)),
            None => _ = self.coerce(value, found, ty) && self.check_array_source(value),
        }
        Ty::Unit
    }

    /// Checks that a variable may be assigned, or that the elements of a buffer or array may be.
    pub(super) fn check_writable(&mut self, id: NodeId) {
        let name = self.body.name_of(id).map_or("this".into(), std::borrow::Cow::from);
        let (what, help) = match (self.types[id], self.body.binding(id).map(|binding| binding.kind)) {
            (Ty::Buffer { mutable: true, .. } | Ty::Error, _) => return,
            (Ty::Buffer { .. }, _) => ("a read-only buffer", "make its type `&mut [T]`"),
            (_, Some(BindingKind::Mutable | BindingKind::Shared)) => return,
            (_, Some(BindingKind::Immutable | BindingKind::Deferred)) => ("not mutable", "declare it with `mut`"),
            _ => ("not a variable", "copy it first, with `let mut`"),
        };
        let mut error = Diagnostic::new(Code::NotWritable, id, format!("cannot write to `{name}`, which is {what}"));
        if let Node::Local(binding) = self.body[id] {
            error = error.with_label(binding, "declared here");
        }
        self.error(error.with_help(help));
    }

    /// Shared memory is too large to copy by accident.
    fn check_array_source(&mut self, value: NodeId) -> bool {
        let is_shared = self.is_shared(value);
        if is_shared {
            let error = Diagnostic::new(Code::Misplaced, value, "a shared array cannot be copied as a whole");
            self.error(error.with_help("to give it another name, write `&mut` before it"));
        }
        !is_shared
    }

    fn array(&mut self, id: NodeId, elements: List) -> Inferred {
        let elements = &self.body[elements];
        if elements.is_empty() {
            return self.error(Diagnostic::new(Code::BadArrayLength, id, "an array cannot have 0 elements"));
        }
        let element = self.variables.fresh(Scalars::ALL);
        let mut fits = true;
        for &value in elements {
            fits &= self
                .operand(value, Scalars::ALL, "an array")
                .is_some_and(|term| self.coerce(value, Ty::Scalar(term), Ty::Scalar(element)));
        }
        if fits { Ty::Array { element, length: elements.len() as u32 } } else { Ty::Error }
    }

    fn repeat(&mut self, value: NodeId, length: NodeId) -> Inferred {
        self.operand(value, Scalars::ALL, "an array").map_or(Ty::Error, |element| self.array_type(element, length))
    }

    fn declaration(&mut self, id: NodeId, value: Option<NodeId>) -> Inferred {
        let binding = self.body.binding(id);
        let written = self.written_type(binding.and_then(|binding| binding.ty));
        let ty = match (written, value) {
            (Some(ty), Some(value)) if binding.is_some_and(|binding| binding.kind == BindingKind::Const) => {
                self.constant(value, ty).map_or(Ty::Error, |constant| self.name_constant(id, &constant))
            }
            (_, Some(value)) => self.initializer(id, written, value),
            (Some(Ty::Buffer { .. }), None) => {
                self.error(Diagnostic::new(Code::Uninitialized, id, "a buffer needs its value where it is declared"))
            }
            (_, None) => written.unwrap_or_else(|| Ty::Scalar(self.variables.fresh(Scalars::ALL))),
        };
        self.types[id] = ty;
        if value.is_some_and(|value| self.types[value] == Ty::Never) { Ty::Never } else { Ty::Unit }
    }

    fn initializer(&mut self, binding: NodeId, written: Option<Inferred>, value: NodeId) -> Inferred {
        let found = self.infer(value);
        match written {
            _ if !self.check_array_source(value) => Ty::Error,
            Some(written) => {
                self.coerce(value, found, written);
                written
            }
            None if found == Ty::Unit && self.body.name_of(binding) != Some("_") => {
                self.error(Diagnostic::new(Code::TypeMismatch, value, "this gives no value to name"))
            }
            None => found,
        }
    }
}
