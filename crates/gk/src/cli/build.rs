//! `gk build`

use std::collections::HashSet;
use std::fmt::Write;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use gk_db::compile::{AMD_STAGES, OPTIMIZED};

use super::compile::Flags;
use super::error::{Error, Result};
use super::files;
use super::input::Input;
use super::report::Reporter;
use super::workers::Workers;
use crate::program::all_or_errors;
use crate::{Module, Options, Program, Target};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gk build kernel.gk                            Write kernel.hsaco, for gfx1100
  gk build kernel.gk --target sm_90 -o k.ptx    Write PTX
  gk build kernel.gk --emit asm --remarks       Print the assembly, and what became of each atomic
  gk build *.gk --emit header -o include        Write a C header for each file")]
pub struct Args {
    /// `.gk` or `.gkir` files, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write, or with several inputs the folder [default: standard output for text, else NAME.hsaco]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "obj")]
    emit: Emit,
    /// How many threads compile [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    /// An HSA code object, or PTX
    Obj,
    /// Assembly, or PTX
    Asm,
    /// A C header that holds the code, and each kernel's argument struct and group size
    Header,
    /// The syntax tree
    Ast,
    /// The SSA, once optimized
    Ssa,
    /// Machine instructions in virtual registers, with pseudos
    Mir,
    /// The same, once the pseudos are expanded
    MirExpanded,
}

impl Emit {
    fn extension(self, target: Target) -> &'static str {
        match (self, target) {
            (Emit::Header, _) => "h",
            (Emit::Ast, _) => "ast",
            (Emit::Ssa, _) => "gkir",
            (_, Target::Nvidia(_)) => "ptx",
            (Emit::Obj, _) => "hsaco",
            (Emit::Asm, _) => "s",
            (Emit::Mir | Emit::MirExpanded, _) => "mir",
        }
    }

    fn is_binary(self, target: Target) -> bool {
        matches!((self, target), (Emit::Obj, Target::Amd(_)))
    }
}

impl Args {
    pub fn run(self, reporter: Reporter) -> Result<()> {
        let options = self.flags.options()?;
        let folder = self.output.as_deref().filter(|output| self.is_folder(output));
        let outputs = self.outputs(folder, options.target)?;
        let mut workers = Workers::new(self.jobs);
        let build = |(index, (path, output)): (usize, (&PathBuf, &PathBuf))| {
            let mut input = Input::read(path, reporter)?;
            input.program.set_target(options.target);
            let name = stem(if output.extension().is_some() { output } else { path });
            let bytes = self.build(&input, &options, &name.to_string_lossy(), &mut workers);
            input.close(index + 1 == self.files.len());
            let bytes = bytes?;
            folder.map(files::create_folder).transpose()?;
            files::write(output, &bytes, files::Contents::Compiled)
        };
        reporter.each(self.files.iter().zip(&outputs).enumerate().map(build))
    }

    fn is_folder(&self, output: &Path) -> bool {
        let is_device = || output.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        if self.files.len() > 1 {
            return !files::is_standard_stream(output) && !is_device();
        }
        output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator)
    }

    /// Where each input's result goes.
    fn outputs(&self, folder: Option<&Path>, target: Target) -> Result<Vec<PathBuf>> {
        let is_binary = self.emit.is_binary(target);
        let mut taken = HashSet::new();
        let output = |input: &PathBuf| match &self.output {
            Some(output) if folder.is_none() => Ok(output.clone()),
            None if !is_binary || files::is_standard_stream(input) => Ok(PathBuf::from("-")),
            _ => {
                let path = folder.unwrap_or(Path::new("")).join(stem(input));
                let path = path.with_added_extension(self.emit.extension(target));
                let clash = || Error::Usage(format!("two inputs would both be written to `{}`", path.display()));
                if taken.insert(path.clone()) { Ok(path) } else { Err(clash()) }
            }
        };
        let outputs = self.files.iter().map(output).collect::<Result<Vec<_>>>()?;
        let printed = outputs.iter().filter(|output| files::is_standard_stream(output)).count();
        if is_binary && (printed > 1 || printed == 1 && std::io::stdout().is_terminal()) {
            return Err(Error::Usage(
                "a code object is binary: give it a file with `-o`, or use `--emit asm`".to_owned(),
            ));
        }
        files::refuse_to_overwrite(&self.files, &outputs)?;
        Ok(outputs)
    }

    fn build(&self, input: &Input, options: &Options, name: &str, workers: &mut Workers) -> Result<Vec<u8>> {
        let bytes = match (self.emit, options.target) {
            (Emit::Ast, _) => return syntax_tree(input),
            (Emit::Ssa, _) => stage_text(input, options, workers, OPTIMIZED)?,
            (Emit::Mir, Target::Amd(_)) => stage_text(input, options, workers, AMD_STAGES[0])?,
            (Emit::MirExpanded, Target::Amd(_)) => stage_text(input, options, workers, AMD_STAGES[1])?,
            (Emit::Obj, _) => module(input, options, workers)?.code,
            (Emit::Header, _) => module(input, options, workers)?.c_header(name).into_bytes(),
            _ => module(input, options, workers)?.assembly().into_bytes(),
        };
        self.flags.explain(input, &input.program.kernel_ids(), options)?;
        Ok(bytes)
    }
}

fn module(input: &Input, options: &Options, workers: &mut Workers) -> Result<Module> {
    let kernels = input.program.compile_once(options, |batches, work| workers.map(&input.program, batches, work));
    Ok(Module::link(options.target, kernels.map_err(|errors| input.fail(&errors))?))
}

/// Each kernel, as it is after the stage.
fn stage_text(input: &Input, options: &Options, workers: &mut Workers, stage: &str) -> Result<Vec<u8>> {
    input.check()?;
    let dump = |program: &Program, kernel| {
        let mut text = String::new();
        let mut observe = |seen, code: &dyn std::fmt::Display| _ = (seen == stage).then(|| write!(text, "{code}"));
        program.compile_observed(kernel, options, &mut observe).map(|_| text)
    };
    let texts = all_or_errors(workers.map(&input.program, &input.program.kernel_ids(), dump).into_iter());
    Ok(texts.map_err(|errors| input.fail(&errors))?.join("\n").into_bytes())
}

fn stem(path: &Path) -> &std::ffi::OsStr {
    path.file_stem().filter(|_| !files::is_standard_stream(path)).unwrap_or("stdin".as_ref())
}

fn syntax_tree(input: &Input) -> Result<Vec<u8>> {
    if input.program.is_ssa() {
        return Err(Error::Usage(format!("`{}` is SSA text, which has no syntax tree", input.name)));
    }
    let parse = gk_syntax::parse(input.program.text());
    input.errors(&parse.errors)?;
    Ok(parse.dump().into_bytes())
}
