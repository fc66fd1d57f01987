//! An item as a tree of nodes: expressions, statements, patterns, types and bindings alike.

use std::ops::Index;

use gk_ssa::Scalar;
use gk_syntax::{ItemKind, TextRange};
use la_arena::{Arena, Idx};

pub type NodeId = Idx<Node>;

/// A name's text, in its [`Body`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// A run of nodes, in its [`Body`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct List {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub kind: ItemKind,
    pub name: Name,
    /// [`Node::Binding`]s.
    pub params: List,
    /// The type of a constant, or that a function returns.
    pub result: Option<NodeId>,
    /// The arguments of `#[group_size]`.
    pub group_size: List,
    /// A constant's value, or a function's block.
    pub root: NodeId,
    pub nodes: Arena<Node>,
    pub(crate) lists: Vec<NodeId>,
    pub(crate) names: String,
}

/// Each `assigned` lists the variables that are declared outside the node and assigned inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// Stands for the item's name.
    Header,
    /// What could not be read. An error has been reported.
    Missing,
    Literal(Literal),
    /// `true`, `false`, or the likes of `u32::MAX`.
    Bits(Scalar, u64),
    /// Refers to a [`Node::Binding`].
    Local(NodeId),
    /// An item, a built-in, or nothing.
    Global(Name),
    Field {
        base: NodeId,
        name: Name,
    },
    Index {
        base: NodeId,
        index: NodeId,
    },
    Call {
        callee: NodeId,
        args: List,
    },
    Negate(NodeId),
    Not(NodeId),
    Ref {
        operand: NodeId,
        mutable: bool,
    },
    Cast {
        operand: NodeId,
        ty: NodeId,
    },
    /// The left operands of a long chain nest without limit: walk them with [`Body::chain`].
    Binary {
        operator: Operator,
        left: NodeId,
        right: NodeId,
    },
    /// `a && b && ..`, or the same with `||`.
    Logical {
        is_and: bool,
        operands: List,
        assigned: List,
    },
    Assign {
        operator: Option<Operator>,
        place: NodeId,
        value: NodeId,
    },
    Array(List),
    Repeat {
        value: NodeId,
        length: NodeId,
    },
    Block {
        statements: List,
        tail: Option<NodeId>,
    },
    /// A block with a label.
    Labelled {
        body: NodeId,
        assigned: List,
    },
    /// `branches` holds a condition and a block for each `if`.
    If {
        branches: List,
        otherwise: Option<NodeId>,
        assigned: List,
    },
    Match {
        scrutinee: NodeId,
        arms: List,
        assigned: List,
    },
    /// A pattern is a `Binding`, a `Range`, or a constant expression. `_` is a range with no bounds.
    Arm {
        patterns: List,
        guard: Option<NodeId>,
        body: NodeId,
    },
    Range {
        start: Option<NodeId>,
        end: Option<NodeId>,
        inclusive: bool,
    },
    /// `loop`, or with a condition `while`.
    Loop {
        condition: Option<NodeId>,
        body: NodeId,
        assigned: List,
    },
    For(ForLoop),
    Break {
        target: NodeId,
        value: Option<NodeId>,
    },
    Continue {
        target: NodeId,
    },
    Return(Option<NodeId>),
    /// A statement that ends in a block with no `;` after it, and so must give no value.
    BlockStatement(NodeId),
    /// `let`, `shared`, or a `const` inside a function.
    Let {
        binding: NodeId,
        value: Option<NodeId>,
    },
    Binding(Binding),
    ScalarType {
        scalar: Scalar,
        uniform: bool,
    },
    BufferType {
        element: Scalar,
        mutable: bool,
    },
    ArrayType {
        element: Scalar,
        length: NodeId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Integer {
        magnitude: u64,
        negative: bool,
        suffix: Option<Scalar>,
    },
    /// The bits of the nearest `f32` and `f64`: rounding the second to get the first would round twice.
    Float {
        single: u32,
        double: u64,
        suffix: Option<Scalar>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForLoop {
    pub binding: NodeId,
    pub start: NodeId,
    pub end: NodeId,
    pub inclusive: bool,
    pub step: Option<NodeId>,
    pub body: NodeId,
    pub assigned: List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub name: Name,
    pub kind: BindingKind,
    pub ty: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Immutable,
    /// Immutable, and given its value by a later assignment.
    Deferred,
    Mutable,
    Shared,
    Const,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    /// This and the next are spelt as functions.
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Body {
    /// The node that stands for the item's name.
    pub const HEADER: NodeId = Idx::from_raw(la_arena::RawIdx::from_u32(0));

    /// The leftmost operand of a [`Node::Binary`], and its links from there outward.
    #[inline]
    pub fn chain(&self, mut id: NodeId) -> (NodeId, impl Iterator<Item = (NodeId, Operator, NodeId)> + use<>) {
        let mut links = smallvec::SmallVec::<_, 4>::new();
        while let Node::Binary { operator, left, right } = self[id] {
            links.push((id, operator, right));
            id = left;
        }
        (id, links.into_iter().rev())
    }

    /// The binding that a node declares or refers to.
    #[inline]
    pub fn binding(&self, id: NodeId) -> Option<Binding> {
        match self[if let Node::Local(binding) = self[id] { binding } else { id }] {
            Node::Binding(binding) => Some(binding),
            _ => None,
        }
    }

    /// The text of a node that is a name.
    #[inline]
    pub fn name_of(&self, id: NodeId) -> Option<&str> {
        match self[id] {
            Node::Header => Some(&self[self.name]),
            Node::Global(name) => Some(&self[name]),
            _ => self.binding(id).map(|binding| &self[binding.name]),
        }
    }

    /// Whether a type is written with `uniform`.
    #[inline]
    pub fn is_uniform(&self, ty: Option<NodeId>) -> bool {
        ty.is_some_and(|ty| matches!(self[ty], Node::ScalarType { uniform: true, .. }))
    }

    /// The nodes that may name an item, with their text. A pattern that looks like a new name may be a constant's.
    pub fn global_names(&self) -> impl Iterator<Item = (NodeId, &str)> {
        self.nodes.iter().filter_map(|(id, node)| {
            let id = match *node {
                Node::Global(_) => id,
                Node::Arm { patterns, .. } => {
                    *self[patterns].iter().find(|&&id| matches!(self[id], Node::Binding(_)))?
                }
                _ => return None,
            };
            Some((id, self.name_of(id)?))
        })
    }
}

impl Index<NodeId> for Body {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Index<List> for Body {
    type Output = [NodeId];

    #[inline]
    fn index(&self, list: List) -> &[NodeId] {
        &self.lists[list.start as usize..list.end as usize]
    }
}

impl Index<Name> for Body {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.names[name.start as usize..name.end as usize]
    }
}

/// Where each node is, in the text of the item's chunk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// The item, without the comments before it.
    pub item: TextRange,
    pub(crate) ranges: Vec<TextRange>,
}

impl Index<NodeId> for SourceMap {
    type Output = TextRange;

    fn index(&self, id: NodeId) -> &TextRange {
        &self.ranges[id.into_raw().into_u32() as usize]
    }
}
