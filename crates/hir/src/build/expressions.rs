//! Builds expressions and patterns.

use gk_ssa::Scalar;
use gk_syntax::{AstNode, Code, Diagnostic, SyntaxKind, TextRange, Token, ast};

use super::{Builder, Nodes, Target, literals, mutability};
use crate::{BindingKind, ForLoop, List, Node, NodeId, Operator};

impl<'a> Builder<'a> {
    #[inline]
    pub(super) fn operand(&mut self, expr: Option<ast::Expr<'a>>) -> NodeId {
        match expr {
            Some(expr) => self.expr(expr),
            None => self.missing(),
        }
    }

    pub(super) fn exprs(&mut self, exprs: impl Iterator<Item = ast::Expr<'a>>) -> List {
        let mut nodes = Nodes::new();
        for expr in exprs {
            nodes.push(self.expr(expr));
        }
        self.list(&nodes)
    }

    pub(super) fn expr(&mut self, expr: ast::Expr<'a>) -> NodeId {
        match expr {
            ast::Expr::Literal(literal) => self.literal(literal, false, literal.range()),
            ast::Expr::NameExpr(name) => self.name_expr(name),
            ast::Expr::PathExpr(path) => self.path(path),
            ast::Expr::ParenExpr(inner) => self.operand(inner.expr()),
            ast::Expr::PrefixExpr(prefix) => self.prefix(prefix),
            ast::Expr::BinaryExpr(chain) => self.chain(chain),
            ast::Expr::Block(block) if block.label().is_none() => self.block(block),
            ast::Expr::Block(block) => self.labelled_block(block),
            ast::Expr::IfExpr(chain) => self.if_chain(chain),
            ast::Expr::MatchExpr(expr) => self.match_expr(expr),
            ast::Expr::LoopExpr(it) => self.plain_loop(expr, it.label(), None, it.body()),
            ast::Expr::WhileExpr(it) => self.plain_loop(expr, it.label(), it.condition(), it.body()),
            ast::Expr::ForExpr(expr) => self.for_loop(expr),
            ast::Expr::BreakExpr(it) => self.jump(expr, it.label(), it.value()),
            ast::Expr::ContinueExpr(it) => self.jump(expr, it.label(), None),
            _ => self.plain_expr(expr),
        }
    }

    /// The expressions that are one node over their operands.
    fn plain_expr(&mut self, expr: ast::Expr<'a>) -> NodeId {
        let node = match expr {
            ast::Expr::ArrayExpr(it) => Node::Array(self.exprs(it.elements())),
            ast::Expr::RepeatExpr(it) => {
                Node::Repeat { value: self.operand(it.value()), length: self.operand(it.length()) }
            }
            ast::Expr::FieldExpr(it) => {
                Node::Field { base: self.operand(it.base()), name: self.name(it.name().map_or("", Token::text)) }
            }
            ast::Expr::IndexExpr(it) => Node::Index { base: self.operand(it.base()), index: self.operand(it.index()) },
            ast::Expr::CallExpr(it) => Node::Call {
                callee: self.operand(it.callee()),
                args: it.arg_list().map_or(List::default(), |list| self.exprs(list.args())),
            },
            ast::Expr::RefExpr(it) => {
                Node::Ref { operand: self.operand(it.operand()), mutable: it.mut_token().is_some() }
            }
            ast::Expr::CastExpr(it) => {
                Node::Cast { operand: self.operand(it.operand()), ty: self.ty(it.ty(), super::TypePlace::Cast) }
            }
            ast::Expr::AssignExpr(it) => self.assignment(it),
            ast::Expr::ReturnExpr(it) => Node::Return(it.value().map(|value| self.expr(value))),
            _ => Node::Missing,
        };
        self.add(node, expr.range())
    }

