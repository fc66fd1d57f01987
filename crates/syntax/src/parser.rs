//! The parser's machinery: the token stream, the tree under construction, errors, and the nesting limit.
//!
//! Comments and white space belong to the outermost node that they can, so no node but the root starts with them.

mod expressions;
mod habits;
mod statements;

use std::cell::RefCell;

use rowan::{GreenNode, GreenToken, Language, NodeOrToken, TextRange, TextSize};

use crate::SyntaxKind::{self, *};
use crate::{Code, Diagnostic, Gk, MAX_DIAGNOSTICS_PER_ITEM, Parse, lexer};

/// How deep expressions, blocks and types may nest. It bounds the recursion of every walk over a tree.
pub const MAX_NESTING: u32 = 256;

const TOKEN_CACHE_SIZE: usize = 512;

/// What one parse leaves for the next, to save allocations.
#[derive(Default)]
struct Buffers {
    tokens: Vec<(SyntaxKind, TextRange)>,
    /// The finished children of all the nodes that are still open.
    children: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// Recent tokens, by a hash of their text.
    cache: Vec<Option<GreenToken>>,
}

thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());

pub(crate) fn parse(text: &str, chunks: impl Iterator<Item = TextRange>) -> Parse {
    let mut buffers = BUFFERS.take();
    buffers.cache.resize(TOKEN_CACHE_SIZE, None);
    let mut errors = Vec::new();
    for chunk in chunks {
        let mut parser = Parser::new(&text[chunk], &mut buffers);
        statements::chunk(&mut parser);
        errors.extend(parser.end().iter().map(|error| error.locate(|&range| range + chunk.start())));
    }
    let green = GreenNode::new(Gk::kind_to_raw(SourceFile), buffers.children.drain(..));
    BUFFERS.set(buffers);
    Parse { green, errors }
}

/// Where a node starts. It may be finished more than once, to wrap what was built in a further node.
#[derive(Clone, Copy)]
struct Mark(usize);

