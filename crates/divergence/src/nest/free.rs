//! Finds the cycles of any graph: Havlak's loop forest, kept near-linear as Ramalingam describes. A cycle's header is
//! the block at which a depth-first search first meets it.
//!
//! Blocks go by their numbers in the search's preorder.

use gk_ssa::graph::{Dominators, Graph, Lists};
use gk_ssa::{Block, Function, Table};
use la_arena::Arena;

use super::{Cycle, CycleId, Nest, Node, Place, Position};
use crate::paths::Effort;

const NONE: u32 = u32::MAX;

struct Visit {
    block: Block,
    /// The index of its first edge in [`Search::edges`].
    first_edge: u32,
    is_header: bool,
    /// The header of the innermost cycle around it, other than the one that it heads.
    enclosing: u32,
}

#[derive(Clone, Copy, Default)]
struct Link {
    from: u32,
    to: u32,
    /// The nearest ancestor of both ends in the search tree. For a back edge that is `to`.
    ancestor: u32,
    /// The header of the outermost cycle that the edge enters, or else `to`.
    entered: u32,
}

struct Search {
    visits: Vec<Visit>,
    edges: Vec<Link>,
    postorder: Vec<u32>,
    numbers: Table<Block, u32>,
}

pub(super) fn nest(function: &Function) -> Nest {
    let mut search = Search::new(function);
    search.find_cycles();
    search.into_nest(function)
}

impl Search {
    /// Takes a block's last edge first, as LLVM does, so that both give an irreducible cycle the same header.
    fn new(function: &Function) -> Self {
        let numbers = Table::new(&function.blocks, NONE);
        let mut search = Search { visits: Vec::new(), edges: Vec::new(), postorder: Vec::new(), numbers };
        let mut stack = vec![search.discover(function, function.entry())];
        while let Some((from, remaining)) = stack.last_mut() {
            let from = *from;
            let Some(index) = remaining.checked_sub(1) else {
                search.postorder.push(from);
                stack.pop();
                continue;
            };
            *remaining = index;
            let Visit { block, first_edge, .. } = search.visits[from as usize];
            let target = function[block].terminator.edges()[index].target;
            let ancestor = match search.numbers[target] {
                NONE => {
                    stack.push(search.discover(function, target));
                    from
                }
                later if later >= from => from,
                earlier => stack[stack.partition_point(|&(open, _)| open <= earlier) - 1].0,
            };
            let to = search.numbers[target];
            search.edges[first_edge as usize + index] = Link { from, to, ancestor, entered: to };
        }
        search
    }

    /// Gives the block's number, and how many edges it has.
    fn discover(&mut self, function: &Function, block: Block) -> (u32, usize) {
        let (number, edge_count) = (self.visits.len() as u32, function[block].terminator.edges().len());
        self.numbers[block] = number;
        self.visits.push(Visit { block, first_edge: self.edges.len() as u32, is_header: false, enclosing: NONE });
        self.edges.resize(self.edges.len() + edge_count, Link::default());
        (number, edge_count)
    }

    /// Collapses each cycle into its header, innermost first. An edge is ignored until the search is back at its
    /// `ancestor`, as no cycle with a later header holds both of its ends.
    fn find_cycles(&mut self) {
        let count = self.visits.len();
        let by_ancestor: Vec<_> = (0..).zip(&self.edges).map(|(index, link)| (link.ancestor, index)).collect();
        let by_ancestor = Lists::<u32>::new(count, &by_ancestor);
        let mut collapsed: Vec<u32> = (0..count as u32).collect();
        // Linked lists of the edges into each block or collapsed cycle.
        let (mut first_incoming, mut next_incoming) = (vec![NONE; count], vec![NONE; self.edges.len()]);
        let mut members = Vec::new();
        for header in (0..count as u32).rev() {
            for &index in by_ancestor.of(header) {
                let link = &mut self.edges[index as usize];
                if link.to == header {
                    self.visits[header as usize].is_header = true;
                    members.push(link.from);
                } else {
                    link.entered = representative(&mut collapsed, link.to);
                    next_incoming[index as usize] =
                        std::mem::replace(&mut first_incoming[link.entered as usize], index);
                }
            }
            while let Some(member) = members.pop() {
                let member = representative(&mut collapsed, member) as usize;
                if member != header as usize {
                    (collapsed[member], self.visits[member].enclosing) = (header, header);
                    let mut index = first_incoming[member];
                    while index != NONE {
                        members.push(self.edges[index as usize].from);
                        index = next_incoming[index as usize];
                    }
                }
            }
        }
    }

