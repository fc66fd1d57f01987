//! The queries that look across the items of a file. Chains of constants and calls may be of any length, so none of
//! these queries calls itself.

use gk_hir::{Constant, Environment, Global, NodeId, Signature};
use gk_syntax::ItemKind;
use rustc_hash::FxHashMap;
use salsa::Database;

use crate::{File, Item, built, typed};

/// The constants and functions. Kernels are left out, as nothing refers to them: adding one changes no other item.
#[derive(Default, PartialEq, Eq)]
struct Definitions {
    by_name: FxHashMap<Box<str>, (ItemKind, Item)>,
    in_order: Vec<(ItemKind, Item)>,
}

#[salsa::tracked]
fn definitions(db: &dyn Database, file: File) -> Definitions {
    let mut definitions = Definitions::default();
    for entry in file.outline(db) {
        if let Some(kind @ (ItemKind::Const | ItemKind::Fn)) = entry.kind {
            definitions.by_name.entry(entry.name.clone()).or_insert((kind, entry.item));
            definitions.in_order.push((kind, entry.item));
        }
    }
    definitions
}

/// The constant or function of this name.
pub fn definition(db: &dyn Database, file: File, name: &str) -> Option<Item> {
    definitions(db, file).by_name.get(name).map(|&(_, item)| item)
}

#[salsa::tracked]
fn positions(db: &dyn Database, file: File) -> FxHashMap<Item, usize> {
    file.outline(db).iter().map(|entry| entry.item).zip(0..).collect()
}

/// The item's index in the outline of its file.
pub(crate) fn position(db: &dyn Database, item: Item) -> usize {
    positions(db, item.file(db))[&item]
}

/// Each item whose name is taken, and the item that took it.
#[salsa::tracked]
pub(crate) fn duplicates(db: &dyn Database, file: File) -> Vec<(Item, Item)> {
    let mut first = FxHashMap::with_capacity_and_hasher(file.outline(db).len(), Default::default());
    let named = file.outline(db).iter().filter(|entry| !entry.name.is_empty());
    named.map(|entry| (entry.item, *first.entry(&entry.name).or_insert(entry.item))).filter(|(a, b)| a != b).collect()
}

/// Keeps an edit to a function's body from its callers' types.
#[salsa::tracked]
fn signature(db: &dyn Database, function: Item) -> Signature {
    Signature::of(built(db, function))
}

/// A constant's value, unless it has an error. Keeps an edit to one constant from the users of the others.
#[salsa::tracked]
pub fn constant(db: &dyn Database, item: Item) -> Option<Constant> {
    constants(db, item.file(db)).values.get(&item).cloned()
}

/// A name in an item that leads back to that item.
pub(crate) type Cycle = (Item, NodeId);

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Constants {
    values: FxHashMap<Item, Constant>,
    pub(crate) cycles: Vec<Cycle>,
}

#[salsa::tracked]
pub(crate) fn constants(db: &dyn Database, file: File) -> Constants {
    let (order, cycles) = dependency_order(db, file, ItemKind::Const, |item| built(db, item).body.global_names());
    let mut values = FxHashMap::default();
    for item in order {
        let value = gk_hir::check(&built(db, item).body, &FileScope::new(db, file, Some(&values))).value;
        values.extend(value.map(|value| (item, value)));
    }
    Constants { values, cycles }
}

#[salsa::tracked]
pub(crate) fn recursive_calls(db: &dyn Database, file: File) -> Vec<Cycle> {
    dependency_order(db, file, ItemKind::Fn, |item| typed(db, item).callees()).1
}

/// The items of one kind, each after those that it names, and the names that make this impossible.
fn dependency_order<'db, Names: Iterator<Item = (NodeId, &'db str)>>(
    db: &'db dyn Database,
    file: File,
    kind: ItemKind,
    names: impl Fn(Item) -> Names,
) -> (Vec<Item>, Vec<Cycle>) {
    let definitions = definitions(db, file);
    let (mut order, mut cycles, mut stack) = (Vec::new(), Vec::new(), Vec::new());
    let mut is_finished = FxHashMap::default();
    for &(_, root) in definitions.in_order.iter().filter(|definition| definition.0 == kind) {
        let mut next = Some(root).filter(|root| !is_finished.contains_key(root));
        loop {
            if let Some(item) = next.take() {
                is_finished.insert(item, false);
                stack.push((item, names(item)));
            }
            let Some((item, remaining)) = stack.last_mut() else { break };
            let Some((node, name)) = remaining.next() else {
                is_finished.insert(*item, true);
                order.push(*item);
                stack.pop();
                continue;
            };
            if let Some(&(_, named)) = definitions.by_name.get(name).filter(|definition| definition.0 == kind) {
                match is_finished.get(&named) {
                    None => next = Some(named),
                    Some(false) => cycles.push((*item, node)),
                    Some(true) => {}
                }
            }
        }
    }
    (order, cycles)
}

/// What the type checker sees of the rest of the file.
pub(crate) struct FileScope<'a> {
    db: &'a dyn Database,
    file: File,
    definitions: &'a Definitions,
    /// While the constants are being evaluated, those that are done.
    evaluated: Option<&'a FxHashMap<Item, Constant>>,
}

impl<'a> FileScope<'a> {
    pub(crate) fn new(db: &'a dyn Database, file: File, evaluated: Option<&'a FxHashMap<Item, Constant>>) -> Self {
        FileScope { db, file, definitions: definitions(db, file), evaluated }
    }
}

impl Environment for FileScope<'_> {
    fn lookup(&self, name: &str) -> Option<Global<'_>> {
        Some(match (*self.definitions.by_name.get(name)?, self.evaluated) {
            ((ItemKind::Const, item), Some(evaluated)) => Global::Const(evaluated.get(&item)),
            ((ItemKind::Const, item), None) => Global::Const(constant(self.db, item).as_ref()),
            ((_, item), _) => Global::Function(signature(self.db, item)),
        })
    }

    fn items(&self) -> Box<dyn Iterator<Item = (ItemKind, &str)> + '_> {
        Box::new(self.file.outline(self.db).iter().filter_map(|entry| Some((entry.kind?, &*entry.name))))
    }
}
