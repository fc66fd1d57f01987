//! Reads the tokens of the text form. Spaces and `//` comments are skipped; line ends count.

use std::borrow::Cow;
use std::ops::Range;

use super::ParseError;
use super::spelling::{is_name_character, unescape};

pub(super) type Result<T> = std::result::Result<T, ParseError>;

#[derive(Clone)]
pub(super) struct Cursor<'t> {
    text: &'t str,
    /// Where the next token starts.
    pub offset: usize,
    /// Where the last token ended.
    end: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut cursor = Cursor { text, offset: 0, end: 0 };
        cursor.advance(if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
        cursor.skip_lines();
        cursor
    }

    fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, len: usize) -> &'t str {
        let (token, rest) = self.rest().split_at(len);
        self.end = self.offset + len;
        let mut rest = rest.trim_start_matches([' ', '\t', '\r']);
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n');
        }
        self.offset = self.text.len() - rest.len();
        token
    }

    /// From `start` to the end of the last token.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end
    }

    pub fn at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn at(&self, c: char) -> bool {
        self.rest().starts_with(c)
    }

    pub fn at_line_end(&self) -> bool {
        self.at_end() || self.at('\n') || self.at('}')
    }

    pub fn eat(&mut self, c: char) -> bool {
        self.at(c) && !self.advance(1).is_empty()
    }

    pub fn expect(&mut self, c: char) -> Result<()> {
        if self.eat(c) { Ok(()) } else { Err(self.expected(&format!("`{c}`"))) }
    }

    pub fn skip_lines(&mut self) {
        while self.eat('\n') {}
    }

    pub fn end_line(&mut self) -> Result<()> {
        if !self.at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.skip_lines();
        Ok(())
    }

    /// The keyword, mnemonic or literal that comes next, or nothing.
    pub fn peek_word(&self) -> &'t str {
        let rest = self.rest();
        &rest[..rest.find(|c| !is_name_character(c) && !matches!(c, '-' | '+')).unwrap_or(rest.len())]
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && !self.advance(word.len()).is_empty()
    }

    /// The next word, as `read` understands it.
    pub fn word<T>(&mut self, what: &str, read: impl FnOnce(&'t str) -> Option<T>) -> Result<T> {
        let word = self.peek_word();
        let item = Some(word).filter(|word| !word.is_empty()).and_then(read).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(item)
    }

    pub fn name(&mut self) -> Result<Cow<'t, str>> {
        let Some(rest) = self.rest().strip_prefix('"') else { return self.word("a name", |word| Some(word.into())) };
        let quoted = rest.split_once('"').map(|(quoted, _)| quoted).filter(|quoted| !quoted.contains('\n'));
        let quoted = quoted.ok_or_else(|| self.expected("a name whose quotes close on its line"))?;
        let name = unescape(quoted).ok_or_else(|| self.expected("a name with escapes like `\\u{22}`"))?;
        self.advance(quoted.len() + 2);
        Ok(name.into())
    }

    pub fn expected(&self, what: &str) -> ParseError {
        let len = self.peek_word().len().max(self.rest().chars().next().map_or(0, char::len_utf8));
        let found = match &self.rest()[..len] {
            "" => "the end of the file".to_owned(),
            "\n" => "the end of the line".to_owned(),
            token => format!("`{}`", token.escape_debug()),
        };
        ParseError { message: format!("expected {what}, found {found}"), range: self.offset..self.offset + len }
    }
}
