//! Why a function cannot be compiled.

use std::fmt;

use gk_isa::Target;
use gk_ssa::Origin;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The function has no group shape, or its control flow is not structured.
    NotAKernel,
    /// The origin is that of the largest array.
    TooMuchSharedMemory {
        bytes: u64,
        target: Target,
        origin: Origin,
    },
    TooMuchScratchMemory {
        bytes: u64,
        target: Target,
        origin: Origin,
    },
}

impl Error {
    pub fn origin(&self) -> Origin {
        match *self {
            Error::NotAKernel => Origin::UNKNOWN,
            Error::TooMuchSharedMemory { origin, .. } | Error::TooMuchScratchMemory { origin, .. } => origin,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::NotAKernel => f.write_str("only a structured kernel with a group size can be compiled"),
            Error::TooMuchSharedMemory { bytes, target, .. } => {
                write!(
                    f,
                    "the kernel needs {bytes} bytes of shared memory, but {} has {}",
                    target.name(),
                    Target::SHARED_BYTES
                )
            }
            Error::TooMuchScratchMemory { bytes, target, .. } => {
                write!(
                    f,
                    "each thread needs {bytes} bytes of private memory, but {} has {}",
                    target.name(),
                    target.scratch_bytes()
                )
            }
        }
    }
}

impl std::error::Error for Error {}
