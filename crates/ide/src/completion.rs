//! What may be typed at the cursor. The editor filters by what is there already.

use gk_db::{Item, ItemKind, TextSize, built};
use gk_hir::builtins::{self, Kind, Slot};
use gk_hir::{Body, Node, NodeId};
use gk_ssa::{Axis, Ordering, Scalar, Strategy};
use gk_syntax::SyntaxKind::{self, *};
use rustc_hash::FxHashSet;

use crate::hover::builtin_docs;
use crate::symbols::Symbol;
use crate::{Analysis, Class};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub class: Class,
    pub detail: String,
    pub docs: String,
}

fn words<'a>(class: Class, labels: impl IntoIterator<Item = &'a str>) -> Vec<Completion> {
    let word = |label: &str| Completion { label: label.to_owned(), class, detail: String::new(), docs: String::new() };
    labels.into_iter().map(word).collect()
}

impl Analysis<'_> {
    pub fn completions(self, offset: TextSize) -> Vec<Completion> {
        let item_keywords = words(Class::Keyword, ["kernel", "fn", "const"]);
        let Some((item, offset)) = self.item_before(offset) else { return item_keywords };
        let mut tokens = self.tokens_before(item, offset);
        match tokens.last() {
            Some((LineComment | Number, _)) => return Vec::new(),
            Some((BlockComment, text)) if !text.ends_with("*/") => return Vec::new(),
            Some((kind, _)) if *kind == Ident || kind.is_keyword() => _ = tokens.pop(),
            _ => {}
        }
        tokens.retain(|token| !token.0.is_trivia());
        let kinds: Vec<_> = tokens.iter().map(|token| token.0).collect();
        let count = |kind| kinds.iter().filter(|&&other| other == kind).count();
        let types = || words(Class::Type, Scalar::ALL.iter().map(|scalar| scalar.name()));
        match kinds[..] {
            [.., Ident, Dot] => match builtins::find(&tokens[tokens.len() - 2].1).map(|builtin| builtin.kind) {
                Some(Kind::Vector(_)) => words(Class::Field, Axis::ALL.iter().map(|axis| axis.name())),
                _ => Vec::new(),
            },
            [.., Dot | ColonColon | LetKw | ForKw | FnKw | KernelKw | ConstKw] | [.., LetKw, MutKw] => Vec::new(),
            [.., Pound, LBracket] => words(Class::Keyword, ["group_size"]),
            [.., LabelName, Colon] => words(Class::Keyword, ["loop", "while", "for"]),
            [.., Colon | MinusGt] => [types(), words(Class::Keyword, UniformKw.text())].concat(),
            [.., AsKw] | [.., Colon | Amp | MutKw, LBracket] | [.., Colon, Ident] => types(),
            [] | [.., RBrace | Semicolon | RBracket]
                if count(LBrace) == count(RBrace) && count(LBracket) == count(RBracket) =>
            {
                item_keywords
            }
            _ => self.argument_words(item, offset).unwrap_or_else(|| self.in_expression(item, offset)),
        }
    }

    fn argument_words(self, item: Item, offset: TextSize) -> Option<Vec<Completion>> {
        let (Symbol::Builtin(builtin), position) = self.open_call(item, offset)? else { return None };
        match builtin.params.get(position)?.1 {
            Slot::Ordering | Slot::OptionalOrdering => {
                Some(words(Class::Keyword, Ordering::ALL.iter().map(|it| it.name())))
            }
            Slot::OptionalStrategy => Some(words(Class::Keyword, Strategy::ALL.iter().map(|it| it.name()))),
            _ => None,
        }
    }

    fn in_expression(self, item: Item, offset: TextSize) -> Vec<Completion> {
        let locals = self.locals_at(item, offset).into_iter().map(|local| (item, local));
        let items = self
            .db
            .outline(self.file)
            .iter()
            .filter(|entry| matches!(entry.kind, Some(ItemKind::Const | ItemKind::Fn)));
        let declared = locals.chain(items.map(|entry| (entry.item, Body::HEADER))).filter_map(|(item, node)| {
            let label = built(self.db, item).body.name_of(node).filter(|&name| gk_syntax::is_name(name))?.to_owned();
            let docs = if node == Body::HEADER { self.docs(item, node) } else { String::new() };
            Some(Completion {
                label,
                class: self.class(Symbol::Declared(item, node)),
                detail: self.declaration(item, node),
                docs,
            })
        });
        let builtins = builtins::all().map(|builtin| Completion {
            label: builtin.name.to_owned(),
            class: self.class(Symbol::Builtin(builtin)),
            detail: builtin.signature(),
            docs: builtin_docs(builtin),
        });
        let keywords =
            SyntaxKind::ALL.iter().filter(|kind| kind.is_keyword() && !matches!(kind, FnKw | KernelKw | UniformKw));
        let mut seen = FxHashSet::default();
        let all = declared.chain(builtins).chain(words(Class::Keyword, keywords.filter_map(|kind| kind.text())));
        all.filter(|completion| seen.insert(completion.label.clone())).collect()
    }

    /// The bindings in scope, latest first.
    fn locals_at(self, item: Item, offset: TextSize) -> Vec<NodeId> {
        let built = built(self.db, item);
        let (body, ranges) = (&*built.body, &built.source_map);
        let text = item.text(self.db);
        let is_around = |id| {
            let is_unclosed = !text[ranges[id]].ends_with('}') && ranges[id].end() == ranges.item.end();
            ranges[id].start() < offset && (offset < ranges[id].end() || is_unclosed)
        };
        let mut locals = body[body.params].to_vec();
        for (id, node) in body.nodes.iter() {
            match *node {
                Node::Block { statements, .. } if is_around(id) => {
                    let earlier = body[statements].iter().take_while(|&&statement| ranges[statement].end() <= offset);
                    locals.extend(
                        earlier.filter_map(
                            |&it| if let Node::Let { binding, .. } = body[it] { Some(binding) } else { None },
                        ),
                    );
                }
                Node::For(for_loop) if is_around(for_loop.body) => locals.push(for_loop.binding),
                Node::Arm { patterns, .. } if ranges[id].contains_inclusive(offset) => {
                    locals.extend(body[patterns].iter().filter(|&&pattern| matches!(body[pattern], Node::Binding(_))));
                }
                _ => {}
            }
        }
        locals.sort_by_key(|&local| std::cmp::Reverse(local));
        locals
    }
}
