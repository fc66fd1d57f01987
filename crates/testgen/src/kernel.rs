//! A generated kernel, and how its results are compared.

use std::fmt;

use gk_launch::Argument;
use gk_ssa::Scalar;

use crate::choices::{Choices, Node};
use crate::{data, generator};

#[derive(Clone, Debug)]
pub struct Kernel {
    /// A file with one kernel.
    pub source: String,
    pub groups: [u32; 3],
    pub(crate) params: Vec<Param>,
    pub(crate) choices: Node,
}

#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub(crate) name: String,
    pub(crate) scalar: Scalar,
    pub(crate) access: Access,
    /// The bits of each element.
    pub(crate) values: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Value,
    Read,
    Write,
}

/// The first element in which two runs differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub buffer: String,
    pub index: usize,
    pub expected: u64,
    pub found: u64,
}

impl Kernel {
    pub fn generate(seed: u64) -> Kernel {
        generator::generate(Choices::random(seed))
    }

    /// What to launch it with.
    pub fn arguments(&self) -> Vec<Argument> {
        let argument = |param: &Param| {
            let bytes = |bits: &u64| bits.to_le_bytes().into_iter().take(param.scalar.size() as usize);
            match param.access {
                Access::Value => Argument::Scalar(param.values[0]),
                Access::Read | Access::Write => Argument::Buffer(param.values.iter().flat_map(bytes).collect()),
            }
        };
        self.params.iter().map(argument).collect()
    }

    /// Compares the arguments after two runs, bit for bit, except that all NaNs are alike.
    pub fn compare(&self, expected: &[Argument], found: &[Argument]) -> Result<(), Mismatch> {
        for (param, (expected, found)) in self.params.iter().zip(expected.iter().zip(found)) {
            let is_nan = |bits| data::float_value(param.scalar, bits).is_some_and(f64::is_nan);
            let mut pairs = param.elements(expected).zip(param.elements(found)).enumerate();
            if let Some((index, (expected, found))) = pairs.find(|&(_, (a, b))| a != b && !(is_nan(a) && is_nan(b))) {
                return Err(Mismatch { buffer: param.name.clone(), index, expected, found });
            }
        }
        Ok(())
    }

    /// The source with a `// run:` line, for `gk run`. The line does not keep the payload of a NaN.
    pub fn runnable_source(&self) -> String {
        let [x, y, z] = self.groups;
        let arguments = self.params.iter().map(|param| format!(" {}={}", param.name, param.spelled_value()));
        let line = format!("// run: --groups {x},{y},{z}{}\n#[", arguments.collect::<String>());
        self.source.replacen("#[", &line, 1)
    }
}

impl Param {
    pub(crate) fn declaration(&self) -> String {
        let Param { name, scalar, .. } = self;
        match self.access {
            Access::Value => format!("{name}: {scalar}"),
            Access::Read => format!("{name}: &[{scalar}]"),
            Access::Write => format!("{name}: &mut [{scalar}]"),
        }
    }

    fn elements(&self, argument: &Argument) -> impl Iterator<Item = u64> {
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        argument.bytes().chunks(self.scalar.size() as usize).map(bits)
    }

    fn spelled_value(&self) -> String {
        if self.access != Access::Value && self.values.iter().all(|&bits| bits == 0) {
            return format!("zeros:{}", self.values.len());
        }
        self.values.iter().map(|&bits| data::number(self.scalar, bits)).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mismatch { buffer, index, expected, found } = self;
        write!(f, "{buffer}[{index}] is {found:#x}, not {expected:#x}")
    }
}

impl std::error::Error for Mismatch {}
