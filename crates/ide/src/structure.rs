//! The outline of a file, and what can be folded.

use gk_db::{ItemKind, TextRange, built};
use gk_hir::Body;
use gk_syntax::SyntaxKind;

use crate::Analysis;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineEntry {
    pub kind: ItemKind,
    pub name: TextRange,
    pub whole: TextRange,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub range: TextRange,
    pub is_comment: bool,
}

impl Analysis<'_> {
    pub fn outline(self) -> Vec<OutlineEntry> {
        let named = self.db.outline(self.file).iter().filter(|entry| !entry.name.is_empty());
        let entries = named.filter_map(|entry| {
            let (name, whole) = (self.db.range(entry.item, Body::HEADER), built(self.db, entry.item).source_map.item);
            let detail = self.declaration(entry.item, Body::HEADER);
            Some(OutlineEntry { kind: entry.kind?, name, whole: whole + self.db.start(entry.item), detail })
        });
        entries.filter(|entry| !entry.name.is_empty()).collect()
    }

    /// The pairs of brackets and the runs of comments that span lines, in the order of their starts.
    pub fn folds(self) -> Vec<Fold> {
        let (text, mut folds) = (self.text(), Vec::new());
        let (mut open, mut line) = (Vec::new(), 0);
        // The comments just before this point, and the lines that they start and end on.
        let mut comments: Option<(TextRange, usize, usize)> = None;
        for (kind, range) in gk_syntax::tokens(text).chain([(SyntaxKind::Eof, TextRange::default())]) {
            let (first, is_comment) = (line, kind.is_trivia() && kind != SyntaxKind::Whitespace);
            line += text[range].matches('\n').count();
            if is_comment {
                comments =
                    Some(comments.map_or((range, first, line), |(run, start, _)| (run.cover(range), start, line)));
            } else if kind != SyntaxKind::Whitespace || line > first + 1 {
                folds.extend(
                    comments.take().filter(|run| run.2 > run.1).map(|run| Fold { range: run.0, is_comment: true }),
                );
            }
            match kind {
                SyntaxKind::LBrace | SyntaxKind::LBracket | SyntaxKind::LParen => open.push((range, line)),
                SyntaxKind::RBrace | SyntaxKind::RBracket | SyntaxKind::RParen => {
                    let opening = open.pop().filter(|opening| opening.1 < line);
                    folds.extend(opening.map(|opening| Fold { range: range.cover(opening.0), is_comment: false }));
                }
                _ => {}
            }
        }
        folds.sort_by_key(|fold| fold.range.start());
        folds
    }
}
