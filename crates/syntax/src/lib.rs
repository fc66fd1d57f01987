//! Text to syntax trees. Parsing never fails and loses no byte: broken text gives a tree and diagnostics.
//!
//! - `items` splits a file into one chunk an item, without parsing, so that each is parsed alone.
//! - `lexer` and `parser` make a tree of the shape that `gk.ungram` gives. `habits` knows the spellings of other GPU
//!   languages.
//! - [`ast`] is the typed view, generated from that grammar. It rests on `cursor`, which keeps the tree in one array:
//!   the compiler reads it with no allocation for a node or a token.
//! - `lossless` gives the same tree as a rowan [`SyntaxNode`], with trivia and parents, for the formatter and the editor.
//! - `diagnostic` lists every error code of the front end.

mod cursor;
mod diagnostic;
mod items;
mod lexer;
mod lossless;
mod parser;

#[rustfmt::skip]
#[path = "generated/ast.rs"]
pub mod ast;
#[rustfmt::skip]
#[path = "generated/kind.rs"]
mod kind;

pub use cursor::{AstNode, Node, Token};
pub use diagnostic::{Code, Diagnostic, Label, MAX_DIAGNOSTICS_PER_ITEM, closest};
pub use items::{Chunk, ItemKind, chunks};
pub use kind::SyntaxKind;
pub use lexer::{is_name, tokens};
pub use lossless::{Gk, SyntaxElement, SyntaxNode, SyntaxToken};
pub use parser::MAX_NESTING;
pub use rowan::{TextRange, TextSize};

/// The longest source text, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;

impl SyntaxKind {
    #[inline]
    pub fn is_trivia(self) -> bool {
        matches!(self, SyntaxKind::Whitespace | SyntaxKind::LineComment | SyntaxKind::BlockComment)
    }

    /// Tokens come first among the kinds.
    pub(crate) fn is_node(self) -> bool {
        self >= SyntaxKind::Skipped
    }

    pub fn is_keyword(self) -> bool {
        self.text().is_some_and(|text| text.starts_with(char::is_alphabetic))
    }

    /// How tightly a binary operator binds: 1 for `||`, and more for each level above it.
    #[inline]
    pub fn precedence(self) -> Option<u8> {
        use SyntaxKind::*;
        Some(match self {
            PipePipe => 1,
            AmpAmp => 2,
            EqEq | BangEq | Lt | LtEq | Gt | GtEq => 3,
            Pipe => 4,
            Caret => 5,
            Amp => 6,
            LtLt | GtGt => 7,
            Plus | Minus => 8,
            Star | Slash | Percent => 9,
            _ => return None,
        })
    }
}

/// A tree, and what was wrong with its text.
#[derive(Clone, Debug)]
pub struct Parse<'a> {
    text: &'a str,
    /// The children of each node lie together, and the root is last.
    elements: Vec<cursor::Element>,
    pub errors: Vec<Diagnostic>,
}

/// Parses a whole file.
pub fn parse(text: &str) -> Parse<'_> {
    match check_size(text) {
        Ok(()) => parser::parse(text, chunks(text, 0).map(|chunk| chunk.range)),
        Err(error) => Parse { errors: vec![*error], ..parse_chunk("") },
    }
}

/// Parses the text of one [`Chunk`], as a file of its own.
pub fn parse_chunk(text: &str) -> Parse<'_> {
    parser::parse(text, std::iter::once(TextRange::up_to(TextSize::of(text))))
}

pub fn check_size(text: &str) -> Result<(), Box<Diagnostic>> {
    if text.len() <= MAX_FILE_SIZE {
        return Ok(());
    }
    let message = format!("the file is too large: it has {} bytes, and the limit is {MAX_FILE_SIZE}", text.len());
    Err(Box::new(Diagnostic::new(Code::FileTooLarge, TextRange::default(), message)))
}

impl Parse<'_> {
    pub fn tree(&self) -> ast::SourceFile<'_> {
        let root = self.elements.last().and_then(|element| AstNode::cast(Node { parse: self, element }));
        root.expect("the root is a source file")
    }
}

#[cfg(test)]
mod tests;
