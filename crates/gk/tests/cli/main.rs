//! Tests of the `gk` binary.

mod build;
mod header;
mod input;
mod kernels;
mod limits;
#[cfg(unix)]
mod manual;
mod messages;
mod run;
mod sandbox;
