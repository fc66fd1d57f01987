//! Reads one kernel's PTX, in the layout that gk prints.

use std::collections::HashMap;

use super::semantics::{Pure, pure};

pub struct Program {
    pub group_size: [u32; 3],
    pub insts: Vec<Inst>,
    pub register_count: usize,
    /// Whether each array is shared, and its size.
    pub arrays: Vec<(bool, usize)>,
}

pub struct Inst {
    pub text: String,
    pub guard: Option<Operand>,
    /// The opcode, cut at its dots.
    pub parts: Vec<String>,
    pub operands: Vec<Operand>,
    pub pure: Option<Pure>,
}

#[derive(Clone, Debug)]
pub enum Operand {
    Register(usize),
    Negated(usize),
    Pair(usize, usize),
    /// Also an array's address, a parameter's index and a label's instruction.
    Constant(u64),
    Special(String),
    Address(Box<Operand>, u64),
}

/// An array's address holds its number above this many bits of offset.
pub const ARRAY_SHIFT: u32 = 20;

#[derive(Default)]
struct Names<'t> {
    registers: HashMap<&'t str, usize>,
    symbols: HashMap<&'t str, u64>,
}

impl<'t> Names<'t> {
    fn register(&mut self, name: &'t str) -> usize {
        let next = self.registers.len();
        *self.registers.entry(name).or_insert(next)
    }

    fn operand(&mut self, text: &'t str) -> Operand {
        let inside = || &text[1..text.len() - 1];
        match text.as_bytes() {
            [b'!', ..] => Operand::Negated(self.register(&text[1..])),
            [b'%', b'p' | b'r', ..] => Operand::Register(self.register(text)),
            [b'%', ..] => Operand::Special(text[1..].to_owned()),
            [b'$', ..] => Operand::Constant(self.symbols[text]),
            [b'0', b'x' | b'f' | b'd', ..] => Operand::Constant(u64::from_str_radix(&text[2..], 16).unwrap()),
            [b'[', ..] => {
                let (base, offset) = inside().split_once('+').unwrap_or((inside(), "0"));
                Operand::Address(Box::new(self.operand(base)), offset.parse().unwrap())
            }
            [b'{', ..] => {
                let (low, high) = inside().split_once(", ").unwrap();
                Operand::Pair(self.register(low), self.register(high))
            }
            _ => Operand::Constant(text.parse().unwrap()),
        }
    }

    fn inst(&mut self, text: &'t str) -> Inst {
        let guarded = text.strip_prefix('@').map(|rest| rest.split_once(' ').unwrap());
        let unguarded = guarded.map_or(text, |(_, rest)| rest);
        let (opcode, mut rest) = unguarded.split_once(' ').unwrap_or((unguarded, ""));
        let mut operands = Vec::new();
        while !rest.is_empty() {
            let end = if rest.starts_with('{') { rest.find('}').map(|brace| brace + 1) } else { rest.find(',') };
            let (operand, after) = rest.split_at(end.unwrap_or(rest.len()));
            operands.push(self.operand(operand));
            rest = after.trim_start_matches(", ");
        }
        let parts: Vec<&str> = opcode.split('.').collect();
        Inst {
            text: text.to_owned(),
            guard: guarded.map(|(guard, _)| self.operand(guard)),
            pure: pure(&parts),
            parts: parts.into_iter().map(str::to_owned).collect(),
            operands,
        }
    }
}

pub fn parse(text: &str) -> Program {
    let (mut names, mut lines, mut arrays) = (Names::default(), Vec::new(), Vec::new());
    let (mut group_size, mut parameters) = ([0; 3], 0..);
    for line in text.lines().map(|line| line.trim().trim_end_matches([';', ',', ')'])) {
        let words: Vec<&str> = line.split([' ', ',', '[', ']']).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [".param", _, name] => _ = names.symbols.insert(name, parameters.next().unwrap()),
            [".reqntid", x, y, z] => group_size = [x, y, z].map(|side| side.parse().unwrap()),
            [space @ (".shared" | ".local"), .., name, bytes] => {
                names.symbols.insert(name, (arrays.len() as u64) << ARRAY_SHIFT);
                arrays.push((space == ".shared", bytes.parse().unwrap()));
            }
            [".visible" | ".reg" | "{" | "}", ..] => {}
            [label] if label.ends_with(':') => {
                _ = names.symbols.insert(label.trim_end_matches(':'), lines.len() as u64)
            }
            _ => lines.push(line),
        }
    }
    let insts = lines.into_iter().map(|line| names.inst(line)).collect();
    Program { group_size, insts, register_count: names.registers.len(), arrays }
}
