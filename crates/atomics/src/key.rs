//! Finds the small number in an index that picks a bin: `k` in `bins[base + 2 * k]`.

use gk_divergence::Level;
use gk_ssa::{BinaryOp, Builder, Comparison, Function, Op, Range, Value};
use smallvec::SmallVec;

use crate::facts::{Facts, Site};
use crate::guards::guards;
use crate::recipe::{Operand, Recipe, Writer};

/// How far the search goes down into an index.
const DEPTH: usize = 12;
const MOST_TERMS: usize = 8;
/// The most that a counter starts at or rises by.
const COUNTER_STEP: u64 = 2;

type Terms = SmallVec<Value, 2>;

/// Whether a key is sure to be in its range. One that is not goes straight to the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    Always,
    /// It counts the iterations of a loop, which are likely to be few.
    Likely,
    /// It is below this value, which is the same for the whole group.
    Below(Value),
    UpTo(Value),
}

pub(crate) struct Key {
    /// The key is their sum.
    pub(crate) terms: Terms,
    pub(crate) range: Range,
    pub(crate) fit: Fit,
    /// Computes the index from the key, the same in every thread of the group.
    pub(crate) index: Recipe,
}

impl Key {
    /// The key with the fewest values. If even that has more than `most`, a key that may fit in `guess` bins.
    pub(crate) fn find(
        function: &Function,
        facts: &Facts,
        site: &Site,
        is_given: &dyn Fn(Value) -> bool,
        (most, guess): (u64, u64),
    ) -> Option<Key> {
        let search = Search { function, facts, site, is_given };
        let path: SmallVec<Value, 4> =
            std::iter::successors(Some(site.index), |&value| search.varying_operand(value)).take(DEPTH).collect();
        let whole = path.iter().filter(|&&value| function[value].ty.is_int()).map(|&value| Part {
            node: value,
            varying: [value].into(),
            fixed: Terms::new(),
            range: search.range(value),
        });
        // Of equals the deepest is taken, since then the least is computed each time.
        let parts = whole.chain(search.split_sum(*path.last()?)).rev();
        let mut part = parts.min_by_key(|part| part.range.max - part.range.min)?;
        let mut fit = Fit::Always;
        if part.range.max - part.range.min >= most {
            let guesses = path.iter().filter(|_| site.level == Level::Divergent);
            let node;
            (node, fit) = guesses.filter_map(|&value| Some((value, search.guess(value)?))).next()?;
            part = Part { node, varying: [node].into(), fixed: Terms::new(), range: Range { min: 0, max: guess - 1 } };
        }
        // The steps down to the key are copied even where the meeting has their values, which are one thread's.
        let is_given_off_path = |value| !path.contains(&value) && is_given(value);
        let mut writer = Writer::new(function, facts, &is_given_off_path);
        let node = part.fixed.iter().try_fold(Operand::Input(0), |sum, &term| writer.add(sum, term))?;
        writer.define(part.node, node);
        Some(Key { terms: part.varying, range: part.range, fit, index: writer.finish(site.index)? })
    }

    pub(crate) fn build(&self, b: &mut Builder<'_>) -> Value {
        self.terms[1..].iter().fold(self.terms[0], |sum, &term| b.binary(BinaryOp::Add, sum, term))
    }
}

/// A value in the index that is the sum of the `varying` and the `fixed` terms.
struct Part {
    node: Value,
    varying: Terms,
    fixed: Terms,
    /// Of the varying terms' sum.
    range: Range,
}

struct Search<'a> {
    function: &'a Function,
    facts: &'a Facts,
    site: &'a Site,
    is_given: &'a dyn Fn(Value) -> bool,
}

