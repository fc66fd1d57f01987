//! Why a run stopped.

use std::fmt;

use gk_launch::Thread;
use gk_ssa::Origin;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub origin: Origin,
    /// `None` if nothing had started to run.
    pub thread: Option<Thread>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    BadLaunch(String),
    OutOfBounds {
        memory: String,
        index: u64,
        len: u64,
    },
    /// The origin is that of the loop that has repeated most.
    Runaway {
        step_limit: u64,
    },
    ReadBeforeWrite {
        memory: String,
        index: u64,
    },
    Race {
        memory: String,
        index: u64,
        kind: AccessKind,
        earlier: Access,
    },
    DivisionByZero,
    /// The bits that this thread and another have.
    NotUniform {
        bits: u64,
        other: Thread,
        other_bits: u64,
    },
    InactiveLane {
        lane: u64,
    },
    DivergentBarrier {
        absent: Thread,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub kind: AccessKind,
    pub origin: Origin,
    pub thread: Thread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    Atomic,
}

impl fmt::Display for AccessKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            AccessKind::Read => "read",
            AccessKind::Write => "write",
            AccessKind::Atomic => "atomic access",
        })
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FaultKind::BadLaunch(why) => f.write_str(why),
            FaultKind::OutOfBounds { memory, index, len } => {
                write!(f, "index {} is out of bounds of `{memory}`, whose length is {len}", index.cast_signed())
            }
            FaultKind::Runaway { step_limit } => {
                write!(f, "runaway loop: no wave ended within the limit of {step_limit} steps")
            }
            FaultKind::ReadBeforeWrite { memory, index } => {
                write!(f, "shared memory `{memory}[{index}]` is read before it is written")
            }
            FaultKind::Race { memory, index, kind, earlier } => write!(
                f,
                "race on shared memory `{memory}[{index}]`: no barrier lies between this {kind} and the {} by {}",
                earlier.kind, earlier.thread
            ),
            FaultKind::DivisionByZero => f.write_str("division by zero"),
            FaultKind::NotUniform { bits, other, other_bits } => {
                write!(f, "this value must be uniform, but it is {bits:#x} here and {other_bits:#x} in {other}")
            }
            FaultKind::InactiveLane { lane } => write!(f, "lane {lane} is read, but it is not active"),
            FaultKind::DivergentBarrier { absent } => write!(f, "{absent} does not arrive at this barrier"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.thread {
            Some(thread) => write!(f, "{} (in {thread})", self.kind),
            None => self.kind.fmt(f),
        }
    }
}

impl std::error::Error for Fault {}
