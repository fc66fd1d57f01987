//! Finds the private arrays that only ever hold one set of constants. They become tables after the kernel's code, which
//! spares each thread filling a copy in scratch memory.

use gk_ssa::{Function, MemoryId, Op, Space};
use rustc_hash::FxHashMap;

/// No access to a buffer needs more.
const ALIGNMENT: usize = 4;

#[derive(Default)]
pub(super) struct Tables {
    /// Where each array lies in `bytes`.
    offsets: FxHashMap<MemoryId, u32>,
    bytes: Vec<u8>,
}

impl Tables {
    pub fn find(function: &Function) -> Self {
        let mut tables = Tables::default();
        if !function.memories.values().any(|memory| matches!(memory.space, Space::Private { .. })) {
            return tables;
        }
        let mut placed = FxHashMap::<Vec<u8>, u32>::default();
        for (memory, elements) in constant_arrays(function) {
            let size = function[memory].element.size() as usize;
            let bytes = elements.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect();
            let offset = placed.entry(bytes).or_insert_with_key(|bytes| {
                let offset = tables.bytes.len();
                tables.bytes.extend(bytes);
                tables.bytes.resize(tables.bytes.len().next_multiple_of(ALIGNMENT), 0);
                offset as u32
            });
            tables.offsets.insert(memory, *offset);
        }
        tables
    }

    pub fn offset(&self, memory: MemoryId) -> Option<u32> {
        self.offsets.get(&memory).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn words(&self) -> Vec<u32> {
        self.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }
}

/// Those whose every element is stored to, and always with the same constant.
fn constant_arrays(function: &Function) -> Vec<(MemoryId, Vec<u64>)> {
    let mut stores = Vec::new();
    for data in function.instructions().map(|(_, inst)| &function[inst]) {
        if let Op::Store(memory) = data.op
            && let Space::Private { len } = function[memory].space
        {
            stores.push((memory, len, function.as_constant(data.args[0]).zip(function.as_constant(data.args[1]))));
        }
    }
    stores.sort_unstable();
    stores.dedup();
    let arrays = stores.chunk_by(|a, b| a.0 == b.0).filter(|stores| stores.len() == stores[0].1 as usize);
    let with_elements = arrays.filter_map(|stores| {
        let elements = (0..).zip(stores).map(|(index, store)| store.2.filter(|it| it.0 == index).map(|it| it.1));
        Some((stores[0].0, elements.collect::<Option<_>>()?))
    });
    with_elements.collect()
}
