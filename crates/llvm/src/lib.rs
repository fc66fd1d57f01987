//! Reads textual LLVM IR into gk's SSA, as far as uniformity depends on it.
//!
//! - `lexer` and `syntax` know tokens, types and values. Nothing recurses: brackets are skipped by counting.
//! - `index` finds the attribute groups, declarations and metadata, which functions refer to before they are written.
//! - `function` turns a definition into a [`Form::Free`](gk_ssa::Form::Free) function. An instruction becomes an
//!   [`Op::Opaque`](gk_ssa::Op::Opaque), except for the integer arithmetic of a kernel whose group has a known shape.
//! - `facts` has the tables of what diverges on AMDGPU and NVPTX.
//! - `debug` finds source lines and variables.

mod debug;
mod facts;
mod function;
mod index;
mod lexer;
mod syntax;
#[cfg(test)]
mod tests;

use gk_ssa::{Origin, ParseError, Parsed, Value};

pub use crate::debug::SourceLine;
use crate::function::Reader;
use crate::index::{Index, MetadataId};
use crate::lexer::{Cursor, Token};

/// The functions that a file defines.
pub struct Module<'t> {
    pub functions: Vec<Definition<'t>>,
    index: Index<'t>,
}

pub struct Definition<'t> {
    /// A value's name is as written, with its quotes if it has any. An argument is an instruction of the entry block.
    pub parsed: Parsed<'t>,
    /// From `define` to the closing brace.
    pub range: std::ops::Range<usize>,
    pub wave_size: u32,
    /// These three are ordered by their first field.
    reasons: Vec<(Origin, &'static str)>,
    locations: Vec<(Origin, MetadataId)>,
    variables: Vec<(MetadataId, Value)>,
}

/// Each function has passed gk's verifier. LLVM's own rules are checked only where the analysis relies on them.
pub fn parse(text: &str) -> Result<Module<'_>, ParseError> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let index = Index::new(text, start)?;
    let mut reader = Reader::new(&index);
    let mut functions = Vec::new();
    let mut cursor = Cursor::new(text, start);
    loop {
        match (cursor.token, cursor.text()) {
            (Token::End, _) => break,
            (Token::Word, "define") => functions.push(reader.function(&mut cursor)?),
            (Token::Word, "declare" | "attributes" | "target" | "source_filename" | "module")
            | (Token::Word, "uselistorder" | "uselistorder_bb")
            | (Token::Global | Token::Local | Token::Metadata | Token::OtherName, _) => {
                cursor.skip_line()?;
            }
            _ => return Err(cursor.expected("a function, a global, a type, attributes or metadata")),
        }
    }
    Ok(Module { functions, index })
}

impl<'t> Module<'t> {
    /// Where debug information puts an instruction or a terminator.
    pub fn source_line(&self, function: &Definition<'t>, origin: Origin) -> Option<SourceLine> {
        debug::source_line(&self.index, find(&function.locations, origin)?)
    }

    /// The values that debug information gives to the source's variables of this name.
    pub fn values_of_variable(&self, function: &Definition<'t>, name: &str) -> Vec<Value> {
        let is_named = |id| debug::variable_name(&self.index, id).is_some_and(|variable| variable == name);
        let variables = function.variables.chunk_by(|a, b| a.0 == b.0).filter(|values| is_named(values[0].0));
        variables.flatten().map(|&(_, value)| value).collect()
    }
}

impl Definition<'_> {
    /// Why the value at this origin is a source of divergence.
    pub fn reason(&self, origin: Origin) -> Option<&'static str> {
        find(&self.reasons, origin)
    }
}

fn find<T: Copy>(ordered: &[(Origin, T)], origin: Origin) -> Option<T> {
    ordered.binary_search_by_key(&origin, |&(origin, _)| origin).ok().map(|index| ordered[index].1)
}
