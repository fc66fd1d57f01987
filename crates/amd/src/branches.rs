//! Tidies branches once allocation has emptied the blocks that held only copies.

use gk_assemble::Line;
use gk_isa::{Class, Inst, Label, Opcode::*, Operand};

/// Running this few vector instructions with no lanes costs less than the branch that would skip them.
const MAX_UNSKIPPED: usize = 3;
/// How many jumps in a row a branch is sent past.
const MAX_HOPS: usize = 4;

/// `labels` gives the line that each label stands before.
pub(crate) fn tidy_branches(lines: &mut Vec<Line>, labels: &mut [u32]) {
    let line_of = |label: Label| labels[label.0 as usize] as usize;
    let branches: Vec<usize> = (0..lines.len()).filter(|&index| lines[index].inst.label().is_some()).collect();
    let mut targets = Vec::with_capacity(branches.len());
    for &index in &branches {
        let hop = |&label: &Label| Some(&lines[line_of(label)].inst).filter(|next| next.opcode == SBranch)?.label();
        let label =
            std::iter::successors(lines[index].inst.label(), hop).take(MAX_HOPS + 1).last().expect("it has a label");
        lines[index].inst.srcs[0] = Operand::Label(label);
        targets.push(line_of(label));
    }
    targets.sort_unstable();

    // Backwards, so that it is known which of the following lines stay.
    let mut dropped: Vec<usize> = Vec::new();
    for &index in branches.iter().rev() {
        let (opcode, target) = (lines[index].inst.opcode, lines[index].inst.label().map_or(index, line_of));
        let dropped_between = dropped.len() - dropped.partition_point(|&line| line >= target);
        let skipped =
            (target > index).then(|| target - index - 1 - dropped_between).filter(|&count| count <= MAX_UNSKIPPED);
        let mut kept = (index + 1..target).filter(|line| dropped.binary_search_by(|other| line.cmp(other)).is_err());
        let is_target = |line| targets.binary_search(&line).is_ok();
        let is_unreachable =
            opcode == SBranch && index > 0 && lines[index - 1].inst.opcode == SBranch && !is_target(index);
        let skips_little =
            skipped.is_some() && opcode == SCbranchExecz && kept.clone().all(|line| is_harmless(&lines[line].inst));
        if skipped == Some(0) || is_unreachable || skips_little {
            dropped.push(index);
        } else if let Some(inverse) = opcode.opposite_branch().filter(|_| skipped == Some(1))
            && kept.next() == Some(index + 1)
            && lines[index + 1].inst.opcode == SBranch
            && !is_target(index + 1)
        {
            lines[index + 1].inst.opcode = inverse;
            dropped.push(index);
        }
    }
    for &index in &branches {
        if lines[index].inst.opcode == SBranch
            && lines[index].inst.label().is_some_and(|label| lines[line_of(label)].inst.opcode == SEndpgm)
        {
            lines[index].inst = Inst::new(SEndpgm, &[], &[]);
        }
    }

    dropped.reverse();
    labels.iter_mut().for_each(|line| *line -= dropped.partition_point(|&other| other < *line as usize) as u32);
    let (mut indices, mut dropped) = (0.., dropped.into_iter().peekable());
    lines.retain(|_| indices.next().and_then(|index| dropped.next_if_eq(&index)).is_none());
}

/// Whether the instruction does nothing when no lane is active.
fn is_harmless(inst: &Inst) -> bool {
    inst.opcode.class() == Class::Valu && inst.defs[0].is_vgpr() && inst.opcode != VWritelaneB32
}
