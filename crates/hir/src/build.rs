//! Turns an item's syntax tree into a [`Body`]: the machinery, and items, types and statements.

mod expressions;
mod literals;

use std::sync::Arc;

use gk_ssa::Scalar;
use gk_syntax::{
    AstNode, Code, Diagnostic, ItemKind, MAX_DIAGNOSTICS_PER_ITEM, Parse, SyntaxKind, TextRange, Token, ast,
};
use la_arena::Arena;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Binding, BindingKind, Body, List, Name, Node, NodeId, SourceMap, habits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Built {
    pub body: Arc<Body>,
    pub source_map: SourceMap,
    /// Those of the syntax, and of the names that an item decides alone.
    pub errors: Vec<Diagnostic>,
}

/// Builds the first item of a parsed chunk. If it has none, the body is that of an empty function with no name.
pub fn build(parse: &Parse<'_>) -> Built {
    let tree = parse.tree();
    // About one node for every five bytes of ordinary code.
    let capacity = usize::from(tree.range().len()) / 5;
    let body = Body {
        kind: ItemKind::Fn,
        name: Name::default(),
        params: List::default(),
        result: None,
        group_size: List::default(),
        root: Body::HEADER,
        nodes: Arena::with_capacity(capacity),
        lists: Vec::with_capacity(capacity / 2),
        names: String::with_capacity(capacity * 2),
    };
    let mut builder = Builder {
        body,
        source_map: SourceMap { item: tree.range(), ranges: Vec::with_capacity(capacity) },
        errors: Vec::new(),
        visible: FxHashMap::with_capacity_and_hasher(14, Default::default()),
        shadowed: SmallVec::new(),
        targets: SmallVec::new(),
        assigned: SmallVec::new(),
    };
    builder.add(Node::Header, tree.range());
    builder.body.root = match tree.items().next() {
        Some(ast::Item::Const(constant)) => builder.constant_item(constant),
        Some(ast::Item::Function(function)) => builder.function(function),
        None => builder.add(Node::Missing, tree.range()),
    };
    let Builder { body, source_map, mut errors, .. } = builder;
    if !parse.errors.is_empty() {
        errors.retain(|error| parse.errors.iter().all(|syntax| syntax.at.intersect(error.at).is_none()));
        errors.extend_from_slice(&parse.errors);
    }
    Built { body: Arc::new(body), source_map, errors }
}

type Nodes = SmallVec<NodeId, 8>;

struct Builder<'a> {
    body: Body,
    source_map: SourceMap,
    errors: Vec<Diagnostic>,
    /// The locals in scope.
    visible: FxHashMap<&'a str, NodeId>,
    /// What each declaration in scope replaced in `visible`.
    shadowed: SmallVec<(&'a str, Option<NodeId>), 16>,
    /// The loops and labelled blocks around this point, outermost first.
    targets: SmallVec<Target<'a>, 4>,
    /// The variables assigned so far. Each control structure tidies its own part when it ends.
    assigned: Nodes,
}

#[derive(Clone, Copy)]
struct Target<'a> {
    node: NodeId,
    label: Option<&'a str>,
    kind: SyntaxKind,
}

/// Where a type is written, which decides what it may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TypePlace {
    Param,
    Result,
    Let,
    Const,
    Shared,
    Cast,
    Element,
}

impl<'a> Builder<'a> {
    #[inline]
    fn add(&mut self, node: Node, range: TextRange) -> NodeId {
        self.source_map.ranges.push(range);
        self.body.nodes.alloc(node)
    }

    fn list(&mut self, nodes: &[NodeId]) -> List {
        let start = self.body.lists.len() as u32;
        self.body.lists.extend_from_slice(nodes);
        List { start, end: self.body.lists.len() as u32 }
    }

    fn name(&mut self, text: &str) -> Name {
        let start = self.body.names.len() as u32;
        self.body.names.push_str(text);
        Name { start, end: self.body.names.len() as u32 }
    }

    /// Gives a node to stand for what was wrong.
    #[cold]
    fn error(&mut self, error: Diagnostic) -> NodeId {
        let missing = self.add(Node::Missing, error.at);
        if self.errors.len() < MAX_DIAGNOSTICS_PER_ITEM {
            self.errors.push(error);
        }
        missing
    }

    /// For a part that the parser has reported as missing.
    #[cold]
    fn missing(&mut self) -> NodeId {
        let after_last = self.source_map.ranges.last().map(|last| TextRange::empty(last.end()));
        self.add(Node::Missing, after_last.unwrap_or_default())
    }

