//! The control-flow graphs, in Graphviz's language.

use std::fmt::Write;

use gk_divergence::Level;
use gk_ssa::Block;

use super::{Listing, Report};
use crate::uniformity::Analysis;

pub(super) fn draw(report: &Report<'_>) -> String {
    let mut out = "digraph uniformity {\n  node [shape=box, fontname=monospace]\n".to_owned();
    for (index, listing) in report.functions.iter().enumerate() {
        let Analysis { function, uniformity, .. } = &listing.analysis;
        let node = |block: Block| format!("f{index}b{}", listing.positions[block]);
        _ = writeln!(out, "  subgraph cluster_{index} {{\n    label=\"{}\"", escape(&function.name));
        for &block in &function.layout {
            let label: String = label(report, listing, block).iter().map(|line| escape(line) + "\\l").collect();
            let (join, branch) = (uniformity.of_join(block), uniformity.of_branch(block));
            let fill = pick(join, ", style=filled, fillcolor=lightblue", ", style=filled, fillcolor=mistyrose");
            let colour = pick(branch, ", color=blue", ", color=red");
            _ = writeln!(out, "    {} [label=\"{label}\"{fill}{colour}]", node(block));
            for edge in function[block].terminator.edges() {
                let exit = uniformity.of_exit(block, edge.target);
                let style = match exit {
                    Level::Group => "style=solid".to_owned(),
                    _ => format!("style=dashed, label=\"{exit} loop exit\""),
                };
                let colour = pick(branch.max(exit), ", color=blue", ", color=red");
                _ = writeln!(out, "    {} -> {} [{style}{colour}]", node(block), node(edge.target));
            }
        }
        out.push_str("  }\n");
    }
    out + "}\n"
}

fn pick(level: Level, wave: &'static str, divergent: &'static str) -> &'static str {
    match level {
        Level::Group => "",
        Level::Wave => wave,
        Level::Divergent => divergent,
    }
}

/// The block's name, then all in it that is not group-uniform.
fn label(report: &Report<'_>, listing: &Listing<'_>, block: Block) -> Vec<String> {
    let analysis @ Analysis { function, uniformity, .. } = &listing.analysis;
    let data = &function[block];
    let place = match listing.source_line(data.origin) {
        Some(source) => format!(" (ends at {source})"),
        None if listing.is_source() && data.terminator.condition().is_some() => {
            format!(" (ends on line {})", report.place(analysis.locate(data.origin)).line)
        }
        None => String::new(),
    };
    let values = data.params.iter().chain(&data.insts);
    let values = values.filter_map(|&value| Some((uniformity.of_value(value), analysis.name_of(value)?, ": ")));
    let parts = [(uniformity.of_join(block), "join", " is ")].into_iter().chain(values);
    let parts =
        parts.chain([(uniformity.of_branch(block), "branch", " is ")]).filter(|&(level, ..)| level != Level::Group);
    let lines = parts.map(|(level, name, link)| format!("{name}{link}{level}"));
    std::iter::once(format!("{}{place}", listing.block_name(block))).chain(lines).collect()
}

/// Within quotes, Graphviz gives a meaning to backslashes and to HTML's entities.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
}
