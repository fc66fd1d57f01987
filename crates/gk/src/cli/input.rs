//! A program that came from a file, and messages about it.

use std::path::Path;

use gk_syntax::Diagnostic;

use super::error::{Error, Result};
use super::files;
use super::report::{Message, Reporter};
use crate::Program;

pub struct Input {
    pub name: String,
    pub program: Program,
    pub reporter: Reporter,
}

impl Input {
    pub fn read(path: &Path, reporter: Reporter) -> Result<Input> {
        Input::new(path, files::read(path)?, reporter)
    }

    /// A `.gkir` file is SSA text, and any other is source.
    pub fn new(path: &Path, bytes: Vec<u8>, reporter: Reporter) -> Result<Input> {
        let (name, text) = (files::display_name(path), files::decode(path, bytes)?);
        if files::has_extension(path, "ll") {
            return Err(Error::Input(format!("`{name}` is LLVM IR, which only `gk analyze` reads")));
        }
        let program = if files::has_extension(path, "gkir") { Program::from_ssa(text) } else { Program::new(text) };
        Ok(Input { name, program, reporter })
    }

    /// Reports the program's errors, and fails if it has any.
    pub fn check(&self) -> Result<()> {
        self.errors(&self.program.diagnostics())
    }

    pub fn errors(&self, diagnostics: &[Diagnostic]) -> Result<()> {
        self.reporter.errors(&self.name, self.program.text(), diagnostics)
    }

    pub fn fail(&self, diagnostics: &[Diagnostic]) -> Error {
        self.errors(diagnostics).err().unwrap_or(Error::Reported)
    }

    pub fn report<'a>(&self, messages: impl IntoIterator<Item = Message<'a>>) {
        self.reporter.report(&self.name, self.program.text(), messages);
    }

    /// Freeing a database takes time, which is wasted just before the process ends.
    pub fn close(self, is_last: bool) {
        if is_last {
            std::mem::forget(self);
        }
    }
}