impl Search<'_> {
    /// Whether the value is the same for the whole group each time that the atomic runs.
    fn is_fixed(&self, value: Value) -> bool {
        self.facts.uniformity.of_use(value, self.site.block) == Level::Group
            && Recipe::of(self.function, self.facts, value, self.is_given).is_some()
    }

    /// The one operand that is not fixed.
    fn varying_operand(&self, value: Value) -> Option<Value> {
        let data = &self.function[value];
        let mut varying = data.args.iter().copied().filter(|&arg| !self.is_fixed(arg));
        let first = self.facts.is_repeatable(data.op).then(|| varying.next())??;
        varying.all(|other| other == first).then_some(first)
    }

    /// The range where the atomic is. The guards on a value also bound its multiples.
    fn range(&self, value: Value) -> Range {
        let Search { function, facts, site, .. } = *self;
        let guarded = |value| facts.ranges(function).in_block(function, &facts.cfg, value, site.block);
        let (range, data) = (guarded(value), &function[value]);
        let scale = match (data.op, data.args.get(1).and_then(|&scale| function.as_constant(scale))) {
            (Op::Binary(BinaryOp::Mul), scale) => scale,
            (Op::Binary(BinaryOp::Shl), Some(count)) if count < 32 => Some(1 << count),
            _ => None,
        };
        match scale.and_then(|scale| guarded(data.args[0]).max.checked_mul(scale)) {
            Some(max) if (range.min..range.max).contains(&max) => Range { max, ..range },
            _ => range,
        }
    }

    /// Sorts the terms of `(base + a) + b`, in which no single value is the key.
    fn split_sum(&self, node: Value) -> Option<Part> {
        let mut part = Part { node, varying: Terms::new(), fixed: Terms::new(), range: Range { min: 0, max: 0 } };
        let mut pending: Terms = [node].into();
        while let Some(term) = pending.pop() {
            let data = &self.function[term];
            let has_room = pending.len() + part.varying.len() + part.fixed.len() < MOST_TERMS;
            if self.is_fixed(term) {
                part.fixed.push(term);
            } else if data.op == Op::Binary(BinaryOp::Add) && has_room {
                pending.extend(&data.args);
            } else {
                let range = self.range(term);
                part.range.max = part.range.max.checked_add(range.max).filter(|&max| max <= data.ty.mask())?;
                part.range.min += range.min;
                part.varying.push(term);
            }
        }
        (part.varying.len() > 1).then_some(part)
    }

    fn guess(&self, value: Value) -> Option<Fit> {
        let is_in_loop = self.facts.cfg.innermost_loop(self.site.block).is_some();
        let limit = is_in_loop.then(|| self.limit_by_operator(value).or_else(|| self.limit_by_condition(value)));
        limit.flatten().or_else(|| self.is_counter(value, &mut Terms::new()).then_some(Fit::Likely))
    }

    /// `x % bins`, `x & mask` or `min(x, last)`.
    fn limit_by_operator(&self, value: Value) -> Option<Fit> {
        let (Op::Binary(op), &[left, right]) = (self.function[value].op, self.function[value].args.as_slice()) else {
            return None;
        };
        let (other, limit) = if op.is_commutative() && self.is_fixed(left) { (right, left) } else { (left, right) };
        let fit = match op {
            BinaryOp::URem => Fit::Below(limit),
            BinaryOp::And | BinaryOp::UMin => Fit::UpTo(limit),
            BinaryOp::SMin if self.range(other).is_non_negative(self.function[value].ty) => Fit::UpTo(limit),
            _ => return None,
        };
        self.is_fixed(limit).then_some(fit)
    }

    /// `if x < bins { .. }`.
    fn limit_by_condition(&self, value: Value) -> Option<Fit> {
        let Search { function, facts, site, .. } = *self;
        let is_natural = self.range(value).is_non_negative(function[value].ty);
        let mut known =
            guards(function, &facts.cfg, site.block).filter_map(|guard| guard.comparisons(function)).flatten();
        known.find_map(|(comparison, left, limit)| {
            let fit = match comparison {
                Comparison::ULt => Fit::Below(limit),
                Comparison::ULe => Fit::UpTo(limit),
                Comparison::SLt if is_natural => Fit::Below(limit),
                Comparison::SLe if is_natural => Fit::UpTo(limit),
                _ => return None,
            };
            (left == value && self.is_fixed(limit)).then_some(fit)
        })
    }

    /// Whether the value starts near zero and rises in small steps. `seen` holds the phis that are taken to do so.
    fn is_counter(&self, value: Value, seen: &mut Terms) -> bool {
        let Search { function, facts, .. } = *self;
        let is_small = |value| facts.ranges(function).of(value).max <= COUNTER_STEP;
        if is_small(value) || seen.contains(&value) {
            return function[value].ty.is_int();
        }
        seen.push(value);
        match (function[value].op, function[value].args.as_slice(), facts.defining_block(value)) {
            _ if seen.len() > DEPTH => false,
            (Op::Binary(BinaryOp::Add), &[count, step], _) => is_small(step) && self.is_counter(count, seen),
            (Op::Select, &[_, a, b], _) => self.is_counter(a, seen) && self.is_counter(b, seen),
            (Op::BlockParam, _, Some(block)) => {
                let index = function[block].params.iter().position(|&param| param == value).unwrap_or(0);
                facts.cfg.incoming(block).iter().all(|edge| self.is_counter(edge.arg(function, index), seen))
            }
            _ => false,
        }
    }
}
