//! The types of blocks, branches, loops and jumps.

use gk_syntax::{Code, Diagnostic};

use super::expressions::BOOL;
use super::{Checker, Inferred};
use crate::{ForLoop, List, Node, NodeId, Scalars, Ty};

impl Checker<'_> {
    pub(super) fn control(&mut self, id: NodeId) -> Inferred {
        match self.body[id] {
            Node::Block { statements, tail } => self.block(statements, tail),
            Node::Logical { operands, .. } => {
                self.body[operands].iter().for_each(|&operand| _ = self.demand(operand, BOOL));
                BOOL
            }
            Node::If { branches, otherwise, .. } => self.if_chain(branches, otherwise),
            Node::Match { scrutinee, arms, .. } => self.match_expr(scrutinee, arms),
            Node::Labelled { body, .. } => self.breakable(id, |this| {
                let found = this.infer(body);
                this.leave(id, body, found);
            }),
            Node::Loop { condition, body, .. } => self.breakable(id, |this| {
                if let Some(condition) = condition {
                    this.demand(condition, BOOL);
                    this.leave(id, id, Ty::Unit);
                }
                this.demand(body, Ty::Unit);
            }),
            Node::For(for_loop) => self.for_loop(id, for_loop),
            Node::Break { target, value } => {
                let found = value.map_or(Ty::Unit, |value| self.infer(value));
                self.leave(target, value.unwrap_or(id), found);
                Ty::Never
            }
            Node::Continue { .. } => Ty::Never,
            Node::Return(value) => {
                let found = value.map_or(Ty::Unit, |value| self.infer(value));
                self.coerce(value.unwrap_or(id), found, self.result);
                Ty::Never
            }
            _ => Ty::Error,
        }
    }

    fn block(&mut self, statements: List, tail: Option<NodeId>) -> Inferred {
        let mut ty = Ty::Unit;
        for &statement in &self.body[statements] {
            let found = match self.body[statement] {
                // What could not be read may have been a `return`.
                Node::Missing => Ty::Never,
                Node::BlockStatement(inner) => {
                    let found = self.infer(inner);
                    self.coerce(inner, found, Ty::Unit);
                    found
                }
                _ => self.infer(statement),
            };
            if found == Ty::Never {
                ty = Ty::Never;
            }
        }
        tail.map_or(ty, |tail| self.infer(tail))
    }

    /// Adds one more way for a control structure to give its value, to the type of the ways so far.
    pub(super) fn merge(&mut self, so_far: Inferred, id: NodeId, found: Inferred) -> Inferred {
        match (so_far, found) {
            (Ty::Error, _) | (_, Ty::Error) => Ty::Error,
            (_, Ty::Buffer { .. } | Ty::Array { .. }) => {
                let error = Diagnostic::new(Code::Misplaced, id, "a branch or a loop can only give a scalar");
                self.error(error.with_help("choose between elements, not between whole buffers or arrays"))
            }
            (Ty::Never, _) => found,
            _ if self.coerce(id, found, so_far) => so_far,
            _ => Ty::Error,
        }
    }

    fn if_chain(&mut self, branches: List, otherwise: Option<NodeId>) -> Inferred {
        let mut ty = if otherwise.is_some() { Ty::Never } else { Ty::Unit };
        for &[condition, body] in self.body[branches].as_chunks().0 {
            self.demand(condition, BOOL);
            let found = self.infer(body);
            if let (None, Ty::Scalar(_), Ty::Unit) = (otherwise, found, ty) {
                let error = Diagnostic::new(Code::TypeMismatch, body, "this `if` gives a value, but has no `else`");
                ty = self.error(error.with_help("add an `else`, or drop the value with `;`"));
            }
            ty = self.merge(ty, body, found);
        }
        otherwise.map_or(ty, |otherwise| {
            let found = self.infer(otherwise);
            self.merge(ty, otherwise, found)
        })
    }

    /// Gives the type of the `break`s that `check` meets.
    #[inline]
    fn breakable(&mut self, id: NodeId, check: impl FnOnce(&mut Self)) -> Inferred {
        self.breaks.push((id, Ty::Never));
        check(self);
        self.breaks.pop().map_or(Ty::Error, |(_, ty)| ty)
    }

    fn leave(&mut self, target: NodeId, value: NodeId, found: Inferred) {
        if let Some(index) = self.breaks.iter().rposition(|&(id, _)| id == target) {
            self.breaks[index].1 = self.merge(self.breaks[index].1, value, found);
        }
    }

    fn for_loop(&mut self, id: NodeId, for_loop: ForLoop) -> Inferred {
        let mut ty = self.operand(for_loop.start, Scalars::INTEGER, "a range").map_or(Ty::Error, Ty::Scalar);
        for bound in [for_loop.end].into_iter().chain(for_loop.step) {
            let found = self.infer(bound);
            let fits = ty != Ty::Error && self.require(bound, found, Scalars::INTEGER, "a range").is_some();
            if !(fits && self.coerce(bound, found, ty)) {
                ty = Ty::Error;
            }
        }
        self.types[for_loop.binding] = ty;
        self.breakable(id, |this| _ = this.demand(for_loop.body, Ty::Unit));
        Ty::Unit
    }

    pub(super) fn check_step(&mut self, step: Option<NodeId>) {
        if let Some(step) = step
            && let Ok(value @ ..=0) = self.evaluate_integer(step)
        {
            let error = Diagnostic::new(Code::BadRange, step, format!("a step must be positive, and this is {value}"));
            self.error(error.with_help("to count down, use `while`, or subtract the counter from the end"));
        }
    }
}
