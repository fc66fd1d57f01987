//! What each [`Origin`] stands for. The kernel's nodes take the first origins, and each inlined call the next run.

use std::sync::Arc;

use gk_hir::{Body, NodeId};
use gk_ssa::Origin;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origins {
    runs: SmallVec<Run, 2>,
    end: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Run {
    first: u32,
    body: Arc<Body>,
    call: Option<Origin>,
}

/// A node of the kernel, or of a function as one call inlined it.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub body: &'a Body,
    pub node: NodeId,
    pub call: Option<Origin>,
}

impl Origins {
    pub(crate) fn new(kernel: &Arc<Body>) -> Self {
        Origins {
            runs: [Run { first: 0, body: Arc::clone(kernel), call: None }].into(),
            end: kernel.nodes.len() as u32,
        }
    }

    /// Gives the first of the origins that the body's nodes take.
    pub(crate) fn add_call(&mut self, body: &Arc<Body>, call: Origin) -> u32 {
        let first = self.end;
        self.runs.push(Run { first, body: Arc::clone(body), call: Some(call) });
        self.end += body.nodes.len() as u32;
        first
    }

    /// An unknown origin stands for the kernel's name.
    pub fn site(&self, origin: Origin) -> Site<'_> {
        let origin = if origin.0 < self.end { origin.0 } else { 0 };
        let run = &self.runs[self.runs.partition_point(|run| run.first <= origin) - 1];
        Site { body: &run.body, node: NodeId::from_raw((origin - run.first).into()), call: run.call }
    }

    /// The calls through which an origin was inlined, innermost first.
    pub fn calls(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        std::iter::successors(self.site(origin).call, |&call| self.site(call).call)
    }

    /// The name of the function of each inlined call.
    pub fn inlined(&self) -> impl Iterator<Item = &str> {
        self.runs[1..].iter().map(|run| &run.body[run.body.name])
    }

    /// The variable that an origin declares or assigns.
    pub fn binding_name(&self, origin: Origin) -> Option<&str> {
        let Site { body, node, .. } = self.site(origin);
        body.binding(node).map(|binding| &body[binding.name])
    }
}
