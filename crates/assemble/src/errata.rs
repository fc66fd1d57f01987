//! Rewrites the few instructions that some processor gets wrong, whatever comes before them.

use gk_isa::{Inst, Opcode, Operand, Pending, Reg, Traits};

use crate::code::{Code, Rewriter};

pub(crate) fn avoid(code: &mut Code) {
    if code.target.has_stale_vccz_bug() {
        refresh_vccz(code);
    }
    if code.target.has_last_vgpr_shift_bug() {
        move_shift_counts(code);
    }
}

/// Writes VCC again before each branch on it, once no scalar load is outstanding.
fn refresh_vccz(code: &mut Code) {
    let is_affected = |inst: &Inst| inst.opcode.info().has(Traits::READS_VCC);
    if code.lines.iter().any(|line| is_affected(&line.inst)) {
        code.rewrite(|out, _, inst| {
            if is_affected(&inst) {
                out.push(Inst::wait_for(Pending::SCALAR_LOADS));
                out.push(Inst::new(Opcode::SMovB64, &[Reg::VCC.into()], &[Reg::VCC.into()]));
            }
            out.push(inst);
        });
    }
}

/// Runs each 64-bit shift whose count is in the wave's last VGPR with that register's pair exchanged for another.
fn move_shift_counts(code: &mut Code) {
    let vgprs = code.used().vgpr_count();
    if vgprs == 0 || !vgprs.is_multiple_of(code.target.vgpr_granule()) {
        return;
    }
    let last_pair = Reg::vgpr(vgprs - 2, 2);
    let is_affected = |inst: &Inst| {
        matches!(inst.opcode, Opcode::VLshlrevB64 | Opcode::VLshrrevB64 | Opcode::VAshrrevI64)
            && inst.srcs[0].reg() == Some(last_pair.part(1, 1))
    };
    if !code.lines.iter().any(|line| is_affected(&line.inst)) {
        return;
    }
    let uses = code.uses.clone();
    code.rewrite(|out, index, mut inst| {
        let spare = (0..3).map(|pair| Reg::vgpr(2 * pair, 2)).find(|&pair| !uses[index].all().touches(pair));
        let Some(spare) = spare.filter(|_| is_affected(&inst)) else { return out.push(inst) };
        for operand in inst.defs.iter_mut().chain(&mut inst.srcs) {
            if let Some(reg) = operand.reg().filter(|reg| reg.overlaps(last_pair)) {
                *operand = spare.part((reg.number - last_pair.number) as u8, reg.width).into();
            }
        }
        exchange(out, spare, last_pair);
        out.push(inst);
        exchange(out, spare, last_pair);
    });
}

fn exchange(out: &mut Rewriter, a: Reg, b: Reg) {
    for half in 0..2 {
        let [a, b] = [a, b].map(|pair| Operand::Reg(pair.part(half, 1)));
        out.push(Inst::new(Opcode::VSwapB32, &[a, b], &[b, a]));
    }
}
