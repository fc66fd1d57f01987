//! The grammar of items, types and statements.

use super::expressions::{self, expr};
use super::{Mark, Parser, habits};
use crate::SyntaxKind::*;
use crate::{Code, Diagnostic};

pub(super) fn chunk(p: &mut Parser<'_>) {
    while !p.at(Eof) {
        p.recovering &= !(matches!(p.current, ConstKw | FnKw | KernelKw) || habits::at_item(p));
        match p.current {
            ConstKw => constant(p),
            FnKw | KernelKw => function(p),
            Pound if p.nth(1) == LBracket => function(p),
            _ => stray_text(p),
        }
    }
}

#[cold]
fn stray_text(p: &mut Parser<'_>) {
    if !habits::report_item(p) {
        let message = format!("expected `kernel`, `fn` or `const`, found `{}`", p.current_text().escape_debug());
        let error = Diagnostic::new(Code::Syntax, p.range(), message);
        p.report(error.with_suggestion(p.current_text(), ["kernel", "fn", "const"]));
    }
    let mark = p.start_with_token();
    let at_function = |p: &Parser<'_>| matches!(p.current, FnKw | KernelKw) && p.nth(1) == Ident;
    let at_item =
        |p: &Parser<'_>| matches!((p.current, p.nth(1), p.nth(2)), (ConstKw, Ident, Colon) | (Pound, LBracket, _));
    while !(p.at(Eof) || at_function(p) || at_item(p) || habits::at_item(p)) {
        p.bump();
    }
    p.finish(mark, Skipped);
}

fn constant(p: &mut Parser<'_>) {
    let mark = p.start_with_token();
    name(p);
    if p.at(Eq) || p.at(Ident) {
        habits::report(p, "a constant needs its type after its name", "write `const NAME: u32 = 1;`");
        p.skip_until(Skipped, |p| p.at(Eq) || p.at(Semicolon));
    } else if p.expect(Colon) {
        ty(p);
    }
    if p.expect(Eq) {
        expr(p);
    }
    end_statement(p);
    p.finish(mark, Const);
}

fn function(p: &mut Parser<'_>) {
    let mark = p.start();
    while p.at(Pound) {
        attribute(p);
    }
    if !p.eat(FnKw) && !p.eat(KernelKw) {
        p.expected("`kernel` after the attribute");
        return p.finish(mark, Skipped);
    }
    name(p);
    if p.at(LParen) {
        let list = p.start_with_token();
        p.list(RParen, param);
        p.finish(list, ParamList);
    } else {
        p.expected("`(`");
    }
    if p.at(MinusGt) {
        let arrow = p.start_with_token();
        ty(p);
        p.finish(arrow, ReturnType);
    }
    if !p.at(LBrace) {
        p.expected("`{`");
        p.skip_until(Skipped, |p| p.at(LBrace));
    }
    body(p);
    p.finish(mark, Function);
}

fn attribute(p: &mut Parser<'_>) {
    let mark = p.start_with_token();
    if p.expect(LBracket) {
        name(p);
        if p.at(LParen) {
            expressions::arg_list(p);
        }
        p.expect(RBracket);
    }
    p.finish(mark, Attribute);
}

fn param(p: &mut Parser<'_>) {
    if p.at(LBrace) {
        return p.expected("a parameter or `)`");
    }
    let mark = p.start();
    if habits::typed_name(p, "write a parameter as `n: u32`, or a buffer as `data: &mut [f32]`") {
        return p.finish(mark, Param);
    }
    binding(p);
    if p.expect(Colon) {
        ty(p);
    }
    p.finish(mark, Param);
}

pub(super) fn name(p: &mut Parser<'_>) {
    if !p.eat(Ident) {
        p.expected("a name");
        if p.current.is_keyword() && matches!(p.nth(1), Colon | Eq | LParen) {
            p.bump_as(Ident);
        }
    }
}

pub(super) fn binding(p: &mut Parser<'_>) {
    p.eat(MutKw);
    if !p.eat(Underscore) {
        name(p);
    }
}

pub(super) fn ty(p: &mut Parser<'_>) {
    let mark = p.start();
    match p.current {
        Ident => {
            if p.at_word(UniformKw) && p.nth(1) == Ident {
                p.bump_as(UniformKw);
            }
            p.bump();
            p.finish(mark, NamedType);
        }
        Amp => {
            p.bump();
            p.eat(MutKw);
            if p.expect(LBracket) {
                p.nested(ty);
                p.expect(RBracket);
            }
            p.finish(mark, BufferType);
        }
        LBracket => {
            p.bump();
            p.nested(ty);
            if p.at(RBracket) {
                habits::report(p, "this type has no length", "a buffer is `&[T]` or `&mut [T]`; an array is `[T; N]`");
            } else if p.expect(Semicolon) {
                expr(p);
            }
            p.expect(RBracket);
            p.finish(mark, ArrayType);
        }
        Star => habits::report(p, "gk has no pointers", "a buffer is `&[T]` or `&mut [T]`"),
        _ => p.expected("a type"),
    }
}

/// The block that an item or a control structure must have.
pub(super) fn body(p: &mut Parser<'_>) {
    if p.at(LBrace) {
        let mark = p.start();
        block(p, mark);
    } else {
        p.expected("`{`");
    }
}

pub(super) fn block(p: &mut Parser<'_>, mark: Mark) {
    let open = p.range();
    p.bump();
    p.recovering = false;
    while !p.at(RBrace) && !p.at(Eof) {
        p.recovering = false;
        statement(p);
    }
    if p.eat(RBrace) {
        p.recovering = false;
    } else {
        p.report(Diagnostic::new(Code::Syntax, open, "this `{` is never closed"));
    }
    p.finish(mark, Block);
}

fn statement(p: &mut Parser<'_>) {
    if p.at(ConstKw) {
        return constant(p);
    }
    let mark = p.start();
    let first = p.current;
    match first {
        LetKw => {
            p.bump();
            binding(p);
            rest_of_let(p, mark);
        }
        Ident if p.at_word(SharedKw) && p.nth(1) == Ident && p.nth(2) == Colon => {
            p.bump_as(SharedKw);
            p.bump();
            p.bump();
            ty(p);
            end_statement(p);
            p.finish(mark, SharedStmt);
        }
        Ident if habits::declaration(p) => rest_of_let(p, mark),
        Semicolon => {
            p.bump();
            p.finish(mark, ExprStmt);
        }
        _ => {
            let position = p.position;
            let is_block_like = expressions::statement_expr(p);
            if p.position == position {
                p.bump();
            } else if p.at(RBrace) || p.at(Eof) {
                return;
            }
            if !p.eat(Semicolon) && !is_block_like {
                end_statement(p);
            }
            p.finish(mark, ExprStmt);
        }
    }
}

fn rest_of_let(p: &mut Parser<'_>, mark: Mark) {
    if p.eat(Colon) {
        ty(p);
    }
    if p.eat(Eq) {
        expr(p);
    } else if !p.at(Semicolon) || p.recovering {
        p.expected("`=`");
        p.skip_until(ErrorExpr, |p| p.at(Semicolon) || p.at_line_start());
    }
    end_statement(p);
    p.finish(mark, LetStmt);
}

fn end_statement(p: &mut Parser<'_>) {
    if !p.expect(Semicolon) {
        p.skip_until(Skipped, |p| p.at(Semicolon) || p.at_line_start());
        p.eat(Semicolon);
    }
}
