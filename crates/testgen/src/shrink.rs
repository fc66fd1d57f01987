//! Makes a failing kernel smaller.

use crate::Kernel;
use crate::choices::{Choices, Kind, Node};
use crate::generator;

impl Kernel {
    /// The shortest kernel found that still `fails`.
    pub fn shrink(mut self, mut fails: impl FnMut(&Kernel) -> bool) -> Kernel {
        loop {
            let before = self.size();
            for kind in [Kind::Statement, Kind::Expression, Kind::Block] {
                let mut index = 0;
                while let Some(path) = paths(&self.choices, kind).get(index) {
                    let simpler = simplifications(&self.choices, path).map(Choices::replay).map(generator::generate);
                    let failing = simpler.filter(|kernel| kernel.size() < self.size()).find(&mut fails);
                    match failing {
                        Some(kernel) => self = kernel,
                        None => index += 1,
                    }
                }
            }
            if self.size() == before {
                return self;
            }
        }
    }

    fn size(&self) -> (usize, u32) {
        (self.source.len(), self.groups.iter().product())
    }
}

/// The way to each node of the kind, parents first.
fn paths(root: &Node, kind: Kind) -> Vec<Vec<usize>> {
    let mut found = Vec::from_iter((root.kind == kind).then(Vec::new));
    for (index, child) in root.children.iter().enumerate() {
        found.extend(paths(child, kind).into_iter().map(|path| [vec![index], path].concat()));
    }
    found
}

fn at<'a>(root: &'a mut Node, path: &[usize]) -> &'a mut Node {
    path.iter().fold(root, |node, &index| &mut node.children[index])
}

/// Trees in which the node is replaced by nothing, by what it holds, or by itself with a draw at zero.
fn simplifications(root: &Node, path: &[usize]) -> impl Iterator<Item = Node> {
    let node = at(&mut root.clone(), path).clone();
    let mut replacements: Vec<Vec<Node>> = match node.kind {
        Kind::Statement => {
            let blocks = node.children.iter().filter(|child| child.kind == Kind::Block);
            [Vec::new()].into_iter().chain(blocks.map(|block| block.children.clone())).collect()
        }
        Kind::Expression => [Node::default()].iter().chain(&node.children).map(|other| vec![other.clone()]).collect(),
        Kind::Block => Vec::new(),
    };
    for index in (0..node.draws.len()).filter(|&index| node.draws[index] != 0) {
        let mut zeroed = node.clone();
        zeroed.draws[index] = 0;
        replacements.push(vec![zeroed]);
    }
    replacements.into_iter().map(move |mut nodes| {
        let Some((&index, parent)) = path.split_last() else { return nodes.remove(0) };
        let mut root = root.clone();
        at(&mut root, parent).children.splice(index..=index, nodes);
        root
    })
}
