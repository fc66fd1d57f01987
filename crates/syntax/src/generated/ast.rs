//! Generated from `gk.ungram` by `cargo xtask codegen`. Do not edit.

use crate::cursor::{AstNode, Node, Token, ast_enum, ast_node};
use crate::SyntaxKind as K;

ast_node!(SourceFile);
impl<'a> SourceFile<'a> {
    pub fn items(self) -> impl Iterator<Item = Item<'a>> { self.0.children() }
}

ast_enum!(Item:
    Const, Function,
);

ast_node!(Const);
impl<'a> Const<'a> {
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
    pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
    pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(Function);
impl<'a> Function<'a> {
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> { self.0.children() }
    pub fn keyword(self) -> Option<Token<'a>> { self.0.token(&[K::FnKw, K::KernelKw]) }
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
    pub fn param_list(self) -> Option<ParamList<'a>> { self.0.children().next() }
    pub fn return_type(self) -> Option<ReturnType<'a>> { self.0.children().next() }
    pub fn body(self) -> Option<Block<'a>> { self.0.children().next() }
}

ast_enum!(Type:
    NamedType, BufferType, ArrayType,
);

ast_enum!(Expr:
    Literal, NameExpr, PathExpr, ParenExpr, ArrayExpr, RepeatExpr, FieldExpr, IndexExpr,
    CallExpr, PrefixExpr, RefExpr, CastExpr, BinaryExpr, AssignExpr, Block, IfExpr,
    MatchExpr, LoopExpr, WhileExpr, ForExpr, BreakExpr, ContinueExpr, ReturnExpr, ErrorExpr,
);

ast_node!(Attribute);
impl<'a> Attribute<'a> {
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
    pub fn arg_list(self) -> Option<ArgList<'a>> { self.0.children().next() }
}

ast_node!(ParamList);
impl<'a> ParamList<'a> {
    pub fn params(self) -> impl Iterator<Item = Param<'a>> { self.0.children() }
}

ast_node!(ReturnType);
impl<'a> ReturnType<'a> {
    pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(Block);
impl<'a> Block<'a> {
    pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    pub fn statements(self) -> impl Iterator<Item = Stmt<'a>> { self.0.children() }
    pub fn tail(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ArgList);
impl<'a> ArgList<'a> {
    pub fn args(self) -> impl Iterator<Item = Expr<'a>> { self.0.children() }
}

ast_node!(Param);
impl<'a> Param<'a> {
    pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(&[K::MutKw]) }
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident, K::Underscore]) }
    pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(NamedType);
impl<'a> NamedType<'a> {
    pub fn uniform_token(self) -> Option<Token<'a>> { self.0.token(&[K::UniformKw]) }
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
}

ast_node!(BufferType);
impl<'a> BufferType<'a> {
    pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(&[K::MutKw]) }
    pub fn element(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(ArrayType);
impl<'a> ArrayType<'a> {
    pub fn element(self) -> Option<Type<'a>> { self.0.children().next() }
    pub fn length(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_enum!(Stmt:
    LetStmt, SharedStmt, Const, ExprStmt,
);

ast_node!(LetStmt);
impl<'a> LetStmt<'a> {
    pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(&[K::MutKw]) }
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident, K::Underscore]) }
    pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
    pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(SharedStmt);
