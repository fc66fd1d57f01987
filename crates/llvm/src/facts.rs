//! What diverges on each target.

mod intrinsics;

use gk_ssa::Axis;

use crate::syntax::{Attributes, LlvmType};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Amdgpu,
    Nvptx,
}

/// How uniform a result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    /// As uniform as its operands.
    Operands,
    /// As uniform as this one operand, which names the lanes that take part.
    Mask(usize),
    /// The same throughout a wave, whatever the operands.
    Uniform,
    /// For this reason.
    Divergent(&'static str),
    ThreadId(Axis),
    /// A load through the first operand.
    Load,
    /// The register that the operand names.
    Register,
    /// A cast of the first operand to another address space.
    AddressCast,
    /// A divergent condition, paired with a uniform mask of lanes.
    ConditionAndMask,
    /// No result: all of the group's threads wait here.
    Barrier,
}

pub(crate) const THREAD_ID: &str = "a thread's id differs between threads";
pub(crate) const ATOMIC: Fact = Fact::Divergent("an atomic gives each thread its own result");
pub(crate) const CALL: Fact = Fact::Divergent("a call may give each thread its own result");
pub(crate) const VECTOR_REGISTER: Fact = Fact::Divergent("each lane has its own copy of this register");

/// The flat and the private address space have the same numbers on both targets.
const FLAT: u32 = 0;
const PRIVATE: u32 = 5;

/// The calling conventions of kernels, by name and by number.
const KERNELS: &[(Target, &[&str])] = &[
    (Target::Amdgpu, &["amdgpu_kernel", "91", "cc91", "spir_kernel", "76", "cc76"]),
    (Target::Nvptx, &["ptx_kernel", "71", "cc71"]),
];

const SHADERS: &[&str] = &[
    "amdgpu_vs",
    "amdgpu_ls",
    "amdgpu_hs",
    "amdgpu_es",
    "amdgpu_gs",
    "amdgpu_ps",
    "amdgpu_cs",
    "amdgpu_gfx",
    "amdgpu_cs_chain",
    "amdgpu_cs_chain_preserve",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Convention {
    Kernel,
    Shader,
    Device,
}

impl Target {
    /// `keywords` are those between `define` and the result's type.
    pub fn convention(self, keywords: &str) -> Convention {
        let has_any = |names: &[&str]| keywords.split_whitespace().any(|keyword| names.contains(&keyword));
        match () {
            () if KERNELS.iter().any(|&(target, names)| target == self && has_any(names)) => Convention::Kernel,
            () if has_any(SHADERS) => Convention::Shader,
            () => Convention::Device,
        }
    }

    /// `parameter` is the text of its declaration.
    pub fn argument(self, convention: Convention, parameter: &str) -> Fact {
        let has = |attribute| parameter.split([' ', '\t', '(']).any(|word| word == attribute);
        match convention {
            Convention::Kernel => Fact::Operands,
            _ if self == Target::Amdgpu && has("inreg") => Fact::Uniform,
            Convention::Shader if self == Target::Amdgpu && has("byval") => Fact::Uniform,
            Convention::Shader => Fact::Divergent("a shader's argument differs between threads unless it is `inreg`"),
            Convention::Device => Fact::Divergent("each thread may pass its own argument to a device function"),
        }
    }

    /// Where the processor is not known, what holds for waves of 64 holds for waves of 32 too.
    pub fn wave_size(self, attributes: &Attributes<'_>) -> u32 {
        let is_rdna = attributes.cpu.starts_with("gfx1");
        let is_32 =
            has_feature(attributes, "+wavefrontsize32") || is_rdna && !has_feature(attributes, "+wavefrontsize64");
        if self == Target::Nvptx || is_32 { 32 } else { 64 }
    }

    pub fn intrinsic(self, name: &str) -> Option<Fact> {
        let name = name.strip_prefix("llvm.")?;
        Some(intrinsics::find(self, name).unwrap_or(Fact::Divergent("gk does not know this intrinsic")))
    }

    /// For each output of inline assembly, whether it is in a scalar register.
    pub fn scalar_outputs(self, constraints: &str) -> impl Iterator<Item = bool> {
        // An indirect output, `=*m`, is not among the results.
        let outputs = constraints.split(',').filter_map(|constraint| constraint.strip_prefix('='));
        outputs.filter(|output| !output.starts_with('*')).map(move |output| {
            let output = output.trim_start_matches('&');
            let register = output.strip_circumfix('{', '}');
            self == Target::Amdgpu && register.map_or(matches!(output, "s" | "r"), is_scalar_register)
        })
    }
}

fn has_feature(attributes: &Attributes<'_>, feature: &str) -> bool {
    attributes.features.split(',').any(|listed| listed == feature)
}

fn is_scalar_register(name: &str) -> bool {
    name.starts_with("vcc") || !name.starts_with(['v', 'a'])
}

pub(crate) fn load(pointer: LlvmType) -> Fact {
    match pointer {
        LlvmType::Pointer(Some(PRIVATE)) => Fact::Divergent("each thread has its own private memory"),
        LlvmType::Pointer(Some(space)) if space != FLAT => Fact::Operands,
        _ => Fact::Divergent("a flat address may lead to a thread's private memory"),
    }
}

/// An `i1` is one bit of a mask, for each lane.
pub(crate) fn register(name: Option<&str>, ty: LlvmType) -> Fact {
    if ty != LlvmType::Integer(1) && name.is_some_and(is_scalar_register) { Fact::Uniform } else { VECTOR_REGISTER }
}

/// From gfx1250 on, the flat address of private memory includes the lane.
pub(crate) fn address_cast(attributes: &Attributes<'_>, from: LlvmType, to: LlvmType) -> Fact {
    let has_lane = || attributes.cpu.starts_with("gfx125") || has_feature(attributes, "+globally-addressable-scratch");
    match (from, to) {
        (LlvmType::Pointer(Some(PRIVATE)), LlvmType::Pointer(Some(FLAT))) if has_lane() => {
            Fact::Divergent("each thread's private memory has its own flat address")
        }
        _ => Fact::Operands,
    }
}
