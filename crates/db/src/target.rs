//! The targets of both vendors, under one type.

use std::fmt;

use gk_isa::Processor;

const NVIDIA_WAVE_SIZE: u32 = 32;

/// A processor at one wave size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Amd(gk_isa::Target),
    Nvidia(gk_ptx::Target),
}

/// Why a name and a wave size make no target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetError(String);

impl Target {
    /// Takes a name such as `gfx942` or `sm_90`. Without a wave size, the processor's usual one is used.
    pub fn new(name: &str, wave_size: Option<u32>) -> Result<Target, TargetError> {
        let refuse = |error: gk_isa::TargetError| TargetError(error.to_string());
        match (gk_ptx::Target::from_name(name), wave_size) {
            (Some(target), None | Some(NVIDIA_WAVE_SIZE)) => Ok(Target::Nvidia(target)),
            (Some(target), Some(lanes)) => {
                Err(refuse(gk_isa::TargetError::UnsupportedWaveSize { processor: target.name(), lanes }))
            }
            (None, _) => gk_isa::Target::new(name, wave_size).map(Target::Amd).map_err(|error| match suggest(name) {
                Some(meant) if matches!(error, gk_isa::TargetError::UnknownProcessor(_)) => {
                    TargetError(format!("{error}; did you mean `{meant}`?"))
                }
                _ => refuse(error),
            }),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Target::Amd(target) => target.name(),
            Target::Nvidia(target) => target.name(),
        }
    }

    pub fn wave_size(self) -> u32 {
        match self {
            Target::Amd(target) => target.lanes(),
            Target::Nvidia(_) => NVIDIA_WAVE_SIZE,
        }
    }
}

fn suggest(name: &str) -> Option<&'static str> {
    let amd = Processor::ALL.iter().flat_map(|processor| processor.aliases.iter().copied().chain([processor.name]));
    let names = amd.chain(gk_ptx::Target::ALL.iter().map(|target| target.name()));
    // Many names are one edit apart, so those that begin with what was typed come first.
    let completions = names.clone().filter(|candidate| candidate.starts_with(name));
    gk_syntax::closest(name, completions).or_else(|| gk_syntax::closest(name, names))
}

impl Default for Target {
    /// gfx1100, with waves of 32 lanes.
    fn default() -> Self {
        Target::Amd(gk_isa::Target::new("gfx1100", None).expect("the table has it"))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Amd(target) => target.fmt(f),
            Target::Nvidia(target) => target.fmt(f),
        }
    }
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TargetError {}
