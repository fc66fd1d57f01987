//! Selects the pure operations.

use gk_isa::{Condition, Opcode::*};
use gk_ssa::{BinaryOp, Comparison, Op, Type, UnaryOp, Value, ValueData};

use super::{Location, Selector};
use crate::emit::{Float, MaskOp, Test, ZERO, word};
use crate::mir::{Operand, OperandExt, Words};

impl Selector<'_> {
    /// Takes changes of sign into the source's modifiers, where it needs the vector unit anyway.
    fn float(&mut self, value: Value) -> Float {
        let (mut inner, mut neg, mut abs) = (value, false, false);
        for _ in 0..2 {
            match self.visible(inner).map(|data| (data.op, &data.args)) {
                Some((Op::Unary(UnaryOp::FNeg), args)) => (inner, neg) = (args[0], neg ^ !abs),
                Some((Op::Unary(UnaryOp::FAbs), args)) => (inner, abs) = (args[0], true),
                _ => break,
            }
        }
        match self.words(inner) {
            words if words.is_vector() => Float { words, neg, abs },
            _ => self.words(value).into(),
        }
    }

    pub(super) fn unary(&mut self, inst: Value, op: UnaryOp) -> Location {
        use UnaryOp::*;
        let (to, operand) = (self.function[inst].ty, self.function[inst].args[0]);
        let from = self.function[operand].ty;
        if from == Type::Bool && op == Not {
            return Location::Test(!self.test(operand));
        }
        if from.is_float() && op != Bitcast {
            return Location::Words(self.float_unary(op, operand, to));
        }
        let a = self.words(operand);
        let convert = |scalar, single, double| if to == Type::F64 { (double, double) } else { (scalar, single) };
        Location::Words(match op {
            Not => a.map(|word| self.emit.unary32((SNotB32, VNotB32), word)),
            Popcount => Words::one(self.emit.popcount(a)),
            LeadingZeros | TrailingZeros => Words::one(self.emit.count_zeros(op, a, self.ranges.of(operand).min == 0)),
            ReverseBits => {
                let swapped = if a.is_wide() { Words::two(a.high(), a.low()) } else { a };
                swapped.map(|word| self.emit.unary32((SBrevB32, VBfrevB32), word))
            }
            ZeroExtend if to == Type::I64 => Words::two(a.low(), ZERO),
            SignExtend => Words::two(a.low(), self.emit.binary32(BinaryOp::AShr, a.low(), word(31))),
            Narrow if let Some(low) = self.narrowed_shift(operand) => Words::one(low),
            ZeroExtend | Narrow => Words::one(a.low()),
            Bitcast => a,
            UnsignedToFloat | SignedToFloat | HalfToFloat => {
                let (scalar, vector) = match op {
                    UnsignedToFloat => convert(SCvtF32U32, VCvtF32U32, VCvtF64U32),
                    SignedToFloat => convert(SCvtF32I32, VCvtF32I32, VCvtF64I32),
                    _ => (SCvtF32F16, VCvtF32F16),
                };
                self.emit.float_unary(scalar, vector, a.into())
            }
            _ => unreachable!("`{op}` takes a float"),
        })
    }

    fn float_unary(&mut self, op: UnaryOp, operand: Value, to: Type) -> Words {
        use UnaryOp::*;
        let a = self.float(operand);
        let by_width = |scalar, single, double| if a.words.is_wide() { (double, double) } else { (scalar, single) };
        let (scalar, vector) = match op {
            FNeg => return self.emit.apply_sign(-a),
            FAbs => return self.emit.apply_sign(Float { neg: false, abs: true, ..a }),
            Sqrt => return self.emit.square_root(a),
            Sin => return self.emit.periodic(VSinF32, a),
            Cos => return self.emit.periodic(VCosF32, a),
            FloatToHalf => {
                let half = self.half_in_low_bits(operand);
                return Words::one(self.emit.binary32(BinaryOp::And, half, word(0xffff)));
            }
            Floor => by_width(SFloorF32, VFloorF32, VFloorF64),
            Ceil => by_width(SCeilF32, VCeilF32, VCeilF64),
            Trunc => by_width(STruncF32, VTruncF32, VTruncF64),
            FloatToUnsigned if to == Type::I32 => by_width(SCvtU32F32, VCvtU32F32, VCvtU32F64),
            FloatToSigned if to == Type::I32 => by_width(SCvtI32F32, VCvtI32F32, VCvtI32F64),
            FloatToFloat => by_width(VCvtF64F32, VCvtF64F32, VCvtF32F64),
            Exp2 => (VExpF32, VExpF32),
            Log2 => (VLogF32, VLogF32),
            Rsqrt => (VRsqF32, VRsqF32),
            Reciprocal => (VRcpF32, VRcpF32),
            _ => unreachable!("the optimizer expands `{op}` to {to}"),
        };
        self.emit.float_unary(scalar, vector, a)
    }

    /// The upper bits are whatever the register held.
    pub(super) fn half_in_low_bits(&mut self, single: Value) -> Operand {
        let single = self.float(single);
        self.emit.float_unary(SCvtF16F32, VCvtF16F32, single).low()
    }

    pub(super) fn binary(&mut self, inst: Value, op: BinaryOp) -> Location {
        let data = &self.function[inst];
        let (a, b) = (data.args[0], data.args[1]);
        if data.ty == Type::Bool {
            return Location::Test(self.logic(op, self.test(a), self.test(b)));
        }
        Location::Words(if let Some(fused) = self.three_way_choice(op, a, b) {
            fused
        } else if op.is_float() {
            let (a, b) = (self.float(a), self.float(b));
            self.emit.float_binary(op, a, b)
        } else if let Some(fused) = self.fuse(op, a, b) {
            fused
        } else {
            let (a, b) = (self.words(a), self.words(b));
            self.emit.binary(op, a, b)
        })
    }

    /// A minimum or maximum of an `f32` that is itself one.
    fn three_way_choice(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Words> {
        use BinaryOp::{FMax, FMin};
        if !matches!(op, FMin | FMax) || self.function[a].ty != Type::F32 {
            return None;
        }
        [(a, b), (b, a)].into_iter().find_map(|(first, z)| {
            let (inner, x, y) = self.absorbable_binary(first)?;
            let bound = |value| self.function.as_constant(value).map(|bits| f32::from_bits(bits as u32));
            let opcode = match (op, inner) {
                (FMin, FMin) => VMin3F32,
                (FMax, FMax) => VMax3F32,
                // The median of a NaN is the lower bound, and it may confuse an upper bound of zero with -0.0.
                (FMin, FMax) if bound(y)? < bound(z)? && bound(z)? != 0.0 => VMed3F32,
                _ => return None,
            };
            let sources = [x, y, z].map(|value| self.float(value));
            let operands = sources.map(|source| source.words.low());
            let is_better = operands.iter().any(|it| it.is_vector()) && !self.was_fused(first);
            (is_better && self.fits_in_one(opcode, &operands)).then(|| self.emit.float_op(opcode, &sources).words)
        })
    }

    pub(super) fn logic(&mut self, op: BinaryOp, a: Test, b: Test) -> Test {
        let ((a, not_a), (b, not_b)) = (self.emit.mask_or_opposite(a), self.emit.mask_or_opposite(b));
        let [plain, second_negated, both_negated] = match op {
            BinaryOp::And => [MaskOp::AND, MaskOp::AND_NOT, MaskOp::NOR],
            BinaryOp::Or => [MaskOp::OR, MaskOp::OR_NOT, MaskOp::NAND],
            _ => [MaskOp::XOR, MaskOp::XNOR, MaskOp::XOR],
        };
        Test::mask(match (not_a, not_b) {
            (false, false) => self.emit.mask_op(plain, &[a, b]),
            (false, true) => self.emit.mask_op(second_negated, &[a, b]),
            (true, false) => self.emit.mask_op(second_negated, &[b, a]),
            (true, true) => self.emit.mask_op(both_negated, &[a, b]),
        })
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: Value, b: Value) -> Test {
        use Comparison::*;
        if self.function[a].ty == Type::Bool {
            return self.logic(BinaryOp::Xor, self.test(a), self.test(b)).negated_if(comparison == Eq);
        }
        let condition = match comparison {
            Eq | FEq => Condition::Eq,
            Ne => Condition::Lg,
            FNe => Condition::Neq,
            ULt | SLt | FLt => Condition::Lt,
            ULe | SLe | FLe => Condition::Le,
            UGt | SGt | FGt => Condition::Gt,
            UGe | SGe | FGe => Condition::Ge,
        };
        if comparison.is_float() {
            let (a, b) = (self.float(a), self.float(b));
            return self.emit.float_test(condition, a, b);
        }
        let (mut a, mut b) = (self.words(a), self.words(b));
        let mut is_signed = matches!(comparison, SLt | SLe | SGt | SGe);
        if a.high() == ZERO && b.high() == ZERO {
            (a, b, is_signed) = (Words::one(a.low()), Words::one(b.low()), false);
        }
        let ty = match (a.is_wide(), is_signed) {
            (false, false) => gk_isa::Type::U32,
            (false, true) => gk_isa::Type::I32,
            (true, false) => gk_isa::Type::U64,
            (true, true) => gk_isa::Type::I64,
        };
        Test::compare(condition, ty, self.emit.join(a), self.emit.join(b))
    }

    pub(super) fn fma(&mut self, data: &ValueData) -> Location {
        let [a, b, c] = [0, 1, 2].map(|index| self.float(data.args[index]));
        Location::Words(self.emit.fma(a, b, c).words)
    }
}