    fn literal(&mut self, literal: ast::Literal<'a>, negative: bool, range: TextRange) -> NodeId {
        let Some(token) = literal.token() else { return self.missing() };
        let node = match token.kind() {
            SyntaxKind::Number => literals::number(token.text(), negative, range).map(Node::Literal),
            kind => Ok(Node::Bits(Scalar::Bool, u64::from(kind == SyntaxKind::TrueKw))),
        };
        match node {
            Ok(node) => self.add(node, range),
            Err(error) => self.error(*error),
        }
    }

    fn name_expr(&mut self, expr: ast::NameExpr<'a>) -> NodeId {
        let text = expr.name().map_or("", Token::text);
        let node = match self.visible.get(text) {
            Some(&binding) => Node::Local(binding),
            None => Node::Global(self.name(text)),
        };
        self.add(node, expr.range())
    }

    fn path(&mut self, path: ast::PathExpr<'a>) -> NodeId {
        let (scalar, name) = match (self.scalar(path.qualifier().and_then(ast::NameExpr::name)), path.name()) {
            (Ok(scalar), Some(name)) => (scalar, name.text()),
            _ => return self.add(Node::Missing, path.range()),
        };
        let constants = literals::associated_constants(scalar);
        if let Some(&(_, ty, bits)) = constants.iter().find(|constant| constant.0 == name) {
            return self.add(Node::Bits(ty, bits), path.range());
        }
        let error = Diagnostic::new(Code::UnknownName, path.range(), format!("`{scalar}` has no constant `{name}`"));
        self.error(match crate::builtins::find(name) {
            Some(builtin) => error.with_help(format!("in gk, call it by its name alone: `{}`", builtin.signature())),
            None => error.with_suggestion(name, constants.iter().map(|constant| constant.0)),
        })
    }

    fn prefix(&mut self, prefix: ast::PrefixExpr<'a>) -> NodeId {
        let is_minus = prefix.operator().is_some_and(|operator| operator.kind() == SyntaxKind::Minus);
        let is_number = |literal: ast::Literal<'_>| literal.token().is_some_and(|it| it.kind() == SyntaxKind::Number);
        let operand = match prefix.operand() {
            Some(ast::Expr::Literal(literal)) if is_minus && is_number(literal) => {
                return self.literal(literal, true, prefix.range());
            }
            operand => self.operand(operand),
        };
        self.add(if is_minus { Node::Negate(operand) } else { Node::Not(operand) }, prefix.range())
    }

    fn chain(&mut self, chain: ast::BinaryExpr<'a>) -> NodeId {
        let mut operators = chain.operators().map(Token::kind).peekable();
        if let Some(&kind @ (SyntaxKind::AmpAmp | SyntaxKind::PipePipe)) = operators.peek() {
            return self.control(chain.range(), |this, extent| {
                let operands = this.exprs(chain.operands());
                Node::Logical { is_and: kind == SyntaxKind::AmpAmp, operands, assigned: this.assigned_in(extent) }
            });
        }
        let mut operands = chain.operands();
        let mut left = self.operand(operands.next());
        for (operator, operand) in operators.filter_map(operator).zip(operands) {
            let (right, range) = (self.expr(operand), TextRange::new(chain.range().start(), operand.range().end()));
            left = self.add(Node::Binary { operator, left, right }, range);
        }
        left
    }

    fn assignment(&mut self, assignment: ast::AssignExpr<'a>) -> Node {
        let (place, value) = (self.operand(assignment.place()), self.operand(assignment.value()));
        if let Node::Local(binding) = self.body[place] {
            self.assigned.push(binding);
        }
        Node::Assign { operator: assignment.operator().and_then(|token| operator(token.kind())), place, value }
    }

    /// Adds a control structure. Its node comes before its parts, so that a `break` can name it.
    #[inline]
    fn control(&mut self, range: TextRange, build: impl FnOnce(&mut Self, Extent) -> Node) -> NodeId {
        let node = self.add(Node::Missing, range);
        self.body.nodes[node] = build(self, Extent { node, first_assigned: self.assigned.len() });
        node
    }

