//! Follows the lanes that a branch parts until they are together again.
//!
//! A node is a *join* of a branch if two paths that share nothing lead to it from the branch. A cycle has a
//! *divergent exit* if one such path repeats it while the other has left. An irreducible cycle is *tangled* if the
//! lanes that run its blocks together depend on which of its entries counts as the header.
//!
//! Walks take shortcuts and stop where an earlier walk has been, so nests, chains and ladders cost linear time. Some
//! graphs defeat both. Their walks share a budget, past which a branch is taken to affect all up to
//! the next node that every path passes.

mod frontier;
mod shortcuts;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use self::frontier::{Frontier, Party, Snapshot};
use self::shortcuts::{Hop, Shortcuts};
use crate::nest::{Cycle, CycleId, Nest, Place, Position};

/// How many hops walks may take.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// For each walk, before it draws on the budget or looks for the traces of others.
    pub free_hops: usize,
    /// For all walks together.
    pub budget: usize,
    /// What each edge adds to the budget, and to the free hops of the walk that starts along it.
    pub per_edge: usize,
}

impl Effort {
    pub const USUAL: Effort = Effort { free_hops: 16, budget: 1 << 18, per_edge: 2 };
}

/// Counts walks from zero. A mark is the first walk that made it.
pub(crate) type Walk = u32;
pub(crate) const NEVER: Walk = Walk::MAX;

#[derive(Clone, Copy)]
pub(crate) enum Finding {
    Join(Position),
    Escape(CycleId),
    Tangle(CycleId),
}

#[derive(Clone, Copy)]
pub(crate) struct Marks {
    /// At a `Repeat` too: there it is the header that lanes reach by different edges.
    pub join: Walk,
    /// The node runs while other lanes wait. At a `Repeat`, this is a divergent exit.
    pub apart: Walk,
    /// At a `Repeat`: lanes that leave in different iterations may use the cycle's values together.
    pub escape: Walk,
    /// At an `Enter`.
    pub tangle: Walk,
}

impl Marks {
    pub const NONE: Marks = Marks { join: NEVER, apart: NEVER, escape: NEVER, tangle: NEVER };
}

pub(crate) struct Paths<'n> {
    nest: &'n Nest,
    shortcuts: Shortcuts,
    marker: Marker<'n>,
    frontier: Frontier,
    seen: FxHashSet<Snapshot>,
    budget: usize,
    /// The nodes that no edge jumps over. They are found when the budget runs out.
    bottlenecks: FixedBitSet,
    /// From each of these to the next bottleneck, every node has all marks.
    given_up: FixedBitSet,
}

struct Marker<'n> {
    nest: &'n Nest,
    marks: Vec<Marks>,
    walk: Walk,
    branch: Position,
    /// What the current walk is the first to find.
    findings: SmallVec<Finding, 8>,
    /// The work that the current walk has done.
    hops: usize,
}

impl<'n> Paths<'n> {
    pub fn new(nest: &'n Nest) -> Self {
        let budget = nest.effort.budget + nest.effort.per_edge * nest.targets.len();
        let marks = vec![Marks::NONE; nest.nodes.len()];
        Paths {
            nest,
            shortcuts: Shortcuts::new(nest, budget),
            marker: Marker { nest, marks, walk: 0, branch: 0, findings: SmallVec::new(), hops: 0 },
            frontier: Frontier::new(nest.nodes.len()),
            seen: FxHashSet::default(),
            budget,
            bottlenecks: FixedBitSet::new(),
            given_up: FixedBitSet::new(),
        }
    }

    /// Gives what no earlier walk has found.
    pub fn walk(&mut self, branch: Position, walk: Walk) -> SmallVec<Finding, 8> {
        (self.marker.walk, self.marker.branch, self.marker.hops) = (walk, branch, 0);
        for edge in shortcuts::edges(self.nest, branch) {
            let party = self.frontier.new_party();
            self.marker.follow(&mut self.frontier, &[edge], party);
        }
        let allowance = self.nest.effort.free_hops + self.nest.effort.per_edge * self.nest.node(branch).edges.len();
        while self.frontier.is_parted() {
            let is_long = self.marker.hops > allowance;
            if is_long && self.has_been_here() {
                break;
            }
            let Some((position, party)) = self
                .frontier
                .pop()
                .filter(|&(first, _)| first < self.nest.end && !self.given_up.contains(first as usize))
            else {
                break;
            };
            let hops =
                self.shortcuts.hops(position).filter(|hops| self.marker.hops + hops.len() <= allowance + self.budget);
            let Some(hops) = hops else {
                self.give_up(position);
                break;
            };
            is_first(&mut self.marker.marks[position as usize].apart, walk);
            if let Place::Repeat(cycle) = self.nest.node(position).place {
                self.marker.divergent_exit(&mut self.frontier, cycle, hops, party);
            }
            self.marker.follow(&mut self.frontier, hops, party);
        }
        self.budget = self.budget.saturating_sub(self.marker.hops.saturating_sub(allowance));
        self.frontier.clear();
        std::mem::take(&mut self.marker.findings)
    }

    fn has_been_here(&mut self) -> bool {
        // What a join does to an irreducible cycle depends on the branch, which a snapshot leaves out.
        let is_comparable = self.frontier.first().is_some_and(|first| !self.nest.is_in_irreducible_cycle(first));
        is_comparable && self.frontier.snapshot().is_some_and(|snapshot| !self.seen.insert(snapshot))
    }

