//! Unsigned bounds and known low zeros of integers and `bool`s, from one forward sweep.

use crate::{BinaryOp, Block, Builtin, Cfg, Comparison, Function, Incoming, Op, Scalar, Table, Terminator, Type};
use crate::{ParamKind, UnaryOp, Value, ValueData, eval};

/// How many dominators are searched for a branch that bounds a value.
const GUARD_SEARCH_DEPTH: usize = 6;
const NARROWEST_WAVE: u64 = 32;
const WIDEST_WAVE: u64 = 64;
const LARGEST_GROUP: u32 = 1024;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: u64,
    pub max: u64,
}

impl Range {
    pub fn full(ty: Type) -> Self {
        Range::up_to(ty.mask())
    }

    fn up_to(max: u64) -> Self {
        Range { min: 0, max }
    }

    pub fn as_constant(self) -> Option<u64> {
        (self.min == self.max).then_some(self.min)
    }

    /// Whether the sign bit is clear throughout.
    pub fn is_non_negative(self, ty: Type) -> bool {
        self.max <= ty.mask() >> 1
    }

    fn union(self, other: Range) -> Range {
        Range { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part for which `self comparison other` can hold. If there is none, the code is dead and any answer will do.
    fn satisfying(self, comparison: Comparison, other: Range, ty: Type) -> Range {
        use Comparison::*;
        let Range { mut min, mut max } = self;
        let signed_max = other.max.min(ty.mask() >> 1);
        match comparison {
            Eq => (min, max) = (min.max(other.min), max.min(other.max)),
            Ne if other.as_constant() == Some(min) => min = min.saturating_add(1),
            ULt => max = max.min(other.max.saturating_sub(1)),
            ULe => max = max.min(other.max),
            UGt => min = min.max(other.min.saturating_add(1)),
            UGe => min = min.max(other.min),
            SLt if self.is_non_negative(ty) => max = max.min(signed_max.saturating_sub(1)),
            SLe if self.is_non_negative(ty) => max = max.min(signed_max),
            SGt if other.is_non_negative(ty) => (min, max) = (min.max(other.min + 1), max.min(ty.mask() >> 1)),
            SGe if other.is_non_negative(ty) => (min, max) = (min.max(other.min), max.min(ty.mask() >> 1)),
            _ => {}
        }
        if min <= max { Range { min, max } } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Facts {
    range: Range,
    /// How many of the lowest bits are known to be zero.
    zeros: u8,
    ty: Type,
}

impl Facts {
    fn unknown(ty: Type) -> Self {
        Facts { range: Range::full(ty), zeros: 0, ty }
    }

    fn union(self, other: Facts) -> Facts {
        Facts { range: self.range.union(other.range), zeros: self.zeros.min(other.zeros), ty: self.ty }
    }

    /// The bits that may be set.
    fn possible_bits(self) -> u64 {
        let below_max = u64::MAX.checked_shr(self.range.max.leading_zeros()).unwrap_or(0);
        below_max & u64::MAX.checked_shl(self.zeros.into()).unwrap_or(0)
    }
}

/// What holds of each value wherever it is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranges {
    facts: Table<Value, Facts>,
}

impl Ranges {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut ranges = Ranges::before_sweep(function);
        for &block in &function.layout {
            ranges.visit_params(function, cfg, block);
            function[block].insts.iter().for_each(|&inst| ranges.visit(function, inst));
        }
        ranges
    }

    /// Knows the constants and the parameters alone. For a pass that rewrites as it sweeps, and visits what it keeps.
    pub fn before_sweep(function: &Function) -> Self {
        Ranges { facts: Table::from_fn(&function.values, |data| of_leaf(function, data)) }
    }

    /// Works a value out from its operands. Values newer than the sweep must be visited before they are asked about.
    pub fn visit(&mut self, function: &Function, value: Value) {
        if self.facts.get(value).is_none() {
            self.facts.grow(&function.values, Facts::unknown(Type::Void));
        }
        self.facts[value] = derive(function, value, |operand| self.facts[operand]);
    }

    /// Works a block's parameters out from the edges that lead to it.
    pub fn visit_params(&mut self, function: &Function, cfg: &Cfg, block: Block) {
        for (index, &param) in function[block].params.iter().enumerate() {
            if !function[param].ty.is_int() {
                continue;
            }
            let forward = cfg.forward_incoming(block);
            let arriving = forward.iter().map(|&edge| self.on_edge(function, cfg, edge.arg(function, index), edge));
            let Some(initial) = arriving.reduce(Facts::union) else { continue };
            self.facts[param] = match cfg.incoming(block).get(forward.len()) {
                Some(&back) => self.around_loop(function, cfg, param, initial, back.arg(function, index), back),
                None => initial,
            };
        }
    }

    #[inline]
    pub fn of(&self, value: Value) -> Range {
        self.facts[value].range
    }

    /// The value's range, narrowed by the nearest branches that lead to the block.
    pub fn in_block(&self, function: &Function, cfg: &Cfg, value: Value, block: Block) -> Range {
        self.guarded_in(function, cfg, value, self.of(value), block)
    }

    /// How many of the lowest bits are known to be zero.
    #[inline]
    pub fn trailing_zeros(&self, value: Value) -> u32 {
        self.facts[value].zeros.into()
    }

    /// The bits that may be set.
    #[inline]
    pub fn possible_bits(&self, value: Value) -> u64 {
        self.facts[value].possible_bits()
    }

    /// Guesses that a loop's parameter keeps moving one way, and keeps the guess if an iteration bears it out.
    fn around_loop(
        &self,
        function: &Function,
        cfg: &Cfg,
        param: Value,
        initial: Facts,
        next: Value,
        back: Incoming,
    ) -> Facts {
        let ty = initial.ty;
        let iterate = |range: Range, zeros: u8| {
            let range = self.guarded_on(function, cfg, param, range, back);
            let operand = |value| if value == param { Facts { range, zeros, ty } } else { self.facts[value] };
            let mut facts = if function[next].op.is_pure() { derive(function, next, operand) } else { operand(next) };
            facts.range = self.guarded_on(function, cfg, next, facts.range, back);
            initial.union(facts)
        };
        let Range { min, max } = initial.range;
        let (step_zeros, guess) = match (function[next].op, function[next].args.as_slice()) {
            (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), &[counter, step]) if counter == param => {
                let rises = op == BinaryOp::Add && self.of(step).is_non_negative(ty);
                let highest = || self.guarded_on(function, cfg, next, Range::up_to(ty.mask() >> 1), back).max;
                let (min, max) = if rises { (min, max.max(highest())) } else { (min.min(1), max) };
                (self.facts[step].zeros, Range { min, max })
            }
            _ => (0, Range::up_to(max)),
        };
        let zeros = initial.zeros.min(step_zeros);
        let outcome = iterate(guess, zeros);
        let facts = if guess.union(outcome.range) == guess { outcome } else { iterate(Range::full(ty), zeros) };
        Facts { zeros, ..facts }
    }

    fn on_edge(&self, function: &Function, cfg: &Cfg, value: Value, edge: Incoming) -> Facts {
        let facts = self.facts[value];
        Facts { range: self.guarded_on(function, cfg, value, facts.range, edge), ..facts }
    }

    fn guarded_on(&self, function: &Function, cfg: &Cfg, value: Value, range: Range, edge: Incoming) -> Range {
        if range.as_constant().is_some() {
            return range;
        }
        self.guarded_in(function, cfg, value, self.guarded_by(function, value, range, edge), edge.from)
    }

    fn guarded_in(&self, function: &Function, cfg: &Cfg, value: Value, range: Range, block: Block) -> Range {
        let (mut range, mut block) = (range, block);
        for _ in 0..GUARD_SEARCH_DEPTH {
            if let &[only] = cfg.incoming(block) {
                range = self.guarded_by(function, value, range, only);
            }
            match cfg.immediate_dominator(block) {
                Some(dominator) if !function[block].params.iter().take(8).any(|&param| param == value) => {
                    block = dominator
                }
                _ => break,
            }
        }
        range
    }

    fn guarded_by(&self, function: &Function, value: Value, range: Range, edge: Incoming) -> Range {
        let Terminator::Branch(condition, _) = function[edge.from].terminator else { return range };
        let holds = edge.index == 0;
        let both = if holds { BinaryOp::And } else { BinaryOp::Or };
        let parts = if matches!(function[condition].op, Op::Binary(op) if op == both) {
            function[condition].args.as_slice()
        } else {
            &[condition]
        };
        parts.iter().fold(range, |range, &part| {
            let (Op::Compare(comparison), &[left, right]) = (function[part].op, function[part].args.as_slice()) else {
                return range;
            };
            if left != value && right != value {
                return range;
            }
            match if holds { Some(comparison) } else { comparison.negated() } {
                Some(known) if left == value => range.satisfying(known, self.of(right), function[left].ty),
                Some(known) => range.satisfying(known.swapped(), self.of(left), function[left].ty),
                None => range,
            }
        })
    }
}

/// What is known without looking at operands.
#[inline]
fn of_leaf(function: &Function, data: &ValueData) -> Facts {
    let ty = data.ty;
    match data.op {
        Op::Const(bits) => Facts { range: Range { min: bits, max: bits }, zeros: bits.trailing_zeros() as u8, ty },
        Op::Param(index) if let ParamKind::Scalar(scalar) = function.params[index as usize].kind => {
            Facts { range: of_scalar(scalar), zeros: 0, ty }
        }
        _ => Facts::unknown(ty),
    }
}

fn derive(function: &Function, value: Value, facts_of: impl Fn(Value) -> Facts) -> Facts {
    let data = &function[value];
    let (ty, operand) = (data.ty, |index: usize| facts_of(data.args[index]));
    match data.op {
        _ if !ty.is_int() => of_leaf(function, data),
        Op::Load(memory) => Facts { range: of_scalar(function[memory].element), zeros: 0, ty },
        Op::Builtin(builtin) => of_builtin(builtin, function.group_size),
        Op::Copy | Op::RequireUniform | Op::AssumeUniform | Op::ReadFirst => operand(0),
        Op::Reduce(BinaryOp::UMin | BinaryOp::UMax | BinaryOp::SMin | BinaryOp::SMax, _) => operand(0),
        Op::Select => operand(1).union(operand(2)),
        Op::Unary(op) => of_unary(op, operand(0), ty),
        Op::Binary(op) => {
            let (a, b) = (operand(0), operand(1));
            Facts { range: of_binary(op, a, b).unwrap_or(Range::full(ty)), zeros: zeros_of_binary(op, a, b), ty }
        }
        _ => of_leaf(function, data),
    }
}

fn of_scalar(scalar: Scalar) -> Range {
    match scalar {
        Scalar::U8 => Range::up_to(u8::MAX.into()),
        Scalar::U16 | Scalar::F16 => Range::up_to(u16::MAX.into()),
        _ => Range::full(scalar.value_type()),
    }
}

fn of_builtin(builtin: Builtin, group_size: Option<[u32; 3]>) -> Facts {
    // The grid has fewer than 2^32 threads on each axis.
    let most_groups = |axis| u64::from(u32::MAX / group_size.map_or(1, |size| size[axis as usize]));
    let threads = u64::from(group_size.map_or(LARGEST_GROUP, |size| size.iter().product()));
    let range = match builtin {
        Builtin::LocalId(axis) => Range::up_to(group_size.map_or(threads, |size| size[axis as usize].into()) - 1),
        Builtin::GroupId(axis) => Range::up_to(most_groups(axis) - 1),
        Builtin::GroupCount(axis) => Range { min: 1, max: most_groups(axis) },
        Builtin::LaneId => Range::up_to(threads.min(WIDEST_WAVE) - 1),
        Builtin::WaveId => Range::up_to((threads - 1) / NARROWEST_WAVE),
        Builtin::WaveSize => Range { min: NARROWEST_WAVE, max: WIDEST_WAVE },
    };
    Facts { range, zeros: 0, ty: Type::I32 }
}

fn of_unary(op: UnaryOp, a: Facts, ty: Type) -> Facts {
    use UnaryOp::*;
    let (range, zeros) = match op {
        Not => (Range { min: ty.mask() - a.range.max, max: ty.mask() - a.range.min }, 0),
        Popcount => (Range::up_to(a.possible_bits().count_ones().into()), 0),
        LeadingZeros => {
            let count = |bits| eval::unary(op, a.ty, ty, bits);
            (Range { min: count(a.range.max), max: count(a.range.min) }, 0)
        }
        TrailingZeros => (Range::up_to(u64::from(a.ty.bits()) - u64::from(a.range.min > 0)), 0),
        ZeroExtend => (a.range, a.zeros),
        SignExtend if a.range.is_non_negative(a.ty) => (a.range, a.zeros),
        Narrow if a.range.max <= ty.mask() => (a.range, a.zeros),
        SignExtend | Narrow => (Range::full(ty), a.zeros),
        FloatToHalf => (of_scalar(Scalar::F16), 0),
        _ => (Range::full(ty), 0),
    };
    Facts { range, zeros, ty }
}

fn of_binary(op: BinaryOp, left: Facts, right: Facts) -> Option<Range> {
    use BinaryOp::*;
    let (ty, a, b) = (left.ty, left.range, right.range);
    let at = |op, x, y| eval::binary(op, ty, x, y);
    let rising = |op| Some(Range { min: at(op, a.min, b.min)?, max: at(op, a.max, b.max)? });
    let falling = |op| Some(Range { min: at(op, a.min, b.max)?, max: at(op, a.max, b.min)? });
    let wraps = |x: u64, y: u64| x > ty.mask() - y;
    let (left_is_natural, right_is_natural) = (a.is_non_negative(ty), b.is_non_negative(ty));
    let is_plain_count = b.max < ty.bits().into();
    let either = left.possible_bits() | right.possible_bits();
    match op {
        Add if wraps(a.min, b.min) == wraps(a.max, b.max) => rising(Add),
        Sub if a.min >= b.max => falling(Sub),
        Mul if a.max.checked_mul(b.max)? <= ty.mask() => rising(Mul),
        UMulHi | UAddSat | UMin | UMax => rising(op),
        SMulHi | SMin | SMax if left_is_natural && right_is_natural => rising(op),
        SMax if right_is_natural => Some(Range { min: b.min, max: ty.mask() >> 1 }),
        SMax if left_is_natural => Some(Range { min: a.min, max: ty.mask() >> 1 }),
        UDiv => falling(UDiv),
        SDiv if left_is_natural && right_is_natural => falling(UDiv),
        URem if b.min > 0 => Some(Range::up_to(a.max.min(b.max - 1))),
        SRem if b.min > 0 && left_is_natural && right_is_natural => Some(Range::up_to(a.max.min(b.max - 1))),
        And => Some(Range::up_to(a.max.min(b.max).min(left.possible_bits() & right.possible_bits()))),
        Or => Some(Range { min: a.min.max(b.min), max: either.min(a.max.saturating_add(b.max)) }),
        Xor => Some(Range::up_to(either)),
        Shl if is_plain_count && a.max <= ty.mask() >> b.max => rising(Shl),
        LShr | AShr if op == LShr || left_is_natural => {
            if is_plain_count {
                falling(LShr)
            } else {
                Some(Range::up_to(a.max))
            }
        }
        _ => None,
    }
}

fn zeros_of_binary(op: BinaryOp, a: Facts, b: Facts) -> u8 {
    use BinaryOp::*;
    let count = b.range.as_constant().map(|count| count as u8 & (a.ty.bits() as u8 - 1));
    let zeros = match op {
        Add | Sub | Or | Xor | UMin | UMax | SMin | SMax => a.zeros.min(b.zeros),
        And => a.zeros.max(b.zeros),
        Mul => a.zeros + b.zeros,
        Shl => a.zeros + count.unwrap_or(0),
        LShr | AShr => count.map_or(0, |count| a.zeros.saturating_sub(count)),
        _ => 0,
    };
    zeros.min(a.ty.bits() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The facts of each index that the kernel stores at.
    fn indices(body: &str) -> Vec<(u64, u64, u32)> {
        let text =
            format!("kernel k(@out: &mut [u32], @bytes: &[u8], %n: u32) group_size(48) {{\nentry:\n{body}\nreturn\n}}");
        let function: Function = text.parse().unwrap();
        let cfg = Cfg::new(&function);
        let ranges = Ranges::new(&function, &cfg);
        let stores = function.instructions().filter(|&(_, inst)| matches!(function[inst].op, Op::Store(_)));
        let facts = |(block, store): (Block, Value)| {
            let index = function[store].args[0];
            let Range { min, max } = ranges.in_block(&function, &cfg, index, block);
            (min, max, ranges.trailing_zeros(index))
        };
        stores.map(facts).collect()
    }

    #[test]
    fn a_global_id_never_wraps() {
        let body = "%g = group_id.x\n %l = local_id.x\n %first = mul %g, 48\n %id = add %first, %l
            store @out[%first], 0\n store @out[%id], 0";
        let threads = u64::from(u32::MAX) / 48 * 48;
        assert_eq!(indices(body), [(0, threads - 48, 4), (0, threads - 1, 0)]);
    }

    #[test]
    fn a_remainder_by_what_may_be_zero_is_unknown() {
        let body = "%b = load @bytes[0]\n %any = urem %n, %b\n %more = add %b, 1\n %small = urem %n, %more
            store @out[%any], 0\n store @out[%small], 0";
        assert_eq!(indices(body), [(0, u32::MAX.into(), 0), (0, 255, 0)]);
    }

    #[test]
    fn a_branch_bounds_a_value_only_on_its_side() {
        let body = "%low = ult %n, 10\n branch %low, then, done
            then:\n store @out[%n], 0\n jump done\n done:\n store @out[%n], 0";
        assert_eq!(indices(body), [(0, 9, 0), (0, u32::MAX.into(), 0)]);
    }

    #[test]
    fn counters_are_bounded_unless_they_may_wrap() {
        let counter = |start: &str, step: &str, test: &str| {
            indices(&format!(
                "jump head({start})\n head(%i: i32):\n store @out[%i], 0\n %next = add %i, {step}
                %more = {test}\n branch %more, head(%next), done\n done:"
            ))
        };
        assert_eq!(counter("8", "4", "slt %next, 100"), [(8, 99, 2)]);
        assert_eq!(counter("9", "-1", "ne %next, 0"), [(1, 9, 0)]);
        assert_eq!(counter("9", "-2", "ne %next, 0"), [(1, u32::MAX.into(), 0)]);
        assert_eq!(counter("0", "4", "slt %next, %n"), [(0, u32::MAX.into(), 2)]);
    }
}
