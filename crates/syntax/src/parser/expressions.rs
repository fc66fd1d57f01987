//! The grammar of expressions and patterns.

use super::statements::{self, body};
use super::{Mark, Parser, habits};
use crate::SyntaxKind::{self, *};
use crate::{Code, Diagnostic};

pub(super) fn expr(p: &mut Parser<'_>) {
    p.nested(|p| {
        let mark = operators_above(p, 0);
        if matches!(
            p.current,
            Eq | PlusEq | MinusEq | StarEq | SlashEq | PercentEq | AmpEq | PipeEq | CaretEq | LtLtEq | GtGtEq
        ) {
            p.deepen();
            p.bump();
            expr(p);
            p.finish(mark, AssignExpr);
        }
    });
}

/// An expression at the start of a statement, where one that ends in a block ends there. Says whether it did.
pub(super) fn statement_expr(p: &mut Parser<'_>) -> bool {
    let is_block_like = matches!(p.current, LBrace | IfKw | MatchKw | LoopKw | WhileKw | ForKw | LabelName);
    if is_block_like {
        p.nested(atom);
    } else {
        expr(p);
    }
    is_block_like
}

/// Parses the operators that bind more tightly than `floor`.
fn operators_above(p: &mut Parser<'_>, floor: u8) -> Mark {
    let mark = prefix(p);
    while p.at(AsKw) {
        p.deepen();
        p.bump();
        statements::ty(p);
        p.finish(mark, CastExpr);
    }
    while let Some(level) = p.current.precedence().filter(|&level| level > floor) {
        p.deepen();
        while p.current.precedence() == Some(level) {
            if habits::increment(p) {
                p.finish(mark, ErrorExpr);
                return mark;
            }
            p.bump();
            p.nested(|p| operators_above(p, level));
            if Some(level) == EqEq.precedence() && p.current.precedence() == Some(level) {
                let error = Diagnostic::new(Code::Syntax, p.range(), "comparisons cannot be chained");
                p.report(error.with_help("join them with `&&`, or use parentheses"));
            }
        }
        p.finish(mark, BinaryExpr);
    }
    mark
}

fn prefix(p: &mut Parser<'_>) -> Mark {
    let kind = match p.current {
        Minus | Bang => PrefixExpr,
        Amp => RefExpr,
        _ => return postfix(p),
    };
    habits::prefix_decrement(p);
    let mark = p.start_with_token();
    if kind == RefExpr {
        p.eat(MutKw);
    }
    p.nested(prefix);
    p.finish(mark, kind);
    mark
}

fn postfix(p: &mut Parser<'_>) -> Mark {
    let mark = atom(p);
    loop {
        let kind = match p.current {
            LParen => CallExpr,
            LBracket => IndexExpr,
            Dot => FieldExpr,
            _ => return mark,
        };
        p.deepen();
        if kind == CallExpr {
            arg_list(p);
        } else if p.eat(LBracket) {
            expr(p);
            p.expect(RBracket);
        } else if p.eat(Dot) {
            field_name(p);
        }
        p.finish(mark, kind);
    }
}

/// While `a.` is being typed, the name that starts the next statement is not its field.
fn field_name(p: &mut Parser<'_>) {
    if p.at_line_start() || !p.eat(Ident) {
        p.expected("a name");
    }
}

pub(super) fn arg_list(p: &mut Parser<'_>) {
    let mark = p.start();
    p.bump();
    p.list(RParen, expr);
    p.finish(mark, ArgList);
}

fn starts_expr(kind: SyntaxKind) -> bool {
    matches!(kind, Number | TrueKw | FalseKw | Ident | LParen | LBracket | LBrace | Minus | Bang | Amp | LabelName)
        || matches!(kind, IfKw | MatchKw | LoopKw | WhileKw | ForKw | BreakKw | ContinueKw | ReturnKw)
}

fn atom(p: &mut Parser<'_>) -> Mark {
    let mark = p.start();
    if p.at(LabelName) {
        label(p, mark);
    }
    let kind = match p.current {
        Number | TrueKw | FalseKw => {
            p.bump();
            Literal
        }
        Ident => name_or_path(p, mark),
        LParen => parenthesized(p),
        LBracket => array(p),
        LBrace => {
            statements::block(p, mark);
            return mark;
        }
        IfKw => if_chain(p),
        MatchKw => match_expr(p),
        LoopKw | WhileKw => plain_loop(p),
        ForKw => for_loop(p),
        BreakKw | ContinueKw | ReturnKw => jump(p),
        _ => {
            p.expected("an expression");
            if matches!(p.current, Unknown | KernelKw | FnKw) {
                p.bump();
            }
            ErrorExpr
        }
    };
    p.finish(mark, kind);
    mark
}

fn label(p: &mut Parser<'_>, mark: Mark) {
    if !p.current_text().strip_prefix('\'').is_some_and(|name| name.starts_with(|first: char| !first.is_numeric())) {
        p.expected("a label, such as `'outer`");
    }
    p.bump();
    p.expect(Colon);
    p.finish(mark, Label);
    if !matches!(p.current, LoopKw | WhileKw | ForKw | LBrace) {
        p.expected("a loop or a block after the label");
    }
}

fn name_or_path(p: &mut Parser<'_>, mark: Mark) -> SyntaxKind {
    p.bump();
    if !p.at(ColonColon) {
        return NameExpr;
    }
    p.finish(mark, NameExpr);
    p.bump();
    field_name(p);
    PathExpr
}

