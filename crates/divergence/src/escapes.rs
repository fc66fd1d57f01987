//! Finds the uses that lie outside a cycle that holds their definition, in logarithmic time for each.

use crate::nest::{Cycle, Position};

pub(crate) struct Escape<T> {
    /// The `Repeat` of the innermost cycle around the definition.
    pub defined_at: Position,
    /// Past `defined_at`.
    pub used_at: Position,
    pub item: T,
}

pub(crate) struct Escapes<T> {
    /// Ordered by definition.
    escapes: Vec<Escape<T>>,
    /// A complete binary tree over them, with its root at 1. Each node has the farthest use not yet taken below it.
    farthest: Vec<Position>,
}

impl<T: Copy> Escapes<T> {
    pub fn new(mut escapes: Vec<Escape<T>>) -> Self {
        escapes.sort_by_key(|escape| escape.defined_at);
        let leaves = if escapes.is_empty() { 0 } else { escapes.len().next_power_of_two() };
        let mut farthest = vec![0; 2 * leaves];
        farthest[leaves..].iter_mut().zip(&escapes).for_each(|(leaf, escape)| *leaf = escape.used_at);
        for node in (1..leaves).rev() {
            farthest[node] = farthest[2 * node].max(farthest[2 * node + 1]);
        }
        Escapes { escapes, farthest }
    }

    /// Removes one use that escapes the cycle.
    pub fn take(&mut self, cycle: &Cycle) -> Option<T> {
        let leaves = self.farthest.len() / 2;
        let first = self.escapes.partition_point(|escape| escape.defined_at < cycle.enter);
        self.escapes.get(first)?;
        // Rightwards to the first subtree that has a use past the cycle, then down to that use.
        let mut node = leaves + first;
        while self.farthest[node] <= cycle.repeat {
            node = Some(node + 1).filter(|next| !next.is_power_of_two())?;
            node >>= node.trailing_zeros();
        }
        while node < leaves {
            node = 2 * node + usize::from(self.farthest[2 * node] <= cycle.repeat);
        }
        let item = Some(&self.escapes[node - leaves]).filter(|escape| escape.defined_at <= cycle.repeat)?.item;
        self.farthest[node] = 0;
        while node > 1 {
            node /= 2;
            self.farthest[node] = self.farthest[2 * node].max(self.farthest[2 * node + 1]);
        }
        Some(item)
    }
}
