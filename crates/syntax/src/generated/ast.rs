//! Generated from `gk.ungram` by `cargo xtask codegen`. Do not edit.

use crate::cursor::{AstNode, Node, Token, ast_enum, ast_node};
use crate::SyntaxKind as K;

ast_node!(SourceFile);
impl<'a> SourceFile<'a> {
    #[inline] pub fn items(self) -> impl Iterator<Item = Item<'a>> { self.0.children() }
}

ast_enum!(Item:
    Const, Function,
);

ast_node!(Const);
impl<'a> Const<'a> {
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
    #[inline] pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
    #[inline] pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(Function);
impl<'a> Function<'a> {
    #[inline] pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> { self.0.children() }
    #[inline] pub fn keyword(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::FnKw | K::KernelKw)) }
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
    #[inline] pub fn param_list(self) -> Option<ParamList<'a>> { self.0.children().next() }
    #[inline] pub fn return_type(self) -> Option<ReturnType<'a>> { self.0.children().next() }
    #[inline] pub fn body(self) -> Option<Block<'a>> { self.0.children().next() }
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
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
    #[inline] pub fn arg_list(self) -> Option<ArgList<'a>> { self.0.children().next() }
}

ast_node!(ParamList);
impl<'a> ParamList<'a> {
    #[inline] pub fn params(self) -> impl Iterator<Item = Param<'a>> { self.0.children() }
}

ast_node!(ReturnType);
impl<'a> ReturnType<'a> {
    #[inline] pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(Block);
impl<'a> Block<'a> {
    #[inline] pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    #[inline] pub fn statements(self) -> impl Iterator<Item = Stmt<'a>> { self.0.children() }
    #[inline] pub fn tail(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ArgList);
impl<'a> ArgList<'a> {
    #[inline] pub fn args(self) -> impl Iterator<Item = Expr<'a>> { self.0.children() }
}

ast_node!(Param);
impl<'a> Param<'a> {
    #[inline] pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::MutKw)) }
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident | K::Underscore)) }
    #[inline] pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(NamedType);
impl<'a> NamedType<'a> {
    #[inline] pub fn uniform_token(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::UniformKw)) }
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
}

ast_node!(BufferType);
impl<'a> BufferType<'a> {
    #[inline] pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::MutKw)) }
    #[inline] pub fn element(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(ArrayType);
impl<'a> ArrayType<'a> {
    #[inline] pub fn element(self) -> Option<Type<'a>> { self.0.children().next() }
    #[inline] pub fn length(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_enum!(Stmt:
    LetStmt, SharedStmt, Const, ExprStmt,
);

ast_node!(LetStmt);
impl<'a> LetStmt<'a> {
    #[inline] pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::MutKw)) }
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident | K::Underscore)) }
    #[inline] pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
    #[inline] pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(SharedStmt);
