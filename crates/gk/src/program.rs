//! A source file and all that has been worked out about it.

use std::fmt;
use std::sync::Arc;

use gk_db::compile::{self, Observer};
use gk_db::{Database, File, Item};
use gk_ssa::{Function, Origin};
use gk_syntax::{Code, Diagnostic, TextRange, TextSize};

use crate::{Kernel, Module, Options, Target};

/// A source file. It remembers what it has compiled, so after an edit only the kernels that changed are done again.
///
/// ```
/// use gk::{Options, Program};
///
/// let mut program = Program::new("kernel fill(out: &mut [u32]) { out[global_id.x] = 1.5; }");
/// assert_eq!(program.diagnostics()[0].code, gk::Code::TypeMismatch);
///
/// program.set_text("kernel fill(out: &mut [f32]) { out[global_id.x] = 1.5; }");
/// let module = program.compile(&Options::default())?;
/// assert_eq!(module.kernels[0].name, "fill");
/// # Ok::<(), gk::Errors>(())
/// ```
pub struct Program {
    pub(crate) db: Database,
    /// Empty, if the text is SSA.
    pub(crate) file: File,
    ssa: Option<Arc<SsaFile>>,
}

/// SSA text, which is read whole and has no queries.
struct SsaFile {
    text: String,
    /// Each with the place of each of its origins.
    functions: Vec<(Function, Vec<TextRange>)>,
    error: Option<Diagnostic>,
}

#[derive(Clone, Copy)]
pub(crate) enum KernelId {
    Item(Item),
    Ssa(usize),
}

impl KernelId {
    pub(crate) fn item(self) -> Option<Item> {
        if let KernelId::Item(item) = self { Some(item) } else { None }
    }
}

/// Why a program cannot be compiled or run. It displays as a line for each error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Errors {
    /// Never empty.
    pub diagnostics: Vec<Diagnostic>,
    lines: Vec<usize>,
}

impl Program {
    /// Takes the text of a `.gk` file. No work is done until something is asked.
    pub fn new(text: impl Into<String>) -> Program {
        let mut db = Database::default();
        Program { file: db.add_file(text), db, ssa: None }
    }

    /// Takes the text of a `.gkir` file.
    pub fn from_ssa(text: impl Into<String>) -> Program {
        Program { ssa: Some(Arc::new(SsaFile::parse(text.into()))), ..Program::new("") }
    }

    /// The text that the ranges of diagnostics count bytes of.
    pub fn text(&self) -> &str {
        self.ssa.as_ref().map_or_else(|| self.db.text(self.file), |ssa| &ssa.text)
    }

    /// Replaces the whole text. What changed is found by comparing.
    pub fn set_text(&mut self, text: impl Into<String>) {
        match &mut self.ssa {
            Some(ssa) => *ssa = Arc::new(SsaFile::parse(text.into())),
            None => self.db.set_text(self.file, text),
        }
    }

    /// Uniformity is judged for the wave size of the target that was last set or compiled for, at first the default.
    pub fn set_target(&mut self, target: Target) {
        self.db.set_wave_size(self.file, target.wave_size());
    }

