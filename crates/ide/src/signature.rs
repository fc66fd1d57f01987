//! The call that is being typed.

use gk_db::{Item, ItemKind, TextSize, built};
use gk_hir::{Body, builtins};
use gk_syntax::SyntaxKind;

use crate::Analysis;
use crate::hover::builtin_docs;
use crate::symbols::Symbol;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub label: String,
    pub docs: String,
    /// Each is a part of the label.
    pub params: Vec<String>,
    pub active: usize,
}

impl Analysis<'_> {
    pub fn signature_help(self, offset: TextSize) -> Option<SignatureHelp> {
        let (item, offset) = self.item_before(offset)?;
        let (callee, active) = self.open_call(item, offset)?;
        let (label, docs, params) = match callee {
            Symbol::Builtin(builtin) => (builtin.signature(), builtin_docs(builtin), builtin.param_labels().collect()),
            Symbol::Declared(item, node) => {
                (self.declaration(item, node), self.docs(item, node), self.param_labels(item))
            }
            Symbol::Word => return None,
        };
        Some(SignatureHelp { label, docs, params, active })
    }

    /// The item that text typed at an offset would belong to. After an unclosed item, that is the unclosed one.
    pub(crate) fn item_before(self, offset: TextSize) -> Option<(Item, TextSize)> {
        let (item, inner) = self.item_at(offset)?;
        let is_before_item = inner <= built(self.db, item).source_map.item.start();
        let previous =
            self.db.start(item).checked_sub(1.into()).filter(|_| is_before_item).and_then(|end| self.item_at(end));
        let item = previous.map_or(item, |previous| previous.0);
        Some((item, offset - self.db.start(item)))
    }

    /// The tokens of an item up to an offset, which may lie past its end, with their text.
    pub(crate) fn tokens_before(self, item: Item, offset: TextSize) -> Vec<(SyntaxKind, String)> {
        let text = &self.text()[gk_db::TextRange::at(self.db.start(item), offset)];
        gk_syntax::tokens(text).map(|(kind, range)| (kind, text[range].to_owned())).collect()
    }

    /// The innermost call whose parenthesis is open at an offset, and which argument the offset is in.
    pub(crate) fn open_call(self, item: Item, offset: TextSize) -> Option<(Symbol, usize)> {
        let tokens = self.tokens_before(item, offset);
        let mut tokens = tokens.iter().rev().filter(|token| !token.0.is_trivia()).peekable();
        let (mut depth, mut commas) = (0u32, 0);
        let name = loop {
            match tokens.next()?.0 {
                SyntaxKind::RParen | SyntaxKind::RBracket | SyntaxKind::RBrace => depth += 1,
                SyntaxKind::LParen | SyntaxKind::LBracket | SyntaxKind::LBrace if depth > 0 => depth -= 1,
                SyntaxKind::LParen if tokens.peek()?.0 == SyntaxKind::Ident => break &tokens.next()?.1,
                SyntaxKind::LParen | SyntaxKind::LBracket | SyntaxKind::LBrace => commas = 0,
                SyntaxKind::Comma if depth == 0 => commas += 1,
                SyntaxKind::Semicolon if depth == 0 => return None,
                _ => {}
            }
        };
        if matches!(tokens.next()?.0, SyntaxKind::FnKw | SyntaxKind::KernelKw) {
            return None;
        }
        let callee = match gk_db::definition(self.db, self.file, name) {
            Some(item) if built(self.db, item).body.kind == ItemKind::Fn => Symbol::Declared(item, Body::HEADER),
            _ => Symbol::Builtin(builtins::find(name).filter(|builtin| builtin.is_function())?),
        };
        Some((callee, commas))
    }
}
