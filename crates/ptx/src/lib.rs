//! The PTX back end: optimized SSA in, text for NVIDIA's driver out.
//!
//! NVIDIA's lanes are scheduled one by one, so two plans come first. `order` finds where lanes must wait for one
//! another for memory's sake, and `masks` works out the lanes of each block that waits or has a wave operation.
//! `emitter` then walks the layout: `control` writes edges and votes, and `arithmetic`, `memory` and `wave` write
//! instructions, all through `writer`. `storage` declares parameters and arrays, `symbol` names the kernel, and
//! `target` describes the architectures.

mod arithmetic;
mod control;
mod emitter;
mod masks;
mod memory;
mod order;
mod storage;
mod symbol;
mod target;
mod wave;
mod writer;

use std::fmt;

use gk_ssa::{Cfg, Function, Origin};

pub use symbol::symbol;
pub use target::Target;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    pub name: String,
    /// The name that a driver knows it by: see [`symbol`].
    pub symbol: String,
    /// One `.entry`.
    pub text: String,
    pub shared_bytes: u32,
}

/// A kernel needs more of some storage than the target has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    what: &'static str,
    bytes: u64,
    limit: u32,
    /// The largest array of that kind.
    pub origin: Origin,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Error { what, bytes, limit, .. } = self;
        write!(f, "the kernel has {bytes} bytes of {what}, but NVIDIA targets allow {limit}")
    }
}

impl std::error::Error for Error {}

/// Compiles a kernel that was optimized for the target's [`machine`](Target::machine).
pub fn compile(function: &Function, target: Target) -> Result<Kernel, Error> {
    let group_size @ [x, y, z] = function.group_size.expect("a kernel has a group size");
    let storage = storage::Storage::new(function)?;
    let cfg = Cfg::new(function);
    let uniformity = gk_divergence::analyze_with(function, &cfg, wave::WAVE_SIZE);
    let body = emitter::Emitter::new(function, &cfg, &uniformity, target, group_size).emit(&storage);

    let (symbol, parameters) = (symbol(&function.name), storage::parameter_list(function));
    let mut text = format!(".visible .entry {symbol}({parameters})\n.reqntid {x}, {y}, {z}\n{{\n");
    body.finish(&mut text);
    text.push_str("}\n");
    Ok(Kernel { name: function.name.clone(), symbol, text, shared_bytes: storage.shared_bytes })
}

/// A whole PTX file.
pub fn module<'k>(target: Target, kernels: impl IntoIterator<Item = &'k Kernel>) -> String {
    let mut text = format!(".version {}\n.target {target}\n.address_size 64\n", target.ptx_version());
    text.extend(kernels.into_iter().flat_map(|kernel| ["\n", &kernel.text]));
    text
}
