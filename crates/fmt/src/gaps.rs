//! What lies between two tokens: the gap that the grammar wants, and the comments that the author wrote.

use gk_syntax::SyntaxKind;

use crate::layout::{Document, Group, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    None,
    Space,
    /// Nothing, or a new line if the group is broken.
    Break,
    /// A space, or a new line if the group is broken.
    SpaceOrBreak,
    /// A space, or a new line if what follows does not fit.
    Fill,
    Line,
    /// A new line, after a blank one if the author left any.
    Paragraph,
}

#[derive(Clone, Copy)]
struct Comment<'t> {
    piece: Piece<'t>,
    /// Between it and whatever is before it.
    newlines: usize,
}

/// The comments before a token.
#[derive(Default)]
pub(crate) struct Trivia<'t> {
    comments: Vec<Comment<'t>>,
    /// After the last comment.
    newlines: usize,
}

impl<'t> Trivia<'t> {
    pub(crate) fn push(&mut self, kind: SyntaxKind, text: &'t str) {
        let piece = match kind {
            SyntaxKind::LineComment => Piece::LineComment(text.trim_end()),
            SyntaxKind::BlockComment => Piece::Text(text),
            _ => return self.newlines += text.matches('\n').count().max(text.matches('\r').count()),
        };
        self.comments.push(Comment { piece, newlines: std::mem::take(&mut self.newlines) });
    }

    /// Joins the trivia from both sides of a comma that is moved or dropped.
    pub(crate) fn prepend(&mut self, mut earlier: Trivia<'t>) {
        if earlier.has_comments() {
            let newlines = self.comments.first_mut().map_or(&mut self.newlines, |first| &mut first.newlines);
            *newlines = earlier.newlines.min(1).max(*newlines);
            earlier.comments.append(&mut self.comments);
            self.comments = earlier.comments;
        }
    }

    pub(crate) fn has_comments(&self) -> bool {
        !self.comments.is_empty()
    }

    pub(crate) fn spans_lines(&self) -> bool {
        self.ends_a_line() || self.comments.first().is_some_and(|first| first.newlines > 0)
    }

    /// Whether a comment is the last thing on its line.
    pub(crate) fn ends_a_line(&self) -> bool {
        self.has_comments() && (self.newlines > 0 || self.comments[1..].iter().any(|comment| comment.newlines > 0))
    }

    /// Writes the gap before a token that begins something, which block comments on its line belong to.
    pub(crate) fn write_before(&self, gap: Gap, out: &mut Document<'t>) {
        let line_start = self.comments.iter().rposition(|comment| comment.newlines > 0).unwrap_or(0);
        let (earlier, attached) =
            self.comments.split_at(if self.newlines > 0 { self.comments.len() } else { line_start });
        let newlines = attached.first().map_or(self.newlines, |first| first.newlines);
        write_comments(earlier, gap == Gap::Paragraph, out);
        // A blank line between a comment and the code is kept even where one before the comment is not.
        match gap {
            Gap::Paragraph if newlines > 1 => out.extend([Piece::BlankLine]),
            _ if !earlier.is_empty() => out.extend([if newlines > 1 { Piece::BlankLine } else { Piece::Newline }]),
            _ => write_gap(gap, out),
        }
        out.extend(attached.iter().flat_map(|comment| [comment.piece, Piece::Space]));
    }

    /// Writes the gap before a token that ends something, so that the comments belong to what is before them.
    pub(crate) fn write_after(&self, gap: Gap, out: &mut Document<'t>) {
        write_comments(&self.comments, gap == Gap::Paragraph, out);
        write_gap(if self.spans_lines() { Gap::Line } else { gap }, out);
    }
}

fn write_comments<'t>(comments: &[Comment<'t>], keeps_first_blank_line: bool, out: &mut Document<'t>) {
    for (index, comment) in comments.iter().enumerate() {
        let gap = match comment.newlines {
            0 => Piece::Space,
            2.. if index > 0 || keeps_first_blank_line => Piece::BlankLine,
            _ => Piece::Newline,
        };
        out.extend([gap, comment.piece]);
    }
}

fn write_gap(gap: Gap, out: &mut Document<'_>) {
    match gap {
        Gap::None => {}
        Gap::Space => out.extend([Piece::Space]),
        Gap::Break => out.extend([Piece::Break]),
        Gap::SpaceOrBreak => out.extend([Piece::Space, Piece::Break]),
        Gap::Fill => out.extend([Piece::Open(Group::Plain), Piece::Space, Piece::Break, Piece::Close]),
        Gap::Line | Gap::Paragraph => out.extend([Piece::Newline]),
    }
}
