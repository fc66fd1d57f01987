//! The queries on one item.

use gk_divergence::{Divergence, TemporalDivergence, Uniformity, UseDivergence};
use gk_hir::{Built, Typed};
use gk_lower::Lowered;
use salsa::Database;

use crate::Item;
use crate::scope::{self, FileScope};

/// Parses an item. The tree itself is not kept: it is large, and quick to make again.
#[salsa::tracked]
pub fn built(db: &dyn Database, item: Item) -> Built {
    build_item(db, item)
}

pub(crate) fn build_item(db: &dyn Database, item: Item) -> Built {
    gk_hir::build(&gk_syntax::parse_chunk(item.text(db)))
}

#[salsa::tracked]
pub fn typed(db: &dyn Database, item: Item) -> Typed {
    check_item(db, item, built(db, item))
}

pub(crate) fn check_item(db: &dyn Database, item: Item, built: &Built) -> Typed {
    gk_hir::check(&built.body, &FileScope::new(db, item.file(db), None))
}

/// A kernel in SSA form, before any optimization.
#[salsa::tracked]
pub fn lowered(db: &dyn Database, kernel: Item) -> Lowered {
    lower_item(db, kernel, typed(db, kernel))
}

pub(crate) fn lower_item(db: &dyn Database, kernel: Item, types: &Typed) -> Lowered {
    let function = |name: &str| scope::definition(db, kernel.file(db), name).map(|item| typed(db, item));
    gk_lower::lower(types, &function)
}

/// The level of each value and branch of a kernel, where it is defined.
#[salsa::tracked]
pub fn divergence(db: &dyn Database, kernel: Item) -> Divergence {
    Divergence::new(&lowered(db, kernel).function, kernel.file(db).wave_size(db))
}

/// Which values that are uniform in a loop are divergent after it.
#[salsa::tracked]
pub fn temporal_divergence(db: &dyn Database, kernel: Item) -> TemporalDivergence {
    TemporalDivergence::new(divergence(db, kernel))
}

/// The level of each operand, where it is used.
#[salsa::tracked]
pub fn use_divergence(db: &dyn Database, kernel: Item) -> UseDivergence {
    UseDivergence::new(&lowered(db, kernel).function, divergence(db, kernel), temporal_divergence(db, kernel))
}

/// The verdicts together, as chains of causes need them.
pub fn uniformity(db: &dyn Database, kernel: Item) -> Uniformity {
    Uniformity { divergence: divergence(db, kernel).clone(), temporal: temporal_divergence(db, kernel).clone() }
}
