//! The types of `match`, and whether its arms take every value.

use std::ops::RangeInclusive;

use gk_ssa::Scalar;
use gk_syntax::{Code, Diagnostic};

use super::evaluate::Stuck;
use super::expressions::BOOL;
use super::{Checker, Global, Inferred, Meaning};
use crate::types::{integer_bounds, integer_value};
use crate::{List, Node, NodeId, Scalars, Ty};

impl Checker<'_> {
    pub(super) fn match_expr(&mut self, scrutinee: NodeId, arms: List) -> Inferred {
        let matched = self.operand(scrutinee, Scalars::ANY_INTEGER.or(Scalars::BOOL), "`match`");
        let mut ty = Ty::Never;
        for &arm in &self.body[arms] {
            let Node::Arm { patterns, guard, body } = self.body[arm] else { continue };
            for &pattern in &self.body[patterns] {
                self.pattern(pattern, matched.map_or(Ty::Error, Ty::Scalar));
            }
            if let Some(guard) = guard {
                self.demand(guard, BOOL);
            }
            let found = self.infer(body);
            ty = self.merge(ty, body, found);
        }
        ty
    }

    fn pattern(&mut self, id: NodeId, matched: Inferred) {
        match self.body[id] {
            Node::Range { start, end, .. } => start.into_iter().chain(end).for_each(|it| self.pattern(it, matched)),
            Node::Binding(binding) => match self.environment.lookup(&self.body[binding.name]) {
                Some(Global::Const(constant)) => {
                    let found = constant.map_or(Ty::Error, |constant| self.name_constant(id, constant));
                    self.types[id] = if self.coerce(id, found, matched) { found } else { Ty::Error };
                }
                _ => self.types[id] = matched,
            },
            _ if self.demand(id, matched) => {}
            _ => self.types[id] = Ty::Error,
        }
    }

    /// The values that a pattern takes. Notes the bits of each constant in it, for lowering.
    pub(super) fn pattern_values(&mut self, id: NodeId, scalar: Scalar) -> Result<RangeInclusive<i128>, Stuck> {
        let (least, greatest) = integer_bounds(scalar);
        let body = self.body;
        let mut bound = |id| {
            let bits = self.evaluate(id)?;
            self.meanings[id] = Meaning::Bits(bits);
            Ok(integer_value(scalar, bits))
        };
        Ok(match body[id] {
            Node::Range { start, end, inclusive } => {
                let start = start.map(&mut bound).transpose()?.unwrap_or(least);
                start..=end.map(bound).transpose()?.map_or(greatest, |end| end - i128::from(!inclusive))
            }
            Node::Binding(_) => match self.meanings[id] {
                Meaning::Bits(bits) => integer_value(scalar, bits)..=integer_value(scalar, bits),
                _ => least..=greatest,
            },
            _ => bound(id).map(|value| value..=value)?,
        })
    }

    pub(super) fn check_coverage(&mut self, scrutinee: NodeId, arms: List) {
        let Ty::Scalar(scalar) = self.settled(scrutinee) else { return };
        if Scalars::ANY_FLOAT.contains(scalar) {
            return;
        }
        let (mut covered, mut is_sound) = (Vec::new(), true);
        for &arm in &self.body[arms] {
            let Node::Arm { patterns, guard, .. } = self.body[arm] else { continue };
            for &pattern in &self.body[patterns] {
                match self.pattern_values(pattern, scalar) {
                    Ok(values) if values.is_empty() => {
                        self.error(Diagnostic::new(Code::BadRange, pattern, "this range holds no value"));
                    }
                    Ok(values) => covered.extend(guard.is_none().then(|| values.into_inner())),
                    Err(stuck) => {
                        self.report_stuck(stuck);
                        is_sound = false;
                    }
                }
            }
        }
        covered.sort_unstable();
        let (least, greatest) = integer_bounds(scalar);
        let first_gap =
            covered.iter().fold(least, |next, &(start, end)| if start <= next { next.max(end + 1) } else { next });
        if is_sound && first_gap <= greatest {
            let value = if scalar == Scalar::Bool { (first_gap == 1).to_string() } else { first_gap.to_string() };
            let error = Diagnostic::new(Code::NotExhaustive, scrutinee, format!("no arm takes the value {value}"));
            self.error(error.with_help("end the `match` with `_ => ..`"));
        }
    }
}
