//! Tidies branches once allocation has emptied the blocks that held only copies.

use gk_assemble::Line;
use gk_isa::{Class, Inst, Label, Opcode, Opcode::*, Operand};

/// Running this few vector instructions with no lanes costs less than the branch that would skip them.
const MAX_UNSKIPPED: usize = 3;
/// How many jumps in a row a branch is sent past.
const MAX_HOPS: usize = 4;

/// `labels` gives the line that each label stands before.
pub(crate) fn tidy_branches(lines: &mut Vec<Line>, labels: &mut [u32]) {
    let mut is_target = vec![false; lines.len() + 1];
    for index in 0..lines.len() {
        let Some(mut label) = lines[index].inst.label() else { continue };
        for _ in 0..MAX_HOPS {
            let next = lines[labels[label.0 as usize] as usize].inst;
            label = next.label().filter(|_| next.opcode == SBranch).unwrap_or(label);
        }
        lines[index].inst.srcs[0] = Operand::Label(label);
        is_target[labels[label.0 as usize] as usize] = true;
    }

    // Backwards, so that it is known what follows. `kept` is reversed, and `from_end` counts the lines from each old one on.
    let mut kept: Vec<Line> = Vec::with_capacity(lines.len());
    let mut from_end = vec![usize::MAX; lines.len()];
    let mut next_is_target = false;
    for (index, mut line) in lines.iter().copied().enumerate().rev() {
        let distance =
            |label: Label, kept: &[Line]| kept.len().checked_sub(from_end[labels[label.0 as usize] as usize]);
        let skipped =
            line.inst.label().and_then(|label| distance(label, &kept)).map(|count| &kept[kept.len() - count..]);
        let is_unreachable = index > 0 && lines[index - 1].inst.opcode == SBranch && !is_target[index];
        let is_idle = match skipped {
            Some([]) => true,
            Some(skipped) if line.inst.opcode == SCbranchExecz => {
                skipped.len() <= MAX_UNSKIPPED && skipped.iter().all(|line| is_harmless(&line.inst))
            }
            _ => false,
        };
        if let (Some([jump]), Some(inverse)) = (skipped, inverse(line.inst.opcode))
            && jump.inst.opcode == SBranch
            && !next_is_target
        {
            line.inst = Inst { opcode: inverse, ..jump.inst };
            kept.pop();
        }
        if line.inst.opcode == SBranch
            && !is_idle
            && line.inst.label().is_some_and(|label| lines[labels[label.0 as usize] as usize].inst.opcode == SEndpgm)
        {
            line.inst = Inst::new(SEndpgm, &[], &[]);
        }
        let is_dropped = is_idle || (is_unreachable && line.inst.opcode == SBranch);
        if !is_dropped {
            kept.push(line);
        }
        next_is_target = is_target[index] || (is_dropped && next_is_target);
        from_end[index] = kept.len();
    }
    labels.iter_mut().for_each(|line| *line = (kept.len() - from_end[*line as usize].min(kept.len())) as u32);
    kept.reverse();
    *lines = kept;
}

/// Whether the instruction does nothing when no lane is active.
fn is_harmless(inst: &Inst) -> bool {
    inst.opcode.class() == Class::Valu && inst.defs[0].is_vgpr() && inst.opcode != VWritelaneB32
}

fn inverse(opcode: Opcode) -> Option<Opcode> {
    let pairs = [(SCbranchScc0, SCbranchScc1), (SCbranchVccz, SCbranchVccnz), (SCbranchExecz, SCbranchExecnz)];
    pairs.into_iter().find_map(|(a, b)| (opcode == a).then_some(b).or((opcode == b).then_some(a)))
}
