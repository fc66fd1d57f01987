//! The nodes at which the lanes of one branch may be waiting.
//!
//! Each waiting node has a party. Lanes that wait at two nodes of one party cannot both have come from the branch
//! without meeting on the way, so once a single party is left, the branch has no further effect.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::shortcuts::{Hop, MANY};
use crate::nest::Position;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Party(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Waiting {
    party: Party,
    /// The edge that all came by, or [`MANY`].
    edge: u32,
    /// Whether parties met here.
    is_mixed: bool,
}

/// Equal for two frontiers that must develop alike.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Snapshot(SmallVec<(Position, Waiting), 4>);

pub(super) struct Frontier {
    waiting: Vec<Option<Waiting>>,
    queue: BinaryHeap<Reverse<Position>>,
    /// For each party, how many nodes have it.
    sizes: SmallVec<u32, 16>,
    parties: u32,
}

impl Frontier {
    pub fn new(node_count: usize) -> Self {
        Frontier { waiting: vec![None; node_count], queue: BinaryHeap::new(), sizes: SmallVec::new(), parties: 0 }
    }

    pub fn clear(&mut self) {
        self.queue.drain().for_each(|Reverse(position)| self.waiting[position as usize] = None);
        self.sizes.clear();
        self.parties = 0;
    }

    /// A party that lasts until it is released and no node has it.
    pub fn new_party(&mut self) -> Party {
        self.sizes.push(1);
        self.parties += 1;
        Party(self.sizes.len() as u32 - 1)
    }

    pub fn release(&mut self, party: Party) {
        self.sizes[party.0 as usize] -= 1;
        self.parties -= u32::from(self.sizes[party.0 as usize] == 0);
    }

    pub fn is_parted(&self) -> bool {
        self.parties > 1
    }

    pub fn first(&self) -> Option<Position> {
        self.queue.peek().map(|&Reverse(position)| position)
    }

    pub fn width(&self) -> usize {
        self.queue.len()
    }

    /// The nodes that have another party.
    pub fn others(&self, party: Party) -> impl Iterator<Item = Position> {
        let is_other = move |&position: &Position| self.waiting[position as usize].is_some_and(|it| it.party != party);
        self.queue.iter().map(|&Reverse(position)| position).filter(is_other)
    }

    /// Removes the first node. The caller releases its party.
    pub fn pop(&mut self) -> Option<(Position, Party)> {
        let Reverse(position) = self.queue.pop()?;
        Some((position, self.waiting[position as usize].take()?.party))
    }

    /// Whether this makes the target a join: one that different parties reach by different edges.
    pub fn arrive(&mut self, hop: Hop, party: Party) -> bool {
        let Some(before) = self.waiting[hop.target as usize] else {
            self.waiting[hop.target as usize] = Some(Waiting { party, edge: hop.edge, is_mixed: false });
            self.sizes[party.0 as usize] += 1;
            self.queue.push(Reverse(hop.target));
            return false;
        };
        let mut after = Waiting { edge: if before.edge == hop.edge { hop.edge } else { MANY }, ..before };
        if !before.is_mixed && before.party != party {
            self.release(before.party);
            (after.party, after.is_mixed) = (self.new_party(), true);
        }
        self.waiting[hop.target as usize] = Some(after);
        after != before && after.is_mixed && after.edge == MANY
    }

    /// `None` for a frontier too wide to be worth remembering.
    pub fn snapshot(&self) -> Option<Snapshot> {
        if self.width() > 8 {
            return None;
        }
        let waiting = |&Reverse(position)| Some((position, self.waiting[position as usize]?));
        let mut nodes: SmallVec<(Position, Waiting), 4> = self.queue.iter().filter_map(waiting).collect();
        nodes.sort_unstable_by_key(|&(position, _)| position);
        // Each party is named after its first node.
        let renamed = |&(position, waiting): &(Position, Waiting)| {
            let first = nodes.iter().find(|(_, other)| other.party == waiting.party).map_or(position, |first| first.0);
            (position, Waiting { party: Party(first), ..waiting })
        };
        Some(Snapshot(nodes.iter().map(renamed).collect()))
    }
}
