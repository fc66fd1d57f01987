//! Text to tokens. The rules are attributes of [`SyntaxKind`]; here is what a regular expression cannot say.

use logos::{Lexer, Logos};
use rowan::{TextRange, TextSize};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::SyntaxKind;

/// Every token, trivia included, with no gaps between them.
#[inline]
pub fn tokens(text: &str) -> impl Iterator<Item = (SyntaxKind, TextRange)> {
    let mut lexer = SyntaxKind::lexer(text);
    std::iter::from_fn(move || next_token(&mut lexer))
}

/// The tokens from `start` on that are not trivia.
#[inline]
pub(crate) fn code_tokens(text: &str, start: TextSize) -> impl Iterator<Item = (SyntaxKind, TextRange)> {
    let mut lexer = SyntaxKind::lexer(text);
    lexer.bump(start.into());
    let next = move || {
        let rest = &text.as_bytes()[lexer.span().end..];
        if let [b' ' | b'\n', ..] = rest {
            lexer.bump(rest.iter().take_while(|byte| matches!(byte, b' ' | b'\n')).count());
        }
        next_token(&mut lexer)
    };
    std::iter::from_fn(next).filter(|token| !token.0.is_trivia())
}

#[inline(always)]
fn next_token(lexer: &mut Lexer<'_, SyntaxKind>) -> Option<(SyntaxKind, TextRange)> {
    let mut kind = lexer.next()?.unwrap_or(SyntaxKind::Unknown);
    if kind == SyntaxKind::Unknown
        || lexer.source().as_bytes().get(lexer.span().end).is_some_and(|next| !next.is_ascii())
    {
        kind = beyond_ascii(lexer, kind);
    }
    let span = lexer.span();
    Some((kind, TextRange::at(TextSize::new(span.start as u32), TextSize::new(span.len() as u32))))
}

/// Whether a local or an item may be called this.
pub fn is_name(text: &str) -> bool {
    tokens(text).map(|(kind, _)| kind).eq([SyntaxKind::Ident])
}

/// The rules know only ASCII. This takes up a token that starts or goes on with another character.
#[cold]
fn beyond_ascii(lexer: &mut Lexer<'_, SyntaxKind>, kind: SyntaxKind) -> SyntaxKind {
    let first = lexer.slice().chars().next().unwrap_or_default();
    // Rust's white space, and the byte order mark.
    if matches!(first, '\u{b}' | '\u{c}' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}' | '\u{feff}') {
        return SyntaxKind::Whitespace;
    }
    let is_word = first == '_' || is_xid_start(first);
    if is_word && (kind == SyntaxKind::Unknown || lexer.remainder().starts_with(is_xid_continue)) {
        rest_of_name(lexer);
        return SyntaxKind::Ident;
    }
    kind
}

fn bump_while(lexer: &mut Lexer<'_, SyntaxKind>, keep: impl Fn(char) -> bool) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|next| !keep(next)).unwrap_or(rest.len()));
}

pub(crate) fn rest_of_name(lexer: &mut Lexer<'_, SyntaxKind>) {
    bump_while(lexer, is_xid_continue);
}

pub(crate) fn line_comment(lexer: &mut Lexer<'_, SyntaxKind>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
}

pub(crate) fn block_comment(lexer: &mut Lexer<'_, SyntaxKind>) {
    let rest = lexer.remainder();
    lexer.bump(block_comment_end(rest).unwrap_or(rest.len()));
}

/// Where a comment ends, in the text after its `/*`. Comments nest.
pub(crate) fn block_comment_end(text: &str) -> Option<usize> {
    let (mut depth, mut offset) = (1usize, 0);
    while depth > 0 {
        (depth, offset) = match text.as_bytes().get(offset..offset + 2)? {
            b"/*" => (depth + 1, offset + 2),
            b"*/" => (depth - 1, offset + 2),
            _ => (depth, offset + 1),
        };
    }
    Some(offset)
}

/// Takes digits, a fraction, an exponent and a suffix. Whether they make sense is decided with the value.
pub(crate) fn number(lexer: &mut Lexer<'_, SyntaxKind>) {
    bump_while(lexer, |next| next.is_ascii_digit() || next == '_');
    if let Some(after_point) = lexer.remainder().strip_prefix('.') {
        // In `1..n` and `1.max(n)` the point is no part of the number. In C's `1.f` it is.
        let after_point = after_point.strip_prefix('f').unwrap_or(after_point);
        if !after_point.starts_with(|next| next == '.' || next == '_' || is_xid_start(next)) {
            lexer.bump(1);
            bump_while(lexer, |next| next.is_ascii_digit() || next == '_');
        }
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = lexer.remainder().as_bytes() {
        lexer.bump(2);
    }
    rest_of_name(lexer);
}