    fn declare(&mut self, name: Option<Token<'a>>, kind: BindingKind, ty: Option<NodeId>) -> NodeId {
        let Some(token) = name else { return self.missing() };
        let name = self.name(token.text());
        let binding = self.add(Node::Binding(Binding { name, kind, ty }), token.range());
        self.shadowed.push((token.text(), self.visible.insert(token.text(), binding)));
        binding
    }

    /// Ends the scope of what `build` declares.
    #[inline]
    fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.shadowed.len();
        let result = build(self);
        for (name, earlier) in self.shadowed.drain(start..).rev() {
            match earlier {
                Some(binding) => self.visible.insert(name, binding),
                None => self.visible.remove(name),
            };
        }
        result
    }

    fn header(&mut self, kind: ItemKind, name: Option<Token<'a>>, item: TextRange) {
        self.body.kind = kind;
        self.body.name = self.name(name.map_or("", Token::text));
        self.source_map.ranges[0] = name.map_or(TextRange::empty(item.start()), Token::range);
        self.source_map.item = item;
    }

    fn constant_item(&mut self, constant: ast::Const<'a>) -> NodeId {
        self.header(ItemKind::Const, constant.name(), constant.range());
        self.body.result = Some(self.ty(constant.ty(), TypePlace::Const));
        self.operand(constant.value())
    }

    fn function(&mut self, function: ast::Function<'a>) -> NodeId {
        let is_kernel = function.keyword().is_some_and(|keyword| keyword.kind() == SyntaxKind::KernelKw);
        self.header(if is_kernel { ItemKind::Kernel } else { ItemKind::Fn }, function.name(), function.range());
        function.attributes().for_each(|attribute| self.attribute(attribute));
        let params = function.param_list().into_iter().flat_map(ast::ParamList::params);
        let params: Nodes = params.map(|param| self.param(param)).collect();
        self.body.params = self.list(&params);
        self.body.result = function.return_type().map(|result| {
            if !is_kernel {
                return self.ty(result.ty(), TypePlace::Result);
            }
            let error = Diagnostic::new(Code::Misplaced, result.range(), "a kernel returns nothing");
            self.error(error.with_help("write the result to a `&mut` buffer"))
        });
        self.body_block(function.body())
    }

    fn attribute(&mut self, attribute: ast::Attribute<'a>) {
        let Some(name) = attribute.name() else { return };
        let args = attribute.arg_list().into_iter().flat_map(ast::ArgList::args);
        let args: SmallVec<_, 3> = args.collect();
        let error = |message: &str| Diagnostic::new(Code::BadAttribute, attribute.range(), message);
        let error = if name.text() != "group_size" {
            error(&format!("unknown attribute `{}`", name.text())).with_help("the one attribute is `group_size`")
        } else if self.body.kind != ItemKind::Kernel {
            error("only a kernel has a group size")
        } else if self.body.group_size != List::default() {
            error("the group size is given twice")
        } else if !(1..=3).contains(&args.len()) {
            error("`group_size` takes one to three sizes").with_help("write `#[group_size(16, 16)]`")
        } else {
            self.body.group_size = self.exprs(args.into_iter());
            return;
        };
        self.error(error);
    }

    fn param(&mut self, param: ast::Param<'a>) -> NodeId {
        let ty = self.ty(param.ty(), TypePlace::Param);
        if let Some(name) = param.name().filter(|name| name.kind() == SyntaxKind::Ident)
            && let Some(&first) = self.visible.get(name.text())
        {
            let message = format!("two parameters are called `{}`", name.text());
            let error = Diagnostic::new(Code::DuplicateName, name.range(), message);
            self.error(error.with_label(self.source_map[first], "the first is here"));
        }
        self.declare(param.name(), mutability(param.mut_token()), Some(ty))
    }

    fn ty(&mut self, ty: Option<ast::Type<'a>>, place: TypePlace) -> NodeId {
        let Some(ty) = ty else { return self.missing() };
        match self.type_node(ty, place) {
            Ok(node) => self.add(node, ty.range()),
            Err(missing) => missing,
        }
    }

    fn type_node(&mut self, ty: ast::Type<'a>, place: TypePlace) -> Result<Node, NodeId> {
        use TypePlace::*;
        let (message, help) = match (ty, place) {
            (ast::Type::NamedType(named), Param | Result | Let) => return self.named_type(named),
            (ast::Type::NamedType(named), Const | Cast | Element) if named.uniform_token().is_none() => {
                return self.named_type(named);
            }
            (ast::Type::BufferType(buffer), Param | Let) => {
                let element = self.element_type(buffer.element())?;
                return Ok(Node::BufferType { element, mutable: buffer.mut_token().is_some() });
            }
            (ast::Type::ArrayType(array), Let | Const | Shared) => {
                let element = self.element_type(array.element())?;
                return Ok(Node::ArrayType { element, length: self.operand(array.length()) });
            }
            (_, Shared) => ("`shared` declares an array", "for one value, write `shared total: [u32; 1];`"),
            (ast::Type::NamedType(_), _) => ("`uniform` has no meaning here", "put it on a `let` or a parameter"),
            (_, Element) => ("an element must be a scalar", "for two dimensions, index with `row * WIDTH + column`"),
            (_, Param) => ("a parameter cannot be an array", "take a buffer, `&[T]` or `&mut [T]`"),
            (_, Result) => ("a function can only return a scalar", "write to a `&mut` buffer"),
            (_, Cast) => ("`as` only converts to a scalar", "convert each element as you read it"),
            (_, _) => ("a constant cannot be a buffer", "make it an array, `[T; N]`"),
        };
        Err(self.error(Diagnostic::new(Code::Misplaced, ty.range(), message).with_help(help)))
    }

    fn named_type(&mut self, named: ast::NamedType<'a>) -> Result<Node, NodeId> {
        Ok(Node::ScalarType { scalar: self.scalar(named.name())?, uniform: named.uniform_token().is_some() })
    }

    fn element_type(&mut self, ty: Option<ast::Type<'a>>) -> Result<Scalar, NodeId> {
        let ty = ty.ok_or_else(|| self.missing())?;
        match self.type_node(ty, TypePlace::Element)? {
            Node::ScalarType { scalar, .. } => Ok(scalar),
            _ => unreachable!("an element is a scalar"),
        }
    }

    fn scalar(&mut self, name: Option<Token<'a>>) -> Result<Scalar, NodeId> {
        let name = name.ok_or_else(|| self.missing())?;
        Scalar::from_name(name.text()).ok_or_else(|| {
            let error = Diagnostic::new(Code::UnknownName, name.range(), format!("unknown type `{}`", name.text()));
            self.error(match habits::scalar_type(name.text()) {
                Some(spelling) => error.with_help(format!("in gk, write `{spelling}`")),
                None => error.with_suggestion(name.text(), Scalar::ALL.iter().map(|scalar| scalar.name())),
            })
        })
    }

    fn body_block(&mut self, block: Option<ast::Block<'a>>) -> NodeId {
        match block {
            Some(block) => self.block(block),
            None => self.missing(),
        }
    }

    fn block(&mut self, block: ast::Block<'a>) -> NodeId {
        self.scoped(|this| {
            let mut statements = Nodes::new();
            for statement in block.statements() {
                statements.extend(this.statement(statement));
            }
            let tail = block.tail().map(|tail| this.expr(tail));
            let statements = this.list(&statements);
            this.add(Node::Block { statements, tail }, block.range())
        })
    }

    fn statement(&mut self, statement: ast::Stmt<'a>) -> Option<NodeId> {
        let (name, kind, ty, value) = match statement {
            ast::Stmt::ExprStmt(statement) => {
                let expr = self.expr(statement.expr()?);
                let is_plain = statement.semicolon().is_some() || self.body[expr] == Node::Missing;
                return Some(if is_plain { expr } else { self.add(Node::BlockStatement(expr), statement.range()) });
            }
            ast::Stmt::LetStmt(statement) => {
                let ty = statement.ty().map(|ty| self.ty(Some(ty), TypePlace::Let));
                let value = statement.value().map(|value| self.expr(value));
                let kind = match mutability(statement.mut_token()) {
                    BindingKind::Immutable if value.is_none() => BindingKind::Deferred,
                    kind => kind,
                };
                (statement.name(), kind, ty, value)
            }
            ast::Stmt::SharedStmt(shared) => (shared.name(), BindingKind::Shared, Some(self.shared_type(shared)), None),
            ast::Stmt::Const(constant) => {
                let ty = self.ty(constant.ty(), TypePlace::Const);
                (constant.name(), BindingKind::Const, Some(ty), Some(self.operand(constant.value())))
            }
        };
        let binding = self.declare(name, kind, ty);
        Some(self.add(Node::Let { binding, value }, statement.range()))
    }

    fn shared_type(&mut self, shared: ast::SharedStmt<'a>) -> NodeId {
        if self.body.kind == ItemKind::Kernel {
            return self.ty(shared.ty(), TypePlace::Shared);
        }
        let error = Diagnostic::new(Code::Misplaced, shared.range(), "only a kernel can declare shared memory");
        self.error(error.with_help("declare it in the kernel, and pass `&mut name` to a `&mut [T]` parameter"))
    }
}

fn mutability(mut_token: Option<Token<'_>>) -> BindingKind {
    if mut_token.is_some() { BindingKind::Mutable } else { BindingKind::Immutable }
}
