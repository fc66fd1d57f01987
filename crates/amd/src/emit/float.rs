//! Float arithmetic. Denormals are on, and the mode that makes minima care about signalling NaNs is off.

use gk_isa::{Condition, Opcode, Opcode::*, Type};
use gk_ssa::BinaryOp;

use super::{Emitter, Test, ZERO, word, words_of};
use crate::mir::{Inst, Operand, OperandExt, Words};

/// A float source, with the changes of sign that a vector instruction makes for free.
#[derive(Clone, Copy)]
pub(crate) struct Float {
    pub words: Words,
    pub neg: bool,
    pub abs: bool,
}

impl From<Words> for Float {
    fn from(words: Words) -> Self {
        Float { words, neg: false, abs: false }
    }
}

impl std::ops::Neg for Float {
    type Output = Float;

    fn neg(self) -> Float {
        Float { neg: !self.neg, ..self }
    }
}

impl Float {
    fn by_width<T>(self, single: T, double: T) -> T {
        if self.words.is_wide() { double } else { single }
    }

    /// A constant as wide as this source.
    fn constant(self, value: f64) -> Float {
        let bits = self.by_width((value as f32).to_bits().into(), value.to_bits());
        Words::split(Operand::Const(bits), self.words.width()).into()
    }

    fn is_scalar(self) -> bool {
        !(self.neg || self.abs || self.words.is_vector())
    }
}

/// The classes of `v_cmp_class` that are their own square root: both zeros, and infinity.
const ZERO_OR_INFINITY: u32 = 0x260;

