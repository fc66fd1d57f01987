//! Pure instructions, in a form that is easy to match and to hash.

use std::hash::{Hash, Hasher};

use gk_ssa::{BinaryOp, Builtin, Comparison, Function, MemoryId, Op, Origin, Type, UnaryOp, Value, ValueData};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expr {
    Builtin(Builtin),
    Unary(UnaryOp, Type, Value),
    Binary(BinaryOp, Value, Value),
    Compare(Comparison, Value, Value),
    Select(Value, Value, Value),
    Fma(Value, Value, Value),
    /// From a read-only buffer.
    Load(MemoryId, Value),
}

/// One word, where a derived hash would mix in each field by itself.
impl Hash for Expr {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let word = |kind: u32, a: Value, b: Value| {
            u64::from(a.into_raw().into_u32()) ^ u64::from(b.into_raw().into_u32()) << 20 ^ u64::from(kind) << 40
        };
        state.write_u64(match *self {
            Expr::Builtin(builtin) => return builtin.hash(state),
            Expr::Unary(op, _, a) => word(op as u32, a, a),
            Expr::Binary(op, a, b) => word(op as u32, a, b),
            Expr::Compare(comparison, a, b) => !word(comparison as u32, a, b),
            Expr::Select(a, b, c) | Expr::Fma(a, b, c) => word(c.into_raw().into_u32(), a, b),
            Expr::Load(memory, index) => !word(memory.into_raw().into_u32(), index, index),
        });
    }
}

impl Expr {
    /// Leaves loads out: whether one is pure depends on its memory.
    #[inline(always)]
    pub(super) fn of(data: &ValueData) -> Option<Expr> {
        let args = data.args.as_slice();
        Some(match data.op {
            Op::Builtin(builtin) => Expr::Builtin(builtin),
            Op::Unary(op) => Expr::Unary(op, data.ty, args[0]),
            Op::Binary(op) => Expr::Binary(op, args[0], args[1]),
            Op::Compare(comparison) => Expr::Compare(comparison, args[0], args[1]),
            Op::Select => Expr::Select(args[0], args[1], args[2]),
            Op::Fma => Expr::Fma(args[0], args[1], args[2]),
            _ => return None,
        })
    }

    /// Where operands may be exchanged: a constant last, or else the older one first.
    pub(super) fn in_canonical_order(self, function: &Function) -> Expr {
        let rank = |value: Value| (function.as_constant(value).is_some(), value);
        match self {
            Expr::Binary(op, a, b) if rank(a) > rank(b) && op.is_commutative() => Expr::Binary(op, b, a),
            Expr::Compare(comparison, a, b) if rank(a) > rank(b) => Expr::Compare(comparison.swapped(), b, a),
            Expr::Fma(a, b, c) if rank(a) > rank(b) => Expr::Fma(b, a, c),
            _ => self,
        }
    }

    /// Gives the instruction that this came from its order of operands.
    pub(super) fn reorder(self, data: &mut ValueData) {
        if let Expr::Binary(_, a, b) | Expr::Compare(_, a, b) | Expr::Fma(a, b, _) = self {
            data.args[..2].copy_from_slice(&[a, b]);
        }
        if let Expr::Compare(comparison, ..) = self {
            data.op = Op::Compare(comparison);
        }
    }

    pub(super) fn instantiate(self, function: &mut Function, origin: Origin) -> Value {
        let (op, ty, args): (_, _, &[Value]) = match self {
            Expr::Builtin(builtin) => (Op::Builtin(builtin), Type::I32, &[]),
            Expr::Unary(op, ty, a) => (Op::Unary(op), ty, &[a]),
            Expr::Binary(op, a, b) => (Op::Binary(op), function[a].ty, &[a, b]),
            Expr::Compare(comparison, a, b) => (Op::Compare(comparison), Type::Bool, &[a, b]),
            Expr::Select(condition, a, b) => (Op::Select, function[a].ty, &[condition, a, b]),
            Expr::Fma(a, b, c) => (Op::Fma, function[a].ty, &[a, b, c]),
            Expr::Load(memory, index) => (Op::Load(memory), function[memory].element.value_type(), &[index]),
        };
        function.new_value(op, ty, args, origin)
    }
}
