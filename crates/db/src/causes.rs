//! Words the analysis's chains of causes, and the errors that come with one, in the source's own names.

use gk_divergence::{Step, StepKind, Violation, ViolationKind};
use gk_hir::Node;
use gk_lower::{Lowered, Site};
use gk_ssa::{Builtin, Op, Origin};
use gk_syntax::{Code, Diagnostic, Label, MAX_DIAGNOSTICS_PER_ITEM};

use crate::{Database, Item, lowered, uniformity};

/// A longer chain keeps its two ends.
const LONGEST_CHAIN: usize = 24;

#[salsa::tracked]
pub(crate) fn violations(db: &dyn salsa::Database, kernel: Item) -> Vec<Diagnostic<Origin>> {
    let lowered = lowered(db, kernel);
    let violations = uniformity(db, kernel).violations(&lowered.function);
    violations.iter().take(MAX_DIAGNOSTICS_PER_ITEM).map(|violation| describe(lowered, violation)).collect()
}

fn describe(lowered: &Lowered, violation: &Violation) -> Diagnostic<Origin> {
    let mut error = match violation.kind {
        ViolationKind::DivergentBarrier => Diagnostic::new(
            Code::DivergentBarrier,
            violation.origin,
            "some of the group's threads may not reach this barrier",
        )
        .with_help("move the barrier out of the branch; or, if all threads agree, say so with `assume_uniform`"),
        ViolationKind::NotUniform => {
            let what =
                lowered.origins.binding_name(violation.origin).map_or("this".to_owned(), |name| format!("`{name}`"));
            Diagnostic::new(
                Code::NotUniform,
                violation.origin,
                format!("{what} must be uniform, but may differ between lanes"),
            )
            .with_help(
                "take one lane's value with `wave_first`; or, if all threads agree, say so with `assume_uniform`",
            )
        }
    };
    let calls = lowered.origins.calls(violation.origin).take(LONGEST_CHAIN);
    error.labels.extend(calls.map(|at| Label { at, message: "in this call".to_owned() }));
    error.labels.extend(labels(lowered, &violation.chain));
    error
}

/// Leaves out the arithmetic between one variable and the next.
fn labels(lowered: &Lowered, chain: &[Step]) -> Vec<Label<Origin>> {
    let is_told = |step: &&Step| !matches!(step.kind, StepKind::Derived(_)) || variable(lowered, step).is_some();
    let mut steps: Vec<_> = chain.iter().filter(is_told).collect();
    steps.dedup_by(|later, earlier| {
        let is_repeat = later.origin == earlier.origin && matches!(earlier.kind, StepKind::Derived(_));
        if is_repeat {
            *earlier = later;
        }
        is_repeat
    });
    if steps.len() > LONGEST_CHAIN {
        steps.drain(LONGEST_CHAIN / 2..steps.len() - LONGEST_CHAIN / 2);
    }
    steps.into_iter().map(|step| Label { at: step.origin, message: message(lowered, step) }).collect()
}

fn variable<'a>(lowered: &'a Lowered, step: &Step) -> Option<&'a str> {
    match step.kind {
        StepKind::Derived(value) if !matches!(lowered.function[value].op, Op::Copy | Op::RequireUniform) => None,
        _ => lowered.origins.binding_name(step.origin),
    }
}

fn message(lowered: &Lowered, step: &Step) -> String {
    let Site { body, node, .. } = lowered.origins.site(step.origin);
    match (step.kind, variable(lowered, step), body[node]) {
        (StepKind::Derived(_), Some(name), _) => format!("`{name}` gets a value that differs between threads"),
        (StepKind::Join(_), Some(name), _) => format!("`{name}` depends on the path that each thread took"),
        (StepKind::Escape(_), Some(name), _) => {
            format!("each thread keeps the `{name}` that it had when it left the loop")
        }
        (StepKind::Source(value), _, Node::Field { base, name })
            if matches!(lowered.function[value].op, Op::Builtin(Builtin::LocalId(_))) =>
        {
            format!("`{}.{}` differs between threads", body.name_of(base).unwrap_or_default(), &body[name])
        }
        _ => step.message(&lowered.function),
    }
}

impl Database {
    /// A chain of causes in a kernel's SSA, as labels on the text.
    pub fn chain_labels(&self, kernel: Item, chain: &[Step]) -> Vec<Label> {
        let labels = labels(lowered(self, kernel), chain).into_iter();
        labels.map(|Label { at, message }| Label { at: self.locate(kernel, at), message }).collect()
    }
}