    /// The variables from outside a control structure that it assigns.
    fn assigned_in(&mut self, extent: Extent) -> List {
        if self.assigned.len() == extent.first_assigned {
            return List::default();
        }
        let inside = self.assigned.drain(extent.first_assigned..);
        let mut variables: Nodes = inside.filter(|&binding| binding < extent.node).collect();
        variables.sort();
        variables.dedup();
        self.assigned.extend(&variables);
        self.list(&variables)
    }

    /// Builds the block that a `break` inside it may leave.
    fn breakable(&mut self, target: Target<'a>, block: Option<ast::Block<'a>>) -> NodeId {
        self.targets.push(target);
        let body = self.body_block(block);
        self.targets.pop();
        body
    }

    fn labelled_block(&mut self, block: ast::Block<'a>) -> NodeId {
        self.control(block.range(), |this, extent| {
            let body = this.breakable(extent.target(block.label(), SyntaxKind::Block), Some(block));
            Node::Labelled { body, assigned: this.assigned_in(extent) }
        })
    }

    fn if_chain(&mut self, chain: ast::IfExpr<'a>) -> NodeId {
        self.control(chain.range(), |this, extent| {
            let mut branches = Nodes::new();
            for branch in chain.branches() {
                branches.push(this.operand(branch.condition()));
                branches.push(this.body_block(branch.body()));
            }
            let otherwise = chain.otherwise().map(|block| this.block(block));
            Node::If { branches: this.list(&branches), otherwise, assigned: this.assigned_in(extent) }
        })
    }

    fn plain_loop(
        &mut self,
        expr: ast::Expr<'a>,
        label: Option<ast::Label<'a>>,
        condition: Option<ast::Expr<'a>>,
        body: Option<ast::Block<'a>>,
    ) -> NodeId {
        self.control(expr.range(), |this, extent| {
            let target = extent.target(label, expr.node().kind());
            this.targets.push(target);
            let condition = condition.map(|condition| this.expr(condition));
            this.targets.pop();
            Node::Loop { condition, body: this.breakable(target, body), assigned: this.assigned_in(extent) }
        })
    }

    fn for_loop(&mut self, expr: ast::ForExpr<'a>) -> NodeId {
        self.control(expr.range(), |this, extent| {
            let (start, end) = (this.operand(expr.start()), this.operand(expr.end()));
            let step = expr.step().map(|step| this.operand(step.expr()));
            let inclusive = is_inclusive(expr.operator());
            this.scoped(|this| {
                let binding = this.declare(expr.name(), mutability(expr.mut_token()), None);
                let body = this.breakable(extent.target(expr.label(), SyntaxKind::ForExpr), expr.body());
                Node::For(ForLoop { binding, start, end, inclusive, step, body, assigned: this.assigned_in(extent) })
            })
        })
    }

    fn jump(&mut self, expr: ast::Expr<'a>, label: Option<Token<'a>>, value: Option<ast::Expr<'a>>) -> NodeId {
        let value = value.map(|value| self.expr(value));
        let is_break = matches!(expr, ast::Expr::BreakExpr(_));
        let fits = |target: &Target<'_>| label.is_none_or(|label| target.label == Some(label.text()));
        let misplaced = |message| Diagnostic::new(Code::Misplaced, expr.range(), message);
        let error = match (self.targets.iter().copied().rfind(fits), label) {
            (None, Some(label)) => {
                Diagnostic::new(Code::UnknownName, label.range(), format!("unknown label `{}`", label.text()))
                    .with_suggestion(label.text(), self.targets.iter().filter_map(|target| target.label))
            }
            (None, None) if is_break => misplaced("`break` is outside any loop"),
            (None, None) => misplaced("`continue` is outside any loop"),
            (Some(Target { kind: SyntaxKind::Block, .. }), None) => {
                misplaced("inside a labelled block, `break` and `continue` need a label")
            }
            (Some(Target { kind: SyntaxKind::Block, .. }), _) if !is_break => {
                misplaced("`continue` needs a loop, and this label is a block's")
            }
            (Some(Target { kind: SyntaxKind::WhileExpr | SyntaxKind::ForExpr, .. }), _) if value.is_some() => {
                misplaced("`break` can only give a value to a `loop` or a labelled block")
            }
            (Some(Target { node: target, .. }), _) => {
                let node = if is_break { Node::Break { target, value } } else { Node::Continue { target } };
                return self.add(node, expr.range());
            }
        };
        self.error(error)
    }

