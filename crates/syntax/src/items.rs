//! Splits a file into its items without parsing it.
//!
//! An item starts at `fn` or `kernel` even if the one before it has unclosed brackets, so that a half-typed item
//! leaves the others as they were.

use rowan::{TextRange, TextSize};

use crate::{SyntaxKind, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Const,
    Fn,
    Kernel,
}

/// An item, the comments before it, and any stray text after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub range: TextRange,
    /// `None` if the text holds no item.
    pub kind: Option<ItemKind>,
    pub name: Option<TextRange>,
}

/// The chunks from `start` on, which is where one starts. They cover the text with no gaps.
///
/// Where a chunk ends depends on no text before it, and on none past the name of the next `fn` or `kernel`.
pub fn chunks(text: &str, start: usize) -> impl Iterator<Item = Chunk> {
    let mut start = TextSize::new(start as u32);
    std::iter::from_fn(move || {
        let rest = Some(&text[usize::from(start)..]).filter(|rest| !rest.is_empty())?;
        let Chunk { range, kind, name } = first_chunk(rest);
        let chunk = Chunk { range: range + start, kind, name: name.map(|name| name + start) };
        start = chunk.range.end();
        Some(chunk)
    })
}

fn first_chunk(text: &str) -> Chunk {
    let mut tokens = tokens(text).filter(|(kind, _)| !kind.is_trivia()).peekable();
    let (mut item, mut name, mut depth) = (None, None, 0u32);
    let mut previous_end = TextSize::default();
    // Where the item ends if its brackets prove never to close: a `const` may also stand inside it.
    let mut fallback = None;
    let end = loop {
        let Some((kind, range)) = tokens.next() else { break fallback.unwrap_or(TextSize::of(text)) };
        let starts_line = || text[..usize::from(range.start())].ends_with(['\n', '\r']);
        let mut next_name = || tokens.peek().filter(|next| next.0 == SyntaxKind::Ident).map(|next| next.1);
        match kind {
            SyntaxKind::LParen | SyntaxKind::LBracket | SyntaxKind::LBrace => depth += 1,
            SyntaxKind::RParen | SyntaxKind::RBracket | SyntaxKind::RBrace => {
                depth = depth.saturating_sub(1);
                fallback = fallback.filter(|_| depth > 0);
            }
            SyntaxKind::ConstKw if item.is_none() && depth == 0 => (item, name) = (Some(ItemKind::Const), next_name()),
            SyntaxKind::FnKw | SyntaxKind::KernelKw if depth == 0 || starts_line() || next_name().is_some() => {
                if item.is_some() {
                    break fallback.unwrap_or(previous_end);
                }
                item = Some(if kind == SyntaxKind::FnKw { ItemKind::Fn } else { ItemKind::Kernel });
                (name, depth) = (next_name(), 0);
            }
            SyntaxKind::ConstKw | SyntaxKind::Pound if item.is_some() => {
                if depth == 0 || (item == Some(ItemKind::Const) && starts_line()) {
                    break previous_end;
                }
                if starts_line() {
                    fallback.get_or_insert(previous_end);
                }
            }
            _ => {}
        }
        previous_end = range.end();
    };
    Chunk { range: TextRange::up_to(end), kind: item, name }
}
