//! Evaluates constant expressions.

use std::sync::Arc;

use gk_ssa::{Op, Scalar, Type, UnaryOp, eval};
use gk_syntax::{Code, Diagnostic};

use super::{Checker, Constant, Inferred, Meaning};
use crate::builtins::{Builtin, Kind, Math};
use crate::semantics::Emit;
use crate::types::{integer_bits, integer_bounds, integer_value};
use crate::{BindingKind, List, Literal, Node, NodeId, Scalars, Ty};

/// Why an expression has no value at compile time.
#[derive(Clone, Copy)]
pub(super) enum Stuck {
    /// It has an error that is reported elsewhere.
    Broken,
    NotConstant(NodeId),
    DivisionByZero(NodeId),
}

/// Computes on typed bits. `None` is the result of a division by zero.
struct Calculator;

impl Emit for Calculator {
    type Value = Option<(Type, u64)>;

    fn constant(&mut self, ty: Type, bits: u64) -> Self::Value {
        Some((ty, bits))
    }

    fn emit(&mut self, op: Op, ty: Type, args: &[Self::Value]) -> Self::Value {
        let (from, first) = args[0]?;
        let bits = match op {
            Op::Unary(op) => eval::unary(op, from, ty, first),
            Op::Binary(op) => eval::binary(op, ty, first, args[1]?.1)?,
            Op::Compare(comparison) => eval::compare(comparison, from, first, args[1]?.1).into(),
            Op::Fma => eval::fma(ty, first, args[1]?.1, args[2]?.1),
            _ => unreachable!("{op:?} is not arithmetic"),
        };
        Some((ty, bits))
    }
}

type Operand = (Scalar, Option<(Type, u64)>);

/// `None` if the type cannot hold it.
#[inline]
fn literal_bits(literal: Literal, scalar: Scalar) -> Option<u64> {
    match (literal, scalar) {
        (Literal::Integer { magnitude, negative, .. }, _) => {
            let value = if negative { -i128::from(magnitude) } else { magnitude.into() };
            let (least, greatest) = integer_bounds(scalar);
            (least..=greatest).contains(&value).then(|| integer_bits(scalar, value))
        }
        (Literal::Float { single, .. }, Scalar::F32) => f32::from_bits(single).is_finite().then_some(single.into()),
        (Literal::Float { double, .. }, Scalar::F64) => f64::from_bits(double).is_finite().then_some(double),
        (Literal::Float { double, .. }, _) => {
            let half = eval::unary(UnaryOp::FloatToHalf, Type::F64, Type::I32, double);
            let single = eval::unary(UnaryOp::HalfToFloat, Type::I32, Type::F32, half);
            eval::float(Type::F32, single).is_finite().then_some(half)
        }
    }
}

