//! The formatter: rustfmt's look, at 100 columns. It changes only white space and the commas that end lists.
//!
//! `nodes` says what gap goes between the children of each kind of syntax node, `gaps` fits comments and blank lines
//! into those gaps, and `layout` decides which lines to break.

mod gaps;
mod layout;
mod nodes;
#[cfg(test)]
mod tests;

use gk_syntax::{Code, Diagnostic, MAX_FILE_SIZE, SyntaxKind, TextRange};

/// It bounds the memory that formatting takes, at about a gibibyte.
const MAX_TOKENS: usize = 1 << 22;

/// Keeps a byte order mark, and the line ending of the first line. Fails with the syntax errors, if there are any.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let too_large = |message: String| vec![Diagnostic::new(Code::FileTooLarge, TextRange::default(), message)];
    let mut tokens = gk_syntax::tokens(text).filter(|&(kind, _)| kind != SyntaxKind::Whitespace);
    if text.len() > MAX_TOKENS && tokens.nth(MAX_TOKENS).is_some() {
        return Err(too_large(format!("the file is too large to format: the limit is {MAX_TOKENS} tokens")));
    }
    let parse = gk_syntax::parse(text);
    if !parse.errors.is_empty() {
        return Err(parse.errors);
    }
    let Some(mut formatted) = nodes::document(text, &parse.syntax()).render(MAX_FILE_SIZE) else {
        return Err(too_large(format!("once formatted, the file would be past the limit of {MAX_FILE_SIZE} bytes")));
    };
    if text.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r')) {
        formatted = formatted.replace('\n', "\r\n");
    }
    if text.starts_with('\u{feff}') {
        formatted.insert(0, '\u{feff}');
    }
    Ok(formatted)
}
