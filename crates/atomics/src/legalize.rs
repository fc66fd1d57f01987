//! Removes the atomics that the target lacks, or would get wrong.

use gk_ssa::{
    AtomicOp, BinaryOp, Builder, Comparison, Edge, Function, MemoryId, Op, Ordering, Rewrite, Type, UnaryOp, Value,
};

use crate::build::{Build, edit_each};
use crate::remark::Note;
use crate::{Context, Machine, Support};

/// 2^-100. No denormal changes its sum with an operand this large, and no sum with one is denormal.
const SAFE_ADDEND: f32 = f32::from_bits((127 - 100) << 23);

#[derive(Clone, Copy)]
enum Fix {
    AddNegated,
    Loop,
    LoopIfTiny,
    /// The instructions ignore a quiet NaN, but store a signalling one.
    QuietOperand,
}

#[derive(Clone, Copy)]
struct Update {
    op: AtomicOp,
    memory: MemoryId,
    ordering: Ordering,
    index: Value,
    operand: Value,
}

pub(crate) fn run(function: &mut Function, context: &mut Context<'_>) -> bool {
    let fixes = function.instructions().filter_map(|(_, inst)| Some((inst, fix(function, context.machine, inst)?)));
    let fixes: Vec<_> = fixes.collect();
    if fixes.is_empty() {
        return false;
    }
    edit_each(function, fixes, |b, atomic, fix| {
        let (Op::Atomic(op, memory, ordering), &[index, operand]) =
            (b.function[atomic].op, &b.function[atomic].args[..])
        else {
            unreachable!("only updates need fixing")
        };
        let update = Update { op, memory, ordering, index, operand };
        Rewrite::Replace(match fix {
            Fix::AddNegated => {
                Update { op: AtomicOp::Update(BinaryOp::Add), operand: b.negated(operand), ..update }.native(b)
            }
            Fix::QuietOperand => {
                let is_number = b.compare(Comparison::FEq, operand, operand);
                let quiet = b.identity(BinaryOp::FMin, b.function[operand].ty);
                Update { operand: b.select(is_number, operand, quiet), ..update }.native(b)
            }
            Fix::Loop => {
                context.note(atomic, Note::CompareSwapLoop);
                update.compare_swap_loop(b)
            }
            Fix::LoopIfTiny => {
                context.note(atomic, Note::DenormalGuard);
                let size = b.unary(UnaryOp::FAbs, Type::F32, operand);
                let is_tiny = b.compare_constant(Comparison::FLt, size, SAFE_ADDEND.to_bits().into());
                b.either(is_tiny, |b, is_tiny| if is_tiny { update.compare_swap_loop(b) } else { update.native(b) })
            }
        })
    });
    true
}

fn fix(function: &Function, machine: &Machine, inst: Value) -> Option<Fix> {
    let data = &function[inst];
    let Op::Atomic(op, memory, _) = data.op else { return None };
    let constant = || function.as_constant(data.args[1]).map(|bits| gk_ssa::eval::float(data.ty, bits));
    match (machine.support(op, data.ty, function[memory].space), op) {
        (Support::Native, AtomicOp::Update(BinaryOp::FMin | BinaryOp::FMax)) => {
            constant().is_none_or(f64::is_nan).then_some(Fix::QuietOperand)
        }
        (Support::Native, _) => None,
        (_, AtomicOp::Update(BinaryOp::Sub)) => Some(Fix::AddNegated),
        (Support::FlushesDenormals, AtomicOp::Update(BinaryOp::FAdd)) if data.ty == Type::F32 => {
            constant().is_none_or(|addend| addend.abs() < SAFE_ADDEND.into()).then_some(Fix::LoopIfTiny)
        }
        _ => Some(Fix::Loop),
    }
}

impl Update {
    fn native(self, b: &mut Builder<'_>) -> Value {
        b.atomic(self.op, self.memory, self.ordering, &[self.index, self.operand])
    }

    fn compare_swap_loop(self, b: &mut Builder<'_>) -> Value {
        let Update { memory, ordering, index, .. } = self;
        let guess = b.atomic(AtomicOp::Load, memory, Ordering::Relaxed, &[index]);
        let (header, after) = (b.function.new_block(), b.function.new_block());
        let old = b.function.add_block_param(header, b.function[guess].ty, b.origin);
        b.jump(header, &[guess]);
        b.start(header);
        let new = self.applied_to(b, old);
        let swap = |b: &mut Builder<'_>| b.atomic(AtomicOp::CompareSwap, memory, ordering, &[index, old, new]);
        // A relaxed update that changes nothing is only a load. Most minima and maxima are such.
        let is_often_idle = self.op != AtomicOp::Inc && self.op != AtomicOp::Dec;
        let found = if ordering == Ordering::Relaxed && is_often_idle {
            let changes = differ(b, new, old);
            b.when_or(changes, old, swap)
        } else {
            swap(b)
        };
        let has_failed = differ(b, found, old);
        b.branch(has_failed, Edge::new(header, &[found]), Edge::new(after, &[]));
        b.start(after);
        found
    }

    fn applied_to(self, b: &mut Builder<'_>, old: Value) -> Value {
        let (bound, zero) = (self.operand, b.constant(b.function[old].ty, 0));
        match self.op {
            AtomicOp::Update(operator) => b.binary(operator, old, self.operand),
            AtomicOp::Inc => {
                let (wraps, next) = (b.compare(Comparison::UGe, old, bound), b.binary_constant(BinaryOp::Add, old, 1));
                b.select(wraps, zero, next)
            }
            // Below zero is above every bound but the largest, which it equals.
            AtomicOp::Dec => {
                let previous = b.binary_constant(BinaryOp::Sub, old, 1);
                b.binary(BinaryOp::UMin, previous, bound)
            }
            _ => unreachable!("every target has the atomics that only move bits"),
        }
    }
}

fn differ(b: &mut Builder<'_>, left: Value, right: Value) -> Value {
    let (left, right) = (b.bits_of(left), b.bits_of(right));
    b.compare(Comparison::Ne, left, right)
}
