//! A small GPU kernel language and its compiler, quick enough to call at run time.
//!
//! [`compile`] turns text into a [`Module`]: an AMD code object or PTX, with the layout of each kernel's arguments.
//!
//! ```
//! let text = "kernel scale(data: &mut [f32], by: f32) { data[global_id.x] *= by; }";
//! let options = gk::Options { target: gk::Target::new("gfx942", None)?, ..Default::default() };
//! let module = gk::compile(text, &options)?;
//!
//! assert!(module.code.starts_with(b"\x7fELF"));
//! let kernel = &module.kernels[0];
//! assert_eq!(kernel.group_size, [256, 1, 1]);
//! assert_eq!((kernel.parameters[1].offset, kernel.parameters[1].size), (8, 4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Program`] keeps its work between edits, and runs kernels without a GPU.
//!
//! The features `cli` and `lsp` are parts of the `gk` command. A library needs neither, and should set
//! `default-features = false`.

#![warn(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod header;
mod module;
mod once;
mod program;
mod simulate;
mod uniformity;

pub use gk_atomics::Mode as Atomics;
pub use gk_db::compile::{Options, Target, TargetError};
pub use gk_divergence::Level;
pub use gk_launch::{Argument, Launch, Progress, Stats};
pub use gk_ssa::{Scalar, Strategy};
pub use gk_syntax::{Code, Diagnostic, Label, TextRange};
pub use module::{Kernel, Module, Parameter, ParameterKind};
pub use program::{Errors, Program};
pub use simulate::Outcome;
pub use uniformity::Binding;

/// Compiles every kernel of a source text.
pub fn compile(text: &str, options: &Options) -> Result<Module, Errors> {
    let mut program = Program::new(text);
    program.set_target(options.target);
    let kernels = program.compile_once(options, |batches, work| batches.iter().map(|it| work(&program, it)).collect());
    program.link(kernels, options)
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
