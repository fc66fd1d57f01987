//! The SSA optimizer: small passes over a function in [`Form::Structured`](gk_ssa::Form::Structured), run in the order
//! that `pipeline` lists. `docs/architecture.md` gives the job of each.
//!
//! No pass changes the set of lanes that a wave operation sees: only pure instructions are numbered, hoisted or run
//! speculatively, a block on the way out of a loop stays in it, and a latch stays last. Float results are exact.

mod arrays;
mod copies;
mod cost;
mod dead_code;
mod expand;
mod flow;
mod loops;
mod pipeline;
mod select_elements;
mod share_arrays;
mod simplify;
mod tabulate;

pub use pipeline::{optimize, pass_names, run_pass};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub machine: gk_atomics::Machine,
    pub atomics: gk_atomics::Mode,
    pub expand: Expansion,
    /// Whether to say what became of each atomic.
    pub remarks: bool,
}

/// Which back end's missing operations to spell out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expansion {
    /// `FRem`, `Round`, integer division, 64-bit `UMulHi`, `SMulHi` and `UAddSat`, conversions between `i64` and floats,
    /// and `FloatToHalf` from `f64`.
    Amd,
    /// `FRem` and `Round`.
    Ptx,
}

/// What a pass changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Changed {
    Nothing,
    /// Where instructions stand, which leaves nothing to clean up.
    Places,
    Values,
    /// Edges or the layout, so the [`gk_ssa::Cfg`] is stale.
    Graph,
}

impl Changed {
    fn when(self, condition: bool) -> Changed {
        if condition { self } else { Changed::Nothing }
    }
}
