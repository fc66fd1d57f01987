//! Compiles a whole program that nothing more will be asked of, which is quicker than going through the queries.

use std::sync::Arc;

use gk_db::SinglePass;
use gk_db::compile::compile_batch;
use gk_syntax::Diagnostic;

use crate::program::{KernelId, all_or_errors};
use crate::{Kernel, Options, Program};

/// More gain nothing.
const LONGEST_BATCH: usize = 32;
/// So that threads have enough to share.
const FEWEST_BATCHES: usize = 16;

/// The result of each of a batch's kernels, or `None` if the program has an error that stops it before the optimizer.
pub(crate) type Results = Option<Vec<Result<Kernel, Diagnostic>>>;
pub(crate) type Work<'a> = &'a (dyn Fn(&Program, &[KernelId]) -> Results + Sync);

impl Program {
    /// Gives every kernel, or every error. `map` does the work on each batch, on any threads.
    pub(crate) fn compile_once(
        &self,
        options: &Options,
        map: impl FnOnce(&[&[KernelId]], Work<'_>) -> Vec<Results>,
    ) -> Result<Vec<Kernel>, Vec<Diagnostic>> {
        let pass = SinglePass::new(&self.db, self.file).filter(|_| !self.is_ssa() || self.diagnostics().is_empty());
        let (pass, ids) = (pass.ok_or_else(|| self.diagnostics())?, self.kernel_ids());
        let batches: Vec<_> = ids.chunks((ids.len() / FEWEST_BATCHES).clamp(1, LONGEST_BATCH)).collect();
        let results = map(&batches, &|program, batch| program.compile_batch(&pass, batch, options));
        let results = results.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| self.diagnostics())?;
        all_or_errors(results.into_iter().flatten())
    }

    fn compile_batch(&self, pass: &SinglePass, batch: &[KernelId], options: &Options) -> Results {
        let items: Option<Vec<_>> = batch.iter().map(|id| id.item()).collect();
        let mut functions = match items {
            Some(items) => pass.lower(&self.db, &items)?,
            None => batch.iter().map(|&id| self.function(id).clone()).collect(),
        };
        let compiled = compile_batch(&mut functions, *options, &mut |_, _| {});
        let results = batch.iter().zip(functions).zip(compiled).map(|((&id, function), compiled)| match compiled {
            Ok(compiled) => Ok(Kernel::new(&function, Arc::new(compiled))),
            Err(error) => Err(self.locate_all(id, &error)),
        });
        Some(results.collect())
    }
}
