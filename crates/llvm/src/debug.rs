//! Debug information: where an instruction came from, and what the source calls a value.

use std::borrow::Cow;
use std::fmt;

use crate::index::{Index, MetadataId};
use crate::lexer::{unescape, unquote};

/// Ends the search through a chain of inlined calls that is absurdly long, or circular.
const MOST_INLINED_CALLS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    /// 0 if it is not known.
    pub column: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(f, ":{}", self.column) }
    }
}

/// Code that was inlined from a header is put at its call, in the function's own file.
pub(crate) fn source_line(index: &Index<'_>, location: MetadataId) -> Option<SourceLine> {
    let link = |node, name| MetadataId::parse(field(index, node, name)?);
    let file_of = |location| field(index, link(link(location, "scope:")?, "file:")?, "filename:");
    let number = |location, name| field(index, location, name).and_then(|text| text.parse().ok()).unwrap_or(0);
    let calls = std::iter::successors(Some(location), |&inner| link(inner, "inlinedAt:"));
    let calls: Vec<MetadataId> = calls.take(MOST_INLINED_CALLS).collect();
    let file = file_of(*calls.last()?)?;
    // Line 0 marks code that belongs to no one line.
    let own = calls.into_iter().find(|&call| number(call, "line:") != 0 && file_of(call) == Some(file))?;
    Some(SourceLine {
        file: unescape(unquote(file)).into(),
        line: number(own, "line:"),
        column: number(own, "column:"),
    })
}

pub(crate) fn variable_name<'t>(index: &Index<'t>, variable: MetadataId) -> Option<Cow<'t, str>> {
    field(index, variable, "name:").map(|name| unescape(unquote(name)))
}

fn field<'t>(index: &Index<'t>, node: MetadataId, name: &str) -> Option<&'t str> {
    index.node(node).skip_while(|&token| token != name).nth(1)
}
