//! A table of local names. A huge function spends much of its time here, so the table is kept small.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::lexer::unquote;

/// A value's or a block's name, without its `%`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key<'t> {
    Named(&'t str),
    Numbered(u32),
}

impl<'t> Key<'t> {
    #[inline]
    pub fn new(name: &'t str) -> Self {
        let number = name.starts_with(|c: char| c.is_ascii_digit()).then(|| name.parse().ok()).flatten();
        number.map_or_else(|| Key::Named(unquote(name)), Key::Numbered)
    }
}

pub(super) struct Names<'t, T> {
    entries: Vec<(Key<'t>, T)>,
    /// Indices of `entries`.
    table: HashTable<u32>,
}

impl<'t, T: Copy> Names<'t, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Names { entries: Vec::with_capacity(capacity), table: HashTable::with_capacity(capacity) }
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, key: Key<'t>, make: impl FnOnce() -> T) -> T {
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&index) = self.table.find(hash, |&index| self.entries[index as usize].0 == key) {
            return self.entries[index as usize].1;
        }
        let (index, item) = (self.entries.len() as u32, make());
        self.entries.push((key, item));
        self.table.insert_unique(hash, index, |&index| FxBuildHasher.hash_one(self.entries[index as usize].0));
        item
    }
}
