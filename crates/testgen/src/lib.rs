//! Generates random gk kernels for tests.
//!
//! A [`Kernel`] is source text with the arguments to launch it with. It stays in bounds, has no races, and leaves the
//! same memory whatever the schedule, so every way of running it must agree at a given wave size.
//!
//! `generator` holds the state, and `expressions`, `control`, `memory`, `idioms` and `atomics` each write one kind of code. All
//! of their decisions go through `choices`, which records them as a tree. [`Kernel::shrink`] prunes that tree and
//! generates again, so a shrunk kernel keeps the same promises. `edges` writes fixed kernels that cover each operation.

mod atomics;
mod choices;
mod control;
mod data;
mod edges;
#[cfg(feature = "editor")]
pub mod editor;
mod expressions;
mod generator;
pub mod graphs;
mod idioms;
mod kernel;
mod memory;
mod shrink;
pub mod tools;

pub use edges::edge_cases;
pub use kernel::{Kernel, Mismatch};
