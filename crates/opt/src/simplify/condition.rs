//! Rules for comparisons, selects and operations on `bool`.

use gk_ssa::Comparison::{self, *};
use gk_ssa::{BinaryOp, Range, Type, UnaryOp, Value, eval};

use super::{Expr, Simplifier};

impl Simplifier<'_> {
    /// The condition's value, if it is constant or a branch on it leads here.
    pub(super) fn known_truth(&self, condition: Value) -> Option<bool> {
        if let Some(bits) = self.as_constant(condition) {
            return Some(bits != 0);
        }
        let tester = self.places[condition].tested_in?;
        let leads_here = |target| {
            let is_only_way_in = matches!(self.cfg.forward_incoming(target), [only] if only.from == tester);
            is_only_way_in && self.cfg.dominates(target, self.block)
        };
        let taken = self.function[tester].terminator.edges().iter().position(|edge| leads_here(edge.target))?;
        Some(taken == 0)
    }

    pub(super) fn fold_compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Option<Value> {
        let (ty, constant) = (self.ty(a), self.as_constant(b));
        if let (Some(a), Some(b)) = (self.as_constant(a), constant) {
            return Some(self.boolean(eval::compare(comparison, ty, a, b)));
        }
        if ty.is_float() {
            return None;
        }
        if a == b {
            return Some(self.boolean(eval::compare(comparison, ty, 0, 0)));
        }
        if ty == Type::Bool {
            return constant.map(|truth| if (truth != 0) == (comparison == Eq) { a } else { self.not(a) });
        }
        let (left, right) = (self.range_here(a), self.range_here(b));
        match as_unsigned(comparison) {
            Some(unsigned) if left.is_non_negative(ty) && right.is_non_negative(ty) => {
                return Some(self.compare(unsigned, a, b));
            }
            Some(_) => {}
            None => {
                if let Some(truth) = decide(comparison, left, right) {
                    return Some(self.boolean(truth));
                }
                if ty == Type::I64 && self.ranges.of(a).max.max(self.ranges.of(b).max) <= Type::I32.mask() {
                    let (a, b) = (self.low_half(a), self.low_half(b));
                    return Some(self.compare(comparison, a, b));
                }
            }
        }
        self.fold_compare_constant(comparison, a, constant?)
    }

    fn fold_compare_constant(&mut self, comparison: Comparison, a: Value, constant: u64) -> Option<Value> {
        let ty = self.ty(a);
        match (comparison, constant) {
            (UGt, 0) | (UGe, 1) => return Some(self.compare_constant(Ne, a, 0)),
            (ULe, 0) | (ULt, 1) => return Some(self.compare_constant(Eq, a, 0)),
            _ => {}
        }
        let (condition, if_true, if_false) = match self.definition(a)? {
            Expr::Binary(BinaryOp::Xor, x, y) if matches!(comparison, Eq | Ne) && constant == 0 => {
                return Some(self.compare(comparison, x, y));
            }
            Expr::Unary(UnaryOp::ZeroExtend, _, x) if self.ty(x) == Type::Bool => (x, 1, 0),
            Expr::Select(condition, x, y) => (condition, self.as_constant(x)?, self.as_constant(y)?),
            _ => return None,
        };
        let [if_true, if_false] = [if_true, if_false].map(|x| self.boolean(eval::compare(comparison, ty, x, constant)));
        Some(self.select(condition, if_true, if_false))
    }

    pub(super) fn fold_select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(truth) = self.known_truth(condition).or((a == b).then_some(true)) {
            return Some(if truth { a } else { b });
        }
        let ty = self.ty(a);
        match (self.definition(condition), self.definition(a), self.definition(b)) {
            (Some(Expr::Unary(UnaryOp::Not, _, opposite)), ..) => return Some(self.select(opposite, b, a)),
            (_, Some(Expr::Select(same, a, _)), _) if same == condition => return Some(self.select(condition, a, b)),
            (_, _, Some(Expr::Select(same, _, b))) if same == condition => return Some(self.select(condition, a, b)),
            // What a chain of `else if` leaves.
            (Some(Expr::Binary(BinaryOp::And, x, y)), _, Some(Expr::Select(outer, middle, b)))
                if outer == x || outer == y =>
            {
                let inner = self.select(if outer == x { y } else { x }, a, middle);
                return Some(self.select(outer, inner, b));
            }
            (Some(Expr::Compare(comparison, x, y)), ..) if ty.is_int() && (x, y) == (a, b) => {
                return Some(self.choose(comparison, a, b));
            }
            (Some(Expr::Compare(comparison, x, y)), ..) if ty.is_int() && (y, x) == (a, b) => {
                return Some(self.choose(comparison.swapped(), a, b));
            }
            _ => {}
        }
        let constant_for = |value, truth: u64| if value == condition { Some(truth) } else { self.as_constant(value) };
        let (op, is_negated, other) = match (ty, constant_for(a, 1), constant_for(b, 0)) {
            (Type::Bool, Some(1), _) => (BinaryOp::Or, false, b),
            (Type::Bool, _, Some(0)) => (BinaryOp::And, false, a),
            (Type::Bool, Some(_), _) => (BinaryOp::And, true, b),
            (Type::Bool, _, Some(_)) => (BinaryOp::Or, true, a),
            (Type::I32 | Type::I64, Some(1), Some(0)) => return Some(self.unary(UnaryOp::ZeroExtend, ty, condition)),
            (Type::I32 | Type::I64, Some(0), Some(1)) => {
                let opposite = self.not(condition);
                return Some(self.unary(UnaryOp::ZeroExtend, ty, opposite));
            }
            (Type::I32, ..) => {
                return self.reduce_once(condition, a, b).or_else(|| self.count_condition(condition, a, b));
            }
            _ => return None,
        };
        let condition = if is_negated { self.not(condition) } else { condition };
        Some(self.binary(op, condition, other))
    }

    /// `if x >= m { x - m } else { x }` is their minimum, since a difference that wraps is greater than `x`.
    fn reduce_once(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let Expr::Compare(comparison, left, right) = self.definition(condition)? else { return None };
        let (difference, x, modulus) = match comparison {
            UGe => (a, left, right),
            ULe => (a, right, left),
            ULt => (b, left, right),
            UGt => (b, right, left),
            _ => return None,
        };
        let subtracts = match self.definition(difference)? {
            Expr::Binary(BinaryOp::Sub, from, amount) => (from, amount) == (x, modulus),
            Expr::Binary(BinaryOp::Add, from, amount) => {
                from == x && (self.as_constant(amount)? + self.as_constant(modulus)?) as u32 == 0
            }
            _ => false,
        };
        (subtracts && (x == a || x == b)).then(|| self.binary(BinaryOp::UMin, x, difference))
    }

    /// `if condition { x + 1 } else { x }` and the like, as arithmetic on the condition.
    fn count_condition(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let step = |stepped, x| match self.with_constant(stepped)? {
            (BinaryOp::Add, base, 1) if base == x => Some((BinaryOp::Add, x)),
            (BinaryOp::Add, base, 0xffff_ffff) if base == x => Some((BinaryOp::Sub, x)),
            _ => None,
        };
        let (op, x) = step(a, b).or_else(|| step(b, a))?;
        let condition = if x == a { self.not(condition) } else { condition };
        let flag = self.unary(UnaryOp::ZeroExtend, Type::I32, condition);
        Some(self.binary(op, x, flag))
    }

    /// `if a comparison b { a } else { b }`, on integers.
    fn choose(&mut self, comparison: Comparison, a: Value, b: Value) -> Value {
        let op = match comparison {
            ULt | ULe => BinaryOp::UMin,
            UGt | UGe => BinaryOp::UMax,
            SLt | SLe => BinaryOp::SMin,
            SGt | SGe => BinaryOp::SMax,
            Eq => return b,
            _ => return a,
        };
        self.binary(op, a, b)
    }

    pub(super) fn fold_logic(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        let dual = match op {
            BinaryOp::And => BinaryOp::Or,
            BinaryOp::Or => BinaryOp::And,
            _ => return None,
        };
        match (self.definition(a)?, self.definition(b)?) {
            (Expr::Unary(UnaryOp::Not, _, x), Expr::Unary(UnaryOp::Not, _, y)) => {
                let opposite = self.binary(dual, x, y);
                Some(self.not(opposite))
            }
            (Expr::Compare(first, x, low), Expr::Compare(second, same, high)) if x == same && self.ty(x).is_int() => {
                let bounds = [(first, self.as_constant(low)?), (second, self.as_constant(high)?)];
                self.fold_interval(x, bounds, op == BinaryOp::And)
            }
            _ => None,
        }
    }

    /// Two bounds on `x` as one unsigned comparison. They both hold if `is_inside`, and otherwise either does.
    fn fold_interval(&mut self, x: Value, bounds: [(Comparison, u64); 2], is_inside: bool) -> Option<Value> {
        let ty = self.ty(x);
        let is_signed = as_unsigned(bounds[0].0).is_some();
        let number = |bits| if is_signed { i128::from(eval::signed(ty, bits)) } else { i128::from(bits) };
        let (mut low, mut high) = (None, None);
        for (comparison, bits) in bounds {
            let comparison = if is_inside { comparison } else { comparison.negated()? };
            match if is_signed { as_unsigned(comparison)? } else { comparison } {
                ULt => high = Some(number(bits) - 1),
                ULe => high = Some(number(bits)),
                UGt => low = Some(number(bits) + 1),
                UGe => low = Some(number(bits)),
                _ => return None,
            }
        }
        let length = u64::try_from(high? - low?).ok()?;
        let distance = self.binary_constant(BinaryOp::Sub, x, low? as u64);
        Some(self.compare_constant(if is_inside { ULe } else { UGt }, distance, length))
    }
}

/// `None` unless the comparison is signed.
fn as_unsigned(comparison: Comparison) -> Option<Comparison> {
    match comparison {
        SLt => Some(ULt),
        SLe => Some(ULe),
        SGt => Some(UGt),
        SGe => Some(UGe),
        _ => None,
    }
}

fn decide(comparison: Comparison, left: Range, right: Range) -> Option<bool> {
    if matches!(comparison, Eq | Ne) {
        return (left.max < right.min || right.max < left.min).then_some(comparison == Ne);
    }
    let at = |a, b| eval::compare(comparison, Type::I64, a, b);
    Some(at(left.min, right.max)).filter(|&extreme| extreme == at(left.max, right.min))
}