struct Parser<'a> {
    text: &'a str,
    buffers: &'a mut Buffers,
    /// The kind and index of the next token that is not trivia.
    current: SyntaxKind,
    position: usize,
    /// How many tokens are in the tree.
    emitted: usize,
    previous_end: TextSize,
    errors: Vec<Diagnostic>,
    /// Set from an error to the next statement. Errors in between would only follow from the first.
    recovering: bool,
    depth: u32,
    /// The depth of the deepest part of the expression being built.
    deepest: u32,
    gave_up: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, buffers: &'a mut Buffers) -> Self {
        buffers.tokens.clear();
        buffers.tokens.extend(lexer::tokens(text));
        buffers.tokens.push((Eof, TextRange::empty(TextSize::of(text))));
        let mut parser = Parser {
            text,
            buffers,
            current: Eof,
            position: 0,
            emitted: 0,
            previous_end: TextSize::default(),
            errors: Vec::new(),
            recovering: false,
            depth: 0,
            deepest: 0,
            gave_up: false,
        };
        parser.skip_trivia();
        parser
    }

    fn end(mut self) -> Vec<Diagnostic> {
        self.position = self.buffers.tokens.len() - 1;
        self.emit_trivia();
        if let [.., (BlockComment, range), _] = self.buffers.tokens[..]
            && lexer::block_comment_end(&self.text[range][2..]).is_none()
        {
            // What else seemed to be missing at the end is inside the comment.
            self.errors.retain(|error| error.at.start() < self.previous_end);
            let error = Diagnostic::new(Code::Syntax, TextRange::at(range.start(), 2.into()), "unclosed comment");
            self.errors.push(error.with_help("end it with `*/`"));
        }
        self.errors
    }

    #[inline]
    fn skip_trivia(&mut self) {
        while self.buffers.tokens[self.position].0.is_trivia() {
            self.position += 1;
        }
        self.current = self.buffers.tokens[self.position].0;
    }

    #[inline]
    fn at(&self, kind: SyntaxKind) -> bool {
        self.current == kind
    }

    /// The tokens from the current one on, without trivia.
    fn upcoming(&self) -> impl Iterator<Item = (SyntaxKind, TextRange)> {
        self.buffers.tokens[self.position..].iter().copied().filter(|token| !token.0.is_trivia())
    }

    fn nth(&self, n: usize) -> SyntaxKind {
        self.upcoming().nth(n).map_or(Eof, |token| token.0)
    }

    fn range(&self) -> TextRange {
        self.buffers.tokens[self.position].1
    }

    fn current_text(&self) -> &'a str {
        &self.text[self.range()]
    }

    /// Whether the current token is a name that is spelt as this keyword.
    fn at_word(&self, keyword: SyntaxKind) -> bool {
        self.at(Ident) && keyword.text() == Some(self.current_text())
    }

    fn at_line_start(&self) -> bool {
        self.text[TextRange::new(self.previous_end, self.range().start())].contains(['\n', '\r'])
    }

    fn emit(&mut self, kind: SyntaxKind) {
        let (kind, text) = (Gk::kind_to_raw(kind), &self.text[self.buffers.tokens[self.emitted].1]);
        let hash = text.bytes().fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let token = match &mut self.buffers.cache[hash % TOKEN_CACHE_SIZE] {
            Some(token) if token.kind() == kind && token.text() == text => token,
            slot => slot.insert(GreenToken::new(kind, text)),
        };
        self.buffers.children.push(token.clone().into());
        self.emitted += 1;
    }

    #[inline]
    fn emit_trivia(&mut self) {
        while self.emitted < self.position {
            self.emit(self.buffers.tokens[self.emitted].0);
        }
    }

    fn bump(&mut self) {
        self.bump_as(self.current);
    }

    fn bump_as(&mut self, kind: SyntaxKind) {
        if self.at(Eof) {
            return;
        }
        self.emit_trivia();
        self.emit(kind);
        self.previous_end = self.range().end();
        self.position += 1;
        self.skip_trivia();
    }

    #[inline]
    fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    fn expect(&mut self, kind: SyntaxKind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.expected(&format!("`{}`", kind.text().unwrap_or_default()));
        }
        found
    }

    #[inline]
    fn start(&mut self) -> Mark {
        self.emit_trivia();
        Mark(self.buffers.children.len())
    }

    /// Starts a node with the current token.
    fn start_with_token(&mut self) -> Mark {
        let mark = self.start();
        self.bump();
        mark
    }

    fn finish(&mut self, mark: Mark, kind: SyntaxKind) {
        let node = GreenNode::new(Gk::kind_to_raw(kind), self.buffers.children.drain(mark.0..));
        self.buffers.children.push(node.into());
    }

    /// Runs `parse` one level deeper.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        self.check_depth();
        let result = parse(self);
        self.depth -= 1;
        self.deepest = self.deepest.max(outer);
        result
    }

    /// Notes that the expression built so far is about to become an operand, which puts all of it one level deeper.
    fn deepen(&mut self) {
        self.deepest += 1;
        self.check_depth();
    }

    /// Past the limit, acts as if the text ended here.
    #[inline]
    fn check_depth(&mut self) {
        if self.deepest > MAX_NESTING && !self.gave_up {
            let message = format!("this is nested too deeply: the limit is {MAX_NESTING} levels");
            self.errors.push(Diagnostic::new(Code::TooDeep, self.range(), message).with_help("name a part with `let`"));
            (self.gave_up, self.current) = (true, Eof);
        }
    }

    #[cold]
    fn report(&mut self, error: Diagnostic) {
        if !self.recovering && !self.gave_up && self.errors.len() < MAX_DIAGNOSTICS_PER_ITEM {
            self.errors.push(error);
        }
        self.recovering = true;
    }

    #[cold]
    fn expected(&mut self, what: &str) {
        if self.recovering || habits::report_token(self) {
            return;
        }
        let (range, message) = match self.current {
            Unknown => (self.range(), format!("unexpected character {:?}", self.current_text())),
            // What is missing belongs at the end of the line before.
            _ if self.at(Eof) || self.at_line_start() => {
                (TextRange::empty(self.previous_end), format!("expected {what}"))
            }
            kind => {
                let keyword = if kind.is_keyword() { "the keyword " } else { "" };
                (self.range(), format!("expected {what}, found {keyword}`{}`", self.current_text()))
            }
        };
        self.report(Diagnostic::new(Code::Syntax, range, message));
    }

    /// Moves tokens to a node of `kind` until `stop` holds outside any brackets, or the enclosing block ends.
    #[cold]
    fn skip_until(&mut self, kind: SyntaxKind, stop: impl Fn(&Self) -> bool) {
        let (mark, mut depth) = (self.start(), 0u32);
        while !(self.at(Eof) || depth == 0 && (self.at(RBrace) || stop(self))) {
            match self.current {
                LParen | LBracket | LBrace => depth += 1,
                RParen | RBracket | RBrace => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
        if kind != Skipped || self.buffers.children.len() > mark.0 {
            self.finish(mark, kind);
        }
    }

    /// Parses what follows an opening bracket: elements with commas between them, and `close`.
    #[inline]
    fn list(&mut self, close: SyntaxKind, element: impl Fn(&mut Self)) {
        while !self.at(close) && !self.at(Eof) {
            element(self);
            if !self.list_separator(close) {
                break;
            }
        }
        self.expect(close);
    }

    /// Whether the list goes on.
    fn list_separator(&mut self, close: SyntaxKind) -> bool {
        if !self.at(Comma) && !self.at(close) {
            self.expected(&format!("`,` or `{}`", close.text().unwrap_or_default()));
            let ends = |p: &Self| matches!(p.current, Comma | RParen | RBracket | Semicolon | LBrace);
            self.skip_until(Skipped, |p| ends(p) || p.at_line_start());
        }
        self.eat(Comma)
    }
}
