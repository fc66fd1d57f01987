//! Booleans. A lane mask's bits for inactive lanes mean nothing.

use gk_isa::{Condition, Opcode, Type};

use super::{ALL_LANES, Emitter, MaskOp, Purpose, ZERO, swap_sources};
use crate::mir::{Inst, Operand, OperandExt, Words};

/// A comparison that has not been emitted, so that its user can choose where the answer goes.
#[derive(Clone, Copy)]
pub(crate) struct Compare {
    pub condition: Condition,
    pub ty: Type,
    pub operands: [Operand; 2],
    /// A bit for each float operand, as in an instruction's modifiers.
    pub neg: u8,
    pub abs: u8,
}

#[derive(Clone, Copy)]
pub(crate) enum Test {
    Compare(Compare),
    Mask { mask: Operand, negated: bool },
}

impl Test {
    pub fn compare(condition: Condition, ty: Type, left: Operand, right: Operand) -> Self {
        Test::Compare(Compare { condition, ty, operands: [left, right], neg: 0, abs: 0 })
    }

    pub fn mask(mask: Operand) -> Self {
        Test::Mask { mask, negated: false }
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate { !self } else { self }
    }
}

impl std::ops::Not for Test {
    type Output = Test;

    fn not(self) -> Test {
        use Condition::*;
        const BY_OUTCOMES: [Condition; 14] = [Lt, Eq, Le, Gt, Lg, Ge, O, U, Nge, Nlg, Ngt, Nle, Neq, Nlt];
        match self {
            Test::Mask { mask, negated } => Test::Mask { mask, negated: !negated },
            Test::Compare(compare) => {
                let outcomes = if compare.ty.is_float() { 15 } else { 7 };
                Test::Compare(Compare { condition: BY_OUTCOMES[outcomes - compare.condition as usize - 1], ..compare })
            }
        }
    }
}

impl Emitter<'_> {
    /// The instruction that puts the answer in SCC, if the scalar unit can.
    pub fn scalar_opcode(&self, test: Test) -> Option<Opcode> {
        let Test::Compare(compare) = test else { return None };
        let is_scalar = compare.neg | compare.abs == 0 && !compare.operands.iter().any(|operand| operand.is_vector());
        Opcode::scalar_compare(compare.condition, compare.ty).filter(|&opcode| is_scalar && self.target.has(opcode))
    }

    /// Legal, and not yet pushed.
    pub fn scalar_compare(&mut self, test: Test) -> Option<Inst> {
        let (opcode, Test::Compare(compare)) = (self.scalar_opcode(test)?, test) else { return None };
        let mut inst = Inst::new(opcode, &[], &compare.operands);
        self.legalize(&mut inst);
        Some(inst)
    }

    /// Legal, and not yet pushed. It clears the bits of inactive lanes. `result` may be exec.
    pub fn vector_compare(&mut self, compare: Compare, result: Operand) -> Inst {
        let swaps = compare.operands[0].is_vector() && !compare.operands[1].is_vector();
        let condition = if swaps { compare.condition.swapped() } else { compare.condition };
        let (opcode, result) = match result {
            _ if result != self.exec => (Opcode::vector_compare(condition, compare.ty), result),
            // Before gfx10 it writes a second copy of the mask.
            _ if self.target.major() < 10 => (Opcode::exec_compare(condition, compare.ty), self.vcc),
            _ => (Opcode::exec_compare(condition, compare.ty), Operand::None),
        };
        let mut inst = Inst::new(opcode.expect("the vector unit has every comparison"), &[result], &compare.operands);
        (inst.mods.neg, inst.mods.abs) = (compare.neg, compare.abs);
        if swaps {
            swap_sources(&mut inst);
        }
        self.legalize(&mut inst);
        inst
    }

    /// A mask, and whether the test is its opposite.
    pub fn mask_or_opposite(&mut self, test: Test) -> (Operand, bool) {
        match (test, self.scalar_opcode(test)) {
            (Test::Mask { mask, negated }, _) => (mask, negated),
            (Test::Compare(Compare { operands: [left, right], .. }), Some(opcode)) => {
                let mask = self.shared(Purpose::Mask(opcode), Words::two(left, right), |emitter| {
                    emitter.legalize_and_push(Inst::new(opcode, &[], &[left, right]));
                    emitter.mask_op(MaskOp::SELECT, &[ALL_LANES, ZERO])
                });
                (mask, false)
            }
            (Test::Compare(_), None) => (self.ballot(test), false),
        }
    }

    pub fn mask(&mut self, test: Test) -> Operand {
        match self.mask_or_opposite(test) {
            (mask, false) => mask,
            (Operand::Const(bits), true) => Operand::Const(!bits),
            (mask, true) => self.mask_op(MaskOp::NOT, &[mask]),
        }
    }

    /// The active lanes for which the test holds.
    pub fn ballot(&mut self, test: Test) -> Operand {
        let result = self.new_mask().into();
        let inst = self.ballot_inst(test, result);
        self.push(inst);
        result
    }

    /// Legal, and not yet pushed. `result` may be exec.
    pub fn ballot_inst(&mut self, test: Test, result: Operand) -> Inst {
        match test {
            Test::Compare(compare) if self.scalar_opcode(test).is_none() => self.vector_compare(compare, result),
            _ => {
                let (mask, negated) = self.mask_or_opposite(test);
                self.mask_inst(if negated { MaskOp::AND_NOT } else { MaskOp::AND }, result, &[self.exec, mask])
            }
        }
    }

    pub fn select(&mut self, test: Test, if_true: Words, if_false: Words) -> Words {
        if !if_true.is_vector()
            && !if_false.is_vector()
            && let Some(compare) = self.scalar_compare(test)
        {
            self.push(compare);
            return if_true.zip(if_false, |a, b| if a == b { a } else { self.op(Opcode::SCselectB32, &[a, b]) });
        }
        let (mask, negated) = match test {
            Test::Compare(_) if self.scalar_opcode(test).is_none() => {
                // The short form takes anything but a vector register only as the value for false.
                let negated = !if_true.is_vector() && if_false.is_vector();
                let inst = self.ballot_inst(test.negated_if(negated), self.vcc);
                self.push(inst);
                (self.vcc, negated)
            }
            _ => self.mask_or_opposite(test),
        };
        let (set, clear) = if negated { (if_false, if_true) } else { (if_true, if_false) };
        clear.zip(set, |a, b| if a == b { a } else { self.op(Opcode::VCndmaskB32, &[a, b, mask]) })
    }

    /// How many of the mask's bits lie below each lane's own.
    pub fn count_below(&mut self, mask: Operand) -> Operand {
        let mask = Words::split(mask, self.target.mask_width());
        let low = self.op(Opcode::VMbcntLoU32B32, &[mask.low(), ZERO]);
        if mask.is_wide() { self.op(Opcode::VMbcntHiU32B32, &[mask.high(), low]) } else { low }
    }
}
