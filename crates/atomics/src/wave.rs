//! Where the address is uniform, one lane issues one atomic for its wave.
//!
//! The lanes act as if they had gone in order with no other thread between them, so each lane's old value follows
//! from the first lane's.

use gk_divergence::{Explainer, Level};
use gk_ssa::{
    AtomicOp, BinaryOp, Builder, Builtin, Comparison, Function, Op, Ordering, Rewrite, Strategy, Type, UnaryOp, Value,
};

use crate::build::{Build, edit_each};
use crate::facts::{Facts, Site};
use crate::remark::{Note, Reason, Step};
use crate::{Context, Mode};

struct Plan {
    site: Site,
    has_uniform_operands: bool,
}

pub(crate) fn run(function: &mut Function, context: &mut Context<'_>) -> bool {
    context.step(function, Mode::Wave, plan, apply)
}

fn plan(function: &Function, facts: &Facts, context: &mut Context<'_>) -> Vec<Plan> {
    let mut plans = Vec::new();
    let mut explainer = Explainer::new(function, &facts.uniformity);
    for site in &facts.sites {
        if !context.is_open(site.atomic) {
            continue;
        }
        let is_uniform = |&operand: &Value| facts.uniformity.of_use(operand, site.block) != Level::Divergent;
        let plan = Plan { site: *site, has_uniform_operands: function[site.atomic].args[1..].iter().all(is_uniform) };
        match refusal(context, &plan) {
            Some(Reason::Divergent) => {
                let note = Note::Refused(Step::Wave, Reason::Divergent);
                context.note_with_causes(site.atomic, note, || {
                    let chain = explainer.use_in(site.index, site.block);
                    chain.into_iter().map(|step| (step.origin, step.message(function))).collect()
                });
            }
            Some(reason) => context.note(site.atomic, Note::Refused(Step::Wave, reason)),
            None => {
                context.note(site.atomic, Note::Wave);
                plans.push(plan);
            }
        }
    }
    plans
}

fn refusal(context: &Context<'_>, Plan { site, has_uniform_operands }: &Plan) -> Option<Reason> {
    site.reach.refusal().or(match site.op {
        AtomicOp::Load | AtomicOp::Store => Some(Reason::DoesNotUpdate),
        AtomicOp::Inc | AtomicOp::Dec => Some(Reason::Wraps),
        _ if site.level == Level::Divergent => Some(Reason::Divergent),
        AtomicOp::CompareSwap if !has_uniform_operands => Some(Reason::OperandsDiverge),
        _ if site.ordering != Ordering::Relaxed && !context.machine.orders_whole_wave => {
            Some(Reason::OrdersOneLane(site.ordering))
        }
        _ => None,
    })
}

fn apply(function: &mut Function, context: &mut Context<'_>, plans: &[Plan]) {
    edit_each(function, plans.iter().map(|plan| (plan.site.atomic, plan)), |b, atomic, plan| {
        let args = b.function[atomic].args.clone();
        let mut merge = Merge { b, context, site: &plan.site, args };
        match plan.site.op {
            AtomicOp::Update(operator) => merge.update(operator),
            AtomicOp::Swap if plan.site.is_used && !plan.has_uniform_operands => merge.pass_along(),
            _ => merge.first_decides(),
        }
    });
}

struct Merge<'a, 'f, 'm> {
    b: &'a mut Builder<'f>,
    context: &'a mut Context<'m>,
    site: &'a Site,
    args: gk_ssa::Args,
}

impl Merge<'_, '_, '_> {
    fn update(&mut self, operator: BinaryOp) -> Rewrite {
        let (operand, ty) = (self.args[1], self.b.function[self.site.atomic].ty);
        let combine = if operator == BinaryOp::Sub { BinaryOp::Add } else { operator };
        let earlier = self.site.is_used.then(|| self.b.append(Op::Scan(combine, Strategy::Auto), ty, &[operand]));
        self.args[1] = self.b.append(Op::Reduce(combine, Strategy::Auto), ty, &[operand]);
        let Some(earlier) = earlier else { return self.issue_unused() };
        let (is_first, old) = self.issue_for_all();
        let later = self.b.binary(operator, old, earlier);
        // Even with the identity, float arithmetic may change the bits of a NaN.
        Rewrite::Replace(if ty.is_float() { self.b.select(is_first, old, later) } else { later })
    }

    /// A swap or compare-and-swap after which the other lanes' would change nothing.
    fn first_decides(&mut self) -> Rewrite {
        if !self.site.is_used {
            return self.issue_unused();
        }
        let &[_, expected, desired] = self.args.as_slice() else {
            return Rewrite::Replace(self.issue(self.args[1]).1);
        };
        let (is_first, old) = self.issue_for_all();
        let (old_bits, expected_bits) = (self.b.bits_of(old), self.b.bits_of(expected));
        let has_swapped = self.b.compare(Comparison::Eq, old_bits, expected_bits);
        let later = self.b.select(has_swapped, desired, old);
        Rewrite::Replace(self.b.select(is_first, old, later))
    }

    /// A swap in which each lane gets the value of the lane before it, and memory that of the last.
    fn pass_along(&mut self) -> Rewrite {
        let b = &mut *self.b;
        let (value, ty) = (self.args[1], b.function[self.site.atomic].ty);
        let (yes, one) = (b.constant(Type::Bool, 1), b.constant(Type::I64, 1));
        let active = b.append(Op::Ballot, Type::I64, &[yes]);
        let lane = b.append(Op::Builtin(Builtin::LaneId), Type::I32, &[]);
        let own_bit = b.binary(BinaryOp::Shl, one, lane);
        let lower_bits = b.binary(BinaryOp::Sub, own_bit, one);
        let earlier = b.binary(BinaryOp::And, active, lower_bits);
        let is_first = b.compare_constant(Comparison::Eq, earlier, 0);
        // The first lane reads the last, whose value it is to store.
        let sources = b.select(is_first, active, earlier);
        let zeros = b.unary(UnaryOp::LeadingZeros, Type::I32, sources);
        let source = b.binary_constant(BinaryOp::Xor, zeros, 63);
        self.args[1] = b.append(Op::Shuffle, ty, &[value, source]);
        Rewrite::Replace(self.issue(self.args[1]).1)
    }

    fn issue_unused(&mut self) -> Rewrite {
        let Merge { b, context, site, args } = self;
        let is_first = b.append(Op::Elect, Type::Bool, &[]);
        b.when(is_first, |b| context.replace(site.atomic, b.atomic(site.op, site.memory, site.ordering, args)));
        Rewrite::Remove
    }

    /// Gives whether the lane is the first, and the old value in that lane and `otherwise` in the rest.
    fn issue(&mut self, otherwise: Value) -> (Value, Value) {
        let Merge { b, context, site, args } = self;
        let is_first = b.append(Op::Elect, Type::Bool, &[]);
        let old = b.when_or(is_first, otherwise, |b| {
            let atomic = b.atomic(site.op, site.memory, site.ordering, args);
            context.replace(site.atomic, atomic);
            atomic
        });
        (is_first, old)
    }

    /// Gives whether the lane is the first, and that lane's old value.
    fn issue_for_all(&mut self) -> (Value, Value) {
        let ty = self.b.function[self.site.atomic].ty;
        let nothing = self.b.function.undef(ty);
        let (is_first, old) = self.issue(nothing);
        (is_first, self.b.append(Op::ReadFirst, ty, &[old]))
    }
}
