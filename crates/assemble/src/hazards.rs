//! Separates instructions that the hardware does not interlock, by the rules in [`gk_isa::Hazards`].

use gk_isa::{Form, Hazards, Inst, Opcode, Reading, Target, Uses, Waits};

use crate::code::Code;
use crate::flow::{self, State};

pub(crate) fn separate(code: &mut Code) {
    let target = code.target;
    if !code.lines.iter().any(|line| Hazards::may_involve(target, line.inst.opcode)) {
        return;
    }
    flow::solve(code, Hazards::new(target, Reading::Wide), |code, hazards, index, _| {
        let (inst, uses, prelude) = (&code.lines[index].inst, &code.uses[index], &mut code.preludes[index]);
        // From gfx11 on, no rule cares about waits for memory.
        if prelude.waits != Waits::NONE && target.major() < 11 {
            prelude
                .waits
                .emit(target, |opcode, operand| pass(hazards, target, Inst::immediate(opcode, operand.into())));
        }
        if inst.opcode == Opcode::WaitFor {
            return;
        }
        if inst.mods.form != Form::DualY {
            prelude.remedy = hazards.check(inst, uses);
            if inst.mods.form == Form::DualX {
                hazards.check_into(&code.lines[index + 1].inst, &code.uses[index + 1], &mut prelude.remedy);
            }
            if prelude.remedy.rule.is_some() {
                prelude.remedy.emit(|remedy| pass(hazards, target, remedy));
            }
        }
        hazards.step(inst, uses);
    });
}

#[inline(never)]
fn pass(hazards: &mut Hazards, target: Target, inserted: Inst) {
    hazards.step(&inserted, &Uses::of(target, &inserted));
}

impl State for Hazards {
    fn join(&mut self, other: &Hazards) -> bool {
        Hazards::join(self, other)
    }
}
