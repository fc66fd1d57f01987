//! Whether two indices of one array may name the same element.

use gk_ssa::{BinaryOp, Block, Function, Op, Ranges, UnaryOp, Value};

use crate::facts::{Facts, Site};

/// How an atomic's index behaves over the stretch that it is to be moved across.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Index {
    Fixed,
    Varying,
}

pub(crate) fn may_overlap(
    function: &Function,
    facts: &Facts,
    (site, behaviour): (&Site, Index),
    (other, other_block): (Value, Block),
) -> bool {
    if site.index == other {
        return true;
    }
    let ranges = facts.ranges(function);
    let ours = ranges.in_block(function, &facts.cfg, site.index, site.block);
    let theirs = ranges.in_block(function, &facts.cfg, other, other_block);
    if ours.max < theirs.min || theirs.max < ours.min {
        return false;
    }
    let (ours, theirs) = (Sum::of(function, ranges, site.index), Sum::of(function, ranges, other));
    if behaviour == Index::Fixed && ours.base == theirs.base {
        return ours.offset == theirs.offset;
    }
    // Fields of an array of records: `a[2 * i]` and `a[2 * j + 1]`.
    let stride = if ours.stride.is_multiple_of(theirs.stride) { theirs.stride } else { ours.stride };
    let is_common = ours.stride.is_multiple_of(stride) && theirs.stride.is_multiple_of(stride);
    !is_common || ours.offset % stride == theirs.offset % stride
}

/// An index as `base + offset`. Modulo `stride`, it equals the offset.
struct Sum {
    base: Value,
    offset: u64,
    stride: u64,
}

impl Sum {
    fn of(function: &Function, ranges: &Ranges, mut index: Value) -> Self {
        if function[index].op == Op::Unary(UnaryOp::ZeroExtend) {
            index = function[index].args[0];
        }
        let (base, offset) = match with_constant(function, index) {
            Some((BinaryOp::Add, base, offset)) => (base, offset),
            Some((BinaryOp::Or, base, offset)) if ranges.possible_bits(base) & offset == 0 => (base, offset),
            _ => (index, 0),
        };
        let fits = |factor: Value, scale: u64| {
            let largest = ranges.of(factor).max.checked_mul(scale).and_then(|product| product.checked_add(offset));
            largest.is_some_and(|largest| largest <= function[base].ty.mask())
        };
        let stride = match with_constant(function, base) {
            Some((BinaryOp::Mul, factor, scale)) if scale > 0 && fits(factor, scale) => scale,
            _ => 1 << ranges.trailing_zeros(base).min(31),
        };
        Sum { base, offset, stride }
    }
}

fn with_constant(function: &Function, value: Value) -> Option<(BinaryOp, Value, u64)> {
    match (function[value].op, function[value].args.as_slice()) {
        (Op::Binary(op), &[left, right]) => Some((op, left, function.as_constant(right)?)),
        _ => None,
    }
}
