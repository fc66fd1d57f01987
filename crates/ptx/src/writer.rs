//! Virtual registers and lines of PTX.

use std::fmt::{self, Display, Write};

use gk_ssa::Type;

/// Registers hold bits, so one operand can be viewed as an integer or as a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) ty: Type,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Register(u32),
    Constant(u64),
}

/// The type and the prefix of each class of registers.
const CLASSES: [(&str, &str); 3] = [("pred", "%p"), ("b32", "%r"), ("b64", "%rd")];

fn class(ty: Type) -> usize {
    ty.bits() as usize / 32
}

impl Operand {
    pub(crate) fn constant(ty: Type, bits: u64) -> Self {
        Operand { ty, kind: Kind::Constant(bits & ty.mask()) }
    }

    pub(crate) fn word(value: u32) -> Self {
        Operand::constant(Type::I32, value.into())
    }

    pub(crate) fn as_constant(self) -> Option<u64> {
        match self.kind {
            Kind::Constant(bits) => Some(bits),
            Kind::Register(_) => None,
        }
    }

    /// The same bits as another type of the same width.
    pub(crate) fn view(self, ty: Type) -> Self {
        Operand { ty, ..self }
    }

    pub(crate) fn as_integer(self) -> Self {
        self.view(if self.ty.bits() == 64 { Type::I64 } else { Type::I32 })
    }

    /// The suffix of an instruction that only moves or combines bits.
    pub(crate) fn untyped(self) -> &'static str {
        CLASSES[class(self.ty)].0
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, self.ty) {
            (Kind::Register(index), ty) => write!(f, "{}{index}", CLASSES[class(ty)].1),
            (Kind::Constant(bits), Type::F32) => write!(f, "0f{bits:08X}"),
            (Kind::Constant(bits), Type::F64) => write!(f, "0d{bits:016X}"),
            (Kind::Constant(bits), _) if bits > 0xffff => write!(f, "{bits:#x}"),
            (Kind::Constant(bits), _) => write!(f, "{bits}"),
        }
    }
}

/// A predicate register or its opposite.
#[derive(Clone, Copy)]
pub(crate) struct Condition {
    predicate: Operand,
    holds: bool,
}

impl std::ops::Not for Condition {
    type Output = Condition;

    fn not(self) -> Condition {
        Condition { holds: !self.holds, ..self }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.holds { "" } else { "!" }, self.predicate)
    }
}

#[derive(Default)]
pub(crate) struct Writer {
    text: String,
    register_counts: [u32; 3],
}

impl Writer {
    pub(crate) fn register(&mut self, ty: Type) -> Operand {
        let count = &mut self.register_counts[class(ty)];
        *count += 1;
        Operand { ty, kind: Kind::Register(*count - 1) }
    }

    pub(crate) fn statement(&mut self, statement: impl Display) {
        writeln!(self.text, "    {statement};").expect("strings grow");
    }

    pub(crate) fn label(&mut self, label: impl Display) {
        writeln!(self.text, "{label}:").expect("strings grow");
    }

    /// Writes an instruction whose result goes to a new register.
    pub(crate) fn define(&mut self, ty: Type, opcode: impl Display, sources: &[impl Display]) -> Operand {
        let result = self.register(ty);
        let sources = fmt::from_fn(|f| sources.iter().try_for_each(|source| write!(f, ", {source}")));
        self.statement(format_args!("{opcode} {result}{sources}"));
        result
    }

    pub(crate) fn assign(&mut self, register: Operand, source: Operand) {
        if register != source {
            self.statement(format_args!("mov.{} {register}, {source}", register.untyped()));
        }
    }

    pub(crate) fn copy(&mut self, source: Operand) -> Operand {
        let register = self.register(source.ty);
        self.assign(register, source);
        register
    }

    /// For the instructions that take no constant.
    pub(crate) fn in_register(&mut self, operand: Operand) -> Operand {
        if operand.as_constant().is_some() { self.copy(operand) } else { operand }
    }

    pub(crate) fn condition(&mut self, predicate: Operand) -> Condition {
        Condition { predicate: self.in_register(predicate), holds: true }
    }

    pub(crate) fn special(&mut self, name: impl Display) -> Operand {
        self.define(Type::I32, "mov.u32", &[format_args!("%{name}")])
    }

    /// Appends the declarations of the registers, then the lines.
    pub(crate) fn finish(self, out: &mut String) {
        for ((ty, prefix), count) in CLASSES.into_iter().zip(self.register_counts).filter(|&(_, count)| count > 0) {
            writeln!(out, "    .reg .{ty} {prefix}<{count}>;").expect("strings grow");
        }
        out.push_str(&self.text);
    }
}
