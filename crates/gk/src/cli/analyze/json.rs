//! Lists of what is divergent.

use std::borrow::Cow;
use std::collections::HashSet;

use gk_divergence::Level;
use gk_llvm::SourceLine;
use gk_ssa::Origin;
use serde::Serialize;

use super::{Listing, Report};
use crate::uniformity::Analysis;

#[derive(Serialize)]
struct File<'a> {
    functions: Vec<Function<'a>>,
}

#[derive(Default, Serialize)]
struct Function<'a> {
    name: &'a str,
    divergent: Vec<&'a str>,
    wave_uniform: Vec<&'a str>,
    divergent_branches: Vec<Cow<'a, str>>,
    temporal: Vec<Temporal<'a>>,
    /// The blocks that hold them.
    divergent_barriers: Vec<Cow<'a, str>>,
    locations: Vec<Location<'a>>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Temporal<'a> {
    value: &'a str,
    user_block: Cow<'a, str>,
}

/// Where in the source a divergent value, branch or barrier is.
#[derive(Serialize)]
struct Location<'a> {
    kind: &'static str,
    name: Cow<'a, str>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
pub(super) struct Place {
    file: String,
    line: u32,
    column: u32,
}

impl From<SourceLine> for Place {
    fn from(SourceLine { file, line, column }: SourceLine) -> Self {
        Place { file, line, column }
    }
}

pub(super) fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

pub(super) fn summarize(report: &Report<'_>) -> String {
    line(&File { functions: report.functions.iter().map(|listing| function(report, listing)).collect() })
}

fn function<'a>(report: &Report<'_>, listing: &Listing<'a>) -> Function<'a> {
    let analysis @ &Analysis { function, ref uniformity, .. } = &listing.analysis;
    let mut out = Function { name: &function.name, ..Function::default() };
    let mut locate = |kind, name: Cow<'a, str>, origin: Origin| {
        let place =
            if listing.is_source() { Some(report.place(analysis.locate(origin))) } else { listing.source_line(origin) };
        out.locations.extend(place.map(|place| Location { kind, name, place: place.into() }));
    };
    for (value, name) in analysis.named_values() {
        match uniformity.of_value(value) {
            Level::Group => {}
            Level::Wave => out.wave_uniform.push(name),
            Level::Divergent => {
                out.divergent.push(name);
                locate("value", name.into(), function[value].origin);
            }
        }
    }
    for &block in function.layout.iter().filter(|&&block| !uniformity.of_branch(block).is_uniform()) {
        out.divergent_branches.push(listing.block_name(block));
        locate("branch", listing.block_name(block), function[block].origin);
    }
    for (block, barrier) in listing.divergent_barriers() {
        out.divergent_barriers.push(listing.block_name(block));
        locate("barrier", listing.block_name(block), function[barrier].origin);
    }
    out.divergent_barriers.dedup();

    let mut seen = HashSet::new();
    let uses = uniformity.temporal_uses(function).into_iter();
    out.temporal = uses
        .filter_map(|it| {
            Some(Temporal { value: analysis.name_of(it.value)?, user_block: listing.block_name(it.user_block) })
        })
        .filter(|temporal| seen.insert(temporal.clone()))
        .collect();
    if listing.is_source() {
        // A variable has many values, and is listed under the worst of their levels.
        let mut seen = HashSet::new();
        out.divergent.retain(|&name| seen.insert(name));
        out.wave_uniform.retain(|&name| seen.insert(name));
    }
    out
}
