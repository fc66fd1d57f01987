//! Integer arithmetic, on the scalar unit whenever no operand is in a vector register.

use gk_isa::{Condition, Opcode, Opcode::*};
use gk_ssa::{BinaryOp, Type, UnaryOp, eval};

use super::{Emitter, Float, ONES, Test, ZERO, word, words_of};
use crate::mir::{Operand, OperandExt, Words};

impl Emitter<'_> {
    /// Takes floats too.
    pub fn binary(&mut self, op: BinaryOp, a: Words, b: Words) -> Words {
        match op {
            _ if op.is_float() => self.float_binary(op, Float::from(a), Float::from(b)),
            _ if a.is_wide() => self.binary64(op, a, b),
            _ => Words::one(self.binary32(op, a.low(), b.low())),
        }
    }

    /// The vector instruction for an operation on one word. Shifts take their count first.
    pub fn vector_opcode(&self, op: BinaryOp) -> Opcode {
        self.opcodes(op).1
    }

    fn opcodes(&self, op: BinaryOp) -> (Opcode, Opcode) {
        let carryless = self.target.has(VAddU32);
        match op {
            BinaryOp::Add => (SAddI32, if carryless { VAddU32 } else { VAddCoU32 }),
            BinaryOp::Sub => (SSubI32, if carryless { VSubU32 } else { VSubCoU32 }),
            BinaryOp::Mul => (SMulI32, VMulLoU32),
            BinaryOp::UMulHi => (SMulHiU32, VMulHiU32),
            BinaryOp::SMulHi => (SMulHiI32, VMulHiI32),
            BinaryOp::And => (SAndB32, VAndB32),
            BinaryOp::Or => (SOrB32, VOrB32),
            BinaryOp::Xor => (SXorB32, VXorB32),
            BinaryOp::Shl => (SLshlB32, VLshlrevB32),
            BinaryOp::LShr => (SLshrB32, VLshrrevB32),
            BinaryOp::AShr => (SAshrI32, VAshrrevI32),
            BinaryOp::UMin => (SMinU32, VMinU32),
            BinaryOp::UMax => (SMaxU32, VMaxU32),
            BinaryOp::SMin => (SMinI32, VMinI32),
            BinaryOp::SMax => (SMaxI32, VMaxI32),
            BinaryOp::FAdd => (SAddF32, VAddF32),
            BinaryOp::FSub => (SSubF32, VSubF32),
            BinaryOp::FMul => (SMulF32, VMulF32),
            BinaryOp::FMin => (SMinF32, VMinF32),
            BinaryOp::FMax => (SMaxF32, VMaxF32),
            _ => unreachable!("`{op}` is no single instruction"),
        }
    }

    /// Of the two, the scalar instruction if the target has it and the operands allow it.
    pub fn choose(&self, (scalar, vector): (Opcode, Opcode), operands: &[Operand]) -> Opcode {
        if self.target.has(scalar) && !operands.iter().any(|operand| operand.is_vector()) { scalar } else { vector }
    }

    pub fn binary32(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        if let Some(simpler) = simplify(op, a, b) {
            return simpler;
        }
        if op == BinaryOp::UAddSat {
            return self.saturating_add(a, b);
        }
        let opcode = self.choose(self.opcodes(op), &[a, b]);
        self.op(opcode, &if op.is_shift() && opcode.class().is_valu() { [b, a] } else { [a, b] })
    }

    fn saturating_add(&mut self, a: Operand, b: Operand) -> Operand {
        if !a.is_vector() && !b.is_vector() {
            let sum = self.op(SAddU32, &[a, b]);
            return self.op(SCselectB32, &[ONES, sum]);
        }
        let mut add = self.build(self.vector_opcode(BinaryOp::Add), &[a, b]);
        add.mods.clamp = add.opcode == VAddU32;
        let sum = self.finish(add);
        if add.mods.clamp { sum } else { self.op(VCndmaskB32, &[sum, ONES, self.vcc]) }
    }

    fn binary64(&mut self, op: BinaryOp, a: Words, b: Words) -> Words {
        let pick = |emitter: &mut Self, condition, ty| {
            let test = Test::compare(condition, ty, emitter.join(a), emitter.join(b));
            emitter.select(test, a, b)
        };
        match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => a.zip(b, |a, b| self.binary32(op, a, b)),
            BinaryOp::Add | BinaryOp::Sub => self.add64(op, a, b),
            BinaryOp::Mul => self.multiply64(a, b, Words::two(ZERO, ZERO)),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => self.shift64(op, a, b.low()),
            BinaryOp::UMin => pick(self, Condition::Lt, gk_isa::Type::U64),
            BinaryOp::UMax => pick(self, Condition::Gt, gk_isa::Type::U64),
            BinaryOp::SMin => pick(self, Condition::Lt, gk_isa::Type::I64),
            BinaryOp::SMax => pick(self, Condition::Gt, gk_isa::Type::I64),
            _ => unreachable!("the optimizer expands 64-bit `{op}`"),
        }
    }

    fn add64(&mut self, op: BinaryOp, a: Words, b: Words) -> Words {
        let adds = op == BinaryOp::Add;
        if b.low() == ZERO || (adds && a.low() == ZERO) {
            return a.zip(b, |a, b| self.binary32(op, a, b));
        }
        let both_joined = self.mir.joined(a).is_some() && self.mir.joined(b).is_some();
        if !a.is_vector() && !b.is_vector() {
            let (whole, low, high) = if adds { (SAddU64, SAddU32, SAddcU32) } else { (SSubU64, SSubU32, SSubbU32) };
            if both_joined && self.target.has(whole) {
                return self.op_on_words(whole, &[a, b]);
            }
            return Words::two(self.op(low, &[a.low(), b.low()]), self.op(high, &[a.high(), b.high()]));
        }
        // Making a pair costs a move, unless a loop does it once.
        let in_loop = self.sharing.as_ref().is_some_and(|sharing| sharing.depth() > 0);
        let is_pair = |words: Words| self.mir.joined(words).is_some() || (in_loop && words.high() == ZERO);
        if adds && self.target.has(VLshlAddU64) && is_pair(a) && is_pair(b) {
            return self.op_on_words(VLshlAddU64, &[a, Words::one(ZERO), b]);
        }
        let (low, high) = if adds { (VAddCoU32, VAddcCoU32) } else { (VSubCoU32, VSubbCoU32) };
        let mut low = self.build(low, &[a.low(), b.low()]);
        let mut high = self.build(high, &[a.high(), b.high(), self.vcc]);
        (low.defs[1], high.defs[1]) = (self.vcc, self.vcc);
        Words::two(self.finish(low), self.finish(high))
    }

    /// `a * b + addend`
    pub fn multiply64(&mut self, a: Words, b: Words, addend: Words) -> Words {
        let is_scalar = !a.is_vector() && !b.is_vector();
        let product = if is_scalar && self.target.has(SMulU64) {
            let product = self.op_on_words(SMulU64, &[a, b]);
            return self.add64(BinaryOp::Add, product, addend);
        } else if is_scalar && self.target.has(SMulHiU32) {
            let [low, high] = [BinaryOp::Mul, BinaryOp::UMulHi].map(|op| self.binary32(op, a.low(), b.low()));
            self.add64(BinaryOp::Add, Words::two(low, high), addend)
        } else {
            let addend = self.join(addend);
            words_of(self.op(VMadU64U32, &[a.low(), b.low(), addend]))
        };
        let crossed = [(a.low(), b.high()), (a.high(), b.low())].map(|(a, b)| self.binary32(BinaryOp::Mul, a, b));
        if product.is_vector() && !crossed.contains(&ZERO) && self.target.has(VAdd3U32) {
            return Words::two(product.low(), self.op(VAdd3U32, &[product.high(), crossed[0], crossed[1]]));
        }
        let high = crossed.into_iter().fold(product.high(), |sum, term| self.binary32(BinaryOp::Add, sum, term));
        Words::two(product.low(), high)
    }

    fn shift64(&mut self, op: BinaryOp, a: Words, count: Operand) -> Words {
        match (op, count.constant().map(|count| count as u32 % 64)) {
            (_, Some(0)) => return a,
            (BinaryOp::Shl, Some(count @ 32..)) => {
                return Words::two(ZERO, self.binary32(op, a.low(), word(count - 32)));
            }
            (_, Some(count @ 32..)) => {
                let fill = if op == BinaryOp::AShr { self.binary32(op, a.high(), word(31)) } else { ZERO };
                return Words::two(self.binary32(op, a.high(), word(count - 32)), fill);
            }
            (BinaryOp::LShr, Some(_)) if a.high() == ZERO => {
                return Words::two(self.binary32(op, a.low(), count), ZERO);
            }
            _ => {}
        }
        let (scalar, reversed, plain) = match op {
            BinaryOp::Shl => (SLshlB64, VLshlrevB64, VLshlB64),
            BinaryOp::LShr => (SLshrB64, VLshrrevB64, VLshrB64),
            _ => (SAshrI64, VAshrrevI64, VAshrI64),
        };
        match self.choose((scalar, reversed), &[a.low(), a.high(), count]) {
            opcode if opcode == scalar => self.op_on_words(scalar, &[a, Words::one(count)]),
            _ if self.target.has(reversed) => self.op_on_words(reversed, &[Words::one(count), a]),
            _ => self.op_on_words(plain, &[a, Words::one(count)]),
        }
    }

    pub fn unary32(&mut self, opcodes: (Opcode, Opcode), a: Operand) -> Operand {
        self.op(self.choose(opcodes, &[a]), &[a])
    }

    pub fn popcount(&mut self, a: Words) -> Operand {
        match a.high() {
            _ if a.is_vector() => {
                a.iter().fold(ZERO, |sum, &word| if word == ZERO { sum } else { self.op(VBcntU32B32, &[word, sum]) })
            }
            Operand::None | ZERO => self.op(SBcnt1I32B32, &[a.low()]),
            _ => self.op_on_words(SBcnt1I32B64, &[a]).low(),
        }
    }

    /// The hardware gives -1 for zero, which an unsigned minimum turns into the width.
    pub fn count_zeros(&mut self, op: UnaryOp, a: Words, may_be_zero: bool) -> Operand {
        let is_leading = op == UnaryOp::LeadingZeros;
        let opcodes = if is_leading { (SFlbitI32B32, VFfbhU32) } else { (SFf1I32B32, VFfblB32) };
        let (near, far) = if is_leading && a.is_wide() { (a.high(), a.low()) } else { (a.low(), a.high()) };
        let near = self.unary32(opcodes, near);
        let otherwise = if a.is_wide() {
            let far = self.count_zeros(op, Words::one(far), true);
            self.binary32(BinaryOp::Add, far, word(32))
        } else if may_be_zero {
            word(32)
        } else {
            return near;
        };
        self.binary32(BinaryOp::UMin, near, otherwise)
    }
}

/// The words of wide values are often constant, which SSA cannot see.
fn simplify(op: BinaryOp, a: Operand, b: Operand) -> Option<Operand> {
    use BinaryOp::*;
    match (op, a, b) {
        (_, Operand::Const(a), Operand::Const(b)) => eval::binary(op, Type::I32, a, b).map(Operand::Const),
        (_, Operand::Const(_), _) if op.is_commutative() => simplify(op, b, a),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, ZERO) | (And, _, ONES) | (Mul, _, Operand::Const(1)) => Some(a),
        (And | Mul, _, ZERO) | (Or, _, ONES) => Some(b),
        _ => None,
    }
}