    fn give_up(&mut self, from: Position) {
        if self.bottlenecks.is_empty() {
            self.find_bottlenecks();
        }
        for position in from..self.nest.end {
            self.marker.mark_join(position);
            let place = self.nest.node(position).place;
            if let Place::Enter(cycle) | Place::Repeat(cycle) = place
                && self.nest.cycles[cycle].is_irreducible
            {
                self.marker.tangle(cycle);
            }
            if self.bottlenecks[position as usize] || self.given_up.put(position as usize) {
                break;
            }
            is_first(&mut self.marker.marks[position as usize].apart, self.marker.walk);
            if let Place::Repeat(cycle) = place {
                self.marker.escape(cycle);
            }
        }
    }

    fn find_bottlenecks(&mut self) {
        let (nest, mut farthest) = (self.nest, 0);
        self.bottlenecks.grow(nest.nodes.len());
        self.given_up.grow(nest.nodes.len());
        for position in 0..nest.end {
            let node = nest.node(position);
            self.bottlenecks.set(position as usize, farthest <= position && node.cycle.is_none());
            let target = match node.place {
                Place::Block(_) => shortcuts::edges(nest, position).map(|edge| edge.target).max(),
                Place::Repeat(_) => self.shortcuts.hops(position).into_iter().flatten().map(|exit| exit.target).max(),
                Place::Enter(_) | Place::End => continue,
            };
            farthest = farthest.max(target.unwrap_or(nest.end));
        }
    }

    /// The marks of every node, with those that shortcuts hopped over filled in.
    pub fn into_marks(self) -> Vec<Marks> {
        let mut marks = self.marker.marks;
        for position in 0..self.nest.end {
            if let Some(earlier) = self.shortcuts.hopped_over_by(position) {
                marks[position as usize].apart = marks[position as usize].apart.min(marks[earlier as usize].apart);
            }
        }
        marks
    }
}

impl Marker<'_> {
    fn follow(&mut self, frontier: &mut Frontier, hops: &[Hop], party: Party) {
        self.hops += hops.len();
        for &hop in hops {
            if frontier.arrive(hop, party) {
                self.join(hop.target);
            }
        }
        frontier.release(party);
    }

    fn mark_join(&mut self, position: Position) {
        if is_first(&mut self.marks[position as usize].join, self.walk) {
            self.findings.push(Finding::Join(position));
        }
    }

    /// In an irreducible cycle, a join that the branch or the header dominates is reached before either path passes an
    /// entry, whichever entry is the header. Any other join tangles the cycle.
    fn join(&mut self, position: Position) {
        self.mark_join(position);
        let nest = self.nest;
        let Some(block) = nest.block_at(position) else { return };
        if let Place::Enter(cycle) = nest.node(position).place
            && nest.cycles[cycle].is_irreducible
        {
            self.tangle(cycle);
        }
        if !nest.strictly_dominates(self.branch, nest.positions[block]) {
            self.tangle_around(nest.node(position).cycle, nest.positions[block]);
        }
    }

    /// `party` repeats the cycle, and may later take any of its `exits`. The other parties have left.
    fn divergent_exit(&mut self, frontier: &mut Frontier, cycle: CycleId, exits: &[Hop], party: Party) {
        let nest = self.nest;
        let Cycle { parent, enter, .. } = nest.cycles[cycle];
        let Some(outer) = parent.map(|parent| &nest.cycles[parent]) else { return self.escape(cycle) };
        self.hops += frontier.width();
        if frontier.others(party).any(|position| outer.contains(position)) {
            self.escape(cycle);
            // Unless a block of the outer cycle stands in the way, another choice of headers lets the lanes that left
            // come round to this header, and meet those that stay.
            if nest.dominators.as_ref().is_some_and(|dominators| !outer.contains(dominators.immediate(enter + 1))) {
                self.tangle_around(parent, enter + 1);
            }
        } else if exits.iter().any(|exit| outer.contains(exit.target)) {
            // The others have left the outer cycle too, so within that, this one's values stay uniform.
            frontier.arrive(Hop::to(outer.repeat), party);
        } else {
            self.escape(cycle);
        }
    }

    fn escape(&mut self, cycle: CycleId) {
        if is_first(&mut self.marks[self.nest.cycles[cycle].repeat as usize].escape, self.walk) {
            self.findings.push(Finding::Escape(cycle));
        }
    }

    /// Tangles the cycles from `innermost` out, as far as their headers do not dominate the place where lanes meet.
    fn tangle_around(&mut self, innermost: Option<CycleId>, meeting: Position) {
        let nest = self.nest;
        let is_open = |&id: &CycleId| {
            nest.cycles[id].is_irreducible && !nest.strictly_dominates(nest.cycles[id].enter + 1, meeting)
        };
        let around = std::iter::successors(innermost, |&id| nest.cycles[id].parent);
        if let Some((depth, outermost)) = around.take_while(is_open).enumerate().last() {
            self.hops += depth;
            self.tangle(outermost);
        }
    }

    fn tangle(&mut self, cycle: CycleId) {
        if is_first(&mut self.marks[self.nest.cycles[cycle].enter as usize].tangle, self.walk) {
            self.findings.push(Finding::Tangle(cycle));
        }
    }
}

/// Sets a mark, unless it is set.
fn is_first(mark: &mut Walk, walk: Walk) -> bool {
    let is_first = *mark == NEVER;
    *mark = walk.min(*mark);
    is_first
}
