//! The salsa database, which the compiler and the editor share.
//!
//! - `files` holds the inputs. An edit rescans only the text around it, and sets only the [`Item`]s that changed.
//! - `queries` has those for each item, in order: [`built`] (parse), [`typed`], [`lowered`], then [`divergence`],
//!   [`temporal_divergence`] and [`use_divergence`]. From `typed` on, results hold no text offsets, so an edit to a
//!   comment stops there.
//! - `scope` has those that look across items: names, constants in the order of their dependencies, and recursion.
//! - `diagnostics` gathers the errors of every stage and puts them on the text; `causes` words the chains of causes.
//! - [`compile`] optimizes a kernel and makes its code, for a `target` of either vendor.
//! - [`SinglePass`] takes kernels through the same stages and keeps nothing, for a file that is compiled only once.
//!
//! To work on several threads, give each a clone of the [`Database`].

mod causes;
pub mod compile;
mod diagnostics;
mod files;
mod queries;
mod scope;
mod single_pass;
mod target;

pub use diagnostics::{MAX_DIAGNOSTICS, MAX_FILE_CODE_SIZE};
pub use files::{File, Item, MAX_ITEMS, Outline};
pub use gk_lower::Lowered;
pub use gk_syntax::{Code, Diagnostic, ItemKind, Label, TextRange, TextSize};
pub use queries::{built, divergence, lowered, temporal_divergence, typed, uniformity, use_divergence};
pub use salsa::{CancellationToken, Cancelled};
pub use scope::{constant, definition};
pub use single_pass::SinglePass;

#[salsa::db]
#[derive(Clone, Default)]
pub struct Database {
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

impl Database {
    /// A database that calls `observe` with the name of each query that it runs.
    pub fn observed(observe: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let on_event = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                observe(format!("{database_key:?}").split('(').next().unwrap_or_default());
            }
        };
        Database { storage: salsa::Storage::new(Some(Box::new(on_event))) }
    }

    /// A token that stops the work on this clone of the database, which then unwinds with [`Cancelled`].
    pub fn cancellation_token(&self) -> CancellationToken {
        salsa::Database::cancellation_token(self)
    }
}

/// The kernels of a source text, as they are before any optimization.
pub fn try_lower_source(text: &str) -> Result<Vec<gk_ssa::Function>, Vec<Diagnostic>> {
    let mut db = Database::default();
    let file = db.add_file(text);
    match db.diagnostics(file) {
        errors if errors.is_empty() => {
            Ok(db.kernels(file).iter().map(|&it| lowered(&db, it).function.clone()).collect())
        }
        errors => Err(errors),
    }
}

/// As [`try_lower_source`], for tests: panics if the text has an error.
#[track_caller]
pub fn lower_source(text: &str) -> Vec<gk_ssa::Function> {
    try_lower_source(text).unwrap_or_else(|errors| {
        let line = text[..errors[0].at.start().into()].lines().count();
        panic!("line {line}: {:?} at `{}`, in\n{text}", errors[0], &text[errors[0].at])
    })
}
