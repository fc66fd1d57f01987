//! Where the lanes at a node can next meet others.
//!
//! Lanes that a branch has parted cannot meet at a node that only one of their paths leads to. So a walk may hop over
//! all that a node dominates, and over a whole cycle that it enters. This keeps walks short in deep nests.

use std::ops::Range;

use smallvec::SmallVec;

use crate::nest::{CycleId, Nest, Place, Position};

/// A node with more hops than this is not hopped over, which bounds the cost of copying them.
const MOST_HOPS_COPIED: usize = 8;

/// Stands for several edges.
pub(super) const MANY: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub target: Position,
    /// The edge by which it arrives, as an index into [`Nest::targets`], or [`MANY`].
    pub edge: u32,
    /// How many of the target's incoming edges it stands for.
    count: u32,
}

impl Hop {
    /// By no edge in particular.
    pub fn to(target: Position) -> Self {
        Hop { target, edge: MANY, count: 1 }
    }
}

#[derive(Clone, Default)]
struct Entry {
    /// `None` for a cycle with too many ways out to list.
    hops: Option<Range<u32>>,
    hopped_over_by: Option<Position>,
    incoming: u32,
    /// Where the latest hop to this node is.
    latest_hop: u32,
}

pub(super) struct Shortcuts {
    entries: Vec<Entry>,
    hops: Vec<Hop>,
}

impl Shortcuts {
    /// `budget` bounds the exits that cycles take over from the cycles inside them.
    pub fn new(nest: &Nest, mut budget: usize) -> Self {
        let hops = Vec::with_capacity(4 * nest.end as usize);
        let mut shortcuts = Shortcuts { entries: vec![Entry::default(); nest.end as usize + 1], hops };
        nest.targets.iter().for_each(|&target| shortcuts.entries[target as usize].incoming += 1);
        for (id, cycle) in nest.cycles.iter().rev() {
            shortcuts.entries[cycle.repeat as usize].hops = shortcuts.list_exits(nest, id, &mut budget);
        }
        for position in (0..nest.end).rev() {
            shortcuts.list_hops(nest, position);
        }
        shortcuts
    }

    pub fn hops(&self, position: Position) -> Option<&[Hop]> {
        self.entries[position as usize].hops.as_ref().map(|hops| &self.hops[hops.start as usize..hops.end as usize])
    }

    pub fn hopped_over_by(&self, position: Position) -> Option<Position> {
        self.entries[position as usize].hopped_over_by
    }

    /// Lanes that repeat a cycle may later take any way out of it.
    fn list_exits(&mut self, nest: &Nest, id: CycleId, budget: &mut usize) -> Option<Range<u32>> {
        let (start, repeat) = (self.hops.len(), nest.cycles[id].repeat);
        let mut position = nest.cycles[id].enter + 1;
        while position < repeat {
            if let Place::Enter(inner) = nest.node(position).place {
                position = nest.cycles[inner].repeat;
                let exits = self.entries[position as usize].hops.clone()?;
                *budget = budget.checked_sub(exits.len())?;
                self.copy(start, exits, repeat, |_| {});
            } else {
                for hop in edges(nest, position).filter(|hop| hop.target > repeat) {
                    self.add(start, hop);
                }
            }
            position += 1;
        }
        Some(self.finish(nest, start))
    }

    fn list_hops(&mut self, nest: &Nest, position: Position) {
        let start = self.hops.len();
        // The hops that stand for every edge into their target.
        let mut complete = SmallVec::<usize, 8>::new();
        match nest.node(position).place {
            Place::Block(_) => complete.extend(edges(nest, position).filter_map(|hop| self.add(start, hop))),
            Place::Enter(cycle) => match self.entries[nest.cycles[cycle].repeat as usize].hops.clone() {
                Some(exits) => self.copy(start, exits, position, |index| complete.push(index)),
                None => return,
            },
            Place::Repeat(_) | Place::End => return,
        }
        while let Some(index) = complete.pop() {
            let target = self.hops[index].target;
            let (node, entry) = (nest.node(target), &mut self.entries[target as usize]);
            let is_passable = node.cycle == nest.node(position).cycle && !matches!(node.place, Place::Repeat(_));
            if let Some(onward) = entry.hops.clone().filter(|hops| is_passable && hops.len() <= MOST_HOPS_COPIED) {
                entry.hopped_over_by = Some(position);
                self.hops[index].count = 0;
                self.copy(start, onward, position, |index| complete.push(index));
            }
        }
        self.entries[position as usize].hops = Some(self.finish(nest, start));
    }

    /// Adds those of `hops` that lead past `after` to the list that begins at `start`.
    fn copy(&mut self, start: usize, hops: Range<u32>, after: Position, mut on_complete: impl FnMut(usize)) {
        for index in hops {
            let hop = self.hops[index as usize];
            if hop.target > after {
                self.add(start, hop).map(&mut on_complete);
            }
        }
    }

    /// Adds a hop to the list that begins at `start`. Gives its index if it now stands for every edge into its target.
    fn add(&mut self, start: usize, hop: Hop) -> Option<usize> {
        let entry = &mut self.entries[hop.target as usize];
        match self.hops.get_mut(entry.latest_hop as usize) {
            Some(known) if entry.latest_hop as usize >= start && known.target == hop.target => {
                (known.edge, known.count) = (MANY, known.count + hop.count);
            }
            _ => {
                entry.latest_hop = self.hops.len() as u32;
                self.hops.push(hop);
            }
        }
        Some(entry.latest_hop as usize).filter(|&index| self.hops[index].count == entry.incoming)
    }

    /// Drops the hops whose targets were hopped over. Lanes with nowhere to go are as good as finished.
    fn finish(&mut self, nest: &Nest, start: usize) -> Range<u32> {
        let mut end = start;
        for index in start..self.hops.len() {
            self.hops[end] = self.hops[index];
            end += usize::from(self.hops[index].count != 0);
        }
        self.hops.truncate(end);
        if end == start {
            self.hops.push(Hop::to(nest.end));
        }
        start as u32..self.hops.len() as u32
    }
}

pub(super) fn edges(nest: &Nest, position: Position) -> impl Iterator<Item = Hop> {
    nest.node(position).edges.clone().map(|edge| Hop { target: nest.targets[edge as usize], edge, count: 1 })
}
