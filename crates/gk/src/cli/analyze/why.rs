//! The chain of causes for one name, in each function that has it.

use std::fmt;

use gk_divergence::{Explainer, Level, StepKind};
use gk_llvm::SourceLine;
use gk_ssa::Origin;
use gk_syntax::{Label, TextRange};
use serde::{Serialize, Serializer};

use super::json::Place;
use super::{Listing, Report};
use crate::cli::error::{Error, Result};
use crate::program::unknown_name;
use crate::uniformity::{Analysis, Verdict};

/// In bytes.
const LONGEST_QUOTE: usize = 160;

#[derive(Serialize)]
pub(super) struct Answers<'a> {
    functions: Vec<Answer<'a>>,
}

#[derive(Serialize)]
struct Answer<'a> {
    name: &'a str,
    level: &'static str,
    /// The verdict, then each cause.
    chain: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    message: String,
    #[serde(serialize_with = "as_place")]
    at: SourceLine,
    /// From LLVM's debug information.
    #[serde(serialize_with = "as_optional_place", skip_serializing_if = "Option::is_none")]
    source: Option<SourceLine>,
    #[serde(skip)]
    quote: &'a str,
}

fn as_place<S: Serializer>(line: &SourceLine, serializer: S) -> Result<S::Ok, S::Error> {
    Place::from(line.clone()).serialize(serializer)
}

fn as_optional_place<S: Serializer>(line: &Option<SourceLine>, serializer: S) -> Result<S::Ok, S::Error> {
    line.clone().map(Place::from).serialize(serializer)
}

impl<'a> Answers<'a> {
    pub fn new(report: &Report<'a>, name: &str) -> Result<Self> {
        let name = name.strip_prefix('%').unwrap_or(name);
        let functions: Vec<_> = report.functions.iter().filter_map(|listing| answer(report, listing, name)).collect();
        if functions.is_empty() {
            let known = report.functions.iter().flat_map(|listing| listing.analysis.named_values());
            let known = std::collections::BTreeSet::from_iter(known.map(|(_, name)| name));
            return Err(Error::Input(unknown_name("value", name, known)));
        }
        Ok(Answers { functions })
    }
}

fn answer<'a>(report: &Report<'a>, listing: &Listing<'a>, name: &str) -> Option<Answer<'a>> {
    let analysis = &listing.analysis;
    let mut values = analysis.values_named(name);
    if let (true, Some((module, definition))) = (values.is_empty(), listing.llvm) {
        values = module.values_of_variable(definition, name);
    }
    let (subject, Verdict { level, is_temporal, origin, chain }) = match analysis.explain(&values) {
        Some(verdict) => (format!("`{name}`"), verdict),
        None => explain_block(listing, name)?,
    };
    let link = |Label { at, message }, origin: Option<Origin>| Link {
        message,
        at: report.place(at),
        source: origin.and_then(|origin| listing.source_line(origin)),
        quote: quote(report, at),
    };
    let when = if is_temporal { " here, after its loop" } else { "" };
    let message = format!("in `{}`, {subject} is {level}{when}", analysis.function.name.escape_debug());
    let mut links = vec![link(Label { at: analysis.locate(origin), message }, Some(origin))];
    // The labels of IR are its steps, one for one.
    for (mut label, step) in analysis.labels(&chain).into_iter().zip(&chain) {
        if let (StepKind::Source(_), Some(reason)) =
            (step.kind, listing.llvm.and_then(|(_, it)| it.reason(step.origin)))
        {
            reason.clone_into(&mut label.message);
        }
        links.push(link(label, Some(step.origin)));
    }
    Some(Answer { name: &analysis.function.name, level: level.name(), chain: links })
}

/// Explains the block's barrier if that is divergent, and otherwise its branch.
fn explain_block(listing: &Listing<'_>, name: &str) -> Option<(String, Verdict)> {
    let Analysis { function, uniformity, .. } = &listing.analysis;
    let &block = function.layout.iter().find(|&&block| listing.block_name(block) == name)?;
    let mut explainer = Explainer::new(function, uniformity);
    let (what, level, origin, chain) = match listing.divergent_barriers().find(|&(holder, _)| holder == block) {
        Some((_, barrier)) => ("barrier", Level::Divergent, function[barrier].origin, explainer.arrival(block)),
        None => ("branch", uniformity.of_branch(block), function[block].origin, explainer.branch(block)),
    };
    Some((format!("the {what} of `{name}`"), Verdict { level, is_temporal: false, origin, chain }))
}

/// The line that the range starts on, or as much of it as is worth showing.
fn quote<'a>(report: &Report<'a>, at: TextRange) -> &'a str {
    let line = report.lines().line(report.line_of(at)).unwrap_or(at);
    let text = &report.text[if usize::from(line.len()) <= LONGEST_QUOTE { line } else { at }];
    text[..text.floor_char_boundary(LONGEST_QUOTE)].trim().lines().next().unwrap_or_default()
}

impl fmt::Display for Answers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, answer) in self.functions.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            let mut quoted = None;
            for (index, Link { message, at, source, quote }) in answer.chain.iter().enumerate() {
                write!(f, "{}{message}", if index == 0 { "" } else { "because " })?;
                source.iter().try_for_each(|source| write!(f, " ({})", source.to_string().escape_debug()))?;
                writeln!(f)?;
                if quoted.replace(at) != Some(at) {
                    writeln!(f, "    {at}: {quote}")?;
                }
            }
        }
        Ok(())
    }
}
