//! Names and types. Each item goes through two steps, and the result of neither holds a text offset.
//!
//! - [`build`] turns a syntax tree into a [`Body`]: an arena of nodes with locals and labels resolved. The nodes' ranges
//!   go to a [`SourceMap`]. It needs nothing but the item's own text.
//! - [`check`] resolves the other names through an [`Environment`], infers types and evaluates constants: a [`Typed`].
//!
//! [`builtins`] is the one table of built-in values and functions. [`semantics`] says which SSA operations an operator,
//! cast or function stands for, both to the constant evaluator and to lowering. `habits` knows the names that other GPU
//! languages use.

mod body;
mod build;
pub mod builtins;
mod check;
mod habits;
pub mod semantics;
mod types;

pub use body::{Binding, BindingKind, Body, ForLoop, List, Literal, Name, Node, NodeId, Operator, SourceMap};
pub use build::{Built, build};
pub use check::{Constant, Environment, Global, MAX_PRIVATE_ARRAY_SIZE, MAX_SHARED_ARRAY_SIZE, Meaning, Typed, check};
pub use types::{Scalars, Signature, Ty};