fn parenthesized(p: &mut Parser<'_>) -> SyntaxKind {
    let is_cast = habits::cast(p);
    p.bump();
    expr(p);
    if p.at(Comma) {
        habits::report(p, "gk has no tuples", "give each value a name of its own");
        p.skip_until(Skipped, |p| p.at(RParen));
    }
    p.expect(RParen);
    if is_cast {
        p.nested(prefix);
    }
    if is_cast { ErrorExpr } else { ParenExpr }
}

fn array(p: &mut Parser<'_>) -> SyntaxKind {
    p.bump();
    if !p.at(RBracket) {
        expr(p);
        if p.eat(Semicolon) {
            expr(p);
            p.expect(RBracket);
            return RepeatExpr;
        }
        if !p.list_separator(RBracket) {
            p.expect(RBracket);
            return ArrayExpr;
        }
    }
    p.list(RBracket, expr);
    ArrayExpr
}

/// An expression that a block follows. A lone block is that block, with the expression left out.
fn head(p: &mut Parser<'_>) {
    if p.at(LBrace) && !block_is_operand(p) {
        p.expected("an expression before the block");
        p.skip_until(ErrorExpr, |_| true);
    } else {
        expr(p);
    }
}

/// Whether the block that starts here is followed by more of an expression, or by another block.
#[cold]
fn block_is_operand(p: &Parser<'_>) -> bool {
    let mut depth = 0;
    let mut after = p.upcoming().iter().map(|token| token.0).skip_while(|&kind| {
        let is_inside = depth > 0 || kind == LBrace;
        depth += i32::from(kind == LBrace) - i32::from(kind == RBrace);
        is_inside && depth > 0
    });
    after
        .nth(1)
        .is_some_and(|next| matches!(next, LBrace | AsKw | DotDot | DotDotEq | Ident) || next.precedence().is_some())
}

fn if_chain(p: &mut Parser<'_>) -> SyntaxKind {
    loop {
        let branch = p.start_with_token();
        head(p);
        body(p);
        p.finish(branch, IfBranch);
        if !p.eat(ElseKw) {
            return IfExpr;
        }
        if !p.at(IfKw) {
            body(p);
            return IfExpr;
        }
    }
}

fn plain_loop(p: &mut Parser<'_>) -> SyntaxKind {
    let kind = if p.at(LoopKw) { LoopExpr } else { WhileExpr };
    p.bump();
    if kind == WhileExpr {
        head(p);
    }
    body(p);
    kind
}

fn for_loop(p: &mut Parser<'_>) -> SyntaxKind {
    p.bump();
    if habits::for_header(p) {
        body(p);
        return ForExpr;
    }
    statements::binding(p);
    p.expect(InKw);
    head(p);
    if !p.eat(DotDot) && !p.eat(DotDotEq) {
        let error = Diagnostic::new(Code::Syntax, p.range(), "`for` needs a range");
        p.report(error.with_help("write `for i in a..b`, or `for i in a..b step s`"));
    }
    head(p);
    if p.at_word(StepKw) {
        let step = p.start();
        p.bump_as(StepKw);
        head(p);
        p.finish(step, Step);
    }
    body(p);
    ForExpr
}

fn jump(p: &mut Parser<'_>) -> SyntaxKind {
    let kind = match p.current {
        BreakKw => BreakExpr,
        ContinueKw => ContinueExpr,
        _ => ReturnExpr,
    };
    p.bump();
    if kind != ReturnExpr {
        p.eat(LabelName);
    }
    if kind != ContinueExpr && starts_expr(p.current) {
        expr(p);
    }
    kind
}

fn match_expr(p: &mut Parser<'_>) -> SyntaxKind {
    p.bump();
    head(p);
    if p.expect(LBrace) {
        while !p.at(RBrace) && !p.at(Eof) {
            p.recovering = false;
            match_arm(p);
        }
        p.expect(RBrace);
    }
    MatchExpr
}

fn match_arm(p: &mut Parser<'_>) {
    let (mark, position) = (p.start(), p.position);
    p.eat(Pipe);
    pattern(p);
    while p.eat(Pipe) {
        pattern(p);
    }
    if p.at(IfKw) {
        let guard = p.start_with_token();
        expr(p);
        p.finish(guard, Guard);
    }
    let is_block_like = p.expect(EqGt) && statement_expr(p);
    if !p.eat(Comma) && !is_block_like && !p.at(RBrace) {
        p.expected("`,`");
        p.skip_until(Skipped, |p| p.at(Comma) || (p.at_line_start() && p.position > position));
        p.eat(Comma);
    }
    p.finish(mark, MatchArm);
}

fn pattern(p: &mut Parser<'_>) {
    let at_value = |p: &Parser<'_>| matches!(p.current, Number | Minus | Ident | TrueKw | FalseKw);
    let mark = p.start();
    if p.eat(Underscore) {
        return p.finish(mark, WildcardPattern);
    }
    let has_start = at_value(p);
    if has_start {
        p.nested(prefix);
        p.finish(mark, ValuePattern);
    }
    let is_inclusive = p.at(DotDotEq);
    if p.eat(DotDot) || p.eat(DotDotEq) {
        if at_value(p) {
            p.nested(prefix);
        } else if is_inclusive || !has_start {
            p.expected("the end of the range");
        }
        p.finish(mark, RangePattern);
    } else if !has_start {
        p.expected("a pattern");
    }
}
