//! Marks runs of loads or stores, so that they reach the cache together, with no other wave's between them.

use gk_isa::{Action, Class, Inst, Opcode, Target};

use crate::code::Code;

/// gfx11 and gfx12 mishandle longer ones.
const MAX_LENGTH: usize = 32;

pub(crate) fn form(code: &mut Code) {
    let target = code.target;
    if !target.has(Opcode::SClause) {
        return;
    }
    for block in 0..code.block_starts.len() {
        let mut lines = code.block(block);
        while let Some(first) = lines.next() {
            let Some(wanted) = kind(target, &code.lines[first].inst) else { continue };
            let continues = |&index: &usize| {
                kind(target, &code.lines[index].inst) == Some(wanted) && !code.preludes[index].stalls()
            };
            let others = lines.clone().take(MAX_LENGTH - 1).take_while(continues).count();
            if others > 0 {
                code.preludes[first].clause = 1 + others as u8;
                lines.start += others;
            }
        }
    }
}

/// What all the instructions of a clause have in common: their class, and whether they store.
#[inline]
fn kind(target: Target, inst: &Inst) -> Option<(Class, bool)> {
    let info = inst.opcode.info();
    match info.action {
        _ if info.class == Class::Shared => None,
        Action::Load(_) => Some((info.class, false)),
        Action::Store(_) if target.major() >= 11 => Some((info.class, true)),
        _ => None,
    }
}
