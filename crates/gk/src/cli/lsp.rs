//! `gk lsp`

use super::error::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "An editor starts it. docs/editors.md has the settings for VS Code, Neovim and Helix.")]
pub struct Args {
    /// Some editors always pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let gk = std::env::current_exe().map_err(|cause| Error::io("find", "gk", cause))?;
        gk_lsp::serve(gk).map_err(|error| Error::Input(error.to_string()))
    }
}
