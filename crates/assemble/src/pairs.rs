//! Joins independent vector instructions that stand near each other, so that they issue as one.

use gk_isa::{Class, Form, Inst, Reg, RegSet, Target, Uses};

use crate::code::Code;

/// How far apart two lines may be.
const WINDOW: usize = 8;

pub(crate) fn form(code: &mut Code) {
    if !code.target.has_dual_issue() {
        return;
    }
    for block in 0..code.block_starts.len() {
        let lines = code.block(block);
        let mut first = lines.start;
        while first < lines.end {
            // After a pair is made, another line may have taken this place.
            if !(code.lines[first].inst.can_be_dual() && pair_up(code, first, lines.end.min(first + 1 + WINDOW))) {
                first += 1;
            }
        }
    }
}

/// Looks for a partner before `end`, and brings the two together.
fn pair_up(code: &mut Code, first: usize, end: usize) -> bool {
    let leader = code.uses[first];
    let mut between = Uses { reads: RegSet::EMPTY, writes: RegSet::EMPTY };
    // Moving a line above an access could hold that access back behind a wait.
    let mut crosses_memory = false;
    for second in first + 1..end {
        let (inst, uses) = (&code.lines[second].inst, &code.uses[second]);
        if inst.can_be_dual() && !leader.writes.meets(&uses.all()) {
            let rises = !crosses_memory && !between.conflicts(uses);
            // The second half may not read what the first writes, even if it wants the old value.
            let may_exchange = !leader.reads.meets(&uses.writes);
            if (rises || !between.conflicts(&leader))
                && let Some((halves, exchanged)) = arrange(code.target, &code.lines[first].inst, inst, may_exchange)
            {
                let at = if rises { first } else { second - 1 };
                bring_together(&mut code.lines[first..=second], rises, exchanged);
                bring_together(&mut code.uses[first..=second], rises, exchanged);
                [code.lines[at].inst, code.lines[at + 1].inst] = halves;
                return true;
            }
        }
        let class = inst.opcode.class();
        // An indexed move touches other registers than it names.
        let is_barrier = uses.writes.meets(&RegSet::EXEC) || uses.reads.touches(Reg::M0);
        if !(class.is_valu() || class.is_memory() || class == Class::Salu) || is_barrier {
            return false;
        }
        crosses_memory |= class.is_memory();
        between = Uses { reads: between.reads | uses.reads, writes: between.writes | uses.writes };
    }
    false
}

/// Moves the last item up to the first, or the first down to the last.
fn bring_together<T>(items: &mut [T], rises: bool, exchanged: bool) {
    let last = items.len() - 1;
    if rises {
        items[1..].rotate_right(1)
    } else {
        items[..last].rotate_left(1)
    }
    if exchanged {
        let at = if rises { 0 } else { last - 1 };
        items.swap(at, at + 1);
    }
}

/// The two as halves of a pair, with their sources commuted if that avoids a clash of banks, and whether they changed
/// places.
fn arrange(target: Target, a: &Inst, b: &Inst, may_exchange: bool) -> Option<([Inst; 2], bool)> {
    let parity = |inst: &Inst| inst.defs[0].reg().map(|reg| reg.number % 2);
    if parity(a) == parity(b) {
        return None;
    }
    let attempt = |a: &Inst, b: &Inst| {
        let exchanged = !gk_isa::can_pair(target, a, b);
        let (mut x, mut y) = if exchanged { (*b, *a) } else { (*a, *b) };
        (x.mods.form, y.mods.form) = (Form::DualX, Form::DualY);
        (!exchanged || (may_exchange && gk_isa::can_pair(target, b, a))).then_some(([x, y], exchanged))
    };
    let commuted = |inst: &Inst| inst.commuted(target).filter(|inst| inst.srcs[1].is_vgpr() && inst.can_be_dual());
    attempt(a, b).or_else(|| attempt(&commuted(a)?, b)).or_else(|| attempt(a, &commuted(b)?))
}