impl<'a> SharedStmt<'a> {
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
    #[inline] pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(ExprStmt);
impl<'a> ExprStmt<'a> {
    #[inline] pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn semicolon(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Semicolon)) }
}

ast_node!(Literal);
impl<'a> Literal<'a> {
    #[inline] pub fn token(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Number | K::TrueKw | K::FalseKw)) }
}

ast_node!(NameExpr);
impl<'a> NameExpr<'a> {
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
}

ast_node!(PathExpr);
impl<'a> PathExpr<'a> {
    #[inline] pub fn qualifier(self) -> Option<NameExpr<'a>> { self.0.children().next() }
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
}

ast_node!(ParenExpr);
impl<'a> ParenExpr<'a> {
    #[inline] pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ArrayExpr);
impl<'a> ArrayExpr<'a> {
    #[inline] pub fn elements(self) -> impl Iterator<Item = Expr<'a>> { self.0.children() }
}

ast_node!(RepeatExpr);
impl<'a> RepeatExpr<'a> {
    #[inline] pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn length(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(FieldExpr);
impl<'a> FieldExpr<'a> {
    #[inline] pub fn base(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident)) }
}

ast_node!(IndexExpr);
impl<'a> IndexExpr<'a> {
    #[inline] pub fn base(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn index(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(CallExpr);
impl<'a> CallExpr<'a> {
    #[inline] pub fn callee(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn arg_list(self) -> Option<ArgList<'a>> { self.0.children().next() }
}

ast_node!(PrefixExpr);
impl<'a> PrefixExpr<'a> {
    #[inline] pub fn operator(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Minus | K::Bang)) }
    #[inline] pub fn operand(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(RefExpr);
impl<'a> RefExpr<'a> {
    #[inline] pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::MutKw)) }
    #[inline] pub fn operand(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(CastExpr);
impl<'a> CastExpr<'a> {
    #[inline] pub fn operand(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn ty(self) -> Option<Type<'a>> { self.0.children().next() }
}

ast_node!(BinaryExpr);
impl<'a> BinaryExpr<'a> {
    #[inline] pub fn operands(self) -> impl Iterator<Item = Expr<'a>> { self.0.children() }
}

ast_node!(AssignExpr);
impl<'a> AssignExpr<'a> {
    #[inline] pub fn place(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn operator(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Eq | K::PlusEq | K::MinusEq | K::StarEq | K::SlashEq | K::PercentEq | K::AmpEq | K::PipeEq | K::CaretEq | K::LtLtEq | K::GtGtEq)) }
    #[inline] pub fn value(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(IfExpr);
impl<'a> IfExpr<'a> {
    #[inline] pub fn branches(self) -> impl Iterator<Item = IfBranch<'a>> { self.0.children() }
    #[inline] pub fn otherwise(self) -> Option<Block<'a>> { self.0.children().next() }
}

ast_node!(MatchExpr);
impl<'a> MatchExpr<'a> {
    #[inline] pub fn scrutinee(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn arms(self) -> impl Iterator<Item = MatchArm<'a>> { self.0.children() }
}

ast_node!(LoopExpr);
impl<'a> LoopExpr<'a> {
    #[inline] pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    #[inline] pub fn body(self) -> Option<Block<'a>> { self.0.children().next() }
}

ast_node!(WhileExpr);
impl<'a> WhileExpr<'a> {
    #[inline] pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    #[inline] pub fn condition(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn body(self) -> Option<Block<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(ForExpr);
impl<'a> ForExpr<'a> {
    #[inline] pub fn label(self) -> Option<Label<'a>> { self.0.children().next() }
    #[inline] pub fn mut_token(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::MutKw)) }
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::Ident | K::Underscore)) }
    #[inline] pub fn start(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn operator(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::DotDot | K::DotDotEq)) }
    #[inline] pub fn end(self) -> Option<Expr<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
    #[inline] pub fn step(self) -> Option<Step<'a>> { self.0.children().next() }
    #[inline] pub fn body(self) -> Option<Block<'a>> { AstNode::cast(self.0.children::<Expr>().nth(2)?.node()) }
}

ast_node!(BreakExpr);
impl<'a> BreakExpr<'a> {
    #[inline] pub fn label(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::LabelName)) }
    #[inline] pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ContinueExpr);
impl<'a> ContinueExpr<'a> {
    #[inline] pub fn label(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::LabelName)) }
}

ast_node!(ReturnExpr);
impl<'a> ReturnExpr<'a> {
    #[inline] pub fn value(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(ErrorExpr);

ast_node!(Label);
impl<'a> Label<'a> {
    #[inline] pub fn name(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::LabelName)) }
}

ast_node!(IfBranch);
impl<'a> IfBranch<'a> {
    #[inline] pub fn condition(self) -> Option<Expr<'a>> { self.0.children().next() }
    #[inline] pub fn body(self) -> Option<Block<'a>> { AstNode::cast(self.0.children::<Expr>().nth(1)?.node()) }
}

ast_node!(MatchArm);
impl<'a> MatchArm<'a> {
    #[inline] pub fn patterns(self) -> impl Iterator<Item = Pattern<'a>> { self.0.children() }
    #[inline] pub fn guard(self) -> Option<Guard<'a>> { self.0.children().next() }
    #[inline] pub fn body(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_enum!(Pattern:
    WildcardPattern, ValuePattern, RangePattern,
);

ast_node!(Guard);
impl<'a> Guard<'a> {
    #[inline] pub fn condition(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(WildcardPattern);

ast_node!(ValuePattern);
impl<'a> ValuePattern<'a> {
    #[inline] pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(RangePattern);
impl<'a> RangePattern<'a> {
    #[inline] pub fn start(self) -> Option<ValuePattern<'a>> { self.0.children().next() }
    #[inline] pub fn operator(self) -> Option<Token<'a>> { self.0.token(|it| matches!(it, K::DotDot | K::DotDotEq)) }
    #[inline] pub fn end(self) -> Option<Expr<'a>> { self.0.children().next() }
}

ast_node!(Step);
impl<'a> Step<'a> {
    #[inline] pub fn expr(self) -> Option<Expr<'a>> { self.0.children().next() }
}
