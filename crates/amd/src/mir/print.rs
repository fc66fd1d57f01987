//! The text of machine IR: the assembler's syntax, with virtual registers such as `%v3` and `%s[4:5]`.

use std::fmt::{self, Display, Formatter};

use gk_isa::Target;

use super::{IndexedMove, Instruction, Kind, Mir, Operand, Virtual, WaveAction, WavePseudo, Words};

impl Display for Virtual {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (bank, first) = (if self.is_vector() { 'v' } else { 's' }, self.first.index());
        match self.width {
            1 => write!(f, "%{bank}{first}"),
            width => write!(f, "%{bank}[{first}:{}]", first + usize::from(width) - 1),
        }
    }
}

impl Display for Mir {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "kernel {} for {}", self.name, self.target)?;
        for input in &self.inputs {
            let physical = super::physical(input.register.bank, input.number, input.register.width);
            writeln!(f, "    input {} = {physical}", input.register)?;
        }
        for block in &self.blocks {
            write!(f, ".L{}:", block.label.0)?;
            for (index, successor) in block.lane_successors.iter().enumerate() {
                write!(f, "{}.L{}", if index == 0 { " ; lanes go to " } else { ", " }, successor.0)?;
            }
            writeln!(f)?;
            block.insts.iter().try_for_each(|inst| writeln!(f, "    {}", inst.display(self.target)))?;
        }
        Ok(())
    }
}

impl Instruction {
    pub fn display(&self, target: Target) -> impl Display {
        fmt::from_fn(move |f| match &self.kind {
            Kind::Machine(inst) => write!(f, "{}", inst.display(target)),
            Kind::Copy { to, from } => write!(f, "COPY {to}, {}", operand(*from)),
            Kind::Wave(pseudo) => pseudo.fmt(f),
            &Kind::Indexed(IndexedMove { array, index, word, is_store }) => {
                write!(f, "INDEXED_{} {word}, {array}, {}", if is_store { "STORE" } else { "LOAD" }, operand(index))
            }
        })
    }
}

impl Display for WavePseudo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (name, last) = match self.action {
            WaveAction::Shuffle(lane) => ("SHUFFLE".to_owned(), operand(lane)),
            WaveAction::Combine(op, strategy) => {
                let kind = if self.each.is_some() { "SCAN" } else { "REDUCE" };
                (format!("{kind}_{}", op.name().to_uppercase()), strategy.to_string())
            }
        };
        write!(f, "WAVE_{name} {}", self.ty)?;
        self.each.iter().chain(&self.total).try_for_each(|&result| write!(f, " {},", words(result)))?;
        write!(f, " {}, {last}", words(self.source))
    }
}

fn operand(operand: Operand) -> String {
    match operand {
        Operand::Reg(register) => register.to_string(),
        Operand::Fixed(register) => register.to_string(),
        Operand::Const(bits @ 0..=64) => bits.to_string(),
        Operand::Const(bits) => format!("{bits:#x}"),
        Operand::Label(_) | Operand::None => unreachable!("copies and pseudos take values"),
    }
}

fn words(words: Words) -> String {
    if words.is_wide() {
        format!("[{}, {}]", operand(words.low()), operand(words.high()))
    } else {
        operand(words.low())
    }
}
