//! The parser's machinery: the token stream, the tree under construction, errors, and the nesting limit.

mod expressions;
mod habits;
mod statements;

use rowan::{TextRange, TextSize};

use crate::SyntaxKind::{self, *};
use crate::cursor::Element;
use crate::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_ITEM, Parse, lexer};

/// How deep expressions, blocks and types may nest. It bounds the recursion of every walk over a tree.
pub const MAX_NESTING: u32 = 256;

/// The tree under construction.
struct Tree {
    /// The children of the nodes that are finished.
    elements: Vec<Element>,
    /// The children so far of the nodes that are not.
    open: Vec<Element>,
}

impl Tree {
    #[inline]
    fn finish(&mut self, mark: Mark, kind: SyntaxKind, range: TextRange) {
        let start = self.elements.len() as u32;
        match self.open[mark.0..] {
            [only] => self.elements.push(only),
            ref children => self.elements.extend_from_slice(children),
        }
        self.open.truncate(mark.0);
        self.open.push(Element { kind, range, children: (start, self.elements.len() as u32) });
    }
}

pub(crate) fn parse(text: &str, chunks: impl Iterator<Item = TextRange>) -> Parse<'_> {
    let mut tree = Tree { elements: Vec::with_capacity(text.len() * 3 / 4), open: Vec::with_capacity(48) };
    let mut errors = Vec::new();
    for chunk in chunks {
        let mut parser = Parser::new(&text[..chunk.end().into()], chunk.start(), &mut tree);
        statements::chunk(&mut parser);
        errors.append(&mut parser.end());
    }
    tree.finish(Mark(0), SourceFile, TextRange::up_to(TextSize::of(text)));
    tree.elements.append(&mut tree.open);
    Parse { text, elements: tree.elements, errors }
}

/// Where a node starts. It may be finished more than once, to wrap what was built in a further node.
#[derive(Clone, Copy)]
struct Mark(usize);

struct Parser<'a> {
    text: &'a str,
    /// Without trivia, and ending in `Eof`.
    tokens: Vec<(SyntaxKind, TextRange)>,
    tree: &'a mut Tree,
    /// The kind and index of the next token.
    current: SyntaxKind,
    position: usize,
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
    fn new(text: &'a str, start: TextSize, tree: &'a mut Tree) -> Self {
        let mut tokens = Vec::with_capacity((text.len() - usize::from(start)) / 2);
        lexer::code_tokens(text, start).for_each(|token| tokens.push(token));
        tokens.push((Eof, TextRange::empty(TextSize::of(text))));
        Parser {
            text,
            current: tokens[0].0,
            tokens,
            tree,
            position: 0,
            previous_end: start,
            errors: Vec::new(),
            recovering: false,
            depth: 0,
            deepest: 0,
            gave_up: false,
        }
    }

    fn end(mut self) -> Vec<Diagnostic> {
        if !self.gave_up
            && let Some((BlockComment, range)) = lexer::tokens(&self.text[self.previous_end.into()..]).last()
            && let range = range + self.previous_end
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
    fn at(&self, kind: SyntaxKind) -> bool {
        self.current == kind
    }

    /// The tokens from the current one on.
    #[inline]
    fn upcoming(&self) -> &[(SyntaxKind, TextRange)] {
        &self.tokens[self.position..]
    }

    #[inline]
    fn nth(&self, n: usize) -> SyntaxKind {
        self.upcoming().get(n).map_or(Eof, |token| token.0)
    }

    #[inline]
    fn range(&self) -> TextRange {
        self.tokens[self.position].1
    }

    fn current_text(&self) -> &'a str {
        &self.text[self.range()]
    }

    /// Whether the current token is a name that is spelt as this keyword.
    fn at_word(&self, keyword: SyntaxKind) -> bool {
        self.at(Ident) && keyword.text() == Some(self.current_text())
    }

    fn at_line_start(&self) -> bool {
        let gap = &self.text.as_bytes()[self.previous_end.into()..self.range().start().into()];
        gap.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    #[inline]
    fn bump(&mut self) {
        self.bump_as(self.current);
    }

    #[inline]
    fn bump_as(&mut self, kind: SyntaxKind) {
        if let ([(_, range), (next, _), ..], false) = (&self.tokens[self.position..], self.at(Eof)) {
            self.tree.open.push(Element { kind, range: *range, children: (0, 0) });
            (self.previous_end, self.current) = (range.end(), *next);
            self.position += 1;
        }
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
    fn start(&self) -> Mark {
        Mark(self.tree.open.len())
    }

    /// Starts a node with the current token.
    fn start_with_token(&mut self) -> Mark {
        let mark = self.start();
        self.bump();
        mark
    }

    fn finish(&mut self, mark: Mark, kind: SyntaxKind) {
        let start = self.tree.open.get(mark.0).map_or(self.previous_end, |first| first.range.start());
        self.tree.finish(mark, kind, TextRange::new(start, self.previous_end));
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
        if kind != Skipped || self.tree.open.len() > mark.0 {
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