impl Checker<'_> {
    pub(super) fn finish_literal(&mut self, id: NodeId, literal: Literal, scalar: Scalar) {
        if let Some(bits) = literal_bits(literal, scalar) {
            self.meanings[id] = Meaning::Bits(bits);
            return;
        }
        let mut error = Diagnostic::new(Code::BadLiteral, id, format!("this number does not fit in `{scalar}`"));
        if Scalars::ANY_INTEGER.contains(scalar) {
            let (least, greatest) = integer_bounds(scalar);
            error = error.with_help(format!("`{scalar}` goes from {least} to {greatest}"));
        }
        self.error(error);
    }

    /// Checks and evaluates an expression that must be a constant of this type.
    pub(super) fn constant(&mut self, id: NodeId, expected: Inferred) -> Option<Constant> {
        let bits = self.evaluate_checked(|this| this.demand(id, expected), |this| this.evaluate_elements(id))?;
        let constant = Constant { ty: self.settled(id), bits };
        (expected != Ty::Error).then_some(constant)
    }

    /// Checks and evaluates a length or a size.
    pub(super) fn constant_integer(&mut self, id: NodeId) -> Option<i128> {
        let check = |this: &mut Self| this.operand(id, Scalars::ANY_INTEGER, "a size").is_some();
        self.evaluate_checked(check, |this| this.evaluate_integer(id))
    }

    fn evaluate_checked<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> bool,
        evaluate: impl FnOnce(&mut Self) -> Result<T, Stuck>,
    ) -> Option<T> {
        let (first_cast, errors) = (self.variables.bit_cast_count(), self.errors.len());
        if !check(self) || self.errors.len() > errors {
            return None;
        }
        self.variables.settle_bit_casts(first_cast);
        evaluate(self).map_err(|stuck| self.report_stuck(stuck)).ok()
    }

    pub(super) fn report_stuck(&mut self, stuck: Stuck) {
        let error = match stuck {
            Stuck::Broken => return,
            Stuck::DivisionByZero(id) => Diagnostic::new(Code::NotConstant, id, "this constant divides by zero"),
            Stuck::NotConstant(id) => Diagnostic::new(Code::NotConstant, id, "this is not known at compile time")
                .with_help("a constant is made of literals, other constants, operators and the arithmetic built-ins"),
        };
        self.error(error);
    }

    pub(super) fn evaluate_integer(&mut self, id: NodeId) -> Result<i128, Stuck> {
        Ok(integer_value(self.scalar_of(id)?, self.evaluate(id)?))
    }

    fn scalar_of(&mut self, id: NodeId) -> Result<Scalar, Stuck> {
        match self.settled(id) {
            Ty::Scalar(scalar) => Ok(scalar),
            Ty::Error => Err(Stuck::Broken),
            _ => Err(Stuck::NotConstant(id)),
        }
    }

    /// The bits of a scalar or of an array, as a [`Constant`] holds them.
    fn evaluate_elements(&mut self, id: NodeId) -> Result<Arc<[u64]>, Stuck> {
        match (self.body[id], self.meanings[id]) {
            (_, Meaning::Table(table)) => Ok(Arc::clone(&self.tables[table as usize].bits)),
            (Node::Array(elements), _) => self.body[elements].iter().map(|&element| self.evaluate(element)).collect(),
            (Node::Repeat { value, .. }, _) if self.types[id] != Ty::Error => Ok([self.evaluate(value)?].into()),
            _ => Ok([self.evaluate(id)?].into()),
        }
    }

    fn evaluate_operand(&mut self, id: NodeId) -> Result<Operand, Stuck> {
        let scalar = self.scalar_of(id)?;
        Ok((scalar, Some((scalar.value_type(), self.evaluate(id)?))))
    }

    pub(super) fn evaluate(&mut self, id: NodeId) -> Result<u64, Stuck> {
        let scalar = self.scalar_of(id)?;
        match (self.body[id], self.meanings[id]) {
            (_, Meaning::Bits(bits)) => Ok(bits),
            (Node::Literal(literal), _) => literal_bits(literal, scalar).ok_or(Stuck::Broken),
            (Node::Negate(_) | Node::Not(_) | Node::Cast { .. }, _) => self.evaluate_unary(id, scalar),
            (Node::Binary { .. }, _) => self.evaluate_chain(id),
            (Node::Logical { is_and, operands, .. }, _) => {
                for &operand in &self.body[operands] {
                    if (self.evaluate(operand)? != 0) != is_and {
                        return Ok((!is_and).into());
                    }
                }
                Ok(is_and.into())
            }
            (Node::Index { base, index }, _) => self.evaluate_element(id, base, index),
            (Node::Call { callee, args }, _) => match self.meanings[callee] {
                Meaning::Builtin(&Builtin { kind: Kind::Math(function), .. }) => self.evaluate_call(id, function, args),
                _ => Err(Stuck::NotConstant(id)),
            },
            (Node::Block { statements, tail: Some(tail) }, _) => self.evaluate_block(statements, tail),
            (Node::If { branches, otherwise: Some(otherwise), .. }, _) => {
                for &[condition, body] in self.body[branches].as_chunks().0 {
                    if self.evaluate(condition)? != 0 {
                        return self.evaluate(body);
                    }
                }
                self.evaluate(otherwise)
            }
            (Node::Match { scrutinee, arms, .. }, _) => self.evaluate_match(scrutinee, arms),
            (Node::Local(binding), _) => self.known_locals.get(&binding).copied().ok_or(Stuck::NotConstant(id)),
            _ => Err(Stuck::NotConstant(id)),
        }
    }

    fn evaluate_unary(&mut self, id: NodeId, scalar: Scalar) -> Result<u64, Stuck> {
        let (Node::Negate(operand) | Node::Not(operand) | Node::Cast { operand, .. }) = self.body[id] else {
            return Err(Stuck::Broken);
        };
        let (from, value) = self.evaluate_operand(operand)?;
        let result = match self.body[id] {
            Node::Negate(_) => Calculator.negate(from, value),
            Node::Not(_) => Calculator.not(from, value),
            _ => Calculator.cast(from, scalar, value),
        };
        outcome(id, result)
    }

    fn evaluate_chain(&mut self, id: NodeId) -> Result<u64, Stuck> {
        let (first, links) = self.body.chain(id);
        let (mut left, mut bits) = (self.evaluate_operand(first)?, 0);
        for (link, operator, right) in links {
            let (right, scalar) = (self.evaluate_operand(right)?, self.scalar_of(link)?);
            bits = outcome(link, Calculator.operate(operator, left, right))?;
            left = (scalar, Some((scalar.value_type(), bits)));
        }
        Ok(bits)
    }

    fn evaluate_element(&mut self, id: NodeId, base: NodeId, index: NodeId) -> Result<u64, Stuck> {
        let array = Constant { bits: self.evaluate_elements(base)?, ty: self.settled(base) };
        array.element(self.evaluate(index)?).ok_or(Stuck::NotConstant(id))
    }

    fn evaluate_call(&mut self, id: NodeId, function: Math, args: List) -> Result<u64, Stuck> {
        let args = &self.body[args];
        let values = args.iter().map(|&arg| Ok(self.evaluate_operand(arg)?.1)).collect::<Result<Vec<_>, _>>()?;
        let scalar = self.scalar_of(if function == Math::FromBits { id } else { args[0] })?;
        outcome(id, Calculator.math(function, scalar, &values))
    }

    fn evaluate_block(&mut self, statements: List, tail: NodeId) -> Result<u64, Stuck> {
        for &statement in &self.body[statements] {
            let Node::Let { binding, value: Some(value) } = self.body[statement] else {
                return Err(Stuck::NotConstant(statement));
            };
            if self.body.binding(binding).is_some_and(|binding| binding.kind != BindingKind::Const) {
                let bits = self.evaluate(value)?;
                self.known_locals.insert(binding, bits);
            }
        }
        self.evaluate(tail)
    }

    fn evaluate_match(&mut self, scrutinee: NodeId, arms: List) -> Result<u64, Stuck> {
        let (scalar, bits) = (self.scalar_of(scrutinee)?, self.evaluate(scrutinee)?);
        for &arm in &self.body[arms] {
            let Node::Arm { patterns, guard, body } = self.body[arm] else { continue };
            for &pattern in &self.body[patterns] {
                self.known_locals.insert(pattern, bits);
                if self.pattern_values(pattern, scalar)?.contains(&integer_value(scalar, bits))
                    && guard.map_or(Ok(1), |guard| self.evaluate(guard))? != 0
                {
                    return self.evaluate(body);
                }
            }
        }
        Err(Stuck::Broken)
    }
}

fn outcome(id: NodeId, result: Option<Option<(Type, u64)>>) -> Result<u64, Stuck> {
    Ok(result.ok_or(Stuck::Broken)?.ok_or(Stuck::DivisionByZero(id))?.1)
}
