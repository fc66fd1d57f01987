//! Random expressions over few values and edge constants, so that folding rules and ranges meet in every combination.

use fastrand::Rng;
use gk_opt::Expansion;
use gk_ssa::Type::{self, *};
use gk_ssa::{BinaryOp, Comparison, Op, UnaryOp, Value};

use crate::optimized;
use crate::values::{Elementwise, edge_value};

const TYPES: [Type; 8] = [Bool, Bool, I32, I32, I32, I64, F32, F64];

struct Generator {
    rng: Rng,
    kernel: Elementwise,
    /// Values to use again.
    pool: Vec<Value>,
    /// The operator used last. Many rules need it twice.
    last_op: BinaryOp,
}

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn constant(&mut self, ty: Type) -> Value {
        let bits = edge_value(&mut self.rng, ty);
        self.kernel.function.constant(ty, bits)
    }

    fn value(&mut self, ty: Type, depth: u32) -> Value {
        let value = match self.rng.u32(..if depth == 0 { 3 } else { 16 }) {
            0 => self.constant(ty),
            1 | 2 => {
                let function = &self.kernel.function;
                let recent: Vec<_> =
                    self.pool.iter().rev().filter(|&&value| function[value].ty == ty).take(3).collect();
                return *recent[self.rng.usize(..recent.len())];
            }
            3 | 4 => self.select(ty, depth - 1),
            5..=7 => self.unary(ty, depth - 1),
            8..=12 if ty == Bool => {
                let operand_type = self.pick(&TYPES);
                let [a, b] = self.operands(operand_type, depth - 1);
                self.compare(a, b)
            }
            _ => self.binary(ty, depth - 1),
        };
        self.pool.push(value);
        value
    }

    fn operands(&mut self, ty: Type, depth: u32) -> [Value; 2] {
        [self.value(ty, depth), if self.rng.bool() { self.constant(ty) } else { self.value(ty, depth) }]
    }

    fn compare(&mut self, a: Value, b: Value) -> Value {
        let ty = self.kernel.function[a].ty;
        let fits = |comparison: &Comparison| comparison.is_float() == ty.is_float();
        let comparisons: Vec<_> = Comparison::ALL.iter().copied().filter(fits).collect();
        let comparison = self.pick(if ty == Bool { &comparisons[..2] } else { &comparisons });
        self.kernel.builder().compare(comparison, a, b)
    }

    fn select(&mut self, ty: Type, depth: u32) -> Value {
        let [a, b] = self.operands(ty, depth);
        let condition = if self.rng.bool() { self.compare(a, b) } else { self.value(Bool, depth) };
        let (a, b) = if self.rng.bool() { (a, b) } else { (b, a) };
        self.kernel.builder().select(condition, a, b)
    }

    /// Leaves out what shows the bits of a NaN, and what is only as accurate as the hardware.
    fn unary(&mut self, ty: Type, depth: u32) -> Value {
        use UnaryOp::*;
        let (integer, float) = (self.pick(&[I32, I64]), self.pick(&[F32, F64]));
        let (ops, from): (&[UnaryOp], _) = match (ty, self.rng.u32(..4)) {
            (Bool, _) => (&[Not], Bool),
            (I32 | I64, 0) => (&[Not, ReverseBits], ty),
            (I32 | I64, 1) if self.rng.bool() => (&[FloatToSigned, FloatToUnsigned], float),
            (I32 | I64, 1) => (&[ZeroExtend], Bool),
            (I32, 2) => (&[Popcount, LeadingZeros, TrailingZeros], integer),
            (I32, _) => (&[Narrow], I64),
            (I64, _) => (&[ZeroExtend, SignExtend], I32),
            (_, 0) => (&[UnsignedToFloat, SignedToFloat], integer),
            (_, 1) => (&[FloatToFloat], if ty == F32 { F64 } else { F32 }),
            _ => (&[FNeg, FAbs, Sqrt, Floor, Ceil, Trunc, Round], ty),
        };
        let (op, operand) = (self.pick(ops), self.value(from, depth));
        self.kernel.builder().unary(op, ty, operand)
    }

    fn binary(&mut self, ty: Type, depth: u32) -> Value {
        use BinaryOp::*;
        let fits =
            |op: &BinaryOp| if ty == Bool { matches!(op, And | Or | Xor) } else { op.is_float() == ty.is_float() };
        let a = self.value(ty, depth);
        let ops = BinaryOp::ALL.iter().copied().chain([self.last_op; 4]).chain([Add, Sub, And, Shl, LShr]);
        let op = self.pick(&ops.filter(fits).collect::<Vec<_>>());
        let b_type = if op.is_shift() { I32 } else { ty };
        let mut b = if self.rng.bool() { self.constant(b_type) } else { self.value(b_type, depth) };
        if matches!(op, UDiv | SDiv | URem | SRem) {
            b = self.kernel.builder().binary_constant(UMax, b, 1);
        }
        self.last_op = op;
        self.pool.push(b);
        self.kernel.builder().append(Op::Binary(op), ty, &[a, b])
    }

    /// Two bounds on one value.
    fn interval(&mut self) -> Value {
        let ty = self.pick(&[I32, I64]);
        let x = self.value(ty, 0);
        let [a, b] = [(); 2].map(|()| {
            let bound = self.constant(ty);
            self.compare(x, bound)
        });
        let op = self.pick(&[BinaryOp::And, BinaryOp::Or]);
        self.kernel.builder().binary(op, a, b)
    }
}

#[test]
fn folding_keeps_every_result() {
    for seed in 0..crate::seed_count(300) {
        let (mut rng, mut kernel) = (Rng::with_seed(seed), Elementwise::new(1));
        let inputs = TYPES.map(|ty| kernel.input(ty, |_| edge_value(&mut rng, ty)));
        let mut generator = Generator { rng, kernel, pool: Vec::new(), last_op: BinaryOp::Add };
        for number in 0..24 {
            generator.pool = inputs.to_vec();
            let ty = generator.pick(&TYPES);
            let result = if number < 2 { generator.interval() } else { generator.value(ty, 3) };
            generator.kernel.output(result);
        }
        generator.kernel.assert_same_results(&optimized(&generator.kernel.function, Expansion::Amd));
    }
}
