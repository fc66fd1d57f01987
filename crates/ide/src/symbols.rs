//! What each name refers to: definitions, references and renaming.

use gk_db::{Database, Item, TextRange, TextSize, built, typed};
use gk_hir::builtins::{self, Builtin};
use gk_hir::{BindingKind, Body, Meaning, Node, NodeId};
use gk_syntax::SyntaxKind;

use crate::Analysis;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symbol {
    /// A binding, or with [`Body::HEADER`] the item itself.
    Declared(Item, NodeId),
    Builtin(&'static Builtin),
    /// A strategy or an ordering.
    Word,
}

impl<'a> Analysis<'a> {
    /// The names in an item, with the node of each and what it refers to.
    pub(crate) fn names(self, item: Item) -> impl Iterator<Item = (NodeId, Symbol)> + 'a {
        let typed = typed(self.db, item);
        let body = &*typed.body;
        let global = move |id| {
            let name = body.name_of(id)?;
            let declared = gk_db::definition(self.db, self.file, name).map(|item| Symbol::Declared(item, Body::HEADER));
            declared.or_else(|| builtins::find(name).map(Symbol::Builtin))
        };
        // A pattern may look like a new name, and be a constant's.
        let local = move |id| match (body.binding(id)?.kind, typed.meanings[id]) {
            (BindingKind::Immutable, Meaning::Bits(_)) => global(id),
            _ => Some(Symbol::Declared(item, id)),
        };
        body.nodes.iter().filter_map(move |(id, node)| {
            let symbol = match (*node, typed.meanings[id]) {
                (_, Meaning::Strategy(_) | Meaning::Ordering(_)) => Symbol::Word,
                (Node::Header, _) if !body[body.name].is_empty() => Symbol::Declared(item, id),
                (Node::Binding(_), _) => local(id)?,
                (Node::Local(binding), _) => local(binding)?,
                (Node::Global(_), _) => global(id)?,
                _ => return None,
            };
            Some((id, symbol))
        })
    }

    /// The name that an offset is in, or just after.
    pub(crate) fn name_at(self, offset: TextSize) -> Option<(Item, NodeId, Symbol)> {
        let (item, offset) = self.item_at(offset)?;
        let source_map = &built(self.db, item).source_map;
        let (node, symbol) = self.names(item).find(|&(node, _)| source_map[node].contains_inclusive(offset))?;
        Some((item, node, symbol))
    }

    pub fn definition(self, offset: TextSize) -> Option<TextRange> {
        let Symbol::Declared(item, node) = self.name_at(offset)?.2 else { return None };
        Some(self.db.range(item, node))
    }

    /// With the definition, in the order of the text.
    pub fn references(self, offset: TextSize) -> Vec<TextRange> {
        let Some((here, _, symbol)) = self.name_at(offset) else { return Vec::new() };
        let items = match symbol {
            Symbol::Declared(_, node) if node != Body::HEADER => vec![here],
            Symbol::Word => Vec::new(),
            _ => self.items_in(self.whole()).collect(),
        };
        let in_item =
            |item| self.names(item).filter(move |name| name.1 == symbol).map(move |name| self.db.range(item, name.0));
        let mut ranges: Vec<_> = items.into_iter().flat_map(in_item).collect();
        ranges.sort_by_key(|range| range.start());
        ranges
    }

    /// The name at an offset, if it can be renamed.
    pub fn renamable(self, offset: TextSize) -> Result<TextRange, String> {
        match self.name_at(offset) {
            Some((item, node, Symbol::Declared(..))) => Ok(self.db.range(item, node)),
            Some(_) => Err("a built-in name cannot be changed".to_owned()),
            None => Err("there is no name here".to_owned()),
        }
    }

    /// The ranges to replace. Refuses a name that would change what anything refers to.
    pub fn rename(self, offset: TextSize, name: &str) -> Result<Vec<TextRange>, String> {
        self.renamable(offset)?;
        if !gk_syntax::is_name(name) {
            return Err(format!("`{name}` is not a valid name"));
        }
        let ranges = self.references(offset);
        let (mut text, mut copied, mut renamed) = (String::new(), TextSize::default(), Vec::new());
        for &range in &ranges {
            text += &self.text()[TextRange::new(copied, range.start())];
            renamed.push(TextRange::at(TextSize::of(&text), TextSize::of(name)));
            text += name;
            copied = range.end();
        }
        let mut db = Database::default();
        let file = db.add_file(text + &self.text()[copied.into()..]);
        db.set_wave_size(file, self.options.target.wave_size());
        let keeps_meaning = Analysis { db: &db, file, ..self }.references(renamed[0].start()) == renamed
            && db.diagnostics(file).len() <= self.db.diagnostics(self.file).len();
        if keeps_meaning { Ok(ranges) } else { Err(format!("`{name}` would clash with another name")) }
    }

    /// The `///` lines just before an item, or before the statement or parameter that declares a binding.
    pub(crate) fn docs(self, item: Item, node: NodeId) -> String {
        let (text, name) = (item.text(self.db), built(self.db, item).source_map[node]);
        let (mut lines, mut in_attribute) = (Vec::new(), false);
        for (kind, range) in gk_syntax::tokens(&text[..name.start().into()]) {
            use SyntaxKind::*;
            match kind {
                LineComment => lines.extend(text[range].strip_prefix("///").map(str::trim)),
                Pound | RBracket if in_attribute || kind == Pound => in_attribute = kind == Pound,
                Whitespace | BlockComment | LetKw | MutKw | ConstKw | FnKw | KernelKw => {}
                _ if in_attribute || Some(&text[range]) == SharedKw.text() => {}
                _ => lines.clear(),
            }
        }
        lines.join("\n")
    }

    /// How an item or a binding is declared, with its inferred type.
    pub(crate) fn declaration(self, item: Item, node: NodeId) -> String {
        let typed = typed(self.db, item);
        let body = &*typed.body;
        let name = body.name_of(node).unwrap_or_default();
        let Some(binding) = body.binding(node) else {
            let params = self.param_labels(item).join(", ");
            let result = body.result.map(|ty| self.written_type(item, Some(ty), ty));
            return match body.kind {
                gk_db::ItemKind::Const => format!("const {name}: {}", result.unwrap_or_default()),
                gk_db::ItemKind::Kernel => format!("kernel {name}({params})"),
                gk_db::ItemKind::Fn => {
                    format!("fn {name}({params}){}", result.map_or(String::new(), |ty| format!(" -> {ty}")))
                }
            };
        };
        let keyword = match binding.kind {
            BindingKind::Mutable if body[body.params].contains(&node) => "mut ",
            _ if body[body.params].contains(&node) => "",
            BindingKind::Immutable | BindingKind::Deferred => "let ",
            BindingKind::Mutable => "let mut ",
            BindingKind::Shared => "shared ",
            BindingKind::Const => "const ",
        };
        format!("{keyword}{name}: {}", self.written_type(item, binding.ty, node))
    }

    pub(crate) fn param_labels(self, item: Item) -> Vec<String> {
        let body = &built(self.db, item).body;
        let params = body[body.params].iter().filter(|&&param| body.binding(param).is_some());
        params.map(|&param| self.declaration(item, param)).collect()
    }

    /// The type of `node`, with `uniform` if `ty` has that.
    fn written_type(self, item: Item, ty: Option<NodeId>, node: NodeId) -> String {
        let typed = typed(self.db, item);
        format!("{}{}", if typed.body.is_uniform(ty) { "uniform " } else { "" }, typed.types[node])
    }
}
