//! The operations that one thread does alone, with the exact meaning that `gk_ssa::eval` gives them.
//!
//! Every float instruction names its rounding, which also forbids ptxas to fuse it, and none flushes denormals.

use gk_ssa::{BinaryOp, Comparison, Type, UnaryOp};

use crate::writer::{Operand, Writer};

/// An operator's instruction, and the letter that goes before the width in its type.
pub(crate) fn spelling(op: BinaryOp) -> (&'static str, char) {
    use BinaryOp::*;
    match op {
        Add => ("add", 'u'),
        Sub => ("sub", 'u'),
        Mul => ("mul.lo", 'u'),
        UMulHi => ("mul.hi", 'u'),
        SMulHi => ("mul.hi", 's'),
        UDiv => ("div", 'u'),
        SDiv => ("div", 's'),
        URem => ("rem", 'u'),
        SRem => ("rem", 's'),
        And => ("and", 'b'),
        Or => ("or", 'b'),
        Xor => ("xor", 'b'),
        Shl => ("shl", 'b'),
        LShr => ("shr", 'u'),
        AShr => ("shr", 's'),
        UMin => ("min", 'u'),
        UMax => ("max", 'u'),
        SMin => ("min", 's'),
        SMax => ("max", 's'),
        FAdd => ("add.rn", 'f'),
        FSub => ("sub.rn", 'f'),
        FMul => ("mul.rn", 'f'),
        FDiv => ("div.rn", 'f'),
        FMin => ("min", 'f'),
        FMax => ("max", 'f'),
        UAddSat | FRem => unreachable!("`{op}` is expanded before it is spelled"),
    }
}

impl Writer {
    pub(crate) fn binary(&mut self, op: BinaryOp, left: Operand, mut right: Operand) -> Operand {
        let (ty, bits) = (left.ty, left.ty.bits());
        if op == BinaryOp::UAddSat {
            let room = self.unary(UnaryOp::Not, ty, right);
            let clamped = self.binary(BinaryOp::UMin, left, room);
            return self.binary(BinaryOp::Add, clamped, right);
        }
        if op.is_shift() {
            // PTX clamps the count instead.
            right = match right.as_constant() {
                Some(count) => Operand::word(count as u32 % bits),
                None => self.binary_constant(BinaryOp::And, right, u64::from(bits - 1)),
            };
        }
        match spelling(op) {
            (name, _) if ty == Type::Bool => self.define(ty, format_args!("{name}.pred"), &[left, right]),
            (name, letter) => self.define(ty, format_args!("{name}.{letter}{bits}"), &[left, right]),
        }
    }

    pub(crate) fn binary_constant(&mut self, op: BinaryOp, left: Operand, right: u64) -> Operand {
        self.binary(op, left, Operand::constant(left.ty, right))
    }

