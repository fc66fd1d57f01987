//! Splits a file into its items without parsing it.
//!
//! An item starts at `fn` or `kernel` even if the one before it has unclosed brackets, so that a half-typed item
//! leaves the others as they were.

use rowan::{TextRange, TextSize};

use crate::SyntaxKind;
use crate::lexer::{code_tokens, tokens};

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
    let mut scanner = Scanner { text, offset: 0, comments: (0, 0) };
    let (mut item, mut name, mut depth) = (None, None, 0u32);
    // Where the item ends if its brackets prove never to close: a `const` may also stand inside it.
    let mut fallback = None;
    let end = loop {
        let Some((kind, start)) = scanner.next_landmark() else { break fallback.unwrap_or(text.len()) };
        let starts_line = || text[..start].ends_with(['\n', '\r']);
        match kind {
            SyntaxKind::LBrace => depth += 1,
            SyntaxKind::RBrace => {
                depth = depth.saturating_sub(1);
                fallback = fallback.filter(|_| depth > 0);
            }
            SyntaxKind::ConstKw if item.is_none() && depth == 0 => {
                (item, name) = (Some(ItemKind::Const), scanner.name())
            }
            SyntaxKind::FnKw | SyntaxKind::KernelKw if depth == 0 || starts_line() || scanner.name().is_some() => {
                if item.is_some() {
                    break fallback.unwrap_or_else(|| scanner.end_of_code(start));
                }
                item = Some(if kind == SyntaxKind::FnKw { ItemKind::Fn } else { ItemKind::Kernel });
                (name, depth) = (scanner.name(), 0);
            }
            SyntaxKind::ConstKw | SyntaxKind::Pound if item.is_some() => {
                if depth == 0 || (item == Some(ItemKind::Const) && starts_line()) {
                    break scanner.end_of_code(start);
                }
                if starts_line() && fallback.is_none() {
                    fallback = Some(scanner.end_of_code(start));
                }
            }
            _ => {}
        }
    };
    Chunk { range: TextRange::up_to(TextSize::new(end as u32)), kind: item, name }
}

/// Looks at bytes, and calls the lexer only where a comment or an item's keyword may start.
struct Scanner<'a> {
    text: &'a str,
    offset: usize,
    /// Where the code before the latest comments ends, and where they do.
    comments: (usize, usize),
}

/// The bytes that may start a landmark.
const STARTS_LANDMARK: [bool; 256] = {
    let (mut table, mut bytes) = ([false; 256], b"([{)]}#/fkc".as_slice());
    while let [byte, rest @ ..] = bytes {
        (table[*byte as usize], bytes) = (true, rest);
    }
    table
};

impl Scanner<'_> {
    /// The next bracket, `#` or item's keyword, and where it starts. Every bracket counts as a brace.
    #[inline]
    fn next_landmark(&mut self) -> Option<(SyntaxKind, usize)> {
        let bytes = self.text.as_bytes();
        loop {
            let start =
                self.offset + bytes[self.offset..].iter().position(|&byte| STARTS_LANDMARK[usize::from(byte)])?;
            self.offset = start + 1;
            let kind = match bytes[start..] {
                [b'(' | b'[' | b'{', ..] => Some(SyntaxKind::LBrace),
                [b')' | b']' | b'}', ..] => Some(SyntaxKind::RBrace),
                [b'#', ..] => Some(SyntaxKind::Pound),
                [b'/', b'/' | b'*', ..] | [b'f', b'n', ..] | [b'k', b'e', b'r', ..] | [b'c', b'o', b'n', ..] => {
                    self.lex(start)
                }
                _ => None,
            };
            if let Some(kind) = kind {
                return Some((kind, start));
            }
        }
    }

    /// Passes a comment or a word, and gives the word's kind unless it is the end of a longer one.
    fn lex(&mut self, start: usize) -> Option<SyntaxKind> {
        let (kind, range) = tokens(&self.text[start..]).next()?;
        self.offset = start + usize::from(range.len());
        if kind.is_trivia() {
            self.comments = (self.end_of_code(start), self.offset);
            return None;
        }
        let is_tail = self.text[..start].ends_with(|last| last == '\'' || unicode_ident::is_xid_continue(last));
        (!is_tail).then_some(kind)
    }

    /// The name that comes next, if one does.
    fn name(&self) -> Option<TextRange> {
        let (kind, range) = code_tokens(self.text, TextSize::new(self.offset as u32)).next()?;
        (kind == SyntaxKind::Ident).then_some(range)
    }

    /// Where the last token before an offset ends, not counting trivia.
    fn end_of_code(&self, offset: usize) -> usize {
        let end = self.text[..offset].trim_ascii_end().len();
        if end <= self.comments.1 { self.comments.0 } else { end }
    }
}
