//! Borrowed views of rowan's green tree. They know their offset but not their parent, and cost no allocation.

use rowan::{GreenNodeData, GreenTokenData, Language, NodeOrToken, TextRange, TextSize};

use crate::{Gk, SyntaxKind, SyntaxNode, ast};

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    green: &'a GreenNodeData,
    offset: TextSize,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    green: &'a GreenTokenData,
    offset: TextSize,
}

/// A node of a known kind.
pub trait AstNode<'a>: Copy {
    fn cast(node: Node<'a>) -> Option<Self>;

    fn node(self) -> Node<'a>;

    #[inline]
    fn range(self) -> TextRange {
        self.node().range()
    }
}

impl<'a> From<&'a SyntaxNode> for Node<'a> {
    fn from(node: &'a SyntaxNode) -> Self {
        Node { green: node.green(), offset: node.text_range().start() }
    }
}

impl<'a> Node<'a> {
    pub(crate) fn root(green: &'a GreenNodeData) -> Self {
        Node { green, offset: TextSize::default() }
    }

    #[inline]
    pub fn kind(self) -> SyntaxKind {
        Gk::kind_from_raw(self.green.kind())
    }

    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::at(self.offset, self.green.text_len())
    }

    #[inline]
    fn elements(self) -> impl Iterator<Item = NodeOrToken<Node<'a>, Token<'a>>> {
        let mut end = self.offset;
        self.green.children().map(move |child| {
            let offset = end;
            end += child.text_len();
            match child {
                NodeOrToken::Node(green) => NodeOrToken::Node(Node { green, offset }),
                NodeOrToken::Token(green) => NodeOrToken::Token(Token { green, offset }),
            }
        })
    }

    #[inline]
    pub(crate) fn children<N: AstNode<'a>>(self) -> impl Iterator<Item = N> {
        self.elements().filter_map(|element| N::cast(element.into_node()?))
    }

    #[inline]
    fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        self.elements().filter_map(NodeOrToken::into_token)
    }

    #[inline]
    pub(crate) fn token(self, kinds: &[SyntaxKind]) -> Option<Token<'a>> {
        self.tokens().find(|token| kinds.iter().any(|&kind| Gk::kind_to_raw(kind) == token.green.kind()))
    }
}

impl<'a> Token<'a> {
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        Gk::kind_from_raw(self.green.kind())
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.green.text()
    }

    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::at(self.offset, self.green.text_len())
    }
}

impl<'a> ast::BinaryExpr<'a> {
    /// The operators between the operands.
    pub fn operators(self) -> impl Iterator<Item = Token<'a>> {
        self.node().tokens().filter(|token| !token.kind().is_trivia())
    }
}

macro_rules! ast_node {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a>(Node<'a>);

        impl<'a> AstNode<'a> for $name<'a> {
            #[inline]
            fn cast(node: Node<'a>) -> Option<Self> {
                (node.kind() == K::$name).then_some($name(node))
            }

            #[inline]
            fn node(self) -> Node<'a> {
                self.0
            }
        }
    };
}

macro_rules! ast_enum {
    ($name:ident: $($variant:ident,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum $name<'a> {
            $($variant($variant<'a>),)*
        }

        impl<'a> AstNode<'a> for $name<'a> {
            #[inline]
            fn cast(node: Node<'a>) -> Option<Self> {
                match node.kind() {
                    $(K::$variant => Some($name::$variant($variant(node))),)*
                    _ => None,
                }
            }

            #[inline]
            fn node(self) -> Node<'a> {
                match self {
                    $($name::$variant(variant) => variant.0,)*
                }
            }
        }
    };
}

pub(crate) use {ast_enum, ast_node};