    pub(crate) fn compare(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Operand {
        use Comparison::*;
        if left.ty == Type::Bool {
            let differ = self.binary(BinaryOp::Xor, left, right);
            return if comparison == Ne { differ } else { self.unary(UnaryOp::Not, Type::Bool, differ) };
        }
        let relation = match comparison {
            Eq | FEq => "eq",
            Ne => "ne",
            FNe => "neu",
            ULt | SLt | FLt => "lt",
            ULe | SLe | FLe => "le",
            UGt | SGt | FGt => "gt",
            UGe | SGe | FGe => "ge",
        };
        let letter = match comparison {
            SLt | SLe | SGt | SGe => 's',
            _ if comparison.is_float() => 'f',
            _ => 'u',
        };
        self.define(Type::Bool, format_args!("setp.{relation}.{letter}{}", left.ty.bits()), &[left, right])
    }

    pub(crate) fn compare_constant(&mut self, comparison: Comparison, left: Operand, right: u64) -> Operand {
        self.compare(comparison, left, Operand::constant(left.ty, right))
    }

    pub(crate) fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Operand {
        if if_true.ty != Type::Bool {
            let opcode = format_args!("selp.{}", if_true.untyped());
            return self.define(if_true.ty, opcode, &[if_true, if_false, condition]);
        }
        let (result, condition) = (self.copy(if_false), self.condition(condition));
        self.statement(format_args!("@{condition} mov.pred {result}, {if_true}"));
        result
    }

    pub(crate) fn unary(&mut self, op: UnaryOp, to: Type, operand: Operand) -> Operand {
        use UnaryOp::*;
        let (from, to_bits, bits) = (operand.ty, to.bits(), operand.ty.bits());
        let sign = 1 << (bits - 1);
        let opcode = match op {
            Bitcast => return operand.view(to),
            FNeg => return self.binary_constant(BinaryOp::Xor, operand.as_integer(), sign).view(to),
            FAbs => return self.binary_constant(BinaryOp::And, operand.as_integer(), !sign).view(to),
            ZeroExtend if from == Type::Bool => {
                return self.select(operand, Operand::constant(to, 1), Operand::constant(to, 0));
            }
            TrailingZeros => {
                let reversed = self.unary(ReverseBits, from, operand);
                return self.unary(LeadingZeros, to, reversed);
            }
            FloatToUnsigned => return self.float_to_integer('u', to, operand),
            FloatToSigned => return self.float_to_integer('s', to, operand),
            HalfToFloat => {
                let operand = self.in_register(operand);
                return self.define(to, "cvt.f32.f16", &[operand]);
            }
            Round => unreachable!("the optimizer expands `{op}`"),
            Not => format_args!("not.{}", operand.untyped()),
            Popcount => format_args!("popc.b{bits}"),
            LeadingZeros => format_args!("clz.b{bits}"),
            ReverseBits => format_args!("brev.b{bits}"),
            Sqrt => format_args!("sqrt.rn.{from}"),
            Floor => format_args!("cvt.rmi.{from}.{from}"),
            Ceil => format_args!("cvt.rpi.{from}.{from}"),
            Trunc => format_args!("cvt.rzi.{from}.{from}"),
            Exp2 => format_args!("ex2.approx.f32"),
            Log2 => format_args!("lg2.approx.f32"),
            Sin => format_args!("sin.approx.f32"),
            Cos => format_args!("cos.approx.f32"),
            Rsqrt => format_args!("rsqrt.approx.f32"),
            Reciprocal => format_args!("rcp.approx.f32"),
            ZeroExtend | Narrow => format_args!("cvt.u{to_bits}.u{bits}"),
            SignExtend => format_args!("cvt.s64.s32"),
            UnsignedToFloat => format_args!("cvt.rn.{to}.u{bits}"),
            SignedToFloat => format_args!("cvt.rn.{to}.s{bits}"),
            FloatToFloat if to == Type::F64 => format_args!("cvt.f64.f32"),
            FloatToFloat => format_args!("cvt.rn.f32.f64"),
            FloatToHalf => format_args!("cvt.rn.f16.{from}"),
        };
        self.define(to, opcode, &[operand])
    }

    /// `cvt` saturates, but takes NaN to zero only when both types have 32 bits.
    fn float_to_integer(&mut self, letter: char, to: Type, operand: Operand) -> Operand {
        let converted = self.define(to, format_args!("cvt.rzi.{letter}{}.{}", to.bits(), operand.ty), &[operand]);
        if (operand.ty, to) == (Type::F32, Type::I32) {
            return converted;
        }
        let is_number = self.compare(Comparison::FEq, operand, operand);
        self.select(is_number, converted, Operand::constant(to, 0))
    }

    /// The low and high words of a 64-bit operand.
    pub(crate) fn split(&mut self, operand: Operand) -> [Operand; 2] {
        let (operand, [low, high]) = (self.in_register(operand), [Type::I32; 2].map(|ty| self.register(ty)));
        self.statement(format_args!("mov.b64 {{{low}, {high}}}, {operand}"));
        [low, high]
    }

    pub(crate) fn join(&mut self, ty: Type, [low, high]: [Operand; 2]) -> Operand {
        self.define(ty, "mov.b64", &[format_args!("{{{low}, {high}}}")])
    }
}
