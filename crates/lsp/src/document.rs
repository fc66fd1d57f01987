//! Open documents, and positions in them.

use std::sync::Arc;

use gen_lsp_types::{Location, Position, Range, TextDocumentContentChangeEvent as Change, Uri};
use gk_db::{Database, File, TextRange, TextSize};
use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub file: File,
    lines: Arc<LineIndex>,
    /// What columns count. `None` for bytes.
    encoding: Option<WideEncoding>,
}

impl Document {
    pub fn new(db: &Database, uri: Uri, version: i32, file: File, encoding: Option<WideEncoding>) -> Self {
        Document { uri, version, file, lines: Arc::new(LineIndex::new(db.text(file))), encoding }
    }

    pub fn edit(&mut self, db: &mut Database, version: i32, changes: Vec<Change>) {
        // Room for what is typed saves a second copy.
        let mut text = String::with_capacity(db.text(self.file).len() + 256);
        text.push_str(db.text(self.file));
        for change in changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    text.replace_range(std::ops::Range::<usize>::from(self.text_range(&text, part.range)), &part.text);
                }
            }
            self.lines = Arc::new(LineIndex::new(&text));
        }
        self.version = version;
        db.set_text(self.file, text);
    }

    /// A position past the end of its line stands for that end, and one past the last line for the end of the text.
    pub fn offset(&self, text: &str, Position { line, character }: Position) -> TextSize {
        let Some(span) = self.lines.line(line) else { return TextSize::of(text) };
        let content = text[span].trim_end_matches(['\n', '\r']);
        let wide = WideLineCol { line, col: character.min(content.len() as u32) };
        let column =
            self.encoding.and_then(|encoding| self.lines.to_utf8(encoding, wide)).map_or(wide.col, |it| it.col);
        span.start() + TextSize::new(content.floor_char_boundary(column as usize) as u32)
    }

    pub fn text_range(&self, text: &str, range: Range) -> TextRange {
        TextRange::empty(self.offset(text, range.start)).cover_offset(self.offset(text, range.end))
    }

    pub fn position(&self, offset: TextSize) -> Position {
        let place @ LineCol { line, col } = self.lines.line_col(offset);
        let wide = self.encoding.and_then(|encoding| self.lines.to_wide(encoding, place));
        Position { line, character: wide.map_or(col, |wide| wide.col) }
    }

    pub fn range(&self, range: TextRange) -> Range {
        Range { start: self.position(range.start()), end: self.position(range.end()) }
    }

    pub fn location(&self, range: TextRange) -> Location {
        Location { uri: self.uri.clone(), range: self.range(range) }
    }

    /// The parts of a range, one for each line.
    pub fn lines(&self, range: TextRange) -> impl Iterator<Item = TextRange> {
        self.lines.lines(range)
    }
}
