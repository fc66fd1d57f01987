//! The types that each operation takes and gives.

use smallvec::SmallVec;

use crate::{
    AtomicOp, BinaryOp, Comparison, Form, Function, Memory, Op, ParamKind, Space, Type, UnaryOp, Value, ValueData,
};

/// A problem reads on from the name of the operation.
pub(super) type Result = std::result::Result<(), String>;

pub(super) fn list(function: &Function, values: &[Value]) -> String {
    values.iter().map(|&value| function[value].ty.name()).collect::<Vec<_>>().join(", ")
}

/// The type of an instruction's result, unless its operands leave a choice.
pub(crate) fn implied_type(function: &Function, op: Op, args: &[Value]) -> Option<Type> {
    use UnaryOp::*;
    Some(match op {
        Op::Store(_) | Op::Atomic(AtomicOp::Store, ..) | Op::Fence(_) | Op::Barrier => Type::Void,
        Op::Load(memory) | Op::Atomic(_, memory, _) => function[memory].element.value_type(),
        Op::Builtin(_) | Op::Unary(Popcount | LeadingZeros | TrailingZeros | Narrow | FloatToHalf) => Type::I32,
        Op::Ballot | Op::Unary(SignExtend) => Type::I64,
        Op::Unary(HalfToFloat) => Type::F32,
        Op::Compare(_) | Op::Any | Op::All | Op::Elect => Type::Bool,
        Op::Unary(ZeroExtend | Bitcast | FloatToFloat) => return None,
        Op::Unary(UnsignedToFloat | SignedToFloat | FloatToUnsigned | FloatToSigned) => return None,
        Op::Select => function[*args.get(1)?].ty,
        _ => function[*args.first()?].ty,
    })
}

pub(super) fn check(function: &Function, value: Value) -> Result {
    let ValueData { op, ty, ref args, .. } = function[value];
    if function.form == Form::Structured && (ty == Type::Opaque || matches!(op, Op::Opaque(_))) {
        return Err("is opaque, which needs a `free kernel`".to_owned());
    }
    if let Op::Opaque(_) = op {
        return Ok(());
    }
    if let Some(memory) = op.memory() {
        check_access(op, &function[memory])?;
    }
    let operands: SmallVec<Type, 4> = args.iter().map(|&arg| function[arg].ty).collect();
    if accepts(function, op, &operands, ty) && implied_type(function, op, args).is_none_or(|implied| implied == ty) {
        return Ok(());
    }
    Err(format!("cannot take ({}) and give {ty}", list(function, args)))
}

fn check_access(op: Op, memory: &Memory) -> Result {
    let is_atomic = matches!(op, Op::Atomic(..));
    let problem = match memory.space {
        Space::Global { mutable: false } if !matches!(op, Op::Load(_)) => "is read-only",
        Space::Private { .. } if is_atomic => "is private",
        _ if is_atomic && memory.element.size() < 4 => "has elements narrower than 32 bits",
        _ => return Ok(()),
    };
    Err(format!("cannot be used on `@{}`, which {problem}", memory.name))
}

/// Whether the operands suit the operation. The result matters only where it is not implied.
fn accepts(function: &Function, op: Op, operands: &[Type], result: Type) -> bool {
    let is_number = |ty: Type| ty.is_int() || ty.is_float();
    match (op, operands) {
        (Op::Const(bits), []) => result != Type::Void && bits <= result.mask(),
        (Op::Undef | Op::BlockParam, []) => result != Type::Void,
        (Op::Param(index), []) => (function.params.get(index as usize))
            .is_some_and(|param| matches!(param.kind, ParamKind::Scalar(scalar) if scalar.value_type() == result)),
        (Op::Builtin(_) | Op::Fence(_) | Op::Barrier | Op::Elect, []) => true,
        (Op::Copy | Op::RequireUniform | Op::AssumeUniform, [_]) => true,
        (Op::Unary(op), &[operand]) => unary_accepts(op, operand, result),
        (Op::Binary(op), &[left, right]) => {
            binary_accepts(op, left) && right == if op.is_shift() { Type::I32 } else { left }
        }
        (Op::Compare(comparison), &[left, right]) if left == right => match left {
            Type::Bool => matches!(comparison, Comparison::Eq | Comparison::Ne),
            _ => is_number(left) && comparison.is_float() == left.is_float(),
        },
        (Op::Fma, &[a, b, c]) => a.is_float() && a == b && b == c,
        (Op::Select, &[Type::Bool, if_true, if_false]) => if_true == if_false,
        (Op::Load(_), &[index]) => index.is_int(),
        (Op::Store(memory), &[index, value]) => index.is_int() && value == function[memory].element.value_type(),
        (Op::Atomic(op, memory, _), [index, values @ ..]) => {
            let element = function[memory].element.value_type();
            index.is_int() && values.iter().all(|&ty| ty == element) && atomic_accepts(op, element, values.len())
        }
        (Op::Reduce(op, _) | Op::Scan(op, _), &[ty]) => {
            is_number(ty) && binary_accepts(op, ty) && op.identity(ty).is_some()
        }
        (Op::Ballot | Op::Any | Op::All, [Type::Bool]) => true,
        (Op::ReadFirst, &[ty]) | (Op::ReadLane | Op::Shuffle, &[ty, Type::I32]) => is_number(ty),
        _ => false,
    }
}

fn unary_accepts(op: UnaryOp, operand: Type, result: Type) -> bool {
    use UnaryOp::*;
    match op {
        Not => operand.is_int() || operand == Type::Bool,
        Popcount | LeadingZeros | TrailingZeros | ReverseBits => operand.is_int(),
        FNeg | FAbs | Sqrt | Floor | Ceil | Trunc | Round | FloatToHalf => operand.is_float(),
        Exp2 | Log2 | Sin | Cos | Rsqrt | Reciprocal => operand == Type::F32,
        ZeroExtend => matches!((operand, result), (Type::Bool, Type::I32) | (Type::Bool | Type::I32, Type::I64)),
        SignExtend | HalfToFloat => operand == Type::I32,
        Narrow => operand == Type::I64,
        Bitcast => operand.bits() == result.bits() && operand.is_float() != result.is_float(),
        UnsignedToFloat | SignedToFloat => operand.is_int() && result.is_float(),
        FloatToUnsigned | FloatToSigned => operand.is_float() && result.is_int(),
        FloatToFloat => operand.is_float() && result.is_float() && operand != result,
    }
}

fn binary_accepts(op: BinaryOp, ty: Type) -> bool {
    match ty {
        Type::Bool => matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor),
        _ if op.is_float() => ty.is_float(),
        _ => ty.is_int(),
    }
}

fn atomic_accepts(op: AtomicOp, element: Type, value_count: usize) -> bool {
    match (op, value_count) {
        (AtomicOp::Update(op), 1) => {
            binary_accepts(op, element)
                && (op.identity(element).is_some() || matches!(op, BinaryOp::Sub | BinaryOp::FSub))
        }
        (AtomicOp::Inc | AtomicOp::Dec, 1) => element.is_int(),
        (AtomicOp::Load, 0) | (AtomicOp::Swap | AtomicOp::Store, 1) | (AtomicOp::CompareSwap, 2) => true,
        _ => false,
    }
}
