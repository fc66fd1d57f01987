//! Tests of the `gk` binary.

mod analyze;
mod build;
#[cfg(target_os = "linux")]
mod gpu;
mod header;
mod input;
mod kernels;
mod limits;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(unix)]
mod manual;
mod messages;
mod pressure;
mod run;
mod sandbox;
