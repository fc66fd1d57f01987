//! The flags that steer compiling, which `gk build` and `gk run` share.

use std::fmt::Write;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gk_db::compile::{explain, stage_names};
use gk_syntax::Label;

use super::error::{Error, Result};
use super::files;
use super::input::Input;
use super::report::{Message, Severity};
use crate::program::{KernelId, unknown_name};
use crate::{Atomics, Options, Strategy, Target};

#[derive(Clone, Default, clap::Args)]
pub struct TargetFlags {
    /// The GPU to compile for, from `gk targets` [default: gfx1100]
    #[arg(long, value_name = "T")]
    pub target: Option<String>,
    /// Lanes in a wave [default: the target's usual size]
    #[arg(long, value_parser = one_of(&[("32", 32u32), ("64", 64)]))]
    pub wave: Option<u32>,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Compiling")]
pub struct Flags {
    #[command(flatten)]
    pub machine: TargetFlags,
    /// How to do the reductions and scans that name no strategy [default: auto]
    #[arg(long, value_parser = one_of(&[("auto", Strategy::Auto), ("iterative", Strategy::Iterative), ("dpp", Strategy::Dpp)]))]
    reduce: Option<Strategy>,
    /// Merge atomics not at all, across a wave, or across loops and groups too [default: full]
    #[arg(long, value_parser = one_of(&[("off", Atomics::Off), ("wave", Atomics::Wave), ("full", Atomics::Full)]))]
    atomics: Option<Atomics>,
    /// Say what became of each atomic, and why
    #[arg(long)]
    remarks: bool,
    /// Print each kernel after this pass, or after `all` that change it
    #[arg(long, value_name = "PASS", value_parser = stage)]
    print_after: Vec<&'static str>,
}

const EVERY_STAGE: &str = "all";

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value = |name: String| choices.iter().find(|choice| choice.0 == name).expect("clap has checked it").1;
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(value)
}

fn stage(name: &str) -> Result<&'static str, String> {
    let names = [stage_names(), vec![EVERY_STAGE]].concat();
    names.iter().copied().find(|&stage| stage == name).ok_or_else(|| unknown_name("pass", name, names))
}

impl TargetFlags {
    pub fn target(&self) -> Result<Target> {
        let target = Target::new(self.target.as_deref().unwrap_or(Target::default().name()), self.wave);
        target.map_err(|error| Error::Usage(format!("{error} (see `gk targets`)")))
    }
}

impl Flags {
    /// Takes from `defaults` what these flags leave unsaid.
    pub fn or(self, defaults: Flags) -> Flags {
        Flags {
            machine: TargetFlags {
                target: self.machine.target.or(defaults.machine.target),
                wave: self.machine.wave.or(defaults.machine.wave),
            },
            reduce: self.reduce.or(defaults.reduce),
            atomics: self.atomics.or(defaults.atomics),
            remarks: self.remarks || defaults.remarks,
            print_after: [self.print_after, defaults.print_after].concat(),
        }
    }

    pub fn options(&self) -> Result<Options> {
        let default = Options::default();
        Ok(Options {
            target: self.machine.target()?,
            atomics: self.atomics.unwrap_or(default.atomics),
            reduce: self.reduce.unwrap_or(default.reduce),
        })
    }

    /// Prints the stages and the remarks that were asked for, of kernels that have no errors.
    pub fn explain(&self, input: &Input, kernels: &[KernelId], options: &Options) -> Result<()> {
        if !self.print_after.is_empty() {
            kernels.iter().try_for_each(|&kernel| self.print_stages(input, kernel, options))?;
        }
        if self.remarks {
            print_remarks(input, kernels, options);
        }
        Ok(())
    }

    /// A pass that runs again is printed again only if the kernel has changed.
    fn print_stages(&self, input: &Input, kernel: KernelId, options: &Options) -> Result<()> {
        let (mut out, mut previous) = (String::new(), ("", String::new()));
        let compiled = input.program.compile_observed(kernel, options, &mut |stage, code| {
            let is_named = self.print_after.contains(&stage);
            if is_named || self.print_after.contains(&EVERY_STAGE) {
                let text = code.to_string();
                if text != previous.1 || (is_named && stage != previous.0) {
                    _ = writeln!(out, "// after {stage}\n{text}");
                    previous = (stage, text);
                }
            }
        });
        files::print(out)?;
        compiled.map(drop).map_err(|diagnostic| input.fail(&[diagnostic]))
    }
}

fn print_remarks(input: &Input, kernels: &[KernelId], options: &Options) {
    let mut remarks = Vec::new();
    for &kernel in kernels {
        let locate = |origin| input.program.locate(kernel, origin);
        for remark in explain(input.program.function(kernel).clone(), *options) {
            let causes = remark.causes.into_iter().map(|(origin, message)| Label { at: locate(origin), message });
            remarks.push((remark.message, locate(remark.origin), causes.collect::<Vec<_>>()));
        }
    }
    input.report(remarks.iter().map(|(text, at, labels)| Message {
        at: Some(*at),
        labels,
        ..Message::new(Severity::Note, text)
    }));
}
