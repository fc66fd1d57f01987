//! Why a command failed, and so the exit status.

use std::fmt::Display;
use std::io;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// The command line is at fault.
    Usage(String),
    /// The input is at fault, in a way that has no place in a source file.
    Input(String),
    /// The input is at fault, and the diagnostics have said how.
    Reported,
    /// Whoever read the output has gone, which is nobody's fault.
    ClosedPipe,
}

impl Error {
    /// `cannot ACTION `NAME`: CAUSE`
    pub fn io(action: &str, name: impl Display, cause: io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Error::ClosedPipe,
            _ => Error::Input(format!("cannot {action} `{name}`: {cause}")),
        }
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Error::Usage(message) | Error::Input(message) => Some(message),
            Error::Reported | Error::ClosedPipe => None,
        }
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Error::ClosedPipe => 0,
            Error::Input(_) | Error::Reported => 1,
            Error::Usage(_) => 2,
        }
    }
}
