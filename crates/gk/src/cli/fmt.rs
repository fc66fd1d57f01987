//! `gk fmt`

use std::path::{Path, PathBuf};

use super::error::{Error, Result};
use super::files;
use super::report::Reporter;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gk fmt *.gk            Format in place
  gk fmt --check *.gk    Name each file that is not formatted, and change none
  gk fmt - < kernel.gk   Format standard input to standard output")]
pub struct Args {
    /// Source files, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not formatted
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(self, reporter: Reporter) -> Result<()> {
        reporter.each(self.files.iter().map(|path| self.format(path, reporter)))
    }

    fn format(&self, path: &Path, reporter: Reporter) -> Result<()> {
        let (name, text) = (files::display_name(path), files::decode_exactly(path, files::read(path)?)?);
        let formatted = match gk_fmt::format(&text) {
            Ok(formatted) => formatted,
            Err(diagnostics) => return reporter.errors(&name, &text, &diagnostics),
        };
        if self.check && formatted != text {
            let same = text.split('\n').zip(formatted.split('\n')).take_while(|(old, new)| old == new).count();
            return Err(Error::Input(format!("`{name}` is not formatted, from line {} on", same + 1)));
        }
        if !self.check && (formatted != text || files::is_standard_stream(path)) {
            files::write(path, formatted.as_bytes(), files::Contents::Irreplaceable)?;
        }
        Ok(())
    }
}
