//! Why a run stopped.

use std::fmt;

use gk_isa::{Reg, Rule};
use gk_launch::Thread;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Of the instruction, in bytes from the kernel's first. `None` if nothing had started to run.
    pub offset: Option<u32>,
    /// Its assembly text, if it has any.
    pub instruction: Option<String>,
    pub thread: Option<Thread>,
}

/// The offsets in it are those of other instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    BadLaunch(String),
    /// `memory` is a phrase. `start` counts bytes from its beginning.
    OutOfBounds {
        memory: String,
        start: i64,
        size: u32,
        len: u64,
    },
    WildAddress {
        address: u64,
    },
    ReadOnly {
        memory: String,
    },
    Misaligned {
        address: u64,
        alignment: u32,
    },
    /// The fault's offset is that of a branch that closes the loop.
    Runaway {
        step_limit: u64,
    },
    Trap,
    Undecodable(String),
    Unsupported(&'static str),
    BeyondRegisterCount {
        reg: Reg,
        declared: u32,
    },
    NotAwaited {
        reg: Reg,
        load: u32,
    },
    PendingAtBarrier {
        access: u32,
    },
    Hazard(Rule),
    Undefined {
        reg: Reg,
        sink: Sink,
    },
    ScratchNotSetUp,
    /// What is missing between the store and this access.
    Incoherent {
        store: u32,
        missing: &'static str,
    },
}

/// Where an undefined value may not go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Address,
    Buffer,
    Branch,
    Exec,
    HardwareRegister,
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Fault { kind, offset: None, instruction: None, thread: None }
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FaultKind::BadLaunch(why) => f.write_str(why),
            FaultKind::OutOfBounds { memory, start, size, len } => {
                write!(f, "bytes {start}..{} are out of bounds of {memory}, which has {len}", start + i64::from(*size))
            }
            FaultKind::WildAddress { address } => write!(f, "address {address:#x} is out of bounds of every buffer"),
            FaultKind::ReadOnly { memory } => write!(f, "{memory} cannot be written"),
            FaultKind::Misaligned { address, alignment } => {
                write!(f, "address {address:#x} is not a multiple of {alignment}")
            }
            FaultKind::Runaway { step_limit } => {
                write!(f, "runaway loop: no wave ended within the limit of {step_limit} steps")
            }
            FaultKind::Trap => f.write_str("the kernel traps"),
            FaultKind::Undecodable(why) => write!(f, "the code cannot be decoded: {why}"),
            FaultKind::Unsupported(what) => write!(f, "the emulator does not model {what}"),
            FaultKind::BeyondRegisterCount { reg, declared } => {
                write!(f, "{reg} is beyond the {declared} registers of its kind that the kernel declares")
            }
            FaultKind::NotAwaited { reg, load } => {
                write!(f, "{reg} is used before its load at {load:#x} was waited for")
            }
            FaultKind::PendingAtBarrier { access } => {
                write!(f, "the shared-memory access at {access:#x} was not waited for before this barrier")
            }
            FaultKind::Hazard(rule) => write!(f, "hazard: {rule}"),
            FaultKind::Undefined { reg, sink } => {
                let sink = match sink {
                    Sink::Address => "an address",
                    Sink::Buffer => "a buffer",
                    Sink::Branch => "a branch",
                    Sink::Exec => "the mask of active lanes",
                    Sink::HardwareRegister => "a hardware register",
                };
                write!(f, "an undefined value reaches {sink} through {reg}: it comes from a register, ")?;
                f.write_str("or from shared or private memory, that was read before it was written")
            }
            FaultKind::ScratchNotSetUp => f.write_str("scratch memory is used before its base is set up for this wave"),
            FaultKind::Incoherent { store, missing } => {
                write!(f, "this access may miss the store at {store:#x}, for lack of {missing}")
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((offset, thread)) = self.offset.zip(self.thread) else { return self.kind.fmt(f) };
        write!(f, "{} (in {thread}, at {offset:#x}", self.kind)?;
        self.instruction.iter().try_for_each(|instruction| write!(f, ": `{instruction}`"))?;
        f.write_str(")")
    }
}

impl std::error::Error for Fault {}

/// A fault on its way up to where its instruction and wave are known.
pub(crate) struct Stop {
    pub(crate) kind: FaultKind,
    /// `None` where it concerns the whole wave.
    pub(crate) lane: Option<usize>,
}

impl From<FaultKind> for Box<Stop> {
    #[cold]
    fn from(kind: FaultKind) -> Self {
        Box::new(Stop { kind, lane: None })
    }
}

impl FaultKind {
    #[cold]
    pub(crate) fn in_lane(self, lane: usize) -> Box<Stop> {
        Box::new(Stop { kind: self, lane: Some(lane) })
    }
}

pub(crate) type Result<T = (), E = Box<Stop>> = std::result::Result<T, E>;
