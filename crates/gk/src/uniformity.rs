//! The uniformity of a kernel, in the names and places of its text.

use std::ops::Range;

use gk_db::{Database, Item};
use gk_divergence::{Explainer, Level, Step, StepKind, Uniformity};
use gk_ssa::{Function, Op, Origin, Parsed, Value};
use gk_syntax::{Code, Diagnostic, Label, TextRange};

use crate::program::unknown_name;
use crate::{Errors, Program};

/// A place where a variable gets a value. A function's variables have one for each call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The variable's.
    pub name: String,
    /// Where it is declared or assigned.
    pub at: TextRange,
    /// Which threads are sure to agree on the value.
    pub level: Level,
}

impl Program {
    /// The uniformity of each of a kernel's variables. A divergent barrier or a failed `uniform` is no obstacle.
    ///
    /// ```
    /// use gk::{Level, Program};
    ///
    /// let program = Program::new(
    ///     "kernel k(out: &mut [u32]) { let id = local_id.x; let row = id / 64; out[row] = id; }",
    /// );
    /// let levels: Vec<_> = program.bindings("k")?.into_iter().map(|it| (it.name, it.level)).collect();
    /// assert_eq!(levels, [("id".into(), Level::Divergent), ("row".into(), Level::Wave)]);
    ///
    /// let source = program.why("k", "row")?.pop().unwrap();
    /// assert_eq!(&program.text()[source.at], "local_id.x");
    /// # Ok::<(), gk::Errors>(())
    /// ```
    pub fn bindings(&self, kernel: &str) -> Result<Vec<Binding>, Errors> {
        self.with_analysis(kernel, |analysis| {
            let binding = |(value, name): (Value, &str)| Binding {
                name: name.to_owned(),
                at: analysis.locate(analysis.function[value].origin),
                level: analysis.uniformity.of_value(value),
            };
            Ok(analysis.named_values().map(binding).collect())
        })
    }

    /// The shortest chain of causes from a variable back to a source of divergence. It is empty if the variable is
    /// group-uniform wherever it is defined and used.
    pub fn why(&self, kernel: &str, variable: &str) -> Result<Vec<Label>, Errors> {
        self.with_analysis(kernel, |analysis| match analysis.explain(&analysis.values_named(variable)) {
            Some(verdict) => Ok(analysis.labels(&verdict.chain)),
            None => Err(unknown_name("variable", variable, analysis.named_values().map(|(_, name)| name))),
        })
    }

    /// `query` fails with the message for a name that it does not know.
    fn with_analysis<T>(
        &self,
        kernel: &str,
        query: impl FnOnce(&Analysis<'_>) -> Result<T, String>,
    ) -> Result<T, Errors> {
        let diagnostics = self.diagnostics();
        if !diagnostics.iter().all(is_about_uniformity) {
            return Err(self.errors(diagnostics));
        }
        let answer = self.with_analyses(|analyses| match analyses.iter().find(|it| it.function.name == kernel) {
            Some(analysis) => query(analysis),
            None => Err(unknown_name("kernel", kernel, analyses.iter().map(|it| it.function.name.as_str()))),
        });
        answer.map_err(|message| self.errors(vec![Diagnostic::new(Code::UnknownName, TextRange::default(), message)]))
    }

    /// The program's errors must all be about uniformity.
    pub(crate) fn with_analyses<T>(&self, action: impl FnOnce(Vec<Analysis<'_>>) -> T) -> T {
        let db = &self.db;
        // A program keeps the places of SSA text, but not its names.
        let parsed = if self.is_ssa() { gk_ssa::parse(self.text()).unwrap_or_default() } else { Vec::new() };
        let of_text = parsed.iter().map(|parsed| Analysis::of_ir(parsed, self.file.wave_size(db)));
        let of_source = db.kernels(self.file).into_iter().map(|item| Analysis {
            function: &gk_db::lowered(db, item).function,
            uniformity: gk_db::uniformity(db, item),
            text: Text::Source(db, item),
        });
        action(of_text.chain(of_source).collect())
    }
}

/// Whether the error leaves a kernel whole, so that it can be analysed.
pub(crate) fn is_about_uniformity(error: &Diagnostic) -> bool {
    matches!(error.code, Code::DivergentBarrier | Code::NotUniform)
}

pub(crate) fn text_range(range: &Range<usize>) -> TextRange {
    TextRange::new((range.start as u32).into(), (range.end as u32).into())
}

pub(crate) struct Analysis<'a> {
    pub function: &'a Function,
    pub uniformity: Uniformity,
    pub text: Text<'a>,
}

/// What a function's origins stand for.
#[derive(Clone, Copy)]
pub(crate) enum Text<'a> {
    Source(&'a Database, Item),
    Ir(&'a Parsed<'a>),
}

/// The worst that holds for a variable.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Verdict {
    pub level: Level,
    /// Whether it holds only where the variable is used after a loop.
    pub is_temporal: bool,
    pub origin: Origin,
    pub chain: Vec<Step>,
}

