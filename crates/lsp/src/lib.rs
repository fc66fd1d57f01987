//! The language server. It is the only crate that speaks LSP.
//!
//! - `server` is the main loop. It owns the database, applies edits and publishes diagnostics. Each request runs on a
//!   thread of its own, on a clone of the database, so that an edit or a cancellation stops it and a panic fails only it.
//! - `requests` answers each request from `gk_ide`, and `convert` puts the answers in the protocol's types.
//! - `document` applies edits and converts positions. `capabilities` is the handshake, and the settings.
//! - `commands` runs a kernel or shows its assembly, for the code lenses.

mod capabilities;
mod commands;
mod convert;
mod document;
mod requests;
mod server;

use std::error::Error;
use std::path::PathBuf;

use lsp_server::Connection;

/// Serves on standard input and output until the client says to exit. `gk` is the binary that runs kernels.
pub fn serve(gk: PathBuf) -> Result<(), Box<dyn Error + Send + Sync>> {
    let (connection, threads) = Connection::stdio();
    let was_shut_down = server::Server::start(connection, gk, requests::route)?.run();
    threads.join()?;
    if was_shut_down { Ok(()) } else { Err("the client left without asking the server to shut down".into()) }
}
