//! The rowan tree, which holds every byte of the text.
//!
//! Comments and white space belong to the outermost node that they can, so only the root starts or ends with them.

use std::fmt::Write;

use rowan::{GreenNodeBuilder, Language, NodeOrToken, TextRange, TextSize, WalkEvent};

use crate::{AstNode, Node, Parse, SyntaxKind, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gk {}

impl Language for Gk {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

pub type SyntaxNode = rowan::SyntaxNode<Gk>;
pub type SyntaxToken = rowan::SyntaxToken<Gk>;
pub type SyntaxElement = rowan::SyntaxElement<Gk>;

struct Builder<'a> {
    green: GreenNodeBuilder<'static>,
    text: &'a str,
    /// How much of the text is in the tree.
    end: TextSize,
}

impl Builder<'_> {
    fn add(&mut self, element: Node<'_>) {
        let (kind, range) = (Gk::kind_to_raw(element.kind()), element.range());
        self.fill_to(range.start());
        if element.kind().is_node() {
            self.green.start_node(kind);
            element.elements().for_each(|child| self.add(child));
            self.fill_to(range.end());
            self.green.finish_node();
        } else {
            self.green.token(kind, &self.text[range]);
            self.end = range.end();
        }
    }

    /// Adds the tokens that the parser passed over.
    fn fill_to(&mut self, offset: TextSize) {
        let gap = &self.text[TextRange::new(self.end, offset)];
        tokens(gap).for_each(|(kind, range)| self.green.token(Gk::kind_to_raw(kind), &gap[range]));
        self.end = offset;
    }
}

impl Parse<'_> {
    /// Builds the rowan tree. It costs several times as much as the parse.
    pub fn syntax(&self) -> SyntaxNode {
        let mut builder = Builder { green: GreenNodeBuilder::new(), text: self.text, end: TextSize::default() };
        builder.add(self.tree().node());
        SyntaxNode::new_root(builder.green.finish())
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