impl<'a> SharedStmt<'a> {
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
    pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(ExprStmt);
impl<'a> ExprStmt<'a> {
    pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn semicolon(self) -> Option<Token<'a>> { self.0.token(&[K::Semicolon]) }
}

ast_node!(Literal);
impl<'a> Literal<'a> {
    pub fn token(self) -> Option<Token<'a>> { self.0.token(&[K::Number, K::TrueKw, K::FalseKw]) }
}

ast_node!(NameExpr);
impl<'a> NameExpr<'a> {
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
}

ast_node!(PathExpr);
impl<'a> PathExpr<'a> {
    pub fn qualifier(self) -> Option<NameExpr<'a>> { self.0.children().next() }
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
}

ast_node!(ParenExpr);
impl<'a> ParenExpr<'a> {
    pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ArrayExpr);
impl<'a> ArrayExpr<'a> {
    pub fn elements(self) -> impl Iterator<Item = Expr<'a>> { self.0.children() }
}

ast_node!(RepeatExpr);
impl<'a> RepeatExpr<'a> {
    pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn length(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(FieldExpr);
impl<'a> FieldExpr<'a> {
    pub fn base(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident]) }
}

ast_node!(IndexExpr);
impl<'a> IndexExpr<'a> {
    pub fn base(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn index(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(CallExpr);
impl<'a> CallExpr<'a> {
    pub fn callee(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn arg_list(self) -> Option<ArgList<'a>> { self.0.children().next() }
}

ast_node!(PrefixExpr);
impl<'a> PrefixExpr<'a> {
    pub fn operator(self) -> Option<Token<'a>> { self.0.token(&[K::Minus, K::Bang]) }
    pub fn operand(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(RefExpr);
impl<'a> RefExpr<'a> {
    pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(&[K::MutKw]) }
    pub fn operand(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(CastExpr);
impl<'a> CastExpr<'a> {
    pub fn operand(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(BinaryExpr);
impl<'a> BinaryExpr<'a> {
    pub fn operands(self) -> impl Iterator<Item = Expr<'a>> { self.0.children() }
}

ast_node!(AssignExpr);
impl<'a> AssignExpr<'a> {
    pub fn place(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn operator(self) -> Option<Token<'a>> { self.0.token(&[K::Eq, K::PlusEq, K::MinusEq, K::StarEq, K::SlashEq, K::PercentEq, K::AmpEq, K::PipeEq, K::CaretEq, K::LtLtEq, K::GtGtEq]) }
    pub fn value(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(IfExpr);
impl<'a> IfExpr<'a> {
    pub fn branches(self) -> impl Iterator<Item = IfBranch<'a>> { self.0.children() }
    pub fn otherwise(self) -> Option<Block<'a>> { self.0.children().next() }
}

ast_node!(MatchExpr);
impl<'a> MatchExpr<'a> {
    pub fn scrutinee(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn arms(self) -> impl Iterator<Item = MatchArm<'a>> { self.0.children() }
}

ast_node!(LoopExpr);
impl<'a> LoopExpr<'a> {
    pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    pub fn body(self) -> Option<Block<'a>> { self.0.children().next() }
}

ast_node!(WhileExpr);
impl<'a> WhileExpr<'a> {
    pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    pub fn condition(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn body(self) -> Option<Block<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(ForExpr);
impl<'a> ForExpr<'a> {
    pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(&[K::MutKw]) }
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::Ident, K::Underscore]) }
    pub fn start(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn operator(self) -> Option<Token<'a>> { self.0.token(&[K::DotDot, K::DotDotEq]) }
    pub fn end(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
    pub fn step(self) -> Option<Step<'a>> { self.0.children().next() }
    pub fn body(self) -> Option<Block<'a>> { AstNode::cast(self.0.children::<Expr>().nth(2)?.node()) }
}

ast_node!(BreakExpr);
impl<'a> BreakExpr<'a> {
    pub fn label(self) -> Option<Token<'a>> { self.0.token(&[K::LabelName]) }
    pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ContinueExpr);
impl<'a> ContinueExpr<'a> {
    pub fn label(self) -> Option<Token<'a>> { self.0.token(&[K::LabelName]) }
}

ast_node!(ReturnExpr);
impl<'a> ReturnExpr<'a> {
    pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ErrorExpr);

ast_node!(Label);
impl<'a> Label<'a> {
    pub fn name(self) -> Option<Token<'a>> { self.0.token(&[K::LabelName]) }
}

ast_node!(IfBranch);
impl<'a> IfBranch<'a> {
    pub fn condition(self) -> Option<Expr<'a>> { self.0.children().next() }
    pub fn body(self) -> Option<Block<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(MatchArm);
impl<'a> MatchArm<'a> {
    pub fn patterns(self) -> impl Iterator<Item = Pattern<'a>> { self.0.children() }
    pub fn guard(self) -> Option<Guard<'a>> { self.0.children().next() }
    pub fn body(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_enum!(Pattern:
    WildcardPattern, ValuePattern, RangePattern,
);

ast_node!(Guard);
impl<'a> Guard<'a> {
    pub fn condition(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(WildcardPattern);

ast_node!(ValuePattern);
impl<'a> ValuePattern<'a> {
    pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(RangePattern);
impl<'a> RangePattern<'a> {
    pub fn start(self) -> Option<ValuePattern<'a>> { self.0.children().next() }
    pub fn operator(self) -> Option<Token<'a>> { self.0.token(&[K::DotDot, K::DotDotEq]) }
    pub fn end(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(Step);
impl<'a> Step<'a> {
    pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
}
