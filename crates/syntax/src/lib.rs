//! Text to syntax trees. Parsing never fails and loses no byte: broken text gives a tree and diagnostics.
//!
//! - `items` splits a file into one chunk an item, without parsing, so that each is parsed alone.
//! - `lexer` and `parser` make a rowan tree of the shape that `gk.ungram` gives. `habits` knows the spellings of other
//!   GPU languages.
//! - [`ast`] is the typed view, generated from that grammar. It rests on `cursor`, which walks a tree without
//!   allocating. [`SyntaxNode`] is rowan's own view, with parents and siblings.
//! - `diagnostic` lists every error code of the front end.

mod cursor;
mod diagnostic;
mod items;
mod lexer;
mod parser;

#[rustfmt::skip]
#[path = "generated/ast.rs"]
pub mod ast;
#[rustfmt::skip]
#[path = "generated/kind.rs"]
mod kind;

use std::fmt::Write;

pub use cursor::{AstNode, Node, Token};
pub use diagnostic::{Code, Diagnostic, Label, MAX_DIAGNOSTICS_PER_ITEM, closest};
pub use items::{Chunk, ItemKind, chunks};
pub use kind::SyntaxKind;
pub use lexer::{is_name, tokens};
pub use parser::MAX_NESTING;
use rowan::{GreenNode, NodeOrToken, WalkEvent};
pub use rowan::{TextRange, TextSize};

/// The longest source text, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gk {}

impl rowan::Language for Gk {
    type Kind = SyntaxKind;

    #[inline]
    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    #[inline]
    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

pub type SyntaxNode = rowan::SyntaxNode<Gk>;
pub type SyntaxToken = rowan::SyntaxToken<Gk>;
pub type SyntaxElement = rowan::SyntaxElement<Gk>;

impl SyntaxKind {
    #[inline]
    pub fn is_trivia(self) -> bool {
        matches!(self, SyntaxKind::Whitespace | SyntaxKind::LineComment | SyntaxKind::BlockComment)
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    green: GreenNode,
    pub errors: Vec<Diagnostic>,
}

/// Parses a whole file.
pub fn parse(text: &str) -> Parse {
    match check_size(text) {
        Ok(()) => parser::parse(text, chunks(text, 0).map(|chunk| chunk.range)),
        Err(error) => Parse { errors: vec![*error], ..parse_chunk("") },
    }
}

/// Parses the text of one [`Chunk`], as a file of its own.
pub fn parse_chunk(text: &str) -> Parse {
    parser::parse(text, std::iter::once(TextRange::up_to(TextSize::of(text))))
}

pub fn check_size(text: &str) -> Result<(), Box<Diagnostic>> {
    if text.len() <= MAX_FILE_SIZE {
        return Ok(());
    }
    let message = format!("the file is too large: it has {} bytes, and the limit is {MAX_FILE_SIZE}", text.len());
    Err(Box::new(Diagnostic::new(Code::FileTooLarge, TextRange::default(), message)))
}

impl Parse {
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    pub fn tree(&self) -> ast::SourceFile<'_> {
        AstNode::cast(Node::root(&self.green)).expect("the root is a source file")
    }

    /// The tree as indented text, without its whitespace.
    pub fn dump(&self) -> String {
        let (mut out, mut indent) = (String::new(), 0);
        for event in self.syntax().preorder_with_tokens() {
            match event {
                WalkEvent::Enter(NodeOrToken::Node(node)) => {
                    _ = writeln!(out, "{:indent$}{:?} {:?}", "", node.kind(), node.text_range());
                    indent += 2;
                }
                WalkEvent::Enter(NodeOrToken::Token(token)) if token.kind() != SyntaxKind::Whitespace => {
                    _ = writeln!(out, "{:indent$}{:?} {:?}", "", token.kind(), token.text());
                }
                WalkEvent::Leave(NodeOrToken::Node(_)) => indent -= 2,
                _ => {}
            }
        }
        out
    }
}

#[cfg(test)]
mod tests;
