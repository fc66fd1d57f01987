//! `gk analyze`

mod dot;
mod json;
mod text;
mod why;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::PathBuf;

use gk_divergence::Level;
use gk_llvm::{Definition, Module, SourceLine};
use gk_ssa::{Block, Op, Origin, Table, Value};
use gk_syntax::{Code, Diagnostic, TextRange};
use line_index::{LineIndex, WideEncoding};

use super::compile::TargetFlags;
use super::error::{Error, Result};
use super::files;
use super::input::Input;
use super::report::Reporter;
use crate::uniformity::{Analysis, Text, is_about_uniformity, text_range};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gk analyze kernel.gk                  The source, with a verdict on each variable and branch
  gk analyze kernel.gk --why offset     The chain of causes for one variable
  gk analyze kernel.ll --format json    LLVM IR, as from `clang -S -emit-llvm`
  gk analyze kernel.gk --format dot | dot -Tsvg > kernel.svg")]
pub struct Args {
    /// A `.gk`, `.gkir` or `.ll` file, or `-` for standard input
    file: PathBuf,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Explain a variable, or in IR a value or a block's branch
    #[arg(long, value_name = "NAME")]
    why: Option<String>,
    #[command(flatten)]
    machine: TargetFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The input, with verdicts as comments
    Text,
    /// Lists of what is divergent, for each function
    Json,
    /// The control-flow graphs, for Graphviz
    Dot,
}

impl Args {
    pub fn run(self, reporter: Reporter) -> Result<()> {
        if self.why.is_some() && self.format == Format::Dot {
            return Err(Error::Usage("`--why` gives text or JSON, not dot".to_owned()));
        }
        let target = self.machine.target()?;
        if files::has_extension(&self.file, "ll") {
            return self.llvm(reporter, target.wave_size());
        }
        let mut input = Input::read(&self.file, reporter)?;
        input.program.set_target(target);
        let diagnostics = input.program.diagnostics();
        if diagnostics.iter().all(is_about_uniformity) {
            input.program.with_analyses(|analyses| {
                let functions = analyses.into_iter().map(|analysis| Listing::new(analysis, None)).collect();
                self.print(Report { name: &input.name, text: input.program.text(), lines: OnceCell::new(), functions })
            })?;
        }
        let result = input.errors(&diagnostics);
        input.close(true);
        result
    }

    /// A function says what it is compiled for. The flags, if given, set the wave size instead.
    fn llvm(&self, reporter: Reporter, wave_size: u32) -> Result<()> {
        let (name, text) = (files::display_name(&self.file), files::decode(&self.file, files::read(&self.file)?)?);
        let module = match gk_llvm::parse(&text) {
            Ok(module) => module,
            Err(error) => {
                return reporter.errors(
                    &name,
                    &text,
                    &[Diagnostic::new(Code::Syntax, text_range(&error.range), error.message)],
                );
            }
        };
        let wave_size = (self.machine.target.is_some() || self.machine.wave.is_some()).then_some(wave_size);
        let functions = module.functions.iter().map(|definition| {
            let analysis = Analysis::of_ir(&definition.parsed, wave_size.unwrap_or(definition.wave_size));
            Listing::new(analysis, Some((&module, definition)))
        });
        let result =
            self.print(Report { name: &name, text: &text, lines: OnceCell::new(), functions: functions.collect() });
        // Freeing takes time, which is wasted just before the process ends.
        std::mem::forget(module);
        result
    }

    fn print(&self, report: Report<'_>) -> Result<()> {
        files::print(match (&self.why, self.format) {
            (Some(name), Format::Json) => json::line(&why::Answers::new(&report, name)?),
            (Some(name), _) => why::Answers::new(&report, name)?.to_string(),
            (None, Format::Text) => text::annotate(&report),
            (None, Format::Json) => json::summarize(&report),
            (None, Format::Dot) => dot::draw(&report),
        })
    }
}

/// One input, analysed.
struct Report<'a> {
    name: &'a str,
    text: &'a str,
    lines: OnceCell<LineIndex>,
    functions: Vec<Listing<'a>>,
}

impl Report<'_> {
    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text))
    }

    /// Counts from 0.
    fn line_of(&self, at: TextRange) -> u32 {
        self.lines().line_col(at.start()).line
    }

    fn place(&self, at: TextRange) -> SourceLine {
        let place = self.lines().line_col(at.start());
        let column = self.lines().to_wide(WideEncoding::Utf32, place).map_or(place.col, |wide| wide.col);
        SourceLine { file: self.name.to_owned(), line: place.line + 1, column: column + 1 }
    }
}

/// One function, analysed.
struct Listing<'a> {
    analysis: Analysis<'a>,
    llvm: Option<(&'a Module<'a>, &'a Definition<'a>)>,
    positions: Table<Block, usize>,
}

impl<'a> Listing<'a> {
    fn new(analysis: Analysis<'a>, llvm: Option<(&'a Module<'a>, &'a Definition<'a>)>) -> Self {
        let mut positions = Table::new(&analysis.function.blocks, 0);
        analysis.function.layout.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
        Listing { analysis, llvm, positions }
    }

    fn is_source(&self) -> bool {
        matches!(self.analysis.text, Text::Source(..))
    }

    /// The blocks of a source kernel are numbered in order.
    fn block_name(&self, block: Block) -> Cow<'a, str> {
        match self.analysis.text {
            Text::Ir(parsed) if let Some(label) = parsed.label(parsed.function[block].origin) => {
                Cow::Borrowed(&label.name)
            }
            _ => format!("b{}", self.positions[block]).into(),
        }
    }

    /// Where LLVM's debug information puts an origin.
    fn source_line(&self, origin: Origin) -> Option<SourceLine> {
        self.llvm.and_then(|(module, definition)| module.source_line(definition, origin))
    }

    /// The level of the least uniform loop exit among the block's edges.
    fn exit_level(&self, block: Block) -> Level {
        let edges = self.analysis.function[block].terminator.edges().iter();
        edges.map(|edge| self.analysis.uniformity.of_exit(block, edge.target)).fold(Level::Group, Level::max)
    }

    /// Those that part of the group may miss.
    fn divergent_barriers(&self) -> impl Iterator<Item = (Block, Value)> {
        let Analysis { function, uniformity, .. } = &self.analysis;
        let blocks = function.layout.iter().filter(|&&block| uniformity.of_arrival(block) != Level::Group);
        let insts = blocks.flat_map(|&block| function[block].insts.iter().map(move |&inst| (block, inst)));
        insts.filter(|&(_, inst)| function[inst].op == Op::Barrier)
    }
}