    /// For each block, taken with the cycle that it heads.
    fn extents(&self) -> Vec<Extent> {
        let extent =
            |visit: &Visit| Extent { nodes: if visit.is_header { 3 } else { 1 }, entered: NONE, by_side: NONE };
        let mut extents: Vec<Extent> = self.visits.iter().map(extent).collect();
        for link in self.edges.iter().filter(|link| link.ancestor != link.to) {
            extents[link.to as usize].entered = extents[link.to as usize].entered.min(link.entered);
        }
        for (number, visit) in self.visits.iter().enumerate().rev().filter(|(_, visit)| visit.enclosing != NONE) {
            let (inner, outer) = (extents[number], &mut extents[visit.enclosing as usize]);
            outer.nodes += inner.nodes;
            outer.entered = outer.entered.min(inner.entered);
            outer.by_side = outer.by_side.min(inner.entered);
        }
        extents
    }

    /// Within a cycle, and at the top, reverse postorder puts every edge between blocks and inner cycles forward.
    fn into_nest(self, function: &Function) -> Nest {
        let extents = self.extents();
        let end = (self.visits.len() + 2 * self.visits.iter().filter(|visit| visit.is_header).count()) as Position;
        let mut nodes = vec![Node { place: Place::End, cycle: None, edges: 0..0 }; end as usize + 1];
        let (mut positions, mut cycles) = (Table::new(&function.blocks, 0), Arena::<Cycle>::new());
        // For each header, its cycle and the first position in that which is still free.
        let mut headed: Vec<(Option<CycleId>, Position)> = vec![(None, 0); self.visits.len()];
        let mut top_level = (None, 0);
        for &number in self.postorder.iter().rev() {
            let (Visit { block, first_edge, is_header, enclosing }, extent) =
                (&self.visits[number as usize], extents[number as usize]);
            let around = headed.get_mut(*enclosing as usize).unwrap_or(&mut top_level);
            let (mut cycle, mut position) = *around;
            around.1 += extent.nodes;
            if *is_header {
                let (parent, enter, repeat) = (cycle, position, position + extent.nodes - 1);
                let is_irreducible = extent.by_side <= number;
                let in_irreducible = is_irreducible || parent.is_some_and(|parent| cycles[parent].in_irreducible);
                let id = cycles.alloc(Cycle { header: *block, parent, enter, repeat, is_irreducible, in_irreducible });
                nodes[enter as usize] = Node { place: Place::Enter(id), cycle: parent, edges: 0..0 };
                nodes[repeat as usize] = Node { place: Place::Repeat(id), cycle: Some(id), edges: 0..0 };
                (cycle, position) = (Some(id), enter + 1);
                headed[number as usize] = (cycle, position + 1);
            }
            let edges = *first_edge..first_edge + function[*block].terminator.edges().len() as u32;
            nodes[position as usize] = Node { place: Place::Block(*block), cycle, edges };
            positions[*block] = position;
        }
        for &block in function.layout.iter().filter(|&&block| self.numbers[block] == NONE) {
            positions[block] = nodes.len() as Position;
            nodes.push(Node { place: Place::Block(block), cycle: None, edges: 0..0 });
        }
        let position = |number: u32| positions[self.visits[number as usize].block];
        let target = |link: &Link| match headed[link.entered as usize].0 {
            None => position(link.to),
            Some(cycle) if link.ancestor == link.to => cycles[cycle].repeat,
            Some(cycle) => cycles[cycle].enter,
        };
        let dominators = cycles.values().any(|cycle| cycle.is_irreducible).then(|| {
            let edges: Vec<_> = self.edges.iter().map(|link| (position(link.from), position(link.to))).collect();
            Dominators::new(&Graph::new(end as usize, &edges))
        });
        Nest {
            nodes,
            targets: self.edges.iter().map(target).collect(),
            positions,
            cycles,
            end,
            dominators,
            effort: Effort::USUAL,
        }
    }
}

#[derive(Clone, Copy)]
struct Extent {
    nodes: u32,
    /// The least [`Link::entered`] of the edges that lead in.
    entered: u32,
    /// The same, of the edges that do not lead to the header.
    by_side: u32,
}

fn representative(collapsed: &mut [u32], mut number: u32) -> u32 {
    while collapsed[number as usize] != number {
        collapsed[number as usize] = collapsed[collapsed[number as usize] as usize];
        number = collapsed[number as usize];
    }
    number
}
