//! Writes diagnostics to standard error, for people or as JSON.

use std::io::{self, IsTerminal, Write};

use codespan_reporting::diagnostic::{self as codespan, LabelStyle};
use codespan_reporting::files::{Files, SimpleFile};
use codespan_reporting::term::termcolor::{BufferWriter, ColorChoice};
use codespan_reporting::term::{self, DisplayStyle};
use gk_syntax::{Diagnostic, Label, TextRange};
use serde_json::json;

use super::error::{Error, Result};

/// How many errors of one file people are shown. JSON has them all.
const MOST_ERRORS: usize = 100;
/// A source line longer than this, in bytes, is not quoted.
const LONGEST_QUOTED_LINE: usize = 1000;

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Messages")]
pub struct Reporter {
    /// How to write errors, warnings and remarks
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    message_format: Format,
    /// When to colour them; `auto` does on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Anything that can be said about a file.
pub struct Message<'a> {
    pub severity: Severity,
    pub code: Option<&'a str>,
    pub text: &'a str,
    pub at: Option<TextRange>,
    pub labels: &'a [Label],
    pub help: Option<&'a str>,
}

impl<'a> Message<'a> {
    pub fn new(severity: Severity, text: &'a str) -> Self {
        Message { severity, code: None, text, at: None, labels: &[], help: None }
    }

    pub fn of(severity: Severity, diagnostic: &'a Diagnostic) -> Self {
        let Diagnostic { code, at, message, labels, help } = diagnostic;
        Message { severity, code: Some(code.as_str()), text: message, at: Some(*at), labels, help: help.as_deref() }
    }
}

type File<'a> = SimpleFile<&'a str, &'a str>;

impl Reporter {
    /// Writes the diagnostics, and fails if there are any.
    pub fn errors(self, name: &str, text: &str, diagnostics: &[Diagnostic]) -> Result<()> {
        let shown = if self.message_format == Format::Json { diagnostics.len() } else { MOST_ERRORS };
        self.report(name, text, diagnostics.iter().take(shown).map(|it| Message::of(Severity::Error, it)));
        match diagnostics.len() {
            0 => Ok(()),
            count if count > shown => Err(Error::Input(format!("`{name}` has {} more errors", count - shown))),
            _ => Err(Error::Reported),
        }
    }

    /// Goes on past each failure for which one file is at fault.
    pub fn each(self, results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
        let mut outcome = Ok(());
        for result in results {
            match result {
                Ok(()) => {}
                Err(error @ (Error::Input(_) | Error::Reported)) => {
                    self.failure(&error);
                    outcome = Err(Error::Reported);
                }
                Err(error) => return outcome.and(Err(error)),
            }
        }
        outcome
    }

    /// Writes the error's message, if it has one.
    pub fn failure(self, error: &Error) {
        self.report("", "", error.message().map(|text| Message::new(Severity::Error, text)));
    }

    /// A failure to write is ignored, since there is nowhere left to tell of it.
    pub fn report<'a>(self, name: &str, text: &str, messages: impl IntoIterator<Item = Message<'a>>) {
        let mut messages = messages.into_iter().peekable();
        if messages.peek().is_none() {
            return;
        }
        // A quoted line must not steer the terminal.
        let text = &text.replace(|it: char| it.is_ascii_control() && !matches!(it, '\t' | '\n' | '\r'), "?");
        let file = File::new(name, text);
        let stderr = BufferWriter::stderr(if self.wants_colour() { ColorChoice::Always } else { ColorChoice::Never });
        let mut buffer = stderr.buffer();
        let mut locator = Locator::new(&file);
        for message in messages {
            if self.message_format == Format::Json {
                _ = writeln!(buffer, "{}", to_json(&mut locator, &message));
            } else {
                let diagnostic = to_codespan(&message);
                let quotes = diagnostic.labels.iter().all(|label| has_short_lines(text, label.range.clone()));
                let display_style = if quotes { DisplayStyle::Rich } else { DisplayStyle::Medium };
                let config = term::Config { display_style, ..term::Config::default() };
                _ = term::emit_to_write_style(&mut buffer, &config, &file, &diagnostic);
            }
        }
        _ = stderr.print(&buffer);
    }

    /// Whether a person is watching standard error.
    pub fn is_interactive(self) -> bool {
        self.message_format == Format::Human && io::stderr().is_terminal()
    }

    fn wants_colour(self) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        match self.color {
            clap::ColorChoice::Auto => {
                self.is_interactive() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
            }
            choice => choice == clap::ColorChoice::Always,
        }
    }
}

fn to_codespan(message: &Message<'_>) -> codespan::Diagnostic<()> {
    let label = |style, at: TextRange| codespan::Label::new(style, (), at);
    let primary = message.at.map(|at| label(LabelStyle::Primary, at));
    let secondary = message.labels.iter().map(|it| label(LabelStyle::Secondary, it.at).with_message(&it.message));
    codespan::Diagnostic {
        severity: match message.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Note => codespan::Severity::Note,
        },
        code: message.code.map(str::to_owned),
        message: message.text.to_owned(),
        labels: primary.into_iter().chain(secondary).collect(),
        notes: message.help.iter().map(|help| format!("help: {help}")).collect(),
    }
}

/// Whether every line that the range touches is short enough to quote.
fn has_short_lines(text: &str, range: std::ops::Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let rest_of_line = |bytes: &mut dyn Iterator<Item = &u8>| {
        bytes.take(LONGEST_QUOTED_LINE + 1).take_while(|&&byte| byte != b'\n').count()
    };
    let start = range.start - rest_of_line(&mut bytes[..range.start].iter().rev());
    let end = range.end + rest_of_line(&mut bytes[range.end..].iter());
    bytes[start..end].split(|&byte| byte == b'\n').all(|line| line.len() <= LONGEST_QUOTED_LINE)
}

fn to_json(locator: &mut Locator<'_>, message: &Message<'_>) -> serde_json::Value {
    let span = message.at.map(|at| locator.span(at));
    let labels = message.labels.iter().map(|label| json!({"span": locator.span(label.at), "message": label.message}));
    let labels: Vec<_> = labels.collect();
    json!({
        "severity": format!("{:?}", message.severity).to_lowercase(),
        "code": message.code,
        "message": message.text,
        "file": message.at.map(|_| locator.file.name()),
        "span": span,
        "labels": labels,
        "help": message.help,
    })
}

/// Finds lines and columns. It counts on from the last answer, so that many places on one long line cost little.
struct Locator<'a> {
    file: &'a File<'a>,
    /// An offset, and the number of characters between the start of its line and it.
    last: (usize, usize),
}

impl<'a> Locator<'a> {
    fn new(file: &'a File<'a>) -> Self {
        Locator { file, last: (0, 0) }
    }

    fn span(&mut self, range: TextRange) -> serde_json::Value {
        let ((line, column), (end_line, end_column)) =
            (self.place(range.start().into()), self.place(range.end().into()));
        json!({"line": line, "column": column, "end_line": end_line, "end_column": end_column})
    }

    fn place(&mut self, offset: usize) -> (usize, usize) {
        let index = self.file.line_index((), offset).unwrap_or_default();
        let line = self.file.line_range((), index).unwrap_or_default();
        let (known, column) = if line.contains(&self.last.0) { self.last } else { (line.start, 0) };
        let between = self.file.source()[known.min(offset)..known.max(offset)].chars().count();
        self.last = (offset, if known <= offset { column + between } else { column - between });
        (index + 1, self.last.1 + 1)
    }
}
