//! Recognizes syntax from C, CUDA and WGSL, to say how gk spells it and to parse on as if it had been.

use super::Parser;
use crate::SyntaxKind::*;
use crate::{Code, Diagnostic};

const KERNEL: &str = "write `kernel name(data: &mut [f32], n: u32) { .. }`";
const SHARED: &str = "write `shared tile: [f32; 256];` inside the kernel";

#[cold]
pub(super) fn report(p: &mut Parser<'_>, message: &str, help: &str) {
    p.report(Diagnostic::new(Code::ForeignSyntax, p.range(), message).with_help(help));
}

/// Reports the current token, if it is one that only other languages have.
pub(super) fn report_token(p: &mut Parser<'_>) -> bool {
    let (message, help) = match p.current_text() {
        "?" => ("gk has no `?:` operator", "write `if condition { a } else { b }`"),
        "~" => ("gk has no `~` operator", "write `!x`, which also inverts an integer's bits"),
        "\"" => ("gk has no strings", "a kernel reports through a `&mut` buffer"),
        "*" => ("gk has no pointers", "read an element as `buffer[index]`"),
        "." if p.nth(1) == Number => ("a number cannot start with a point", "write `0.5`, not `.5`"),
        "+" if is_doubled(p) => ("gk has no `++` operator", "write `i += 1`"),
        "#" => ("gk has no directives, and only a kernel takes an attribute", "the compiler unrolls loops by itself"),
        _ => return false,
    };
    report(p, message, help);
    true
}

/// The message and the help for a word that starts an item of another language.
fn foreign_item(word: &str) -> Option<(&'static str, &'static str)> {
    Some(match word {
        "__global__" | "__kernel" | "void" | "extern" => ("this is not how gk declares a kernel", KERNEL),
        "__device__" | "inline" | "static" => {
            ("this is not how gk declares a function", "write `fn name(x: f32) -> f32 { .. }`")
        }
        "#" => ("gk has no preprocessor", "for a `#define`, write `const NAME: u32 = 1;`"),
        "@" => ("gk has no `@` attributes", "write `#[group_size(64)] kernel name(data: &mut [f32]) { .. }`"),
        "var" | "shared" | "__shared__" | "let" => ("gk has no global variables", SHARED),
        "pub" => ("gk has no `pub`", "leave it out: every kernel is exported"),
        _ => return None,
    })
}

/// Whether such an item starts here, at the left margin.
pub(super) fn at_item(p: &Parser<'_>) -> bool {
    p.text[..p.range().start().into()].ends_with('\n') && foreign_item(p.current_text()).is_some()
}

pub(super) fn report_item(p: &mut Parser<'_>) -> bool {
    foreign_item(p.current_text()).map(|(message, help)| report(p, message, help)).is_some()
}

/// Whether the next token is the same as the current one, and touches it.
fn is_doubled(p: &Parser<'_>) -> bool {
    matches!(p.upcoming(), [(kind, range), (next, after), ..] if kind == next && range.end() == after.start())
}

/// Takes the operator of `i++` or `i--`.
#[inline]
pub(super) fn increment(p: &mut Parser<'_>) -> bool {
    let found = match p.current {
        Plus => is_doubled(p),
        Minus => is_doubled(p) && matches!(p.nth(2), Semicolon | RParen | RBracket | RBrace | Comma),
        _ => false,
    };
    if found {
        let sign = p.current_text();
        report(p, &format!("gk has no `{sign}{sign}` operator"), &format!("write `i {sign}= 1`"));
        p.bump();
        p.bump();
    }
    found
}

/// As a statement, `--i;` would negate twice and change nothing.
#[inline]
pub(super) fn prefix_decrement(p: &mut Parser<'_>) {
    if p.at(Minus) && is_doubled(p) && p.at_line_start() && p.nth(2) == Ident && p.nth(3) == Semicolon {
        report(p, "gk has no `--` operator", "write `i -= 1`");
    }
}

/// Reports `(float)x`.
#[inline]
pub(super) fn cast(p: &mut Parser<'_>) -> bool {
    let [_, (Ident, name), (RParen, _), (Ident | Number, operand), ..] = *p.upcoming() else { return false };
    let found = Some(&p.text[operand]) != StepKw.text()
        && matches!(&p.text[name], "int" | "uint" | "unsigned" | "long" | "float" | "double" | "f32" | "u32" | "i32");
    if found {
        report(p, "this is not how gk converts a value", "write `x as f32`");
    }
    found
}

/// Takes a type and then a name, as in `const float *x`, leaving the name in the tree as if it stood alone.
pub(super) fn typed_name(p: &mut Parser<'_>, help: &str) -> bool {
    let is_part = |kind| matches!(kind, Ident | ConstKw | Star);
    let found = matches!(p.current, Ident | ConstKw) && is_part(p.nth(1));
    if found {
        report(p, "a type comes after its name", help);
        skip_to_last_name(p);
    }
    found
}

fn skip_to_last_name(p: &mut Parser<'_>) {
    p.skip_until(Skipped, |p| !matches!(p.nth(1), Ident | ConstKw | Star));
    p.eat(Ident);
}

/// Takes the start of `int i = 0;` or `var i = 0;`, up to and with the name.
#[inline]
pub(super) fn declaration(p: &mut Parser<'_>) -> bool {
    let [_, (Ident, second), ..] = *p.upcoming() else { return false };
    if p.text[usize::from(p.range().end())..usize::from(second.start())].contains('\n') {
        return false;
    }
    let help = match p.current_text() {
        "__shared__" | "shared" | "__local" => SHARED,
        _ => "write `let x = 0;`, or `let mut x: f32 = 0.0;` to change it later",
    };
    report(p, "this is not how gk declares a variable", help);
    // The variable counts as mutable, so that no error follows from this one.
    p.bump_as(MutKw);
    skip_to_last_name(p);
    true
}

/// Takes the parentheses of `for (int i = 0; i < n; i++)`, leaving the counter and two unknown bounds.
pub(super) fn for_header(p: &mut Parser<'_>) -> bool {
    if !p.at(LParen) {
        return false;
    }
    report(p, "this is not how gk writes a `for` loop", "write `for i in 0..n`, or `for i in 0..n step s`");
    p.bump();
    p.skip_until(Skipped, |p| matches!(p.nth(1), Eq | Colon | Semicolon) || p.at(RParen));
    p.eat(Ident);
    p.skip_until(ErrorExpr, |p| p.at(RParen));
    p.eat(RParen);
    p.skip_until(ErrorExpr, |_| true);
    true
}
