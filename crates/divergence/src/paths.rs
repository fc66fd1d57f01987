//! Follows the lanes that a branch parts until they are together again.
//!
//! A node is a *join* of a branch if two paths that share nothing lead to it from the branch. A cycle has a
//! *divergent exit* if one such path repeats it while the other has left. An irreducible cycle is *tangled* if the
//! lanes that run its blocks together depend on which of its entries counts as the header.
//!
//! Walks take shortcuts and stop where an earlier walk has been, so nests, chains and ladders cost linear time. Some
//! graphs defeat both. Their walks share a budget, past which all that follows the branch is taken to be affected.

mod frontier;
mod shortcuts;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use self::frontier::{Frontier, Party, Snapshot};
use self::shortcuts::{Hop, Shortcuts};
use crate::nest::{Cycle, CycleId, Nest, Place, Position};

/// The hops that each walk takes before it draws on the budget, or looks for the traces of others.
const FREE_HOPS: usize = 16;
const BASE_BUDGET: usize = 1 << 18;
const BUDGET_PER_EDGE: usize = 2;

/// Counts walks from zero. A mark is the first walk that made it.
pub(crate) type Walk = u32;
pub(crate) const NEVER: Walk = Walk::MAX;

#[derive(Clone, Copy)]
pub(crate) enum Finding {
    Join(Position),
    DivergentExit(CycleId),
    Tangle(CycleId),
}

#[derive(Clone, Copy)]
pub(crate) struct Marks {
    /// At a `Repeat` too: there it is the header that lanes reach by different edges.
    pub join: Walk,
    /// The node runs while other lanes wait. At a `Repeat`, this is a divergent exit.
    pub apart: Walk,
    /// At an `Enter`.
    pub tangle: Walk,
}

impl Marks {
    pub const NONE: Marks = Marks { join: NEVER, apart: NEVER, tangle: NEVER };
}

pub(crate) struct Paths<'n> {
    nest: &'n Nest,
    shortcuts: Shortcuts,
    marker: Marker<'n>,
    frontier: Frontier,
    seen: FxHashSet<Snapshot>,
    budget: usize,
    /// Every node from here on has all marks.
    given_up_from: Position,
}

struct Marker<'n> {
    nest: &'n Nest,
    marks: Vec<Marks>,
    walk: Walk,
    branch: Position,
    /// What the current walk is the first to find.
    findings: SmallVec<[Finding; 8]>,
    /// The work that the current walk has done.
    hops: usize,
}

impl<'n> Paths<'n> {
    pub fn new(nest: &'n Nest) -> Self {
        let budget = BASE_BUDGET + BUDGET_PER_EDGE * nest.targets.len();
        let marks = vec![Marks::NONE; nest.nodes.len()];
        Paths {
            nest,
            shortcuts: Shortcuts::new(nest, budget),
            marker: Marker { nest, marks, walk: 0, branch: 0, findings: SmallVec::new(), hops: 0 },
            frontier: Frontier::new(nest.nodes.len()),
            seen: FxHashSet::default(),
            budget,
            given_up_from: nest.end,
        }
    }

    /// Gives what no earlier walk has found.
    pub fn walk(&mut self, branch: Position, walk: Walk) -> SmallVec<[Finding; 8]> {
        (self.marker.walk, self.marker.branch, self.marker.hops) = (walk, branch, 0);
        for edge in shortcuts::edges(self.nest, branch) {
            let party = self.frontier.new_party();
            self.marker.follow(&mut self.frontier, &[edge], party);
        }
        let allowance = FREE_HOPS + 2 * self.nest.node(branch).edges.len();
        while self.frontier.is_parted() {
            let is_long = self.marker.hops > allowance;
            if is_long && self.has_been_here() {
                break;
            }
            let Some((position, party)) = self.frontier.pop().filter(|&(first, _)| first < self.given_up_from) else {
                break;
            };
            self.marker.apart(position, self.frontier.first());
            match self.shortcuts.hops(position) {
                Some(hops) if self.marker.hops + hops.len() <= allowance + self.budget => {
                    self.marker.follow(&mut self.frontier, hops, party);
                }
                _ => self.give_up(position),
            }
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
        for position in from..std::mem::replace(&mut self.given_up_from, from) {
            self.marker.mark_join(position);
            self.marker.apart(position, None);
            if let Place::Repeat(cycle) = self.nest.node(position).place
                && self.nest.cycles[cycle].is_irreducible
            {
                self.marker.tangle(cycle);
            }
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

    /// `others` is the first node at which other lanes wait.
    fn apart(&mut self, position: Position, others: Option<Position>) {
        let nest = self.nest;
        let is_first = is_first(&mut self.marks[position as usize].apart, self.walk);
        let Place::Repeat(cycle) = nest.node(position).place else { return };
        if is_first {
            self.findings.push(Finding::DivergentExit(cycle));
        }
        // Unless a block of the outer cycle stands in the way, another choice of headers lets the lanes that left come
        // round to this header, and meet those that stay.
        let Cycle { parent, enter, .. } = nest.cycles[cycle];
        if let (Some(outer), Some(others), Some(dominators)) = (parent, others, &nest.dominators)
            && nest.cycles[outer].contains(others)
            && !nest.cycles[outer].contains(dominators.immediate(enter + 1))
        {
            self.tangle_around(parent, enter + 1);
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
