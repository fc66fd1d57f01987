//! Tokens, and a cursor that looks one token ahead.

use std::borrow::Cow;
use std::ops::Range;

use gk_ssa::ParseError;
use logos::{Lexer, Logos};

pub(crate) type Result<T = ()> = std::result::Result<T, ParseError>;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
#[logos(subpattern name = r#"([-a-zA-Z$._0-9]+|"[^"]*")"#)]
pub(crate) enum Token {
    #[regex(r"%(?&name)")]
    Local,
    #[regex(r"@(?&name)")]
    Global,
    /// A comdat, or an entry of the summary.
    #[regex(r"[$^](?&name)")]
    OtherName,
    /// A block's label, or a field of a metadata node.
    #[regex(r"(?&name):")]
    Label,
    /// A keyword or a number.
    #[regex(r"[-+a-zA-Z._0-9]+")]
    Word,
    #[regex(r#"[c!]?"[^"]*""#)]
    String,
    #[regex(r"![-a-zA-Z$._0-9\\]*")]
    Metadata,
    #[regex(r"#[0-9]+")]
    AttributeGroup,
    #[regex(r"#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(r"[(\[{<]|!\{")]
    Open,
    #[regex(r"[)\]}>]")]
    Close,
    #[regex(r"[,=*|:]")]
    Punctuation,
    #[token("\n")]
    Newline,
    #[token("/*", block_comment)]
    Comment,
    Invalid,
    End,
}

fn block_comment(lexer: &mut Lexer<'_, Token>) -> bool {
    let len = lexer.remainder().find("*/").map(|end| end + 2);
    lexer.bump(len.unwrap_or(lexer.remainder().len()));
    len.is_some()
}

#[derive(Clone)]
pub(crate) struct Cursor<'t> {
    lexer: Lexer<'t, Token>,
    pub token: Token,
    text: &'t str,
    /// Whether the token is the first of its line, and no comma ends the line before.
    pub starts_line: bool,
    /// Where the token before ended.
    end: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, offset: usize) -> Self {
        let mut cursor =
            Cursor { lexer: Token::lexer(text), token: Token::End, text: "", starts_line: true, end: offset };
        cursor.lexer.bump(offset);
        cursor.bump();
        cursor
    }

    #[inline]
    pub fn text(&self) -> &'t str {
        self.text
    }

    pub fn start(&self) -> usize {
        self.lexer.span().start
    }

    /// From `start` to the end of the token before this one.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end
    }

    pub fn text_since(&self, start: usize) -> &'t str {
        &self.lexer.source()[self.since(start)]
    }

    /// Moves on, and gives the text of the token that it leaves.
    pub fn bump(&mut self) -> &'t str {
        let text = self.text();
        (self.end, self.starts_line) = (self.lexer.span().end, false);
        self.token = loop {
            match self.lexer.next() {
                Some(Ok(Token::Newline)) => self.starts_line = text != ",",
                Some(Ok(Token::Comment)) => {}
                Some(token) => break token.unwrap_or(Token::Invalid),
                None => break Token::End,
            }
        };
        self.text = self.lexer.slice();
        text
    }

    #[inline]
    pub fn at(&self, text: &str) -> bool {
        self.text() == text
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        self.at(text) && !self.bump().is_empty()
    }

    #[inline]
    pub fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn take(&mut self, token: Token, what: &str) -> Result<&'t str> {
        if self.token == token { Ok(self.bump()) } else { Err(self.expected(what)) }
    }

    pub fn at_line_end(&self) -> bool {
        self.starts_line || self.token == Token::End
    }

    /// Skips one token, or all up to the bracket that closes this one.
    #[inline]
    pub fn skip(&mut self) -> Result {
        match self.token {
            Token::Open | Token::Close | Token::Invalid | Token::End => self.skip_visiting(|_| {})?,
            _ => _ = self.bump(),
        }
        Ok(())
    }

    /// As [`skip`](Self::skip). `visit` sees the cursor at each token.
    pub fn skip_visiting(&mut self, mut visit: impl FnMut(&Self)) -> Result {
        let (first, mut depth) = (self.lexer.span(), 0usize);
        loop {
            match self.token {
                Token::Open => depth += 1,
                Token::Close if depth > 0 => depth -= 1,
                Token::End if depth > 0 => return Err(error(first, "this bracket is never closed")),
                Token::Close | Token::End | Token::Invalid => return Err(self.unexpected()),
                _ => {}
            }
            visit(self);
            self.bump();
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Skips this token and the rest of its line, which brackets may prolong.
    pub fn skip_line(&mut self) -> Result {
        self.skip()?;
        while !self.at_line_end() {
            self.skip()?;
        }
        Ok(())
    }

    #[cold]
    pub fn expected(&self, what: &str) -> ParseError {
        error(self.range(), format!("expected {what}, found {}", self.description()))
    }

    #[cold]
    fn unexpected(&self) -> ParseError {
        error(self.range(), format!("did not expect {} here", self.description()))
    }

    /// Of the token, or its start if it is long.
    fn range(&self) -> Range<usize> {
        let (source, span) = (self.lexer.source(), self.lexer.span());
        span.start..source.ceil_char_boundary(span.end.min(span.start + 40))
    }

    fn description(&self) -> String {
        match self.token {
            Token::End => "the end of the file".to_owned(),
            _ => format!("`{}`", self.lexer.source()[self.range()].replace(char::is_control, " ")),
        }
    }
}

#[cold]
pub(crate) fn error(range: Range<usize>, message: impl Into<String>) -> ParseError {
    ParseError { message: message.into(), range }
}

/// What stands between the quotes of a name or a string, or the name itself if it has none.
pub(crate) fn unquote(text: &str) -> &str {
    text.strip_suffix('"').and_then(|rest| rest.split_once('"')).map_or(text, |(_, inside)| inside)
}

/// Replaces each `\\` and `\4F` with its byte.
pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    let Some((first, mut rest)) = text.split_once('\\') else { return text.into() };
    let mut bytes = first.as_bytes().to_vec();
    loop {
        let (byte, after) = match rest.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => (byte, &rest[2..]),
            None => (b'\\', rest.strip_prefix('\\').unwrap_or(rest)),
        };
        let next = after.split_once('\\');
        bytes.push(byte);
        bytes.extend(next.map_or(after, |(plain, _)| plain).bytes());
        match next {
            Some((_, after)) => rest = after,
            None => return String::from_utf8_lossy_owned(bytes).into(),
        }
    }
}
