//! Turns allocated AMD instructions into finished machine code.

mod program;

pub use program::{Line, Program};
