//! Compiled kernels, and what a host must know to launch them.

use std::sync::Arc;

use gk_db::compile::Compiled;
use gk_ssa::{Function, ParamKind, Space};

use crate::{Scalar, Target};

/// Every kernel of a program, compiled for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// What it was compiled for.
    pub target: Target,
    /// An HSA code object for AMD, and PTX text, with no zero byte to end it, for NVIDIA.
    pub code: Vec<u8>,
    /// In the order of the source.
    pub kernels: Vec<Kernel>,
}

/// An entry point of a [`Module`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// As in the source.
    pub name: String,
    /// What to ask the driver for. It differs from the name only where PTX does not allow that.
    pub symbol: String,
    /// The one shape of group that it may be launched with.
    pub group_size: [u32; 3],
    /// In the order of the source.
    pub parameters: Vec<Parameter>,
    /// Where the last argument ends.
    pub argument_bytes: u32,
    compiled: Arc<Compiled>,
}

/// One of a [`Kernel`]'s parameters. The arguments lie as the fields of a C struct do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// As in the source.
    pub name: String,
    /// How it is passed.
    pub kind: ParameterKind,
    /// For a buffer, the type of its elements.
    pub ty: Scalar,
    /// Where its argument starts, in bytes.
    pub offset: u32,
    /// In bytes: 8 for a buffer.
    pub size: u32,
}

/// A buffer is passed as one pointer to device memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// One number, or a `bool`.
    Value,
    /// `&[T]`
    Buffer,
    /// `&mut [T]`
    MutableBuffer,
}

impl Module {
    pub(crate) fn link(target: Target, kernels: Vec<Kernel>) -> Module {
        let code = match target {
            Target::Amd(target) => gk_codeobject::write(target, &machine_code(&kernels)),
            Target::Nvidia(target) => ptx(target, &kernels).into_bytes(),
        };
        Module { target, code, kernels }
    }

    /// For AMD, a whole file that `llvm-mc` assembles to the same code. For NVIDIA, the PTX.
    pub fn assembly(&self) -> String {
        match self.target {
            Target::Amd(target) => gk_codeobject::listing(target, &machine_code(&self.kernels)),
            Target::Nvidia(target) => ptx(target, &self.kernels),
        }
    }
}

fn machine_code(kernels: &[Kernel]) -> Vec<&gk_codeobject::Kernel> {
    kernels.iter().filter_map(|kernel| Some(&kernel.compiled.as_amd()?.kernel)).collect()
}

fn ptx(target: gk_ptx::Target, kernels: &[Kernel]) -> String {
    gk_ptx::module(target, kernels.iter().filter_map(|kernel| kernel.compiled.as_ptx()))
}

impl Kernel {
    pub(crate) fn new(function: &Function, compiled: Arc<Compiled>) -> Kernel {
        let parameters = Parameter::list(function);
        Kernel {
            name: function.name.clone(),
            symbol: compiled.as_ptx().map_or(&function.name, |kernel| &kernel.symbol).clone(),
            group_size: function.group_size.expect("a function without one does not compile"),
            argument_bytes: parameters.last().map_or(0, |last| last.offset + last.size),
            parameters,
            compiled,
        }
    }

    pub(crate) fn compiled(&self) -> &Compiled {
        &self.compiled
    }
}

impl Parameter {
    pub(crate) fn list(function: &Function) -> Vec<Parameter> {
        let describe = |(param, offset): (&gk_ssa::Param, u32)| {
            let (kind, ty) = match param.kind {
                ParamKind::Scalar(scalar) => (ParameterKind::Value, scalar),
                ParamKind::Buffer(memory) => match function[memory].space {
                    Space::Global { mutable: true } => (ParameterKind::MutableBuffer, function[memory].element),
                    _ => (ParameterKind::Buffer, function[memory].element),
                },
            };
            Parameter { name: param.name.clone(), kind, ty, offset, size: param.kind.size() }
        };
        function.params.iter().zip(function.argument_offsets().0).map(describe).collect()
    }
}