impl Emitter<'_> {
    /// The operands, and their bits for the `neg` and `abs` modifiers.
    pub fn float_sources(&mut self, sources: &[Float]) -> ([Operand; 3], u8, u8) {
        let (mut operands, mut neg, mut abs) = ([Operand::None; 3], 0, 0);
        for (index, source) in sources.iter().enumerate() {
            operands[index] = self.join(source.words);
            neg |= u8::from(source.neg) << index;
            abs |= u8::from(source.abs) << index;
        }
        (operands, neg, abs)
    }

    fn build_float(&mut self, opcode: Opcode, sources: &[Float]) -> Inst {
        let (operands, neg, abs) = self.float_sources(sources);
        let mut inst = self.build(opcode, &operands);
        (inst.mods.neg, inst.mods.abs) = (neg, abs);
        inst
    }

    pub fn float_op(&mut self, opcode: Opcode, sources: &[Float]) -> Float {
        let inst = self.build_float(opcode, sources);
        words_of(self.finish(inst)).into()
    }

    /// With the scalar instruction where the target has it and the source allows it.
    pub fn float_unary(&mut self, scalar: Opcode, vector: Opcode, a: Float) -> Words {
        self.float_op(if a.is_scalar() && self.target.has(scalar) { scalar } else { vector }, &[a]).words
    }

    /// The source with its sign changed by bit operations, for a user that takes no modifiers.
    pub fn apply_sign(&mut self, a: Float) -> Words {
        let top = a.by_width(a.words.low(), a.words.high());
        let top = match (a.abs, a.neg) {
            (false, false) => top,
            (false, true) => self.binary32(BinaryOp::Xor, top, word(1 << 31)),
            (true, false) => self.binary32(BinaryOp::And, top, word(!(1 << 31))),
            (true, true) => self.binary32(BinaryOp::Or, top, word(1 << 31)),
        };
        a.by_width(Words::one(top), Words::two(a.words.low(), top))
    }

    pub fn double_opcode(op: BinaryOp) -> Opcode {
        match op {
            BinaryOp::FAdd => VAddF64,
            BinaryOp::FMul => VMulF64,
            BinaryOp::FMin => VMinF64,
            BinaryOp::FMax => VMaxF64,
            _ => unreachable!("`{op}` is no single instruction"),
        }
    }

    pub fn float_binary(&mut self, op: BinaryOp, a: Float, b: Float) -> Words {
        match op {
            BinaryOp::FDiv => self.divide(a, b).words,
            BinaryOp::FSub if a.words.is_wide() => self.float_binary(BinaryOp::FAdd, a, -b),
            _ if a.words.is_wide() => self.float_op(Self::double_opcode(op), &[a, b]).words,
            _ if a.is_scalar() && b.is_scalar() => Words::one(self.binary32(op, a.words.low(), b.words.low())),
            BinaryOp::FSub if a.words.is_vector() && !b.words.is_vector() => self.float_op(VSubrevF32, &[b, a]).words,
            _ => self.float_op(self.vector_opcode(op), &[a, b]).words,
        }
    }

    fn multiply(&mut self, a: Float, b: Float) -> Float {
        self.float_binary(BinaryOp::FMul, a, b).into()
    }

    pub fn fma(&mut self, a: Float, b: Float, c: Float) -> Float {
        let result = self.float_op(a.by_width(VFmaF32, VFmaF64), &[a, b, c]);
        if let (Some(result), Some(addend)) = (result.words.low().register(), c.words.low().register()) {
            self.mir.update(result, |unit| unit.prefers = addend.is_vector().then_some(addend.first));
        }
        result
    }

    /// Newton's method on scaled operands, ending in the hardware's own rounding and special-case steps.
    fn divide(&mut self, numerator: Float, denominator: Float) -> Float {
        let scale = numerator.by_width(VDivScaleF32, VDivScaleF64);
        // `v_div_scale` has no room for the `abs` modifier, and its first source must be one of the other two.
        let [mut n, d] = [numerator, denominator].map(|it| if it.abs { self.apply_sign(it).into() } else { it });
        if !n.words.is_vector() && !d.words.is_vector() {
            n.words = words_of(self.in_vector(n.words));
        }
        let one = n.constant(1.0);
        let scaled_d = self.float_op(scale, &[d, d, n]);
        let mut reciprocal = self.float_op(n.by_width(VRcpF32, VRcpF64), &[scaled_d]);
        let mut scale_numerator = self.build_float(scale, &[n, d, n]);
        scale_numerator.defs[1] = self.vcc;
        let scaled_n = Float::from(words_of(self.finish(scale_numerator)));
        for _ in 0..n.by_width(1, 2) {
            let error = self.fma(-scaled_d, reciprocal, one);
            reciprocal = self.fma(error, reciprocal, reciprocal);
        }
        let mut quotient = self.multiply(scaled_n, reciprocal);
        let mut residual = self.fma(-scaled_d, quotient, scaled_n);
        if !n.words.is_wide() {
            quotient = self.fma(residual, reciprocal, quotient);
            residual = self.fma(-scaled_d, quotient, scaled_n);
        }
        let mut round = self.build_float(n.by_width(VDivFmasF32, VDivFmasF64), &[residual, reciprocal, quotient]);
        round.srcs[3] = self.vcc;
        let rounded = words_of(self.finish(round));
        self.float_op(n.by_width(VDivFixupF32, VDivFixupF64), &[rounded.into(), d, n])
    }

    /// Correctly rounded. Small operands are scaled up first, so that no residual underflows.
    pub fn square_root(&mut self, a: Float) -> Words {
        let (limit, scaling) = a.by_width((-96, 32), (-767, 256));
        let is_small = self.float_test(Condition::Lt, a, a.constant(2f64.powi(limit)));
        let up = self.select(is_small, Words::one(word(scaling)), Words::one(ZERO));
        let ldexp = a.by_width(VLdexpF32, VLdexpF64);
        let x = self.float_op(ldexp, &[a, up.into()]);
        let root = if a.words.is_wide() { self.double_root(x) } else { self.single_root(x) };
        let half = self.binary32(BinaryOp::LShr, up.low(), word(1));
        let down = Words::one(self.binary32(BinaryOp::Sub, ZERO, half));
        self.float_op(ldexp, &[root, down.into()]).words
    }

    /// The estimate is within one unit, so the answer is it or a neighbour, and the signs of two residuals say which.
    /// For zero, infinity and NaN neither test holds.
    fn single_root(&mut self, x: Float) -> Float {
        let estimate = self.float_op(VSqrtF32, &[x]);
        let mut root = estimate.words;
        for (step, condition) in [(u32::MAX, Condition::Le), (1, Condition::Gt)] {
            let neighbour = self.binary(BinaryOp::Add, estimate.words, Words::one(word(step)));
            let residual = self.fma(-Float::from(neighbour), estimate, x);
            let test = self.float_test(condition, residual, x.constant(0.0));
            root = self.select(test, neighbour, root);
        }
        root.into()
    }

    /// One Goldschmidt step on the reciprocal root, then two corrections by the residual.
    fn double_root(&mut self, x: Float) -> Float {
        let (half, estimate) = (x.constant(0.5), self.float_op(VRsqF64, &[x]));
        let (root, half_inverse) = (self.multiply(x, estimate), self.multiply(estimate, half));
        let error = self.fma(-half_inverse, root, half);
        let (mut root, half_inverse) = (self.fma(root, error, root), self.fma(half_inverse, error, half_inverse));
        for _ in 0..2 {
            let residual = self.fma(-root, root, x);
            root = self.fma(residual, half_inverse, root);
        }
        let is_own_root = self.op_on_words(VCmpClassF64, &[x.words, Words::one(word(ZERO_OR_INFINITY))]);
        let is_own_root = self.join(is_own_root);
        self.select(Test::mask(is_own_root), x.words, root.words).into()
    }

    pub fn float_test(&mut self, condition: Condition, a: Float, b: Float) -> Test {
        let ([left, right, _], neg, abs) = self.float_sources(&[a, b]);
        Test::Compare(super::Compare {
            condition,
            ty: a.by_width(Type::F32, Type::F64),
            operands: [left, right],
            neg,
            abs,
        })
    }

    /// `v_sin_f32` and `v_cos_f32` take whole turns, and before gfx10 only up to 256 of them.
    pub fn periodic(&mut self, opcode: Opcode, radians: Float) -> Words {
        let mut turns = self.multiply(radians, radians.constant(std::f64::consts::TAU.recip()));
        if self.target.major() < 10 {
            turns = self.float_op(VFractF32, &[turns]);
        }
        self.float_op(opcode, &[turns]).words
    }
}
