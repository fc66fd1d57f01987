//! Wave operations, for any set of lanes.

use gk_ssa::{BinaryOp, Comparison, Type, UnaryOp};

use crate::arithmetic::spelling;
use crate::writer::{Condition, Operand, Writer};

pub(crate) const WAVE_SIZE: u32 = 32;

/// The lanes that run an operation together.
pub(crate) struct Lanes<'w> {
    pub(crate) writer: &'w mut Writer,
    pub(crate) members: Operand,
}

impl Lanes<'_> {
    fn are_all(&self) -> bool {
        self.members == Operand::word(u32::MAX)
    }

    /// Waits for the lanes, and orders their accesses to memory.
    pub(crate) fn synchronize(&mut self) {
        self.writer.statement(format_args!("bar.warp.sync {}", self.members));
    }

    pub(crate) fn ballot_into(&mut self, register: Operand, condition: Condition) {
        self.writer.statement(format_args!("vote.sync.ballot.b32 {register}, {condition}, {}", self.members));
    }

    pub(crate) fn ballot(&mut self, condition: Operand, is_uniform: bool) -> Operand {
        let ballot = if is_uniform {
            self.writer.select(condition, self.members, Operand::word(0))
        } else {
            self.writer.define(Type::I32, "vote.sync.ballot.b32", &[condition, self.members])
        };
        self.writer.unary(UnaryOp::ZeroExtend, Type::I64, ballot)
    }

    /// `mode` is `any` or `all`.
    pub(crate) fn vote(&mut self, mode: &str, condition: Operand) -> Operand {
        self.writer.define(Type::Bool, format_args!("vote.sync.{mode}.pred"), &[condition, self.members])
    }

    fn below(&mut self) -> Operand {
        let lower = self.writer.special("lanemask_lt");
        self.writer.binary(BinaryOp::And, lower, self.members)
    }

    pub(crate) fn elect(&mut self) -> Operand {
        let below = self.below();
        self.writer.compare_constant(Comparison::Eq, below, 0)
    }

    pub(crate) fn read_first(&mut self, value: Operand) -> Operand {
        let first = match self.members.as_constant() {
            Some(members) => Operand::word(members.trailing_zeros()),
            None => self.writer.unary(UnaryOp::TrailingZeros, Type::I32, self.members),
        };
        self.read(value, first)
    }

    pub(crate) fn read(&mut self, value: Operand, lane: Operand) -> Operand {
        self.shuffle("idx", value, lane)
    }

    fn shuffle(&mut self, mode: &str, value: Operand, lane: Operand) -> Operand {
        if value.ty.bits() == 64 {
            let halves = self.writer.split(value).map(|half| self.shuffle(mode, half, lane));
            return self.writer.join(value.ty, halves);
        }
        let bound = Operand::word(if mode == "up" { 0 } else { WAVE_SIZE - 1 });
        self.writer.define(value.ty, format_args!("shfl.sync.{mode}.b32"), &[value, lane, bound, self.members])
    }

    /// The highest lane of a mask, or -1.
    fn last_of(&mut self, mask: Operand) -> Operand {
        self.writer.define(Type::I32, "bfind.u32", &[mask])
    }

    pub(crate) fn reduce_uniform(&mut self, op: BinaryOp, value: Operand) -> Operand {
        self.repeat(op, value, self.members)
    }

    pub(crate) fn scan_uniform(&mut self, op: BinaryOp, value: Operand) -> Operand {
        let below = self.below();
        let repeated = self.repeat(op, value, below);
        if matches!(op, BinaryOp::Add | BinaryOp::Xor) {
            return repeated;
        }
        let is_first = self.writer.compare_constant(Comparison::Eq, below, 0);
        self.writer.select(is_first, identity(op, value.ty), repeated)
    }

    /// Combines one copy of the value for each lane of a mask.
    fn repeat(&mut self, op: BinaryOp, value: Operand, mask: Operand) -> Operand {
        if op.is_idempotent() {
            return value;
        }
        let writer = &mut *self.writer;
        let mut count = writer.unary(UnaryOp::Popcount, Type::I32, mask);
        if op == BinaryOp::Xor {
            count = writer.binary_constant(BinaryOp::And, count, 1);
        }
        let count = match value.ty {
            Type::I32 => count,
            Type::I64 => writer.unary(UnaryOp::ZeroExtend, Type::I64, count),
            float => writer.unary(UnaryOp::UnsignedToFloat, float, count),
        };
        writer.binary(if op.is_float() { BinaryOp::FMul } else { BinaryOp::Mul }, value, count)
    }

    pub(crate) fn reduce_by_shuffles(&mut self, op: BinaryOp, value: Operand) -> Operand {
        if !self.are_all() {
            let inclusive = self.inclusive_scan(op, value);
            return self.total_of_scan(inclusive);
        }
        let total = distances().fold(value, |partial, distance| {
            let other = self.shuffle("bfly", partial, Operand::word(distance));
            self.writer.binary(op, partial, other)
        });
        // Partners combine in opposite orders, and an `f64` NaN keeps the payload of one operand.
        if value.ty == Type::F64 { self.read_first(total) } else { total }
    }

    pub(crate) fn total_of_scan(&mut self, inclusive: Operand) -> Operand {
        let last = self.last_of(self.members);
        self.read(inclusive, last)
    }

    /// With all lanes, each adds the one at twice the last distance. With some missing, the wave is cut into aligned
    /// runs that double in length: the last member of a run holds its total, and the upper half of the next run adds it.
    pub(crate) fn inclusive_scan(&mut self, op: BinaryOp, value: Operand) -> Operand {
        let lane = self.writer.special("laneid");
        let (mut partial, mut run_start) = (value, lane);
        for distance in distances() {
            let (other, exists) = if self.are_all() {
                let exists = self.writer.compare_constant(Comparison::UGe, lane, distance.into());
                (self.shuffle("up", partial, Operand::word(distance)), exists)
            } else {
                let earlier = self.writer.define(Type::I32, "bfe.u32", &[self.members, Operand::word(0), run_start]);
                let source = self.last_of(earlier);
                run_start = self.writer.binary_constant(BinaryOp::And, lane, (WAVE_SIZE - 2 * distance).into());
                (self.read(partial, source), self.writer.compare(Comparison::SGe, source, run_start))
            };
            let combined = self.writer.binary(op, other, partial);
            partial = self.writer.select(exists, combined, partial);
        }
        partial
    }

    pub(crate) fn exclusive_of_scan(&mut self, op: BinaryOp, value: Operand, inclusive: Operand) -> Operand {
        match op {
            BinaryOp::Add => self.writer.binary(BinaryOp::Sub, inclusive, value),
            BinaryOp::Xor => self.writer.binary(BinaryOp::Xor, inclusive, value),
            _ => {
                let below = self.below();
                let previous = self.last_of(below);
                let shifted = self.read(inclusive, previous);
                let is_first = self.writer.compare_constant(Comparison::Eq, below, 0);
                self.writer.select(is_first, identity(op, value.ty), shifted)
            }
        }
    }

    /// `redux.sync` takes 32-bit integers. Every operator but `FAdd` can be built from it.
    pub(crate) fn reduce_by_redux(&mut self, op: BinaryOp, value: Operand) -> Operand {
        match value.ty {
            Type::I32 => {
                let (name, letter) = spelling(op);
                self.writer.define(Type::I32, format_args!("redux.sync.{name}.{letter}32"), &[value, self.members])
            }
            Type::I64 => self.reduce_halves(op, value),
            _ => {
                let integer_op = if op == BinaryOp::FMin { BinaryOp::SMin } else { BinaryOp::SMax };
                let key = self.ordered_key(value.as_integer());
                let is_number = self.writer.compare(Comparison::FEq, value, value);
                // Either identity is the key of a NaN, so lanes that all hold NaN get one back.
                let key = self.writer.select(is_number, key, identity(integer_op, key.ty));
                let best = self.reduce_by_redux(integer_op, key);
                self.ordered_key(best).view(value.ty)
            }
        }
    }

    /// Turns a float's bits into a signed integer of the same order, and back.
    fn ordered_key(&mut self, bits: Operand) -> Operand {
        let sign = self.writer.binary_constant(BinaryOp::AShr, bits, u64::from(bits.ty.bits() - 1));
        let flip = self.writer.binary_constant(BinaryOp::LShr, sign, 1);
        self.writer.binary(BinaryOp::Xor, bits, flip)
    }

    fn reduce_halves(&mut self, op: BinaryOp, value: Operand) -> Operand {
        use BinaryOp::*;
        let [low, high] = self.writer.split(value);
        let high_total = self.reduce_by_redux(op, high);
        let low_total = match op {
            Add => {
                // The sums of 16-bit pieces have room for their carries.
                let pieces =
                    [self.writer.binary_constant(And, low, 0xffff), self.writer.binary_constant(LShr, low, 16)];
                let [bottom, middle] = pieces.map(|piece| self.reduce_by_redux(Add, piece));
                let rest = self.writer.join(Type::I64, [bottom, high_total]);
                return self.writer.define(Type::I64, "mad.wide.u32", &[middle, Operand::word(1 << 16), rest]);
            }
            UMin | SMin | UMax | SMax => {
                let low_op = if matches!(op, UMin | SMin) { UMin } else { UMax };
                let is_tied = self.writer.compare(Comparison::Eq, high, high_total);
                let candidate = self.writer.select(is_tied, low, identity(low_op, Type::I32));
                self.reduce_by_redux(low_op, candidate)
            }
            _ => self.reduce_by_redux(op, low),
        };
        self.writer.join(Type::I64, [low_total, high_total])
    }
}

fn distances() -> impl Iterator<Item = u32> {
    (0..WAVE_SIZE.ilog2()).map(|round| 1 << round)
}

fn identity(op: BinaryOp, ty: Type) -> Operand {
    Operand::constant(ty, op.identity(ty).expect("wave operators have identities"))
}