    fn match_expr(&mut self, expr: ast::MatchExpr<'a>) -> NodeId {
        self.control(expr.range(), |this, extent| {
            let scrutinee = this.operand(expr.scrutinee());
            let mut arms = Nodes::new();
            for arm in expr.arms() {
                arms.push(this.scoped(|this| this.arm(arm)));
            }
            Node::Match { scrutinee, arms: this.list(&arms), assigned: this.assigned_in(extent) }
        })
    }

    fn arm(&mut self, arm: ast::MatchArm<'a>) -> NodeId {
        let is_alone = arm.patterns().nth(1).is_none();
        let mut patterns: Nodes = arm.patterns().map(|pattern| self.pattern(pattern, is_alone)).collect();
        if patterns.is_empty() {
            patterns.push(self.missing());
        }
        let guard = arm.guard().map(|guard| self.operand(guard.condition()));
        let body = self.operand(arm.body());
        let patterns = self.list(&patterns);
        self.add(Node::Arm { patterns, guard, body }, arm.range())
    }

    fn pattern(&mut self, pattern: ast::Pattern<'a>, may_bind: bool) -> NodeId {
        let node = match pattern {
            ast::Pattern::ValuePattern(value) => {
                return match value.expr() {
                    Some(ast::Expr::NameExpr(name)) if may_bind && !self.names_constant(name) => {
                        self.declare(name.name(), BindingKind::Immutable, None)
                    }
                    expr => self.operand(expr),
                };
            }
            ast::Pattern::WildcardPattern(_) => Node::Range { start: None, end: None, inclusive: true },
            ast::Pattern::RangePattern(range) => Node::Range {
                start: range.start().map(|start| self.operand(start.expr())),
                end: range.end().map(|end| self.expr(end)),
                inclusive: is_inclusive(range.operator()),
            },
        };
        self.add(node, pattern.range())
    }

    /// A capital marks a constant, so that a misspelt one is an error and not a pattern that takes every value.
    fn names_constant(&self, name: ast::NameExpr<'a>) -> bool {
        let text = name.name().map_or("", Token::text);
        let local = self.visible.get(text).and_then(|&binding| self.body.binding(binding));
        text.starts_with(char::is_uppercase) || local.is_some_and(|binding| binding.kind == BindingKind::Const)
    }
}

/// Where a control structure began.
#[derive(Clone, Copy)]
struct Extent {
    node: NodeId,
    first_assigned: usize,
}

impl Extent {
    fn target<'a>(self, label: Option<ast::Label<'a>>, kind: SyntaxKind) -> Target<'a> {
        Target { node: self.node, label: label.and_then(ast::Label::name).map(Token::text), kind }
    }
}

fn is_inclusive(operator: Option<Token<'_>>) -> bool {
    operator.is_some_and(|operator| operator.kind() == SyntaxKind::DotDotEq)
}

fn operator(kind: SyntaxKind) -> Option<Operator> {
    use SyntaxKind::*;
    Some(match kind {
        Plus | PlusEq => Operator::Add,
        Minus | MinusEq => Operator::Sub,
        Star | StarEq => Operator::Mul,
        Slash | SlashEq => Operator::Div,
        Percent | PercentEq => Operator::Rem,
        Amp | AmpEq => Operator::And,
        Pipe | PipeEq => Operator::Or,
        Caret | CaretEq => Operator::Xor,
        LtLt | LtLtEq => Operator::Shl,
        GtGt | GtGtEq => Operator::Shr,
        EqEq => Operator::Eq,
        BangEq => Operator::Ne,
        Lt => Operator::Lt,
        LtEq => Operator::Le,
        Gt => Operator::Gt,
        GtEq => Operator::Ge,
        _ => return None,
    })
}
