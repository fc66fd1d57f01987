//! A kernel while the passes work on it.

use std::ops::Range;

use gk_isa::{Class, Inst, Label, Opcode, Operand, RegSet, Remedy, Target, Uses, Waits};

use crate::Line;

/// What is emitted before a line, in this order.
#[derive(Clone, Copy)]
pub(crate) struct Prelude {
    /// How many `s_nop`s only move the code that follows.
    pub padding: u8,
    pub waits: Waits,
    pub remedy: Remedy,
    /// The operand of an `s_delay_alu`, or zero.
    pub delay: u16,
    /// How many lines a clause that starts here holds, or zero.
    pub clause: u8,
    pub frees_vgprs: bool,
}

impl Prelude {
    fn empty() -> Prelude {
        Prelude { padding: 0, waits: Waits::NONE, remedy: Remedy::default(), delay: 0, clause: 0, frees_vgprs: false }
    }

    #[inline]
    pub fn stalls(&self) -> bool {
        self.waits != Waits::NONE || self.remedy.rule.is_some()
    }
}

pub(crate) struct Code {
    pub target: Target,
    pub lines: Vec<Line>,
    /// These two have an entry for each line.
    pub uses: Vec<Uses>,
    pub preludes: Vec<Prelude>,
    /// The line that each label stands before.
    pub labels: Vec<u32>,
    /// The first line, and each that a branch goes to, in order. A block runs from one to the next, and may be left
    /// anywhere.
    pub block_starts: Vec<u32>,
    /// Those that a branch goes back to, in order.
    pub loop_starts: Vec<u32>,
}

impl Code {
    pub fn new(target: Target, mut lines: Vec<Line>, labels: Vec<u32>) -> Code {
        let (mut block_starts, mut loop_starts) = (Vec::with_capacity(labels.len() + 1), Vec::new());
        block_starts.push(0);
        let prepare = |(index, Line { inst, .. }): (u32, &mut Line)| {
            inst.shorten(target);
            if let Some(start) = destination(inst).map(|label| labels[label.0 as usize]) {
                block_starts.push(start);
                loop_starts.extend((start <= index).then_some(start));
            }
            Uses::of(target, inst)
        };
        let uses = (0..).zip(&mut lines).map(prepare).collect();
        block_starts.sort_unstable();
        block_starts.dedup();
        loop_starts.sort_unstable();
        Code { target, preludes: vec![Prelude::empty(); lines.len()], lines, uses, labels, block_starts, loop_starts }
    }

    #[inline]
    pub fn block(&self, index: usize) -> Range<usize> {
        self.block_starts[index] as usize
            ..self.block_starts.get(index + 1).map_or(self.lines.len(), |&end| end as usize)
    }

    #[inline]
    pub fn block_of(&self, label: Label) -> usize {
        self.block_starts.partition_point(|&start| start < self.labels[label.0 as usize])
    }

    pub fn used(&self) -> RegSet {
        self.uses.iter().fold(RegSet::EMPTY, |used, uses| used | uses.all())
    }

    /// Replaces each line with whatever `replace` writes for it.
    pub fn rewrite(&mut self, mut replace: impl FnMut(&mut Rewriter, usize, Inst)) {
        let mut out = Rewriter { lines: Vec::new(), origin: 0, old_labels: self.labels.len(), new_labels: Vec::new() };
        let mut moved = Vec::with_capacity(self.lines.len() + 1);
        for (index, line) in self.lines.iter().enumerate() {
            moved.push(out.lines.len() as u32);
            out.origin = line.origin;
            replace(&mut out, index, line.inst);
        }
        moved.push(out.lines.len() as u32);
        let labels = self.labels.iter().map(|&line| moved.get(line as usize).copied().unwrap_or(line));
        *self = Code::new(self.target, out.lines, labels.chain(out.new_labels).collect());
    }
}

pub(crate) struct Rewriter {
    lines: Vec<Line>,
    origin: u32,
    old_labels: usize,
    new_labels: Vec<u32>,
}

impl Rewriter {
    pub fn push(&mut self, inst: Inst) {
        self.lines.push(Line { inst, origin: self.origin });
    }

    /// Writes a branch over what `body` writes.
    pub fn skip(&mut self, branch: Opcode, body: impl FnOnce(&mut Rewriter)) {
        let index = self.new_labels.len();
        self.new_labels.push(0);
        self.push(Inst::branch(branch, Label((self.old_labels + index) as u32)));
        body(self);
        self.new_labels[index] = self.lines.len() as u32;
    }
}

/// In a far jump, the addition to the program counter and the `s_setpc_b64` hold the label as their second source.
#[inline]
pub(crate) fn far_label(inst: &Inst) -> Option<Label> {
    if let Operand::Label(label) = inst.srcs[1] { Some(label) } else { None }
}

#[inline]
pub(crate) fn destination(inst: &Inst) -> Option<Label> {
    if inst.opcode.class() == Class::Branch { inst.label().or(far_label(inst)) } else { None }
}
