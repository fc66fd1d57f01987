//! Checks and lowers a file's kernels for a caller that will never ask again.
//!
//! The queries keep every stage of every kernel, and touching that much fresh memory takes a sixth of a build's time. Here
//! each kernel goes through the functions behind them, and nothing is kept. Errors are left for the queries to report.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use gk_divergence::analyze;
use gk_lower::Lowered;
use gk_ssa::Function;

use crate::queries::{build_item, check_item, lower_item};
use crate::{Database, File, Item, MAX_FILE_CODE_SIZE, lowered};

/// Past this much code the whole file is checked before any more is handed out, so that one that is too large is refused
/// quickly.
const MOST_UNCHECKED_SIZE: u64 = MAX_FILE_CODE_SIZE / 16;

/// Several threads may share one, each with its own clone of the database.
pub struct SinglePass {
    file: File,
    size: AtomicU64,
    /// Whether the whole file is free of errors, once that is known.
    is_clean: OnceLock<bool>,
}

impl SinglePass {
    /// `None` if the file has an error outside its kernels.
    pub fn new(db: &Database, file: File) -> Option<Self> {
        db.is_clean_around_kernels(file).then(|| SinglePass {
            file,
            size: AtomicU64::new(0),
            is_clean: OnceLock::new(),
        })
    }

    /// The kernels' SSA, before any optimization. The file has an error exactly if this is `None` for some batch.
    pub fn lower(&self, db: &Database, batch: &[Item]) -> Option<Vec<Function>> {
        if self.is_clean.get().is_none()
            && let Some(functions) = self.lower_unchecked(db, batch)
        {
            return Some(functions);
        }
        let is_clean = self.is_clean.get_or_init(|| db.diagnostics(self.file).is_empty());
        is_clean.then(|| batch.iter().map(|&kernel| lowered(db, kernel).function.clone()).collect())
    }

    /// `None` at the first error, or once there is too much code.
    fn lower_unchecked(&self, db: &Database, batch: &[Item]) -> Option<Vec<Function>> {
        let build = |&kernel| Some(build_item(db, kernel)).filter(|built| built.errors.is_empty());
        let check = |(&kernel, built)| Some(check_item(db, kernel, &built)).filter(|typed| typed.errors.is_empty());
        let lower = |(&kernel, typed)| {
            let Lowered { function, size, errors, has_demands, .. } = lower_item(db, kernel, &typed);
            let violations = || analyze(&function, self.file.wave_size(db)).violations(&function);
            let fits = self.size.fetch_add(size, Ordering::Relaxed) + size <= MOST_UNCHECKED_SIZE;
            (fits && errors.is_empty() && (!has_demands || violations().is_empty())).then_some(function)
        };
        let built: Vec<_> = batch.iter().map(build).collect::<Option<_>>()?;
        let typed: Vec<_> = batch.iter().zip(built).map(check).collect::<Option<_>>()?;
        batch.iter().zip(typed).map(lower).collect()
    }
}
