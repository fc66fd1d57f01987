//! Side tables.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use la_arena::{Arena, Idx};

/// An entry for every element that an arena held when the table was made. Asking about a later one panics, so a
/// stale analysis cannot answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<K, V> {
    entries: Vec<V>,
    key: PhantomData<fn(K)>,
}

impl<T, V: Clone> Table<Idx<T>, V> {
    pub fn new(arena: &Arena<T>, initial: V) -> Self {
        Table { entries: vec![initial; arena.len()], key: PhantomData }
    }

    /// Adds entries for what the arena has gained.
    pub fn grow(&mut self, arena: &Arena<T>, initial: V) {
        self.entries.resize(arena.len(), initial);
    }
}

impl<T, V> Table<Idx<T>, V> {
    /// Leaves some room to [`grow`](Table::grow).
    pub fn from_fn(arena: &Arena<T>, entry: impl FnMut(&T) -> V) -> Self {
        let mut entries = Vec::with_capacity(arena.len() + 32);
        entries.extend(arena.values().map(entry));
        Table { entries, key: PhantomData }
    }

    /// `None` for an element that is newer than the table.
    #[inline]
    pub fn get(&self, id: Idx<T>) -> Option<&V> {
        self.entries.get(id.into_raw().into_u32() as usize)
    }
}

impl<T, V> Index<Idx<T>> for Table<Idx<T>, V> {
    type Output = V;

    #[inline]
    fn index(&self, id: Idx<T>) -> &V {
        &self.entries[id.into_raw().into_u32() as usize]
    }
}

impl<T, V> IndexMut<Idx<T>> for Table<Idx<T>, V> {
    #[inline]
    fn index_mut(&mut self, id: Idx<T>) -> &mut V {
        &mut self.entries[id.into_raw().into_u32() as usize]
    }
}
