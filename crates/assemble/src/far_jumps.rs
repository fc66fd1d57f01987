//! Turns branches that may not reach into arithmetic on the program counter.

use gk_isa::{Inst, Label, Opcode::*, Operand, Reg, RegSet, Target};

use crate::code::{Code, Rewriter};

/// A branch over this many lines will hardly reach, and costs next to nothing as a jump.
const MANY_LINES: usize = 12_000;

/// Rewrites the plainly long branches at once, which spares most large kernels a second run of the passes.
pub(crate) fn anticipate(code: &mut Code, pair: Reg) {
    let span = |index: usize| {
        code.lines[index].inst.label().map(|label| index.abs_diff(code.labels[label.0 as usize] as usize))
    };
    let long: Vec<usize> = (0..code.lines.len()).filter(|&index| span(index) >= Some(MANY_LINES)).collect();
    if !long.is_empty() {
        rewrite(code, &long, pair);
    }
}

/// `branches` holds the indices of their lines, in order.
pub(crate) fn rewrite(code: &mut Code, branches: &[usize], pair: Reg) {
    let (target, labels, keeps_scc) = (code.target, code.labels.clone(), scc_crosses_blocks(code));
    code.rewrite(|out, index, inst| {
        let Some(label) = inst.label().filter(|_| branches.binary_search(&index).is_ok()) else {
            return out.push(inst);
        };
        let jump = FarJump { target, pair, label, backward: labels[label.0 as usize] as usize <= index, keeps_scc };
        match inst.opcode.opposite_branch() {
            Some(opposite) => out.skip(opposite, |out| jump.write(out)),
            None => jump.write(out),
        }
    });
}

/// Whether any block may read an SCC that it was entered with.
fn scc_crosses_blocks(code: &Code) -> bool {
    (0..code.block_starts.len()).any(|block| {
        let first = code.uses[code.block(block)].iter().find(|uses| uses.all().meets(&RegSet::SCC));
        first.is_some_and(|uses| uses.reads.meets(&RegSet::SCC))
    })
}

struct FarJump {
    target: Target,
    pair: Reg,
    label: Label,
    backward: bool,
    keeps_scc: bool,
}

impl FarJump {
    fn write(&self, out: &mut Rewriter) {
        let [pair, low, high] = [self.pair, self.pair.part(0, 1), self.pair.part(1, 1)].map(Operand::Reg);
        let (label, zero) = (Operand::Label(self.label), Operand::Const(0));
        out.push(Inst::new(SGetpcB64, &[pair], &[]));
        if self.target.zero_extends_pc() {
            out.push(Inst::new(SSextI32I16, &[high], &[high]));
        }
        // An address is even, so its lowest bit can carry SCC past the additions.
        out.push(Inst::new(if self.keeps_scc { SAddcU32 } else { SAddU32 }, &[low], &[low, label]));
        out.push(Inst::new(
            SAddcU32,
            &[high],
            &[high, if self.backward { Operand::Const(u32::MAX.into()) } else { zero }],
        ));
        if self.keeps_scc {
            out.push(Inst::new(SBitcmp1B32, &[], &[low, zero]));
            out.push(Inst::new(SBitset0B32, &[low], &[zero, low]));
        }
        out.push(Inst::new(SSetpcB64, &[], &[pair, label]));
    }
}
