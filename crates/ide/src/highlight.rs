//! Semantic tokens.

use gk_db::{Item, ItemKind, TextRange, built};
use gk_hir::{BindingKind, Body, Node, NodeId};
use gk_syntax::{SyntaxKind, SyntaxToken};
use rustc_hash::FxHashMap;

use crate::Analysis;
use crate::symbols::Symbol;
use crate::verdicts::{Verdict, Verdicts, conditions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Comment,
    Number,
    Type,
    Function,
    Constant,
    Parameter,
    Variable,
    Field,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub declaration: bool,
    pub builtin: bool,
    /// On a variable, and on the keyword of a branch, a loop or a loop's exit.
    pub divergent: bool,
    /// On a use that is divergent only because it comes after a loop.
    pub temporal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub range: TextRange,
    pub class: Class,
    pub modifiers: Modifiers,
}

impl Analysis<'_> {
    /// In the order of the text.
    pub fn highlights(self, range: TextRange) -> Vec<Highlight> {
        let items: Vec<_> = self.items_in(range).collect();
        let verdicts = self.verdicts(&items);
        let mut highlights: Vec<_> = items.into_iter().flat_map(|item| self.item_highlights(item, &verdicts)).collect();
        highlights.retain(|highlight| range.intersect(highlight.range).is_some_and(|shared| !shared.is_empty()));
        highlights
    }

    fn item_highlights(self, item: Item, verdicts: &Verdicts) -> Vec<Highlight> {
        let (built, start) = (built(self.db, item), self.db.start(item));
        let (body, source_map) = (&*built.body, &built.source_map);
        let tree = gk_syntax::parse_chunk(item.text(self.db)).syntax();
        let tokens: Vec<_> = tree.descendants_with_tokens().filter_map(|element| element.into_token()).collect();
        let names: FxHashMap<_, _> = self.names(item).map(|name| (source_map[name.0].start(), name)).collect();
        let mut marks: FxHashMap<_, Verdict> = FxHashMap::default();
        for (id, node) in body.nodes.iter() {
            let first = source_map[id].start();
            marks.extend(
                match *node {
                    Node::Binding(_) | Node::Local(_) | Node::Global(_) | Node::Field { .. } => {
                        verdicts.of_value(item, id)
                    }
                    Node::Break { .. } | Node::Continue { .. } | Node::Return(_) => verdicts.of_exit(item, id),
                    _ => None,
                }
                .map(|verdict| (first, verdict)),
            );
            for condition in conditions(body, id) {
                let before = &tokens
                    [..tokens.partition_point(|token| token.text_range().start() < source_map[condition].start())];
                let keyword = before.iter().rfind(|token| is_control_keyword(token.kind()));
                marks.extend(
                    keyword.map(|it| it.text_range().start()).zip(verdicts.of_condition(item, body, condition)),
                );
            }
        }
        let highlight = |token: &SyntaxToken| {
            let range = token.text_range();
            let (name, mark) = (names.get(&range.start()), marks.get(&range.start()));
            let modifiers = Modifiers {
                declaration: name.is_some_and(|&(node, symbol)| symbol == Symbol::Declared(item, node)),
                builtin: matches!(name, Some((_, Symbol::Builtin(_)))),
                divergent: mark.is_some_and(Verdict::is_divergent),
                temporal: mark.is_some_and(|verdict| verdict.is_temporal),
            };
            let class = name.map(|name| self.class(name.1)).or_else(|| lexical_class(token))?;
            Some(Highlight { range: range + start, class, modifiers })
        };
        tokens.iter().filter_map(highlight).collect()
    }

    pub(crate) fn class(self, symbol: Symbol) -> Class {
        match symbol {
            Symbol::Word => Class::Keyword,
            Symbol::Builtin(builtin) if builtin.is_function() => Class::Function,
            Symbol::Builtin(_) => Class::Variable,
            Symbol::Declared(item, node) => declared_class(&built(self.db, item).body, node),
        }
    }
}

fn declared_class(body: &Body, node: NodeId) -> Class {
    match body.binding(node) {
        None if body.kind == ItemKind::Const => Class::Constant,
        None => Class::Function,
        Some(binding) if binding.kind == BindingKind::Const => Class::Constant,
        Some(_) if body[body.params].binary_search(&node).is_ok() => Class::Parameter,
        Some(_) => Class::Variable,
    }
}

pub(crate) fn is_control_keyword(kind: SyntaxKind) -> bool {
    matches!(kind, SyntaxKind::IfKw | SyntaxKind::MatchKw | SyntaxKind::WhileKw | SyntaxKind::ForKw)
}

fn lexical_class(token: &SyntaxToken) -> Option<Class> {
    Some(match (token.kind(), token.parent()?.kind()) {
        (SyntaxKind::LineComment | SyntaxKind::BlockComment, _) => Class::Comment,
        (SyntaxKind::Number, _) => Class::Number,
        (SyntaxKind::Ident, SyntaxKind::NamedType) => Class::Type,
        (SyntaxKind::Ident, SyntaxKind::FieldExpr) => Class::Field,
        (SyntaxKind::Ident, SyntaxKind::PathExpr) => Class::Constant,
        (kind, _) if kind.is_keyword() => Class::Keyword,
        _ => return None,
    })
}
