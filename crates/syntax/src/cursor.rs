//! The tree as the parser leaves it, in one array and without trivia, and the views that the typed tree rests on.

use rowan::TextRange;

use crate::{Parse, SyntaxKind, ast};

/// A node or a token.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub kind: SyntaxKind,
    pub range: TextRange,
    /// Where its children start and end in the array.
    pub children: (u32, u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub(crate) parse: &'a Parse<'a>,
    pub(crate) element: &'a Element,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a>(Node<'a>);

/// A node of a known kind.
pub trait AstNode<'a>: Copy {
    fn cast(node: Node<'a>) -> Option<Self>;

    fn node(self) -> Node<'a>;

    #[inline]
    fn range(self) -> TextRange {
        self.node().range()
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        self.element.kind
    }

    #[inline]
    pub fn range(self) -> TextRange {
        self.element.range
    }

    /// Its children, tokens too.
    #[inline]
    pub(crate) fn elements(self) -> impl Iterator<Item = Node<'a>> {
        let (parse, (start, end)) = (self.parse, self.element.children);
        parse.elements[start as usize..end as usize].iter().map(move |element| Node { parse, element })
    }

    #[inline]
    pub(crate) fn children<N: AstNode<'a>>(self) -> impl Iterator<Item = N> {
        self.elements().filter_map(N::cast)
    }

    #[inline(always)]
    pub(crate) fn token(self, is_wanted: impl Fn(SyntaxKind) -> bool) -> Option<Token<'a>> {
        self.elements().find(|element| is_wanted(element.kind())).map(Token)
    }
}

impl<'a> Token<'a> {
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        self.0.kind()
    }

    #[inline]
    pub fn text(self) -> &'a str {
        &self.0.parse.text[self.range()]
    }

    #[inline]
    pub fn range(self) -> TextRange {
        self.0.range()
    }
}

impl<'a> ast::BinaryExpr<'a> {
    /// The operators between the operands.
    #[inline]
    pub fn operators(self) -> impl Iterator<Item = Token<'a>> {
        self.node().elements().skip(1).step_by(2).map(Token)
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