    /// Every error, in the order of the text, but for those of a kernel that is too large for a target.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        match &self.ssa {
            Some(ssa) => ssa.error.iter().cloned().collect(),
            None => self.db.diagnostics(self.file),
        }
    }

    /// Compiles every kernel, on this thread.
    pub fn compile(&mut self, options: &Options) -> Result<Module, Errors> {
        self.check(options.target)?;
        let kernels = all_or_errors(self.kernel_ids().into_iter().map(|id| self.compile_kernel(id, options)));
        self.link(kernels, options)
    }

    pub(crate) fn link(
        &self,
        kernels: Result<Vec<Kernel>, Vec<Diagnostic>>,
        options: &Options,
    ) -> Result<Module, Errors> {
        kernels.map(|kernels| Module::link(options.target, kernels)).map_err(|errors| self.errors(errors))
    }

    fn check(&mut self, target: Target) -> Result<(), Errors> {
        self.set_target(target);
        let diagnostics = self.diagnostics();
        if diagnostics.is_empty() { Ok(()) } else { Err(self.errors(diagnostics)) }
    }

    /// Finds a kernel in a program that has no errors.
    pub(crate) fn checked_kernel(&mut self, name: &str, target: Target) -> Result<KernelId, Errors> {
        self.check(target)?;
        let ids = self.kernel_ids();
        ids.iter().copied().find(|&id| self.function(id).name == name).ok_or_else(|| {
            let message = unknown_name("kernel", name, ids.iter().map(|&id| self.function(id).name.as_str()));
            self.errors(vec![Diagnostic::new(Code::UnknownName, TextRange::default(), message)])
        })
    }

    pub(crate) fn errors(&self, diagnostics: Vec<Diagnostic>) -> Errors {
        let newlines: Vec<_> = self.text().match_indices('\n').map(|(offset, _)| offset).collect();
        let line = |error: &Diagnostic| 1 + newlines.partition_point(|&offset| offset < error.at.start().into());
        Errors { lines: diagnostics.iter().map(line).collect(), diagnostics }
    }

    pub(crate) fn kernel_ids(&self) -> Vec<KernelId> {
        match &self.ssa {
            Some(ssa) => (0..ssa.functions.len()).map(KernelId::Ssa).collect(),
            None => self.db.kernels(self.file).into_iter().map(KernelId::Item).collect(),
        }
    }

    pub(crate) fn is_ssa(&self) -> bool {
        self.ssa.is_some()
    }

    fn ssa_function(&self, index: usize) -> &(Function, Vec<TextRange>) {
        &self.ssa.as_ref().expect("the id is from this program").functions[index]
    }

    /// Before any optimization.
    pub(crate) fn function(&self, id: KernelId) -> &Function {
        match id {
            KernelId::Item(item) => &gk_db::lowered(&self.db, item).function,
            KernelId::Ssa(index) => &self.ssa_function(index).0,
        }
    }

    pub(crate) fn locate(&self, id: KernelId, origin: Origin) -> TextRange {
        match id {
            KernelId::Item(item) => self.db.locate(item, origin),
            KernelId::Ssa(index) => {
                let places = &self.ssa_function(index).1;
                places.get(origin.0 as usize).or(places.first()).copied().unwrap_or_default()
            }
        }
    }

    pub(crate) fn locate_all(&self, id: KernelId, diagnostic: &Diagnostic<Origin>) -> Diagnostic {
        diagnostic.locate(|&origin| self.locate(id, origin))
    }

    /// The program must have no errors.
    pub(crate) fn compile_kernel(&self, id: KernelId, options: &Options) -> Result<Kernel, Diagnostic> {
        let KernelId::Item(item) = id else { return self.compile_observed(id, options, &mut |_, _| {}) };
        let compiled = compile::compiled(&self.db, item, *options).as_ref().map_err(|error| self.locate_all(id, error));
        Ok(Kernel::new(self.function(id), compiled?.clone()))
    }

    /// Compiles afresh, since a query's remembered result would show the observer nothing.
    pub(crate) fn compile_observed(
        &self,
        id: KernelId,
        options: &Options,
        observe: Observer<'_>,
    ) -> Result<Kernel, Diagnostic> {
        let mut function = self.function(id).clone();
        let compiled =
            compile::compile(&mut function, *options, observe).map_err(|error| self.locate_all(id, &error))?;
        Ok(Kernel::new(&function, Arc::new(compiled)))
    }
}

#[cfg(feature = "cli")]
impl Program {
    /// A handle for another thread. No handle can change the program while another exists.
    pub(crate) fn fork(&self) -> Program {
        Program { db: self.db.clone(), file: self.file, ssa: self.ssa.clone() }
    }

    pub(crate) fn run_line(&self, id: KernelId) -> Option<&str> {
        self.db.run_line(id.item()?)
    }
}

impl SsaFile {
    fn parse(text: String) -> SsaFile {
        match gk_syntax::check_size(&text).and_then(|()| SsaFile::functions(&text)) {
            Ok(functions) => SsaFile { text, functions, error: None },
            Err(error) => SsaFile { text, functions: Vec::new(), error: Some(*error) },
        }
    }

    fn functions(text: &str) -> Result<Vec<(Function, Vec<TextRange>)>, Box<Diagnostic>> {
        let range =
            |at: &std::ops::Range<usize>| TextRange::new(TextSize::new(at.start as u32), TextSize::new(at.end as u32));
        let parsed =
            gk_ssa::parse(text).map_err(|error| Diagnostic::new(Code::Syntax, range(&error.range), error.message))?;
        let mut names = std::collections::HashSet::new();
        let locate = |parsed: gk_ssa::Parsed<'_>| {
            let places: Vec<_> = parsed.labels.iter().map(|label| range(&label.range)).collect();
            if names.insert(parsed.function.name.clone()) {
                return Ok((parsed.function, places));
            }
            let message = format!("two kernels are called `{}`", parsed.function.name);
            Err(Box::new(Diagnostic::new(Code::DuplicateName, places.first().copied().unwrap_or_default(), message)))
        };
        parsed.into_iter().map(locate).collect()
    }
}

pub(crate) fn all_or_errors<T, E>(results: impl Iterator<Item = Result<T, E>>) -> Result<Vec<T>, Vec<E>> {
    let mut errors = Vec::new();
    let values = results.filter_map(|result| result.map_err(|error| errors.push(error)).ok()).collect();
    if errors.is_empty() { Ok(values) } else { Err(errors) }
}

/// Says that there is no such name, and what may have been meant.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 50;
    let known: Vec<_> = known.into_iter().collect();
    match gk_syntax::closest(name, known.iter().copied()) {
        Some(meant) => format!("there is no {what} `{name}`; did you mean `{meant}`?"),
        None if known.is_empty() || known.len() > MOST_LISTED => format!("there is no {what} `{name}`"),
        None => format!("there is no {what} `{name}`, only `{}`", known.join("`, `")),
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (error, line)) in self.diagnostics.iter().zip(&self.lines).enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            write!(f, "{separator}line {line}: error[{}]: {}", error.code, error.message)?;
            error.help.iter().try_for_each(|help| write!(f, " ({help})"))?;
        }
        Ok(())
    }
}

impl std::error::Error for Errors {}
