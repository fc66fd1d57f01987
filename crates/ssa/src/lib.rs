//! The SSA form of gk: values and blocks in arenas, with block parameters in place of phis.
//!
//! A [`Function`] in [`Form::Structured`] keeps its blocks in source order, and that order says which lanes run
//! together. See [`Form`].

mod builder;
mod cfg;
mod edit;
pub mod eval;
mod function;
pub mod graph;
mod op;
mod ranges;
mod table;
mod text;
mod verify;

pub use builder::Builder;
pub use cfg::{Cfg, Incoming, Loop, LoopId};
pub use edit::{Rewrite, Substitution};
pub use function::{
    Args, Block, BlockData, Edge, Form, Function, Memory, MemoryId, Origin, Param, ParamKind, Space, Terminator, Value,
    ValueData,
};
pub use op::{
    AtomicOp, Axis, BinaryOp, Builtin, Comparison, Op, OpaqueRule, Ordering, Scalar, Strategy, Type, UnaryOp,
};
pub use ranges::{Range, Ranges};
pub use table::Table;
pub use text::{Label, ParseError, Parsed, parse};
pub use verify::{VerifyError, verify};
