//! The input, with the verdicts as comments at the ends of its lines.

use std::collections::HashSet;
use std::fmt::Write;

use gk_divergence::Level;
use gk_ssa::{Op, Origin};

use super::{Listing, Report};
use crate::uniformity::{Analysis, Text, text_range};

/// Comments start no further right than this, unless their line is longer.
const LAST_COMMENT_COLUMN: usize = 72;
/// A function that is called often, or a file on one line, has more verdicts than a line can show.
const MOST_NOTES_ON_A_LINE: usize = 12;

pub(super) fn annotate(report: &Report<'_>) -> String {
    let lines: Vec<&str> = report.text.lines().collect();
    let mut notes = vec![Vec::<String>::new(); lines.len()];
    for listing in &report.functions {
        verdicts(listing, |origin, verdict| {
            let Some(notes) = notes.get_mut(report.line_of(listing.analysis.locate(origin)) as usize) else { return };
            let note = match (call_of(&listing.analysis, origin), listing.source_line(origin)) {
                (Some(call), _) => {
                    format!("{verdict} (call on line {})", report.place(listing.analysis.locate(call)).line)
                }
                (_, Some(source)) => format!("{verdict} ({})", source.to_string().escape_debug()),
                (None, None) => verdict,
            };
            if notes.len() <= MOST_NOTES_ON_A_LINE && !notes.contains(&note) {
                notes.push(if notes.len() < MOST_NOTES_ON_A_LINE { note } else { "..".to_owned() });
            }
        });
    }
    let widths = lines.iter().zip(&notes).filter(|(_, notes)| !notes.is_empty()).map(|(line, _)| line.chars().count());
    let column = widths.max().unwrap_or(0).min(LAST_COMMENT_COLUMN);

    // Of LLVM IR, only the definitions are worth reading.
    let definitions = report.functions.iter().filter_map(|listing| Some(text_range(&listing.llvm?.1.range)));
    let line_span = |range: gk_syntax::TextRange| report.line_of(range)..report.lines().line_col(range.end()).line + 1;
    let (mut spans, mut comment): (Vec<_>, _) = (definitions.map(line_span).collect(), ";");
    if spans.is_empty() {
        (spans, comment) = (std::iter::once(0..lines.len() as u32).collect(), "//");
    }
    let (mut out, mut printed) = (String::with_capacity(2 * report.text.len()), 0);
    for span in spans {
        out.push_str(if out.is_empty() { "" } else { "\n" });
        for index in (span.start.max(printed)..span.end).map(|index| index as usize) {
            _ = match &notes[index][..] {
                [] => writeln!(out, "{}", lines[index]),
                notes => writeln!(out, "{:column$}  {comment} {}", lines[index], notes.join("; ")),
            };
        }
        printed = span.end;
    }
    out
}

/// The call that inlined an origin.
fn call_of(analysis: &Analysis<'_>, origin: Origin) -> Option<Origin> {
    let Text::Source(db, kernel) = analysis.text else { return None };
    gk_db::lowered(db, kernel).origins.calls(origin).last()
}

/// Source gets a verdict on every variable. IR has so many values that the group-uniform ones go without.
fn verdicts(listing: &Listing<'_>, mut note: impl FnMut(Origin, String)) {
    let analysis @ Analysis { function, uniformity, .. } = &listing.analysis;
    for (value, name) in analysis.named_values() {
        let (level, data) = (uniformity.of_value(value), &function[value]);
        match (listing.is_source(), data.op == Op::BlockParam) {
            (true, false) => note(data.origin, format!("{name}: {level}")),
            _ if level == Level::Group => {}
            (true, true) => note(data.origin, format!("{name}: {level} where paths join")),
            (false, _) => note(data.origin, format!("%{name}: {level}")),
        }
    }
    let sigil = if listing.is_source() { "" } else { "%" };
    // Where a variable's values join, it has its verdict already.
    let joins: HashSet<Origin> = analysis
        .named_values()
        .map(|(value, _)| &function[value])
        .filter(|data| listing.is_source() && data.op == Op::BlockParam)
        .map(|data| data.origin)
        .collect();
    for it in uniformity.temporal_uses(function).into_iter().filter(|it| !joins.contains(&it.origin)) {
        let name = analysis.name_of(it.value).map_or("a value".to_owned(), |name| format!("{sigil}{name}"));
        note(it.origin, format!("{name}: divergent after its loop"));
    }
    for &block in &function.layout {
        for (level, what) in [(uniformity.of_branch(block), "branch"), (listing.exit_level(block), "loop exit")] {
            if level != Level::Group {
                note(function[block].origin, format!("{level} {what}"));
            }
        }
    }
    for (_, barrier) in listing.divergent_barriers() {
        note(function[barrier].origin, "some threads may not reach this barrier".to_owned());
    }
}
