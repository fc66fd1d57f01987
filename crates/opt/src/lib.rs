//! The SSA optimizer: small passes over a function in [`Form::Structured`](gk_ssa::Form::Structured), run in the order
//! that `pipeline` lists.
//!
//! | pass | job |
//! |---|---|
//! | `remove-copies` | Drops the copies that name source bindings. |
//! | `simplify` | Folds by algebra and ranges, numbers values, forwards stores, and drops unreachable blocks. |
//! | `simplify-cfg` | Sends edges past empty blocks, and merges blocks that always run in a row. |
//! | `dead-code` | Drops unused instructions and block parameters. |
//! | `add-preheaders` | Gives each loop one block that leads into it. |
//! | `promote-arrays` | Turns a private array whose indices are all constant into values. |
//! | `hoist` | Moves invariant arithmetic, and invariant loads that are sure to run, out of loops. |
//! | `unroll-for-atomics` | Unrolls a short loop that steps through the addresses of an atomic. |
//! | `reduce-strength` | Adds to `i * a + b` in each iteration, in place of multiplying. |
//! | `unroll-fully` | Replaces a short loop of known length by copies of its body. |
//! | `unswitch` | Tests a uniform, invariant condition once, before two versions of the loop. |
//! | `convert-ifs` | Turns small branches into selects, and chains of branches into one condition. |
//! | `tabulate` | Turns eight steps of a bitwise CRC into a look-up in a table. |
//! | `divide-by-constants` | Multiplies instead. |
//! | `expand` | Spells out the operations that the target lacks. |
//! | `rotate` | Moves a loop's test from its top to its bottom. |
//! | `count-bits` | Replaces a loop that counts the bits of a value by the instruction for it. |
//! | `promote-elements` | Keeps the one element that a loop updates in a register. |
//! | `unroll-partly` | Runs a small counted loop several iterations at a time. |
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
