//! Graphs over numbered nodes, and dominators on any such graph. A structured function has the cheaper
//! [`Cfg`](crate::Cfg).

/// Stands for a node where there is none.
const NONE: u32 = u32::MAX;

/// A list of items for each of the nodes `0..len`, all in one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Each node's items keep the order that they have in `pairs`.
    pub fn new(len: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0u32; len + 1];
        pairs.iter().for_each(|&(node, _)| starts[node as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = pairs.first().map_or_else(Vec::new, |&(_, filler)| vec![filler; pairs.len()]);
        for &(node, item) in pairs.iter().rev() {
            starts[node as usize] -= 1;
            items[starts[node as usize] as usize] = item;
        }
        Lists { starts, items }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn of(&self, node: u32) -> &[T] {
        &self.items[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// Each node's successors. Node 0 is the entry.
pub type Graph = Lists<u32>;

impl Graph {
    pub fn reversed(&self) -> Graph {
        let edges = (0..self.node_count() as u32).flat_map(|from| self.of(from).iter().map(move |&to| (to, from)));
        Lists::new(self.node_count(), &edges.collect::<Vec<_>>())
    }
}

/// A depth-first search from the entry.
pub struct Search {
    /// The reachable nodes, in the order of their discovery. The other fields but `number` are indexed by this order.
    pub preorder: Vec<u32>,
    number: Vec<u32>,
    parent: Vec<u32>,
}

impl Search {
    pub fn new(graph: &Graph) -> Self {
        let mut number = vec![NONE; graph.node_count()];
        number[0] = 0;
        let mut search = Search { preorder: vec![0], number, parent: vec![0] };
        let mut stack = vec![(0, graph.of(0).iter())];
        while let Some((from, successors)) = stack.last_mut() {
            let (from, next) = (*from, search.preorder.len() as u32);
            let Some(&node) = successors.find(|&&node| search.number[node as usize] == NONE) else {
                stack.pop();
                continue;
            };
            search.number[node as usize] = next;
            search.preorder.push(node);
            search.parent.push(from);
            stack.push((next, graph.of(node).iter()));
        }
        search
    }

    /// The node's index in the preorder, if it is reachable.
    pub fn number(&self, node: u32) -> Option<u32> {
        Some(self.number[node as usize]).filter(|&number| number != NONE)
    }
}

/// The dominator tree, by Lengauer and Tarjan's algorithm.
pub struct Dominators {
    /// The nodes that a node dominates have their `start` in its `start..end`. An unreachable node's is empty.
    spans: Vec<std::ops::Range<u32>>,
    parents: Vec<u32>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let search = Search::new(graph);
        let parents = immediate_dominators(&search, &graph.reversed());
        let mut sizes = vec![1; parents.len()];
        let mut starts = vec![0; parents.len()];
        for number in (1..parents.len()).rev() {
            // For now, the offset within the parent's span.
            starts[number] = sizes[parents[number]];
            sizes[parents[number]] += sizes[number];
        }
        let mut spans = vec![NONE..NONE; graph.node_count()];
        let mut parent_nodes = vec![0; graph.node_count()];
        for (number, &node) in search.preorder.iter().enumerate() {
            parent_nodes[node as usize] = search.preorder[parents[number]];
            starts[number] += starts[parents[number]];
            spans[node as usize] = starts[number]..starts[number] + sizes[number];
        }
        Dominators { spans, parents: parent_nodes }
    }

    /// The nearest of the other nodes that dominate this one, or else the entry.
    pub fn immediate(&self, node: u32) -> u32 {
        self.parents[node as usize]
    }

    pub fn is_reachable(&self, node: u32) -> bool {
        !self.spans[node as usize].is_empty()
    }

    /// A node dominates itself, and every node dominates an unreachable one.
    pub fn dominates(&self, a: u32, b: u32) -> bool {
        !self.is_reachable(b) || self.spans[a as usize].contains(&self.spans[b as usize].start)
    }
}

/// Works on preorder numbers throughout.
fn immediate_dominators(search: &Search, predecessors: &Graph) -> Vec<usize> {
    let count = search.preorder.len();
    let ancestor = search.parent.iter().map(|&parent| parent as usize).collect();
    let mut forest = Forest { semi: (0..count).collect(), best: (0..count).collect(), ancestor, path: Vec::new() };
    let mut dominator = vec![0; count];
    // Linked lists of the nodes that have a given semidominator. The entry is in none, so 0 ends a list.
    let (mut bucket, mut next_in_bucket) = (vec![0; count], vec![0; count]);
    for node in (0..count).rev() {
        let mut waiting = bucket[node];
        while waiting != 0 {
            let best = forest.least_semi(waiting, node);
            dominator[waiting] = if forest.semi[best] < node { best } else { node };
            waiting = next_in_bucket[waiting];
        }
        for from in predecessors.of(search.preorder[node]).iter().filter_map(|&from| search.number(from)) {
            let best = forest.least_semi(from as usize, node);
            forest.semi[node] = forest.semi[node].min(forest.semi[best]);
        }
        next_in_bucket[node] = std::mem::replace(&mut bucket[forest.semi[node]], node);
    }
    for node in 1..count {
        if dominator[node] != forest.semi[node] {
            dominator[node] = dominator[dominator[node]];
        }
    }
    dominator
}

struct Forest {
    semi: Vec<usize>,
    best: Vec<usize>,
    ancestor: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// Of `node` and its ancestors that are numbered above `current`, the one with the least semidominator.
    fn least_semi(&mut self, node: usize, current: usize) -> usize {
        if node <= current {
            return node;
        }
        let mut top = node;
        while self.ancestor[top] > current {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.best[top]] < self.semi[self.best[below]] {
                self.best[below] = self.best[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
        self.best[node]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dominator_is_a_node_whose_removal_cuts_the_other_off() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = random.u32(2..14);
            let edges: Vec<_> = (0..2 * count).map(|_| (random.u32(0..count), random.u32(0..count))).collect();
            let dominators = Dominators::new(&Graph::new(count as usize, &edges));
            for removed in 1..count {
                let rest: Vec<_> = edges.iter().copied().filter(|&(_, to)| to != removed).collect();
                let search = Search::new(&Graph::new(count as usize, &rest));
                for node in 0..count {
                    assert_eq!(dominators.dominates(removed, node), search.number(node).is_none(), "{edges:?}");
                }
            }
        }
    }
}