impl<'a> Analysis<'a> {
    pub fn of_ir(parsed: &'a Parsed<'a>, wave_size: u32) -> Self {
        let function = &parsed.function;
        Analysis { function, uniformity: gk_divergence::analyze(function, wave_size), text: Text::Ir(parsed) }
    }

    pub fn locate(&self, origin: Origin) -> TextRange {
        match self.text {
            Text::Source(db, item) => db.locate(item, origin),
            Text::Ir(parsed) => parsed.label(origin).map_or(TextRange::default(), |label| text_range(&label.range)),
        }
    }

    pub fn name_of(&self, value: Value) -> Option<&'a str> {
        let (op, origin) = (self.function[value].op, self.function[value].origin);
        match (self.text, op) {
            (_, Op::Param(index)) => Some(&self.function.params[index as usize].name),
            (Text::Source(db, item), Op::Copy | Op::RequireUniform | Op::BlockParam) => {
                gk_db::lowered(db, item).origins.binding_name(origin)
            }
            (Text::Source(..), _) => None,
            (Text::Ir(parsed), _) => parsed.label(origin).map(|label| &*label.name).filter(|name| !name.is_empty()),
        }
    }

    /// In layout order.
    pub fn named_values(&self) -> impl Iterator<Item = (Value, &'a str)> {
        let blocks = self.function.layout.iter().map(|&block| &self.function[block]);
        let values = blocks.flat_map(|block| block.params.iter().chain(&block.insts));
        values.filter_map(|&value| Some((value, self.name_of(value)?)))
    }

    /// Parameters too.
    pub fn values_named(&self, name: &str) -> Vec<Value> {
        let parameters = self.function.values.iter().filter(|(_, data)| matches!(data.op, Op::Param(_)));
        let values = self.named_values().map(|(value, _)| value).chain(parameters.map(|(value, _)| value));
        values.filter(|&value| self.name_of(value) == Some(name)).collect()
    }

    /// Explains the first of the least uniform values. `None` if there are none.
    pub fn explain(&self, values: &[Value]) -> Option<Verdict> {
        let (function, uniformity) = (self.function, &self.uniformity);
        let mut explainer = Explainer::new(function, uniformity);
        let &value = values.iter().min_by_key(|&&value| std::cmp::Reverse(uniformity.of_value(value)))?;
        let (level, values) = (uniformity.of_value(value), std::collections::HashSet::<&Value>::from_iter(values));
        let temporal = uniformity.temporal_uses(function).into_iter().find(|it| values.contains(&it.value));
        Some(match temporal.filter(|_| level.is_uniform()) {
            Some(it) => {
                let chain = explainer.use_in(it.value, it.user_block);
                Verdict { level: Level::Divergent, is_temporal: true, origin: it.origin, chain }
            }
            None => {
                let mut chain = explainer.value(value);
                // That the value itself is computed from the next says nothing.
                chain.retain(|step| step.kind != StepKind::Derived(value));
                Verdict { level, is_temporal: false, origin: function[value].origin, chain }
            }
        })
    }

    pub fn labels(&self, chain: &[Step]) -> Vec<Label> {
        let label = |step: &Step| Label { at: self.locate(step.origin), message: step.message(self.function) };
        match self.text {
            Text::Source(db, item) => db.chain_labels(item, chain),
            Text::Ir(_) => chain.iter().map(label).collect(),
        }
    }
}
