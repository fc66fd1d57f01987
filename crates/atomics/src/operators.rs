//! Removes the operators that others can stand for exactly: float subtraction, and steps that wrap where the type does.

use gk_ssa::{AtomicOp, BinaryOp, Function, Op, Rewrite, Value};

use crate::Context;
use crate::build::{Build, edit_each};

pub(crate) fn run(function: &mut Function, _: &mut Context<'_>) -> bool {
    let edits: Vec<_> =
        function.instructions().filter_map(|(_, inst)| Some((inst, plainer_operator(function, inst)?))).collect();
    if edits.is_empty() {
        return false;
    }
    edit_each(function, edits, |b, atomic, operator| {
        let (ty, operand) = (b.function[atomic].ty, b.function[atomic].args[1]);
        b.function[atomic].args[1] = if ty.is_float() { b.negated(operand) } else { b.constant(ty, 1) };
        if let Op::Atomic(op, ..) = &mut b.function[atomic].op {
            *op = AtomicOp::Update(operator);
        }
        Rewrite::Keep
    });
    true
}

fn plainer_operator(function: &Function, inst: Value) -> Option<BinaryOp> {
    let data = &function[inst];
    let is_unbounded = || function.as_constant(data.args[1]) == Some(data.ty.mask());
    match data.op {
        Op::Atomic(AtomicOp::Update(BinaryOp::FSub), ..) => Some(BinaryOp::FAdd),
        Op::Atomic(AtomicOp::Inc, ..) if is_unbounded() => Some(BinaryOp::Add),
        Op::Atomic(AtomicOp::Dec, ..) if is_unbounded() => Some(BinaryOp::Sub),
        _ => None,
    }
}
