//! Finds what differs between the threads that run together, and why.
//!
//! - `nest` puts the blocks of any graph in the order that a wave runs them, with each cycle in one piece.
//! - `shape` knows which bits of a thread's ids differ in a wave and in a group, and follows them through arithmetic.
//! - `paths` follows the lanes that a branch parts, to the joins where they meet and the loops that they leave apart.
//! - `solve` spreads divergence along uses, joins and loop exits until nothing changes, which gives a [`Divergence`].
//! - `temporal` and `uses` derive from that what holds where a value is used.
//! - `why` runs the solver again, breadth first, for the shortest chains of causes.
//!
//! [`analyze`] gives all verdicts as one [`Uniformity`]. A database keeps the three stages apart: [`Divergence`],
//! [`TemporalDivergence`] and [`UseDivergence`].

mod escapes;
mod nest;
mod paths;
mod rules;
mod shape;
mod solve;
mod temporal;
#[cfg(test)]
mod tests;
mod uses;
mod verdicts;
mod why;

use gk_ssa::{Block, Cfg, Function, Value};

use crate::nest::Nest;
pub use crate::temporal::TemporalDivergence;
pub use crate::uses::{Use, UseDivergence};
pub use crate::verdicts::Divergence;
pub use crate::why::{Explainer, Step, StepKind, Violation, ViolationKind};

/// Which threads are sure to agree. A later level promises less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Group,
    Wave,
    Divergent,
}

impl Level {
    /// Whether the lanes of a wave agree.
    pub fn is_uniform(self) -> bool {
        self != Level::Divergent
    }

    pub fn name(self) -> &'static str {
        match self {
            Level::Group => "group-uniform",
            Level::Wave => "wave-uniform",
            Level::Divergent => "divergent",
        }
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// Analyses a verified function of either form. The wave size is a power of two.
pub fn analyze(function: &Function, wave_size: u32) -> Uniformity {
    Uniformity::from(Divergence::new(function, wave_size))
}

/// As [`analyze`], for a structured function whose [`Cfg`] is at hand.
pub fn analyze_with(function: &Function, cfg: &Cfg, wave_size: u32) -> Uniformity {
    Uniformity::from(Divergence::with_nest(function, &Nest::structured(function, cfg), wave_size))
}

/// Every verdict on a function. Asking about a value or a block that was made later panics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uniformity {
    pub divergence: Divergence,
    pub temporal: TemporalDivergence,
}

impl From<Divergence> for Uniformity {
    fn from(divergence: Divergence) -> Self {
        Uniformity { temporal: TemporalDivergence::new(&divergence), divergence }
    }
}

impl Uniformity {
    /// At the definition.
    #[inline]
    pub fn of_value(&self, value: Value) -> Level {
        self.divergence.of_value(value)
    }

    /// At a use in `block`. An edge's argument is used in the edge's target.
    #[inline]
    pub fn of_use(&self, value: Value, block: Block) -> Level {
        self.temporal.of_use(&self.divergence, value, block)
    }

    /// Whether the value is uniform where it is defined, and divergent in `block`.
    pub fn is_temporal(&self, value: Value, block: Block) -> bool {
        self.temporal.is_temporal(&self.divergence, value, block)
    }

    /// Which of the threads that run the block together take the same edge out of it.
    #[inline]
    pub fn of_branch(&self, block: Block) -> Level {
        self.divergence.of_branch(block)
    }

    /// [`Level::Group`] if the whole group always runs the block together, [`Level::Wave`] if each whole wave does.
    #[inline]
    pub fn of_arrival(&self, block: Block) -> Level {
        self.divergence.of_arrival(block)
    }

    /// Which of the threads that run the block together came by the same edge.
    pub fn of_join(&self, block: Block) -> Level {
        self.divergence.of_join(block)
    }

    /// Which threads leave, in the same iteration, every loop that holds `from` but not `to`.
    pub fn of_exit(&self, from: Block, to: Block) -> Level {
        self.temporal.of_exit(&self.divergence, from, to)
    }

    /// The uses for which [`is_temporal`](Self::is_temporal) holds, in layout order.
    pub fn temporal_uses(&self, function: &Function) -> Vec<Use> {
        self.temporal.uses(function, &self.divergence)
    }

    /// The barriers that part of a group may miss, and the demands for uniformity that fail, in layout order.
    pub fn violations(&self, function: &Function) -> Vec<Violation> {
        Explainer::new(function, self).violations()
    }
}
