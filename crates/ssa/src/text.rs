//! The text form, `.gkir`. A [`Function`](crate::Function) prints with `Display`; [`parse`] reads a file, and
//! `str::parse` one function.
//!
//! ```
//! let function: gk_ssa::Function = "
//!     kernel count(@out: &mut [u32], %n: u32) group_size(64) {
//!         shared @tile: [f32; 64]
//!     entry:
//!         %x = local_id.x            // A type may be left out where the operands imply it.
//!         %wide: i64 = zext %x
//!         store @tile[%wide], 1.5    // Literals are i32, f32 or bool, unless typed: 1:i64, undef:f32.
//!         jump head(0)
//!     head(%i: i32):
//!         %most = reduce.umax.dpp %x
//!         atomic.add.acq_rel @out[%i], %most
//!         %next = add %i, 1
//!         %more = ult %next, %n
//!         branch %more, head(%next), done
//!     done:
//!         return
//!     }"
//! .parse()?;
//! assert_eq!(function.layout.len(), 3);
//! # Ok::<(), gk_ssa::ParseError>(())
//! ```
//!
//! `free kernel` begins a function in [`Form::Free`](crate::Form::Free).

mod cursor;
mod parse;
mod print;
mod spelling;
#[cfg(test)]
mod tests;

pub use parse::{Label, ParseError, Parsed, parse};
