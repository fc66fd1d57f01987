//! Editor features, as plain data over byte offsets. They read the compiler's own queries, and know nothing of LSP.
//!
//! - `verdicts` carries the uniformity of SSA values and branches back to the nodes of the source. `hints`, `highlight`
//!   and `hover` show it.
//! - `symbols` says what each name refers to, which gives definitions, references and renaming.
//! - `completion` and `signature` work from tokens, since the text around the cursor is seldom whole.
//! - `kernels` compiles, for the code lenses. `structure` gives the outline and the folds.

mod completion;
mod highlight;
mod hints;
mod hover;
mod kernels;
mod signature;
mod structure;
mod symbols;
mod verdicts;

pub use completion::Completion;
use gk_db::compile::Options;
use gk_db::{Database, File, Item, TextRange, TextSize};
pub use highlight::{Class, Highlight, Modifiers};
pub use hints::Hint;
pub use hover::{Finding, Hover};
pub use kernels::Lens;
pub use signature::SignatureHelp;
pub use structure::{Fold, OutlineEntry};

/// One file, as the editor sees it.
#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    pub db: &'a Database,
    pub file: File,
    /// What the lenses and the remarks on atomics compile for.
    pub options: Options,
}

impl<'a> Analysis<'a> {
    pub fn text(self) -> &'a str {
        self.db.text(self.file)
    }

    pub fn whole(self) -> TextRange {
        TextRange::up_to(TextSize::of(self.text()))
    }

    fn items_in(self, range: TextRange) -> impl Iterator<Item = Item> {
        self.db.items_in(self.file, range).iter().map(|entry| entry.item)
    }

    /// The item around an offset, and the offset within its text. Between two, the later.
    fn item_at(self, offset: TextSize) -> Option<(Item, TextSize)> {
        let item = self.items_in(TextRange::empty(offset)).last()?;
        Some((item, offset - self.db.start(item)))
    }
}

#[cfg(test)]
mod tests;
